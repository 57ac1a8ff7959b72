//! Strings in files that a change left alone, which named something until it went by another name.

use rutter_analysis::{Certainty, FilePair, Flagged, unlisted};
use rutter_graph::{Site, View};
use rutter_model::{Expr, Outcome, RefId};

/// A route that is only given another name is the same symbol, so no other check looks at its users.
pub(super) fn find(before: &View, after: &View, pairs: &[FilePair]) -> Vec<Flagged> {
    let mut flagged = Vec::new();
    for file in before.differences(after).into_iter().filter(|&file| pairs.iter().all(|it| it.new != Some(file))) {
        let (old, new) = (before.facts(file), after.facts(file));
        let led = old.refs().iter().zip(before.outcomes(file)).filter(|(it, outcome)| {
            matches!(old.expr(it.expr), Expr::Global(_)) && matches!(outcome, Outcome::Resolved(..) | Outcome::OneOf(_))
        });
        let led: Vec<_> = led.map(|(it, _)| (it.line, old.str(it.name))).collect();
        for (at, reference) in (0..).zip(new.refs()) {
            let site = Site { file, reference: RefId(at) };
            if let Some(found) =
                unlisted(after, site).filter(|_| led.contains(&(reference.line, new.str(reference.name))))
            {
                let certainty = if found.is_certain { Certainty::Broken } else { Certainty::ToCheck };
                flagged.push(Flagged::at(after, site, certainty, found.name.to_owned(), found.reason()));
            }
        }
    }
    flagged
}
