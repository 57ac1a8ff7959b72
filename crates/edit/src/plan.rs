//! From edits as they are asked for to each file's new bytes. Nothing is written here.

use std::collections::HashSet;

use rutter_repo::{Contents, MAX_FILE_BYTES, Permissions, RepoPath, Root};
use rutter_secrets::MARKER;
use rutter_syntax::Language;

use crate::{Change, Error, Result, at, bytes, hash, symbol, syntax};

const SHORTEST_HASH: usize = 8;
const MOST_LINES_NAMED: usize = 10;

pub struct Edit {
    pub path: RepoPath,
    pub action: Action,
    /// The start of the file's [`hash`] before any of these edits.
    pub expected_hash: Option<String>,
}

pub enum Action {
    Write(String),
    Replace { search: String, replace: String },
    Symbol { name: String, content: String },
    Delete,
}

pub struct Rules<'a> {
    /// The language of a file, given its path and text.
    pub language: &'a dyn Fn(&str, &str) -> Option<&'static Language>,
    pub allow_syntax_errors: bool,
}

pub struct Plan {
    /// One for each file that ends up different.
    pub changes: Vec<Change>,
    /// A sentence for each definition that loses a decorator, which whoever edits may not have seen.
    pub dropped: Vec<String>,
}

/// A file on its way through the edits that name it.
pub(crate) struct Draft {
    path: RepoPath,
    before: Option<Contents>,
    pub(crate) old: Option<String>,
    pub(crate) new: Option<String>,
    dropped: Vec<String>,
}

/// Edits to one file apply in order, each to the result of the last.
pub fn plan(root: &Root, edits: &[Edit], rules: &Rules<'_>) -> Result<Plan> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (index, edit) in edits.iter().enumerate() {
        let refuse = |why: String| Error::Refused(format!("edits[{index}], {}: {why}", edit.path));
        let nests = |draft: &&Draft| draft.path.holds(edit.path.as_str()) || edit.path.holds(draft.path.as_str());
        let position = match drafts.iter().position(|draft| draft.path == edit.path) {
            Some(position) => position,
            None => {
                let draft = Draft::read(root, &edit.path)?;
                if let Some(other) = drafts.iter().find(nests) {
                    return Err(refuse(format!("it and {} cannot both be files", other.path)));
                }
                drafts.push(draft);
                drafts.len() - 1
            }
        };
        drafts[position].edit(edit, rules).map_err(refuse)?;
    }
    let dropped = drafts.iter().flat_map(|draft| draft.dropped.clone()).collect();
    let changes = drafts.into_iter().filter(|draft| draft.new != draft.old).map(|draft| {
        let after = draft.finish(rules).map_err(|why| Error::Refused(format!("{}: {why}", draft.path)))?;
        Ok(Change { own_folder: root.first_missing_folder(&draft.path), path: draft.path, before: draft.before, after })
    });
    Ok(Plan { changes: changes.collect::<Result<_>>()?, dropped })
}

impl Draft {
    pub(crate) fn read(root: &Root, path: &RepoPath) -> Result<Self> {
        let before = root.read_for_edit(path).map_err(at(path))?;
        // Renaming over it would succeed, against its owner's wish.
        if before.as_ref().and_then(|contents| contents.permissions.mode).is_some_and(|mode| mode & 0o222 == 0) {
            return Err(Error::Refused(format!("cannot change {path}: it is read-only")));
        }
        let old = bytes(&before).map(|bytes| rutter_repo::decode(bytes.into())).transpose().map_err(at(path))?;
        Ok(Self { path: path.clone(), before, new: old.clone(), old, dropped: Vec::new() })
    }

    fn edit(&mut self, edit: &Edit, rules: &Rules<'_>) -> Result<(), String> {
        edit.expected_hash.as_deref().map(|expected| self.check_hash(expected)).transpose()?;
        // The file's own line ends are put back when it is encoded. A new file is saved as it is given.
        let plain = |text: &str| match self.before {
            Some(_) => text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            None => text.to_owned(),
        };
        self.new = match (&edit.action, &self.new) {
            (Action::Write(content), _) => Some(plain(content)),
            (_, None) => return Err("there is no such file; to create it, give `content` alone".into()),
            (Action::Delete, _) => None,
            (Action::Replace { search, replace }, Some(text)) => {
                Some(replace_once(text, &plain(search), &plain(replace))?)
            }
            (Action::Symbol { name, content }, Some(text)) => {
                let language = (rules.language)(self.path.as_str(), text);
                let language = language.ok_or("it is in no language that Rutter reads; use `search` and `replace`")?;
                self.check_size(content)?;
                let replaced = symbol::replace(language, text, name, &plain(content))?;
                if !replaced.dropped.is_empty() {
                    self.dropped.push(format!("{}: {name} no longer has {}", self.path, replaced.dropped.join(", ")));
                }
                Some(replaced.text)
            }
        };
        self.check_size(self.new.as_deref().unwrap_or_default())
    }

    /// Before anything is parsed or compared, which takes many times the text's own memory.
    fn check_size(&self, text: &str) -> Result<(), String> {
        // In an old encoding a file is shorter than its text.
        let saved =
            self.old.as_ref().zip(bytes(&self.before)).map(|(old, bytes)| old.len().saturating_sub(bytes.len()));
        within_limit(text.len().saturating_sub(saved.unwrap_or(0)))
    }

    fn check_hash(&self, expected: &str) -> Result<(), String> {
        let expected = expected.trim().trim_start_matches("sha256:").to_lowercase();
        match bytes(&self.before).map(hash) {
            _ if expected.len() < SHORTEST_HASH => {
                Err(format!("`expected_hash` must be at least {SHORTEST_HASH} hex digits of the file's SHA-256"))
            }
            Some(actual) if actual.starts_with(&expected) => Ok(()),
            Some(actual) => {
                Err(format!("`expected_hash` is stale: the file's SHA-256 is now {actual:.16}; read it again"))
            }
            None => Err("`expected_hash` is stale: the file does not exist".into()),
        }
    }

    pub(crate) fn finish(&self, rules: &Rules<'_>) -> Result<Option<Contents>, String> {
        let Some(new) = &self.new else { return Ok(None) };
        let old = self.old.as_deref();
        let known: HashSet<&str> =
            old.unwrap_or_default().lines().filter(|line| line.contains(MARKER)).map(str::trim).collect();
        if let Some(index) = new.lines().position(|line| line.contains(MARKER) && !known.contains(line.trim())) {
            return Err(format!(
                "line {} would hold the marker of a masked secret, in the place of the secret. Leave that text as it \
                 is, by using `search` and `replace` on what is around it",
                index + 1
            ));
        }
        if !rules.allow_syntax_errors {
            syntax::check(self.path.as_str(), (rules.language)(self.path.as_str(), new), old, new)?;
        }
        let contents = match &self.before {
            Some(Contents { bytes, permissions }) => Contents {
                bytes: rutter_repo::encode_like(bytes, new).map_err(|error| error.to_string())?,
                permissions: permissions.clone(),
            },
            None => Contents { bytes: new.clone().into_bytes(), permissions: Permissions::default() },
        };
        within_limit(contents.bytes.len())?;
        rutter_repo::decode(contents.bytes.clone()).map_err(|reason| format!("it would be {reason}"))?;
        Ok(Some(contents))
    }
}

fn within_limit(bytes: usize) -> Result<(), String> {
    if bytes as u64 > MAX_FILE_BYTES {
        return Err(format!("it would be over the file size limit of {MAX_FILE_BYTES} bytes"));
    }
    Ok(())
}

fn replace_once(text: &str, search: &str, replace: &str) -> Result<String, String> {
    let first_char = search.chars().next().ok_or("`search` is empty")?.len_utf8();
    // Overlapping matches count: "aa" is not unique in "aaa".
    let next = |&at: &usize| Some(at + first_char + text[at + first_char..].find(search)?);
    let found: Vec<usize> = std::iter::successors(text.find(search), next).take(MOST_LINES_NAMED).collect();
    let line_of = |at: usize| text[..at].matches('\n').count() + 1;
    match found[..] {
        [at] => Ok([&text[..at], replace, &text[at + search.len()..]].concat()),
        [] if search.contains(MARKER) => {
            Err("`search` holds the marker of a masked secret, which is not in the file; search for text beside it"
                .into())
        }
        [] => {
            let first = search.lines().map(str::trim).find(|line| !line.is_empty());
            let near = first
                .and_then(|line| text.find(line))
                .map(|at| format!(" (its first line is on line {})", line_of(at)));
            Err(format!(
                "`search` is not in the file{}; it must match exactly, spaces included",
                near.unwrap_or_default()
            ))
        }
        _ => {
            let lines: Vec<String> = found.into_iter().map(|at| line_of(at).to_string()).collect();
            Err(format!(
                "`search` is not unique: it is on lines {}; include more of the text around it",
                lines.join(", ")
            ))
        }
    }
}
