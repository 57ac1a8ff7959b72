//! The symbols that a trace is about, in the view that holds all who may use them.

use rutter_graph::View;
use rutter_locate::find_symbols;
use rutter_model::DefRef;
use rutter_roots::{Reach, joined};
use rutter_workspace::{Call, Result};

/// Each root answers for its own symbols. One that is asked alone answers for those of its neighbours too.
pub(super) fn find(call: &Call<'_>, own: &View, typed: &str) -> Result<(View, Vec<DefRef>)> {
    // What is skipped has no symbols, and may be a link into another root.
    let is_read = |symbols: &[DefRef]| symbols.iter().any(|it| own.info(it.file).skip_reason().is_none());
    match find_symbols(call, own, typed) {
        Ok(symbols) if is_read(&symbols) => {
            let view = joined(call, own, Reach::Neighbours)?;
            let symbols = symbols.into_iter().filter_map(|symbol| own.counterpart(symbol, &view)).collect();
            Ok((view, symbols))
        }
        found if call.is_one_of_several() => Ok((own.clone(), found?)),
        found => match joined(call, own, Reach::All)? {
            view if view.roots().are_several() => {
                find_symbols(call, &view, typed).map(|symbols| (view.clone(), symbols))
            }
            view => Ok((view, found?)),
        },
    }
}
