// What the current diff changes, breaks and calls for.

import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import {
  badge,
  failure,
  field,
  filters,
  linkIf,
  longList,
  muted,
  notesBeside,
  pagedList,
  placeAddress,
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
              pagedList(hunks, diff, (page) => page.hunks.map((hunk) => hunkEntry(hunk, impact))),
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
function impactSections(impact) {
  const { symbols, broken, toCheck, tests, commands, companions, memories } = impact;
  return [
    listed("Changed symbols", symbols, (it) => {
      const change = muted(it.was ? `${it.change}, was ${it.was}` : it.change);
      const title = [badge(it.risk), h("span", "name", it.qualifiedName), change];
      const detail = muted(`${where(it)} · ${it.reason}`);
      if (isDeleted(impact, it.file)) return h("li", "", h("div", "line", title, detail));
      return row(placeAddress(it.change === "removed" ? { file: it.file } : it), title, detail);
    }),
    listed("Broken uses", broken, problemRow),
    listed("Uses to check", toCheck, problemRow),
    notesBeside(memories),
    listed("Tests to run", tests, (it) => row(placeAddress(it), h("span", "name", it.qualifiedName), muted(it.file))),
    listed("Test commands", commands, (it) =>
      h("li", "", h("div", "line", snippet(it.command), muted(`in ${it.cwd}`))),
    ),
    listed("Often changed with these", companions, (it) =>
      row(placeAddress(it), h("span", "name", it.file), muted(`in ${it.together} of ${it.of} commits to ${it.with}`)),
    ),
  ];
}

/** @param {Changes["broken"][number]} problem */
function problemRow(problem) {
  const reason = h("span", "muted", prose(`\`${problem.symbol}\` ${problem.reason}`));
  return row(placeAddress(problem), [h("span", "name", where(problem)), reason], snippet(problem.text));
}

/**
 * @param {Changes} impact
 * @param {string} file
 */
const isDeleted = ({ files }, file) => files.some((it) => it.file === file && it.status === "deleted");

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

/**
 * @param {Hunk} hunk
 * @param {Changes} impact
 */
function hunkEntry({ file, newStart, within, lines }, impact) {
  const context = Math.max(
    0,
    lines.findIndex((line) => !line.startsWith(" ")),
  );
  const place = isDeleted(impact, file) ? linkIf({ file }, false) : linkIf({ file, line: newStart + context }, true);
  const style = (/** @type {string} */ line) => ({ "+": "added", "-": "removed" })[line[0]] ?? "";
  return h(
    "li",
    "hunk",
    h("div", "line", place, muted(within)),
    h(
      "div",
      "diff",
      lines.map((line) => h("div", style(line), line)),
    ),
  );
}
