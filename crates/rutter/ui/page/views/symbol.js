// A symbol's source between its callers and its callees.

import { call, WHOLE } from "../api.js";
import { address, h } from "../dom.js";
import { badge, longList, muted, notesBeside, placeAddress, row, section, snippet, where } from "../parts.js";
import { callGraph } from "./call-graph.js";
import { file as fileView } from "./file.js";
import { linkSection, trace } from "./links.js";
import { calleeMentions, listing, readLines, readOutline } from "./source.js";

/** @import { Trace, View } from "../types.js" */

const CALLED_KINDS = ["function", "method", "constructor"];

/** @type {View} */
export async function symbol(params, signal) {
  const file = params.get("file") ?? "";
  const line = Number(params.get("line"));
  const { subject, symbol } = await identify(file, params.get("name") ?? "", line, signal);
  if (subject.kind === "file") return fileView(params, signal);
  // A type or a constant is mostly used without being called.
  const [view, users] = CALLED_KINDS.includes(subject.kind) ? ["callers", "Callers"] : ["references", "Uses"];
  const [callers, possibleCallers, callees, possibleCallees, hierarchy, lines, { definitions }, references, history] =
    await Promise.all([
      trace({ symbol, view }, signal),
      trace({ symbol, view, possible: true, limit: 10 }, signal),
      trace({ symbol, view: "callees", limit: 100 }, signal),
      trace({ symbol, view: "callees", possible: true }, signal),
      trace({ symbol, view: "hierarchy" }, signal),
      readLines(file, signal),
      readOutline(file, signal),
      call("code_trace", { symbol, view: "references", limit: 1, token_budget: WHOLE }, signal),
      // A project need not be in a repository.
      call("code_trace", { symbol, view: "history", limit: 20, token_budget: WHOLE }, signal).catch(() => undefined),
    ]);
  // What the outline leaves out, such as a local function, is shown within the definition around it.
  const around = definitions.filter((it) => it.startLine <= subject.line && subject.line <= it.endLine);
  const own = around.findLast((it) => it.name === subject.name);
  const range = own ?? around.at(-1) ?? { startLine: 1, endLine: lines.length };
  const isOnItsHead = own && line <= subject.line;
  const mentions = [
    ...calleeMentions(callees.first.results, "proven"),
    ...calleeMentions(possibleCallees.first.possible, "possible"),
  ];
  const notes = callers.first.memories.filter((it) => it.file === file && it.name === subject.qualifiedName);
  return h(
    "div",
    "columns",
    h(
      "div",
      "heading",
      h("h1", "name", subject.qualifiedName),
      badge(subject.kind),
      h("a", { href: placeAddress({ file, line: subject.line }) }, where(subject)),
      h("a", { class: "aside", href: address("map", { at: file }) }, "Show on the map"),
    ),
    h(
      "div",
      "pane",
      linkSection(users, callers, "proven"),
      linkSection(`Possible ${users.toLowerCase()}`, possibleCallers, "possible"),
      mentionSection(references),
    ),
    h(
      "div",
      { class: "pane", tabindex: "0" },
      callGraph(
        subject,
        { proven: callers.first, possible: possibleCallers.first },
        { proven: callees.first, possible: possibleCallees.first },
      ),
      notesBeside(notes),
      listing(lines, range, isOnItsHead ? 0 : line, mentions),
    ),
    h(
      "div",
      "pane",
      linkSection("Callees", callees, "proven"),
      linkSection("Possible callees", possibleCallees, "possible"),
      hierarchy.first.total > 0 && linkSection("Hierarchy", hierarchy, "proven"),
      historySection(history?.commits ?? []),
    ),
  );
}

/** @param {Trace} trace */
function mentionSection({ mentions = [], mentionsTotal }) {
  const entry = (/** @type {(typeof mentions)[number]} */ it) =>
    row(placeAddress({ file: it.file, line: it.line }), h("span", "name", where(it)), snippet(it.text));
  return mentions.length > 0 && section("Mentions", mentionsTotal, longList(mentions, entry, 10));
}

/** @param {NonNullable<Trace["commits"]>} commits */
function historySection(commits) {
  const entry = (/** @type {(typeof commits)[number]} */ it) =>
    h("li", "note", h("p", "", it.subject), muted(`${it.id.slice(0, 10)} · ${it.date} · ${it.author}`));
  return commits.length > 0 && section("History", undefined, longList(commits, entry, 5));
}

/**
 * The name finds a symbol that has moved within its file, and the line one that has namesakes or is no plain
 * name, such as a heading.
 * @param {string} file
 * @param {string} name
 * @param {number} line
 * @param {AbortSignal} signal
 */
async function identify(file, name, line, signal) {
  const ask = async (/** @type {string} */ symbol) => {
    const { symbols } = await call("code_trace", { symbol, view: "hierarchy", limit: 1 }, signal);
    return { symbol, subject: symbols[0], isAlone: symbols.length === 1 };
  };
  const named = await ask(`${file}#${name}`).catch((error) => (line ? undefined : Promise.reject(error)));
  return named?.isAlone ? named : ask(`${file}:${line || named?.subject.line}`);
}
