// A drawing of a symbol's nearest callers and callees. The lists beside it hold all of them.

import { h } from "../dom.js";
import { placeAddress } from "../parts.js";

/** @import { Link, Place, Trace } from "../types.js" */
/** @typedef {{ proven: Trace, possible: Trace }} Side */
/** @typedef {{ link: Link, style: string }} Neighbour */

const WIDTH = 760;
const BOX = { width: 216, height: 24 };
const ROW = 30;
const MOST = { proven: 5, possible: 3 };
const LONGEST_NAME = 28;

/**
 * @param {Required<Place>} subject
 * @param {Side} callers
 * @param {Side} callees
 */
export function callGraph(subject, callers, callees) {
  const [left, right] = [neighbours(callers), neighbours(callees)];
  const height = Math.max(left.length, right.length) * ROW;
  if (height === 0) return null;
  const svg = d3.create("svg").attr("viewBox", [0, 0, WIDTH, height]).attr("aria-hidden", true);
  const curve = d3.linkHorizontal();
  const middle = { x: (WIDTH - BOX.width) / 2, y: height / 2 };

  for (const [side, x] of /** @type {const} */ ([
    [left, 1],
    [right, WIDTH - BOX.width - 1],
  ])) {
    side.forEach(({ link, style }, at) => {
      const y = middle.y + (at - (side.length - 1) / 2) * ROW;
      const [from, to] = side === left ? [{ x, y }, middle] : [middle, { x, y }];
      const group = svg.append("a").attr("class", style).attr("href", placeAddress(link)).attr("tabindex", -1);
      group.append("path").attr("d", curve({ source: [from.x + BOX.width, from.y], target: [to.x, to.y] }));
      group.append("path").attr("class", "head").attr("d", `M${to.x},${to.y}l-7,-3.5v7z`);
      drawBox(group, link.qualifiedName, { x, y });
    });
  }
  drawBox(svg.append("a").attr("class", "subject"), subject.qualifiedName, middle);
  const key = h("figcaption", "", h("span", "proven", "proven"), h("span", "possible", "possible"));
  return h("figure", "call-graph", svg.node(), key);
}

/**
 * @param {Side} side
 * @returns {Neighbour[]}
 */
function neighbours({ proven, possible }) {
  const first = (/** @type {Link[]} */ links, /** @type {keyof typeof MOST} */ style) =>
    d3
      .groups(links, (link) => `${link.file}#${link.qualifiedName}`)
      .slice(0, MOST[style])
      .map(([, [link]]) => ({ link, style }));
  const calls = proven.results.filter((link) => link.relation !== "implementation");
  return [...first(calls, "proven"), ...first(possible.possible, "possible")];
}

/**
 * @param {import("d3").Selection<any, undefined, null, undefined>} group
 * @param {string} name
 * @param {{ x: number, y: number }} at the middle of its left side
 */
function drawBox(group, name, { x, y }) {
  const shown = name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
  group.append("title").text(name);
  const box = group.append("rect").attr("width", BOX.width).attr("height", BOX.height).attr("rx", 6);
  box.attr("x", x).attr("y", y - BOX.height / 2);
  group
    .append("text")
    .attr("x", x + BOX.width / 2)
    .attr("y", y)
    .text(shown);
}
