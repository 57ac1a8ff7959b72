//! A file of the user's, replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rutter_repo::Output;
use rutter_workspace::{Error, Result};

use super::Edited;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct File {
    /// With links followed, so that a link stays one.
    path: PathBuf,
    is_link: bool,
    text: Option<String>,
}

pub(crate) struct Change {
    file: File,
    text: String,
}

impl File {
    pub(super) fn anywhere(path: &Path) -> Result<Self> {
        Self::at(path, None)
    }

    /// A link in a cloned project must not lead an edit to another file of the user's.
    pub(super) fn within(root: &Path, path: &Path) -> Result<Self> {
        Self::at(path, Some(root))
    }

    fn at(named: &Path, root: Option<&Path>) -> Result<Self> {
        // OpenCode reads either spelling.
        let commented = named.with_file_name("opencode.jsonc");
        let named = if named.ends_with("opencode.json") && commented.exists() { &commented } else { named };
        let path = resolve(named).map_err(|error| left_alone(named, &error))?;
        if root.is_some_and(|root| !path.starts_with(root) || path.starts_with(root.join(".git"))) {
            return Err(left_alone(named, &format!("it is a link to {}, outside the project's files", path.display())));
        }
        let text = match fs::read(&path).map(String::from_utf8) {
            Ok(Ok(text)) if !text.contains('\0') => Some(text),
            Ok(_) => return Err(left_alone(&path, &"it is not UTF-8; save it as that, and try again")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(left_alone(&path, &error)),
        };
        Ok(Self { path, is_link: named.is_symlink(), text })
    }

    /// Without a byte-order mark.
    pub(super) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK)
    }

    /// `edit` sees neither a byte-order mark nor, if all lines end so, `\r\n`. Both are put back.
    pub(super) fn change(self, edit: impl FnOnce(&str) -> Edited) -> Result<Change> {
        let old = self.text.as_deref().unwrap_or_default();
        let (mark, old) = old.strip_prefix(BYTE_ORDER_MARK).map_or(("", old), |rest| (BYTE_ORDER_MARK, rest));
        let is_windows = old.contains('\n') && old.matches('\n').count() == old.matches("\r\n").count();
        let edited = match is_windows {
            true => edit(&old.replace("\r\n", "\n")).map(|text| text.replace('\n', "\r\n")),
            false => edit(old),
        };
        let text = format!("{mark}{}", edited.map_err(|why| left_alone(&self.path, &why))?);
        Ok(Change { file: self, text })
    }
}

impl Change {
    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    fn old_text(&self) -> &str {
        self.file.text.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_needed(&self) -> bool {
        self.text != self.old_text()
    }

    /// Only the lines that change, since those around them may hold other servers' keys.
    pub(crate) fn diff(&self) -> String {
        rutter_repo::hunks(self.old_text(), &self.text, 0).iter().map(ToString::to_string).collect()
    }

    pub(crate) fn apply(&self) -> Result<()> {
        let is_empty = matches!(self.text.trim_start_matches(BYTE_ORDER_MARK).trim(), "" | "{}");
        let done = if is_empty && !self.file.is_link { fs::remove_file(self.path()) } else { self.write() };
        done.map_err(|error| left_alone(self.path(), &error))
    }

    fn write(&self) -> io::Result<()> {
        let path = self.path();
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // A running host may write its own settings at any time.
        let is_as_read = |file: &fs::File| io::read_to_string(file).is_ok_and(|now| now == self.old_text());
        Output::at(path, "as it was a moment ago", is_as_read)?.write(|file| file.write_all(self.text.as_bytes()))
    }
}

/// Follows the links in a path whose end need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (dunce::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == io::ErrorKind::NotFound => match path.is_symlink() {
            true => Err(io::Error::other("it is a link to nothing")),
            false => Ok(resolve(folder)?.join(name)),
        },
        (resolved, _) => resolved,
    }
}

fn left_alone(path: &Path, why: &dyn std::fmt::Display) -> Error {
    Error::failed(format!("{} was left untouched: {why}", path.display()))
}
