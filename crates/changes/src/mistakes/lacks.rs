//! Uses of what a library, in the version that is installed, does not have.

use rutter_analysis::Certainty;
use rutter_graph::{Site, View};
use rutter_libraries::Libraries;
use rutter_resolve::{Consultation, Installed, Lack, Receiver, Sought, Supplier};

use super::faults::Cause;
use super::spelling::likeness;

/// What the libraries say of a reference that does not lead to the project.
pub(super) enum Finding {
    Declared,
    Lacking(Cause),
}

pub(super) fn in_libraries(
    view: &View,
    libraries: &Libraries<'_>,
    consultation: &mut Consultation<'_>,
    site: Site,
) -> Option<Finding> {
    if !consultation.declarations(site.reference).is_empty() {
        return Some(Finding::Declared);
    }
    let Lack { absence, file, names } = consultation.lack(site.reference)?;
    let (name, package) = (view.facts(site.file).str(view.reference(site).name), libraries.package(file));
    // What is missing from a damaged package may be what it has lost.
    if absence.supplier >= Supplier::Likely
        || absence.stems.iter().any(|stem| libraries.has_unread(stem))
        || libraries.damage().iter().any(|it| it.package == *package)
    {
        return None;
    }
    let (is_sure, lacks) = match &absence.sought {
        Sought::Export { is_hidden: true, .. } => (true, format!("is not exported by {package}")),
        Sought::Export { .. } => (true, format!("is not in {package}")),
        // The project may have added it, to a subtype or by a declaration that merges.
        Sought::Member { receiver, .. } if *receiver != Receiver::Checked && view.defines(name) => return None,
        Sought::Member { owner, receiver, .. } => {
            let is_assigned = || view.unresolved(name).into_iter().any(|site| view.reference(site).is_write());
            let owner = if owner.is_empty() { "its type" } else { owner };
            if *receiver != Receiver::Checked && is_assigned() {
                return None;
            }
            // A compiler holds code to a file of declarations.
            (
                *receiver != Receiver::Inferred || libraries.path(file).contains(".d."),
                format!("is no member of {owner} in {package}"),
            )
        }
        _ => return None,
    };
    let alike = names.iter().filter_map(|other| Some((likeness(name, other)?, other)));
    let mend = alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, meant)| format!("; did you mean {meant}?"));
    let certainty =
        if is_sure && absence.supplier == Supplier::Nothing { Certainty::Broken } else { Certainty::ToCheck };
    Some(Finding::Lacking(Cause::Lacking(certainty, lacks + &mend.unwrap_or_default(), absence.guards)))
}
