// What the index holds, and what it misses.

import { call } from "../api.js";
import { counted, h, number } from "../dom.js";
import { badge, empty, linkIf, longList, muted, pagedList, prose, section } from "../parts.js";

/** @import { Child, Status, View } from "../types.js" */

/** @type {View} */
export async function health(_params, signal) {
  const blindspots = (cursor = "") => call("index_status", { view: "blindspots", cursor }, signal);
  // This one waits for the index, which the summary does not.
  const blind = await blindspots();
  const [status, { checks }] = await Promise.all([
    call("index_status", {}, signal),
    call("index_status", { view: "doctor" }, signal),
  ]);
  const languages = status.languages.map(({ name, files }) =>
    line(h("strong", "", name), muted(counted(files, "file"))),
  );
  const blindRows = (/** @type {Status} */ page) =>
    page.blindspots.map((it) =>
      line(
        badge(it.parsed ? "partly parsed" : "skipped"),
        linkIf({ file: it.file, line: it.lines[0]?.start }, it.parsed),
        h("span", "muted", prose(it.cause)),
      ),
    );
  const checkRows = checks.map((it) =>
    h("li", "check", badge(it.ok ? "ok" : "problem"), h("strong", "", it.topic), h("span", "", prose(it.detail))),
  );
  return h(
    "div",
    "page",
    h("div", "heading", h("h1", "", "Index health"), muted(`${status.root} · ${status.freshness}`)),
    figures(status),
    section("Calls", undefined, callShares(status)),
    section("Languages", languages.length, h("ul", "rows", languages)),
    section(
      "Blind spots",
      blind.total,
      blind.total > 0 ? pagedList(blind, blindspots, blindRows) : empty("Every source file was parsed whole."),
    ),
    blind.skippedTotal > 0 && section("Skipped", blind.skippedTotal, longList(blind.skipped, skippedRow)),
    section("Setup", undefined, h("ul", "rows", checkRows)),
  );
}

/** @param {Child[]} content */
const line = (...content) => h("li", "", h("div", "line", content));

/** @param {Status["skipped"][number]} skipped */
const skippedRow = ({ file, cause }) => line(h("span", "name", file), h("span", "muted", prose(cause)));

/** @param {Status} status */
function figures({ files, symbols, skippedFiles, partlyParsedFiles, vectors, storedBytes = 0 }) {
  const all = {
    "Source files": number(files),
    Symbols: number(symbols),
    "Partly parsed": number(partlyParsedFiles),
    Skipped: number(skippedFiles),
    Vectors: vectors ? d3.format(".0%")(vectors.embedded / (vectors.total || 1)) : "off",
    "On disk": `${(storedBytes / 1e6).toFixed(1)} MB`,
  };
  const figure = (/** @type {string[]} */ [name, value]) => h("div", "", h("dt", "", name), h("dd", "", value));
  return h("dl", "figures", Object.entries(all).map(figure));
}

/** @param {Status} status */
function callShares({ resolvedCalls, possibleCalls, externalCalls }) {
  const shares = Object.entries({ proven: resolvedCalls, possible: possibleCalls, external: externalCalls });
  const bars = shares.map(([name, count]) => {
    const bar = h("span", `share ${name}`);
    bar.style.flexGrow = String(count);
    return bar;
  });
  const key = shares.map(([name, count]) => h("span", "", h("span", `share ${name}`), `${number(count)} ${name}`));
  return [h("div", "shares", bars), h("div", "line key", key)];
}
