//! Prompts: requests that a user can pick in the host, worded to use the tools well.

use crate::frame::{Error, Object, Result, Toolset, Workspace, nearest};

pub struct Prompt {
    pub name: &'static str,
    pub description: &'static str,
    pub arguments: &'static [PromptArgument],
    pub(crate) toolset: Toolset,
    /// Takes one value for each of `arguments`, empty if it was not given.
    pub(crate) write: fn(&[&str]) -> String,
}

pub struct PromptArgument {
    pub name: &'static str,
    pub description: &'static str,
    pub required: bool,
}

const PROMPTS: &[&[Prompt]] = &[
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

impl Workspace {
    pub fn prompts(&self) -> impl Iterator<Item = &'static Prompt> {
        PROMPTS.iter().copied().flatten().filter(|prompt| self.has_toolset(prompt.toolset))
    }

    /// The text of a prompt, filled in.
    pub fn write_prompt(&self, name: &str, arguments: &Object) -> Result<String> {
        let Some(prompt) = self.prompts().find(|prompt| prompt.name == name) else {
            let meant = nearest(name, self.prompts().map(|prompt| prompt.name)).unwrap_or("none is on");
            return Err(Error::unknown(format!("no prompt {name:?}; nearest: {meant}")));
        };
        let values = prompt.arguments.iter().map(|argument| {
            match arguments.get(argument.name).and_then(|value| value.as_str()).unwrap_or_default() {
                "" if argument.required => {
                    Err(Error::usage(format!("missing argument `{}`: {}", argument.name, argument.description)))
                }
                value => Ok(value),
            }
        });
        Ok((prompt.write)(&values.collect::<Result<Vec<_>>>()?))
    }
}
