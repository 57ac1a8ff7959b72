//! Rutter's entry in a list of servers, whatever its syntax.

use std::path::Path;

pub(super) const NAME: &str = "rutter";

/// The keys by which hosts name a server that they do not start.
pub(super) const ADDRESS_KEYS: &[&str] = &["url", "serverUrl", "httpUrl"];
pub(super) const HAS_ADDRESS: &str = "its `rutter` entry names a running server; take that out first, with --remove";

/// How a host starts the server.
#[derive(Clone, PartialEq)]
pub(crate) struct Launch {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
}

impl Launch {
    /// Puts `mcp`, and the flags and roots that the user gave an earlier command line, before its own arguments.
    pub(super) fn inherit(&mut self, earlier: &[String]) {
        let is_ours =
            |word: &&String| Path::new(word).file_name().is_some_and(|name| name.to_string_lossy().starts_with(NAME));
        let kept: Vec<String> = match earlier.iter().position(|word| word == "mcp") {
            Some(start) => earlier[start + 1..].to_vec(),
            // Such as `rutter FLAGS`, or `uvx --from rutter-mcp rutter FLAGS`.
            None => {
                let after = earlier.iter().skip_while(|word| !is_ours(word)).skip(1);
                after.skip_while(|word| *word == NAME).cloned().collect()
            }
        };
        self.arguments.retain(|argument| !kept.contains(argument));
        self.arguments = [vec!["mcp".into()], kept, self.arguments.clone()].concat();
    }
}
