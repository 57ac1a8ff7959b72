//! What was put in to look at a running program.

use super::Rule;

pub(crate) static RULE: Rule = Rule {
    id: "debug-leftover",
    category: "maintainability",
    summary: "A debugging aid is left in",
    advice: "Remove it.",
};
