//! Catalogues of translations in JSON or YAML. Only the English one is read for its keys, since the others repeat them.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use rutter_model::{GapKind, Span};
use saphyr_parser::{Event, Parser};

use crate::builder::{Builder, Entry, Input, Output, Source, Tokens};
use crate::{Language, Level, Lexicon};

const FOLDERS: &[&str] = &[
    "i18n",
    "intl",
    "l10n",
    "lang",
    "langs",
    "languages",
    "locale",
    "locales",
    "messages",
    "translation",
    "translations",
];
const MOST_DEPTH: usize = 32;

pub(super) static TRANSLATIONS: Language = Language::native("translations", read)
    .level(Level::Outline)
    .lexicon(Lexicon::HASH_COMMENTS)
    .is_document(true)
    .claims(|path, _| [".json", ".yml", ".yaml"].iter().any(|it| path.ends_with(it)) && is_english(path));

/// Those of Spring Boot and of .NET, which code reads by their keys.
pub(super) static SETTINGS: Language =
    Language::native("settings", read).level(Level::Outline).lexicon(Lexicon::HASH_COMMENTS).is_document(true).claims(
        |path, text| match path.rsplit('/').next().and_then(|name| name.rsplit_once('.')) {
            Some((stem, "json")) => stem.starts_with("appsettings"),
            // What Maven has yet to fill in is no YAML.
            Some((stem, "yml" | "yaml")) => {
                stem.starts_with("application") && path.contains("resources/") && !text.contains(": @")
            }
            _ => false,
        },
    );

/// Whether a file lies in a folder of translations, and is English by its own name or its folder's.
pub(super) fn is_english(path: &str) -> bool {
    let mut below = path.split('/').skip_while(|folder| !FOLDERS.iter().any(|it| folder.eq_ignore_ascii_case(it)));
    below.any(|name| name.split('.').any(is_locale))
}

fn is_locale(name: &str) -> bool {
    ["en", "en-us", "en_us", "en-gb", "en_gb"].iter().any(|locale| name.eq_ignore_ascii_case(locale))
}

fn read(input: Input<'_>) -> Output {
    let (mut source, mut tokens) = (Source::new(input.text, input.file), Tokens::default());
    let (mut entries, fault) =
        if input.text.trim_start().starts_with('{') { json(input.text) } else { yaml(input.text) };
    if let Some((at, cause)) = fault {
        source.fault(GapKind::Unexpected, Span::new(at, input.text.len() as u32), cause);
    }
    // Rails puts the locale at the top.
    if matches!(&entries[..], [only] if is_locale(&only.name)) {
        entries = entries.remove(0).children;
    }
    add_tokens(&entries, input.text, &mut tokens);
    Builder::run(input, &source, &tokens, |b| b.entries(&entries, ""))
}

fn add_tokens(entries: &[Entry], text: &str, tokens: &mut Tokens) {
    for entry in entries {
        tokens.push(entry.key.start, &entry.name);
        if entry.children.is_empty() {
            tokens.push_string(
                entry.key.end,
                Span::new(entry.key.end, entry.end).of(text).trim_start_matches([':', ' ']),
            );
        }
        add_tokens(&entry.children, text, tokens);
    }
}

/// The keys, and where and why the rest could not be read.
type Reading = (Vec<Entry>, Option<(u32, String)>);

fn json(text: &str) -> Reading {
    fn entries(value: &Value<'_>, depth: usize) -> Vec<Entry> {
        let properties = value.as_object().filter(|_| depth < MOST_DEPTH).into_iter().flat_map(|it| &it.properties);
        let entry = |it: &jsonc_parser::ast::ObjectProp<'_>| Entry {
            name: it.name.as_str().into(),
            key: Span::new(it.name.start() as u32, it.name.end() as u32),
            end: it.range.end as u32,
            children: entries(&it.value, depth + 1),
        };
        properties.map(entry).collect()
    }
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
        Ok(parsed) => (parsed.value.map(|value| entries(&value, 0)).unwrap_or_default(), None),
        Err(error) => (Vec::new(), Some((error.range().start as u32, error.kind().to_string().to_lowercase()))),
    }
}

/// A mapping that is being read.
#[derive(Default)]
struct Mapping {
    entries: Vec<Entry>,
    /// The last of them has no value yet.
    awaits_value: bool,
}

fn yaml(text: &str) -> Reading {
    // The parser counts characters.
    let offsets = Vec::from_iter(text.char_indices().map(|(at, _)| at as u32));
    let offset = |index: usize| offsets.get(index).copied().unwrap_or(text.len() as u32);
    let (mut open, mut top, mut unread, mut end) = (Vec::<Mapping>::new(), Vec::new(), 0, 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = match event {
            Ok(next) => next,
            Err(error) => return (top, Some((offset(error.marker().index()), error.info().into()))),
        };
        let span = Span::new(offset(span.start.index()), offset(span.end.index()));
        if matches!(event, Event::Scalar(..) | Event::Alias(_)) {
            end = end.max(span.start + span.of(text).trim_end().len() as u32);
        }
        let mut children = Vec::new();
        match event {
            Event::MappingStart(..) if unread == 0 && open.len() < MOST_DEPTH => {
                open.push(Mapping::default());
                continue;
            }
            // The items of a list have no keys.
            Event::MappingStart(..) | Event::SequenceStart(..) => unread += 1,
            Event::MappingEnd | Event::SequenceEnd if unread > 0 => unread -= 1,
            Event::MappingEnd => children = open.pop().unwrap_or_default().entries,
            Event::Scalar(..) | Event::Alias(_) => {}
            _ => continue,
        }
        match open.last_mut() {
            _ if unread > 0 => {}
            None => top.extend(children),
            Some(Mapping { entries, awaits_value }) => {
                if let Some(entry) = entries.last_mut().filter(|_| *awaits_value) {
                    (entry.end, entry.children) = (end.max(entry.key.end), children);
                } else {
                    let name = if let Event::Scalar(name, ..) = event { name.into() } else { String::new() };
                    entries.push(Entry { name, key: span, end: span.end, children: Vec::new() });
                }
                *awaits_value = !*awaits_value;
            }
        }
    }
    (top, None)
}
