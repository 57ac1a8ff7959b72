//! A snapshot as a file to hand to others: the stored format, tied to no folder, in gzip.

#![allow(clippy::disallowed_methods, reason = "the user names this file, which need lie in no root")]

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rutter_graph::{Content, Derived, Identity, OpenError, SnapshotWriter, View};
use rutter_model::{FileId, Outcome, Resolution};
use rutter_repo::Output;

use crate::{IndexError, Result, build};

/// Real snapshots shrink by less than ten times, so a file that grows more than this only means to fill the disk.
const MOST_GROWTH: u64 = 100;

/// What the trailer of a snapshot holds, before the number of its format.
const MAGIC: &[u8] = b"rutter\0";
const LONGEST_TRAILER: u64 = 512;

fn portable(identity: Identity) -> Identity {
    Identity { folder: 0, ..identity }
}

/// Writes the facts of some files. Their edges and what frameworks add stay out, since an import works them out afresh.
pub(crate) fn write(view: &View, files: &[FileId], path: &Path, identity: Identity) -> Result<()> {
    let refuse = |error: io::Error| IndexError::Exchange {
        verb: "write",
        path: path.into(),
        cause: format!("{error}; name another file"),
    };
    let output = Output::at(path, "a snapshot", |file| is_snapshot(file).unwrap_or(false)).map_err(refuse)?;
    let mut plain = tempfile::tempfile()?;
    let writer = SnapshotWriter::new(Some(plain.try_clone()?), build::postings);
    let parsed = |file| Content { derived: Derived::default(), ..view.content(file) };
    files.iter().try_for_each(|&file| writer.add(view.info(file), parsed(file)))?;
    let draft = writer.draft()?;
    for file in draft.files().filter(|&file| draft.kind(file).has_facts()) {
        let outcomes = vec![Outcome::Unknown; draft.facts(file).refs().len()];
        writer.resolve(file, draft.facts(file), &Resolution { outcomes, ..Resolution::default() })?;
    }
    writer.finish(portable(identity))?;
    plain.rewind()?;
    let pack = |file: &mut File| {
        let mut packed = GzEncoder::new(file, Compression::fast());
        io::copy(&mut plain, &mut packed).and_then(|_| packed.try_finish())
    };
    output.write(pack).map_err(refuse)
}

/// Of any version.
fn is_snapshot(packed: &File) -> io::Result<bool> {
    let (mut plain, mut trailer) = (unpack(packed)?, Vec::new());
    plain.seek(SeekFrom::Start(plain.metadata()?.len().saturating_sub(LONGEST_TRAILER)))?;
    plain.read_to_end(&mut trailer)?;
    Ok(memchr::memmem::find(&trailer, MAGIC).is_some())
}

fn unpack(packed: &File) -> io::Result<File> {
    let (most, mut plain) = (packed.metadata()?.len().saturating_mul(MOST_GROWTH), tempfile::tempfile()?);
    if io::copy(&mut GzDecoder::new(packed).take(most), &mut plain)? == most {
        return Err(io::Error::other("its size is not plausible"));
    }
    Ok(plain)
}

/// The file's view, if it is sound throughout.
pub(crate) fn read(path: &Path, identity: Identity) -> Result<View> {
    let refuse = |cause: String| IndexError::Exchange { verb: "import", path: path.into(), cause };
    let unsound = |cause: String| refuse(format!("it is not a sound snapshot ({cause}); export it again"));
    let packed = File::open(path).map_err(|error| refuse(error.to_string()))?;
    let plain = unpack(&packed).map_err(|error| unsound(error.to_string()))?;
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
