//! One project's services from view to view. An edit costs a look at that file.

use std::collections::BTreeMap;

use rutter_graph::{PerFile, View};
use rutter_model::FileId;
use rutter_search::files_with_any;

use super::grpc::{self, Contract, Sides};
use super::{Services, derived};
use crate::reader::{Reader, reading};

#[derive(Clone, Default)]
pub struct Scanner {
    contracts: PerFile<Vec<Contract>>,
    contract_users: BTreeMap<Contract, PerFile<Sides>>,
}

impl Scanner {
    /// The services that the project's `.proto` files declare.
    pub fn contracts(&mut self, view: &View) -> Vec<Contract> {
        let declared = |file| view.path(file).ends_with(".proto").then(|| grpc::contracts(view.facts(file)));
        let files = self.contracts.get(view, || files_with_any(view, &["proto"]), declared);
        files.values().flatten().cloned().collect()
    }

    /// False if the project surely makes no request.
    pub fn may_request(&mut self, view: &View, read: Reader<'_>, contracts: &[Contract]) -> bool {
        derived::has_requests(view)
            || reading(self, view, read, |scanner, read| {
                contracts.iter().any(|it| scanner.users_of(it, view, read).values().any(|sides| sides.calls))
            })
    }

    /// `contracts` may come from other projects, since a client seldom has its own copy.
    pub fn services(&mut self, view: &View, read: Reader<'_>, contracts: &[Contract]) -> Services {
        reading(self, view, read, |scanner, read| {
            let mut services = derived::services(view);
            scanner.contract_users.retain(|known, _| contracts.contains(known));
            for contract in contracts {
                for (&file, &sides) in scanner.users_of(contract, view, read) {
                    contract.add_uses(view, file, sides, &mut services);
                }
            }
            services.routes.sort_by(|a, b| view.path_order(a.file, b.file).then(a.line.cmp(&b.line)));
            services.requests.sort_by(|a, b| view.path_order(a.file, b.file).then(a.line.cmp(&b.line)));
            services
        })
    }

    fn users_of(&mut self, contract: &Contract, view: &View, read: Reader<'_>) -> &BTreeMap<FileId, Sides> {
        let users = self.contract_users.entry(contract.clone()).or_default();
        users.get(view, || files_with_any(view, &contract.words()), |file| contract.sides(view, read, file))
    }
}
