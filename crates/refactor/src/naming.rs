//! The symbol that a line means. A question may take the one around it, but a change must not.

use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::{Def, DefRef, Span};
use rutter_workspace::{Error, Result};

/// `found` is what `typed` names. For `path:line` this gives what that line defines, less what is within that.
pub fn defined(view: &View, typed: &str, found: Vec<DefRef>) -> Result<Vec<DefRef>> {
    let line = typed.split_once([':', '#']).and_then(|(_, rest)| rest.trim_start_matches('L').split([':', '-']).next());
    let (Some(line), &[around]) = (line.and_then(|it| it.parse::<u32>().ok()), &found[..]) else { return Ok(found) };
    let facts = view.parsed_facts(around.file);
    let mut here: Vec<_> = facts.def_ids().filter(|&id| facts.def(id).line == line).collect();
    let span = |def: Def| Span::new(def.start, def.end);
    let holds = |outer: Span, inner: Span| outer != inner && outer.start <= inner.start && inner.end <= outer.end;
    let spans: Vec<Span> = here.iter().map(|&id| span(facts.def(id))).collect();
    here.retain(|&id| !spans.iter().any(|&outer| holds(outer, span(facts.def(id)))));
    match around.def.get().map(|_| view.def(around)) {
        _ if !here.is_empty() => Ok(here.into_iter().map(|def| DefRef { def, ..around }).collect()),
        Some(def) if line > def.line => {
            let (path, around) = (view.path(around.file), Symbol::of(view, around));
            Err(Error::failed(format!("{path}:{line} defines no symbol, and is within {around}; edit a local as text")))
        }
        _ => Ok(found),
    }
}
