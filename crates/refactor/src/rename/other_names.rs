//! The uses that spell a name which the language makes from the symbol's, as `getTotal` is made from `total`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use rutter_analysis::owners;
use rutter_model::{DefFlags, DefRef, Outcome};

use crate::Context;
use crate::doubts::Doubts;

pub(super) fn find(cx: &Context<'_>, members: &FxHashSet<DefRef>, new: &str, doubts: &mut Doubts) {
    let (view, mut seen) = (cx.view, BTreeSet::new());
    for &member in BTreeSet::from_iter(members) {
        let names = |name| (cx.dialect(member.file).other_names)(view, member, name);
        let language = |file| view.facts(file).language_id();
        let is_decorated = |it: DefRef| view.def(it).flags.contains(DefFlags::DECORATED);
        // What an annotation makes is there for its own language too.
        let is_made = view.def(member).kind().is_data()
            && (is_decorated(member) || owners(view, member).into_iter().any(is_decorated));
        let stands_for_it = |it: DefRef| {
            it.file == member.file
                && it.def.get().is_some()
                && view.def(it).is_derived()
                && view.def(it).line == view.def(member).line
        };
        for (old, new) in names(view.name(member)).into_iter().zip(names(new)) {
            let Some(old) = old.filter(|old| seen.insert((old.clone(), member.file))) else { continue };
            let files = rutter_search::files_with_word(view, &old);
            for site in files.into_iter().flat_map(|file| cx.sites(file)).filter(|&site| cx.name(site) == old) {
                let Some(span) = cx.token(site) else { continue };
                let is_in_doubt = match (view.outcome(site), &new) {
                    (Outcome::Resolved(it, _), Some(new)) if members.contains(&it) || stands_for_it(it) => {
                        doubts.change(site.file, span, new.clone());
                        continue;
                    }
                    (Outcome::Unknown, _) => is_made || language(site.file) != language(member.file),
                    (Outcome::External(_), _) => is_made && site.file == member.file,
                    _ => false,
                };
                if is_in_doubt {
                    doubts.ask(site.file, span, new.clone(), "possible use, by another name");
                }
            }
        }
    }
}
