//! Notes as JSON lines that a team can commit and merge.
//!
//! A line holds nothing that differs between machines. Lines with one id are merged as a note here is with one of
//! them, so a merge of two files that keeps both sides is always right.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::merge::{Outcome, merge};
use crate::remember::check_confidence;
use crate::sql::{anchors, notes};
use crate::{Anchor, Error, Fact, Memory, Note, NoteType, Origin, Result, Scope, Time, Version, graph, wording};

/// Fields that it does not know are passed over, since a later release may have written them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Line {
    id: String,
    #[serde(skip_serializing_if = "is_default")]
    content: String,
    #[serde(skip_serializing_if = "is_default")]
    memory_type: Option<NoteType>,
    created_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    session: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    entities: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    facts: Vec<Fact>,
    #[serde(skip_serializing_if = "is_default")]
    anchors: Vec<Anchor>,
    #[serde(skip_serializing_if = "is_default")]
    tier: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    confidence: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    repeats: u32,
    #[serde(skip_serializing_if = "is_default")]
    updated_at: Option<Time>,
    /// The hashes of what it said before, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    corrects: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    superseded_by: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    extracted: bool,
    #[serde(skip_serializing_if = "is_default")]
    deprecated: bool,
    #[serde(skip_serializing_if = "is_default")]
    deleted: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    pub added: usize,
    pub updated: usize,
    pub deleted: usize,
    /// Here already, as they are or in a later state.
    pub unchanged: usize,
    /// For each note that was corrected in two ways, its id and that of the note with the other text.
    pub rivals: Vec<(String, String)>,
}

impl Memory {
    /// Every note but private ones, oldest first. A deleted note gives its id and dates alone.
    pub fn export(&mut self, scope: Scope) -> Result<String> {
        self.refresh()?;
        let lines = self.store(scope)?.read(|db| {
            let shared = notes::select(db, scope, "holder IS NULL ORDER BY created_at, seq", [])?;
            shared.iter().map(|note| Ok(Line::of(note, anchors::of(db, note.seq)?).to_json() + "\n")).collect()
        })?;
        Ok(lines.unwrap_or_default())
    }

    /// Takes all of `text` or none of it. Importing it again changes nothing.
    pub fn import(&mut self, scope: Scope, text: &str, origin: &Origin) -> Result<Imported> {
        let mut notes = Vec::<Vec<Line>>::new();
        let mut places = FxHashMap::default();
        for (number, text) in (1..).zip(text.lines()) {
            // Files that were joined have a byte order mark in the middle.
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            let line = Line::parse(text).map_err(|problem| Error::BadLine { line: number, problem })?;
            let place = *places.entry(line.id.clone()).or_insert(notes.len());
            notes.resize_with(notes.len().max(place + 1), Vec::new);
            notes[place].push(line);
        }
        self.write(scope, |db| {
            let mut counts = Imported::default();
            for lines in notes {
                let (id, mut outcome) = (lines[0].id.clone(), Outcome::Unchanged);
                for mut line in in_order(lines) {
                    let ours = notes::get(db, scope, &id)?;
                    let (bound, is_undated) = (std::mem::take(&mut line.anchors), line.updated_at.is_none());
                    let mut theirs = line.into_note(scope, ours.as_ref().map_or_else(Time::now, |it| it.created_at));
                    // A line that someone has marked as deleted by hand means it, whatever has happened to the note since.
                    if let Some(ours) = ours.filter(|ours| is_undated && !theirs.is_live() && ours.is_live()) {
                        theirs.updated_at = theirs.updated_at.max(ours.updated_at);
                    }
                    let merged = merge(db, theirs, &bound, origin)?;
                    if let Outcome::Forked(rival) = &merged {
                        counts.rivals.push((id.clone(), rival.clone()));
                    }
                    outcome = outcome.max(merged);
                }
                *match outcome {
                    Outcome::Unchanged => &mut counts.unchanged,
                    Outcome::Updated | Outcome::Forked(_) => &mut counts.updated,
                    Outcome::Deleted => &mut counts.deleted,
                    Outcome::Added => &mut counts.added,
                } += 1;
            }
            Ok(Ok(counts))
        })
    }
}

/// The lines of one note that count, oldest first. Of two from one moment the last does, and a deletion ends all before it.
fn in_order(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by_key(|line| line.updated_at);
    lines.reverse();
    lines.dedup_by_key(|line| line.updated_at);
    let since_deletion = lines.iter().position(|line| line.deleted).map_or(lines.len(), |place| place.max(1));
    lines.truncate(since_deletion);
    lines.reverse();
    lines
}

/// Whether an export would say the same of two notes, their past aside.
pub(crate) fn read_alike(a: (&Note, &[Anchor]), b: (&Note, &[Anchor])) -> bool {
    let [a, b] = [a, b].map(|(note, anchors)| Line { corrects: Vec::new(), ..Line::of(note, anchors.to_vec()) });
    a.to_json() == b.to_json()
}

impl Line {
    fn of(note: &Note, anchors: Vec<Anchor>) -> Self {
        let updated_at = (note.updated_at != note.created_at || !note.is_live()).then_some(note.updated_at);
        let stub = Self { id: note.id.clone(), created_at: Some(note.created_at), updated_at, ..Self::default() };
        if !note.is_live() {
            return Self { deleted: true, ..stub };
        }
        Self {
            content: note.content.clone(),
            memory_type: Some(note.kind),
            session: Some(note.session.clone()),
            entities: Some(note.entities.clone()),
            facts: note.facts.clone(),
            anchors: anchors.into_iter().map(Anchor::without_restamp).collect(),
            tier: (note.tier != note.kind.tier()).then_some(note.tier),
            confidence: (note.confidence != 1.0).then_some(note.confidence),
            repeats: note.repeats,
            corrects: note.history.iter().filter_map(|version| version.hash).collect(),
            superseded_by: note.superseded_by.clone(),
            extracted: note.extracted,
            deprecated: note.deprecated,
            ..stub
        }
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data has a JSON form")
    }

    fn parse(text: &str) -> Result<Self, String> {
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| text.starts_with(marker)) {
            return Err("this is a merge conflict marker. Delete the markers and keep both sides".into());
        }
        let problem = match serde_json::from_str(text) {
            Ok(Value::Object(fields)) => return Self::from_fields(fields),
            Ok(_) => "this is not an object".into(),
            Err(error) => format!("the JSON breaks off or is wrong at column {}", error.column()),
        };
        Err(format!("{problem}. Each line must be one note, such as {{\"id\": \"a1\", \"content\": \"...\"}}"))
    }

    fn from_fields(mut fields: serde_json::Map<String, Value>) -> Result<Self, String> {
        // As other programs write them: null or "" for unset, numbers for names and the reverse, and types in capitals.
        fields.retain(|_, value| !value.is_null() && value != "");
        for (name, value) in &mut fields {
            match (name.as_str(), &*value) {
                ("id" | "session", Value::Number(number)) => *value = number.to_string().into(),
                ("memory_type", Value::String(kind)) => *value = kind.trim().to_lowercase().into(),
                ("confidence", Value::String(text)) => {
                    *value = text.trim().parse().map_or_else(|_| value.clone(), Value::Number);
                }
                _ => {}
            }
        }
        let mut line: Self =
            serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| error.to_string())?;
        if line.content.len() > wording::MAX_BYTES {
            return Err(Error::TooLong(line.content.len()).to_string());
        }
        line.content = wording::clean(&line.content);
        if line.content.is_empty() && (!line.deleted || line.id.is_empty()) {
            return Err("`content` is missing or empty".into());
        }
        if line.id.is_empty() {
            let identity = format!("{:?} {}", line.created_at.map(|time| time.0), line.content);
            line.id = format!("i-{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()));
        }
        line.confidence.map(check_confidence).transpose()?;
        if let Some(tier) = line.tier.filter(|&tier| tier > 3) {
            return Err(format!("tier must be from 0 to 3, not {tier}"));
        }
        let (entities, facts) = graph::clean(line.entities.as_deref().unwrap_or_default(), &line.facts)?;
        Ok(Self { entities: Some(entities), facts, ..line })
    }

    fn into_note(self, scope: Scope, undated: Time) -> Note {
        let created_at = self.created_at.unwrap_or(undated);
        let updated_at = self.updated_at.unwrap_or(created_at);
        let stub = Note { id: self.id, scope, created_at, updated_at, imported: true, ..Note::default() };
        if self.deleted {
            return Note { deleted_at: Some(updated_at), ..stub };
        }
        let kind = self.memory_type.unwrap_or_default();
        Note {
            content: self.content,
            kind,
            tier: self.tier.unwrap_or(kind.tier()),
            confidence: self.confidence.unwrap_or(1.0),
            repeats: self.repeats,
            history: self.corrects.into_iter().map(|hash| Version::known_by(hash, updated_at)).collect(),
            session: self.session.unwrap_or_default(),
            entities: self.entities.unwrap_or_default(),
            facts: self.facts,
            superseded_by: self.superseded_by,
            extracted: self.extracted,
            deprecated: self.deprecated,
            ..stub
        }
    }
}
