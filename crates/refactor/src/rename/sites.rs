//! Sorting every occurrence of the old name: it changes, it is in doubt, it is a mere mention, or it means something else.

use std::ops::Range;

use rustc_hash::FxHashSet;
use rutter_analysis::{Meaning, MentionKind, Occurrence, Unnamed, Wanted, owners, possible_users};
use rutter_graph::Site;
use rutter_locate::Symbol;
use rutter_model::{DefFlags, DefRef, Expr, FileId, Kind, Outcome, Role};
use rutter_resolve::paths::{file_name, without_extension};
use rutter_workspace::{Error, Result};

use super::group::family_of;
use super::tokens::{Shorthand, Token};
use crate::Context;
use crate::doubts::Doubts;
use crate::patch::Patch;
use crate::words::{self, is_quoted};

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
    possible: FxHashSet<Site>,
    pub(super) is_member: bool,
}

impl Sites {
    pub(super) fn of(
        cx: &Context<'_>,
        group: &[DefRef],
        members: &FxHashSet<DefRef>,
        new: &str,
    ) -> Result<(Self, Doubts)> {
        let (view, mut doubts) = (cx.view, Doubts::default());
        let possible = group.iter().flat_map(|&it| possible_users(view, it, Wanted::Everything)).map(|it| it.site);
        let family = group.iter().flat_map(|&member| family_of(view, member)).collect();
        let is_member = !view.def(group[0]).kind().is_type()
            && super::group::scope_of(view, group[0]).is_none_or(|it| it.1.kind() == rutter_model::ScopeKind::Type)
            || !owners(view, group[0]).is_empty();
        let judge = Judge { cx, group, members, family, possible: possible.collect(), is_member };
        judge.check_name_is_ours(new, &mut doubts)?;

        let (mut all, mut occurrences) = (Vec::new(), cx.accounts.occurrences(group[0]));
        occurrences.retain(|occurrence| !occurrence.is_alias);
        let mut mentions = Vec::new();
        for occurrence in &occurrences {
            let (file, verdict) = (occurrence.file, judge.verdict(occurrence));
            let (span, text) = collapsed(cx, file, occurrence.span.range(), judge.new_text(occurrence, new));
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
    fn check_name_is_ours(&self, new: &str, doubts: &mut Doubts) -> Result<()> {
        let view = self.cx.view;
        for &member in self.group {
            let (symbol, def) = (Symbol::of(view, member), view.def(member));
            if view.info(member.file).is_vendored {
                return Err(Error::failed(format!("{symbol} is generated or vendored; change what it is made from")));
            }
            let at = self.cx.source(member.file).lines.offset(def.line, 0);
            let dialect = self.cx.dialect(member.file);
            if dialect.implements_unasked {
                super::implementers::ask(self.cx, member, doubts);
            }
            if !self.is_member && words::is_among(dialect.predeclared, self.name()) {
                doubts.ask_of_symbol(member.file, at, "in other builds its uses may mean the built-in".into());
            }
            let is_test = is_test_name(view.name(member)) && def.kind().is_callable();
            match self.cx.accounts.unnamed(member) {
                _ if def.kind() == Kind::Constructor || view.name(member).starts_with('~') => {}
                Some(Unnamed::Test | Unnamed::EntryPoint) if is_test && is_test_name(new) => {}
                Some(Unnamed::Test | Unnamed::EntryPoint) if is_test => {
                    doubts.ask_of_symbol(member.file, at, "a runner may find it by the start of its name".into());
                }
                Some(reason) if reason.fixes_name() => {
                    refuse_fixed(
                        self.cx,
                        member,
                        &reason,
                        format!("{symbol} must keep its name: {}", reason.describe(view)),
                    )?;
                }
                Some(reason) if self.may_fix_name(&reason, member) => {
                    doubts.ask_of_symbol(member.file, at, reason.describe(view));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether code that the project does not hold, or a name that is put together, may ask for it by name.
    fn may_fix_name(&self, reason: &Unnamed, member: DefRef) -> bool {
        let (view, kind) = (self.cx.view, self.cx.view.def(member).kind());
        // A type that is merely handed on gives no cause for doubt of a method that the project itself calls.
        let is_called = || self.group.iter().any(|&it| view.each_reference(it).next().is_some());
        match reason {
            Unnamed::LibraryBase | Unnamed::Computed(_) | Unnamed::Loaded => kind != Kind::Module,
            Unnamed::GivenToLibrary => kind == Kind::Method && (owners(view, member).is_empty() || !is_called()),
            // That it is test code hides any other reason.
            Unnamed::Test => kind == Kind::Method && self.family.iter().any(|&ty| self.extends_library(ty)),
            _ => false,
        }
    }

    fn extends_library(&self, ty: DefRef) -> bool {
        let is_base = |&site: &Site| {
            let reference = self.cx.view.reference(site);
            reference.role() == Role::Inherit && reference.within == ty.def
        };
        self.cx.sites(ty.file).filter(is_base).any(|site| self.cx.target(site).is_none())
    }

    /// Whether an unproven name is imported from the project, which defines nothing else that it could be.
    fn is_imported_as_it(&self, site: Site) -> bool {
        let (cx, facts) = (self.cx, self.cx.view.facts(site.file));
        let is_own_import = |import: Site| {
            let (reference, is_module) =
                (cx.view.reference(import), |it: Site, base| cx.view.reference(it).expr == base);
            reference.role() == Role::Import
                && cx.name(import) == self.name()
                && matches!(facts.expr(reference.expr), Expr::Member { base, .. }
                    if cx.sites(site.file).any(|it| is_module(it, base) && cx.target(it).is_some()))
        };
        let is_bare = || !matches!(facts.expr(cx.view.reference(site).expr), Expr::Member { .. } | Expr::Call { .. });
        !self.is_member
            && (is_own_import(site) || is_bare() && cx.sites(site.file).any(is_own_import))
            && cx.view.candidates(site).iter().all(|it| self.members.contains(it))
    }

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
        match occurrence.meaning {
            Meaning::Alias => Verdict::Rename,
            Meaning::Definition(def) if self.members.contains(&def) => Verdict::Rename,
            Meaning::Definition(def) if token.is_in_constructor() && view.def(def).flags.contains(DefFlags::LOCAL) => {
                Verdict::Rename
            }
            Meaning::Definition(def) if is_structural && self.may_stand_in(def) => {
                Verdict::Ask("its object may be passed as one".into())
            }
            Meaning::Proven(site) | Meaning::Possible(site) | Meaning::Other(Some(site)) => match view.outcome(site) {
                Outcome::Resolved(target, _) if self.members.contains(&target) => Verdict::Rename,
                Outcome::Resolved(target, _)
                    if matches!(occurrence.meaning, Meaning::Proven(_)) && view.name(target) != self.name() =>
                {
                    Verdict::Rename
                }
                Outcome::OneOf(choices) if choices.iter().all(|it| self.members.contains(it)) => Verdict::Rename,
                Outcome::External(_)
                    if self.is_member && view.external_path(site).is_some_and(|it| it.contains(".Self.")) =>
                {
                    Verdict::Ask("possible use".into())
                }
                Outcome::Unknown if self.is_imported_as_it(site) => Verdict::Rename,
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

    pub(super) fn name(&self) -> &str {
        self.cx.view.name(self.group[0])
    }

    /// For an occurrence that no edge ties to the symbol.
    fn unexplained(&self, token: &Token<'_>, is_structural: bool) -> Verdict {
        match token.fills_it() {
            Some(true) => Verdict::Rename,
            _ if token.is_in_constructor() || token.rebinds_it() || token.is_injected() => Verdict::Rename,
            _ if is_structural && token.is_key() => Verdict::Ask("its object may be passed as one".into()),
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
        match kind {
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

    /// Whether the owner of a namesake may be passed where one of the symbol's types is wanted, or the other way round.
    fn may_stand_in(&self, namesake: DefRef) -> bool {
        let view = self.cx.view;
        if super::group::scope_of(view, namesake).is_some_and(|it| it.1.kind() != rutter_model::ScopeKind::Type) {
            return false;
        }
        let Some(&other) = owners(view, namesake).first() else { return true };
        let all = |ty: DefRef| {
            let types = rutter_analysis::ancestors(view, ty).into_iter().map(|it| it.symbol).chain([ty]);
            types.flat_map(|ty| rutter_analysis::members(view, ty)).collect::<Vec<_>>()
        };
        let meets = |ty: DefRef, wanted: DefRef| {
            let has: FxHashSet<&str> = all(ty).into_iter().map(|it| view.name(it)).collect();
            let is_there =
                |&it: &DefRef| view.def(it).flags.contains(DefFlags::OPTIONAL) || has.contains(view.name(it));
            view.def(wanted).kind() != Kind::Class && all(wanted).iter().all(is_there)
        };
        let mut own = self.group.iter().flat_map(|&member| owners(view, member)).peekable();
        own.peek().is_none() || own.any(|own| meets(own, other) || meets(other, own))
    }

    /// A name that is both a key and its value becomes two.
    fn new_text(&self, occurrence: &Occurrence, new: &str) -> String {
        let (old, token) = (self.name(), Token::new(self, occurrence));
        match token.shorthand() {
            Some(_) if token.is_export() => new.into(),
            Some(Shorthand::Literal) if !self.is_member || token.is_in_constructor() => format!("{old}: {new}"),
            Some(Shorthand::Literal | Shorthand::Pattern) => format!("{new}: {old}"),
            None => new.into(),
        }
    }
}

/// That libraries call a name says nothing certain of one member, so the caller may vouch for it.
pub(super) fn refuse_fixed(cx: &Context<'_>, member: DefRef, reason: &Unnamed, why: String) -> Result<()> {
    let place = format!("{}:{}", cx.view.path(member.file), cx.view.def(member).line);
    match reason {
        Unnamed::Protocol if cx.decisions.leave.contains(&place) => Ok(()),
        Unnamed::Protocol => Err(Error::failed(format!("{why}. If none calls this one, name {place} in `leave`"))),
        _ => Err(Error::failed(why)),
    }
}

fn is_test_name(name: &str) -> bool {
    name.starts_with("test") || name.starts_with("Test")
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
