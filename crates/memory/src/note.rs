//! What a note is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Note {
    pub id: String,
    pub scope: Scope,
    /// Empty once the note is erased.
    pub content: String,
    pub kind: NoteType,
    /// 0 working; 1 facts, decisions and session summaries; 2 preferences and epoch summaries; 3 core.
    pub tier: u8,
    pub confidence: f64,
    /// How often it was stored again.
    pub repeats: u32,
    pub created_at: Time,
    pub updated_at: Time,
    pub(crate) deleted_at: Option<Time>,
    pub session: String,
    pub entities: Vec<String>,
    pub facts: Vec<Fact>,
    /// What it said before each correction, oldest first.
    pub history: Vec<Version>,
    pub deprecated: bool,
    /// Its text came from a file, so someone else may have written it.
    pub imported: bool,
    pub superseded_by: Option<String>,
    /// The summary that stands for it, unless that has been deleted.
    pub(crate) folded_into: Option<String>,
    pub(crate) extracted: bool,
    pub(crate) holder: Option<String>,
    pub(crate) seq: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Project,
    User,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NoteType {
    #[default]
    Fact,
    Preference,
    Event,
    Summary,
    Core,
    Decision,
}

/// A relation of the knowledge graph. It has its note's confidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub subject: String,
    pub predicate: String,
    pub object: String,
    /// Whether a new object ends this one. If unsaid, it goes by the predicate's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub single_valued: Option<bool>,
    /// When it began to hold, if that is not when its note was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// Empty for a wording that only others had.
    pub content: String,
    pub until: Time,
    /// What exports say of it, so that an import knows which of two texts corrects the other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hash: Option<u32>,
    /// What replaced it came from elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) ended_elsewhere: bool,
}

impl Version {
    pub(crate) fn known_by(hash: u32, until: Time) -> Self {
        Self { content: String::new(), until, hash: Some(hash), ended_elsewhere: true }
    }

    pub(crate) fn hash(&self) -> u32 {
        self.hash.unwrap_or_else(|| text_hash(&self.content))
    }
}

/// Exports hold it, so it must not change.
pub(crate) fn text_hash(text: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32
}

impl NoteType {
    const ALL: [Self; 6] = [Self::Fact, Self::Preference, Self::Event, Self::Summary, Self::Core, Self::Decision];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fact => "fact",
            Self::Preference => "preference",
            Self::Event => "event",
            Self::Summary => "summary",
            Self::Core => "core",
            Self::Decision => "decision",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.as_str().eq_ignore_ascii_case(name))
    }

    pub(crate) fn tier(self) -> u8 {
        match self {
            Self::Event => 0,
            Self::Fact | Self::Decision | Self::Summary => 1,
            Self::Preference => 2,
            Self::Core => 3,
        }
    }
}

impl Note {
    pub(crate) fn new(scope: Scope, kind: NoteType, content: String, session: &str) -> Self {
        let now = Time::now();
        Self {
            id: new_id(now),
            scope,
            content,
            kind,
            tier: kind.tier(),
            confidence: 1.0,
            created_at: now,
            updated_at: now,
            session: session.to_owned(),
            ..Self::default()
        }
    }

    /// Neither in the bin nor erased.
    pub fn is_live(&self) -> bool {
        self.deleted_at.is_none()
    }

    /// Live and not superseded: what searches and briefings draw on.
    pub fn is_in_force(&self) -> bool {
        self.is_live() && self.superseded_by.is_none()
    }

    /// Whether it is working memory that only its own session sees.
    pub fn is_private(&self) -> bool {
        self.holder.is_some()
    }

    pub(crate) fn is_erased(&self) -> bool {
        self.content.is_empty()
    }

    /// Gives it another text, and keeps the old one as history.
    pub(crate) fn reword(&mut self, text: String, until: Time, is_from_elsewhere: bool) {
        let content = std::mem::replace(&mut self.content, text);
        self.history.push(Version { content, until, hash: None, ended_elsewhere: is_from_elsewhere });
        self.history.iter_mut().for_each(|version| version.hash = Some(version.hash()));
    }

    /// Marks a change that must win over this note's earlier exports, even if the clock has gone back.
    pub(crate) fn touch(&mut self) {
        self.updated_at = Time::now().max(Time(self.updated_at.0.saturating_add(1)));
    }

    /// Oldest first.
    pub(crate) fn age_key(&self) -> (Time, i64) {
        (self.created_at, self.seq)
    }
}

/// Sorts by time, and ends in chance so that two machines do not make the same one.
pub(crate) fn new_id(time: Time) -> String {
    const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let chance = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), time.0);
    let bits = u128::from(time.0.unsigned_abs()) << 20 | u128::from(chance & 0xf_ffff);
    (0..13).rev().map(|place| char::from(DIGITS[(bits >> (5 * place)) as usize % 32])).collect()
}
