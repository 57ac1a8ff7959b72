//! Where a library's type may stand for an interface of the project, whose methods then have that type's names.

use rutter_analysis::owners;
use rutter_graph::Site;
use rutter_model::{DefRef, Kind, RefId, Role};

use crate::Context;
use crate::doubts::Doubts;

pub(super) fn ask(cx: &Context<'_>, member: DefRef, doubts: &mut Doubts) {
    let view = cx.view;
    let interfaces = owners(view, member).into_iter().filter(|&it| view.def(it).kind() == Kind::Interface);
    for named in interfaces.flat_map(|it| view.references(it)) {
        let reference = view.reference(named);
        let within = reference.within.get().map(|def| DefRef { file: named.file, def });
        let taker = within.filter(|&it| view.def(it).kind().is_callable() && view.def(it).line == reference.line);
        for site in taker.map_or_else(|| vec![named], |function| view.references(function)) {
            if let Some(token) = made_by_library_after(cx, site).and_then(|made| cx.token(made)) {
                doubts.ask_of_symbol(
                    site.file,
                    token.start,
                    "a library's type may stand for the interface here".into(),
                );
            }
        }
    }
}

/// A literal or a constructor of a library's, on the rest of a site's line.
fn made_by_library_after(cx: &Context<'_>, site: Site) -> Option<Site> {
    let (view, line) = (cx.view, cx.view.reference(site).line);
    let later = (site.reference.0 + 1..view.facts(site.file).refs().len() as u32)
        .map(|at| Site { reference: RefId(at), ..site });
    later.take_while(|&it| view.reference(it).line == line).find(|&it| {
        let role = view.reference(it).role();
        let makes = role == Role::Type || role == Role::Call && cx.name(it).starts_with("New");
        makes
            && cx.name(it).starts_with(char::is_uppercase)
            && view.external_path(it).is_some_and(|path| path.contains('.'))
    })
}
