// What several views are made of.

import { address, append, h, number } from "./dom.js";
import { extenders } from "./place.js";

/** @import { Child, NoteBeside, Paged, Place } from "./types.js" */

const TONES = {
  good: ["current", "validated", "completed", "added", "ok"],
  warn: ["changed", "medium", "stale", "unmerged", "in progress", "partly parsed", "deprecated"],
  bad: ["gone", "high", "critical", "deleted", "removed", "problem"],
};

/** @param {string} word a state, risk or kind, which also decides the colour */
export function badge(word) {
  const text = word.toLowerCase().replaceAll("_", " ");
  const tone = Object.entries(TONES).find(([, words]) => words.includes(text));
  return h("span", `badge ${tone?.[0] ?? ""}`, text);
}

/** @param {Place} place */
export function placeAddress({ file, line, qualifiedName, kind }) {
  if (kind === "file") return address("file", { file });
  if (!qualifiedName || qualifiedName === file) return address("file", { file, line });
  return address("symbol", { file, name: qualifiedName, line });
}

/** @param {Place} place */
export const where = ({ file, line }) => (line ? `${file}:${line}` : file);

/** @param {Place} place */
export const placeLink = (place) =>
  h("a", { class: "name", href: placeAddress(place) }, place.qualifiedName ?? place.name ?? where(place));

/**
 * @param {Place} place
 * @param {boolean} isThere false for a file that was deleted, or only proposed
 */
export const linkIf = (place, isThere) => (isThere ? placeLink(place) : h("span", "name", where(place)));

/**
 * One entry of a list, which is a link as a whole.
 * @param {string} href
 * @param {Child} title
 * @param {Child[]} details
 */
export const row = (href, title, ...details) =>
  h("li", "", h("a", { class: "row", href }, h("span", "title", title), details));

/** @param {string | undefined} text */
export const muted = (text) => text && h("span", "muted", text);

/** @param {string | undefined} text */
export const snippet = (text) => text && h("code", "snippet", text.trim());

/** @param {string} text */
export const empty = (text) => h("p", "empty", prose(text));

/** @param {unknown} error */
export const failure = (error) =>
  h("p", { class: "failure", role: "alert" }, prose(error instanceof Error ? error.message : String(error)));

/** @param {string} text in which backticks mark code */
export const prose = (text) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h("code", "", part) : part));

/**
 * @param {string} title
 * @param {number | undefined} count
 * @param {Child[]} content
 */
export const section = (title, count, ...content) =>
  h(
    "section",
    { "aria-label": title },
    h("h2", "", title, count !== undefined && h("span", "count", number(count))),
    content,
  );

/**
 * A list that is fetched page by page.
 * @template {Paged} Page
 * @param {Page} first
 * @param {(cursor: string) => Promise<Page>} next
 * @param {(page: Page) => HTMLElement[]} entries
 */
export function pagedList(first, next, entries) {
  const list = h("ul", "rows", entries(first));
  const more = h("button", { class: "more", type: "button" }, "Show more");
  let cursor = first.cursor;
  more.hidden = !cursor;
  const extend = async () => {
    if (!cursor) return false;
    more.disabled = true;
    try {
      const page = await next(cursor);
      append(list, entries(page));
      cursor = page.cursor;
      more.hidden = !cursor;
      more.disabled = false;
      return true;
    } catch (error) {
      more.replaceWith(failure(error));
      return false;
    }
  };
  extenders.set(list, extend);
  more.addEventListener("click", async () => {
    const known = list.children.length;
    await extend();
    list.children[known]?.querySelector("a")?.focus();
  });
  return [list, more];
}

/**
 * A list that is all here, and shown a part at a time.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} entry
 */
export function longList(items, entry, firstPart = 20) {
  const part = (/** @type {number} */ start, /** @type {number} */ end) => ({
    items: items.slice(start, end),
    total: items.length,
    cursor: end < items.length ? String(end) : undefined,
  });
  const next = async (/** @type {string} */ cursor) => part(Number(cursor), Number(cursor) + 200);
  return pagedList(part(0, firstPart), next, (page) => page.items.map(entry));
}

/** @param {NoteBeside[]} notes */
export function notesBeside(notes) {
  const entry = (/** @type {NoteBeside} */ note) =>
    h(
      "li",
      "note",
      h("p", "", prose(note.content)),
      h("div", "line", badge(note.state), muted(`${note.name ?? note.file} · ${note.date}`)),
    );
  return notes.length > 0 && section("Notes", notes.length, h("ul", "rows", notes.map(entry)));
}

/**
 * A form that opens `view` with its fields as parameters.
 * @param {string} view
 * @param {Child[]} fields
 */
export function filters(view, ...fields) {
  const form = h("form", "filters", fields, h("button", "", "Show"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const target = address(view, Object.fromEntries(values));
    if (target === location.hash) dispatchEvent(new Event("again"));
    else location.hash = target;
  });
  return form;
}

/**
 * @param {URLSearchParams} params
 * @param {string} name
 * @param {string} label
 */
export const field = (params, name, label) =>
  h("input", { name, value: params.get(name) ?? "", placeholder: label, "aria-label": label, autocomplete: "off" });
