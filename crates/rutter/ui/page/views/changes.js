// What the current diff changes, breaks and calls for.

import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import {
  badge,
  failure,
  field,
  filters,
  longList,
  muted,
  notesBeside,
  pagedList,
  placeAddress,
  placeLink,
  prose,
  row,
  section,
  snippet,
  where,
} from "../parts.js";

/** @import { Changes, Hunk, View } from "../types.js" */

const DIFF_PAGE_TOKENS = 10_000;

/** @type {View} */
export async function changes(params, signal) {
  const base = params.get("base");
  const diff = (cursor = "") =>
    call("code_changes", { base, view: "hunks", token_budget: DIFF_PAGE_TOKENS, cursor }, signal);
  const content = await Promise.all([call("code_changes", { base, token_budget: WHOLE }, signal), diff()]).then(
    ([impact, hunks]) => [
      h("p", "lead", prose(impact.summary)),
      h(
        "div",
        "halves",
        h("div", "", impactSections(impact)),
        h(
          "div",
          "",
          listed("Files", impact.files, fileRow),
          hunks.total > 0 &&
            section(
              "Diff",
              undefined,
              pagedList(hunks, diff, (page) => page.hunks.map(hunkEntry)),
            ),
        ),
      ),
    ],
    failure,
  );
  const form = filters("changes", field(params, "base", "Since a branch or commit"));
  return h("div", "page wide", h("div", "heading", h("h1", "", "Changes"), form), content);
}

/** @param {Changes} impact */
function impactSections({ symbols, broken, tests, companions, memories }) {
  return [
    listed("Changed symbols", symbols, (it) =>
      row(
        placeAddress(it.change === "removed" ? { file: it.file } : it),
        [
          badge(it.risk),
          h("span", "name", it.qualifiedName),
          muted(it.was ? `${it.change}, was ${it.was}` : it.change),
        ],
        muted(`${where(it)} · ${it.reason}`),
      ),
    ),
    listed("Broken uses", broken, (it) =>
      row(
        placeAddress(it),
        [h("span", "name", where(it)), h("span", "muted", prose(`\`${it.symbol}\` ${it.reason}`))],
        snippet(it.text),
      ),
    ),
    notesBeside(memories),
    listed("Tests to run", tests, (it) => row(placeAddress(it), h("span", "name", it.qualifiedName), muted(it.file))),
    listed("Often changed with these", companions, (it) =>
      row(placeAddress(it), h("span", "name", it.file), muted(`in ${it.together} of ${it.of} commits to ${it.with}`)),
    ),
  ];
}

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} entry
 */
const listed = (title, items, entry) => items.length > 0 && section(title, items.length, longList(items, entry, 8));

/** @param {Changes["files"][number]} file */
function fileRow({ file, status, added = 0, removed = 0 }) {
  const title = [h("span", "name", file), badge(status), muted(`+${added} −${removed}`)];
  return status === "deleted" ? h("li", "", h("div", "line", title)) : row(placeAddress({ file }), title);
}

/** @param {Hunk} hunk */
function hunkEntry({ file, newStart, within, lines }) {
  const style = (/** @type {string} */ line) => ({ "+": "added", "-": "removed" })[line[0]] ?? "";
  return h(
    "li",
    "hunk",
    h("div", "line", placeLink({ file, line: newStart }), muted(within)),
    h(
      "div",
      "diff",
      lines.map((line) => h("div", style(line), line)),
    ),
  );
}
