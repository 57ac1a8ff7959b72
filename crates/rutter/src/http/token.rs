//! The bearer token.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use rutter_workspace::{Error, Result};

const SHORTEST: usize = 16;

pub(crate) fn random() -> io::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The token in a file, which is made if it is missing, so that clients outlast a restart.
#[expect(clippy::disallowed_methods, reason = "the file is Rutter's own, or the user names it")]
pub(crate) fn load_or_create(path: &Path) -> Result<String> {
    let failed = |why: &dyn std::fmt::Display| {
        Error::failed(format!("cannot keep the token in {}: {why}; set RUTTER_TOKEN instead", path.display()))
    };
    if !path.exists() {
        create(path).map_err(|error| failed(&error))?;
    }
    let bytes = fs::read(path).map_err(|error| failed(&error))?;
    checked(&rutter_repo::decode(bytes).map_err(|reason| failed(&reason))?, &path.display().to_string())
}

fn create(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Only its owner can read a temporary file.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", random()?)?;
    match file.persist_noclobber(&path) {
        // If another server was first, both use its token.
        Err(failure) if !path.exists() => Err(failure.error),
        _ => Ok(()),
    }
}

pub(crate) fn checked(token: &str, source: &str) -> Result<String> {
    let token = token.trim();
    if token.len() < SHORTEST || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::usage(format!(
            "the token in {source} must be at least {SHORTEST} ASCII characters with no spaces; remove it to have one made"
        )));
    }
    Ok(token.into())
}
