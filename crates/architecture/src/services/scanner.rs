//! One project's services from view to view. An edit costs a scan of that file, and of those that looked into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Bookmark, FileKind, PerFile, Since, View};
use rutter_model::{FileId, LanguageId};
use rutter_search::files_with_any;

use super::frameworks::{FRAMEWORKS, Framework};
use super::grpc::{self, Contract, Sides};
use super::mounts::{self, Findings};
use super::{Services, derived, scan};
use crate::reader::{Reader, reading};

type Candidates = BTreeMap<FileId, Vec<&'static Framework>>;

#[derive(Clone, Default)]
pub struct Scanner {
    /// For each of [`FRAMEWORKS`], the files that may use it.
    users: Vec<PerFile<()>>,
    scanned: FxHashMap<FileId, Arc<Findings>>,
    scanned_at: Bookmark,
    contracts: PerFile<Vec<Contract>>,
    contract_users: BTreeMap<Contract, PerFile<Sides>>,
}

impl Scanner {
    /// The services that the project's `.proto` files declare.
    pub fn contracts(&mut self, view: &View, read: Reader<'_>) -> Vec<Contract> {
        reading(self, view, read, |scanner, read| {
            let declared = |file| view.path(file).ends_with(".proto").then(|| Some(grpc::contracts(&read(file)?)))?;
            let files = scanner.contracts.get(view, || files_with_any(view, &["proto"]), declared);
            files.values().flatten().cloned().collect()
        })
    }

    /// False if the project surely makes no request. It reads only the files that may make one.
    pub fn may_request(&mut self, view: &View, read: Reader<'_>, contracts: &[Contract]) -> bool {
        reading(self, view, read, |scanner, read| {
            let mut candidates = scanner.candidates(view);
            candidates.retain(|_, frameworks| frameworks.iter().any(|framework| framework.is_client()));
            derived::has_requests(view)
                || scanner.scan(view, read, candidates).iter().any(|found| !found.requests.is_empty())
                || contracts.iter().any(|it| scanner.users_of(it, view, read).values().any(|sides| sides.calls))
        })
    }

    /// `contracts` may come from other projects, since a client seldom has its own copy.
    pub fn services(&mut self, view: &View, read: Reader<'_>, contracts: &[Contract]) -> Services {
        reading(self, view, read, |scanner, read| {
            let candidates = scanner.candidates(view);
            let mut services = mounts::join(view, &scanner.scan(view, read, candidates));
            scanner.contract_users.retain(|known, _| contracts.contains(known));
            for contract in contracts {
                for (&file, &sides) in scanner.users_of(contract, view, read) {
                    contract.add_uses(view, file, sides, &mut services);
                }
            }
            derived::add(view, &mut services);
            services.routes.sort_by(|a, b| view.path_order(a.file, b.file).then(a.line.cmp(&b.line)));
            services.requests.sort_by(|a, b| view.path_order(a.file, b.file).then(a.line.cmp(&b.line)));
            services
        })
    }

    /// The few files that may use a framework, found without reading any source.
    fn candidates(&mut self, view: &View) -> Candidates {
        self.users.resize_with(FRAMEWORKS.len(), PerFile::default);
        // A language that gives its family its name needs no second look at a file's facts.
        let mut families = FxHashSet::default();
        let mut family_of = |file| {
            let language = LanguageId::of(view.info(file).label);
            let family = if families.contains(&language) { language } else { view.facts(file).family_id() };
            families.extend((family == language).then_some(language));
            family
        };
        let mut files = Candidates::new();
        for (framework, users) in FRAMEWORKS.iter().zip(&mut self.users) {
            let words = || Vec::from_iter(framework.signs.iter().filter_map(|sign| sign.rsplit('/').next()));
            // The index knows stems, and `request` is in many more files than `requests`. Facts have names as spelled.
            let is_in_facts =
                |file| framework.signs.iter().any(|it| memmem::find(view.content(file).facts, it.as_bytes()).is_some());
            let may_use = |file| {
                let is_own = view.kind(file) == FileKind::Source && !view.is_test(file);
                (is_own && framework.family.is_none_or(|family| family == family_of(file)) && is_in_facts(file))
                    .then_some(())
            };
            for &file in users.get(view, || files_with_any(view, &words()), may_use).keys() {
                files.entry(file).or_default().push(framework);
            }
        }
        files
    }

    /// What each of the candidates says, in the order of their paths.
    fn scan(&mut self, view: &View, read: Reader<'_>, candidates: Candidates) -> Vec<Arc<Findings>> {
        match self.scanned_at.advance(view) {
            Since::Nothing => {}
            Since::Everything => self.scanned.clear(),
            Since::Edits(edited) => self.scanned.retain(|&file, found| {
                !edited.contains(&file) && found.lookups.iter().all(|lookup| lookup.holds(view, &edited))
            }),
        }
        let mut files: Vec<FileId> = candidates.keys().copied().collect();
        files.sort_by(|&a, &b| view.path_order(a, b));
        let unscanned = Vec::from_iter(candidates.into_iter().filter(|(file, _)| !self.scanned.contains_key(file)));
        self.scanned.par_extend(
            unscanned.into_par_iter().panic_fuse().filter_map(|(file, frameworks)| {
                Some((file, Arc::new(scan::file(view, file, &read(file)?, frameworks))))
            }),
        );
        files.iter().filter_map(|file| self.scanned.get(file)).cloned().collect()
    }

    fn users_of(&mut self, contract: &Contract, view: &View, read: Reader<'_>) -> &BTreeMap<FileId, Sides> {
        let users = self.contract_users.entry(contract.clone()).or_default();
        users.get(view, || files_with_any(view, &contract.words()), |file| contract.sides(view, read, file))
    }
}
