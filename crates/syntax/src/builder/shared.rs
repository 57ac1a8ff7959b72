//! Names that only a string spells, and that a file of any language may define: tables, columns, classes of style and keys.

use rutter_model::{Alteration, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Role, Shared, Span};

use super::{Builder, Decl, Spanned, UNKNOWN};
use crate::sql::{self, Finding, What};

/// What stands between two pieces of one statement is no longer than this.
const LONGEST_GAP: u32 = 400;

/// Strings that together are SQL.
pub(super) struct Statement {
    start: u32,
    /// At the offsets of the source, less `start`.
    text: String,
    within: DefId,
}

/// A key of a catalogue or of a file of settings.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) key: Span,
    /// Where its value ends.
    pub(crate) end: u32,
    pub(crate) children: Vec<Entry>,
}

impl<'t> Builder<'t> {
    /// Records that `name`, which stands at `at`, means what any file binds as `global`.
    pub(crate) fn refer_globally(&mut self, role: Role, name: &str, at: impl Spanned, global: &str) -> ExprId {
        let global = Expr::Global(self.str(self.compose(&[global])));
        self.refer_at(role, self.compose(&[name]), at, global)
    }

    /// Walks an expression whose strings name classes of style, if `is_so`.
    pub(crate) fn naming_classes<T>(&mut self, is_so: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_classes, is_so);
        let result = walk(self);
        self.is_in_classes = outer;
        result
    }

    /// Refers to each class in a list, which starts at the offset `start`. What is only a part of a name has a `?` in it.
    pub(crate) fn classes(&mut self, list: &str, start: u32) {
        let is_plain = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        for class in list.split_ascii_whitespace().filter(|class| class.chars().all(is_plain)) {
            let at = start + (class.as_ptr().addr() - list.as_ptr().addr()) as u32;
            self.refer_globally(Role::Value, class, at..at + class.len() as u32, &Shared::Style(class).global());
        }
    }

    /// Sees each string, or each piece of one, in the order of the text.
    #[inline]
    pub(super) fn note_string(&mut self, text: &'t str) {
        if self.is_in_classes {
            self.note_classes(text);
        } else if !self.statements.is_empty() || sql::starts(text) {
            self.note_sql(text);
        }
    }

    fn note_classes(&mut self, text: &'t str) {
        let Some(span) = self.source.span_of(text) else { return };
        let (before, after) = (&self.source.text[..span.start as usize], &self.source.text[span.end as usize..]);
        let outside = before.trim_end_matches(['"', '\'']).trim_end();
        if !outside.ends_with("==") && !outside.ends_with("!=") {
            let is_joined = after.starts_with("${") || after.trim_start_matches(['"', '\'', ' ']).starts_with('+');
            let lead = if before.ends_with('}') || outside.ends_with('+') { "?" } else { "" };
            self.classes(&[lead, text, if is_joined { "?" } else { "" }].concat(), span.start - lead.len() as u32);
        }
    }

    fn note_sql(&mut self, text: &'t str) {
        let (source, within) = (self.source, self.within);
        let Some(span) = source.span_of(text) else { return };
        if let Some(last) = self.statements.last_mut() {
            let gap = Span::new(last.start + last.text.len() as u32, span.start);
            if (gap.start..gap.start + LONGEST_GAP).contains(&span.start)
                && let Some(filler) = filler(source.slice(gap))
            {
                last.text.extend(std::iter::repeat_n(char::from(filler), gap.range().len()));
                return last.text.push_str(text);
            }
        }
        if sql::starts(text) {
            self.statements.push(Statement { start: span.start, text: text.into(), within });
        }
    }

    pub(super) fn read_statements(&mut self) {
        for Statement { start, text, within } in std::mem::take(&mut self.statements) {
            sql::read(&text).into_iter().for_each(|finding| self.record_sql(finding, start, within));
        }
    }

    /// Reads the whole text as SQL, once its definitions are recorded.
    pub(crate) fn read_as_sql(&mut self) {
        for finding in sql::read(self.source.text) {
            let (at, defs) = (finding.at.start as u32, &self.tables.defs);
            let last = defs.partition_point(|def| def.start <= at).checked_sub(1);
            let within = last.filter(|&last| at < defs[last].end).map_or(DefId::NONE, |last| DefId(last as u32));
            self.record_sql(finding, 0, within);
        }
    }

    fn record_sql(&mut self, Finding { at, what }: Finding, start: u32, within: DefId) {
        let at = Span::new(start + at.start as u32, start + at.end as u32);
        let (expr, is_write) = match what {
            What::Use { global, is_write } => (Expr::Global(self.str(self.compose(&[&global]))), is_write),
            // It is no use of what it alters.
            What::Alteration(alteration) => {
                let nothing = Expr::Global(self.str(""));
                (Expr::Named { name: self.string(&alteration.to_string()), value: self.expr(nothing) }, false)
            }
        };
        let (count, framework) = (self.tables.refs.len(), self.str(Alteration::SQL));
        self.refer_at(Role::Value, self.source(at), at, expr);
        if let Some(reference) = self.tables.refs.get_mut(count) {
            (reference.framework, reference.within) = (framework, within);
            is_write.then(|| reference.set_write());
        }
    }

    /// Defines keys, and binds each globally by its dotted path, which starts with `above`.
    pub(crate) fn entries(&mut self, entries: &[Entry], above: &str) {
        for Entry { name, key, end, children } in entries {
            let path = format!("{above}{name}");
            let decl = Decl::new(Kind::Key, key.start..*end, *key).flags(DefFlags::PUBLIC);
            let def = self.define_with(decl.named(self.compose(&[name])).unbound(), |b| {
                b.entries(children, &format!("{path}."));
                UNKNOWN
            });
            let global = self.compose(&[&Shared::Entry(&path).global()]);
            self.bind_def_in(rutter_model::ScopeId::FILE, global, def, UNKNOWN, BindingFlags::GLOBAL);
        }
    }
}

/// What stands for the code between two strings, if that joins them: a blank, or a hole where it puts a value in.
fn filler(gap: &str) -> Option<u8> {
    let is_quote = |c: char| matches!(c, '"' | '\'' | '`');
    let bare = gap.trim_end_matches(is_quote).trim_end_matches(['f', 'r', '@', '$']).trim_start_matches(is_quote);
    let code = bare.trim_matches(|c: char| c.is_whitespace() || c == '\\');
    let is_between_quotes = gap.starts_with(is_quote) && gap.ends_with(is_quote);
    let is_sum = code.starts_with(['+', '.']) && code.ends_with(['+', '.']) && !code.contains(';');
    let is_hole = gap.starts_with(['$', '#', '{']) && (gap.ends_with('}') || !gap.contains(is_quote));
    if gap.is_empty() || is_between_quotes && matches!(code, "" | "+" | ".") {
        Some(b' ')
    } else {
        (is_hole || is_between_quotes && is_sum).then_some(sql::HOLE)
    }
}
