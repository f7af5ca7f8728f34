#!/bin/sh
# Writes THIRD-PARTY-NOTICES.txt from Cargo.lock. Needs `cargo install cargo-about --features cli`.
set -eu
cd -- "$(dirname -- "$0")/../.."

cargo fetch --locked
# The command depends on all that the library does. Only the crates' own files are read.
cargo about generate --frozen --fail --all-features --manifest-path cli/Cargo.toml \
  --config packaging/notices/about.toml --output-file THIRD-PARTY-NOTICES.txt \
  packaging/notices/notices.hbs
