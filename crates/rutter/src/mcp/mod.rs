//! The MCP server. Over stdio, standard output carries protocol frames only, and standard error nothing.

#![expect(deprecated, reason = "revision 2026-07-28 deprecates roots and logging, which older clients still use")]

mod client_roots;
#[cfg(windows)]
mod console;
mod diagnostics;
mod handler;
mod lines;
mod listing;
mod request;
mod stdio;

use std::io;
use std::sync::Arc;

use diagnostics::Diagnostics;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rutter_workspace::{Options, Workspace};
use stdio::Stdio;

use crate::runtime::{self, Pool};

pub(crate) use handler::Server;

/// Serves until the input ends or a signal asks it to stop.
pub(crate) fn serve(options: Options, structured: bool) -> io::Result<()> {
    #[cfg(windows)]
    console::hide_if_own();
    let runtime = runtime::start()?;
    let pool = Pool::new(Workspace::new(rutter_tools::registry(), options));
    let diagnostics = Diagnostics::install(pool.workspace.clone());
    let server = Arc::new(Server::for_owner(pool.clone(), diagnostics.clone(), structured));
    runtime.block_on(async {
        let (stop, stdio) = (runtime::stop_signal()?, Stdio::open()?);
        tokio::spawn(diagnostics.clone().deliver());
        // The client's roots cannot outrank these, so there is no need to wait for its greeting.
        if pool.workspace.has_launch_roots() {
            server.warm_up();
        }
        tokio::select! {
            () = serve_connection(server.clone(), stdio) => {}
            () = stop => {}
        }
        diagnostics.flush();
        pool.close().await;
        diagnostics.flush();
        io::Result::Ok(())
    })?;
    // A call may still be stuck, and nothing can wake it.
    runtime.shutdown_background();
    Ok(())
}

async fn serve_connection(server: Arc<Server>, stdio: Stdio) {
    match server.serve(stdio).await {
        Ok(running) => drop(running.waiting().await),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => log::error!("the handshake failed: {error}"),
    }
}
