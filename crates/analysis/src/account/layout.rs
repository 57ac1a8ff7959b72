//! What stands at an offset of a file, where its stored facts do not tell.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, Keepable, View};
use rutter_model::{DefId, Detailed, Expr, ExprId, FileId, LiteralKind, RefId, Role, Span, Value, WordKind};
use rutter_search::Area;
use rutter_syntax::{Language, Level};

use super::is_indexed_text;
use super::mention::MentionKind;
use super::tokens::{Token, is_word_part};

/// How far along its line the neighbours of a word are looked at.
const REACH: usize = 200;

pub(super) struct Layout {
    /// What a word is that nothing else here explains.
    plain: MentionKind,
    line_comments: &'static [&'static str],
    /// Each list is in the order of the text.
    names: Vec<(Span, Token)>,
    comments: Vec<Span>,
    strings: Vec<Span>,
    faults: Vec<Span>,
    /// The dotted names of the packages that the file is in or imports from.
    packages: Vec<String>,
}

impl Keepable for Layout {
    fn bytes(&self) -> usize {
        size_of::<(Span, Token)>() * self.names.capacity() + size_of_val(&*self.comments) + size_of_val(&*self.strings)
    }
}

impl Layout {
    pub(super) fn kept(view: &View, file: FileId, text: &str) -> Arc<Self> {
        let make = || Self::of(view, file, text);
        if is_indexed_text(view, file, text) { view.kept_for_file(file, make) } else { make().into() }
    }

    fn of(view: &View, file: FileId, text: &str) -> Self {
        let info = view.info(file);
        let language = info.language().and_then(rutter_syntax::language_named);
        let plain = match Area::of(info.path) {
            _ if info.kind == FileKind::Skipped => MentionKind::Skipped,
            _ if info.kind == FileKind::Source && language.is_some_and(has_uses_read) => MentionKind::Code,
            Area::Docs if is_read_by_programs(info.path) => MentionKind::Text,
            Area::Docs | Area::Translation => MentionKind::Prose,
            Area::Config => MentionKind::Setting,
            _ => MentionKind::Text,
        };
        let (names, comments, strings, faults, packages) = Default::default();
        let mut layout = Self { plain, line_comments: &[], names, comments, strings, faults, packages };
        match language.filter(|_| !plain.is_prose()) {
            Some(language) if has_uses_read(language) => {
                layout.add(rutter_syntax::extract_detailed(language, text), text)
            }
            Some(language) => layout.line_comments = language.lexicon.line_comments,
            None => {}
        }
        layout
    }

    fn add(&mut self, Detailed { facts, details }: Detailed, text: &str) {
        let facts = facts.facts();
        let mut calls: FxHashMap<ExprId, RefId> = FxHashMap::default();
        for (index, reference) in (0..).zip(facts.refs()).filter(|(_, it)| it.role() == Role::Call) {
            if let Expr::Call { args, .. } | Expr::New { args, .. } = facts.expr(reference.expr) {
                calls.extend(facts.list(args).iter().map(|argument| (argument, RefId(index))));
            }
        }
        let defined = details.contracts.iter().zip(0..).map(|(it, id)| (it.name, Token::Definition(DefId(id))));
        let is_key = |&id: &ExprId| matches!(facts.value(id), Some(Value::Literal(LiteralKind::String, key)) if facts.str(key) == details.span(id).of(text));
        let keys = facts.expr_ids().filter(is_key).map(|id| (details.span(id), Token::Text(MentionKind::Argument)));
        let words = details.words.iter().map(|word| match word.kind {
            WordKind::Binding => (word.span, Token::Binding),
            WordKind::Local(_) => (word.span, Token::Local),
            WordKind::Argument(id) => {
                let callee = calls.get(&id).map(|&call| facts.reference(call));
                (word.span, Token::Argument(callee.map(|callee| (callee.line, callee.column))))
            }
        });
        let is_word = |(span, _): &(Span, Token)| span.of(text).chars().all(is_word_part);
        self.names = defined.chain(words).chain(keys.filter(is_word)).filter(|it| it.0.start < it.0.end).collect();
        self.names.sort_by_key(|(span, _)| span.start);
        self.names.dedup_by_key(|(span, _)| span.start);
        let imported = facts.exprs().filter_map(|it| if let Expr::Namespace(path) = it { Some(path) } else { None });
        let paths = imported.chain(facts.scopes().iter().map(|scope| scope.path)).map(|path| facts.str(path));
        self.packages = paths.filter(|path| path.contains('.')).map(Into::into).collect();
        self.packages.sort_unstable();
        self.packages.dedup();
        (self.comments, self.strings) = (details.comments, details.strings);
        self.faults = details.faults.iter().map(|fault| fault.span).collect();
    }

    pub(super) fn token(&self, text: &str, word: Span) -> Token {
        let named = self.names[..self.names.partition_point(|(span, _)| span.start <= word.start)].last();
        match named {
            // A test's title is a definition's name too, and may say anything.
            Some((span, token)) if span.end >= word.end && (*span == word || !span.of(text).contains(' ')) => {
                token.clone()
            }
            _ => match self.kind(text, word) {
                MentionKind::Code if self.is_in_package_name(text, word) => Token::Local,
                kind => Token::Text(kind),
            },
        }
    }

    fn is_in_package_name(&self, text: &str, word: Span) -> bool {
        let near = text.floor_char_boundary((word.start as usize).saturating_sub(REACH));
        let start = near + text[near..word.start as usize].trim_end_matches(|c| is_word_part(c) || c == '.').len();
        let spells =
            |package: &String| start + package.len() >= word.end as usize && text[start..].starts_with(package);
        self.packages.iter().any(spells)
    }

    fn kind(&self, text: &str, word: Span) -> MentionKind {
        let around = |spans: &[Span]| {
            let last = spans[..spans.partition_point(|span| span.start <= word.start)].last();
            last.copied().filter(|span| span.contains(word.start))
        };
        let (start, before) = (word.start as usize, line_before(text, word));
        if let Some(comment) = around(&self.comments) {
            let is_directive = is_directive(Span::new(comment.start, word.start).of(text), before, &text[start..]);
            if is_directive { MentionKind::Directive } else { MentionKind::Comment }
        } else if let Some(string) = around(&self.strings) {
            match is_documentation(text, string) && !before.contains(">>> ") {
                true => MentionKind::Comment,
                false if !may_stand_alone(text, word) => MentionKind::Sentence,
                false => MentionKind::String,
            }
        } else if around(&self.faults).is_some() {
            MentionKind::Unparsed
        } else if is_markup(before) && self.plain != MentionKind::Setting && self.plain < MentionKind::Skipped {
            MentionKind::Template
        } else if self
            .line_comments
            .iter()
            .any(|mark| before.trim_start().strip_prefix(mark).is_some_and(|it| it.starts_with(' ')))
        {
            MentionKind::Comment
        } else {
            self.plain
        }
    }
}

/// False for a word that is one among others, wherever it stands.
pub(super) fn may_stand_alone(text: &str, word: Span) -> bool {
    let before = line_before(text, word);
    is_markup(before) || !before.ends_with(' ') && !text[word.end as usize..].starts_with(' ')
}

fn line_before(text: &str, word: Span) -> &str {
    let start = word.start as usize;
    text[text.floor_char_boundary(start.saturating_sub(REACH))..start].rsplit('\n').next().unwrap_or("")
}

fn is_markup(line: &str) -> bool {
    ["{{", "{%", "<%"].iter().any(|mark| line.contains(mark)) || line.trim_start().starts_with('<')
}

pub(super) fn has_uses_read(language: &Language) -> bool {
    language.level >= Level::Calls
}

/// Among documents by its name or place, yet a list, a template, a setting or a page with code in it.
fn is_read_by_programs(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    // Without its folders, only the name says whether it is a document.
    let is_prose_by_name = Area::of(name) == Area::Docs && !name.ends_with(".mdx");
    let is_plain_text = name.ends_with(".txt") && Area::of(path.trim_end_matches(".txt")) != Area::Docs;
    !is_prose_by_name || is_plain_text || folders.split('/').any(|folder| folder == "templates")
}

/// `opening` is a comment up to a word, `before` that word's line up to it, and `rest` the text from the word on.
fn is_directive(opening: &str, before: &str, rest: &str) -> bool {
    const LEADS: [&str; 7] = ["go:", "export ", "extern ", "type:", "cgo ", "+build", "+kubebuilder"];
    const TYPED_TAGS: [&str; 12] = [
        "@type",
        "@var ",
        "@param",
        "@return",
        "@throws",
        "@extends",
        "@implements",
        "@use",
        "@mixin",
        "@method",
        "@property",
        "@dataProvider",
    ];
    let content = opening.trim_start_matches(['/', '#']);
    let is_lead =
        |lead: &&str| content.starts_with(lead) || lead.ends_with(':') && content.trim_start().starts_with(lead);
    let is_capitalised = rest.starts_with(char::is_uppercase);
    // A type or a provider follows its tag at once, or stands in braces. What comes after it is a description.
    let is_type = |tag: &&str| {
        let between = before.split_once(tag).map(|(_, it)| it.trim_start_matches(char::is_alphabetic).trim_start());
        let is_first = |it: &str| !it.contains(' ') && (is_capitalised || *tag != "@param");
        between.is_some_and(|it| is_first(it) || it.contains(['{', '<']) && !it.contains(['}', '>']))
    };
    LEADS.iter().any(is_lead) || TYPED_TAGS.iter().any(is_type) || before.ends_with('@') && is_capitalised
}

/// A string in three quotes that is a statement of its own.
fn is_documentation(text: &str, string: Span) -> bool {
    let quoted = string.of(text).trim_start_matches(['r', 'u']);
    let before = Span::new(0, string.start).of(text).trim_end_matches([' ', '\t']);
    (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"))
        && (before.is_empty() || before.ends_with(['\n', '\u{feff}']))
        && !before.trim_end().ends_with(['(', '[', '{', ',', '=', '+', '%', '\\'])
}
