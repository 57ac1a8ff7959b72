//! Rutter's entry in a list of servers, whatever its syntax.

use std::ops::Range;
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
    pub(super) fn of(words: Vec<String>) -> Option<Self> {
        let mut words = words.into_iter();
        Some(Self { program: words.next()?, arguments: words.collect() })
    }

    /// `program`, with the flags and roots that the user gave an earlier command line.
    pub(super) fn after(earlier: Option<&Self>, program: &str) -> Self {
        let kept = earlier.map_or(&[][..], |earlier| &earlier.arguments[earlier.first_own()..]);
        Self { program: program.into(), arguments: [&["mcp".into()], kept].concat() }
    }

    /// Whether it names Rutter by a full path, as `init` does. Any other command is somebody's choice.
    pub(crate) fn is_one_machines(&self) -> bool {
        Path::new(&self.program).is_absolute() && is_rutter(&self.program)
    }

    /// Where Rutter's flags and roots begin: after `mcp`, or after `uvx --from rutter-mcp rutter`.
    fn first_own(&self) -> usize {
        let words = &self.arguments;
        match words.iter().position(|word| word == "mcp") {
            Some(at) => at + 1,
            None if is_rutter(&self.program) => 0,
            None => words
                .iter()
                .position(|word| is_rutter(word))
                .map_or(words.len(), |at| at + 1 + words[at + 1..].iter().take_while(|word| *word == NAME).count()),
        }
    }

    /// Each root that it names, after the arguments that name it.
    fn roots(&self) -> Vec<(Range<usize>, &str)> {
        let mut words = self.arguments.iter().enumerate().skip(self.first_own());
        let mut roots = Vec::new();
        while let Some((at, word)) = words.next() {
            match word.as_str() {
                "--root" => roots.extend(words.next().map(|(_, root)| (at..at + 2, root.as_str()))),
                "--toolsets" => _ = words.next(),
                flag if flag.starts_with('-') => roots.extend(flag.strip_prefix("--root=").map(|it| (at..at + 1, it))),
                root => roots.push((at..at + 1, root)),
            }
        }
        roots
    }

    pub(super) fn names_a_root(&self) -> bool {
        !self.roots().is_empty()
    }

    /// The arguments that name this folder, by any of its paths.
    pub(super) fn naming(&self, folder: &Path) -> Option<Range<usize>> {
        let is_it =
            |root: &str| Path::new(root).is_absolute() && dunce::canonicalize(root).is_ok_and(|it| it == folder);
        self.roots().into_iter().find(|(_, root)| is_it(root)).map(|(arguments, _)| arguments)
    }
}

fn is_rutter(word: &str) -> bool {
    Path::new(word).file_name().is_some_and(|name| name.to_string_lossy().starts_with(NAME))
}
