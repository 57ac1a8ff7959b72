//! Getting the model's files into their folder. A file has its final name only once its hash is right.

#![allow(clippy::disallowed_methods, reason = "the model lies in no root")]

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use super::Failure;
use crate::{Error, http};

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2/resolve/main";
/// Tries in a row that may bring no new byte.
const TRIES: u32 = 3;

pub(super) struct Part {
    /// Its path in the repository.
    source: &'static str,
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

pub(super) const WEIGHTS: Part = Part {
    source: "onnx/model_quantized.onnx",
    name: "model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

pub(super) const VOCABULARY: Part = Part {
    source: "vocab.txt",
    name: "vocab.txt",
    bytes: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

pub const DOWNLOAD_BYTES: u64 = VOCABULARY.bytes + WEIGHTS.bytes;

/// Cheap enough for every call. The hashes are checked when the model is loaded.
pub(super) fn is_installed(folder: &Path) -> bool {
    [WEIGHTS, VOCABULARY].iter().all(|part| folder.join(part.name).is_file())
}

/// Fetches what is missing or damaged from a Hugging Face `hub`, going on from where an earlier try stopped.
///
/// `progress` hears how many of the [`DOWNLOAD_BYTES`] are there.
pub fn download_model(hub: &str, folder: &Path, progress: &mut dyn FnMut(u64)) -> Result<(), Error> {
    let mut done = 0;
    let result = install(folder, &[VOCABULARY, WEIGHTS], |part, file| {
        let url = format!("{}/{REPOSITORY}/{}", hub.trim_end_matches('/'), part.source);
        part.download(&url, file, &mut |bytes| progress(done + bytes))?;
        done += part.bytes;
        Ok(())
    });
    result.map_err(|cause| {
        Error(format!(
            "cannot install the model from {}: {cause}. Run this again to go on, or fetch {} and {} \
             of {REPOSITORY} another way and pass their folder with --from",
            http::printable(hub),
            WEIGHTS.source,
            VOCABULARY.source
        ))
    })
}

/// Installs from a copy of the model's repository, or from a folder that holds its two files.
pub fn copy_model(from: &Path, folder: &Path) -> Result<(), Error> {
    let result = install(folder, &[VOCABULARY, WEIGHTS], |part, file| {
        let found = [part.source, part.name].iter().find_map(|name| fs::read(from.join(name)).ok());
        let found = found.or_else(|| vocabulary_of_tokenizer(from).filter(|_| part.name == VOCABULARY.name));
        file.set_len(0)?;
        Ok(file.write_all(&found.ok_or_else(|| format!("it has no readable {}", part.name))?)?)
    });
    result.map_err(|cause| {
        Error(format!(
            "cannot install the model from {}: {cause}. It needs {} and {} of {REPOSITORY}",
            from.display(),
            WEIGHTS.source,
            VOCABULARY.source
        ))
    })
}

/// Many copies of the model have `tokenizer.json` alone, which lists the same pieces.
fn vocabulary_of_tokenizer(folder: &Path) -> Option<Vec<u8>> {
    let tokenizer: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("tokenizer.json")).ok()?).ok()?;
    let mut pieces: Vec<_> = tokenizer["model"]["vocab"].as_object()?.iter().collect();
    pieces.sort_by_key(|(_, id)| id.as_u64());
    Some(pieces.into_iter().flat_map(|(piece, _)| piece.bytes().chain([b'\n'])).collect())
}

/// `fill` completes a partial file, whose cursor is at its start.
fn install(
    folder: &Path,
    parts: &[Part],
    mut fill: impl FnMut(&Part, &mut File) -> Result<(), Failure>,
) -> Result<(), Failure> {
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join("install.lock"))?;
    lock.lock()?;
    for part in parts.iter().filter(|part| part.read(folder).is_err()) {
        let partial = folder.join(format!("{}.partial", part.name));
        let mut file = File::options().write(true).create(true).truncate(false).open(&partial)?;
        fill(part, &mut file)?;
        file.sync_all()?;
        drop(file);
        if let Err(mismatch) = part.verify(&fs::read(&partial)?) {
            fs::remove_file(partial)?;
            return Err(mismatch);
        }
        fs::rename(partial, folder.join(part.name))?;
    }
    Ok(())
}

impl Part {
    pub(super) fn read(&self, folder: &Path) -> Result<Vec<u8>, Failure> {
        let bytes = fs::read(folder.join(self.name)).map_err(|error| format!("{}: {error}", self.name))?;
        self.verify(&bytes).map(|()| bytes)
    }

    fn verify(&self, bytes: &[u8]) -> Result<(), Failure> {
        let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
        let found: String = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        if found == self.sha256 {
            return Ok(());
        }
        Err(format!("{} has SHA-256 {found}, not {}", self.name, self.sha256).into())
    }

    fn download(&self, url: &str, file: &mut File, progress: &mut dyn FnMut(u64)) -> Result<(), Failure> {
        // The limit on the body ends a stalled connection. A slow one just goes on in the next try.
        let wait = Some(Duration::from_secs(60));
        let agent = http::settings(url).timeout_recv_response(wait).timeout_recv_body(wait).build().new_agent();
        let (mut best, mut fruitless) = (file.metadata()?.len(), 0);
        loop {
            let Err(cause) = self.download_rest(&agent, url, file, progress) else { return Ok(()) };
            let now = file.metadata()?.len();
            fruitless = if now > best { 0 } else { fruitless + 1 };
            best = best.max(now);
            if fruitless == TRIES {
                return Err(cause);
            }
        }
    }

    fn download_rest(
        &self,
        agent: &ureq::Agent,
        url: &str,
        file: &mut File,
        progress: &mut dyn FnMut(u64),
    ) -> Result<(), Failure> {
        let mut have = file.seek(std::io::SeekFrom::End(0))?;
        if have >= self.bytes {
            return Ok(());
        }
        let request = agent.get(url);
        let response = if have > 0 { request.header("Range", format!("bytes={have}-")) } else { request }.call()?;
        match response.status().as_u16() {
            206 => {}
            200 => {
                file.set_len(0)?;
                file.rewind()?;
                have = 0;
            }
            _ => return Err(format!("it answered {} for {}", response.status(), self.source).into()),
        }
        let mut body = response.into_body().into_reader().take(self.bytes - have);
        let mut buffer = vec![0; 1 << 16];
        loop {
            progress(have);
            match body.read(&mut buffer)? {
                0 => return Ok(()),
                count => {
                    file.write_all(&buffer[..count])?;
                    have += count as u64;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mock::{Reply, Server};

    const ABC: Part = Part {
        source: "abc",
        name: "abc",
        bytes: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    };

    fn fetch(server: &Server, folder: &Path) -> Result<(), String> {
        let result = install(folder, &[ABC], |part, file| part.download(&server.url, file, &mut |_| {}));
        result.map_err(|error| error.to_string())
    }

    #[test]
    fn an_interrupted_download_goes_on_where_it_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let failing = Server::new(|turn, _| if turn == 0 { Reply::cut("abc", 1) } else { Reply::new(503, "") });
        assert!(fetch(&failing, folder.path()).unwrap_err().contains("503"));
        assert!(!folder.path().join("abc").exists());

        let server = Server::new(|_, _| Reply::new(206, "bc"));
        fetch(&server, folder.path()).unwrap();
        fetch(&server, folder.path()).unwrap();
        assert_eq!(fs::read(folder.path().join("abc")).unwrap(), b"abc");
        let [request] = &server.requests()[..] else { panic!("an installed file was fetched again") };
        assert!(request.head.contains("range: bytes=1-"));
    }

    #[test]
    fn a_server_without_ranges_starts_the_file_again() {
        let folder = tempfile::tempdir().unwrap();
        let server = Server::new(|turn, _| if turn == 0 { Reply::cut("abc", 2) } else { Reply::new(200, "abc") });
        fetch(&server, folder.path()).unwrap();
        assert_eq!(fs::read(folder.path().join("abc")).unwrap(), b"abc");
    }

    #[test]
    fn a_wrong_file_is_not_kept() {
        let folder = tempfile::tempdir().unwrap();
        assert!(fetch(&Server::new(|_, _| Reply::new(200, "abd")), folder.path()).unwrap_err().contains("SHA-256"));
        assert!(!folder.path().join("abc").exists() && !folder.path().join("abc.partial").exists());
    }

    #[test]
    fn a_folder_without_the_model_is_named() {
        let (from, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        assert!(copy_model(from.path(), folder.path()).unwrap_err().to_string().contains("no readable vocab.txt"));
        assert!(!is_installed(folder.path()));
    }
}
