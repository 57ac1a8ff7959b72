//! The YAML between two `---` lines at the top of a file, as flat text values.

use saphyr_parser::{Event, Parser, ScanError};

#[derive(Default)]
pub(crate) struct FrontMatter {
    /// A list gives one for each of its items.
    pub(crate) entries: Vec<Entry>,
    /// The offset at which the body starts: 0 if there is no front matter.
    pub(crate) end: usize,
    pub(crate) flaw: Option<(u32, String)>,
}

pub(crate) struct Entry {
    /// In lower case, with underscores between its words.
    pub(crate) key: String,
    pub(crate) value: String,
    pub(crate) line: u32,
}

impl FrontMatter {
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value.as_str())
    }
}

pub(crate) fn read(text: &str) -> FrontMatter {
    let opening = text.len() - text.trim_start().len();
    let mut lines = text[opening..].split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return FrontMatter::default() };
    let (start, first_line) = (opening + first.len(), text[..opening].matches('\n').count() as u32 + 2);
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            let yaml = &text[start..end];
            let (entries, flaw) = match as_yaml(yaml, first_line) {
                Ok(entries) => (entries, None),
                Err(error) => {
                    let line = first_line - 1 + error.marker().line() as u32;
                    let problem =
                        format!("the front matter is not YAML ({}), so it was read line by line", error.info());
                    (line_by_line(yaml, first_line), Some((line, problem)))
                }
            };
            return FrontMatter { entries, end: end + line.len(), flaw };
        }
        end += line.len();
    }
    let head = text[start..].split("\n\n").next().unwrap_or_default();
    let entries = line_by_line(head, first_line);
    // With no field after it, the line is only a rule.
    let flaw = (!entries.is_empty()).then(|| (first_line - 1, "the front matter has no closing `---`".into()));
    FrontMatter { entries, end: 0, flaw }
}

/// Takes scalars as they are written, so `007` keeps its zeros, and expands no alias.
fn as_yaml(yaml: &str, first_line: u32) -> Result<Vec<Entry>, ScanError> {
    let (mut entries, mut key, mut depth) = (Vec::new(), None, 0);
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event?;
        match (event, &key) {
            (Event::MappingStart(..) | Event::SequenceStart(..), _) => {
                depth += 1;
                continue;
            }
            (Event::MappingEnd | Event::SequenceEnd, _) => depth -= 1,
            (Event::Scalar(name, ..), None) if depth == 1 => {
                key = Some(name.into_owned());
                continue;
            }
            (Event::Scalar(value, ..), Some(key)) => {
                entries.extend(Entry::new(key, &value, first_line - 1 + span.start.line() as u32));
            }
            _ => {}
        }
        if depth <= 1 {
            key = None;
        }
    }
    Ok(entries)
}

/// For what people take for YAML, such as `title: Queues: why not`.
fn line_by_line(yaml: &str, first_line: u32) -> Vec<Entry> {
    let (mut entries, mut key) = (Vec::new(), "");
    for (number, line) in (first_line..).zip(yaml.lines()) {
        let value = match (line.trim_start().strip_prefix("- "), line.split_once(':')) {
            (Some(item), _) => item,
            (None, Some((name, value))) if name.starts_with(char::is_alphabetic) => {
                key = name;
                value
            }
            _ => continue,
        };
        entries.extend(Entry::new(key, value.trim().trim_matches(['"', '\'']), number));
    }
    entries
}

impl Entry {
    fn new(key: &str, value: &str, line: u32) -> Option<Self> {
        let value = value.trim();
        let is_set = !matches!(value.to_lowercase().as_str(), "" | "~" | "null" | "none" | "n/a" | "-");
        is_set.then(|| Self { key: field_name(key), value: value.into(), line })
    }
}

/// `Impacted by`, `impacted-by` and `impactedBy` are all `impacted_by`.
pub(crate) fn field_name(written: &str) -> String {
    super::slug(&written.replace("By", " by").replace("On", " on")).replace('-', "_")
}
