// Reading a file, and showing its lines.

import { call, WHOLE } from "../api.js";
import { h } from "../dom.js";
import { placeAddress } from "../parts.js";

/** @import { Child, Definition, Link } from "../types.js" */
/** @typedef {{ name: string, href: string, title: string, style: string }} Mention a name on a line that is a link */

/** The browser lays out only the blocks of lines that are in sight. */
const BLOCK_LINES = 100;

/**
 * @param {string} file
 * @param {AbortSignal} signal
 */
export async function readLines(file, signal) {
  const everyLine = { query: "^", mode: "regex", path: file, limit: WHOLE, token_budget: WHOLE };
  const { results } = await call("code_search", everyLine, signal);
  return results.filter((line) => line.file === file).map((line) => line.text ?? "");
}

/**
 * A file's definitions, in order, each with its qualified name.
 * @param {string} file
 * @param {AbortSignal} [signal]
 */
export async function readOutline(file, signal) {
  const { doc, symbols = [], entries = [] } = await call("code_outline", { path: file, token_budget: WHOLE }, signal);
  /** @type {string[]} */
  const owners = [];
  const definitions = symbols.map((definition) => {
    // A method may stand apart from its type, as in Rust and Go.
    const name = definition.owner ? `${definition.owner}.${definition.name}` : definition.name;
    owners.splice(definition.depth, Infinity, name);
    return { ...definition, label: name, file, line: definition.startLine, qualifiedName: owners.join(".") };
  });
  return { doc, definitions, entries };
}

/**
 * @param {Link[]} callees
 * @param {"proven" | "possible"} style
 * @returns {[number, Mention][]}
 */
export function calleeMentions(callees, style) {
  return callees.flatMap((callee) => {
    if (callee.relation !== "callee" || !callee.site) return [];
    const title = `${callee.qualifiedName} (${style})`;
    return [[callee.site.line, { name: callee.name, href: placeAddress(callee), title, style }]];
  });
}

/**
 * @param {string[]} lines of the whole file
 * @param {Pick<Definition, "startLine" | "endLine">} range
 * @param {number} marked
 * @param {[number, Mention][]} mentions
 */
export function listing(lines, { startLine, endLine }, marked, mentions) {
  const byLine = d3.group(mentions, ([line]) => line);
  const numbered = (/** @type {number} */ line) => {
    const here = (byLine.get(line) ?? []).map(([, mention]) => mention);
    return h("div", { class: line === marked ? "marked" : "", "data-line": String(line) }, link(lines[line - 1], here));
  };
  const end = Math.min(endLine, lines.length) + 1;
  const block = (/** @type {number} */ first) =>
    h("div", "block", d3.range(first, Math.min(first + BLOCK_LINES, end)).map(numbered));
  return h(
    "div",
    { class: "source", role: "group", "aria-label": "Source" },
    d3.range(startLine, end, BLOCK_LINES).map(block),
  );
}

/**
 * A name that stands twice on the line stays plain, since it is not known which of them is meant.
 * @param {string} text
 * @param {Mention[]} mentions
 * @returns {Child}
 */
function link(text, mentions) {
  if (mentions.length === 0) return text;
  const pieces = text.split(/([\p{L}\p{N}_$]+)/u);
  return pieces.map((piece) => {
    const mention = mentions.find(({ name }) => name === piece);
    if (!mention || pieces.indexOf(piece) !== pieces.lastIndexOf(piece)) return piece;
    return h("a", { class: mention.style, href: mention.href, title: mention.title, tabindex: "-1" }, piece);
  });
}
