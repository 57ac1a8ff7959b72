//! How a repository came onto this machine.
//!
//! An archive can hold any commits, settings and reflog. It cannot choose the times at which the file system says
//! that its files were made, so those tell what git wrote here from what was unpacked.

use std::path::Path;

use gix::config::file::Metadata;
use gix::config::{File, Source};

use crate::root::read_unconfined;
use crate::stamp::nanos;
use crate::{Git, MAX_FILE_BYTES, Stamp};

const SECOND: i64 = 1_000_000_000;
const MOST_LOG_BYTES: u64 = 16 << 20;

/// Addresses are in a form that is the same for HTTPS and SSH, and has no user or password.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Provenance {
    /// Git wrote its folder here, so its settings are the user's own doing.
    pub is_made_here: bool,
    /// The address of the remote `origin`.
    pub origin: Option<String>,
    /// The address that `git clone` was given.
    pub cloned_from: Option<String>,
    /// The reflog dates its first entry to when the file system says it was made. `GIT_COMMITTER_DATE` spoils that.
    pub is_punctual: bool,
}

impl Git {
    pub fn provenance(&self) -> Provenance {
        let folder = self.common_dir();
        let top = folder.parent().unwrap_or(folder);
        let config = read_unconfined(&folder.join("config"), MAX_FILE_BYTES).and_then(|mut bytes| {
            File::from_bytes_owned(&mut bytes, Metadata::from(Source::Local), Default::default()).ok()
        });
        let origin = config.and_then(|config| address(&config.string("remote.origin.url")?, top));
        let log = read_unconfined(&folder.join("logs/HEAD"), MOST_LOG_BYTES).unwrap_or_default();
        let first = gix::refs::file::log::LineRef::from_bytes(&log).ok();
        let logged_at = first.as_ref().map(|line| line.signature.seconds());
        let made_at = made_at(&folder.join("logs")).map(|time| time / SECOND);
        let parts = ["HEAD", "config", "description", "logs", "objects", "refs"].map(|name| folder.join(name));
        Provenance {
            is_made_here: parts.iter().filter(|path| path.exists()).all(|path| is_written_here(path)),
            origin,
            cloned_from: first.and_then(|line| address(line.message.strip_prefix(b"clone: from ")?, top)),
            is_punctual: logged_at.zip(made_at).is_some_and(|(logged, made)| logged.abs_diff(made) <= 2),
        }
    }
}

/// Unpacking sets a file's time of modification to the archive's, which lies outside the file's life here.
fn is_written_here(path: &Path) -> bool {
    Stamp::of_path(path).zip(made_at(path)).is_some_and(|(stamp, made)| (made..=stamp.ctime).contains(&stamp.mtime))
}

/// On macOS, setting a file's time back also moves its birth, so there the last change of its inode stands in.
fn made_at(path: &Path) -> Option<i64> {
    let birth = path.metadata().ok()?.created().ok().filter(|_| !cfg!(target_os = "macos"));
    birth.map(nanos).or_else(|| Some(Stamp::of_path(path)?.ctime - SECOND))
}

/// A relative path is read from `top`.
fn address(url: &[u8], top: &Path) -> Option<String> {
    let url = gix::url::parse(gix::bstr::BStr::new(url)).ok()?;
    let path = url.path.to_string();
    let place = match url.host() {
        Some(host) => {
            let port = url.port.map(|port| format!(":{port}")).unwrap_or_default();
            format!("{}{port}/{}", host.to_lowercase(), path.trim_start_matches('/'))
        }
        None => dunce::canonicalize(top.join(&path)).map_or(path, |real| real.display().to_string()),
    };
    let place = place.trim_end_matches('/');
    Some(place.strip_suffix(".git").unwrap_or(place).trim_end_matches(['/', '\\']).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        for url in
            ["https://me:pw@Example.org/team/shop.git/", "git@example.org:team/shop", "example.org:team/shop.git"]
        {
            assert_eq!(address(url.as_bytes(), "".as_ref()).as_deref(), Some("example.org/team/shop"), "{url}");
        }
    }
}
