// Drives the page of the built binary in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";
import { Project } from "./project.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const ODD_FILE = `billing/[id] ${MARKUP} & é.py`;
const TAX = "def with_tax(cost):\n    return cost * 1.2\n";

const project = new Project({
  "billing/tax.py": TAX,
  "billing/cart.py": `from billing.tax import with_tax


class Cart:
    def total(self):
        # ${MARKUP}
        return with_tax(1)
`,
  "billing/pay.py": `from billing.cart import Cart


def pay(cart: Cart):
    return cart.total()


def guess(thing):
    return thing.total()
`,
  "billing/many.py": `def popular(): pass\n${Array.from({ length: 45 }, (_, n) => `def fan${n}(): popular()\n`).join("")}`,
  [ODD_FILE]: "\ufeffdef odd():\r\n\r\n    return 1\r\n",
  "billing/broken.py": "def sound(): pass\ndef broken(:\n",
  "README.md": "# Shop 1.2: #1\n\nSells marmalade.\n",
});

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let faults;
let address = "";

before(async () => {
  project.call("memory_store", {
    content: `The rate in \`with_tax\` is fixed by law, and ${MARKUP} must never be added to it.`,
  });
  project.write("billing/tax.py", TAX.replace("(cost)", "(cost, rate)").replace("1.2", "eval(rate)"));
  const { reviewId } = project.call("review_start", { steps: [`Tax ${MARKUP}`, "Cart"] });
  project.call("review_chunk", { review_id: reviewId, step: 1, file: "billing/tax.py" });
  address = await project.serve();
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  await project.remove();
});

beforeEach(async () => {
  page = await browser.newPage({ reducedMotion: "reduce" });
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    const { url } = message.location();
    // A failed call is for the page to show. The browser asks for the icon at each step, even of a stopped server.
    if (!/\/api\/|\/icon\.svg$|\/revision$/.test(url)) faults.push(`${url}: ${message.text()}`);
  });
  page.on("request", (request) => request.url().startsWith("http://127.0.0.1:") || faults.push(request.url()));
  await page.goto(address);
  await heading("Map");
});

afterEach(async () => {
  assert.equal(await page.locator("main img").count(), 0);
  await page.close();
  assert.deepEqual(faults, []);
});

const heading = (/** @type {string} */ name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const region = (/** @type {string} */ name) => page.getByRole("region", { name, exact: true });
const names = (/** @type {string} */ section) => region(section).locator(".name").allTextContents();
const shows = (/** @type {string} */ text) => page.locator("main").getByText(text).first().waitFor();

/** @param {string} query */
async function openFirstMatch(query) {
  await page.keyboard.press("/");
  await page.keyboard.insertText(query);
  await page.keyboard.press("Enter");
  await page.locator(".page a.row:focus").waitFor();
  await page.keyboard.press("Enter");
}

test("the keyboard leads from a search to a symbol, with proven and possible callers apart", async () => {
  await openFirstMatch("Cart.total");
  await heading("Cart.total");
  assert.deepEqual(await names("Callers"), ["pay"]);
  assert.deepEqual(await names("Possible callers"), ["guess"]);
  assert.deepEqual(await names("Callees"), ["with_tax"]);
  assert.deepEqual(await page.locator("svg .possible text").allTextContents(), ["guess"]);
  assert.deepEqual(await page.locator("[data-line]").allTextContents(), [
    "    def total(self):",
    `        # ${MARKUP}`,
    "        return with_tax(1)",
  ]);
  await page.locator(".source").getByRole("link", { name: "with_tax" }).click();
  await heading("with_tax");
  assert.match(await region("Notes").innerText(), /fixed by law[^]*changed/);
  await page.goBack();
  await heading("Cart.total");
});

test("a type shows its uses, though nothing calls it", async () => {
  await openFirstMatch("Cart");
  await heading("Cart");
  assert.ok((await names("Uses")).includes("pay"));
});

test("a long list comes in pages", async () => {
  await openFirstMatch("popular");
  await region("Callers").getByRole("button", { name: "Show more" }).click();
  await shows("fan44");
  assert.equal(new Set(await names("Callers")).size, 45);
  assert.equal(await region("Callers").getByRole("button").count(), 0);
});

test("an odd name, a Windows file and a document open like any other", async () => {
  await openFirstMatch("odd");
  await heading("odd");
  await page.getByRole("link", { name: `${ODD_FILE}:1` }).click();
  await heading(ODD_FILE);
  assert.deepEqual(await page.locator("[data-line]").allTextContents(), ["def odd():", "", "    return 1"]);
  await openFirstMatch("marmalade");
  await page.locator(".marked", { hasText: "Sells marmalade." }).waitFor();
});

test("the map leads from a cluster to a file to a symbol, by list, click and wheel", async () => {
  const at = () => new URLSearchParams(page.url().split("?")[1]).get("at");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  assert.equal(at(), "1");
  await page.getByRole("link", { name: /^tax\.py/ }).click();
  await page.getByRole("link", { name: /^with_tax/ }).waitFor();
  await page.locator("canvas").hover();
  await page.mouse.wheel(0, 500);
  await page.waitForURL((url) => !url.hash.includes("tax.py"));
  await page.mouse.wheel(0, -500);
  await heading("tax.py");
  await page.keyboard.press("Escape");
  assert.match(at() ?? "", /^[\d.]+$/);
  await page.getByRole("link", { name: /^tax\.py/ }).click();
  await page.waitForFunction(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    return canvas.getContext("2d")?.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3] === 255;
  });
  await page.locator("canvas").click();
  await heading("with_tax");
});

test("changes show what an edit broke, and a wrong base is explained", async () => {
  await page.keyboard.press("2");
  await heading("Changes");
  assert.deepEqual(await names("Changed symbols"), ["with_tax"]);
  assert.match(await region("Broken uses").innerText(), /billing\/cart\.py:7\s+with_tax now needs rate/);
  assert.equal(await page.locator(".diff .added").first().textContent(), "+def with_tax(cost, rate):");
  await page.getByLabel("Since a branch or commit").fill("nowhere");
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("alert").innerText(), /nowhere/);
});

test("notes, reviews and health", async () => {
  await page.keyboard.press("3");
  await shows(`${MARKUP} must never`);
  assert.deepEqual(await page.locator(".note .badge").allTextContents(), ["fact", "changed"]);
  await page.keyboard.press("4");
  await shows(`1. Tax ${MARKUP}`);
  assert.match(await page.locator(".finding").first().innerText(), /billing\/tax\.py:2[^]*eval\(rate\)/);
  await page.keyboard.press("5");
  await heading("Index health");
  assert.deepEqual(await names("Blind spots"), ["billing/broken.py:2"]);
  await region("Blind spots").getByRole("link").click();
  await page.locator(".marked", { hasText: "def broken(:" }).waitFor();
});

test("the theme follows the system until one is chosen", async () => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("[data-theme=dark]").waitFor();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await heading("Map");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
});

test("the token leaves the address, is needed, and cannot write", async () => {
  assert.doesNotMatch(page.url(), /token/);
  const [origin, token] = address.split("#token=");
  const post = (/** @type {string} */ tool) =>
    fetch(`${origin}api/tools/${tool}`, { method: "POST", body: "{}", headers: { Authorization: `Bearer ${token}` } });
  assert.deepEqual([(await post("memory_status")).ok, (await post("session_start")).ok], [true, false]);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await shows("lacks the server's token");
});

test("the browser refuses to make markup of a string", async () => {
  await assert.rejects(
    page.evaluate(() => document.createRange().createContextualFragment("<b>")),
    /TrustedHTML/,
  );
  faults = faults.filter((fault) => !fault.includes("TrustedHTML"));
});

test("an empty project, and a server that has stopped, say so", async (context) => {
  const blank = new Project({});
  context.after(() => blank.remove());
  await page.goto(await blank.serve());
  await shows("no source files");
  await page.keyboard.press("3");
  await shows("No notes yet");
  await page.keyboard.press("4");
  await shows("No review is open");
  await page.keyboard.press("5");
  await heading("Index health");
  await blank.stop();
  await page.keyboard.press("2");
  await shows("The server does not answer");
});

/**
 * Serves a project of the test's own.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} files
 * @param {(own: Project) => void} prepare
 */
async function visit(context, files, prepare = () => {}) {
  const own = new Project(files);
  context.after(() => own.remove());
  prepare(own);
  await page.goto(await own.serve());
  await heading("Map");
  return own;
}

test("a finding's link follows its line, and a stale review is not shown as completed", async (context) => {
  const risky = TAX.replace("1.2", "eval(cost)");
  await visit(context, { "tax.py": TAX, "sound.py": "A = 1\n" }, (own) => {
    own.write("sound.py", "A = 2\n");
    const done = own.call("review_start", { steps: ["Sound"] }).reviewId;
    own.call("review_chunk", { review_id: done, step: 1, file: "sound.py" });
    own.write("tax.py", risky);
    const { reviewId } = own.call("review_start", { steps: ["Tax", "Plan"] });
    own.call("review_chunk", { review_id: reviewId, step: 1, file: "tax.py" });
    own.call("review_chunk", { review_id: reviewId, step: 2, file: "proposed.py", code: risky });
    own.write("tax.py", `\n\n\n${risky}`);
    own.write("sound.py", "A = 3\n");
  });
  await page.keyboard.press("4");
  await heading("Reviews");
  assert.deepEqual((await page.locator("h2 .badge").allTextContents()).sort(), ["in progress", "stale"]);
  assert.match(await page.locator(".finding .muted").first().innerText(), /^\w+ · [a-z-]*eval[a-z-]*$/);
  assert.equal(await page.locator(".finding", { hasText: "proposed.py" }).getByRole("link").count(), 0);
  await page.locator(".finding").getByRole("link", { name: "tax.py:5" }).click();
  await page.locator(".marked", { hasText: "eval(cost)" }).waitFor();
});

test("health names each file that is skipped, with its reason", async (context) => {
  await visit(context, { "a.py": TAX, "logo.png": "\0\0\0", "site.min.css": "a{color:red}".repeat(9000) });
  await page.keyboard.press("5");
  await heading("Index health");
  assert.match(await region("Skipped").innerText(), /site\.min\.css\s+minified[^]*logo\.png\s+binary/);
});

test("a hunk leads to its first changed line, and a deleted file nowhere", async (context) => {
  const files = { "a.py": "A = 1\nB = 2\nC = 3\nD = 4\n", "old.py": TAX };
  await visit(context, files, (own) => {
    own.write("a.py", files["a.py"].replace("4", "5"));
    own.delete("old.py");
  });
  await page.keyboard.press("2");
  await heading("Changes");
  assert.equal(await page.locator('main a[href*="old.py"]').count(), 0);
  await page.locator(".hunk").getByRole("link").click();
  await page.locator(".marked", { hasText: "D = 5" }).waitFor();
});

test("the page follows the project, and notices that the server has stopped", async (context) => {
  const own = await visit(context, { "tax.py": TAX });
  await page.keyboard.press("2");
  await heading("Changes");
  own.write("tax.py", `${TAX}def fresh(): pass\n`);
  await region("Changed symbols").getByText("fresh").waitFor();
  for (const again of [() => page.keyboard.press("2"), () => page.getByRole("button", { name: "Show" }).click()]) {
    await Promise.all([page.waitForRequest(/code_changes/), again()]);
  }
  await page.locator("main:not([aria-busy])").waitFor();
  await own.stop();
  await page.getByRole("status").getByText("The server does not answer").waitFor();
});

test("notes are filtered by their code, open whole, and lead to their folder and back", async (context) => {
  await visit(context, { "shop/tax.py": TAX, "old.py": "def old(): return legacy(1)\n" }, (own) => {
    own.call("memory_store", {
      content: "This is kept for the old till, which the shop still runs at weekends.",
      anchors: ["old"],
    });
    own.call("memory_store", {
      content: "All that the shop sells is taxed at one rate, which the law fixes.",
      anchors: ["shop/"],
    });
    own.call("memory_store", { content: `${"ab 12, ".repeat(9000)}the end` });
    for (let n = 0; n < 50; n++)
      own.call("memory_store", { content: `Till ${n} is in aisle ${n * 7}, and its drawer opens with key ${n * 13}.` });
    own.delete("old.py");
  });
  await page.keyboard.press("3");
  await page.getByRole("button", { name: "Show more" }).click();
  const folder = page.locator(".note").getByRole("link", { name: "shop" });
  await folder.scrollIntoViewIfNeeded();
  const scrolled = () => page.locator("main").evaluate((main) => main.scrollTop);
  const place = await scrolled();
  await folder.click();
  await page.getByRole("link", { name: "shop/tax.py" }).waitFor();
  await page.goBack();
  await folder.waitFor();
  assert.ok(place > 0 && (await scrolled()) === place);
  await page.getByRole("link", { name: "Open the whole note" }).click();
  await shows("the end");
  await page.getByLabel("State of the code").selectOption("gone");
  await page.getByRole("button", { name: "Show", exact: true }).click();
  await shows("kept for the old till");
  assert.equal(await page.locator(".note").count(), 1);
});

test("history, mentions, uses to check, test commands, guards and tables are shown", async (context) => {
  const app = `from flask import Flask
from flask_login import login_required
from tax import with_tax

app = Flask(__name__)


@app.get("/admin")
@login_required
def admin(thing):
    return thing.rate(), getattr(thing, "with_tax")
`;
  const tax = `${TAX}class Law:\n    def rate(self): return 1\n`;
  const test = "from tax import Law\ndef test_rate(): assert Law().rate()\n";
  const files = {
    "app.py": app,
    "tax.py": tax,
    "test_tax.py": test,
    "schema.sql": "CREATE TABLE users (email TEXT);\n",
  };
  await visit(context, files, (own) => own.write("tax.py", tax.replace("rate(self)", "rate(self, year)")));
  await page.keyboard.press("2");
  assert.match(await region("Uses to check").innerText(), /app\.py:11/);
  assert.match(await region("Test commands").innerText(), /pytest.*test_tax\.py/);
  await page.keyboard.press("6");
  assert.match(await region("Routes").innerText(), /GET \/admin\s+login_required/);
  assert.deepEqual(await names("Tables"), ["users"]);
  await openFirstMatch("with_tax");
  assert.match(await region("Mentions").innerText(), /getattr/);
  assert.match(await region("History").innerText(), /Start/);
});
