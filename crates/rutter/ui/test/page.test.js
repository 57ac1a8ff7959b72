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
    if (!url.includes("/api/") && !url.endsWith("/icon.svg")) faults.push(`${url}: ${message.text()}`);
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
  assert.deepEqual(await names("Blind spots"), ["billing/broken.py"]);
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
