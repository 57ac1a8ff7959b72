//! A trace of a library's symbol or package, and what a symbol of the project's has from a library.

use rutter_analysis::trace::{Hit, Relation, TraceView};
use rutter_graph::{Site, View};
use rutter_locate::{PathFilter, Symbol};
use rutter_model::{DefRef, Role};
use rutter_workspace::text::{counted, some};
use rutter_workspace::{Call, Error, Result};

use super::rows::{self, RowMaker, nouns};
use super::{Args, MOST_ANSWERED_APART, Output, POSSIBLE_PREVIEW, Paged, Subject, first_rows, remarks, render_preview};
use crate::code::library::{self, Declared, Found, Installation};

pub(super) fn trace(
    call: &Call<'_>,
    view: &View,
    args: &Args,
    installed: &Installation<'_, '_>,
    found: Found,
) -> Result<Output> {
    if !remarks::lists_users(args.view) && args.view != TraceView::Hierarchy || args.mentions {
        return Err(Error::usage(format!(
            "{} is a library's; of such a symbol there are the views callers, references and hierarchy",
            args.symbol
        )));
    }
    let filter = PathFilter::new(call, view, args.path.as_deref())?;
    let hit = |site: Site| {
        let (facts, reference) = (view.facts(site.file), view.reference(site));
        let user = DefRef { file: site.file, def: facts.caller(reference).unwrap_or(reference.within) };
        let relation = match reference.role() {
            Role::Call => Relation::Caller,
            Role::Import => Relation::Import,
            Role::Inherit => Relation::Subtype,
            Role::Type | Role::Value => Relation::Reference,
        };
        Hit { site: Some(site), ..Hit::new(view, relation, user, 1, user) }
    };
    let is_shown = |hit: &Hit| (args.include_tests || !hit.is_test) && filter.matches(view.path(hit.symbol.file));
    let (mut budget, limit) = (call.budget(), args.limit.unwrap_or(usize::MAX));
    let mut output = Output { view: args.view, ..Output::default() };
    let groups = match found {
        Found::Symbols(groups) => groups,
        Found::Area(area) => {
            let (usage, used) = installed.usage(&area, |site| is_shown(&hit(site)));
            let symbol = Symbol {
                name: area.name.clone(),
                qualified_name: area.name,
                kind: "package",
                file: String::new(),
                line: 0,
            };
            output.symbols.push(Subject { symbol, summary: format!("in {}; {usage}", area.package) });
            budget.spend(|text| output.symbols[0].render(text));
            (output.libraries, output.page) =
                call.page(&mut budget, used.len(), limit, |at| used[at].clone(), Declared::render_row);
            return Ok(Output { paged: Paged::Libraries, ..output });
        }
    };
    let (mut proven, mut possible) = (Vec::new(), Vec::new());
    output.ambiguous = groups.len() > MOST_ANSWERED_APART;
    for (index, group) in groups.iter().enumerate() {
        let (declared, uses) = (installed.declared(group), installed.uses(group, &args.symbol));
        let all = uses.proven.len();
        let [mut own, mut doubtful] =
            [uses.proven, uses.possible].map(|sites| Vec::from_iter(sites.into_iter().map(hit)));
        own.extend(
            installed.overrides(group).into_iter().map(|method| Hit::new(view, Relation::Override, method, 1, method)),
        );
        let is_asked = |hit: &Hit| match args.view {
            TraceView::Hierarchy => matches!(hit.relation, Relation::Subtype | Relation::Override),
            TraceView::Callers | TraceView::Both => matches!(hit.relation, Relation::Caller | Relation::Reference),
            _ => true,
        };
        for hits in [&mut own, &mut doubtful] {
            hits.retain(|hit| is_asked(hit) && is_shown(hit));
            hits.sort_by_key(|hit| (hit.relation, hit.is_test));
        }
        let count = |hits: &[Hit]| {
            let (one, many) = nouns(hits[0].relation, None);
            format!("{} {}", hits.len(), if hits.len() == 1 { one } else { many })
        };
        let counts: Vec<String> = own.chunk_by(|a, b| a.relation == b.relation).map(count).collect();
        let others = all.saturating_sub(own.iter().filter(|hit| hit.site.is_some()).count());
        let parts = [
            Some(format!("in {}", declared.package())),
            Some(if counts.is_empty() { "none proven".into() } else { counts.join(", ") }),
            (!doubtful.is_empty()).then(|| format!("{} possible", doubtful.len())),
            (counts.is_empty() && others > 0).then(|| format!("view=references has {}", counted(others, "other use"))),
        ];
        let summary = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        output.symbols.push(Subject { symbol: declared.symbol.clone(), summary });
        output.libraries.push(declared);
        proven.extend(own.into_iter().map(|hit| (index, hit)));
        possible.extend(doubtful.into_iter().map(|hit| (index, hit)));
    }
    if output.ambiguous {
        output.page = rutter_workspace::Page::whole(groups.len());
        return Ok(output);
    }
    budget.spend(|text| super::render_subjects(&output, text));
    let maker = RowMaker::new(call, view, args.view, &output.symbols);
    let row = |hit: &(usize, Hit), is_possible| {
        maker.row(hit, is_possible).about(&output.symbols[hit.0].symbol, !is_possible)
    };
    let (paged, listed) = if args.possible { (Paged::Possible, &possible) } else { (Paged::Proven, &proven) };
    let mut preview = Vec::new();
    if paged == Paged::Proven && call.is_first_page() {
        let (rows, share) =
            (possible.iter().take(POSSIBLE_PREVIEW).map(|hit| row(hit, true)).collect(), budget.left() / 3);
        preview = first_rows(&mut budget, share, rows, |text, rows| render_preview(text, rows, possible.len()));
    }
    let (rows, page) = call.page(&mut budget, listed.len(), limit, |at| row(&listed[at], args.possible), rows::render);
    let (results, shown) = if args.possible { (Vec::new(), rows) } else { (rows, preview) };
    Ok(Output { results, possible: shown, possible_total: possible.len(), page, paged, ..output })
}

/// What to add to the summary of one of the project's symbols: the library's method that it overrides, or the types
/// that it inherits from.
pub(super) fn inheritance(call: &Call<'_>, view: &View, kind: TraceView, symbol: DefRef) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let def = symbol.def.get().map(|_| view.def(symbol))?;
    let facts = view.facts(symbol.file);
    let has_supertypes = |scope| facts.scope(scope).supers.len > 0;
    let is_member =
        def.kind().is_callable() && def.scope.get().is_some_and(|own| facts.scope_chain(own).any(has_supertypes));
    let verb = match kind {
        TraceView::Hierarchy if def.kind().is_type() => "inherits",
        _ if is_member && (kind == TraceView::Hierarchy || remarks::lists_users(kind)) => "overrides",
        _ => return None,
    };
    let inherited = library::with(call, view, |it| Some(it.inherited(symbol))).filter(|all| !all.is_empty())?;
    let named = inherited.iter().map(|it| format!("{} of {}", it.symbol.qualified_name, it.package()));
    Some(format!("; {verb} {}", some(named, MOST_NAMED)))
}
