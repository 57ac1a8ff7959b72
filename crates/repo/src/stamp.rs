//! What the file system says of a file without opening it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::Metadata;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// Changes whenever a file does, provided that it [is settled](Self::is_settled). Times are nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Stamp {
    pub size: u64,
    pub mtime: i64,
    /// Programs can set `mtime` back, but not this.
    pub ctime: i64,
    pub inode: u64,
}

const SECOND: i64 = 1_000_000_000;

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        use cap_std::fs::MetadataExt;
        Self {
            size: metadata.len(),
            mtime: metadata.mtime().saturating_mul(SECOND).saturating_add(metadata.mtime_nsec()),
            ctime: metadata.ctime().saturating_mul(SECOND).saturating_add(metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let time = |time: std::io::Result<cap_std::time::SystemTime>| time.map_or(0, |time| nanos(time.into_std()));
        let mtime = time(metadata.modified());
        // There is no change time here, and the creation time best tells a replaced file from the old one.
        Self { size: metadata.len(), mtime, ctime: mtime, inode: time(metadata.created()) as u64 }
    }

    /// Of whatever a path leads to, through any link.
    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        Some(Self::of(&Metadata::from_just_metadata(path.metadata().ok()?)))
    }

    /// Whether every write after `taken`, when this stamp was taken, must give a different one.
    ///
    /// File times advance in ticks, so a second write within the same tick can leave the stamp as it was.
    pub fn is_settled(&self, taken: SystemTime) -> bool {
        let whole_seconds = self.ctime % SECOND == 0;
        let tick = if whole_seconds { Duration::from_secs(2) } else { Duration::from_millis(20) };
        self.ctime < nanos(taken - tick)
    }
}

pub(crate) fn nanos(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}
