//! What the user has allowed with `rutter allow`. No tool reaches the functions that change it.

#![allow(clippy::disallowed_methods, reason = "the list is Rutter's own file")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rutter_repo::{RepoPath, Root};
use serde::{Deserialize, Serialize};

use crate::settings::{self, expand_home};
use crate::text::{counted, sanitize};
use crate::{Error, Result};

const FILE_NAME: &str = "allowed.json";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Grants {
    pub(crate) roots: BTreeSet<PathBuf>,
    /// Each approved settings file with the text that was approved, so that any change ends the approval.
    settings: BTreeMap<PathBuf, String>,
    /// The package caches and environments outside the roots may be read.
    pub(crate) libraries: bool,
}

/// Grants a folder as a root, or approves a project's `rutter.toml` as it is now. Says what that allows.
pub fn allow(path: &Path) -> Result<String> {
    let path = std::path::absolute(expand_home(path))?;
    if !path.is_file() {
        let root = Root::open(&path)?;
        Grants::change(|grants| grants.roots.insert(root.path().into()))?;
        return Ok(format!("Calls may now name {} as their root.", shown(root.path())));
    }
    let Some(folder) = path.parent().filter(|_| path.ends_with(settings::FILE_NAME)) else {
        return Err(Error::usage(format!("{} is a file; name a folder, or a project's rutter.toml", shown(&path))));
    };
    let root = Root::open(folder)?;
    let path = root.path().join(settings::FILE_NAME);
    let bytes = root.read_bytes(&RepoPath::new(settings::FILE_NAME)?)?.0;
    let asked = settings::in_file(&path, bytes.clone())?;
    let mut lines = vec![format!("Approved {}, until it changes.", shown(&path))];
    for extra in &asked.roots {
        lines.push(format!("Calls may name {} as their root.", shown(Root::open(extra)?.path())));
    }
    lines.extend(asked.secrets.allow_paths.iter().map(|glob| format!("Secrets in {} are shown.", sanitize(glob))));
    if !asked.secrets.allow_values.is_empty() {
        lines.push(format!("It shows {} that would be masked.", counted(asked.secrets.allow_values.len(), "value")));
    }
    let text = rutter_repo::decode(bytes)?;
    Grants::change(|grants| grants.settings.insert(path, text))?;
    Ok(lines.join("\n"))
}

/// Takes back what [`allow`] gave. The path need not exist any more.
pub fn revoke(path: &Path) -> Result<String> {
    let typed = std::path::absolute(expand_home(path))?;
    let in_real_folder = || Some(Root::open(typed.parent()?).ok()?.path().join(typed.file_name()?));
    let real = Root::open(&typed).map(|root| root.path().to_owned()).ok().or_else(in_real_folder).unwrap_or(typed);
    if Grants::change(|grants| grants.roots.remove(&real) | grants.settings.remove(&real).is_some())? {
        Ok(format!("{} is no longer allowed.", shown(&real)))
    } else {
        Err(Error::failed(format!("{} was not allowed; `rutter allow --list` shows what is", shown(&real))))
    }
}

/// Lets the installed libraries outside the roots be read, or takes that back. Says what holds from now on.
pub fn allow_libraries(is_allowed: bool) -> Result<String> {
    Grants::change(|grants| grants.libraries = is_allowed)?;
    Ok(if is_allowed {
        "Libraries are now also read from the package caches and the active Python environment. Nothing is run or downloaded."
    } else {
        "Only the libraries inside a root are read."
    }
    .into())
}

pub fn allows_libraries() -> bool {
    Grants::load().is_ok_and(|grants| grants.libraries)
}

/// One line for each grant.
pub fn allowed() -> Result<String> {
    let grants = Grants::load()?;
    let roots = grants.roots.iter().map(|root| format!("root      {}", shown(root)));
    let files = grants.settings.keys().map(|path| {
        let is_current = fs::read(path).is_ok_and(|bytes| grants.approves(path, &bytes));
        format!("settings  {}{}", shown(path), if is_current { "" } else { " (lapsed: it has changed)" })
    });
    let lines: Vec<String> =
        roots.chain(files).chain(grants.libraries.then(|| "libraries in the package caches".into())).collect();
    Ok(if lines.is_empty() {
        "Nothing is allowed beyond the roots that a server is given.".into()
    } else {
        lines.join("\n")
    })
}

impl Grants {
    pub(crate) fn load() -> Result<Self> {
        let Some(path) = file() else { return Ok(Self::default()) };
        let unusable =
            |cause: String| Error::failed(format!("cannot use {}: {cause}; mend or remove it", shown(&path)));
        match fs::read(&path) {
            Ok(bytes) => {
                let text = rutter_repo::decode(bytes).map_err(|reason| unusable(format!("it is {reason}")))?;
                serde_json::from_str(&text).map_err(|error| unusable(error.to_string()))
            }
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(Self::default()),
            Err(error) => Err(unusable(error.to_string())),
        }
    }

    pub(crate) fn approves(&self, path: &Path, bytes: &[u8]) -> bool {
        self.settings.get(path).is_some_and(|approved| rutter_repo::decode(bytes.into()).as_ref() == Ok(approved))
    }

    /// Differs after every change to the list.
    pub(crate) fn version() -> Option<(u64, SystemTime)> {
        let metadata = file()?.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    fn change<T>(change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let path = file().ok_or_else(|| Error::failed("there is no home folder to keep the list in"))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let lock = fs::File::create(path.with_extension("lock"))?;
        lock.lock()?;
        let mut grants = Self::load()?;
        let result = change(&mut grants);
        let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(unfinished, "{}", serde_json::to_string_pretty(&grants)?)?;
        unfinished.as_file().sync_all()?;
        unfinished.persist(&path)?;
        Ok(result)
    }
}

/// Not in the data folder, which a setting can put inside a project.
fn file() -> Option<PathBuf> {
    Some(rutter_repo::user_config_dir()?.join(FILE_NAME))
}

fn shown(path: &Path) -> String {
    sanitize(&path.display().to_string())
}
