//! The libraries that a project has installed, as the resolver asks for them.

use rutter_model::{Facts, FileId, LanguageId};

/// What the path of an installed file starts with. No file of a project has it in its own.
pub const INSTALLED: char = '\0';

/// The ids of installed files start here.
pub const FIRST_INSTALLED: u32 = 1 << 31;

/// Files are read when they are first asked for. No answer depends on what was asked before it.
///
/// `from` is the path of the file that asks, be it the project's or a library's. `family` is that file's.
pub trait Installed: Sync {
    /// Whether anything is installed for a file of the project.
    fn serves(&self, family: LanguageId, from: &str) -> bool;
    /// The path of the file, or of the folder, that an import spells.
    fn module(&self, family: LanguageId, from: &str, specifier: &str) -> Option<String>;
    /// The files that may declare `name` in a namespace or, for an empty name, anything there.
    fn declaring(&self, family: LanguageId, from: &str, namespace: &str, name: &str) -> Vec<FileId>;
    fn has_namespace(&self, family: LanguageId, from: &str, namespace: &str) -> bool;
    /// The files that may add to the type `name` which the file at `path` defines.
    fn extending(&self, path: &str, name: &str) -> Vec<FileId>;
    fn file(&self, path: &str) -> Option<FileId>;
    fn is_folder(&self, path: &str) -> bool;
    fn path(&self, file: FileId) -> &str;
    fn facts(&self, file: FileId) -> Facts<'_>;
    /// What the qualified paths of a file's definitions start with.
    fn module_name(&self, file: FileId) -> String;
}

pub(crate) fn is_installed(file: FileId) -> bool {
    (FIRST_INSTALLED..FileId::NONE.0).contains(&file.0)
}
