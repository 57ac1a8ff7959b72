//! Git's settings, and opening a repository so that none of them can start a program.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::config::file::{Metadata, includes, init};
use gix::config::{File, Source, path::interpolate};
use gix::open::{Options, Permissions};

use super::{Git, GitError};
use crate::MAX_FILE_BYTES;
use crate::root::read_unconfined;

/// A few bytes of a pack can claim to unpack to any size.
const LARGEST_OBJECT: &str = "gitoxide.objects.allocLimit=512m";
/// Without it, each tree of a long history is unpacked from the start of its chain of deltas.
const DELTA_CACHE: &str = "core.deltaBaseCacheLimit=32m";
const OBJECT_CACHE_BYTES: usize = 8 << 20;
/// On Windows gix finds the system's settings by running git.
const READS_SYSTEM_SETTINGS: bool = !cfg!(windows);

/// The settings of git that decide what is ignored.
pub(crate) struct Config {
    pub(crate) excludes_file: Option<PathBuf>,
    pub(crate) ignore_case: bool,
    pub(crate) hash: gix::hash::Kind,
    /// The files that these came from, or would have.
    pub(crate) sources: Vec<PathBuf>,
}

impl Git {
    /// It needs no open repository, so a walk also honours the settings of one with a reftable.
    pub(crate) fn config(&self) -> Config {
        let variable = &mut |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
        let shared = [Source::System, Source::Git, Source::User]
            .into_iter()
            .filter(|&source| source != Source::System || READS_SYSTEM_SETTINGS)
            .filter_map(|source| Some((source, source.storage_location(variable)?)));
        let own =
            [(Source::Local, self.common_dir.join("config")), (Source::Worktree, self.git_dir.join("config.worktree"))];
        let (mut merged, mut sources) = (File::default(), Vec::new());
        for (source, path) in shared.chain(own) {
            // A file that does not parse stops git itself; the other levels still apply here.
            let parsed = read_unconfined(&path, MAX_FILE_BYTES).and_then(|mut bytes| {
                File::from_bytes_owned(&mut bytes, Metadata::from(source).at(&path), init::Options::default()).ok()
            });
            if let Some(parsed) = parsed {
                let _ = merged.append(parsed);
            }
            sources.push(path);
        }

        let (home, branch) = (std::env::home_dir(), self.head_reference());
        let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        let conditions = includes::conditional::Context {
            git_dir: Some(&self.git_dir),
            branch_name: branch.as_ref().map(AsRef::as_ref),
        };
        let options = init::Options { includes: includes::Options::follow(paths, conditions), ..Default::default() };
        let _ = merged.resolve_includes_with_observer(options, |path| sources.push(path.into()));

        let excludes_file = merged.path("core.excludesFile").and_then(|path| path.interpolate(paths).ok());
        let is_sha256 = merged.string("extensions.objectFormat").is_some_and(|format| format == "sha256");
        Config {
            excludes_file: excludes_file
                .map(|path| self.work_dir.join(path))
                .or_else(|| gix::path::env::xdg_config("ignore", variable)),
            ignore_case: matches!(merged.boolean("core.ignoreCase"), Ok(Some(true))),
            hash: if is_sha256 { gix::hash::Kind::Sha256 } else { gix::hash::Kind::Sha1 },
            sources,
        }
    }

    fn head_reference(&self) -> Option<gix::refs::FullName> {
        let head = read_unconfined(&self.git_dir.join("HEAD"), 8192)?;
        head.strip_prefix(b"ref: ")?.trim().as_bstr().try_into().ok()
    }

    pub(super) fn open(&self) -> Result<gix::Repository, GitError> {
        if self.common_dir.join("reftable").join("tables.list").exists() {
            return Err(GitError::Reftable);
        }
        for name in ["config", "config.worktree", "packed-refs", "shallow", "info/exclude", "info/attributes"] {
            require_regular(&self.common_dir.join(name))?;
        }
        // gix refuses to work from a folder that was removed, as when a server outlives a clone.
        if std::env::current_dir().is_err() {
            let _ = std::env::set_current_dir(&self.work_dir);
        }
        let mut permissions = Permissions::all();
        (permissions.config.system, permissions.attributes.system) = (READS_SYSTEM_SETTINGS, READS_SYSTEM_SETTINGS);
        // Trust decides which programs gix would run. Here it is left none, so another user's settings may apply.
        let options = Options::default()
            .permissions(permissions)
            .with_enforced_trust(gix::sec::Trust::Full)
            .open_path_as_is(true)
            .config_overrides([LARGEST_OBJECT, DELTA_CACHE]);
        let mut repository = options.open(&self.git_dir)?;
        let excludes_file = repository.config_snapshot().trusted_path("core.excludesFile").ok().flatten();
        let mut settings = repository.config_snapshot_mut();
        if let Some(path) = excludes_file.filter(|path| path.is_relative()) {
            // Git reads it from the top of the worktree, and gix from the working directory.
            let path = self.work_dir.join(path);
            settings.set_value(&gix::config::tree::Core::EXCLUDES_FILE, path.as_os_str().as_encoded_bytes())?;
        }
        if !READS_SYSTEM_SETTINGS && settings.string("core.autocrlf").is_none() {
            // Git for Windows sets it there. Without it, a file that was only touched would differ in every line's end.
            settings.set_value(&gix::config::tree::Core::AUTO_CRLF, "true")?;
        }
        let drivers: Vec<_> =
            settings.sections_and_ids_by_name("filter").into_iter().flatten().map(|it| it.1).collect();
        for section in drivers {
            settings.remove_section_by_id(section);
        }
        settings.commit()?;
        // Its settings may name any folder as the worktree.
        repository.set_workdir(self.work_dir.clone())?;
        repository.object_cache_size(OBJECT_CACHE_BYTES);
        Ok(repository)
    }
}

/// gix would wait on a pipe, or read a device without end.
pub(super) fn require_regular(path: &Path) -> Result<(), GitError> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(GitError::Unreadable(format!("{} is not a regular file", path.display()))),
        _ => Ok(()),
    }
}
