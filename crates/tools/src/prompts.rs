//! Prompts: requests that a user can pick in the host, worded to use the tools well.

use rutter_workspace::{Prompt, PromptArgument, Toolset};

pub(crate) const PROMPTS: &[&[Prompt]] = &[
    // One row a toolset.
    &[EXPLORE_CODEBASE, REVIEW_CHANGE_IMPACT],
    crate::memory::PROMPTS,
];

const EXPLORE_CODEBASE: Prompt = Prompt {
    name: "explore_codebase",
    description: "Answer a question about this codebase from its source and call graph.",
    arguments: &[PromptArgument { name: "question", description: "What you want to know.", required: true }],
    toolset: Toolset::Code,
    write: |values| {
        format!(
            "Answer this question about the codebase: {}\n\n\
             Start with code_explore, giving it the question and any names in it. Follow the symbols that matter with \
             code_trace, and read a file only for what those answers left out. Cite each claim as path:line, and \
             keep what the graph proves apart from what it marks as possible.",
            values[0]
        )
    },
};

const REVIEW_CHANGE_IMPACT: Prompt = Prompt {
    name: "review_change_impact",
    description: "Find what the current change breaks, and which tests to run.",
    arguments: &[PromptArgument {
        name: "base",
        description: "The branch that the work will be merged into. Default: uncommitted work.",
        required: false,
    }],
    toolset: Toolset::Code,
    write: |values| {
        let base = if values[0].is_empty() { String::new() } else { format!(" with base={:?}", values[0]) };
        format!(
            "Review the impact of the current change.\n\n\
             Call code_changes{base}. Go through each broken line, then read the high and medium risk symbols with \
             view=hunks and follow their callers with code_trace, possible ones included: argument types and behaviour \
             are yours to judge. Report what must be fixed, which tests to run, and which changed code has no test."
        )
    },
};
