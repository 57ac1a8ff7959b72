//! What a language declares for those who look at a whole project: its manifests, its special names, its comments.

use crate::Hooks;

/// How the projects of a language are laid out.
pub struct Conventions {
    pub manifests: &'static [Manifest],
    /// Names of files that a runtime or a server starts.
    pub entry_files: &'static [&'static str],
    /// Names, without an extension, of the files that stand for their folder.
    pub index_stems: &'static [&'static str],
    pub(crate) hooks: Hooks,
    /// Given two paths, whether the first must import the second for that to be compiled at all.
    pub declares_module: fn(&str, &str) -> bool,
}

impl Conventions {
    pub(crate) const NONE: Self = Self {
        manifests: &[],
        entry_files: &[],
        index_stems: &[],
        hooks: Hooks::UNDECLARED,
        declares_module: |_, _| false,
    };
}

/// A kind of file that makes its folder a package.
pub struct Manifest {
    /// A whole name, or an extension with its dot.
    pub(crate) file_name: &'static str,
    pub ecosystem: &'static str,
    /// Given its path and text. None if it names no package.
    pub read: fn(&str, &str) -> Option<Package>,
}

impl Manifest {
    pub fn matches(&self, file_name: &str) -> bool {
        file_name == self.file_name || self.file_name.starts_with('.') && file_name.ends_with(self.file_name)
    }
}

pub struct Package {
    pub name: String,
    /// Each command that it installs, and what that runs.
    pub commands: Vec<(String, String)>,
}

impl Package {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), commands: Vec::new() }
    }

    /// For a manifest that is a program, and so cannot be read as data. The name is the first group of `pattern`.
    pub(crate) fn in_script(pattern: &str, text: &str) -> Option<Self> {
        Some(Self::named(&regex::Regex::new(pattern).expect("it is tested").captures(text)?[1]))
    }
}
