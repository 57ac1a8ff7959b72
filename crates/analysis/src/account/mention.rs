//! A place where a name stands, and that no reference, definition or binding explains.

use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub file: FileId,
    pub line: u32,
    /// The byte offset in its line.
    pub column: u32,
    /// In bytes of the decoded text.
    pub span: Span,
    pub kind: MentionKind,
}

/// What a mention stands in. Those that are likelier to be uses come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MentionKind {
    Unparsed,
    Template,
    String,
    /// Code that parsed, in which no walk has read the name as anything.
    Code,
    Setting,
    /// The name of an argument, or the key of an entry.
    Argument,
    /// A comment that a tool reads: `//go:linkname`, `@type`.
    Directive,
    /// Code whose language has no edges to the symbol's.
    OtherLanguage,
    /// A file whose uses are not read.
    Text,
    /// A string in which it is one word among others.
    Sentence,
    /// A member of a value that is taken for a library's.
    Library,
    /// A file that the index left out, as minified or too large.
    Skipped,
    Comment,
    /// A document or a translation.
    Prose,
}

impl MentionKind {
    /// Whether only people read it.
    pub fn is_prose(self) -> bool {
        self >= Self::Comment
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unparsed => "unparsed",
            Self::Template => "template",
            Self::String | Self::Sentence => "string",
            Self::Code | Self::Library => "code",
            Self::Setting => "setting",
            Self::Argument => "argument",
            Self::Directive => "directive",
            Self::OtherLanguage => "other language",
            Self::Text => "text",
            Self::Skipped => "skipped file",
            Self::Comment => "comment",
            Self::Prose => "prose",
        }
    }
}

impl Mention {
    /// The function that it stands in, or else the definition or file around it.
    pub fn within(&self, view: &View) -> DefRef {
        let facts = view.parsed_facts(self.file);
        let inner = facts.def_at_line(self.line).unwrap_or(DefId::NONE);
        let function = facts.def_chain(inner).find(|&id| facts.def(id).kind().is_executable());
        DefRef { file: self.file, def: function.unwrap_or(inner) }
    }
}
