//! Notes as JSON lines that a team can commit and merge.
//!
//! A line holds nothing that differs between machines. Of two lines with one id the later update wins,
//! so a merge that keeps both sides is always right.

use rustc_hash::FxHashMap;
use rutter_store::rusqlite::{self, Connection};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::remember::check_confidence;
use crate::shelf::{anchors, notes};
use crate::{
    Anchor, Error, Fact, Memory, Note, NoteType, Origin, Result, Scope, Time, Version, graph, summary, wording,
};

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
        let mut lines = Vec::<Line>::new();
        let mut places = FxHashMap::default();
        for (number, text) in (1..).zip(text.lines()) {
            // Files that were joined have a byte order mark in the middle.
            let text = text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() {
                continue;
            }
            let line = Line::parse(text).map_err(|problem| Error::BadLine { line: number, problem })?;
            let place = *places.entry(line.id.clone()).or_insert(lines.len());
            match lines.get_mut(place) {
                Some(twin) if twin.updated_at <= line.updated_at => *twin = line,
                Some(_) => {}
                None => lines.push(line),
            }
        }
        self.write(scope, |db| {
            let mut counts = Imported::default();
            lines.into_iter().try_for_each(|line| merge(db, scope, line, origin, &mut counts))?;
            Ok(Ok(counts))
        })
    }
}

fn merge(
    db: &Connection,
    scope: Scope,
    mut line: Line,
    origin: &Origin,
    counts: &mut Imported,
) -> rusqlite::Result<()> {
    let bound = std::mem::take(&mut line.anchors);
    let Some(ours) = notes::get(db, scope, &line.id)? else {
        *if line.deleted { &mut counts.deleted } else { &mut counts.added } += 1;
        let mut note = line.into_note(scope, Time::now());
        notes::put(db, &mut note)?;
        notes::set_origin(db, &note, origin)?;
        return if bound.is_empty() { Ok(()) } else { anchors::replace(db, note.seq, &bound) };
    };
    let is_undated = line.updated_at.is_none();
    let mut theirs = line.into_note(scope, ours.created_at);
    // A line that someone has marked as deleted by hand means it, whatever has happened to the note since.
    if is_undated && !theirs.is_live() && ours.is_live() {
        theirs.updated_at = theirs.updated_at.max(ours.updated_at);
    }
    // On a tie the file wins, since only an edit by hand can make one.
    let as_line = |note, anchors| Line::of(note, anchors).to_json();
    if theirs.updated_at < ours.updated_at
        || as_line(&theirs, bound.clone()) == as_line(&ours, anchors::of(db, ours.seq)?)
    {
        counts.unchanged += 1;
        return Ok(());
    }
    let mut note = if theirs.is_live() {
        counts.updated += 1;
        let mut history = ours.history.clone();
        let is_rewritten = theirs.content != ours.content;
        if is_rewritten && !ours.is_erased() && !ours.extracted {
            history.push(Version { content: ours.content.clone(), until: theirs.updated_at });
        }
        anchors::replace(db, ours.seq, &bound)?;
        Note { history, imported: ours.imported || is_rewritten, folded_into: ours.folded_into.clone(), ..theirs }
    } else {
        counts.deleted += 1;
        // Our copy goes to the bin, so that someone else's deletion can be undone too.
        Note { updated_at: theirs.updated_at, deleted_at: ours.deleted_at.or(Some(Time::now())), ..ours.clone() }
    };
    notes::put(db, &mut note)?;
    summary::withdraw(db, &ours, if note.is_in_force() { &note.content } else { "" })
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
            anchors,
            tier: (note.tier != note.kind.tier()).then_some(note.tier),
            confidence: (note.confidence != 1.0).then_some(note.confidence),
            repeats: note.repeats,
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
