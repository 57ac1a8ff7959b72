// Lists and calls Rutter's tools through the official MCP clients. The SDK clients check each structured
// result against the tool's output schema.
//
//   npm install --prefix bench/clients && node bench/clients/check.mjs

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioClientTransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const binary = resolve(process.env.RUTTER_BIN ?? "target/release/rutter");
const scratch = mkdtempSync(join(tmpdir(), "rutter-clients-"));
const root = join(scratch, "shop");
const env = { RUTTER_DATA_DIR: join(scratch, "data"), RUTTER_EMBED_PROVIDER: "none" };
const identity = { name: "check", version: "1" };

const views = (tool, names, rest = {}) => names.split(" ").map((view) => [tool, { view, ...rest }]);
const CALLS = [
  ["code_explore", { query: "how is the total paid" }],
  ["code_search", { query: "total" }],
  ["code_outline", {}],
  ["code_outline", { path: "shop.py" }],
  ...views("code_trace", "callers callees both references impact hierarchy deps related tests", { symbol: "total" }),
  ["code_trace", { symbol: "pay", view: "path", to: "total" }],
  ...views("index_status", "summary projects blindspots signatures validate doctor"),
  ["index_status", { view: "coverage", paths: ["shop.py", "gone.py"] }],
  ...["delete", "refresh", "rebuild", "repair", "overlay"].map((action) => ["index_update", { action }]),
  ["session_start", {}],
  ["memory_store", { content: "The total leaves out tax, because pay adds it for each country.", anchors: ["total"] }],
  ["memory_retrieve", { query: "tax" }],
  ["memory_status", {}],
];

async function exercise(label, client, Transport) {
  await client.connect(new Transport({ command: binary, args: ["mcp", root, "--structured"], env }));
  try {
    const { tools } = await client.listTools();
    for (const [name, args] of CALLS) {
      const result = await client.callTool({ name, arguments: args });
      assert(!result.isError && result.structuredContent, `${name} ${JSON.stringify(args)}: ${result.content[0].text}`);
    }
    const [{ prompts }, { resources }] = [await client.listPrompts(), await client.listResources()];
    for (const { uri } of resources) await client.readResource({ uri });
    console.log(`${label}: ${tools.length} tools, ${CALLS.length} calls, ${prompts.length} prompts, ${resources.length} resources`);
  } finally {
    await client.close();
  }
}

function inspect(...words) {
  const inspector = join(import.meta.dirname, "node_modules/.bin/mcp-inspector");
  const options = { env: { ...process.env, ...env }, encoding: "utf8" };
  return JSON.parse(execFileSync(inspector, ["--cli", binary, "mcp", root, ...words], options));
}

try {
  mkdirSync(root);
  writeFileSync(join(root, "shop.py"), "def total(): pass\ndef pay(other):\n    total()\n    other.total()\n");
  writeFileSync(join(root, "broken.py"), "def torn(:\n");

  await exercise("SDK 1", new ClientV1(identity), StdioClientTransportV1);
  await exercise("SDK 2", new Client(identity), StdioClientTransport);
  const pinned = new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await exercise("SDK 2, revision 2026-07-28", pinned, StdioClientTransport);

  const { tools } = inspect("--method", "tools/list");
  const answer = inspect("--method", "tools/call", "--tool-name", "code_explore", "--tool-arg", "query=total");
  assert.match(answer.content[0].text, /def total/);
  console.log(`Inspector: ${tools.length} tools, 1 call`);
} finally {
  rmSync(scratch, { recursive: true });
}
