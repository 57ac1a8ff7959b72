// Where the reader is in a view: how far each list is opened, and each pane scrolled.

/** @typedef {{ rows: number[], scrolls: number[] }} Place */

/**
 * For each list that has more, what adds its next page. That gives false once there is none.
 * @type {WeakMap<Element, () => Promise<boolean>>}
 */
export const extenders = new WeakMap();

const lists = (/** @type {Element} */ top) => [...top.querySelectorAll("ul")].filter((list) => extenders.has(list));
const panes = (/** @type {Element} */ main) => [main, ...main.querySelectorAll(".pane")];

/**
 * @param {Element} main
 * @returns {Place}
 */
export const placeIn = (main) => ({
  rows: lists(main).map((list) => list.children.length),
  scrolls: panes(main).map((pane) => pane.scrollTop),
});

/**
 * @param {Element} content which need not be shown yet
 * @param {Place} place
 */
export async function reopen(content, { rows }) {
  const open = async (/** @type {Element} */ list, /** @type {number} */ at) => {
    while (list.children.length < rows[at] && (await extenders.get(list)?.()));
  };
  await Promise.all(lists(content).map(open));
}

/**
 * @param {Element} main
 * @param {Place} place
 */
export const scrollTo = (main, { scrolls }) => panes(main).forEach((pane, at) => pane.scrollTo(0, scrolls[at] ?? 0));
