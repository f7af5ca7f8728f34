// `node run.mjs PROGRAM [ARGUMENT...]` runs a WASI program, which sees the current folder and the
// one above it.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const args = process.argv.slice(2);
const preopens = { '.': '.', '/..': '..' };
const wasi = new WASI({ version: 'preview1', args, preopens, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
