#!/usr/bin/env node
// Starts the binary from this platform's package, which npm installs as an optional dependency.

const { spawn } = require("node:child_process");

const name = `rutter-mcp-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${name}/rutter${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`error: ${name} is not installed. Install with optional dependencies, or build Rutter with cargo.`);
  process.exit(1);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`error: cannot start ${binary}: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code) => process.exit(code ?? 1));
