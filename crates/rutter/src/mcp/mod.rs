//! The MCP server. Standard output carries protocol frames only, and standard error nothing.

#![expect(deprecated, reason = "revision 2026-07-28 deprecates roots and logging, which older clients still use")]

mod client_roots;
mod diagnostics;
mod handler;
mod listing;
mod request;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use diagnostics::Diagnostics;
use handler::Server;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rutter_tools::{Options, Workspace};

/// How long cancelled calls get to end, and their projects to save.
const GRACE: Duration = Duration::from_secs(2);

/// Serves until the input ends or a signal asks it to stop.
pub(crate) fn serve(options: Options, structured: bool) -> io::Result<()> {
    // Calls run on the blocking pool, so one thread is enough for the protocol.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(16 << 20).build()?;
    let workspace = Arc::new(Workspace::new(options));
    let diagnostics = Diagnostics::install(workspace.clone());
    let server = Arc::new(Server::new(workspace.clone(), diagnostics.clone(), structured));
    runtime.block_on(async {
        let stop = stop_signal()?;
        tokio::spawn(diagnostics.clone().deliver());
        // The client's roots cannot outrank these, so there is no need to wait for its greeting.
        if workspace.has_launch_roots() {
            server.warm_up();
        }
        tokio::select! {
            () = converse(server.clone()) => {}
            () = stop => {}
        }
        diagnostics.flush();
        workspace.close();
        let _ = tokio::time::timeout(GRACE, server.until_idle()).await;
        diagnostics.flush();
        io::Result::Ok(())
    })?;
    // A thread is still blocked on standard input, and nothing can wake it.
    runtime.shutdown_background();
    Ok(())
}

async fn converse(server: Arc<Server>) {
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => drop(running.waiting().await),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => log::error!("the handshake failed: {error}"),
    }
}

/// Listens from now on, and not only from the first poll.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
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
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut close) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
