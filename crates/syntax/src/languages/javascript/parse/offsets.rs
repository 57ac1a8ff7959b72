//! Text with pieces put into it, and the way back to the offsets that it had.

use rutter_model::{Fault, Span};

/// Blanks `span`, and puts `insertion` after it.
pub(super) struct Patch {
    pub(super) span: Span,
    pub(super) insertion: String,
    pub(super) fault: Option<Fault>,
}

#[derive(Default)]
pub(in crate::languages::javascript) struct Offsets {
    /// Where each insertion lies in the new text, and where it was made in the old.
    insertions: Vec<(Span, u32)>,
}

impl Offsets {
    /// The patches are in order of their starts.
    pub(super) fn apply(text: &str, patches: &[Patch]) -> (String, Self) {
        let (mut patched, mut insertions, mut at) = (String::with_capacity(text.len()), Vec::new(), 0);
        for Patch { span, insertion, .. } in patches {
            let start = span.start.max(at);
            patched.push_str(Span::new(at, start).of(text));
            at = span.end.max(start);
            patched.extend(blanks(Span::new(start, at).of(text)));
            if !insertion.is_empty() {
                insertions.push((Span::new(patched.len() as u32, (patched.len() + insertion.len()) as u32), at));
                patched.push_str(insertion);
            }
        }
        patched.push_str(&text[at as usize..]);
        (patched, Self { insertions })
    }

    #[inline]
    pub(in crate::languages::javascript) fn origin(&self, span: Span) -> Span {
        if self.insertions.is_empty() { span } else { Span::new(self.offset(span.start), self.offset(span.end)) }
    }

    fn offset(&self, at: u32) -> u32 {
        self.last_insertion(at).map_or(at, |(inserted, origin)| origin + at.saturating_sub(inserted.end))
    }

    pub(super) fn is_inserted(&self, span: Span) -> bool {
        self.last_insertion(span.start).is_some_and(|(_, origin)| self.origin(span) == Span::new(origin, origin))
    }

    fn last_insertion(&self, at: u32) -> Option<(Span, u32)> {
        self.insertions[..self.insertions.partition_point(|(inserted, _)| inserted.start <= at)].last().copied()
    }
}

/// Puts `fill` in place of `span`, and then blanks.
pub(super) fn write_over(text: &mut String, span: Span, fill: &str) {
    let written: String = fill.chars().chain(blanks(span.of(text)).skip(fill.len())).collect();
    text.replace_range(span.range(), &written);
}

/// As long as `text`, with its line ends.
fn blanks(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })
}
