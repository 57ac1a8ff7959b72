// A small project in a scratch folder, and the built binary run on it.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const TOP = fileURLToPath(new URL("../../../..", import.meta.url));
const BINARY = resolve(TOP, process.env.CARGO_TARGET_DIR ?? "target", "debug/rutter");

export class Project {
  #scratch = mkdtempSync(join(tmpdir(), "rutter-ui-"));
  #root = join(this.#scratch, "shop");
  #options = { cwd: this.#root, env: { PATH: process.env.PATH, HOME: this.#scratch } };
  /** @type {import("node:child_process").ChildProcess[]} */
  #servers = [];

  /** @param {Record<string, string>} files which are committed */
  constructor(files) {
    mkdirSync(this.#root);
    Object.entries(files).forEach(([path, text]) => this.write(path, text));
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      [...author, "commit", "-qm", "Start", "--allow-empty"],
    ]) {
      execFileSync("git", args, this.#options);
    }
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    mkdirSync(dirname(join(this.#root, path)), { recursive: true });
    writeFileSync(join(this.#root, path), text);
  }

  /** @param {string} path */
  delete(path) {
    rmSync(join(this.#root, path));
  }

  /**
   * @param {string} tool
   * @param {object} args
   */
  call(tool, args) {
    // A review that finds fault gives its result too, with exit code 1.
    const { stdout, stderr } = spawnSync(BINARY, ["call", tool, JSON.stringify(args), "--json"], this.#options);
    if (!stdout?.length) throw new Error(`${BINARY} gave no result for ${tool}: ${stderr}`);
    return JSON.parse(String(stdout));
  }

  /** Starts `rutter ui`, and gives the address that it prints. */
  async serve() {
    const server = spawn(BINARY, ["ui"], { ...this.#options, stdio: ["ignore", "pipe", "inherit"] });
    this.#servers.push(server);
    for await (const line of createInterface(server.stdout)) {
      if (line.startsWith("http://")) return line;
    }
    throw new Error("rutter ui printed no address");
  }

  async stop() {
    const running = this.#servers.splice(0).filter((server) => server.exitCode === null);
    await Promise.all(running.map((server) => new Promise((ended) => server.once("exit", ended).kill())));
  }

  async remove() {
    await this.stop();
    rmSync(this.#scratch, { recursive: true });
  }
}
