// A file's source between its outline and its dependencies.

import { WHOLE } from "../api.js";
import { address, h } from "../dom.js";
import { empty, longList, muted, notesBeside, placeAddress, row, section } from "../parts.js";
import { linkRow, trace } from "./links.js";
import { listing, readLines, readOutline } from "./source.js";

/** @import { View } from "../types.js" */

/** @type {View} */
export async function file(params, signal) {
  const file = params.get("file") ?? "";
  const { definitions, entries } = await readOutline(file, signal);
  if (entries.length > 0) return folder(file, entries);
  const [lines, { first: deps }] = await Promise.all([
    readLines(file, signal),
    trace({ symbol: file, view: "deps", limit: WHOLE }, signal),
  ]);
  const outline = longList(
    definitions.filter((it) => it.depth < 2),
    (it) => row(placeAddress(it), [h("span", it.depth ? "name member" : "name", it.label), muted(it.kind)]),
    300,
  );
  const related = (/** @type {string} */ title, /** @type {string} */ relation) => {
    const links = deps.results.filter((link) => link.relation === relation);
    return section(title, links.length, links.length > 0 ? longList(links, linkRow, 12) : empty("None."));
  };
  const whole = { startLine: 1, endLine: lines.length };
  return h(
    "div",
    "columns",
    h(
      "div",
      "heading",
      h("h1", "name", file),
      h("a", { class: "aside", href: address("map", { at: file }) }, "Show on the map"),
    ),
    h("div", "pane", section("Symbols", undefined, definitions.length > 0 ? outline : empty("None."))),
    h(
      "div",
      { class: "pane", tabindex: "0" },
      notesBeside(deps.memories),
      listing(lines, whole, Number(params.get("line")), []),
    ),
    h("div", "pane", related("Uses", "dependency"), related("Used by", "dependent")),
  );
}

/**
 * @param {string} path
 * @param {{ path: string }[]} entries
 */
function folder(path, entries) {
  const entry = (/** @type {{ path: string }} */ it) =>
    row(placeAddress({ file: it.path }), h("span", "name", it.path));
  return h("div", "page", h("div", "heading", h("h1", "name", path)), longList(entries, entry, 100));
}
