//! The knowledge graph: entities and relations, read off the notes that state them.
//!
//! Nothing here is stored apart from its note, so a relation goes when its note does, and the value
//! that it had ended holds again.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::{Cache, Doc};
use crate::{Fact, Memory, Note, Result, Session, Time, wording};

const MAX_NAMES: usize = 100;
const MAX_NAME_BYTES: usize = 500;
/// The longest entity that is looked for in a query, in words or unspaced characters.
const MAX_NAME_WORDS: usize = 8;

/// A predicate is single-valued if it is one of these, or ends in one: `has_version`, `default_port`.
const SINGLE_VALUED: &str = "version status state port owner default value timeout deadline lives_in located_in \
    located_at defined_in works_at works_for owned_by reports_to assigned_to replaced_by renamed_to moved_to \
    set_to defaults_to equals";

/// Equal for spellings of one name: `Payment Service`, `paymentService`, `payment_service`.
pub(crate) type Key = u64;

pub(crate) fn key(name: &str) -> Key {
    // The point of `1.2` matters, and that of `shop.py` does not.
    let is_number = name.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let counts = |c: &char| is_name_char(*c) || (is_number && matches!(c, '.' | '-'));
    xxh3_64(name.chars().filter(counts).flat_map(char::to_lowercase).collect::<String>().as_bytes())
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '+' | '#') || wording::is_unspaced(c)
}

pub(crate) fn triple(fact: &Fact) -> [Key; 3] {
    [&fact.subject, &fact.predicate, &fact.object].map(|name| key(name))
}

/// The keys of every run of words in a query: the entities that it may name.
pub(crate) fn keys_in(query: &str) -> FxHashSet<Key> {
    let spans = query.split(|c| !is_name_char(c) && c != '.').map(|span| span.trim_matches('.'));
    let words: Vec<_> = spans.flat_map(|span| span.split_inclusive(wording::is_unspaced)).take(200).collect();
    let runs = (1..=MAX_NAME_WORDS).flat_map(|length| words.windows(length));
    runs.map(|run| key(&run.concat())).chain(query.split(|c| !is_name_char(c)).take(200).map(key)).collect()
}

pub(crate) fn is_single_valued(fact: &Fact) -> bool {
    let is_listed = || {
        let ends_in =
            |word| fact.predicate.strip_suffix(word).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'));
        SINGLE_VALUED.split(' ').any(ends_in)
    };
    fact.single_valued.unwrap_or_else(is_listed)
}

/// Entities and facts as they are stored: masked, distinct, and with predicates in `snake_case`.
pub(crate) fn clean(entities: &[String], facts: &[Fact]) -> Result<(Vec<String>, Vec<Fact>), String> {
    let names = || entities.iter().chain(facts.iter().flat_map(|fact| [&fact.subject, &fact.predicate, &fact.object]));
    if entities.len().max(facts.len()) > MAX_NAMES || names().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(format!(
            "a note may have {MAX_NAMES} entities and {MAX_NAMES} facts, of {MAX_NAME_BYTES} bytes a name"
        ));
    }
    let mut seen = FxHashSet::default();
    let entities = entities.iter().map(|name| wording::clean(name));
    let entities = entities.filter(|name| !name.is_empty() && seen.insert(key(name))).collect();
    let mut cleaned: Vec<Fact> = Vec::new();
    for (place, fact) in facts.iter().enumerate() {
        let predicate = snake_case(&wording::clean(&fact.predicate));
        let fact = Fact { subject: wording::clean(&fact.subject), object: masked_object(fact), predicate, ..*fact };
        if [&fact.subject, &fact.predicate, &fact.object].iter().any(|part| part.is_empty()) {
            return Err(format!("facts[{place}] needs a subject, a predicate and an object"));
        }
        if !cleaned.iter().any(|known| triple(known) == triple(&fact)) {
            cleaned.push(fact);
        }
    }
    Ok((entities, cleaned))
}

/// Alone, `hunter2` is a word. As the object of `has password`, or of `the password is`, it is a secret.
fn masked_object(fact: &Fact) -> String {
    let masked_after = |name: &str| {
        let lead = format!("{}: \"", name.trim());
        let masked = rutter_secrets::mask(&format!("{lead}{}\"", fact.object.trim())).into_owned();
        Some(masked.strip_prefix(&lead)?.strip_suffix('"')?.to_owned()).filter(|object| object != fact.object.trim())
    };
    wording::clean(
        &masked_after(&fact.predicate).or_else(|| masked_after(&fact.subject)).unwrap_or(fact.object.clone()),
    )
}

fn snake_case(predicate: &str) -> String {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in predicate.chars() {
        if std::mem::replace(&mut previous, c).is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    spaced.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// When each relation that no longer holds came to its end, by note and place in it.
pub(crate) type Endings = FxHashMap<(Doc, usize), Time>;

/// Needs [`Cache::index_words`].
pub(crate) fn endings(cache: &Cache, session: &Session) -> Endings {
    let mut values = Vec::new();
    for relation in &cache.lexicon.relations {
        let note = &cache.notes[relation.doc];
        if note.is_in_force() && cache.is_visible(note, session) {
            let since = note.facts[relation.place].since.unwrap_or(note.created_at);
            values.push(((relation.triple[0], relation.triple[1]), since, note.seq, relation));
        }
    }
    values.sort_unstable_by_key(|&(slot, since, seq, _)| (slot, since, seq));
    let mut endings = Endings::default();
    for slot in values.chunk_by(|a, b| a.0 == b.0) {
        let mut holding = Vec::<&crate::recall::Relation>::new();
        for &(_, since, _, new) in slot {
            if new.is_single_valued {
                // Two values that one note gives are meant to stand together.
                let ended = holding.extract_if(.., |old| old.triple != new.triple && old.doc != new.doc);
                endings.extend(ended.map(|old| ((old.doc, old.place), since)));
            }
            holding.push(new);
        }
    }
    endings
}

/// What the graph is made of.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GraphSchema {
    /// How many entities there are of each type, which goes by the form of the name.
    pub entity_types: BTreeMap<&'static str, usize>,
    pub predicates: BTreeMap<String, Predicate>,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Predicate {
    pub single_valued: bool,
    pub holding: usize,
    pub ended: usize,
}

impl Memory {
    /// The entity types, and the predicates that are in use or known to be single-valued.
    pub fn graph_schema(&mut self, session: &Session) -> Result<GraphSchema> {
        self.refresh()?;
        self.cache.index_words();
        let mut schema = GraphSchema::default();
        schema.entity_types.extend(["concept", "file", "symbol", "url", "value"].map(|name| (name, 0)));
        for name in SINGLE_VALUED.split(' ') {
            schema.predicates.entry(name.into()).or_default().single_valued = true;
        }
        let (endings, mut seen) = (endings(&self.cache, session), FxHashSet::default());
        let is_counted = |note: &Note| note.is_in_force() && self.cache.is_visible(note, session);
        for (doc, note) in self.cache.notes.iter().enumerate().filter(|(_, note)| is_counted(note)) {
            for name in names(note).filter(|name| seen.insert(key(name))) {
                *schema.entity_types.entry(entity_type(name)).or_default() += 1;
            }
            for (place, fact) in note.facts.iter().enumerate() {
                let predicate = schema.predicates.entry(fact.predicate.clone()).or_default();
                predicate.single_valued |= is_single_valued(fact);
                *if endings.contains_key(&(doc, place)) { &mut predicate.ended } else { &mut predicate.holding } += 1;
            }
        }
        Ok(schema)
    }
}

/// Every entity that a note is about.
pub(crate) fn names(note: &Note) -> impl Iterator<Item = &String> {
    note.entities.iter().chain(note.facts.iter().flat_map(|fact| [&fact.subject, &fact.object]))
}

fn entity_type(name: &str) -> &'static str {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    if name.contains("://") {
        "url"
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        "value"
    } else if name.contains(' ') {
        "concept"
    } else if name.contains('/') || extension.is_some_and(|extension| extension.len() <= 3) {
        "file"
    } else if crate::anchor::looks_like_code(name) {
        "symbol"
    } else {
        "concept"
    }
}
