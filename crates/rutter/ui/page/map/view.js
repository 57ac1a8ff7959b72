// The map, beside a list of what its open circle holds.

import { call } from "../api.js";
import { append, h } from "../dom.js";
import { empty, failure, longList, muted, placeAddress, row } from "../parts.js";
import { readOutline } from "../views/source.js";
import { Chart } from "./chart.js";
import { addSymbols, lineage, plant } from "./regions.js";

/** @import { Arrow, Region, View } from "../types.js" */

/** @type {View} */
export async function map(params, signal) {
  const { clusters } = await call("code_architecture", { view: "clusters" }, signal);
  if (clusters.length === 0) {
    return h("div", "page", h("h1", "", "Map"), empty("This project has no source files to draw."));
  }
  const { root, byId } = plant(clusters);
  const wanted = params.get("at") ?? "";
  if (!byId.has(wanted)) {
    const detail = `${wanted} is not on the map, which leaves out tests, examples, documents and vendored code.`;
    dispatchEvent(new CustomEvent("notice", { detail }));
  }
  const explorer = new Explorer(byId.get(wanted) ?? root, byId, signal);
  const hint = h(
    "p",
    "hint",
    "Click or scroll to zoom.\nEsc goes up.\nAn arrow leads to what a part uses most.\nPoint at a part for all of its arrows.",
  );
  return h("div", "map", h("div", "chart", explorer.chart.canvas, hint), explorer.panel);
}

class Explorer {
  panel = h("div", "pane");
  /** @type {Map<Region, Promise<Arrow[]>>} */
  #loaded = new Map();

  /**
   * @param {Region} focus
   * @param {Map<string, Region>} byId
   * @param {AbortSignal} signal
   */
  constructor(focus, byId, signal) {
    this.byId = byId;
    this.signal = signal;
    /** @type {import("./paint.js").Scene} */
    this.scene = { focus, arrows: [] };
    this.chart = new Chart(this.scene, { chosen: (it) => this.choose(it), reached: (it) => this.open(it) }, signal);
    const goUp = (/** @type {KeyboardEvent} */ { key, target }) => {
      const { parent } = this.scene.focus;
      if (key === "Escape" && parent && !(target instanceof HTMLInputElement)) this.choose(parent);
    };
    addEventListener("keydown", goUp, { signal });
    this.open(focus);
  }

  /** @param {Region} region */
  choose(region) {
    if (region.kind === "symbol") return location.assign(region.href);
    this.open(region);
    this.chart.flyToFocus();
  }

  /** @param {Region} region */
  async open(region) {
    Object.assign(this.scene, { focus: region, pointed: undefined, arrows: [] });
    history.replaceState(history.state, "", region.href);
    const hadKeyboard = this.panel.contains(document.activeElement);
    this.#list(region);
    try {
      const loading = this.#loaded.get(region) ?? this.#load(region);
      this.#loaded.set(region, loading);
      if (region.kind === "file") await loading;
      if (this.scene.focus !== region) return;
      if (region.kind === "file") this.#list(region);
      if (hadKeyboard) /** @type {HTMLElement | null} */ (this.panel.querySelector("a.row"))?.focus();
      const arrows = await loading;
      if (this.scene.focus === region) this.scene.arrows = arrows;
      this.chart.draw();
    } catch (error) {
      this.#loaded.delete(region);
      if (this.scene.focus === region) this.panel.append(failure(error));
    }
  }

  /**
   * Fetches what only an open circle needs: a file's symbols, or the arrows within a cluster, the strongest first.
   * @param {Region} region
   * @returns {Promise<Arrow[]>}
   */
  async #load(region) {
    if (region.kind === "file") {
      addSymbols(region, (await readOutline(region.id, this.signal)).definitions);
      return [];
    }
    const { dependencies } = await call("code_architecture", { view: "clusters", cluster: region.id }, this.signal);
    const arrows = dependencies.flatMap((dependency) => {
      const [from, to] = [this.byId.get(dependency.from), this.byId.get(dependency.to)];
      return from && to ? [{ from, to, count: dependency.count }] : [];
    });
    return d3.sort(arrows, (arrow) => -arrow.count);
  }

  /** @param {Region} region */
  #list(region) {
    const crumbs = lineage(region)
      .slice(0, -1)
      .map((it) => this.#bind(h("a", { href: it.href }, it.label), it));
    const entry = (/** @type {Region} */ it) => {
      const dot = h("span", "dot");
      dot.style.setProperty("--hue", String(it.hue));
      const title = [dot, h("span", it.kind === "cluster" ? "" : "name", it.label)];
      return this.#bind(row(it.href, title, muted(it.detail)), it);
    };
    this.panel.replaceChildren();
    append(this.panel, [
      crumbs.length > 0 && h("div", "crumbs", crumbs),
      h("h1", "", region.label),
      h("p", "muted", region.detail),
      region.kind === "file" && h("p", "", h("a", { href: placeAddress({ file: region.id }) }, "Open the file")),
      longList(region.children, entry, 200),
    ]);
  }

  /**
   * Makes a link move the map that is there, in place of loading another.
   * @param {HTMLElement} element
   * @param {Region} region
   */
  #bind(element, region) {
    element.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.choose(region);
    });
    for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, () => this.chart.point(region));
    for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, () => this.chart.point(undefined));
    return element;
  }
}
