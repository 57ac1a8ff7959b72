// Runs the scenarios of the MCP conformance suite that fit any server against `rutter serve`.
// Usage: node bench/hosts/conformance.mjs [BINARY]

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

// The others call the suite's own test tools, prompts and resources by name, or need capabilities that Rutter does not declare.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "logging-set-level",
  "tools-list",
  "resources-list",
  "prompts-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const binary = resolve(process.argv[2] ?? "target/release/rutter");
const suite = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const folder = mkdtempSync(join(tmpdir(), "rutter-conformance-"));
const project = join(folder, "project");
mkdirSync(project);
writeFileSync(join(project, "cart.py"), "def total():\n    return 0\n");

const token = randomUUID();
const env = { HOME: join(folder, "home"), RUTTER_TOKEN: token };
const server = spawn(binary, ["serve", "--port", "0", project], { env, stdio: ["ignore", "pipe", "inherit"] });
const [greeting] = await once(createInterface(server.stdout), "line");
const address = new URL(greeting.split(/\s+/)[1]);

// The suite cannot send a token, so a proxy adds it and changes nothing else.
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
  const forwarded = request(address, { method: incoming.method, headers }, (response) => {
    outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
    response.on("error", () => outgoing.destroy()).pipe(outgoing);
  });
  incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  outgoing.on("close", () => forwarded.destroy());
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${proxy.address().port}/mcp`;

for (const scenario of SCENARIOS) {
  const run = spawn(process.execPath, [suite, "server", "--url", url, "--scenario", scenario], { cwd: folder });
  let output = "";
  for (const stream of [run.stdout, run.stderr]) stream.on("data", (chunk) => (output += chunk));
  const [code] = await once(run, "close");
  console.log(`${scenario}: ${code === 0 ? output.match(/Passed: .*/)[0] : `FAILED\n${output}`}`);
  if (code !== 0) process.exitCode = 1;
}

proxy.close().closeAllConnections();
server.kill();
await once(server, "exit");
rmSync(folder, { recursive: true });
