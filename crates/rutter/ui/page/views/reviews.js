// This worktree's reviews, with the steps and findings of each.

import { call } from "../api.js";
import { counted, h } from "../dom.js";
import { badge, empty, muted, placeLink, prose, snippet } from "../parts.js";

/** @import { Finding, Review, Step, View } from "../types.js" */

/** @type {View} */
export async function reviews(_params, signal) {
  const { reviews } = await call("review_status", {}, signal);
  const whole = await Promise.all(reviews.map((it) => call("review_status", { review_id: it.reviewId }, signal)));
  return h(
    "div",
    "page",
    h("div", "heading", h("h1", "", "Reviews")),
    reviews.length === 0 && empty("No review is open in this worktree. An agent begins one with `review_start`."),
    whole.flatMap((answer) => answer.reviews).map(reviewSection),
  );
}

/** @param {Review} review */
function reviewSection({ reviewId, status, profile, validatedSteps, totalSteps, blockers, unreadFiles, steps = [] }) {
  const progress = `${validatedSteps} of ${counted(totalSteps, "step")} validated · ${counted(blockers, "blocker")}`;
  return h(
    "section",
    "",
    h("h2", "line", h("span", "name", reviewId), badge(status), muted(`${profile} · ${progress}`)),
    unreadFiles.length > 0 && fileList("Changed and not read yet:", unreadFiles),
    h("ol", "rows", steps.map(stepEntry)),
  );
}

/** @param {Step} step */
function stepEntry({ step, title, status, stale, changedFiles, findings, dismissed }) {
  return h(
    "li",
    "step",
    h("div", "line", h("strong", "", `${step}. ${title}`), badge(stale ? "stale" : status)),
    stale && fileList("Changed since it was validated:", changedFiles),
    [...findings, ...dismissed].map(findingEntry),
  );
}

/**
 * @param {string} label
 * @param {string[]} files
 */
function fileList(label, files) {
  const links = files.map((file) => placeLink({ file }));
  return h("div", "line", muted(label), links);
}

/** @param {Finding} finding */
function findingEntry({ severity, category, message, file, fileLine, evidence, dismissed }) {
  return h(
    "div",
    "finding",
    h("div", "line", badge(dismissed ? "dismissed" : severity), placeLink({ file, line: fileLine }), muted(category)),
    h("p", "", prose(message)),
    snippet(evidence),
    muted(dismissed && `Dismissed: ${dismissed}`),
  );
}
