//! The folders that the client has open.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::ProtocolVersion;
use rmcp::{Peer, RoleServer};
use rutter_tools::Workspace;
use tokio::sync::Mutex;

/// Some clients declare roots and then never answer.
const TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct ClientRoots {
    workspace: Arc<Workspace>,
    /// Held while the client is being asked, so that a call waits for the answer.
    asked: Mutex<bool>,
}

/// From revision 2026-07-28 on, a server sends no requests of its own.
pub(super) fn are_offered(peer: &Peer<RoleServer>) -> bool {
    peer.peer_info().is_some_and(|client| {
        client.capabilities.roots.is_some() && client.protocol_version.as_str() < ProtocolVersion::V_2026_07_28.as_str()
    })
}

impl ClientRoots {
    pub(super) fn new(workspace: Arc<Workspace>) -> Self {
        Self { workspace, asked: Mutex::new(false) }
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
        if !are_offered(peer) {
            return;
        }
        match tokio::time::timeout(TIMEOUT, peer.list_roots()).await {
            Ok(Ok(list)) => {
                self.workspace.set_client_roots(list.roots.iter().filter_map(|root| folder(&root.uri)).collect())
            }
            Ok(Err(error)) => log::warn!("the client did not list its roots: {error}"),
            Err(_) => log::warn!("the client did not list its roots within {TIMEOUT:?}"),
        }
    }
}

/// Takes a `file:` URI, or the bare path that some clients send in its place.
fn folder(uri: &str) -> Option<PathBuf> {
    let Some(rest) = uri.strip_prefix("file://") else {
        return Some(PathBuf::from(uri)).filter(|path| path.is_absolute());
    };
    let rest = rest.strip_prefix("localhost").unwrap_or(rest);
    let decoded = percent_encoding::percent_decode_str(rest).decode_utf8_lossy();
    let native = |path: &str| match path.strip_prefix('/') {
        Some(drive) if cfg!(windows) => PathBuf::from(drive),
        None if cfg!(windows) && !path.contains(':') => format!("//{path}").into(),
        _ => path.into(),
    };
    // Some clients do not encode, and a name may hold a percent sign.
    let (decoded, raw) = (native(&decoded), native(rest));
    Some(if !decoded.exists() && raw.exists() { raw } else { decoded }).filter(|path| path.is_absolute())
}
