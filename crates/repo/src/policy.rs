//! Which folders may be a root.

use std::path::{Path, PathBuf};
use std::{env, io};

use crate::{Git, credentials};

#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error("{} is {what}, which Rutter never takes as a root", path.display())]
    Refused { path: PathBuf, what: &'static str },
    #[error("cannot open the folder {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
}

/// Nothing in these is a project.
const SYSTEM_TREES: &[&str] = &["/bin", "/boot", "/dev", "/etc", "/private/etc", "/proc", "/sbin", "/sys", "/System"];

/// These hold projects, as /usr/src/app and /var/www/site do, but are none themselves.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/Applications", "/home", "/lib", "/lib64", "/Library", "/media", "/mnt", "/nix", "/nix/store", "/opt", "/private",
    "/private/tmp", "/private/var", "/root", "/run", "/snap", "/srv", "/tmp", "/Users", "/usr", "/usr/bin", "/usr/lib",
    "/usr/lib64", "/usr/local", "/usr/local/bin", "/usr/local/lib", "/usr/sbin", "/usr/share", "/var", "/var/cache",
    "/var/lib", "/var/log", "/var/run", "/var/tmp", "/Volumes",
];

const WINDOWS_FOLDERS: &[&str] = &["ProgramFiles", "ProgramFiles(x86)", "ProgramData", "APPDATA", "LOCALAPPDATA"];

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    ".hg", ".jj", ".svn", "build.gradle", "build.gradle.kts", "build.sbt", "build.zig", "Cargo.toml", "composer.json",
    "deno.json", "Gemfile", "go.mod", "mix.exs", "package.json", "pom.xml", "pyproject.toml", "rutter.toml", "setup.py",
];

/// `path` is canonical.
pub(crate) fn check(path: &Path) -> Result<(), RootError> {
    refusal(path).map_or(Ok(()), |what| Err(RootError::Refused { path: path.into(), what }))
}

fn refusal(path: &Path) -> Option<&'static str> {
    let real = |folder: PathBuf| dunce::canonicalize(folder).ok();
    let named_by = |variable: &str| real(env::var_os(variable)?.into());
    let home = env::home_dir().and_then(real);
    let overlaps = |folder: PathBuf| path.starts_with(&folder) || folder.starts_with(path) && folder.exists();
    let parent = path.parent();
    let is_wsl_drive = parent == Some("/mnt".as_ref()) && path.file_name().is_some_and(|name| name.len() == 1);
    if parent.is_none() || is_wsl_drive {
        Some("the root of a drive")
    } else if home.as_deref() == Some(path) {
        Some("the home folder")
    } else if SYSTEM_FOLDERS.iter().any(|folder| path == Path::new(folder))
        || SYSTEM_TREES.iter().any(|tree| path.starts_with(tree)) && !path.starts_with("/dev/shm")
        || path == Path::new("/dev/shm")
        || real(env::temp_dir()).as_deref() == Some(path)
        || cfg!(windows) && WINDOWS_FOLDERS.iter().any(|variable| named_by(variable).as_deref() == Some(path))
        || cfg!(windows) && named_by("SystemRoot").is_some_and(|tree| path.starts_with(tree))
    {
        Some("a system folder")
    } else if home.as_ref().is_some_and(|home| home.starts_with(path)) {
        Some("a folder that holds the home folder")
    } else if path.iter().any(|part| part == ".docker" || part.to_str().is_some_and(credentials::is_folder))
        || home.is_some_and(|home| credentials::HOME_FOLDERS.iter().map(|name| home.join(name)).any(overlaps))
    {
        Some("a folder of credentials")
    } else {
        None
    }
}

/// `folder` and those above it, up to the first that cannot be a root: a repository of dotfiles at home is no project.
pub(crate) fn possible_roots(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().take_while(|folder| refusal(folder).is_none())
}

pub(crate) fn project_around(folder: &Path) -> PathBuf {
    if let Some(git) = Git::around(folder) {
        return git.work_dir().into();
    }
    let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| folder.join(name).exists());
    possible_roots(folder).find(has_manifest).unwrap_or(folder).into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn system_folders_are_refused_but_not_projects_inside_them() {
        for refused in ["/", "/usr", "/etc/nginx", "/proc/1", "/tmp", "/home", "/mnt/c", "/data/me/.ssh/keys"] {
            assert!(refusal(refused.as_ref()).is_some(), "{refused}");
        }
        for allowed in ["/usr/src/app", "/tmp/shop", "/home/me/shop", "/var/www/site", "/mnt/c/shop", "/etcetera"] {
            assert_eq!(refusal(allowed.as_ref()), None, "{allowed}");
        }
    }
}
