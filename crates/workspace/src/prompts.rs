//! Prompts: requests that a user can pick in the host.

use crate::{Error, Object, Result, Toolset, Workspace, nearest};

pub struct Prompt {
    pub name: &'static str,
    pub description: &'static str,
    pub arguments: &'static [PromptArgument],
    pub toolset: Toolset,
    /// Takes one value for each of `arguments`, empty if it was not given.
    pub write: fn(&[&str]) -> String,
}

pub struct PromptArgument {
    pub name: &'static str,
    pub description: &'static str,
    pub required: bool,
}

impl Workspace {
    pub fn prompts(&self) -> impl Iterator<Item = &'static Prompt> {
        self.registry.prompts.iter().copied().flatten().filter(|prompt| self.has_toolset(prompt.toolset))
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
