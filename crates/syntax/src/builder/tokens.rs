//! The tokens of a text, as far as a formatter leaves them alone. They give a piece of code its shape.
//!
//! Users' notes store shapes, so a hash is the same on every platform. Whoever changes one, here or in what a parser
//! hands in, raises [`Def::SHAPE_VERSION`](rutter_model::Def::SHAPE_VERSION).

use rutter_model::Span;
use xxhash_rust::xxh3::xxh3_64;

/// A parser hands these in by the order of the text, without comments and the parentheses that only group.
#[derive(Default)]
pub(crate) struct Tokens {
    starts: Vec<u32>,
    hashes: Vec<u64>,
    /// The outermost string literals and here-documents, with their quotes. Only the detailed mode needs them.
    pub(crate) strings: Vec<Span>,
}

impl Tokens {
    pub(crate) fn with_capacity(count: usize) -> Self {
        Self { starts: Vec::with_capacity(count), hashes: Vec::with_capacity(count), strings: Vec::new() }
    }

    /// A word or a mark. Where layout has a meaning, any text may stand for it, such as `<dedent>`.
    pub(crate) fn push(&mut self, start: u32, text: &str) {
        if !matches!(text, "" | "," | ";" | "\n") {
            self.starts.push(start);
            self.hashes.push(xxh3_64(text.as_bytes()));
        }
    }

    /// A string with its quotes, or a piece of one. Formatters change the quotes, and indent docstrings anew.
    pub(crate) fn push_string(&mut self, start: u32, text: &str) {
        let content = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let content = if content.starts_with(['"', '\'']) { content } else { text };
        let (prefix, content) = (&text[..text.len() - content.len()], content.trim_matches(['"', '\'']));
        let is_long = content.contains('\n');
        let lines = content.lines().map(|line| if is_long { line.trim() } else { line });
        let parts = std::iter::once(prefix).chain(lines.filter(|line| !line.is_empty()));
        self.starts.push(start);
        self.hashes.push(parts.fold(1, |so_far, part| mix(so_far, xxh3_64(part.as_bytes()))));
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len()
    }

    /// Where the first token is that starts at `offset` or after it.
    pub(super) fn next_start(&self, offset: u32) -> Option<u32> {
        self.starts.get(self.starts.partition_point(|&start| start < offset)).copied()
    }

    /// A hash of the tokens that start in `span`, other than `name`.
    pub(super) fn hash(&self, span: Span, name: &str) -> u32 {
        let first = self.starts.partition_point(|&start| start < span.start);
        let inside = self.starts[first..].iter().zip(&self.hashes[first..]).take_while(|it| *it.0 < span.end);
        let name = xxh3_64(name.as_bytes());
        inside.filter(|it| *it.1 != name).fold(0, |so_far, (_, &hash)| mix(so_far, hash)) as u32
    }
}

fn mix(so_far: u64, hash: u64) -> u64 {
    (so_far ^ hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}
