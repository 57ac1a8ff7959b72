// Building elements. A string always becomes a text node.

/** @import { Child } from "./types.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes or just the class
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
  }
  return append(element, children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child} child
 * @returns {Parent}
 */
export function append(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => append(parent, each));
  else if (child) parent.append(child);
  return parent;
}

/**
 * The address of a view.
 * @param {string} view
 * @param {Record<string, string | number | undefined>} params
 */
export function address(view, params) {
  const given = Object.entries(params).filter(([, value]) => value);
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return query ? `#${view}?${query}` : `#${view}`;
}

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
