//! The source that the index has not understood, file by file or cause by cause.

use std::collections::BTreeMap;

use rutter_graph::{FileKind, View};
use rutter_model::FileId;
use rutter_repo::{Reason, RepoPath};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Merge, Page, Parts, Result, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::tally;

const PAGE: usize = 50;
const MOST_RANGES: usize = 8;
const MOST_EXAMPLES: usize = 3;
const MOST_SKIPPED: usize = 500;
const MOST_SKIPPED_SHOWN: usize = 20;
const MOST_UNMEASURED: usize = 12;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Blindspots {
    /// Source files that were parsed with no fault.
    clean_files: usize,
    blindspots: Vec<Blindspot>,
    signatures: Vec<Signature>,
    /// The other files that were not read, binary ones last.
    skipped: Vec<Skipped>,
    skipped_total: usize,
    /// What no parser was run on, so that nothing is known of its code: the most frequent kinds.
    unmeasured: Vec<Unmeasured>,
    #[serde(flatten)]
    page: Page,
}

impl Merge for Blindspots {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            clean_files: sum, blindspots: list, signatures: list, skipped: list, skipped_total: sum,
            unmeasured: list, page: nested,
        })
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Blindspot {
    file: String,
    language: String,
    /// False if the file was not read at all.
    parsed: bool,
    /// Why it was skipped, or the first fault that the parser met.
    cause: String,
    /// The first few ranges that gave no facts.
    lines: Vec<Lines>,
    gaps: usize,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
struct Lines {
    start: u32,
    end: u32,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Signature {
    language: String,
    cause: String,
    files: usize,
    examples: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Skipped {
    file: String,
    cause: String,
}

#[derive(Serialize, JsonSchema)]
struct Unmeasured {
    kind: String,
    files: usize,
}

pub(super) fn by_file(call: &Call<'_>, paths: &[RepoPath]) -> Result<Blindspots> {
    let all = survey(call, paths)?;
    let (blindspots, page) = page_of(call, &all.blindspots);
    Ok(Blindspots { blindspots, page, ..all })
}

pub(super) fn by_cause(call: &Call<'_>, paths: &[RepoPath]) -> Result<Blindspots> {
    let all = survey(call, paths)?;
    let mut groups: BTreeMap<(&str, &str), Vec<&Blindspot>> = BTreeMap::new();
    for spot in &all.blindspots {
        // What follows a skip reason, in brackets, is the file's own detail.
        let cause = if spot.parsed { &spot.cause } else { spot.cause.split(" (").next().unwrap_or_default() };
        groups.entry((&spot.language, cause)).or_default().push(spot);
    }
    let signature = |((language, cause), spots): ((&str, &str), Vec<&Blindspot>)| Signature {
        language: language.into(),
        cause: cause.into(),
        files: spots.len(),
        examples: spots.iter().take(MOST_EXAMPLES).map(|spot| spot.place()).collect(),
    };
    let mut signatures: Vec<Signature> = groups.into_iter().map(signature).collect();
    signatures.sort_by_key(|signature| std::cmp::Reverse(signature.files));
    let (signatures, page) = page_of(call, &signatures);
    Ok(Blindspots { blindspots: Vec::new(), skipped: Vec::new(), signatures, page, ..all })
}

fn page_of<R: Clone>(call: &Call<'_>, rows: &[R]) -> (Vec<R>, Page) {
    call.page(&mut call.budget(), rows.len(), PAGE, |index| rows[index].clone(), |_, _, _| {})
}

fn survey(call: &Call<'_>, paths: &[RepoPath]) -> Result<Blindspots> {
    call.read(|view| {
        let (mut clean_files, mut blindspots, mut skipped, mut unmeasured) = (0, Vec::new(), Vec::new(), Vec::new());
        let is_asked = |&file: &FileId| paths.is_empty() || paths.iter().any(|path| path.holds(view.path(file)));
        for file in view.files().filter(is_asked) {
            match (Blindspot::of(call, view, file), view.kind(file)) {
                (Some(spot), _) => blindspots.push(spot),
                (None, FileKind::Source) => clean_files += 1,
                (None, FileKind::Manifest) => {}
                (None, FileKind::Text) => unmeasured.push(kind_of_text(view.path(file))),
                (None, FileKind::Skipped) => {
                    skipped.push(Skipped { file: view.path(file).into(), cause: view.info(file).label.into() });
                    unmeasured.push(view.info(file).label.split(" (").next().unwrap_or_default().into());
                }
            }
        }
        let unmeasured = tally(unmeasured).into_iter().take(MOST_UNMEASURED);
        let unmeasured = unmeasured.map(|(kind, files)| Unmeasured { kind, files }).collect();
        let (skipped_total, binary) = (skipped.len(), Reason::Binary.to_string());
        skipped.sort_by_key(|it| it.cause == binary);
        skipped.truncate(MOST_SKIPPED);
        let (signatures, page) = Default::default();
        Ok(Blindspots { clean_files, blindspots, signatures, skipped, skipped_total, unmeasured, page })
    })
}

fn kind_of_text(path: &str) -> String {
    std::path::Path::new(path).extension().map_or("no extension".into(), |it| format!("*.{}", it.to_string_lossy()))
}

impl Blindspot {
    /// None for a file that is clean, or is no source.
    pub(super) fn of(call: &Call<'_>, view: &View, file: FileId) -> Option<Self> {
        let info = view.info(file);
        if let Some(reason) = info.skip_reason() {
            let language = call.project().language(info.path, "");
            let language = language.filter(|language| !language.is_document)?.name.into();
            // What a link leads to is read where it lies.
            if rutter_repo::Reason::link_target(reason).is_some() && call.followed(view, info.path).is_some() {
                return None;
            }
            let (file, cause) = (info.path.into(), reason.into());
            return Some(Self { file, language, parsed: false, cause, lines: Vec::new(), gaps: 0 });
        }
        let facts = (view.file_totals(file).files_with_gaps > 0).then(|| view.facts(file))?;
        let first = facts.gaps().first()?;
        let lines = facts.gaps().iter().take(MOST_RANGES).map(|gap| Lines { start: gap.start_line, end: gap.end_line });
        Some(Self {
            file: info.path.into(),
            language: info.label.into(),
            parsed: true,
            cause: format!("{}: {}", first.kind().as_str(), facts.str(first.cause)),
            lines: lines.collect(),
            gaps: facts.gaps().len(),
        })
    }

    fn place(&self) -> String {
        self.lines.first().map_or_else(|| self.file.clone(), |lines| format!("{}:{}", self.file, lines.start))
    }

    /// "parsed but for lines 3-4, 9 (cause)".
    pub(super) fn describe(&self) -> String {
        if !self.parsed {
            return format!("skipped: it is {}", self.cause);
        }
        let range = |&Lines { start, end }| if start == end { start.to_string() } else { format!("{start}-{end}") };
        let mut ranges: Vec<String> = self.lines.iter().map(range).collect();
        ranges.dedup();
        let noun = if ranges.len() == 1 && !ranges[0].contains('-') { "line" } else { "lines" };
        let more = self.gaps - self.lines.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        format!("parsed but for {noun} {}{more} ({})", ranges.join(", "), self.cause)
    }
}

impl Blindspots {
    pub(super) fn render(&self, text: &mut Text) {
        let clean = counted(self.clean_files, "source file");
        match (self.clean_files, self.page.total) {
            (0, 0) => say!(text, "Nothing was measured: there is no source file here."),
            (_, 0) if self.skipped_total > 0 => say!(text, "{clean} parsed cleanly."),
            (_, 0) => say!(text, "No blind spots: {clean} parsed cleanly."),
            _ => say!(text, "{clean} parsed cleanly. The others:"),
        }
        self.blindspots.iter().for_each(|spot| say!(text, "{}: {}", spot.file, spot.describe()));
        for Signature { language, cause, files, examples } in &self.signatures {
            say!(text, "{}: {cause}; as in {}", counted(*files, &format!("{language} file")), examples.join(", "));
        }
        self.page.render(text);
        let shown = &self.skipped[..self.skipped.len().min(MOST_SKIPPED_SHOWN)];
        shown.iter().for_each(|Skipped { file, cause }| say!(text, "{file}: skipped: it is {cause}"));
        if !shown.is_empty() && self.skipped_total > shown.len() {
            say!(text, "[{} more skipped; `paths` narrows the list]", self.skipped_total - shown.len());
        }
        if !self.unmeasured.is_empty() {
            let kinds = self.unmeasured.iter().map(|it| format!("{} {}", it.files, it.kind));
            say!(text, "Never parsed, so not measured: {}", kinds.collect::<Vec<_>>().join(", "));
        }
    }
}
