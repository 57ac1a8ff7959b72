// The ways into the application with their guards, and the tables of its database.

import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import { empty, field, filters, longList, muted, placeAddress, row, section, where } from "../parts.js";

/** @import { Route, View } from "../types.js" */

const TABLES = "MATCH (t:Table) RETURN t.name, t.file, t.line ORDER BY t.name, t.file";

/** @type {View} */
export async function routes(params, signal) {
  const [{ routes }, { rows: tables }] = await Promise.all([
    call("code_architecture", { view: "routes", token_budget: WHOLE }, signal),
    call("graph_query", { query: TABLES, token_budget: WHOLE }, signal),
  ]);
  const sought = (params.get("q") ?? "").toLowerCase();
  const matches = (/** @type {string[]} */ words) => words.join(" ").toLowerCase().includes(sought);
  const shown = routes.filter((it) => matches([it.method, it.path, it.handler?.qualifiedName ?? "", ...it.guards]));
  const tableRow = (/** @type {[string, string, number]} */ [name, file, line]) =>
    row(placeAddress({ file, line, qualifiedName: name }), h("span", "name", name), muted(where({ file, line })));
  const named = tables.filter(([name]) => matches([name]));
  return h(
    "div",
    "page",
    h("div", "heading", h("h1", "", "Routes"), filters("routes", field(params, "q", "A path, guard or table"))),
    section("Routes", shown.length, shown.length > 0 ? longList(shown, routeRow, 50) : empty("None.")),
    named.length > 0 && section("Tables", named.length, longList(named, tableRow)),
  );
}

/** @param {Route} route */
function routeRow({ method, path, guards, file, line, handler }) {
  const title = [h("span", "name", `${method} ${path}`), guards.map((guard) => h("span", "badge", guard))];
  const target = handler ?? { file, line };
  return row(placeAddress(target), title, muted(`${handler ? `${handler.qualifiedName} · ` : ""}${where(target)}`));
}
