//! Who may talk to the server.

use std::net::IpAddr;

use hyper::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode};
use subtle::ConstantTimeEq;

use super::reply::Refusal;

pub(crate) struct Guard {
    pub(crate) token: String,
    /// The names by which the server may be called, besides `localhost` and any address.
    pub(crate) hosts: Vec<String>,
}

impl Guard {
    /// Keeps out the pages of other sites, also those whose name was pointed at this machine.
    pub(super) fn check_source(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let forbidden = |message| Refusal::new(StatusCode::FORBIDDEN, message);
        let host: Authority =
            text(headers, HOST).parse().map_err(|_| forbidden("the Host header is missing or malformed".into()))?;
        if !self.knows(host.host()) {
            let name = host.host();
            return Err(forbidden(format!("the host {name} is not allowed; start with `--allow-host {name}`")));
        }
        let origin = text(headers, ORIGIN).split_once("://");
        if headers.contains_key(ORIGIN) && origin.is_none_or(|(_, authority)| host != authority) {
            return Err(forbidden("a page from another origin may not call this server".into()));
        }
        Ok(())
    }

    /// Only a name can be pointed elsewhere, so an address is always what it seems.
    fn knows(&self, host: &str) -> bool {
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.hosts.iter().map(String::as_str).chain(["localhost"]).any(|name| name.eq_ignore_ascii_case(host))
    }

    pub(super) fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let (scheme, token) = text(headers, AUTHORIZATION).split_once(' ').unwrap_or_default();
        let is_right =
            scheme.eq_ignore_ascii_case("bearer") && token.trim().as_bytes().ct_eq(self.token.as_bytes()).into();
        if is_right { Ok(()) } else { Err(Refusal::no_token()) }
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
