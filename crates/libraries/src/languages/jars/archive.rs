//! The source files in one jar.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};
use rutter_repo::{MAX_FILE_BYTES, Reason};
use rutter_resolve::paths;

pub(super) struct Archive {
    zip: ZipArchive<FileReader>,
    /// By their packages and paths.
    files: BTreeMap<(String, String), (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl Archive {
    pub(super) fn open(file: File) -> Result<Self, rawzip::Error> {
        let (mut buffer, mut files) = (vec![0; rawzip::RECOMMENDED_BUFFER_SIZE], BTreeMap::new());
        let zip = ZipArchive::from_file(file, &mut buffer)?;
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry()? {
            let path = String::from(entry.file_path().try_normalize()?);
            if [".java", ".kt", ".scala"].iter().any(|it| path.ends_with(it)) && !path.ends_with("-info.java") {
                files.insert((namespace_of(&path), path), (entry.wayfinder(), entry.compression_method()));
            }
        }
        Ok(Self { zip, files })
    }

    pub(super) fn files(&self, namespace: &str) -> Vec<String> {
        let from = self.files.range((namespace.to_owned(), String::new())..).map(|(key, _)| key);
        from.take_while(|key| key.0 == namespace).map(|key| key.1.clone()).collect()
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.files.contains_key(&(namespace_of(path), path.into()))
    }

    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, Reason> {
        let &(place, method) = self.files.get(&(namespace_of(path), path.into())).ok_or(Reason::Missing)?;
        let (entry, mut bytes) = (self.zip.get_entry(place).map_err(io::Error::other)?, Vec::new());
        let reader: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.reader()),
            _ => Box::new(DeflateDecoder::new(entry.reader())),
        };
        let size = entry.verifying_reader(reader).take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
        if size > MAX_FILE_BYTES { Err(Reason::Oversized(size)) } else { Ok(bytes) }
    }
}

/// Kotlin's multiplatform jars have a folder for each platform above the packages.
pub(super) fn namespace_of(path: &str) -> String {
    let folder = paths::folder(path);
    folder
        .split_once('/')
        .filter(|(first, _)| first.ends_with("Main"))
        .map_or(folder, |(_, rest)| rest)
        .replace('/', ".")
}
