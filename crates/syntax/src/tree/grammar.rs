//! A grammar with the names of its kinds and fields at hand, and the parser that runs it.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Visit;

const MAX_PARSE_TIME: Duration = Duration::from_secs(20);

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub(crate) struct Grammar {
    language: tree_sitter::Language,
    pub(super) kinds: Vec<KindInfo>,
    pub(super) fields: Vec<String>,
    pub(super) visit: Visit,
}

/// Grammars name like things alike.
#[derive(Default)]
pub(super) struct KindInfo {
    pub(super) name: String,
    pub(super) named: bool,
    pub(super) comment: bool,
    pub(super) annotation: bool,
    /// A literal of a kind that may be a string.
    pub(super) string: bool,
    /// A here-document or the like, which has no closing quote.
    pub(super) text_block: bool,
    pub(super) block: bool,
}

impl Grammar {
    pub(crate) fn new(language: tree_sitter::Language, visit: Visit) -> Self {
        crate::allocator::settle();
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            let named = language.node_kind_is_named(id);
            let ends_with = |ends: &[&str]| named && ends.iter().any(|end| name.ends_with(end));
            KindInfo {
                name: name.to_owned(),
                named,
                comment: ends_with(&["comment"]),
                annotation: ends_with(&["annotation", "decorator", "attribute_list"]),
                string: ends_with(&["string", "_literal"]),
                text_block: ends_with(&["string", "string_literal", "heredoc_body", "heredoc", "nowdoc", "sigil"]),
                block: name == "block",
            }
        };
        let mut kinds: Vec<KindInfo> = (0..language.node_kind_count() as u16).map(kind).collect();
        let error = KindInfo { name: "ERROR".to_owned(), named: true, ..KindInfo::default() };
        kinds.extend([error, KindInfo::default()]);
        let field = |id: u16| language.field_name_for_id(id).unwrap_or_default().to_owned();
        Self { fields: (0..=language.field_count() as u16).map(field).collect(), kinds, language, visit }
    }

    pub(crate) fn language(&self) -> &tree_sitter::Language {
        &self.language
    }

    /// Whether it reads a text without a fault.
    pub(crate) fn accepts(&self, text: &[u8]) -> bool {
        self.parse(text).is_ok_and(|parsed| !parsed.root_node().has_error())
    }

    /// The error says why the parser was stopped.
    pub(super) fn parse(&self, bytes: &[u8]) -> Result<tree_sitter::Tree, &'static str> {
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language).map_err(|_| "the grammar does not fit the parser")?;
            let (started, mut furthest, mut stalled) = (Instant::now(), 0, 0);
            // A scanner may give empty tokens for ever. There is a check for each hundred steps, and closing and
            // balancing a whole tree takes far fewer than that for each byte.
            let most_stalled = 1000 + bytes.len();
            let mut goes_on = |state: &ParseState| {
                stalled = if state.current_byte_offset() > furthest { 0 } else { stalled + 1 };
                furthest = furthest.max(state.current_byte_offset());
                let may_go_on = stalled < most_stalled && started.elapsed() < MAX_PARSE_TIME;
                if may_go_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            // Several grammars need a final newline, so a file without one is given it.
            let last: &[u8] = if bytes.ends_with(b"\n") { b"" } else { b"\n" };
            let mut read = |at: usize, _| if at == bytes.len() { last } else { bytes.get(at..).unwrap_or_default() };
            let options = ParseOptions::new().progress_callback(&mut goes_on);
            let parsed = parser.parse_with_options(&mut read, None, Some(options));
            parsed.ok_or(if stalled < most_stalled {
                "the parser ran out of time"
            } else {
                "the parser got no further"
            })
        })
    }

    pub(super) fn error_kind(&self) -> u16 {
        self.kinds.len() as u16 - 2
    }
}
