// Draws one frame of the map. Only what is in sight and large enough to see is drawn.

import { lineage } from "./regions.js";

/** @import { Arrow, Region } from "../types.js" */
/** @typedef {{ focus: Region, pointed?: Region, arrows: Arrow[] }} Scene */
/** @typedef {{ x: number, y: number, r: number }} Circle */

const SMALLEST_RADIUS = 1.5;
const SMALLEST_LABELLED = 15;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("d3").ZoomTransform} transform
   */
  constructor(context, transform) {
    this.context = context;
    this.transform = transform;
    this.width = context.canvas.clientWidth;
    this.height = context.canvas.clientHeight;
    this.isDark = document.documentElement.dataset.theme === "dark";
    const style = getComputedStyle(context.canvas);
    this.font = style.fontFamily;
    this.ink = style.getPropertyValue("--ink");
    this.faint = style.getPropertyValue("--muted");
    this.outward = style.getPropertyValue("--accent");
    this.inward = style.getPropertyValue("--good");
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { focus, pointed, arrows } = scene;
    const open = lineage(focus);
    this.context.clearRect(0, 0, this.width, this.height);
    open[0].children.forEach((cluster) => this.region(cluster, open, 0));
    if (pointed) this.outline(pointed);
    const own = arrows.filter(({ from, to }) => from === pointed || to === pointed);
    const strongestOfEach = d3.groups(arrows, ({ from }) => from).map(([, [strongest]]) => strongest);
    const shown = own.length > 0 ? own : strongestOfEach;
    shown.forEach((arrow) => this.arrow(arrow, arrows[0].count, own.length > 0 ? pointed : undefined));
    for (const parent of open) {
      parent.children.filter((it) => !open.includes(it)).forEach((it) => this.label(it, parent === focus));
    }
  }

  /**
   * @param {Region} region
   * @returns {Circle}
   */
  onScreen({ x, y, r }) {
    return { x: this.transform.applyX(x), y: this.transform.applyY(y), r: r * this.transform.k };
  }

  /** @param {Circle} circle */
  isVisible({ x, y, r }) {
    return r >= SMALLEST_RADIUS && x + r > 0 && y + r > 0 && x - r < this.width && y - r < this.height;
  }

  /**
   * @param {Region} region
   * @param {number} shade 0 is nearest to the page's own colour
   */
  tint({ hue }, shade) {
    return this.isDark ? `hsl(${hue} 34% ${13 + shade * 3.5}%)` : `hsl(${hue} 66% ${96 - shade * 4}%)`;
  }

  /** @param {Circle} circle */
  trace({ x, y, r }) {
    this.context.beginPath();
    this.context.arc(x, y, r, 0, 2 * Math.PI);
  }

  /**
   * @param {Region} region
   * @param {Region[]} open the focus and those around it
   * @param {number} depth how far it lies within a closed circle
   */
  region(region, open, depth) {
    const circle = this.onScreen(region);
    if (!this.isVisible(circle)) return;
    const isOpen = open.includes(region);
    const isInFocus = region.parent === open.at(-1);
    const shade = isOpen ? 0 : depth + (lineage(region).includes(open[open.length - 1]) ? 2 : 0.5);
    this.trace(circle);
    this.context.fillStyle = this.tint(region, shade);
    this.context.fill();
    if (depth === 0) {
      this.context.strokeStyle = this.tint(region, isInFocus ? 8 : 4);
      this.context.lineWidth = 1;
      this.context.stroke();
    }
    region.children.forEach((child) => this.region(child, open, isOpen ? 0 : depth + 0.8));
  }

  /** @param {Region} region */
  outline(region) {
    this.trace(this.onScreen(region));
    Object.assign(this.context, { strokeStyle: this.ink, lineWidth: 2 });
    this.context.stroke();
  }

  /**
   * It bends to its left, so that the two directions between a pair lie apart.
   * @param {Arrow} arrow
   * @param {number} strongest
   * @param {Region | undefined} pointed
   */
  arrow({ from, to, count }, strongest, pointed) {
    const { context } = this;
    const [start, end] = [this.onScreen(from), this.onScreen(to)];
    const angle = Math.atan2(end.y - start.y, end.x - start.x);
    const rim = (/** @type {Circle} */ { x, y, r }, /** @type {number} */ at) => ({
      x: x + 0.9 * r * Math.cos(at),
      y: y + 0.9 * r * Math.sin(at),
    });
    const [tail, tip] = [rim(start, angle - 0.25), rim(end, angle + Math.PI + 0.25)];
    const bend = {
      x: (tail.x + tip.x) / 2 + (tip.y - tail.y) * 0.12,
      y: (tail.y + tip.y) / 2 - (tip.x - tail.x) * 0.12,
    };
    const width = 1 + 2.5 * Math.sqrt(count / strongest);
    const head = 4 + 2 * width;
    const heading = Math.atan2(tip.y - bend.y, tip.x - bend.x);
    const colour = pointed ? (from === pointed ? this.outward : this.inward) : this.faint;
    context.save();
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width });
    context.globalAlpha = pointed ? 0.9 : 0.45;
    context.beginPath();
    context.moveTo(tail.x, tail.y);
    context.quadraticCurveTo(bend.x, bend.y, tip.x - head * Math.cos(heading), tip.y - head * Math.sin(heading));
    context.stroke();
    context.translate(tip.x, tip.y);
    context.rotate(heading);
    context.fill(new Path2D(`M0,0l${-head},${-head / 2}v${head}z`));
    context.restore();
  }

  /**
   * @param {Region} region
   * @param {boolean} isInFocus
   */
  label(region, isInFocus) {
    const { context } = this;
    const circle = this.onScreen(region);
    if (!this.isVisible(circle) || circle.r < SMALLEST_LABELLED) return;
    const size = Math.round(Math.min(17, Math.max(11, circle.r / 4.5)));
    const room = circle.r * (region.kind === "symbol" ? 2 : 2.3);
    context.font = `600 ${size}px ${this.font}`;
    const lines = this.lines(region, room, Math.floor((circle.r * 1.9) / size));
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
    context.strokeStyle = this.tint(region, isInFocus ? 2.5 : 1);
    lines.forEach(({ line, isMain }, at) => {
      context.font = `${isMain && isInFocus ? 600 : 400} ${size}px ${this.font}`;
      context.fillStyle = isInFocus ? this.ink : this.faint;
      const text = this.fit(line, room);
      const y = circle.y + (at - (lines.length - 1) / 2) * size * 1.2;
      context.strokeText(text, circle.x, y);
      context.fillText(text, circle.x, y);
    });
  }

  /**
   * @param {Region} region
   * @param {number} room the width of a line
   * @param {number} most how many lines there is room for
   */
  lines({ kind, label, detail }, room, most) {
    if (kind === "cluster") return label.split(/,? /, most).map((line, at) => ({ line, isMain: at === 0 }));
    const name = this.wrap(label, room, most).map((line) => ({ line, isMain: true }));
    // A file's name alone says little: `mod.rs`, `models.py`.
    const hasFolder = kind === "file" && detail && name.length < most;
    return hasFolder ? [{ line: `${detail.split("/").at(-2)}/`, isMain: false }, ...name] : name;
  }

  /**
   * Breaks a name between its words. The last line takes all that is left.
   * @param {string} name
   * @param {number} room
   * @param {number} most
   */
  wrap(name, room, most) {
    const [first, ...words] = name.split(/(?<=[^_][_-])|(?<=\.)(?=\w{4})|(?<=\p{Ll})(?=\p{Lu})/u);
    const lines = [first];
    for (const word of words) {
      const fits = this.context.measureText(lines.at(-1) + word).width <= room;
      if (fits || lines.length >= most) lines[lines.length - 1] += word;
      else lines.push(word);
    }
    return lines;
  }

  /**
   * @param {string} text
   * @param {number} room
   */
  fit(text, room) {
    const { width } = this.context.measureText(text);
    return width <= room ? text : `${text.slice(0, Math.max(1, Math.floor((text.length * room) / width) - 1))}…`;
  }
}
