// The map's tree of circles: the project, its clusters, their files, and their symbols.

import { address, counted } from "../dom.js";
import { placeAddress } from "../parts.js";

/** @import { Cluster, Definition, Place, Region } from "../types.js" */

/** A circle takes this much of the room that it was packed into, which leaves space for arrows. */
const FILL = { cluster: 0.84, file: 0.8, symbol: 0.94, project: 1 };
const HUES = [210, 28, 150, 280, 350, 185, 48, 245, 100, 318, 10, 168];

/**
 * @param {Cluster[]} clusters parents first
 * @returns {{ root: Region, byId: Map<string, Region> }}
 */
export function plant(clusters) {
  const files = d3.sum(clusters, (cluster) => (cluster.parent ? 0 : cluster.files.length));
  const root = region(undefined, "project", "", "Map", counted(files, "file"), files);
  const byId = new Map([["", root]]);
  const parents = new Set(clusters.map((cluster) => cluster.parent));
  for (const { id, parent = "", label, folders, files } of clusters) {
    const detail = `${counted(files.length, "file")} in ${folders.join(", ")}`;
    const cluster = region(byId.get(parent), "cluster", id, label, detail, files.length);
    if (!parent) cluster.hue = HUES[(root.children.length - 1) % HUES.length];
    byId.set(id, cluster);
    if (parents.has(id)) continue;
    files.forEach((path, rank) => {
      const name = path.slice(path.lastIndexOf("/") + 1);
      // The most central files come first, and are drawn largest.
      byId.set(path, region(cluster, "file", path, name, path.slice(0, -name.length), 1 + 2 / (rank + 1)));
    });
  }
  arrange(root);
  return { root, byId };
}

/**
 * Fills a file's circle with its top-level symbols.
 * @param {Region} file
 * @param {(Definition & Place & { label: string })[]} definitions
 */
export function addSymbols(file, definitions) {
  file.children = [];
  for (const definition of definitions.filter((it) => it.depth === 0)) {
    const lines = definition.endLine - definition.startLine + 1;
    const detail = `${definition.kind}, ${counted(lines, "line")}`;
    const symbol = region(file, "symbol", `${file.id}:${definition.line}`, definition.label, detail, Math.sqrt(lines));
    symbol.href = placeAddress(definition);
  }
  arrange(file);
}

/**
 * The project first, and `region` last.
 * @param {Region} region
 * @returns {Region[]}
 */
export const lineage = (region) => (region.parent ? [...lineage(region.parent), region] : [region]);

/**
 * The box around what is drawn of a region. The project has no circle of its own.
 * @param {Region} region
 */
export function bounds(region) {
  const circles = region.parent ? [region] : region.children;
  return {
    left: Math.min(...circles.map(({ x, r }) => x - r)),
    top: Math.min(...circles.map(({ y, r }) => y - r)),
    right: Math.max(...circles.map(({ x, r }) => x + r)),
    bottom: Math.max(...circles.map(({ y, r }) => y + r)),
  };
}

/**
 * @param {Region} region
 * @param {[number, number]} point
 */
export const holds = (region, [x, y]) => Math.hypot(x - region.x, y - region.y) <= region.r;

/**
 * @param {Region | undefined} parent
 * @param {Region["kind"]} kind
 * @param {string} id
 * @param {string} label
 * @param {string} detail
 * @param {number} weight
 * @returns {Region}
 */
function region(parent, kind, id, label, detail, weight) {
  const href = address("map", { at: id });
  const made = { id, kind, label, detail, href, weight, hue: parent?.hue ?? 0, parent, children: [], x: 0, y: 0, r: 1 };
  parent?.children.push(made);
  return made;
}

/** @param {Region} parent */
function arrange(parent) {
  if (parent.children.length === 0) return;
  // Less than by area, so that the smallest can still be read.
  const circles = parent.children.map((child) => ({ child, r: 100 * child.weight ** 0.4 }));
  const packed = d3.packSiblings(d3.sort(circles, (circle) => -circle.r));
  const scale = (parent.r * 0.96) / d3.packEnclose(packed).r;
  for (const { child, x, y, r } of packed) {
    Object.assign(child, { x: parent.x + x * scale, y: parent.y + y * scale, r: r * scale * FILL[child.kind] });
    arrange(child);
  }
}
