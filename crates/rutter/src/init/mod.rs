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

pub(crate) use entry::Launch;
pub(crate) use file::Change;
use hosts::{Format, Host};
use rutter_tools::{Error, Result};

/// A file's new text, or why it must be left alone.
type Edited = std::result::Result<String, String>;

/// What the user asked for.
pub(crate) struct Setup {
    /// The project, or why there is none. The user's scope needs none.
    pub(crate) root: Result<PathBuf>,
    pub(crate) for_user: bool,
    pub(crate) remove: bool,
    pub(crate) program: String,
}

impl Setup {
    /// The change to the host's list of servers, and the command that it then holds.
    pub(crate) fn entry(&self, host: &Host) -> Result<(Change, Option<Launch>)> {
        let file = match host.project_file.filter(|_| !self.for_user) {
            Some(name) => self.project_file(name)?,
            None => file::File::anywhere(&(host.user_file)(&home()?))?,
        };
        if self.remove {
            let change = file.change(|text| match host.format {
                Format::Json(shape) => json::without_entry(text, shape),
                Format::Toml => toml::without_entry(text),
            });
            return Ok((change?, None));
        }
        // Such a host has no project open, or does not say which.
        let root = if host.project_file.is_none() { Some(text_of(&self.root.clone()?)?) } else { None };
        let mut launch = Launch { program: self.program.clone(), arguments: root.into_iter().collect() };
        let change = file.change(|text| match host.format {
            Format::Json(shape) => json::with_entry(text, shape, &mut launch),
            Format::Toml => toml::with_entry(text, &mut launch),
        });
        Ok((change?, Some(launch)))
    }

    pub(crate) fn instructions(&self, host: &Host) -> Result<Change> {
        let edit = if self.remove { instructions::without_block } else { instructions::with_block };
        self.project_file(host.instructions)?.change(edit)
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

pub(crate) fn home() -> Result<PathBuf> {
    std::env::home_dir().ok_or_else(|| Error::failed("there is no home folder; set HOME"))
}

fn text_of(path: &Path) -> Result<String> {
    let not_text = || Error::failed(format!("{} is not Unicode, so no settings file can name it", path.display()));
    path.to_str().map(Into::into).ok_or_else(not_text)
}
