// The lists of what a symbol or file is linked to.

import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import { badge, empty, pagedList, placeAddress, row, section, snippet, where } from "../parts.js";

/** @import { Link, Trace } from "../types.js" */
/** @typedef {{ first: Trace, next: (cursor: string) => Promise<Trace> }} Pages */

const PLAIN_RELATIONS = ["caller", "callee", "reference", "dependency", "dependent"];

/**
 * @param {{ symbol: string, view: string, possible?: boolean, limit?: number }} args
 * @param {AbortSignal} signal
 * @returns {Promise<Pages>}
 */
export async function trace(args, signal) {
  const next = (cursor = "") => call("code_trace", { limit: 30, ...args, token_budget: WHOLE, cursor }, signal);
  return { first: await next(), next };
}

/**
 * @param {string} title
 * @param {Pages} pages
 * @param {"proven" | "possible"} style
 */
export function linkSection(title, { first, next }, style) {
  const rows = (/** @type {Trace} */ page) => (style === "proven" ? page.results : page.possible).map(linkRow);
  // The summary gives any reason to doubt that there are none.
  const none = style === "proven" ? first.symbols[0].summary : "none";
  const content =
    first.total > 0
      ? h("div", style, pagedList(first, next, rows))
      : empty(`${none[0].toUpperCase()}${none.slice(1)}.`);
  return section(title, first.total, content);
}

/** @param {Link} link */
export function linkRow(link) {
  const isFile = ["dependency", "dependent"].includes(link.relation);
  const title = [
    h("span", "name", breakable(link.qualifiedName)),
    !PLAIN_RELATIONS.includes(link.relation) && badge(link.relation),
    link.isTest && badge("test"),
  ];
  if (isFile) return row(placeAddress(link), title);
  // A call at a file's top level leads to its line.
  const href = placeAddress({ ...link, kind: undefined });
  return row(
    href,
    title,
    h("span", "muted", breakable(where(link))),
    link.relation !== "callee" && snippet(link.site?.text),
  );
}

/** @param {string} name which may then wrap after a slash or before a dot */
const breakable = (name) => name.split(/(?<=\/)|(?=\.)/).map((part) => [part, h("wbr", "")]);
