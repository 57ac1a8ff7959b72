//! Responses.

use std::convert::Infallible;

use bytes::Bytes;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, StatusCode};
use rutter_workspace::{Error, ErrorKind};
use serde_json::{Value, json};

pub(super) type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

const TEXT: &str = "text/plain; charset=utf-8";
/// A page runs its own scripts only, calls no other server, and cannot turn a string into markup.
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                              object-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) fn json(value: &Value) -> Response {
    with_type("application/json", value.to_string().into())
}

pub(super) fn text(text: String) -> Response {
    with_type(TEXT, text.into())
}

pub(super) fn file(path: &str, content: &'static [u8]) -> Response {
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => TEXT,
    };
    with_type(media_type, Bytes::from_static(content))
}

fn with_type(media_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body).boxed());
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// A request that was not served, and why.
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
    header: Option<(HeaderName, &'static str)>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), header: None }
    }

    pub(super) fn no_token() -> Self {
        let message = "the token is missing or wrong; send `Authorization: Bearer TOKEN`";
        Self { header: Some((header::WWW_AUTHENTICATE, "Bearer")), ..Self::new(StatusCode::UNAUTHORIZED, message) }
    }

    pub(super) fn wrong_method(allowed: &Method) -> Self {
        let header = Some((header::ALLOW, if allowed == Method::GET { "GET, HEAD" } else { "POST" }));
        Self { header, ..Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("use {allowed}")) }
    }

    pub(super) fn into_response(self) -> Response {
        let mut response = json(&json!({"error": self.message}));
        *response.status_mut() = self.status;
        response.headers_mut().extend(self.header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Unknown => StatusCode::NOT_FOUND,
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            ErrorKind::Cancelled => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.to_string())
    }
}
