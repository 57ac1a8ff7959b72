//! What is kept about each file.

use rutter_model::{Facts, Key, Outcome, Role};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::Span;

/// How much the index knows of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Code, with facts.
    Source,
    /// A manifest or another document, with facts: settings for the resolver, headings or keys.
    Manifest,
    /// Any other text. It has no facts, but search covers it.
    Text,
    /// Seen and not read, for the reason in [`FileInfo::label`].
    Skipped,
}

impl FileKind {
    pub fn has_facts(self) -> bool {
        matches!(self, Self::Source | Self::Manifest)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo<'a> {
    /// Relative to the root, with `/`.
    pub path: &'a str,
    pub kind: FileKind,
    /// The language of a file with facts, or why a file was skipped. Empty for plain text.
    pub label: &'a str,
    pub is_test: bool,
    /// It was generated or vendored, by `.gitattributes` or a mark at its top.
    pub is_vendored: bool,
    /// Bytes of decoded text.
    pub size: u64,
    pub lines: u32,
    /// The XXH3 hash of the decoded text.
    pub hash: u64,
    /// A digest of the file's metadata when it was read.
    pub stamp: u64,
}

impl<'a> FileInfo<'a> {
    pub fn language(&self) -> Option<&'a str> {
        self.kind.has_facts().then_some(self.label)
    }

    pub fn skip_reason(&self) -> Option<&'a str> {
        (self.kind == FileKind::Skipped).then_some(self.label)
    }
}

/// What was worked out from one file: from it alone, but for `derived`.
#[derive(Clone, Copy, Default)]
pub struct Content<'a> {
    /// The bytes of a `FactsBuf`, or none.
    pub facts: &'a [u8],
    /// What search ranks the file by.
    pub terms: &'a [u8],
    /// What the file offers to the whole project.
    pub keys: &'a [Key],
    pub derived: Derived<'a>,
}

/// What frameworks add to a file, which may depend on other files.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Derived<'a> {
    /// The file's facts with the additions, or none if there are none.
    pub facts: &'a [u8],
    /// What it offers beyond its own keys.
    pub keys: &'a [Key],
}

impl<'a> Content<'a> {
    /// The facts that readers see, and those of the text alone if they differ.
    fn both_facts(self) -> [&'a [u8]; 2] {
        if self.derived.facts.is_empty() { [self.facts, &[]] } else { [self.derived.facts, self.facts] }
    }

    pub(crate) fn whole_facts(self) -> &'a [u8] {
        self.both_facts()[0]
    }

    pub(crate) fn parts(self) -> [(Part, &'a [u8]); 5] {
        let [whole, parsed] = self.both_facts();
        [
            (Part::Keys, self.keys.as_bytes()),
            (Part::DerivedKeys, self.derived.keys.as_bytes()),
            (Part::Facts, whole),
            (Part::Terms, self.terms),
            (Part::Parsed, parsed),
        ]
    }
}

/// Counts over one file or over a whole view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub source_files: u64,
    /// Manifests and plain text.
    pub documents: u64,
    pub skipped_files: u64,
    pub files_with_gaps: u64,
    pub symbols: u64,
    pub resolved_calls: u64,
    pub possible_calls: u64,
    pub external_calls: u64,
}

impl Totals {
    pub(crate) fn combine(self, other: Self, operator: fn(u64, u64) -> u64) -> Self {
        Self {
            source_files: operator(self.source_files, other.source_files),
            documents: operator(self.documents, other.documents),
            skipped_files: operator(self.skipped_files, other.skipped_files),
            files_with_gaps: operator(self.files_with_gaps, other.files_with_gaps),
            symbols: operator(self.symbols, other.symbols),
            resolved_calls: operator(self.resolved_calls, other.resolved_calls),
            possible_calls: operator(self.possible_calls, other.possible_calls),
            external_calls: operator(self.external_calls, other.external_calls),
        }
    }
}

/// The byte strings that a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Path,
    Label,
    Keys,
    DerivedKeys,
    /// With what frameworks add.
    Facts,
    /// The facts without that, if it is anything.
    Parsed,
    Terms,
    /// The questions that resolving it asked. An edit may change those of thousands of files, and none of their edges.
    Lookups,
    Links,
}

pub(crate) const PARTS: usize = Part::Links as usize + 1;

/// A file as stored.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Row {
    pub(crate) head: Head,
    pub(crate) parts: [Span; PARTS],
}

/// The fixed-size facts about a file, which can be read without touching its content.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Head {
    pub(crate) stamp: u64,
    hash: u64,
    size: u64,
    lines: u32,
    pub(crate) symbols: u32,
    gaps: u32,
    pub(crate) calls: Calls,
    kind: u32,
    is_test: u16,
    is_vendored: u16,
}

impl Head {
    const KINDS: [FileKind; 4] = [FileKind::Source, FileKind::Manifest, FileKind::Text, FileKind::Skipped];

    /// A file that an overlay has taken away.
    pub(crate) const REMOVED: Self = Self {
        stamp: 0,
        hash: 0,
        size: 0,
        lines: 0,
        symbols: 0,
        gaps: 0,
        calls: Calls([0; 3]),
        kind: u32::MAX,
        is_test: 0,
        is_vendored: 0,
    };

    pub(crate) fn new(info: FileInfo<'_>, content: Content<'_>) -> Self {
        let facts = Facts::from_bytes(content.whole_facts());
        Self {
            stamp: info.stamp,
            hash: info.hash,
            size: info.size,
            lines: info.lines,
            symbols: facts.map_or(0, |facts| facts.defs().len() as u32),
            gaps: facts.map_or(0, |facts| facts.gaps().len() as u32),
            calls: Calls::default(),
            kind: info.kind as u32,
            is_test: info.is_test.into(),
            is_vendored: info.is_vendored.into(),
        }
    }

    pub(crate) fn is_removed(&self) -> bool {
        self.kind == Self::REMOVED.kind
    }

    pub(crate) fn kind(&self) -> FileKind {
        Self::KINDS.get(self.kind as usize).copied().unwrap_or(FileKind::Skipped)
    }

    pub(crate) fn is_test(&self) -> bool {
        self.is_test != 0
    }

    pub(crate) fn info<'a>(&self, path: &'a str, label: &'a str) -> FileInfo<'a> {
        let Self { size, lines, hash, stamp, .. } = *self;
        FileInfo {
            path,
            kind: self.kind(),
            label,
            is_test: self.is_test(),
            is_vendored: self.is_vendored != 0,
            size,
            lines,
            hash,
            stamp,
        }
    }

    pub(crate) fn totals(&self) -> Totals {
        if self.is_removed() {
            return Totals::default();
        }
        let [resolved_calls, possible_calls, external_calls] = self.calls.0.map(u64::from);
        Totals {
            source_files: (self.kind() == FileKind::Source).into(),
            documents: matches!(self.kind(), FileKind::Manifest | FileKind::Text).into(),
            skipped_files: (self.kind() == FileKind::Skipped).into(),
            files_with_gaps: (self.gaps > 0).into(),
            symbols: self.symbols.into(),
            resolved_calls,
            possible_calls,
            external_calls,
        }
    }
}

/// How many of a file's calls are resolved, possible and external.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub(crate) struct Calls([u32; 3]);

impl Calls {
    pub(crate) fn count(facts: Facts<'_>, outcomes: &[Outcome]) -> Self {
        let mut counts = [0; 3];
        for (_, outcome) in facts.refs().iter().zip(outcomes).filter(|(site, _)| site.role() == Role::Call) {
            counts[match outcome {
                Outcome::Resolved(..) => 0,
                Outcome::OneOf(_) | Outcome::Unknown => 1,
                Outcome::External(_) | Outcome::Local => 2,
            }] += 1;
        }
        Self(counts)
    }
}
