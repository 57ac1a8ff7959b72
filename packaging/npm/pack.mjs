// Packs a binary for this platform as rutter-mcp-OS-CPU, which is complete by itself, and packs rutter-mcp, which picks among those.
// Usage: node packaging/npm/pack.mjs BINARY FOLDER

import { execSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];

const [binary, folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node packaging/npm/pack.mjs BINARY FOLDER");
  process.exit(2);
}
const top = join(import.meta.dirname, "../..");
const field = (file, key) => readFileSync(join(top, file), "utf8").match(new RegExp(`^${key} = "(.*)"`, "m"))[1];
const version = field("Cargo.toml", "version");
const common = { version, description: field("crates/rutter/Cargo.toml", "description"), license: "MIT" };

function pack(manifest, program, name, documents) {
  const stage = mkdtempSync(join(tmpdir(), "rutter-npm-"));
  copyFileSync(program, join(stage, name));
  chmodSync(join(stage, name), 0o755);
  for (const document of documents) copyFileSync(join(top, document), join(stage, document));
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, ...common }, null, 2));
  const env = { ...process.env, npm_config_pack_destination: resolve(folder) };
  execSync("npm pack --loglevel=error", { cwd: stage, env, stdio: "inherit" });
  rmSync(stage, { recursive: true });
}

mkdirSync(folder, { recursive: true });
const { platform, arch } = process;
const executable = platform === "win32" ? "rutter.exe" : "rutter";
const native = { name: `rutter-mcp-${platform}-${arch}`, os: [platform], cpu: [arch], bin: { rutter: executable } };
pack(native, binary, executable, ["README.md", "LICENSE", "LICENSE-THIRD-PARTY"]);

const general = {
  name: "rutter-mcp",
  bin: { "rutter-mcp": "launcher.js", rutter: "launcher.js" },
  optionalDependencies: Object.fromEntries(PLATFORMS.map((name) => [`rutter-mcp-${name}`, version])),
};
pack(general, join(import.meta.dirname, "launcher.js"), "launcher.js", ["README.md", "LICENSE"]);
