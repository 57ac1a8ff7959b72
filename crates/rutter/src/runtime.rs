//! What both servers run on: one thread for the protocol, and a pool for the calls.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rutter_workspace::{Error, Result, Waiter, Workspace};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{RwLock, mpsc};

/// How long cancelled calls get to end, and their projects to save.
const GRACE: Duration = Duration::from_secs(2);

/// Of each thread that runs a call.
pub(crate) const STACK_SIZE: usize = 16 << 20;

pub(crate) fn start() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().thread_stack_size(STACK_SIZE).build()
}

/// Runs work on a workspace off the protocol's thread.
#[derive(Clone)]
pub(crate) struct Pool {
    pub(crate) workspace: Arc<Workspace>,
    /// Each running call holds it for reading.
    busy: Arc<RwLock<()>>,
}

impl Pool {
    pub(crate) fn new(workspace: Workspace) -> Self {
        Self { workspace: Arc::new(workspace), busy: Arc::default() }
    }

    /// Dropping the future cancels the work, which is to name the [`Waiter`] as its caller's.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Workspace, Arc<dyn Waiter>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (workspace, busy) = (self.workspace.clone(), self.busy.clone().read_owned().await);
        let (sender, mut given_up) = mpsc::unbounded_channel();
        let done = tokio::task::spawn_blocking(move || {
            let _busy = busy;
            work(&workspace, Arc::new(Awaiting(sender)))
        });
        tokio::select! {
            done = done => done?,
            Some(error) = given_up.recv() => Err(error),
        }
    }

    /// Starts work that nobody waits for.
    pub(crate) fn detach(&self, work: impl FnOnce(&Workspace) + Send + 'static) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let workspace = self.workspace.clone();
            runtime.spawn_blocking(move || work(&workspace));
        }
    }

    pub(crate) async fn close(&self) {
        self.workspace.close();
        let _ = tokio::time::timeout(GRACE, self.busy.write()).await;
    }
}

/// The future of [`Pool::run`], as its work sees it.
struct Awaiting(mpsc::UnboundedSender<Error>);

impl Waiter for Awaiting {
    fn has_left(&self) -> bool {
        self.0.is_closed()
    }

    fn give_up(&self, error: Error) {
        let _ = self.0.send(error);
    }
}

/// Listens from now on, and not only from the first poll.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut close) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
