//! A request in flight, as a tool sees it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use rutter_workspace::{Caller, Progress, Waiter};
use tokio::runtime::Handle;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Request {
    context: RequestContext<RoleServer>,
    client: Option<String>,
    waiter: Arc<dyn Waiter>,
    runtime: Handle,
    reported: Mutex<Reported>,
}

#[derive(Default)]
struct Reported {
    at: Option<Instant>,
    stage: String,
    /// The work of the stages before this one: MCP wants a count that only grows.
    before: u64,
    count: u64,
}

impl Request {
    pub(super) fn new(client: Option<String>, context: RequestContext<RoleServer>, waiter: Arc<dyn Waiter>) -> Self {
        Self { context, client, waiter, runtime: Handle::current(), reported: Mutex::default() }
    }
}

impl Caller for Request {
    fn name(&self) -> String {
        self.context.client_info().map_or("unknown".into(), |client| format!("{} {}", client.name, client.version))
    }

    fn waiter(&self) -> Option<Arc<dyn Waiter>> {
        Some(self.waiter.clone())
    }

    fn client(&self) -> Option<&str> {
        self.client.as_deref()
    }

    fn progress(&self, Progress { stage, done, total }: Progress<'_>) {
        let Some(token) = self.context.meta.get_progress_token() else { return };
        let mut reported = rutter_repo::lock(&self.reported);
        if reported.at.is_some_and(|at| at.elapsed() < PROGRESS_INTERVAL) {
            return;
        }
        let before = if reported.stage == stage { reported.before } else { reported.count };
        let count = (before + done).max(reported.count + 1);
        *reported = Reported { at: Some(Instant::now()), stage: stage.into(), before, count };
        let mut notice = ProgressNotificationParam::new(token, count as f64);
        notice.total = (total > 0).then(|| (before + total).max(count) as f64);
        notice.message = Some(if total > 0 { format!("{stage} {done}/{total}") } else { stage.into() });
        let peer = self.context.peer.clone();
        self.runtime.spawn(async move { peer.notify_progress(notice).await });
    }
}
