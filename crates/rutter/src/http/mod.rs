//! The HTTP server: MCP at `/mcp`, the same tools as REST under `/api`, and the files of a page.

mod guard;
mod openapi;
mod reply;
mod rest;
pub(crate) mod token;

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::{HeaderMap, Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use reply::{Refusal, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rutter_workspace::Workspace;
use serde_json::json;

use crate::mcp;
use crate::runtime::{self, Pool};

pub(crate) use guard::Guard;

const MOST_BODY_BYTES: usize = 4 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(60);
/// An agent may wait long for its user, and not every host opens a new session when its own has ended.
const IDLE_SESSION: Duration = Duration::from_secs(8 * 60 * 60);
/// Calls that give the same name here share one working memory.
const CLIENT_HEADER: &str = "Rutter-Client";

/// What a server offers, and to whom.
pub(crate) struct Site {
    pub(crate) workspace: Workspace,
    pub(crate) structured: bool,
    pub(crate) guard: Guard,
    /// Embedded files by path, with `/index.html` also at `/`. They need no token, since a browser
    /// sends none when it opens a page, and so must hold nothing of the project.
    pub(crate) files: &'static [(&'static str, &'static [u8])],
}

/// Calls `ready` once a signal would stop it cleanly, and serves until one does.
pub(crate) fn serve(listener: TcpListener, site: Site, ready: impl FnOnce()) -> io::Result<()> {
    let runtime = runtime::start()?;
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let (stop, listener) = (runtime::stop_signal()?, tokio::net::TcpListener::from_std(listener)?);
        let router = Arc::new(Router::new(site));
        router.pool.detach(Workspace::warm_up);
        ready();
        tokio::select! {
            () = accept(listener, router.clone()) => {}
            () = stop => {}
        }
        router.pool.close().await;
        io::Result::Ok(())
    })?;
    runtime.shutdown_background();
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, router: Arc<Router>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(serve_connection(stream, router.clone()))),
            Err(error) => {
                // Such as too many open files, which passes as connections end.
                log::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn serve_connection(stream: tokio::net::TcpStream, router: Arc<Router>) {
    let _ = stream.set_nodelay(true);
    let service = hyper::service::service_fn(|request| async {
        Ok::<_, Infallible>(router.route(request).await.unwrap_or_else(Refusal::into_response))
    });
    let mut connection = hyper::server::conn::http1::Builder::new();
    // A client that hangs up, or never finishes its headers, is no news.
    let _ = connection.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service).await;
}

struct Router {
    pool: Pool,
    guard: Guard,
    files: &'static [(&'static str, &'static [u8])],
    mcp: StreamableHttpService<mcp::Server, LocalSessionManager>,
}

impl Router {
    fn new(Site { workspace, structured, guard, files }: Site) -> Self {
        let pool = Pool::new(workspace);
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_SESSION);
        // The guard checks the host, for every route.
        let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
        let shared = pool.clone();
        let server = move || Ok(mcp::Server::for_guest(shared.clone(), structured));
        Self { pool, guard, files, mcp: StreamableHttpService::new(server, Arc::new(sessions), config) }
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Response, Refusal> {
        let (head, body) = request.into_parts();
        let path = head.uri.path();
        self.guard.check_source(&head.headers)?;
        if let Some(response) = self.public(path) {
            return only(Method::GET, &head.method).map(|()| response);
        }
        self.guard.check_token(&head.headers)?;
        if let Some(tool) = path.strip_prefix("/api/tools/") {
            only(Method::POST, &head.method)?;
            return rest::call(&self.pool, tool, &head.headers, &read(body).await?).await;
        }
        match path {
            "/mcp" => Ok(self.mcp.handle(Request::from_parts(head, Full::new(read(body).await?))).await),
            "/revision" => {
                only(Method::GET, &head.method)?;
                let revision = self.pool.run(|workspace, _| workspace.revision()).await?;
                Ok(reply::json(&json!({"revision": format!("{revision:x}")})))
            }
            "/openapi.json" => {
                only(Method::GET, &head.method).map(|()| reply::json(&openapi::document(&self.pool.workspace)))
            }
            _ => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "no such path; there are /mcp, /api/tools/NAME, /revision, /openapi.json and /health",
            )),
        }
    }

    /// What tells nothing of the project.
    fn public(&self, path: &str) -> Option<Response> {
        if path == "/health" {
            return Some(reply::json(&json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")})));
        }
        let path = if path == "/" { "/index.html" } else { path };
        self.files.iter().find(|file| file.0 == path).map(|(path, content)| reply::file(path, content))
    }
}

fn only(allowed: Method, method: &Method) -> Result<(), Refusal> {
    let fits = *method == allowed || (*method == Method::HEAD && allowed == Method::GET);
    if fits { Ok(()) } else { Err(Refusal::wrong_method(&allowed)) }
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large =
        || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a body may have {} MiB", MOST_BODY_BYTES >> 20));
    if body.size_hint().lower() > MOST_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, MOST_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, format!("cannot read the body: {error}"))),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, format!("the body took over {BODY_TIMEOUT:?}"))),
    }
}

/// The name that a client gives itself.
pub(crate) fn client_name(headers: &HeaderMap) -> Option<String> {
    let name = headers.get(CLIENT_HEADER).filter(|name| !name.is_empty())?;
    Some(String::from_utf8_lossy(name.as_bytes()).into_owned())
}
