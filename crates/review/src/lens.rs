//! The instructions by which a model reviews.

use std::path::Path;
use std::{fs, io};

const DEFAULT: &str = "universal-auditor-general-v3";
const LARGEST: u64 = 256 * 1024;

macro_rules! shipped {
    ($($id:literal),*) => { [$(($id, include_str!(concat!("../lenses/", $id, ".md")))),*] };
}

const SHIPPED: [(&str, &str); 4] = shipped!(
    "universal-auditor-general-v3",
    "cybersec-auditor-general-v2.0",
    "performance-reliability-auditor-v2.0",
    "design-audit-director-v2.0"
);

#[derive(Clone, Debug)]
pub struct Lens {
    pub id: String,
    pub title: String,
    pub text: String,
}

impl Lens {
    /// The default first.
    pub fn shipped() -> Vec<Self> {
        SHIPPED.iter().map(|(id, text)| Self::new(id, text)).collect()
    }

    /// Each `*.md` in a folder, by name, except that one with the default's id is first. `decode` gives a file's text.
    #[allow(clippy::disallowed_methods)] // The user's settings name the folder.
    pub fn in_folder(folder: &Path, decode: impl Fn(Vec<u8>) -> Option<String>) -> io::Result<Vec<Self>> {
        let mut lenses = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, is_file) = (entry.path(), entry.file_type()?.is_file());
            let id = path.file_stem().and_then(|stem| stem.to_str()).filter(|id| !id.starts_with('.'));
            let is_markdown = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
            // A link could lead from a project's own folder of lenses to any file.
            let Some(id) = id.filter(|_| is_markdown && is_file) else { continue };
            let text = if entry.metadata()?.len() <= LARGEST { decode(fs::read(&path)?) } else { None };
            let unfit = || io::Error::other(format!("{id}.md is not text of at most {} KiB", LARGEST / 1024));
            lenses.push(Self::new(id, &text.ok_or_else(unfit)?));
        }
        lenses.sort_by(|a, b| (a.id != DEFAULT, &a.id).cmp(&(b.id != DEFAULT, &b.id)));
        Ok(lenses)
    }

    fn new(id: &str, text: &str) -> Self {
        let lines: Vec<&str> = text.lines().map(str::trim).chain([""]).collect();
        let heading = |pair: &[&str]| match pair[0].strip_prefix('#') {
            Some(rest) => Some(rest.trim_matches('#').trim().to_owned()),
            None => pair[1].starts_with("===").then(|| pair[0].to_owned()),
        };
        let title = lines.windows(2).filter_map(heading).find(|title| !title.is_empty());
        Self { id: id.to_owned(), title: title.unwrap_or_else(|| id.to_owned()), text: text.trim().to_owned() }
    }
}
