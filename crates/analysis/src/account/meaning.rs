//! What each place of a name is to one symbol. The classes leave nothing out: what is none of the others is a mention.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{FileKind, Site, View};
use rutter_model::{BindingFlags, DefFlags, DefId, DefRef, Expr, FileId, Name, Outcome, RefId, Role, Span};
use rutter_syntax::Typing;

use super::hooks_of;
use super::mention::MentionKind;
use super::tokens::{Found, Token, is_word_part};
use crate::family::{constructors, has_flag, is_type, kind_of};
use crate::uses::{Use, receiver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub file: FileId,
    pub line: u32,
    /// The byte offset in its line.
    pub column: u32,
    /// In bytes of the decoded text.
    pub span: Span,
    /// It is spelled as an alias of the symbol, and not as its own name.
    pub is_alias: bool,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Where the symbol is defined, or a namesake, such as an override or an overload.
    Definition(DefRef),
    /// It may name a method that the symbol overrides. A closing tag has the site of the opening one.
    Proven(Site),
    Possible(Site),
    /// Where an alias of it is bound.
    Alias,
    /// Proven to mean something else.
    Other(Option<Site>),
    Mention(MentionKind),
}

pub(super) struct Subject<'v> {
    view: &'v View,
    symbol: DefRef,
    is_member: bool,
    proven: FxHashSet<Site>,
    possible: FxHashSet<Site>,
    /// A use on each line, of those that a framework adds: their columns may be those of the call around the name.
    adrift: FxHashMap<(FileId, u32), Meaning>,
}

impl<'v> Subject<'v> {
    pub(super) fn new(view: &'v View, symbol: DefRef, proven: &[Use], possible: &[Use]) -> Self {
        let is_member = symbol.def.get().is_some_and(|def| !view.facts(symbol.file).owner_name(def).is_empty());
        let meanings = possible.iter().map(|it| (it.site, Meaning::Possible(it.site)));
        let meanings = meanings.chain(proven.iter().map(|it| (it.site, Meaning::Proven(it.site))));
        let is_adrift = |(site, _): &(Site, Meaning)| view.reference(*site).framework.get().is_some();
        let adrift =
            meanings.filter(is_adrift).map(|(site, it)| ((site.file, view.reference(site).line), it)).collect();
        let sites = |uses: &[Use]| uses.iter().map(|it| it.site).collect();
        Self { view, symbol, is_member, proven: sites(proven), possible: sites(possible), adrift }
    }

    pub(super) fn meaning(&self, file: FileId, found: &Found) -> Meaning {
        let meaning = match found.token {
            Token::References(ref references) => self.of_references(file, references),
            Token::Definition(def) => self.of_definition(DefRef { file, def }),
            Token::Argument(call) if self.may_be_set_by(file, call) => Meaning::Mention(MentionKind::Argument),
            Token::Binding | Token::Local | Token::Argument(_) => Meaning::Other(None),
            Token::Text(_) if self.is_defined_at(file, found) => Meaning::Definition(self.symbol),
            Token::Text(kind) => Meaning::Mention(kind),
        };
        match meaning {
            Meaning::Mention(kind) if !kind.is_prose() => {
                self.adrift.get(&(file, found.line)).copied().unwrap_or(meaning)
            }
            // A framework may fill a parameter by its name.
            Meaning::Other(None) if matches!(found.token, Token::Binding) => {
                self.adrift.get(&(file, found.line)).copied().unwrap_or(meaning)
            }
            _ => meaning,
        }
    }

    fn of_references(&self, file: FileId, references: &[RefId]) -> Meaning {
        let sites = || references.iter().map(|&reference| Site { file, reference });
        let proven = sites().find(|site| self.proven.contains(site)).map(Meaning::Proven);
        let possible = || sites().find(|site| self.possible.contains(site)).map(Meaning::Possible);
        let doubt = || sites().map(|site| self.doubt(site)).min().flatten().map(Meaning::Mention);
        proven.or_else(possible).or_else(doubt).unwrap_or(Meaning::Other(sites().next()))
    }

    /// Why a reference that the graph does not tie to the symbol is no proof of another meaning.
    fn doubt(&self, site: Site) -> Option<MentionKind> {
        let (view, facts) = (self.view, self.view.facts(site.file));
        let reference = facts.reference(site.reference);
        let is_foreign = facts.family() != view.facts(self.symbol.file).family();
        let expr = match facts.expr(reference.expr) {
            Expr::Named { value, .. } => facts.expr(value),
            expr => expr,
        };
        let is_identifier = || facts.str(reference.name).trim_matches(|c| !is_word_part(c)).chars().all(is_word_part);
        match (view.outcome(site), expr) {
            (Outcome::Resolved(..) | Outcome::OneOf(_), _) => None,
            (_, Expr::Global(_)) if reference.framework.get().is_none() => Some(MentionKind::Template),
            (_, Expr::Global(_) | Expr::Request(_)) => Some(MentionKind::String),
            (Outcome::Unknown, Expr::Module { .. }) => Some(MentionKind::String),
            (Outcome::Unknown, _) if !is_identifier() => Some(MentionKind::String),
            _ if has_flag(view, self.symbol, DefFlags::LOCAL) => None,
            (Outcome::Unknown, _) => {
                (is_foreign && !self.is_out_of_reach(site.file)).then_some(MentionKind::OtherLanguage)
            }
            // What one language takes for a library may be the project's own code in another.
            (Outcome::External(_), _) if is_foreign => (!self.is_member).then_some(MentionKind::OtherLanguage),
            (Outcome::External(_), _)
                if facts.gaps().iter().any(|it| (it.start_line..=it.end_line).contains(&reference.line)) =>
            {
                Some(MentionKind::Unparsed)
            }
            (Outcome::External(_), Expr::Name { .. } | Expr::Call { .. } | Expr::Apply { .. })
                if self.may_be_unbound(site) =>
            {
                Some(MentionKind::Code)
            }
            (Outcome::External(_), _) if self.is_member => {
                self.may_be_on_own_object(site).then_some(MentionKind::Library)
            }
            (Outcome::External(_), _) => self.may_be_own_package(site).then_some(MentionKind::Code),
            // The member of a type that is written in place, which the symbol's type may meet.
            (Outcome::Local, Expr::Member { .. }) => (self.is_member && !is_foreign).then_some(MentionKind::Code),
            (Outcome::Local, _) => None,
        }
    }

    /// A script may drive a compiled language's objects, and a page any; but not one script those of another.
    fn is_out_of_reach(&self, from: FileId) -> bool {
        let is_script = |file| hooks_of(self.view, file).typing == Typing::Duck;
        self.is_member && self.view.kind(from) == FileKind::Source && is_script(from) && is_script(self.symbol.file)
    }

    /// Whether a bare name counts as a library's only because nothing was found for it.
    fn may_be_unbound(&self, site: Site) -> bool {
        let (view, facts) = (self.view, self.view.facts(site.file));
        let reference = facts.reference(site.reference);
        let name = facts.name(reference.name);
        // `f<T>` reads as a type.
        let is_misread = reference.role() == Role::Type
            && site.file == self.symbol.file
            && kind_of(view, self.symbol).is_some_and(|kind| kind.is_callable());
        let is_builtin =
            || rutter_syntax::prelude(facts.family()).is_some_and(|prelude| !prelude.bindings_of(name).is_empty());
        let is_put_there = rutter_syntax::hooks(facts.family()).typing == Typing::Duck
            && !self.is_member
            && facts.bindings_of(name).is_empty();
        view.external_path(site).is_none_or(|path| path == name.text)
            && (is_misread || is_put_there && receiver(view, site) == Expr::Unknown && !is_builtin())
    }

    /// Where types need not say what they meet, a value that comes from a library may be one that the project gave it.
    fn may_be_on_own_object(&self, site: Site) -> bool {
        let (view, facts) = (self.view, self.view.facts(site.file));
        let hooks = rutter_syntax::hooks(facts.family());
        let mut root = receiver(view, site);
        while let Expr::Member { base, .. } = root {
            root = facts.expr(base);
        }
        let is_value = match root {
            Expr::Name { name, .. } => {
                !facts.bindings_named(name).iter().any(|it| it.flags.contains(BindingFlags::ALIAS))
            }
            Expr::Unknown | Expr::Super(_) | Expr::Module { .. } => false,
            _ => true,
        };
        let is_standard = |path: &str| {
            let library = path.split(['.', '/']).next().unwrap_or_default();
            let prelude = rutter_syntax::prelude(facts.family());
            hooks.plain_calls.has(library) || prelude.is_some_and(|it| !it.bindings_of(Name::new(library)).is_empty())
        };
        hooks.typing != Typing::Nominal
            && view.def(self.symbol).flags.is_exposed()
            && is_value
            && !view.external_path(site).is_some_and(is_standard)
    }

    /// Whether an import leads to a library that is named like the symbol's file or one of its folders.
    fn may_be_own_package(&self, site: Site) -> bool {
        let view = self.view;
        let Some((module, _)) = view.external_path(site).and_then(|path| path.rsplit_once('.')) else { return false };
        let path = view.path(self.symbol.file);
        let own = || path.rsplit_once('.').map_or(path, |(stem, _)| stem).split('/');
        view.reference(site).role() == Role::Import
            && module.rsplit(['.', '/']).next().is_some_and(|last| own().any(|part| part == last))
    }

    fn of_definition(&self, defined: DefRef) -> Meaning {
        let view = self.view;
        let facts = view.parsed_facts(defined.file);
        match facts.defs().get(defined.def.index()) {
            Some(def)
                if def.flags.contains(DefFlags::DECLARATION)
                    && facts.family() != view.facts(self.symbol.file).family() =>
            {
                Meaning::Mention(MentionKind::OtherLanguage)
            }
            Some(_) => Meaning::Definition(defined),
            None => Meaning::Mention(MentionKind::Code),
        }
    }

    /// For a symbol whose own file is not read in detail, or that a framework defines.
    fn is_defined_at(&self, file: FileId, found: &Found) -> bool {
        file == self.symbol.file && self.symbol.def != DefId::NONE && {
            let def = self.view.def(self.symbol);
            let is_read = self
                .view
                .info(file)
                .language()
                .and_then(rutter_syntax::language_named)
                .is_some_and(super::layout::has_uses_read);
            def.line == found.line && (def.is_derived() || !is_read)
        }
    }

    /// Whether a named argument of the call at this line and column may fill the symbol, as one fills a field.
    fn may_be_set_by(&self, file: FileId, call: Option<(u32, u32)>) -> bool {
        let view = self.view;
        if !self.is_member || !kind_of(view, self.symbol).is_some_and(|kind| kind.is_data()) {
            return false;
        }
        let references = view.facts(file).refs();
        let at = call.map(|call| references.partition_point(|it| (it.line, it.column) < call));
        let outcome =
            at.filter(|&at| at < references.len()).map(|at| view.outcome(Site { file, reference: RefId(at as u32) }));
        let Some(Outcome::Resolved(callee, _)) = outcome else { return true };
        let name = view.name(self.symbol);
        let takes_it = |function: DefRef| {
            let facts = view.facts(function.file);
            let scope = function.def.get().and_then(|def| facts.def(def).scope.get());
            scope.is_some_and(|scope| facts.params(facts.scope(scope)).iter().any(|it| facts.str(it.name) == name))
        };
        if !is_type(view, callee) {
            return !takes_it(callee);
        }
        let facts = view.facts(callee.file);
        match facts.defs_named(name).find(|&def| facts.def(def).parent == callee.def) {
            Some(def) => DefRef { def, ..callee } == self.symbol,
            None => !constructors(view, callee).into_iter().any(takes_it),
        }
    }
}
