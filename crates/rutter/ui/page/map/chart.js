// The map's canvas: zooming, dragging and pointing.

import { h } from "../dom.js";
import { Painter } from "./paint.js";
import { bounds, holds, lineage } from "./regions.js";

/** @import { Region } from "../types.js" */
/** @import { Scene } from "./paint.js" */

const FLIGHT_MS = 450;
/** A circle opens when zooming has made its radius this share of the canvas's shorter side. */
const OPENS_AT = 0.36;

export class Chart {
  canvas = h("canvas", { role: "img", "aria-label": "The map. The list beside it has the same places." });
  #selection = d3.select(this.canvas);
  #zoom = /** @type {import("d3").ZoomBehavior<HTMLCanvasElement, unknown>} */ (d3.zoom());
  #isDue = false;

  /**
   * @param {Scene} scene which the caller changes, and then has drawn
   * @param {{ chosen: (region: Region) => void, reached: (region: Region) => void }} on a click, and a zoom by hand
   * @param {AbortSignal} signal
   */
  constructor(scene, on, signal) {
    this.scene = scene;
    this.#zoom.scaleExtent([50, 1e8]).on("zoom", ({ sourceEvent }) => {
      const reached = sourceEvent ? this.#inMiddle() : scene.focus;
      if (reached !== scene.focus) on.reached(reached);
      this.draw();
    });
    this.#selection.call(this.#zoom).on("dblclick.zoom", null);
    this.#selection.on("pointermove", (event) => this.point(this.#under(event)));
    this.#selection.on("pointerleave", () => this.point(undefined));
    this.#selection.on("click", (event) => on.chosen(this.#under(event) ?? scene.focus.parent ?? scene.focus));
    const resizing = new ResizeObserver(() => this.flyToFocus(0));
    resizing.observe(this.canvas);
    signal.addEventListener("abort", () => resizing.disconnect());
    addEventListener("theme", () => this.draw(), { signal });
  }

  /** @param {Region | undefined} region */
  point(region) {
    if (region === this.scene.pointed) return;
    this.scene.pointed = region;
    this.canvas.title = region ? `${region.label}\n${region.detail}` : "";
    this.canvas.classList.toggle("pointing", Boolean(region));
    this.draw();
  }

  flyToFocus(duration = FLIGHT_MS) {
    const { left, top, right, bottom } = bounds(this.scene.focus);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    const scale = 0.95 * Math.min(width / (right - left), height / (bottom - top));
    const target = d3.zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    if (duration === 0 || matchMedia("(prefers-reduced-motion)").matches) this.#zoom.transform(this.#selection, target);
    else this.#zoom.transform(this.#selection.transition().duration(duration), target);
  }

  /** Asks for a frame, once however often it is called before the next. */
  draw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      const { canvas } = this;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const context = canvas.getContext("2d");
      if (!context) return;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      new Painter(context, d3.zoomTransform(canvas)).paint(this.scene);
    });
  }

  /**
   * The closed circle under the pointer.
   * @param {MouseEvent} event
   */
  #under(event) {
    const point = d3.zoomTransform(this.canvas).invert(d3.pointer(event, this.canvas));
    const open = lineage(this.scene.focus);
    return open.flatMap((parent) => parent.children).find((it) => !open.includes(it) && holds(it, point));
  }

  /** The innermost circle that fills the middle of the canvas. */
  #inMiddle() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const transform = d3.zoomTransform(this.canvas);
    const middle = transform.invert([width / 2, height / 2]);
    const opens = (/** @type {Region} */ it) =>
      it.kind !== "symbol" && holds(it, middle) && it.r * transform.k >= Math.min(width, height) * OPENS_AT;
    /** @type {(region: Region) => Region} */
    const descend = (region) => {
      const inner = region.children.find(opens);
      return inner ? descend(inner) : region;
    };
    return descend(lineage(this.scene.focus)[0]);
  }
}
