//! The one way in which this crate makes HTTP clients.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::{AgentScope, WithBody};
use ureq::{Agent, RequestBuilder};
use url::{Host, Position, Url};

/// Settings for talking to `url`. Error statuses come back as responses, since their bodies say why.
pub(crate) fn settings(url: &str) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc is a far heavier C build")]
    let cryptography = rustls::crypto::ring::default_provider();
    // The system's roots, since a company's proxy signs with its own.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography))
        .build();
    let settings = Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(15)))
        .user_agent(concat!("rutter/", env!("CARGO_PKG_VERSION")));
    if is_loopback(url) { settings.proxy(None) } else { settings }
}

fn is_loopback(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    })
}

/// A request that sends JSON, with the key or else with the credentials in `url`.
pub(crate) fn post(agent: &Agent, url: &str, key: Option<&str>) -> RequestBuilder<WithBody> {
    // The client would send them as the URL spells them, escapes and all.
    let basic = || {
        let url = Url::parse(url).ok().filter(|url| !url.username().is_empty() || url.password().is_some())?;
        let credentials = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        Some(format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&credentials)))))
    };
    let request = agent.post(url).content_type("application/json");
    match key.map(|key| format!("Bearer {key}")).or_else(basic) {
        Some(authorization) => request.header("Authorization", authorization),
        None => request,
    }
}

/// `url` without the parts that may hold a credential.
pub(crate) fn printable(url: &str) -> String {
    // After a password with a bare slash in it, no part is what it seems.
    match Url::parse(url).ok().filter(|url| url.has_host() && !url.path().contains('@')) {
        Some(url) => {
            format!("{}://{}", url.scheme(), url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/'))
        }
        None => "the configured address".into(),
    }
}
