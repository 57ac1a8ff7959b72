// Shows the view that the address names, and handles what is common to all: search, keys and theme.

import { call, revision, takeToken } from "./api.js";
import { address, h } from "./dom.js";
import { map } from "./map/view.js";
import { failure } from "./parts.js";
import { placeIn, reopen, scrollTo } from "./place.js";
import { changes } from "./views/changes.js";
import { file } from "./views/file.js";
import { health } from "./views/health.js";
import { notes } from "./views/notes.js";
import { reviews } from "./views/reviews.js";
import { routes } from "./views/routes.js";
import { search } from "./views/search.js";
import { symbol } from "./views/symbol.js";

const VIEWS = new Map(Object.entries({ map, search, symbol, file, changes, notes, reviews, health, routes }));
const TYPING_PAUSE_MS = 150;
const FOLLOW_MS = 1500;

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const main = find("main");
const query = /** @type {HTMLInputElement} */ (find("#query"));
const tabs = [...document.querySelectorAll("nav a")].map((tab) => /** @type {HTMLAnchorElement} */ (tab));

let leaving = new AbortController();
let typing = 0;
/** The entry of the history that is on show, and the revision of the project that it is of. */
let shown = { entry: 0, revision: "" };
/** @type {Map<number, import("./place.js").Place>} */
const places = new Map();

/** @param {boolean} [isUnasked] the project has changed, and the reader is not to be disturbed */
async function show(isUnasked = false) {
  takeToken();
  const entry = history.state?.entry ?? Math.random();
  history.replaceState({ entry }, "");
  places.set(shown.entry, placeIn(main));
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, name = "map", params] = location.hash.match(/^#(\w+)\??(.*)/) ?? [];
  const given = new URLSearchParams(params);
  if (document.activeElement !== query) query.value = name === "search" ? (given.get("q") ?? "") : "";
  tabs.forEach((tab) => (tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null));
  find("#notice").textContent = "";
  main.ariaBusy = "true";
  const view = VIEWS.get(name) ?? map;
  // Before the view reads, so that a change in between is seen as one.
  const current = await revision().catch(() => "");
  const content = await view(given, signal).catch((error) => h("div", "page", failure(error)));
  const known = places.get(entry);
  if (known) await reopen(content, known);
  if (signal.aborted) return;
  const place = entry === shown.entry ? placeIn(main) : known;
  const focused = rowsOf(main).findIndex((row) => row === document.activeElement);
  shown = { entry, revision: current };
  main.replaceChildren(content);
  main.ariaBusy = null;
  scrollTo(main, place ?? { rows: [], scrolls: [] });
  document.title = `${content.querySelector("h1")?.textContent ?? "Error"} · Rutter`;
  if (!place) content.querySelector(".source .marked")?.scrollIntoView({ block: "center" });
  if (isUnasked) rowsOf(main)[focused]?.focus({ preventScroll: true });
  else if (document.activeElement !== query) main.focus({ preventScroll: true });
}

/** Shows the view again whenever the project changes, and says so if the server has stopped. */
async function follow() {
  const isAtWork = () => main.ariaBusy || main.querySelector("input:focus") || !getSelection()?.isCollapsed;
  for (;;) {
    await new Promise((resume) => setTimeout(resume, FOLLOW_MS));
    if (document.hidden) continue;
    try {
      if ((await revision()) !== shown.revision && !isAtWork()) await show(true);
    } catch (error) {
      if (!main.querySelector(".failure")) find("#notice").replaceChildren(...failure(error).childNodes);
      shown.revision = "";
    }
  }
}

const rowsOf = (/** @type {Element} */ top) => /** @type {HTMLElement[]} */ ([...top.querySelectorAll("a.row")]);

/** One search is one step of the history, however many keys it took. */
function runSearch() {
  clearTimeout(typing);
  if (!query.value.trim()) return Promise.resolve();
  const isSearching = location.hash.startsWith("#search");
  const kept = new URLSearchParams(isSearching ? location.hash.split("?")[1] : "");
  const target = address("search", { ...Object.fromEntries(kept), q: query.value });
  history[isSearching ? "replaceState" : "pushState"](null, "", target);
  return show();
}

/** @param {number} step */
function moveAmongRows(step) {
  const rows = rowsOf(document.activeElement?.closest(".pane") ?? main);
  const at = rows.findIndex((row) => row === document.activeElement);
  rows[at + step]?.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  const isOnRow = target.matches("a.row");
  if (key === "ArrowDown" && (isOnRow || target === query)) moveAmongRows(1);
  else if (key === "ArrowUp" && isOnRow) moveAmongRows(-1);
  else if (target.matches("input, select")) return;
  else if (key === "j" || key === "k") moveAmongRows(key === "j" ? 1 : -1);
  else if (key === "/") focusSearch();
  else if (tabs[Number(key) - 1]) tabs[Number(key) - 1].click();
  else return;
  event.preventDefault();
}

function focusSearch() {
  query.focus();
  query.select();
}

/** @param {string | null} chosen with none, the system's */
function setTheme(chosen) {
  document.documentElement.dataset.theme = chosen ?? (systemIsDark.matches ? "dark" : "light");
  dispatchEvent(new Event("theme"));
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", () => setTheme(localStorage.getItem("theme")));
find("#theme").addEventListener("click", () => {
  localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  setTheme(localStorage.getItem("theme"));
});
query.addEventListener("input", () => {
  clearTimeout(typing);
  typing = window.setTimeout(runSearch, TYPING_PAUSE_MS);
});
find("#search").addEventListener("submit", async (event) => {
  event.preventDefault();
  await runSearch();
  moveAmongRows(1);
});
addEventListener("notice", (event) => (find("#notice").textContent = /** @type {CustomEvent} */ (event).detail));
// An address that stays the same changes no hash.
tabs.forEach((tab) => tab.addEventListener("click", () => tab.hash === location.hash && show()));
addEventListener("again", () => show());
addEventListener("keydown", onKey);
addEventListener("hashchange", () => {
  clearTimeout(typing);
  show();
});

setTheme(localStorage.getItem("theme"));
show();
follow();
call("index_status", {}).then(
  ({ root }) => (find("#project").textContent = root.split(/[/\\]/).at(-1) || root),
  () => {}, // The view reports the same failure.
);
