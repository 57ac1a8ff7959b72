//! Replacing and removing Rutter's own files while a process has them open, mapped or running.
//!
//! Windows can refuse both, but lets such a file be renamed. So there it is moved aside, and removed once that can be done.

use std::path::Path;
use std::{fs, io};

use tempfile::{Builder, TempPath};

const ASIDE: &str = "replaced-";

/// Renames `draft` to `path`. On Windows there may be no file at `path` for a moment.
pub fn replace_in_use(draft: TempPath, path: &Path) -> io::Result<()> {
    match draft.persist(path) {
        Err(failure) if cfg!(windows) && path.is_file() => replace_in_two_steps(failure.path, path),
        result => Ok(result?),
    }
}

pub fn remove_in_use(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(_) if cfg!(windows) && path.is_file() => move_aside(path).map(drop),
        result => result,
    }
}

fn replace_in_two_steps(draft: TempPath, path: &Path) -> io::Result<()> {
    let aside = move_aside(path)?;
    draft.persist(path).map_err(|failure| {
        let _ = aside.persist(path);
        failure.error
    })
}

/// Dropping the result removes the file, unless it is still in use. Then a later call does.
fn move_aside(path: &Path) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    for entry in folder.read_dir()?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(ASIDE) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(Builder::new().prefix(ASIDE).make_in(folder, |aside| fs::rename(path, aside))?.into_temp_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_steps_keep_the_old_file_for_its_reader_and_put_it_back_on_failure() {
        let folder = tempfile::tempdir().unwrap();
        let (path, left_over) = (folder.path().join("snapshot"), folder.path().join("replaced-earlier"));
        let draft = || Builder::new().tempfile_in(&folder).unwrap().into_temp_path();
        let (lost, sound) = (draft(), draft());
        for (file, text) in [(&*path, "old"), (&left_over, "older"), (&sound, "new")] {
            fs::write(file, text).unwrap();
        }
        let reader = fs::File::open(&path).unwrap();

        fs::remove_file(&lost).unwrap();
        replace_in_two_steps(lost, &path).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");

        replace_in_two_steps(sound, &path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
