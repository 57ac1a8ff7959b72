//! Credentials that are written into a file.

use rutter_secrets::Secret;

use super::Rule;
use crate::Severity;
use crate::check::code::Code;
use crate::finding::{Downgrade, Violation};

const ADVICE: &str = "Read it from the environment or a secret store, and revoke it if it was ever shared.";

pub(super) static HARD_CODED: Rule = Rule::security("hard-coded-secret", "A secret is written in", ADVICE);
pub(super) static PRIVATE_KEY: Rule = Rule::security("private-key", "A private key is written in", ADVICE);
pub(super) static AWS_KEY: Rule = Rule::security("aws-key", "An AWS access key is written in", ADVICE);
/// Found by its name, since such a file is never read.
pub(crate) static CREDENTIAL_FILE: Rule = Rule::security(
    "credential-file",
    "A file of credentials is committed",
    "Take it out with `git rm --cached`, ignore it, and revoke what it holds. `secrets.allow_paths` waives this.",
);

/// One that was there before is nothing that the change brings.
pub(crate) fn credential_file(path: &str, is_new: bool) -> Violation {
    // These hold plain settings as often as a login.
    let may_be_settings = matches!(path.rsplit('/').next(), Some(".npmrc" | ".envrc"));
    Violation::new(if is_new && !may_be_settings { Severity::High } else { Severity::Medium })
}

pub(super) fn find(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<(&'static Rule, Violation)> {
    let judge = |secret: Secret| {
        let at = secret.range.start;
        let (rule, violation) = match secret.kind {
            "private-key" => (&PRIVATE_KEY, Violation::new(Severity::Critical).with_downgrade(Downgrade::InTests)),
            "aws-key" => (&AWS_KEY, Violation::new(Severity::Critical).with_downgrade(Downgrade::Never)),
            // These are known only by the name beside them, which in code or a comment proves nothing.
            "password" | "secret" | "token" if code.is_some_and(|code| !is_value(code, at)) => return None,
            // It may as well be a label, or the password of a database that lives for one test.
            kind if secret.is_plain => (&HARD_CODED, Violation::new(Severity::Medium).with_detail(kind)),
            "secret" => (&HARD_CODED, Violation::new(Severity::High)),
            kind @ ("password" | "token" | "jwt") => (&HARD_CODED, Violation::new(Severity::High).with_detail(kind)),
            // Unlike a password or a key pair, what an issuer hands out is seldom made up for a test.
            kind => {
                (&HARD_CODED, Violation::new(Severity::Critical).with_detail(kind).with_downgrade(Downgrade::Never))
            }
        };
        let at = if *rule == PRIVATE_KEY { header_before(text, at) } else { at };
        Some((rule, with_fix(violation.at(at), &secret, code)))
    };
    let mut secrets = rutter_secrets::find_in(path, text);
    // Each line of a key is a secret, and the key is one finding.
    secrets.dedup_by(|next, kept| {
        let is_same =
            [next.kind, kept.kind] == ["private-key"; 2] && !text[kept.range.end..next.range.start].contains("END");
        kept.range.end = if is_same { next.range.end } else { kept.range.end };
        is_same
    });
    secrets.into_iter().filter_map(judge).collect()
}

/// A key may have none.
fn header_before(text: &str, body: usize) -> usize {
    const FARTHEST: usize = 400;
    let near = text.ceil_char_boundary(body.saturating_sub(FARTHEST));
    text[near..body].rfind("-----BEGIN").map_or(body, |at| near + at)
}

fn is_value(code: &Code<'_>, offset: usize) -> bool {
    code.is_string(offset) || code.rules.has_bare_strings && !code.is_comment(offset)
}

/// Where the secret is the whole of a variable's value, the environment can supply it.
fn with_fix(violation: Violation, secret: &Secret, code: Option<&Code<'_>>) -> Violation {
    let literal = secret.range.start.saturating_sub(1)..secret.range.end + 1;
    let replacement = code.and_then(|code| {
        let setting = code.setting_of(&literal)?;
        let variable = Some(environment_name(setting.name)).filter(|name| name.starts_with(char::is_alphabetic))?;
        (code.rules.read_environment)(code, setting, &variable)
    });
    match replacement {
        Some(replacement) => violation.with_fix(literal, replacement, "The environment then supplies it."),
        None => violation,
    }
}

/// `API_KEY` for `apiKey`.
fn environment_name(name: &str) -> String {
    let mut upper = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            upper.push('_');
        }
        after_lower = c.is_ascii_lowercase();
        upper.push(if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' });
    }
    upper.trim_matches('_').to_owned()
}
