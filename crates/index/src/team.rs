//! A snapshot as a file to hand to others: the stored format, tied to no folder, in gzip.

#![allow(clippy::disallowed_methods, reason = "the user names this file, which need lie in no root")]

use std::fs::File;
use std::io::{self, Read, Seek};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rutter_graph::{Identity, OpenError, View};
use tempfile::NamedTempFile;

use crate::{IndexError, Result, build};

/// Real snapshots shrink by less than ten times, so a file that grows more than this only means to fill the disk.
const MOST_GROWTH: u64 = 100;

fn portable(identity: Identity) -> Identity {
    Identity { folder: 0, ..identity }
}

pub(crate) fn write(view: &View, path: &Path, identity: Identity) -> Result<()> {
    let mut plain = tempfile::tempfile()?;
    build::compact(view, Some(plain.try_clone()?), portable(identity))?;
    let mut pack = || {
        let absolute = std::path::absolute(path)?;
        let mut packed = GzEncoder::new(NamedTempFile::new_in(absolute.parent().unwrap_or(path))?, Compression::fast());
        plain.rewind()?;
        io::copy(&mut plain, &mut packed)?;
        packed.finish()?.persist(path).map(drop).map_err(io::Error::from)
    };
    pack().map_err(|error| IndexError::Exchange { verb: "write", path: path.into(), cause: error.to_string() })
}

/// The file's view, if it is sound throughout.
pub(crate) fn read(path: &Path, identity: Identity) -> Result<View> {
    let refuse = |cause: String| IndexError::Exchange { verb: "import", path: path.into(), cause };
    let unsound = |cause: String| refuse(format!("it is not a sound snapshot ({cause}); export it again"));
    let packed = File::open(path).map_err(|error| refuse(error.to_string()))?;
    let (most, mut plain) = (packed.metadata()?.len().saturating_mul(MOST_GROWTH), tempfile::tempfile()?);
    if io::copy(&mut GzDecoder::new(packed).take(most), &mut plain).map_err(|error| unsound(error.to_string()))? == most
    {
        return Err(unsound("its size is not plausible".into()));
    }
    let view = View::open(&plain, portable(identity)).map_err(|error| match error {
        OpenError::Outdated => refuse(format!("{error}; export it with the same version and `index.extensions`")),
        _ => unsound(error.to_string()),
    })?;
    let faults = panic::catch_unwind(AssertUnwindSafe(|| view.validate()));
    match faults.map_err(|_| unsound("its parts do not fit together".into()))?.pop() {
        Some(fault) => Err(unsound(fault.message)),
        None => Ok(view),
    }
}
