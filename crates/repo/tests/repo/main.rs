//! Real folders, judged by real git.

#![allow(clippy::disallowed_methods, reason = "tests make files and run git")]

mod access;
mod against_git;
mod changes;
mod walking;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use rutter_repo::{Patterns, RepoPath, Root, Walk, Walker};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn path(&self, inner: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(inner)
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn git(&self, words: &str) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
        let output =
            Command::new("git").args(identity).args(words.split(' ')).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn root(&self, inner: &str) -> Root {
        Root::open(&self.path(inner)).unwrap()
    }

    fn walker(&self) -> Walker {
        walker(&self.path(""), Patterns::default())
    }
}

fn walker(root: &Path, patterns: Patterns) -> Walker {
    Walker::new(Arc::new(Root::open(root).unwrap()), patterns)
}

fn path(text: &str) -> RepoPath {
    RepoPath::new(text).unwrap()
}

fn files(walker: &Walker) -> Vec<String> {
    paths(&walker.walk(&RepoPath::root(), &()))
}

fn paths(walk: &Walk) -> Vec<String> {
    walk.files.iter().map(|file| file.path.to_string()).collect()
}

fn why_not(walker: &Walker, file: &str) -> String {
    let skipped = walker.check(&path(file)).unwrap_err();
    format!("{} is {}", skipped.path, skipped.reason)
}
