//! JSX: tags, and the text between them.

use rutter_model::GapKind;

use super::{Class, MOST_SKIPPED, Nest, ROOM, Scanner, fault, lexemes};

impl<'t> Scanner<'t> {
    pub(super) fn open_tag(&mut self) {
        let end = lexemes::tag_name(self.text, self.at + 1);
        self.open(Nest::Tag(&self.text[self.at + 1..end]), end);
    }

    pub(super) fn in_tag(&mut self, name: &'t str) {
        let (text, at, rest) = (self.text, self.at, self.rest());
        let has_arguments = self.top().angles > 0;
        match rest.as_bytes()[0] {
            b'/' if self.skip_comment() => {}
            b'/' if rest.starts_with("/>") => self.pop_frame(at + 2),
            b'<' if self.top().opener.end == at as u32 => self.mark(),
            b'{' => self.open_brace(),
            b'"' | b'\'' => self.quoted(lexemes::attribute(text, at)),
            _ if rest.starts_with(lexemes::is_in_word) => self.take(lexemes::tag_name(text, at), Class::Word),
            _ if has_arguments => self.mark(),
            b'>' => {
                self.take(at + 1, Class::Mark);
                self.enter_element(name);
            }
            b'<' => {
                let fault = fault(GapKind::Unexpected, self.top().opener, "a tag lacks its `>`");
                self.insert(self.previous_end(), format!("{ROOM}>"), Some(fault));
                self.enter_element(name);
            }
            b')' | b'}' | b';' | b',' => self.abandon(),
            _ => self.mark(),
        }
    }

    fn enter_element(&mut self, name: &'t str) {
        self.top_mut().nest = Nest::Element(name);
        self.lines.truncate(self.top().first_line);
    }

    pub(super) fn in_element(&mut self) {
        let (at, rest) = (self.at, self.rest());
        let is_outdented = self.lacks_end_tag && self.line_indent.is_some_and(|indent| indent <= self.top().indent);
        match rest.as_bytes()[0] {
            b'<' if rest.starts_with("</") => self.close_tag(),
            b'<' => self.open_tag(),
            b'{' => self.open_brace(),
            b'}' => self.abandon(),
            _ if is_outdented => self.abandon(),
            b'>' => self.take(at + 1, Class::Mark),
            _ => {
                let prose = &rest[..rest.find(['<', '>', '{', '}', '\n']).unwrap_or(rest.len())];
                self.take(at + prose.trim_end().len(), Class::Literal);
            }
        }
    }

    fn close_tag(&mut self) {
        let name_end = lexemes::tag_name(self.text, self.at + 2);
        let (nest, after) = (Nest::Element(&self.text[self.at + 2..name_end]), self.text[name_end..].trim_start());
        let elements = self.frames.iter().rev().take(MOST_SKIPPED);
        let skipped = elements.take_while(|it| matches!(it.nest, Nest::Element(_))).position(|it| it.nest == nest);
        let end = after.strip_prefix('>').map(|after| self.text.len() - after.len());
        let is_deeper = self.line_indent.is_some_and(|indent| indent > self.top().indent);
        match (skipped, end) {
            (_, None) => self.drop_until(name_end, Some((GapKind::Unexpected, "a tag lacks its `>`"))),
            (Some(0), Some(end)) => self.pop_frame(end),
            (None, Some(end)) if is_deeper => self.drop_until(end, Some((GapKind::Unexpected, "a tag closes nothing"))),
            // The parser says that the names differ, and goes on.
            (None, Some(end)) if nest != Nest::Element("") => self.pop_frame(end),
            (None, Some(end)) => self.drop_until(end, Some((GapKind::Unexpected, "a tag closes nothing"))),
            (Some(_), _) => self.abandon(),
        }
    }
}
