//! The knowledge toolset: specs, decisions, hubs and feedback, and what the code tools take from them.

mod beside;
mod export;
mod query;
mod traces;
mod update;
mod weights;

use std::sync::{Arc, Mutex};

use rutter_graph::View;
use rutter_knowledge::{Cache, Confidence, Doc, Id, Ledger, Library, Node, Reach, Record};
use rutter_locate::find_symbols;
use rutter_repo::{Root, lock};
use rutter_workspace::{Access, Call, Error, Result, Toolset, nearest};

pub(crate) use beside::{Citation, InForce};
pub use export::export_decisions;
pub(crate) use query::Query;
pub(crate) use update::Update;
pub(crate) use weights::Weights;

/// What a [`Library`] of one view is made from.
pub(crate) struct Knowledge<'a> {
    view: &'a View,
    root: &'a Root,
    cache: Arc<Cache>,
    records: Arc<Vec<Record>>,
    confidence: Arc<Confidence>,
    /// Why there are no records or feedback. The files do not depend on the database.
    store_failure: Option<Error>,
}

impl<'a> Knowledge<'a> {
    pub(crate) fn open(call: &Call<'a>, view: &'a View) -> Result<Self> {
        let root = call.project().root();
        let stored = ledger(call, Access::Read).and_then(|ledger| {
            let mut ledger = lock(&ledger);
            Ok((ledger.records()?, ledger.confidence(&crate::memory::code_in(call, view))?))
        });
        let store_failure = stored.as_ref().err().cloned();
        let (records, confidence) = stored.unwrap_or_default();
        let cache = call.project().state().get::<Cache>();
        Ok(Self { view, root, cache, records, confidence, store_failure })
    }

    /// For the tools of other toolsets, which go without if this one is off.
    pub(crate) fn if_on(call: &Call<'a>, view: &'a View) -> Option<Self> {
        call.workspace().has_toolset(Toolset::Knowledge).then(|| Self::open(call, view).ok())?
    }

    pub(crate) fn library(&self, reach: Reach) -> Library<'_> {
        Library::new(self.view, self.root, &self.cache, &self.records, reach)
    }

    pub(crate) fn confidence_in(&self, library: &Library<'_>, doc: Doc) -> f64 {
        library.subject(doc).map_or(1.0, |subject| self.confidence.of(&subject))
    }
}

fn ledger(call: &Call<'_>, access: Access) -> Result<Arc<Mutex<Ledger>>> {
    call.database(access, Ledger::new)
}

/// What a `target` argument names: documents by id or path, or else symbols and files. Never none.
fn find_targets(call: &Call<'_>, view: &View, library: &Library<'_>, typed: &str) -> Result<Vec<Node>> {
    let typed = typed.trim().trim_matches(['`', '[', ']']);
    let id = Id::parse(typed);
    if let Some(docs @ [_, ..]) = id.as_ref().map(|id| library.with_id(id)) {
        return Ok(docs.iter().copied().map(Node::Document).collect());
    }
    let symbols = find_symbols(call, view, typed).map_err(|error| id.map_or(error, |id| no_document(library, &id)))?;
    let node = |symbol: rutter_model::DefRef| {
        library.at_path(view.path(symbol.file)).map_or(Node::Code(symbol), Node::Document)
    };
    Ok(symbols.into_iter().map(node).collect())
}

fn no_document(library: &Library<'_>, id: &Id) -> Error {
    let known: Vec<String> =
        library.docs().filter_map(|doc| Some(library[doc].id.as_ref()?.to_string().to_lowercase())).collect();
    Error::failed(match nearest(&id.to_string(), known.iter().map(String::as_str)) {
        Some(meant) => {
            format!("no document {id}; nearest: {}. view=search with no target lists them", meant.to_uppercase())
        }
        None => format!(
            "no document {id}: no Markdown file here has an id such as SPEC-001 or ADR-001, and none is recorded"
        ),
    })
}
