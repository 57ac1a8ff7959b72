//! The folders that the client has open.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    InputRequest, InputRequiredResult, InputResponses, ListRootsRequest, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use rutter_repo::path_of_uri;
use rutter_workspace::Workspace;
use serde::Deserialize;
use tokio::sync::Mutex;

/// Some clients declare roots and then never answer.
const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct ClientRoots {
    workspace: Arc<Workspace>,
    /// Held while the client is being asked, so that a call waits for the answer.
    asked: Mutex<bool>,
}

/// Names the question in a result that asks for input, and the answer in the request that follows.
const QUESTION: &str = "roots";

pub(super) fn are_offered(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().is_some_and(|client| client.roots.is_some())
}

/// From revision 2026-07-28 on, a server sends no requests of its own.
fn takes_requests(revision: &ProtocolVersion) -> bool {
    revision.as_str() < ProtocolVersion::V_2026_07_28.as_str()
}

impl ClientRoots {
    pub(super) fn new(workspace: Arc<Workspace>) -> Self {
        Self { workspace, asked: Mutex::new(false) }
    }

    /// Learns the roots for one request, or gives the result with which to ask for them.
    ///
    /// A client of 2026-07-28 does not say when its roots change, so it is asked with each request.
    pub(super) async fn learn(
        &self,
        context: &RequestContext<RoleServer>,
        answers: Option<&InputResponses>,
        state: Option<&str>,
    ) -> Option<InputRequiredResult> {
        if context.protocol_version().is_none_or(|revision| takes_requests(&revision)) {
            self.ask_once(&context.peer).await;
        } else if answers.is_some() || state.is_some() {
            match answers.and_then(|answers| ListRootsResult::deserialize(answers.get(QUESTION)?).ok()) {
                Some(list) => self.take(&list),
                None => log::warn!("the client did not list its roots"),
            }
        } else if are_offered(context) {
            let questions = [(QUESTION.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
            return Some(InputRequiredResult::new(Some(questions.into()), Some(QUESTION.into())));
        }
        None
    }

    pub(super) async fn ask_once(&self, peer: &Peer<RoleServer>) {
        let mut asked = self.asked.lock().await;
        if !*asked {
            self.ask(peer).await;
            *asked = true;
        }
    }

    pub(super) async fn ask_again(&self, peer: &Peer<RoleServer>) {
        let mut asked = self.asked.lock().await;
        self.ask(peer).await;
        *asked = true;
    }

    async fn ask(&self, peer: &Peer<RoleServer>) {
        if !peer.peer_info().is_some_and(|it| it.capabilities.roots.is_some() && takes_requests(&it.protocol_version)) {
            return;
        }
        match tokio::time::timeout(TIMEOUT, peer.list_roots()).await {
            Ok(Ok(list)) => self.take(&list),
            Ok(Err(error)) => log::warn!("the client did not list its roots: {error}"),
            Err(_) => log::warn!("the client did not list its roots within {TIMEOUT:?}"),
        }
    }

    fn take(&self, list: &ListRootsResult) {
        self.workspace.set_client_roots(list.roots.iter().filter_map(|root| path_of_uri(&root.uri)).collect());
    }
}
