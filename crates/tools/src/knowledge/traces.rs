//! action=traces: calls that were seen at run time.

use rutter_graph::View;
use rutter_knowledge::{Observations, Observed};
use rutter_locate::find_symbols;
use rutter_model::DefRef;
use rutter_repo::lock;
use rutter_workspace::{Access, Call, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_PROBLEMS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Trace {
    /// A symbol, as name, Owner.member, path#name or path:line.
    caller: String,
    callee: String,
    /// Added to the calls seen so far. Default 1; 0 forgets the pair.
    count: Option<u64>,
}

/// How the pairs stand to the graph.
#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Tally {
    /// The graph had proven them already.
    proven: usize,
    /// The graph had them as possible.
    confirmed: usize,
    /// The graph did not have them.
    dynamic: usize,
    forgotten: usize,
    /// An end names no symbol, or several.
    skipped: usize,
}

/// A trace of a real run has frames that are not the project's, so a pair that fits nothing does not stop the rest.
pub(super) fn record(call: &Call<'_>, view: &View, traces: &[Trace], is_dry: bool) -> Result<(Tally, Vec<String>)> {
    if !view.is_complete() {
        return Err(Error::failed("the index is unfinished, so not every symbol is known. Try again shortly"));
    }
    let (mut tally, mut calls, mut problems) = (Tally::default(), Vec::new(), Vec::new());
    for (at, trace) in traces.iter().enumerate() {
        call.check_cancelled()?;
        match only(call, view, &trace.caller).and_then(|caller| Ok((caller, only(call, view, &trace.callee)?))) {
            Ok((caller, callee)) => calls.push(Observed { caller, callee, count: trace.count.unwrap_or(1) }),
            Err(error) => problems.push(format!("traces[{at}]: {error}")),
        }
    }
    tally.skipped = problems.len();
    problems.truncate(MOST_PROBLEMS);
    if calls.is_empty() {
        return Err(Error::failed(format!("nothing was recorded.\n{}", problems.join("\n"))));
    }
    calls.iter().for_each(|seen| *tally.place_of(view, seen) += 1);
    if !is_dry {
        lock(&*call.database(Access::Write, Observations::new)?).record(&crate::memory::code_in(call, view), &calls)?;
    }
    Ok((tally, problems))
}

fn only(call: &Call<'_>, view: &View, typed: &str) -> Result<DefRef> {
    match find_symbols(call, view, typed)?[..] {
        [only] => Ok(only),
        ref all => {
            Err(Error::failed(format!("{} symbols are named {typed:?}; give path#name or path:line", all.len())))
        }
    }
}

impl Tally {
    fn place_of(&mut self, view: &View, seen: &Observed) -> &mut usize {
        use rutter_analysis::{Use, Wanted, possible_users, users};
        let has_caller = |uses: Vec<Use>| uses.iter().any(|found| found.user == seen.caller);
        if seen.count == 0 {
            &mut self.forgotten
        } else if has_caller(users(view, seen.callee, Wanted::Calls)) {
            &mut self.proven
        } else if has_caller(possible_users(view, seen.callee, Wanted::Calls)) {
            &mut self.confirmed
        } else {
            &mut self.dynamic
        }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [
            (self.confirmed, "possible and now confirmed"),
            (self.dynamic, "new to the graph"),
            (self.proven, "proven already"),
            (self.forgotten, "forgotten"),
            (self.skipped, "skipped"),
        ];
        let said = counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, what)| format!("{count} {what}"));
        f.write_str(&said.collect::<Vec<_>>().join(", "))
    }
}
