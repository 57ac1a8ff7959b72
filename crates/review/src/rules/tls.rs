//! Connections that take any certificate.

use rutter_syntax::sketch::Term;

use super::{Rule, Site, calls, high, is_word, sets};
use crate::Severity;
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "tls-disabled",
    "The server's certificate is not checked",
    "Keep the check, and add your own authority to those trusted.",
    &[
        calls("python", ".get .post .put .patch .delete .head .options .request .send .stream", unverified),
        calls("python", "*.Client *.AsyncClient boto3.client boto3.resource *.TCPConnector", unverified),
        calls("python", "ssl._create_unverified_context", high),
        sets("python", "*.Session.verify session.verify *.check_hostname", is_off),
        sets("python ruby", "*.verify_mode *.cert_reqs", verifies_none),
        sets("javascript", "*.rejectUnauthorized *.strictSSL *.NODE_TLS_REJECT_UNAUTHORIZED", is_off),
        sets("bash", "NODE_TLS_REJECT_UNAUTHORIZED", is_off),
        sets("go", "*.InsecureSkipVerify", is_on),
        calls("rust", ".danger_accept_invalid_certs .danger_accept_invalid_hostnames", is_on),
        calls("rust", ".set_verify", verifies_none),
        calls("c", "SSL_CTX_set_verify SSL_set_verify", verifies_none),
        calls("c php", "curl_easy_setopt curl_setopt", curl_option),
        sets("php", "CURLOPT_SSL_VERIFYPEER CURLOPT_SSL_VERIFYHOST verify_peer verify_peer_name", is_off),
        sets("elixir", "verify", verifies_none),
        sets("lua", "verify", is_none),
        sets("lua", "ssl_verify", is_off),
        calls(
            "java kotlin scala",
            "*.setHostnameVerifier *.setDefaultHostnameVerifier *.hostnameVerifier",
            accepts_all,
        ),
        calls("java kotlin scala", "*.setSSLHostnameVerifier", accepts_all),
        sets("kotlin", ".hostnameVerifier", accepts_all),
        sets("csharp powershell", "*.ServerCertificateValidationCallback", accepts_all),
        sets(
            "csharp",
            "*.ServerCertificateCustomValidationCallback *.RemoteCertificateValidationCallback",
            accepts_all,
        ),
        calls("bash", "curl wget", insecure_flag),
        calls("powershell", "Invoke-WebRequest Invoke-RestMethod iwr irm", insecure_flag),
    ],
);

fn is_off(site: &Site<'_, '_>) -> Option<Hit> {
    let value = *site.arguments.first()?;
    is_word(value, "false 0").then(|| flipped(site.term, value))
}

fn is_on(site: &Site<'_, '_>) -> Option<Hit> {
    let value = *site.arguments.first()?;
    is_word(value, "true").then(|| flipped(site.term, value))
}

fn unverified(site: &Site<'_, '_>) -> Option<Hit> {
    let (option, set) = site.option("verify").or(site.option("verify_ssl"))?;
    is_word(set.value, "False").then(|| flipped(option, set.value).at(option.bytes().start))
}

/// With a fix that gives the setting the opposite value.
fn flipped(setting: Term<'_>, value: Term<'_>) -> Hit {
    let hit = Hit::new(Severity::High);
    let opposites = [("false", "true"), ("False", "True"), ("true", "false")];
    let Some((_, opposite)) = opposites.iter().find(|(written, _)| *written == value.text()) else { return hit };
    let before = &setting.text()[..value.bytes().start - setting.bytes().start];
    let before = before.rsplit('\n').next().unwrap_or(before).trim_start();
    let bytes = value.bytes().start - before.len()..value.bytes().end;
    hit.fixed(bytes, format!("{before}{opposite}"), "This turns the check on.")
}

fn verifies_none(site: &Site<'_, '_>) -> Option<Hit> {
    let is_none = |value: &Term<'_>| {
        let written = value.text().trim_matches(['"', '\'']).to_ascii_lowercase();
        ["cert_none", "verify_none", "sslverifymode::none"].iter().any(|end| written.ends_with(end))
    };
    site.arguments.iter().any(is_none).then(|| high(site))?
}

fn is_none(site: &Site<'_, '_>) -> Option<Hit> {
    is_word(site.arguments[0], "none").then(|| high(site))?
}

fn curl_option(site: &Site<'_, '_>) -> Option<Hit> {
    let &[_, option, value] = site.arguments else { return None };
    let is_check = is_word(option, "CURLOPT_SSL_VERIFYPEER CURLOPT_SSL_VERIFYHOST");
    (is_check && is_word(value, "false 0 0L")).then(|| high(site))?
}

/// A verifier that does nothing but say yes.
fn accepts_all(site: &Site<'_, '_>) -> Option<Hit> {
    const READY_MADE: &[&str] = &["NoopHostnameVerifier", "ALLOW_ALL_HOSTNAME_VERIFIER", "DangerousAcceptAnyServer"];
    let written = site.arguments.last()?.text();
    let body = written.split_once("=>").or(written.split_once("->")).map_or(written, |(_, body)| body);
    let words = body.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "return", "delegate"].contains(word));
    (words.eq(["true"]) || READY_MADE.iter().any(|name| written.contains(name))).then(|| high(site))?
}

fn insecure_flag(site: &Site<'_, '_>) -> Option<Hit> {
    let is_insecure = |&word: &Term<'_>| {
        // Of curl's short flags, only those that take no value may stand before another.
        let short = word
            .text()
            .strip_prefix('-')
            .unwrap_or_default()
            .trim_start_matches(['s', 'S', 'L', 'f', 'v', 'O', 'I', 'i']);
        is_word(word, "--insecure --no-check-certificate -SkipCertificateCheck")
            || site.name == "curl" && short.starts_with('k')
    };
    site.arguments.iter().any(is_insecure).then(|| high(site))?
}
