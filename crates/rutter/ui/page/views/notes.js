// The notes, and whether the code under each is still as it was.

import { call, WHOLE } from "../api.js";
import { address, counted, h } from "../dom.js";
import { badge, empty, field, filters, muted, pagedList, placeLink, prose } from "../parts.js";

/** @import { Note, View } from "../types.js" */

const PAGE_TOKENS = 30_000;

/** @type {View} */
export async function notes(params, signal) {
  const [query, code, id] = ["q", "code", "id"].map((name) => params.get(name));
  const asked = id ? { memory_id: id, token_budget: WHOLE } : { query, filters: { code }, token_budget: PAGE_TOKENS };
  const page = (cursor = "") => call("memory_retrieve", { ...asked, limit: 50, cursor }, signal);
  const first = await page();
  const none = query || code ? "No note matches." : "No notes yet. Agents add them with `memory_store`.";
  return h(
    "div",
    "page",
    h(
      "div",
      "heading",
      h("h1", "", "Notes"),
      filters("notes", field(params, "q", "Search the notes"), stateChoice(code)),
    ),
    first.total === 0
      ? empty(none)
      : [
          h("p", "muted", `${counted(first.total, "note")}, ${query ? "best" : "newest"} first`),
          pagedList(first, page, (it) => it.memories.map(noteEntry)),
        ],
  );
}

/** @param {string | null} chosen */
function stateChoice(chosen) {
  const labels = { "": "Any code", changed: "Code changed", gone: "Code gone" };
  const options = Object.entries(labels).map(([value, label]) => new Option(label, value, false, value === chosen));
  return h("select", { name: "code", "aria-label": "State of the code" }, options);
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
    note.needsBudget !== undefined && h("a", { href: address("notes", { id: note.id }) }, "Open the whole note"),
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
