//! The references of one file that may be wrong, before anything is weighed against that.

use rustc_hash::FxHashMap;
use rutter_analysis::{Arguments, Certainty, Mismatch, denied, unlisted};
use rutter_graph::{Site, View};
use rutter_libraries::Libraries;
use rutter_model::{DefRef, FileId, Outcome, Ref, RefId, RelationKind, Role};
use rutter_resolve::{Absence, Arity, Probe, Resolver, Sought, Supplier};

use super::lacks::{Finding, in_libraries};

const UNCHECKED_FOLDERS: [&str; 6] = ["__fixtures__", "fixtures", "test_data", "testdata", "third_party", "vendor"];

pub(super) struct Fault {
    pub(super) site: Site,
    pub(super) identity: Identity,
    pub(super) cause: Cause,
}

pub(super) enum Cause {
    Absent(Absence),
    /// It needs no more weighing, and has this reason.
    Plain(Certainty, String),
    /// An installed library lacks it. By one of the pieces of text the file would show that it allows for that.
    Lacking(Certainty, String, Vec<String>),
}

/// What a fault keeps when its code is moved or laid out anew.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub(super) name: String,
    /// Where the name was sought, or what is wrong with its use.
    detail: String,
}

impl Fault {
    /// Whether it is sure enough to be told on a line that the change left alone.
    pub(super) fn may_follow_from_elsewhere(&self) -> bool {
        matches!(&self.cause, Cause::Absent(Absence { sought: Sought::Name { .. }, supplier, .. }) if *supplier < Supplier::Likely)
    }
}

pub(super) fn faults_in(
    view: &View,
    resolver: &Resolver<'_>,
    libraries: Option<&Libraries<'_>>,
    file: FileId,
) -> Vec<Fault> {
    // What a test reads as data may be wrong on purpose, and what was copied in is another project's.
    if view.path(file).split('/').any(|folder| UNCHECKED_FOLDERS.contains(&folder)) {
        return Vec::new();
    }
    let facts = view.facts(file);
    let sites = || (0..).map(|at| Site { file, reference: RefId(at) }).zip(view.outcomes(file));
    let fault = |site: Site, cause: Cause| {
        let detail = match &cause {
            Cause::Absent(Absence {
                sought: Sought::Member { owner: of, .. } | Sought::Export { module: of, .. },
                ..
            })
            | Cause::Plain(_, of)
            | Cause::Lacking(_, of, _) => of.clone(),
            Cause::Absent(Absence { sought: Sought::Method, .. }) => ".".to_owned(),
            Cause::Absent(_) => String::new(),
        };
        Fault { site, identity: Identity { name: facts.str(view.reference(site).name).to_owned(), detail }, cause }
    };
    let is_written = |reference: Ref| reference.framework.get().is_none() && !reference.is_implicit();
    let written = || sites().filter(|(site, _)| is_written(view.reference(*site)));
    let findings = libraries.and_then(|libraries| {
        resolver.consult(file, |consultation| {
            let open = written().filter(|(_, outcome)| matches!(outcome, Outcome::Unknown | Outcome::External(_)));
            open.filter_map(|(site, _)| Some((site, in_libraries(view, libraries, consultation, site)?))).collect()
        })
    });
    let mut findings: FxHashMap<Site, Finding> = findings.unwrap_or_default();
    let probed = resolver.probe(file, |probe| {
        let causes = written().filter_map(|(site, outcome)| {
            let cause = match outcome {
                Outcome::Unknown | Outcome::External(_) => match findings.remove(&site) {
                    Some(Finding::Declared) => return None,
                    Some(Finding::Lacking(cause)) => cause,
                    None => Cause::Absent(probe.absence(site.reference)?),
                },
                Outcome::Resolved(symbol, _) => misuse(view, probe, site, symbol)?,
                Outcome::OneOf(_) => refusal(view, probe, site)?,
                Outcome::Local => return None,
            };
            Some(fault(site, cause))
        });
        causes.collect::<Vec<_>>()
    });
    let lacking = sites().filter_map(|(site, _)| {
        let found = unlisted(view, site)?;
        let certainty = if found.is_certain { Certainty::Broken } else { Certainty::ToCheck };
        let identity = Identity { name: found.name.to_owned(), detail: found.what.to_owned() };
        Some(Fault { site, identity, cause: Cause::Plain(certainty, found.reason()) })
    });
    lacking.chain(probed.into_iter().flatten()).collect()
}

fn misuse(view: &View, probe: &mut Probe<'_>, site: Site, symbol: DefRef) -> Option<Cause> {
    symbol.def.get()?;
    match denied(view, site, symbol).filter(|_| probe.enforces_access(symbol)) {
        Some(word) => Some(Cause::Plain(Certainty::Broken, format!("is {word}, in {}", view.path(symbol.file)))),
        None => refusal(view, probe, site),
    }
}

/// Why no function that a call could mean takes its arguments.
fn refusal(view: &View, probe: &mut Probe<'_>, site: Site) -> Option<Cause> {
    let arguments = Arguments::at(view, site).filter(|_| view.reference(site).role() == Role::Call)?;
    if let Outcome::Resolved(function, _) = view.outcome(site)
        && view.def(function).kind().is_callable()
    {
        // Most calls fit, and this is the cheapest way to tell.
        arguments.mismatch(view, function)?;
    }
    let callees = probe.callees(site.reference)?;
    // Where nothing holds an override to its header, the one that runs may take other arguments.
    let overrides = callees.functions.iter().flat_map(|&function| view.relations_to(function));
    let mut overrides = overrides.filter(|it| it.kind == RelationKind::Overrides);
    if overrides.any(|it| arguments.mismatch(view, it.from).is_none()) {
        return None;
    }
    let each = callees.functions.iter().map(|&function| arguments.mismatch(view, function));
    let refusals = each.collect::<Option<Vec<_>>>()?;
    let is_surplus = |it: &&Mismatch| matches!(it, Mismatch::TooMany { .. });
    let (certainty, refusal) = match (callees.arity, refusals.iter().find(is_surplus)) {
        (Arity::AtLeast, Some(surplus)) => (Certainty::ToCheck, surplus),
        (Arity::Any, Some(surplus)) if refusals.len() == 1 => (Certainty::ToCheck, surplus),
        (Arity::Any, _) => return None,
        _ => (Certainty::Broken, refusals.first()?),
    };
    Some(Cause::Plain(certainty, refusal.to_string()))
}
