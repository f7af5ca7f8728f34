// node validate.cjs PACKAGE FOLDER
// Fails if Khronos's gltf-validator, at PACKAGE, has an error or a warning for a .glb in FOLDER.
const fs = require("node:fs");
const path = require("node:path");

async function main(packageFolder, folder) {
  const validator = require(path.resolve(packageFolder));
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".glb"));
  if (names.length === 0) throw new Error(`no .glb file in ${folder}`);
  for (const name of names) {
    const bytes = new Uint8Array(fs.readFileSync(path.join(folder, name)));
    const { issues } = await validator.validateBytes(bytes);
    if (issues.numErrors + issues.numWarnings > 0) {
      console.error(name, issues.messages.filter((message) => message.severity < 2));
      process.exitCode = 1;
    }
  }
}

main(...process.argv.slice(2));
