import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import {
  badge,
  failure,
  field,
  filters,
  muted,
  pagedList,
  placeAddress,
  prose,
  row,
  snippet,
  where,
} from "../parts.js";

/** @import { Match, View } from "../types.js" */

const MODES = ["auto", "symbol", "word", "text", "regex", "keyword", "semantic"];

/** @type {View} */
export async function search(params, signal) {
  const query = params.get("q") ?? "";
  const mode = params.get("mode") ?? "auto";
  const args = { query, mode, path: params.get("path"), limit: 40, token_budget: WHOLE };
  const page = (cursor = "") => call("code_search", { ...args, cursor }, signal);
  const options = MODES.map((name) => h("option", { selected: name === mode ? "selected" : "" }, name));
  const form = filters(
    "search",
    h("input", { type: "hidden", name: "q", value: query }),
    h("select", { name: "mode", "aria-label": "Mode" }, options),
    field(params, "path", "Folder or glob"),
  );
  // The form stays after a failure, since one of its fields may be the cause.
  const found = await page().then(
    (first) => [h("p", "muted", prose(first.summary)), pagedList(first, page, (it) => it.results.map(matchRow))],
    failure,
  );
  return h("div", "page", h("div", "heading", h("h1", "", "Search"), form), found);
}

/** @param {Match} match */
function matchRow(match) {
  const place = { ...match, line: match.textLine ?? match.line };
  return row(
    placeAddress(place),
    [
      h("span", "name", match.qualifiedName ?? where(place)),
      match.kind && badge(match.kind),
      muted(match.qualifiedName && where(place)),
    ],
    snippet(match.text ?? match.signature),
    muted(match.doc),
  );
}
