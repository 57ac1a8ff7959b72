// This worktree's reviews, with the steps and findings of each.

import { call } from "../api.js";
import { counted, h } from "../dom.js";
import { badge, empty, linkIf, muted, prose, snippet } from "../parts.js";

/** @import { Finding, Review, Step, View } from "../types.js" */

/** @type {View} */
export async function reviews(_params, signal) {
  const { reviews } = await call("review_status", {}, signal);
  const whole = await Promise.all(reviews.map((it) => call("review_status", { review_id: it.reviewId }, signal)));
  const all = whole.flatMap((answer) => answer.reviews);
  const present = await presentFiles(all, signal);
  return h(
    "div",
    "page",
    h("div", "heading", h("h1", "", "Reviews")),
    reviews.length === 0 && empty("No review is open in this worktree. An agent begins one with `review_start`."),
    all.map((review) => reviewSection(review, present)),
  );
}

/**
 * Those of the files that reviews name which can be opened.
 * @param {Review[]} reviews
 * @param {AbortSignal} signal
 */
async function presentFiles(reviews, signal) {
  const steps = reviews.flatMap((review) => review.steps ?? []);
  const paths = new Set([
    ...reviews.flatMap((review) => review.unreadFiles),
    ...steps.flatMap((step) => [...step.changedFiles, ...[...step.findings, ...step.dismissed].map((it) => it.file)]),
  ]);
  const { coverage } = paths.size > 0 ? await call("index_status", { paths: [...paths] }, signal) : { coverage: [] };
  return new Set(coverage.filter((it) => ["indexed", "partial", "text"].includes(it.state)).map((it) => it.path));
}

/**
 * @param {Review} review
 * @param {Set<string>} present
 */
function reviewSection(review, present) {
  const { reviewId, profile, validatedSteps, totalSteps, blockers, unreadFiles, steps = [] } = review;
  const status = steps.some((step) => step.stale) ? "stale" : review.status;
  const progress = `${validatedSteps} of ${counted(totalSteps, "step")} validated · ${counted(blockers, "blocker")}`;
  return h(
    "section",
    "",
    h("h2", "line", h("span", "name", reviewId), badge(status), muted(`${profile} · ${progress}`)),
    unreadFiles.length > 0 && fileList("Changed and not read yet:", unreadFiles, present),
    h(
      "ol",
      "rows",
      steps.map((step) => stepEntry(step, present)),
    ),
  );
}

/**
 * @param {Step} step
 * @param {Set<string>} present
 */
function stepEntry({ step, title, status, stale, changedFiles, findings, dismissed }, present) {
  return h(
    "li",
    "step",
    h("div", "line", h("strong", "", `${step}. ${title}`), badge(stale ? "stale" : status)),
    stale && fileList("Changed since it was validated:", changedFiles, present),
    [...findings, ...dismissed].map((finding) => findingEntry(finding, present)),
  );
}

/**
 * @param {string} label
 * @param {string[]} files
 * @param {Set<string>} present
 */
function fileList(label, files, present) {
  const links = files.map((file) => linkIf({ file }, present.has(file)));
  return h("div", "line", muted(label), links);
}

/**
 * @param {Finding} finding
 * @param {Set<string>} present
 */
function findingEntry({ id, severity, rule, category, message, file, fileLine, evidence, dismissed }, present) {
  return h(
    "div",
    "finding",
    h(
      "div",
      "line",
      badge(dismissed ? "dismissed" : severity),
      linkIf({ file, line: fileLine }, present.has(file)),
      muted(`${id} · ${rule ?? category}`),
    ),
    h("p", "", prose(message)),
    snippet(evidence),
    muted(dismissed && `Dismissed: ${dismissed}`),
  );
}
