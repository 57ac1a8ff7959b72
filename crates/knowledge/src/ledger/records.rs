//! Decisions that are recorded in the store, with every version kept.

use std::sync::Arc;

use rutter_memory::Origin;
use rutter_store::rusqlite::{self, Connection, params};

use super::{Error, Ledger, Result, now};
use crate::{Document, Id, Kind, Library};

const MOST_BYTES: usize = 256 * 1024;
const LONGEST_MADE_TITLE: usize = 80;

/// A recorded decision as it is now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    pub id: Id,
    pub document: Arc<Document>,
    /// The day of its last version.
    pub date: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Version {
    pub number: u32,
    pub date: String,
    /// The version that a revert brought back: 0 if it withdrew the record.
    pub restores: Option<u32>,
    id: Id,
    content: String,
}

/// What a write did, or would do.
#[derive(Debug)]
#[non_exhaustive]
pub struct Change {
    pub id: Id,
    /// The record's version afterwards.
    pub version: u32,
    /// Unified. Empty if nothing changes, and then no version is added.
    pub diff: String,
    pub is_withdrawn: bool,
    content: String,
    restores: Option<u32>,
}

impl Ledger {
    /// In the order of their ids.
    pub fn records(&mut self) -> Result<Arc<Vec<Record>>> {
        let stamp = self.stamp("knowledge_decisions", 0)?;
        if let Some((_, records)) = self.records.as_ref().filter(|(known, _)| *known == stamp) {
            return Ok(records.clone());
        }
        let latest = "seq IN (SELECT max(seq) FROM knowledge_decisions GROUP BY id) AND content != '' ORDER BY id";
        let records = self.store.read(|db| select(db, latest))?.unwrap_or_default().into_iter().map(Record::from);
        Ok(self.records.insert((stamp, Arc::new(records.collect()))).1.clone())
    }

    /// Oldest first.
    pub fn versions(&mut self, id: &Id) -> Result<Vec<Version>> {
        let mut versions = self.store.read(all)?.unwrap_or_default();
        versions.retain(|version| version.id == *id);
        Ok(versions)
    }

    /// Makes `content` the record `id`, or one `section` of it. With no id it adds a record under the next number.
    pub fn record(
        &mut self,
        library: &Library<'_>,
        id: Option<&Id>,
        section: Option<&str>,
        content: &str,
        dry_run: bool,
    ) -> Result<Change> {
        if content.len() > MOST_BYTES {
            return Err(Error::Refused(format!(
                "a decision may have {MOST_BYTES} bytes, and this has {}",
                content.len()
            )));
        }
        let content = content.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let content = rutter_secrets::mask(content.trim());
        let stated = Document::of_record(None, content.to_string()).id.filter(|_| section.is_none());
        self.change(library, dry_run, |versions| {
            let id = match (id, &stated) {
                (Some(id), Some(stated)) if id != stated => {
                    return Err(format!("`content` calls itself {stated}, not {id}"));
                }
                (Some(id), _) => id.clone(),
                (None, Some(id)) if current(versions, id).is_some() => {
                    return Err(format!(
                        "{id} exists. To change it give it as `target`; for a new record leave its id out"
                    ));
                }
                (None, stated) => stated.clone().unwrap_or_else(|| next_id(library, versions)),
            };
            let content = match (section, current(versions, &id)) {
                (Some(name), Some(old)) => {
                    Document::of_record(Some(id.clone()), old.content.clone()).with_section(name, &content)
                }
                (Some(_), None) => return Err(not_recorded(library, &id)),
                (None, _) => content.to_string(),
            };
            Ok((id, format!("{}\n", content.trim_end()), None))
        })
    }

    /// Adds a version with the text of `version`. By default that is the one before, so each revert goes further back.
    pub fn revert(&mut self, library: &Library<'_>, id: &Id, version: Option<u32>, dry_run: bool) -> Result<Change> {
        self.change(library, dry_run, |versions| {
            let own: Vec<&Version> = versions.iter().filter(|version| version.id == *id).collect();
            let last = own.last().ok_or_else(|| not_recorded(library, id))?;
            let origin =
                |number: u32| own.iter().find(|it| it.number == number).and_then(|it| it.restores).unwrap_or(number);
            let wanted = version.or_else(|| origin(last.number).checked_sub(1));
            let wanted = wanted
                .filter(|&wanted| wanted <= last.number)
                .ok_or_else(|| format!("{id} has versions 1 to {}; name one of them as `version`", last.number))?;
            let content = own.iter().find(|it| it.number == wanted).map(|it| it.content.clone());
            Ok((id.clone(), content.unwrap_or_default(), Some(origin(wanted))))
        })
    }

    /// `edit` gives the id, the new text and the version that this restores. It runs under the write lock.
    fn change(
        &mut self,
        library: &Library<'_>,
        dry_run: bool,
        edit: impl Fn(&[Version]) -> std::result::Result<(Id, String, Option<u32>), String>,
    ) -> Result<Change> {
        let plan = |versions: &[Version]| {
            let (id, content, restores) = edit(versions).map_err(Error::Refused)?;
            if id.kind() != Kind::Decision {
                return Err(Error::Refused(format!(
                    "{id} is a spec, and specs are files. Only decisions are recorded"
                )));
            }
            if file_of(library, &id).is_some() && library.record(&id).is_none() {
                return Err(Error::Refused(not_recorded(library, &id)));
            }
            Ok(Change::new(versions.iter().rfind(|version| version.id == id), id, content, restores))
        };
        if dry_run {
            return plan(&self.store.read(all)?.unwrap_or_default());
        }
        let Origin { project, worktree, commit, .. } = Origin::of(library.root);
        self.store.write(|db| {
            let change = plan(&all(db)?);
            if let Ok(Change { id, version, content, restores, diff, .. }) = &change
                && !diff.is_empty()
            {
                let row = params![id.to_string(), version, content, restores, now(), project, worktree, commit];
                db.execute("INSERT INTO knowledge_decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
            }
            Ok(change)
        })?
    }
}

impl Change {
    fn new(last: Option<&Version>, id: Id, content: String, restores: Option<u32>) -> Self {
        let (id, number, old) = last.map_or((id, 0, ""), |last| (last.id.clone(), last.number, &last.content));
        let diff: String = rutter_repo::hunks(old, &content, 2).iter().map(ToString::to_string).collect();
        Self {
            id,
            version: number + u32::from(!diff.is_empty()),
            diff,
            is_withdrawn: content.is_empty(),
            content,
            restores,
        }
    }
}

impl From<Version> for Record {
    fn from(Version { id, content, date, .. }: Version) -> Self {
        let mut document = Document::of_record(Some(id.clone()), content);
        if document.title.is_empty() {
            let bodies = document.sections.iter().flat_map(|section| document.text[section.body.clone()].lines());
            let first = bodies.map(str::trim).find(|line| line.contains(' ')).unwrap_or_default();
            let sentence = first.split(". ").next().unwrap_or(first).trim_end_matches('.');
            document.title = sentence[..sentence.floor_char_boundary(LONGEST_MADE_TITLE)].to_owned();
        }
        document.date.get_or_insert_with(|| date.clone());
        Self { id, document: Arc::new(document), date }
    }
}

fn current<'a>(versions: &'a [Version], id: &Id) -> Option<&'a Version> {
    versions.iter().rfind(|version| version.id == *id).filter(|version| !version.content.is_empty())
}

fn file_of<'a>(library: &'a Library<'_>, id: &Id) -> Option<&'a str> {
    library.with_id(id).iter().find_map(|&doc| library[doc].path.as_deref())
}

fn not_recorded(library: &Library<'_>, id: &Id) -> String {
    match file_of(library, id) {
        Some(path) => format!("{id} is the file {path}. Edit that, or record a new decision that supersedes it"),
        None => format!("{id} is not recorded. Create it with action=decision and its whole text"),
    }
}

fn next_id(library: &Library<'_>, versions: &[Version]) -> Id {
    Id::after(library.docs().filter_map(|doc| library[doc].id.as_ref()).chain(versions.iter().map(|it| &it.id)))
}

fn all(db: &Connection) -> rusqlite::Result<Vec<Version>> {
    select(db, "true ORDER BY seq")
}

fn select(db: &Connection, condition: &str) -> rusqlite::Result<Vec<Version>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT id, version, content, restores, date(made_at / 1000, 'unixepoch', 'localtime') FROM knowledge_decisions WHERE {condition}"
    ))?;
    let rows = select.query_map([], |row| {
        let (number, content, restores, date) = (row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?);
        Ok(Id::parse(&row.get::<_, String>(0)?).map(|id| Version { id, number, content, restores, date }))
    })?;
    rows.filter_map(rusqlite::Result::transpose).collect()
}
