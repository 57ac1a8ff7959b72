// The notes, and whether the code under each is still as it was.

import { call } from "../api.js";
import { counted, h } from "../dom.js";
import { badge, empty, field, filters, muted, pagedList, placeLink, prose } from "../parts.js";

/** @import { Note, View } from "../types.js" */

const PAGE_TOKENS = 30_000;

/** @type {View} */
export async function notes(params, signal) {
  const query = params.get("q");
  const page = (cursor = "") =>
    call("memory_retrieve", { query, limit: 50, token_budget: PAGE_TOKENS, cursor }, signal);
  const first = await page();
  const none = query ? "No note matches." : "No notes yet. Agents add them with `memory_store`.";
  return h(
    "div",
    "page",
    h("div", "heading", h("h1", "", "Notes"), filters("notes", field(params, "q", "Search the notes"))),
    first.total === 0
      ? empty(none)
      : [
          h("p", "muted", `${counted(first.total, "note")}, ${query ? "best" : "newest"} first`),
          pagedList(first, page, (it) => it.memories.map(noteEntry)),
        ],
  );
}

/** @param {Note} note */
function noteEntry(note) {
  return h(
    "li",
    "note",
    h(
      "div",
      "line",
      badge(note.memoryType),
      note.state !== "active" && badge(note.state),
      note.scope === "user" && badge("all projects"),
      note.imported && badge("imported"),
      muted(`${new Date(note.createdAt).toLocaleDateString("sv")} · ${note.id}`),
    ),
    h("p", "", prose(note.content)),
    note.anchors.map(anchorLine),
  );
}

/** @param {Note["anchors"][number]} anchor */
function anchorLine(anchor) {
  const isHere = ["current", "changed"].includes(anchor.state);
  return h(
    "div",
    "line",
    badge(anchor.state),
    isHere ? placeLink(anchor) : h("span", "name", anchor.qualifiedName ?? anchor.file),
    muted(anchor.qualifiedName && anchor.file),
    muted(anchor.was && `was ${anchor.was}`),
  );
}
