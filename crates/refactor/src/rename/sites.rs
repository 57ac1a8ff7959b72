//! Sorting every occurrence of the old name: it changes, it is in doubt, it is a mere mention, or it means something else.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;
use rutter_analysis::{Meaning, MentionKind, Occurrence, Wanted, owners, possible_users};
use rutter_graph::Site;
use rutter_model::{DefFlags, DefRef, Expr, FileId, Outcome, Role, ScopeKind};
use rutter_resolve::paths::{file_name, without_extension};
use rutter_workspace::Result;

use super::group::family_of;
use super::shapes::{Bearing, Shapes};
use super::tokens::{Shorthand, Token};
use crate::Context;
use crate::doubts::Doubts;
use crate::patch::Patch;
use crate::words::{self, is_quoted};

const MAY_BE_PASSED: &str = "its object may be passed as one";

pub(super) struct Sites {
    all: Vec<Spelled>,
}

/// An occurrence in code, with the text that it has if it is renamed.
struct Spelled {
    file: FileId,
    span: Range<usize>,
    text: String,
    /// Where the reference that it belongs to stands. That of a closing tag is in the opening one.
    token: Option<usize>,
    is_renamed: bool,
}

enum Verdict {
    Rename,
    Keep,
    Ask(String),
    Mention(MentionKind),
}

pub(super) struct Judge<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) group: &'a [DefRef],
    pub(super) members: &'a FxHashSet<DefRef>,
    /// The types whose objects have it, and their supertypes. Empty if it is no member.
    pub(super) family: FxHashSet<DefRef>,
    pub(super) shapes: &'a Shapes,
    possible: FxHashSet<Site>,
    /// Whether `value.name` may mean it, where the value is not known.
    may_be_member: OnceCell<bool>,
    pub(super) is_member: bool,
}

impl Sites {
    pub(super) fn of(
        cx: &Context<'_>,
        (group, members): (&[DefRef], &FxHashSet<DefRef>),
        shapes: &Shapes,
        new: &str,
    ) -> Result<(Self, Doubts)> {
        let (view, mut doubts) = (cx.view, Doubts::default());
        let possible = group.iter().flat_map(|&it| possible_users(view, it, Wanted::Everything)).map(|it| it.site);
        let family = group.iter().flat_map(|&member| family_of(view, member)).collect();
        let is_member = !view.def(group[0]).kind().is_type()
            && super::group::scope_of(view, group[0]).is_none_or(|it| it.1.kind() == ScopeKind::Type)
            || !owners(view, group[0]).is_empty();
        let judge = Judge {
            cx,
            group,
            members,
            family,
            shapes,
            possible: possible.collect(),
            may_be_member: OnceCell::new(),
            is_member,
        };
        judge.check_name_is_ours(new, &mut doubts)?;

        let (mut all, mut occurrences) = (Vec::new(), cx.accounts.occurrences(group[0]));
        occurrences.retain(|occurrence| !occurrence.is_alias);
        let mut mentions = Vec::new();
        for occurrence in &occurrences {
            let (file, verdict) = (occurrence.file, judge.verdict(occurrence));
            let special = Token::new(&judge, occurrence).ask_dialect(|dialect, word| (dialect.respell)(word, new));
            let (span, text) = special
                .unwrap_or_else(|| collapsed(cx, file, occurrence.span.range(), judge.new_text(occurrence, new)));
            match verdict {
                Verdict::Ask(reason) => doubts.ask(file, span, Some(text), reason),
                Verdict::Mention(kind) => mentions.push((kind, file, span, text)),
                Verdict::Rename | Verdict::Keep => {
                    let token = site_of(occurrence).and_then(|site| cx.token(site)).map(|token| token.start);
                    all.push(Spelled { file, span, text, token, is_renamed: matches!(verdict, Verdict::Rename) });
                }
            }
        }
        mentions.sort_by_key(|&(kind, ..)| kind);
        mentions.into_iter().for_each(|(kind, file, span, text)| doubts.mention(file, span, Some(text), kind.as_str()));
        Ok((Self { all }, doubts))
    }

    pub(super) fn respell(&self, reversed: &FxHashSet<(FileId, usize)>, patch: &mut Patch) {
        for Spelled { file, span, text, token, is_renamed } in &self.all {
            if *is_renamed != token.is_some_and(|token| reversed.contains(&(*file, token))) {
                patch.respell(*file, span.clone(), text);
            }
        }
    }
}

pub(super) fn site_of(occurrence: &Occurrence) -> Option<Site> {
    match occurrence.meaning {
        Meaning::Proven(site) | Meaning::Possible(site) | Meaning::Other(Some(site)) => Some(site),
        _ => None,
    }
}

impl Judge<'_> {
    /// No string or key outside the function that defines a symbol can mean it.
    fn is_within_reach(&self, occurrence: &Occurrence) -> bool {
        self.group.iter().any(|&member| {
            let facts = self.cx.view.facts(member.file);
            let around = facts.def_chain(facts.def(member.def).parent).map(|id| facts.def(id));
            let function = around.filter(|def| def.kind().is_executable()).last();
            let function =
                function.filter(|_| facts.def(member.def).flags.contains(DefFlags::LOCAL) && !self.is_member);
            function
                .is_none_or(|it| member.file == occurrence.file && (it.start..it.end).contains(&occurrence.span.start))
        })
    }

    fn verdict(&self, occurrence: &Occurrence) -> Verdict {
        let (view, token) = (self.cx.view, Token::new(self, occurrence));
        let is_structural = self.is_member && self.cx.dialect(occurrence.file).has_structural_types;
        if let Some(verdict) = self.by_shape(occurrence, &token) {
            return verdict;
        }
        match occurrence.meaning {
            Meaning::Alias => Verdict::Rename,
            Meaning::Definition(def) if self.members.contains(&def) => Verdict::Rename,
            Meaning::Definition(def) if token.is_in_constructor() && view.def(def).flags.contains(DefFlags::LOCAL) => {
                Verdict::Rename
            }
            Meaning::Definition(def) if is_structural => match self.shapes.of_definition(view, def) {
                Some(Bearing::Doubted) => Verdict::Ask(MAY_BE_PASSED.into()),
                None if self.is_added_to_object(def) => Verdict::Ask(MAY_BE_PASSED.into()),
                _ => Verdict::Keep,
            },
            _ if token.defines_it() => Verdict::Rename,
            Meaning::Proven(site) | Meaning::Possible(site) | Meaning::Other(Some(site)) => match view.outcome(site) {
                Outcome::Resolved(target, _) if self.members.contains(&target) => Verdict::Rename,
                Outcome::Resolved(target, _)
                    if matches!(occurrence.meaning, Meaning::Proven(_)) && view.name(target) != self.name() =>
                {
                    Verdict::Rename
                }
                Outcome::OneOf(choices) if choices.iter().all(|it| self.members.contains(it)) => Verdict::Rename,
                Outcome::Unknown if self.is_out_of_reach(site) => Verdict::Keep,
                _ if self.possible.contains(&site) || matches!(occurrence.meaning, Meaning::Possible(_)) => {
                    Verdict::Ask("possible use".into())
                }
                _ if matches!(occurrence.meaning, Meaning::Proven(_)) && self.cx.target(site).is_none() => {
                    Verdict::Rename
                }
                _ => self.unexplained(&token, is_structural),
            },
            Meaning::Definition(_) | Meaning::Other(None) => self.unexplained(&token, is_structural),
            Meaning::Mention(kind) => self.mention(&token, occurrence, kind),
        }
    }

    /// For a key, an attribute or a use of which it is known whose member it is.
    fn by_shape(&self, occurrence: &Occurrence, token: &Token<'_>) -> Option<Verdict> {
        let site = site_of(occurrence).filter(|&site| self.cx.name(site) == self.name());
        // Such a use follows its definition, if the caller includes that.
        let is_proven =
            site.and_then(|site| self.cx.target(site)).is_some_and(|it| self.cx.view.name(it) == self.name());
        Some(match self.shapes.at(occurrence.file, occurrence.span.start)? {
            Bearing::Own => Verdict::Rename,
            _ if token.is_in_constructor() => return None,
            Bearing::Doubted if !is_proven || token.is_key() => Verdict::Ask(MAY_BE_PASSED.into()),
            _ => Verdict::Keep,
        })
    }

    /// Whether an unproven `value.name` cannot mean it, since it is no member of any value.
    fn is_out_of_reach(&self, site: Site) -> bool {
        let (cx, facts) = (self.cx, self.cx.view.facts(site.file));
        let named = match facts.expr(cx.view.reference(site).expr) {
            Expr::Call { callee, .. } => facts.expr(callee),
            other => other,
        };
        let may_be_member = || self.group.iter().any(|&it| (cx.dialect(it.file).may_be_member)(cx, it));
        !self.is_member
            && matches!(named, Expr::Member { .. })
            && cx.view.reference(site).role() != Role::Import
            && !self.may_be_member.get_or_init(may_be_member)
    }

    pub(super) fn name(&self) -> &str {
        self.cx.view.name(self.group[0])
    }

    /// For an occurrence that no edge ties to the symbol.
    fn unexplained(&self, token: &Token<'_>, is_structural: bool) -> Verdict {
        match token.fills_it() {
            Some(true) => Verdict::Rename,
            _ if !matches!(token.outcome(), Some(Outcome::Resolved(..)))
                && token.ask_dialect(|dialect, word| (dialect.means)(word)) == Some(true) =>
            {
                Verdict::Rename
            }
            _ if token.is_in_constructor() || token.rebinds_it() || token.is_injected() => Verdict::Rename,
            _ if is_structural && token.is_key() => Verdict::Ask(MAY_BE_PASSED.into()),
            None if is_structural && token.is_argument() => Verdict::Ask("a named argument or a key".into()),
            _ => Verdict::Keep,
        }
    }

    fn mention(&self, token: &Token<'_>, occurrence: &Occurrence, kind: MentionKind) -> Verdict {
        let (cx, file, span) = (self.cx, occurrence.file, occurrence.span.range());
        let text = &cx.source(file).text;
        let line = words::line_at(text, span.start);
        let is_bound = |&(symbol, at, line): &(DefRef, FileId, u32)| {
            let names_it = self.members.contains(&symbol)
                || symbol.def.get().is_some() && owners(cx.view, symbol).iter().any(|it| self.members.contains(it));
            at == file
                && line == occurrence.line
                && names_it
                && text[words::line_start(text, span.start)..span.start].matches('`').count() % 2 == 1
        };
        // A string that is all of its own text, as the value in a struct's tag is, reads as a key.
        let kind = if kind == MentionKind::Argument && is_quoted(text, &span) { MentionKind::String } else { kind };
        let is_code = kind == MentionKind::Code;
        match kind {
            _ if is_code && let Some(means) = token.ask_dialect(|dialect, word| (dialect.means)(word)) => {
                if means {
                    Verdict::Rename
                } else {
                    Verdict::Keep
                }
            }
            // A writer's name has a mark that its uses set apart, as `cart.size = 1` does.
            _ if is_code
                && let Some(Outcome::Resolved(target, _)) = token.outcome()
                && self.members.contains(&target) =>
            {
                Verdict::Rename
            }
            _ if is_code && token.outcome() == Some(Outcome::Local) && !cx.dialect(file).has_unnamed_types => {
                Verdict::Keep
            }
            _ if cx.bound.iter().any(is_bound) => Verdict::Rename,
            MentionKind::Argument => match token.fills_it() {
                Some(true) => Verdict::Rename,
                None if self.is_member => Verdict::Ask("a named argument or a key".into()),
                _ => Verdict::Keep,
            },
            MentionKind::Code if token.is_in_constructor() || token.rebinds_it() => Verdict::Rename,
            MentionKind::Code if words::is_among(cx.dialect(file).soft_keywords, self.name()) => Verdict::Keep,
            MentionKind::Directive if line.trim_start().starts_with(['*', '/']) && line.contains('@') => {
                Verdict::Mention(MentionKind::Comment)
            }
            MentionKind::Code | MentionKind::Unparsed | MentionKind::Template | MentionKind::Directive => {
                Verdict::Ask(format!("not understood: {}", kind.as_str()))
            }
            MentionKind::String if token.is_export() => Verdict::Rename,
            MentionKind::String
                if is_quoted(text, &span)
                    && cx.dialect(self.group[0].file).reaches_by_string(self.is_member, line)
                    && self.is_within_reach(occurrence) =>
            {
                Verdict::Ask("a string that spells it".into())
            }
            _ if !kind.is_prose() && self.is_qualified(text, &span) => Verdict::Ask("a path that ends in it".into()),
            _ => Verdict::Mention(kind),
        }
    }

    /// Whether its owner or its module stands before it, as in `app.cli:main`.
    fn is_qualified(&self, text: &str, span: &Range<usize>) -> bool {
        let (view, before) = (self.cx.view, text[..span.start].trim_end_matches(['.', ':', '#', '\\', '@']));
        let word = &before[before.trim_end_matches(words::is_word).len()..];
        let leads_to = |&member: &DefRef| {
            let path = without_extension(view.path(member.file));
            let owner = view.facts(member.file).owner_name(member.def);
            word == owner || !self.is_member && (word == file_name(path) || path.split('/').any(|part| part == word))
        };
        before.len() < span.start && !word.is_empty() && self.group.iter().any(leads_to)
    }

    /// Whether a namesake is given to a prototype or a function, or the symbol is, so that no type's members say what that meets.
    fn is_added_to_object(&self, namesake: DefRef) -> bool {
        let view = self.cx.view;
        let scope = |it: DefRef| super::group::scope_of(view, it).map(|it| it.1.kind());
        let is_wanted = |it: DefRef| view.def(it).flags.contains(DefFlags::STRUCTURAL) || owners(view, it).is_empty();
        matches!(scope(namesake), None | Some(ScopeKind::Type | ScopeKind::Extension))
            && self.group.iter().chain([&namesake]).any(|&it| is_wanted(it))
    }

    /// A name that is both a key and its value becomes two.
    fn new_text(&self, occurrence: &Occurrence, new: &str) -> String {
        let (old, token) = (self.name(), Token::new(self, occurrence));
        let is_own_key = self.shapes.at(occurrence.file, occurrence.span.start) == Some(Bearing::Own);
        match token.shorthand() {
            Some(_) if token.is_export() => new.into(),
            Some(Shorthand::Literal) if token.is_in_constructor() && is_own_key => new.into(),
            Some(Shorthand::Pattern) if token.defines_it() => format!("{old}: {new}"),
            Some(Shorthand::Literal) if !self.is_member || token.is_in_constructor() => format!("{old}: {new}"),
            Some(Shorthand::Literal | Shorthand::Pattern) => format!("{new}: {old}"),
            None => new.into(),
        }
    }
}

/// `{name: name}` becomes `{name}`, so that a rename and its reverse give the text back.
fn collapsed(cx: &Context<'_>, file: FileId, span: Range<usize>, new: String) -> (Range<usize>, String) {
    let text = &cx.source(file).text;
    // `ref name` binds the value, and so stays with that.
    let modifiers = ["ref mut ", "ref ", "mut "].into_iter().filter(|_| cx.dialect(file).has_shorthand);
    let before = modifiers.clone().find(|it| text[..span.start].ends_with(it));
    if let (Some(modifier), Some((key, value))) = (before, new.split_once(": ")) {
        return (span.start - modifier.len()..span.end, format!("{key}: {modifier}{value}"));
    }
    let is_repeated = |rest: &&str| rest.trim_start().starts_with([',', '}']);
    let mut repeated =
        modifiers.map(|it| (it, text[span.end..].strip_prefix(&format!(": {it}{new}")).filter(is_repeated)));
    if let Some((modifier, Some(rest))) = repeated.find(|(_, rest)| rest.is_some()) {
        return (span.start..text.len() - rest.len(), format!("{modifier}{new}"));
    }
    let as_value =
        text[..span.start].strip_suffix(": ").and_then(|it| it.strip_suffix(&new)).map(|it| it.len()..span.end);
    let as_key = text[span.end..]
        .strip_prefix(": ")
        .and_then(|it| it.strip_prefix(&new))
        .map(|it| span.start..text.len() - it.len());
    let is_entry = |pair: &Range<usize>| {
        let (before, after) = (text[..pair.start].trim_end(), text[pair.end..].trim_start());
        let is_declared = || cx.view.facts(file).defs().iter().any(|def| def.start as usize == pair.start);
        before.ends_with(['{', ',']) && after.starts_with([',', '}']) && !is_declared() && words::ends_in_braces(before)
    };
    (as_value.or(as_key).filter(|pair| cx.dialect(file).has_shorthand && is_entry(pair)).unwrap_or(span), new)
}
