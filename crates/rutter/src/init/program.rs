//! The path by which a host starts this program, whatever its PATH.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rutter_workspace::{Error, Result};

/// Folders in which npx, uvx and pnpm keep what they may delete at any time.
const PASSING: &[&str] = &["_npx", "archive-v0", "dlx"];

/// A program in a package runner's cache is first copied to a lasting place, unless `dry_run` is set.
pub(crate) fn lasting_path(dry_run: bool) -> Result<String> {
    let running = dunce::canonicalize(env::current_exe()?)?;
    if !is_passing(&running) {
        // A package manager's link outlasts the versioned folder that it leads to.
        let link = on_path().find(|link| dunce::canonicalize(link).is_ok_and(|target| target == running));
        return super::text_of(&link.unwrap_or(running));
    }
    let data = rutter_repo::user_data_dir().ok_or_else(|| Error::failed("there is no home folder; set HOME"))?;
    let (folder, lasting) = (data.join("bin"), data.join("bin").join(file_name()));
    if !dry_run {
        copy(&running, &folder, &lasting).map_err(|error| {
            Error::failed(format!("cannot copy Rutter to {}: {error}; name one with --command", lasting.display()))
        })?;
    }
    super::text_of(&lasting)
}

/// Whether the bare name starts this very program.
pub(super) fn is_found_by_name(program: &str) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    on_path().next().is_some_and(|first| real(&first) == real(Path::new(program)))
}

/// Each program of this name on the PATH, in its order.
fn on_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().filter(|it| it.is_absolute()).map(|it| it.join(file_name())).filter(|it| it.is_file())
}

fn file_name() -> String {
    format!("rutter{}", env::consts::EXE_SUFFIX)
}

fn is_passing(path: &Path) -> bool {
    path.iter().filter_map(|part| part.to_str()).any(|part| PASSING.contains(&part))
}

/// By renaming, since an earlier copy may be running.
fn copy(from: &Path, folder: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let next = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(from, &next)?;
    rutter_repo::replace_in_use(next, to)
}
