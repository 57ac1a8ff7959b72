//! The one way in which this crate makes HTTP clients.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Settings for talking to `url`. Error statuses come back as responses, since their bodies say why.
pub(crate) fn settings(url: &str) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc is a far heavier C build")]
    let cryptography = rustls::crypto::ring::default_provider();
    // The system's roots, since a company's proxy signs with its own.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography))
        .build();
    let settings = ureq::Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(15)))
        .user_agent(concat!("rutter/", env!("CARGO_PKG_VERSION")));
    if is_loopback(url) { settings.proxy(None) } else { settings }
}

fn is_loopback(url: &str) -> bool {
    let Ok(uri) = url.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or("").trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// `url` without the parts that may hold a credential.
pub(crate) fn printable(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
    let rest = rest.split('?').next().unwrap_or(rest);
    format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest))
}
