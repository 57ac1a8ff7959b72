//! Whether anything but the project's own code may ask for the symbol by its name.

use rutter_analysis::{Unnamed, owners};
use rutter_graph::Site;
use rutter_locate::Symbol;
use rutter_model::{Binding, BindingFlags, DefFlags, DefRef, Expr, Kind, Role};
use rutter_workspace::{Error, Result};

use super::sites::Judge;
use crate::doubts::Doubts;
use crate::languages::Members;
use crate::{Context, words};

impl Judge<'_> {
    pub(super) fn check_name_is_ours(&self, new: &str, doubts: &mut Doubts) -> Result<()> {
        let (cx, view) = (self.cx, self.cx.view);
        for &member in self.group {
            let (symbol, def, dialect) = (Symbol::of(view, member), view.def(member), cx.dialect(member.file));
            if view.info(member.file).is_vendored {
                return Err(Error::failed(format!("{symbol} is generated or vendored; change what it is made from")));
            }
            let at = cx.source(member.file).lines.offset(def.line, 0);
            if dialect.implements_unasked {
                super::implementers::ask(cx, member, doubts);
            }
            if !self.is_member && words::is_among(dialect.predeclared, self.name()) {
                doubts.ask_of_symbol(member.file, at, "in other builds its uses may mean the built-in".into());
            }
            if def.kind() == Kind::Constructor || view.name(member) != self.name() {
                continue;
            }
            let is_run = |reason: &Unnamed| matches!(reason, Unnamed::Test | Unnamed::EntryPoint);
            let is_test = is_test_name(self.name()) && def.kind().is_callable();
            let counts =
                |it: &Unnamed| fixes_name(cx, member, it) || is_test && is_run(it) || self.may_fix_name(it, member);
            match cx.accounts.unnamed_among(member, &counts) {
                Some(reason) if is_test && is_run(&reason) && is_test_name(new) => {}
                Some(reason) if is_test && is_run(&reason) => {
                    doubts.ask_of_symbol(member.file, at, "a runner may find it by the start of its name".into());
                }
                Some(reason) if reason.fixes_name() => {
                    refuse(cx, member, &reason, format!("{symbol} must keep its name: {}", reason.describe(view)))?;
                }
                Some(reason) => doubts.ask_of_symbol(member.file, at, reason.describe(view)),
                None if self.is_given_to_foreign_object(member) => {
                    doubts.ask_of_symbol(member.file, at, "the type of its object may fix its name".into());
                }
                None if self.overrides_collection(member) => {
                    doubts.ask_of_symbol(member.file, at, Unnamed::LibraryBase.describe(view));
                }
                None => {}
            }
        }
        let mut values: Vec<_> = self.shapes.shared_with_libraries().collect();
        values.sort_unstable();
        values.dedup();
        for (file, span) in values {
            doubts.ask_of_symbol(file, span.start as usize, "a library's type stands for its own here".into());
        }
        Ok(())
    }

    /// As in `request.onload = function () {}`, unless the variable holds a literal and has no written type.
    fn is_given_to_foreign_object(&self, member: DefRef) -> bool {
        let (cx, facts) = (self.cx, self.cx.view.facts(member.file));
        let is_own = |row: Binding| match row.def.get().map(|id| facts.def(id).kind()) {
            Some(kind) if !kind.is_data() => true,
            _ => !row.flags.contains(BindingFlags::DECLARED) && matches!(facts.expr(row.value), Expr::Record(_)),
        };
        let object = cx.view.def(member).qualifier.get().filter(|_| cx.dialect(member.file).has_structural_types);
        object.is_some_and(|name| !facts.bindings_named(name).iter().any(is_own)) && owners(cx.view, member).is_empty()
    }

    fn overrides_collection(&self, member: DefRef) -> bool {
        let (cx, view) = (self.cx, self.cx.view);
        let has_other_base = |ty: &DefRef| {
            let is_base =
                |&site: &Site| view.reference(site).role() == Role::Inherit && view.reference(site).within == ty.def;
            cx.sites(ty.file).filter(is_base).any(|site| cx.target(site).is_none())
        };
        words::is_among(cx.dialect(member.file).collection_methods, self.name())
            && self.family.iter().any(has_other_base)
    }

    /// Whether code that the project does not hold, or a name that is put together, may ask for it by name.
    fn may_fix_name(&self, reason: &Unnamed, member: DefRef) -> bool {
        let (view, def) = (self.cx.view, self.cx.view.def(member));
        // A type that is merely handed on gives no cause for doubt of a method that the project itself calls.
        let is_called = || self.group.iter().any(|&it| view.each_reference(it).next().is_some());
        match reason {
            // A compiled base cannot name the field of an object that extends it.
            Unnamed::LibraryBase if def.kind() == Kind::Field && !def.flags.contains(DefFlags::STATIC) => {
                matches!(self.cx.dialect(member.file).members, Members::ByName)
            }
            Unnamed::LibraryBase | Unnamed::Computed(_) | Unnamed::Loaded => def.kind() != Kind::Module,
            Unnamed::GivenToLibrary if def.kind() != Kind::Method || self.shapes.is_typed(view, member) => false,
            // The members of a macro's `impl` have no owner, and are no literal's.
            Unnamed::GivenToLibrary if owners(view, member).is_empty() => {
                def.parent.get().is_none_or(|outer| view.facts(member.file).def(outer).kind() != Kind::Macro)
            }
            Unnamed::GivenToLibrary => !is_called(),
            _ => false,
        }
    }
}

/// A library that calls a method by custom has no use for a field of that name, where the two are different things.
pub(super) fn fixes_name(cx: &Context<'_>, member: DefRef, reason: &Unnamed) -> bool {
    let (def, dialect) = (cx.view.def(member), cx.dialect(member.file));
    let is_apart = dialect.separate_functions || !matches!(dialect.members, Members::ByName);
    let is_plain_field = def.kind() == Kind::Field && !def.flags.contains(DefFlags::STATIC) && is_apart;
    reason.fixes_name() && !(*reason == Unnamed::Protocol && is_plain_field)
}

/// That libraries call a name says nothing certain of one member, so the caller may vouch for it.
pub(super) fn refuse(cx: &Context<'_>, member: DefRef, reason: &Unnamed, why: String) -> Result<()> {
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
