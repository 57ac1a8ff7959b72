//! Reading a little way ahead in a text.

/// No step reads further, which keeps the time linear.
const LOOKAHEAD: usize = 200;

/// A place in a text. Each step gives a new one, so that a way that leads nowhere costs nothing to give up.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t> {
    pub(crate) text: &'t str,
    pub(crate) at: usize,
}

impl<'t> Cursor<'t> {
    pub(crate) fn rest(self) -> &'t str {
        &self.text[self.at..]
    }

    pub(crate) fn ahead_by(self, most: usize) -> &'t str {
        &self.rest()[..self.rest().floor_char_boundary(most)]
    }

    pub(crate) fn ahead(self) -> &'t str {
        self.ahead_by(LOOKAHEAD)
    }

    pub(crate) fn line(self) -> &'t str {
        self.ahead().lines().next().unwrap_or_default()
    }

    pub(crate) fn starts_with(self, start: &str) -> bool {
        self.rest().starts_with(start)
    }

    /// But for a comment.
    pub(crate) fn is_line_end(self) -> bool {
        self.rest().is_empty() || self.rest().starts_with(['\r', '\n', '#'])
    }

    pub(crate) fn skip(self, length: usize) -> Self {
        Self { at: self.at + length, ..self }
    }

    /// After the first of these that stands here.
    pub(crate) fn any(self, starts: &[&str]) -> Option<Self> {
        starts.iter().find(|start| self.starts_with(start)).map(|start| self.skip(start.len()))
    }

    pub(crate) fn maybe(self, starts: &[&str]) -> Self {
        self.any(starts).unwrap_or(self)
    }

    pub(crate) fn spaces(self) -> Self {
        self.skip(self.ahead().len() - self.ahead().trim_start_matches([' ', '\t']).len())
    }

    /// Spaces, and one line break with the backslash that may announce it.
    pub(crate) fn blanks(self) -> Self {
        self.spaces().maybe(&["\\\r\n", "\\\n", "\r\n", "\n"]).spaces()
    }
}
