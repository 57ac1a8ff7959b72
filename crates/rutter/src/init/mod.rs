//! Setting Rutter up in a host: its entry in the host's settings, a block of instructions, and hooks.
//!
//! Each editor is a function from a file's text to its new text, and changes nothing but Rutter's own part.

#![expect(clippy::disallowed_methods, reason = "it edits the files, and starts the command, that the user asks for")]

mod entry;
mod file;
mod hooks;
pub(crate) mod hosts;
mod instructions;
mod json;
pub(crate) mod probe;
pub(crate) mod program;
mod toml;

use std::path::{Path, PathBuf};

use hosts::{Format, Host};
use rutter_repo::Root;
use rutter_workspace::{Error, Result};

pub(crate) use entry::Launch;
pub(crate) use file::Change;

/// A file's new text, or why it must be left alone.
type Edited = std::result::Result<String, String>;

/// What the user asked for.
pub(crate) struct Setup {
    /// The project, or why there is none. The user's scope needs none.
    pub(crate) root: Result<PathBuf>,
    pub(crate) for_user: bool,
    pub(crate) remove: bool,
    pub(crate) program: String,
    /// The user chose the program, so it replaces whatever an entry has.
    pub(crate) is_program_named: bool,
}

/// What becomes of a host's entry.
pub(crate) enum Entry {
    Written(Launch),
    /// It keeps a command that somebody chose, perhaps a stranger, so it is not tried.
    Kept(Launch),
    /// The file is committed, so it has the bare name, which does not start this program here.
    Shared,
    Removed,
}

impl Setup {
    /// The change to the host's list of servers.
    pub(crate) fn entry(&self, host: &Host) -> Result<(Change, Entry)> {
        let file = match host.project_file.filter(|_| !self.for_user) {
            Some(name) => self.project_file(name)?,
            None => file::File::anywhere(&(host.user_file)(&home()?))?,
        };
        let earlier = host.format.launch(file.text());
        let (launch, entry) = if self.remove {
            (self.for_other_projects(host, earlier.clone())?, Entry::Removed)
        } else {
            let kept = earlier.clone().filter(|earlier| !self.is_program_named && !earlier.is_one_machines());
            let shared = host.project_file.filter(|_| !self.for_user && !self.is_program_named);
            let is_found = program::is_found_by_name(&self.program);
            let is_bare = shared.is_some_and(|name| is_found || self.is_committed(name));
            let program = if is_bare { entry::NAME } else { &self.program };
            let entry: fn(Launch) -> Entry = match kept {
                Some(_) => Entry::Kept,
                None if is_bare && !is_found => |_| Entry::Shared,
                None => Entry::Written,
            };
            let launch = self.with_root(host, kept.unwrap_or_else(|| Launch::after(earlier.as_ref(), program)))?;
            (Some(launch.clone()), entry(launch))
        };
        let change = file.change(|text| match &launch {
            Some(_) if launch == earlier && !matches!(entry, Entry::Written(_)) => Ok(text.into()),
            Some(launch) => host.format.with_entry(text, launch),
            None => host.format.without_entry(text),
        });
        Ok((change?, entry))
    }

    fn is_committed(&self, name: &str) -> bool {
        let find = || {
            let root = Root::open(self.root.as_ref().ok()?).ok()?;
            let history = root.history().ok()?;
            history.file_at(&history.head()?, name)
        };
        find().is_some()
    }

    /// Names the project wherever the server would not find it by itself.
    fn with_root(&self, host: &Host, mut launch: Launch) -> Result<Launch> {
        if host.project_file.is_none() {
            // Such a host has no project open, or does not say which.
            let root = self.root.clone()?;
            launch.arguments.extend(launch.naming(&root).is_none().then(|| text_of(&root)).transpose()?);
        } else if !self.for_user && !launch.names_a_root() {
            let root = self.root.clone()?;
            if Root::around(&root)?.path() != root {
                // A command that suits every machine must stay so. Hosts start it in the folder that is open.
                launch.arguments.push(if launch.is_one_machines() { text_of(&root)? } else { ".".into() });
            }
        }
        Ok(launch)
    }

    /// What is left of an entry that lists several projects, once this one is taken out.
    fn for_other_projects(&self, host: &Host, earlier: Option<Launch>) -> Result<Option<Launch>> {
        let is_shared = |launch: &Launch| host.project_file.is_none() && !self.for_user && launch.names_a_root();
        let Some(mut launch) = earlier.filter(is_shared) else { return Ok(None) };
        let for_all = |error| Error::failed(format!("{error}, or take Rutter out for all projects with --scope user"));
        let root = self.root.clone().map_err(for_all)?;
        while let Some(arguments) = launch.naming(&root) {
            launch.arguments.drain(arguments);
        }
        Ok(Some(launch).filter(Launch::names_a_root))
    }

    pub(crate) fn instructions(&self, host: &Host) -> Result<Change> {
        let root = self.root.clone()?;
        let name = instructions::file_for(host, &root, self.remove);
        self.project_file(name)?.change(|text| match self.remove {
            true => instructions::without_block(text),
            false => instructions::with_block(text, &instructions::hidden_by(name, &root)),
        })
    }

    pub(crate) fn hooks(&self) -> Result<Change> {
        // The hooks name a path on this machine, so they stay out of the file that a team shares.
        let file = match self.for_user {
            true => file::File::anywhere(&hosts::claude_folder(&home()?).join("settings.json"))?,
            false => self.project_file(".claude/settings.local.json")?,
        };
        file.change(|text| if self.remove { hooks::without(text) } else { hooks::with(text, &self.program) })
    }

    fn project_file(&self, name: &str) -> Result<file::File> {
        let root = self.root.clone()?;
        file::File::within(&root, &root.join(name))
    }
}

impl Format {
    /// The command in Rutter's entry. None too if the file is broken, which an edit then reports.
    fn launch(self, text: &str) -> Option<Launch> {
        match self {
            Self::Json(shape) => json::launch(text, shape),
            Self::Toml => toml::launch(text),
        }
    }

    fn with_entry(self, text: &str, launch: &Launch) -> Edited {
        match self {
            Self::Json(shape) => json::with_entry(text, shape, launch),
            Self::Toml => toml::with_entry(text, launch),
        }
    }

    fn without_entry(self, text: &str) -> Edited {
        match self {
            Self::Json(shape) => json::without_entry(text, shape),
            Self::Toml => toml::without_entry(text),
        }
    }
}

pub(crate) fn home() -> Result<PathBuf> {
    std::env::home_dir().ok_or_else(|| Error::failed("there is no home folder; set HOME"))
}

fn text_of(path: &Path) -> Result<String> {
    let not_text = || Error::failed(format!("{} is not Unicode, so no settings file can name it", path.display()));
    path.to_str().map(Into::into).ok_or_else(not_text)
}
