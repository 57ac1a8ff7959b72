//! One row for each form that a secret takes.

use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::{MARKER, Secret, value};

struct Rule {
    kind: &'static str,
    /// One of these is in any match, in lower case. Most texts have none, and then nothing is compiled.
    hints: &'static [&'static str],
    /// The secret is the group named `v`, else the whole match.
    pattern: &'static str,
    accepts: fn(&Match) -> bool,
}

/// A candidate, with the optional groups of its pattern.
pub(crate) struct Match<'a> {
    pub(crate) value: &'a str,
    /// What stands between the name and the value, opening quote included.
    pub(crate) link: &'a str,
    /// The byte after the value.
    pub(crate) next: Option<u8>,
}

/// A token that its issuer gives a telling prefix.
const fn issued(kind: &'static str, hints: &'static [&'static str], pattern: &'static str) -> Rule {
    Rule { kind, hints, pattern, accepts: value::is_issued }
}

/// A value given to a name that matches `$name`, in code, a configuration file, a flag or a sentence.
macro_rules! assigned {
    ($name:literal) => {
        concat!(
            "(?i)(?:",
            $name,
            r#")(?<link>\\?["'`]?\]?(?::[ \t]*&?(?:str|string))?[ \t]*(?::=|=>|=|:|[ \t](?:is|was)[ \t:])[ \t]*\\?["'`]?)"#,
            r#"(?<v>[!#-&(-\[\]-_a-~]{6,})"#
        )
    };
}

/// No name in a rule, with the signs that may follow it within a value, is longer.
const LONGEST_NAME: usize = 20;

/// The rule for private keys comes first.
static RULES: &[Rule] = &[
    Rule {
        kind: "private-key",
        hints: &["private key"],
        // The body runs over line ends, real or escaped, and over the quotes of joined string literals.
        pattern: concat!(
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
            r#"(?:[\s"'+,]|\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment): [ -\[\]-~]*)*"#,
            r#"(?<v>[A-Za-z0-9+/]{16}(?:(?:[\s"'+,]|\\[rn])*[A-Za-z0-9+/=]{16,})*[A-Za-z0-9+/=]*"#,
            r#"(?:(?:[\r\n][ \t]*|\\[rn])+[A-Za-z0-9+/=]+)*)"#
        ),
        accepts: |_| true,
    },
    issued("aws-key", &["akia", "asia"], r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    issued(
        "github-token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    issued("gitlab-token", &["glpat-"], r"\bglpat-[\w-]{20,}"),
    issued("slack-token", &["xox", "xapp-"], r"\b(?:xox[abeoprs]|xapp)-[0-9][A-Za-z0-9-]{10,}"),
    issued("slack-webhook", &["hooks.slack.com"], r"hooks\.slack\.com/services/(?<v>[A-Za-z0-9/]{24,})"),
    issued("stripe-key", &["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    issued("google-key", &["aiza", "gocspx-"], r"\b(?:AIza[\w-]{35,}|GOCSPX-[\w-]{24,})"),
    issued("npm-token", &["npm_"], r"\bnpm_[A-Za-z0-9]{36,}"),
    issued("pypi-token", &["pypi-age"], r"\bpypi-AgE[\w-]{40,}"),
    issued("huggingface-token", &["hf_"], r"\bhf_[A-Za-z0-9]{34,}"),
    issued("sendgrid-key", &["sg."], r"\bSG\.[\w-]{22}\.[\w-]{40,}"),
    issued("jwt", &["eyj"], r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    Rule {
        kind: "api-key",
        hints: &["sk-"],
        pattern: r"\bsk-[\w-]{20,}",
        accepts: |found| value::is_random(found.value),
    },
    Rule {
        kind: "password",
        hints: &["://"],
        pattern: r#"://[\w.%+~-]*:(?<v>[!$-&(-.0-;=@-\[\]-_a-~]+)@[\w\[]"#,
        accepts: |found| !value::is_placeholder(found.value),
    },
    Rule {
        kind: "token",
        hints: &["bearer ", "basic "],
        pattern: r"\b(?:[Bb]earer|Basic) (?<v>[\w.~+/-]{16,}=*)",
        accepts: |found| value::is_random(found.value),
    },
    Rule {
        kind: "password",
        hints: &["pass", "pwd"],
        pattern: assigned!("password|passwd|passphrase|[_.-]pass|[_;]pwd"),
        accepts: value::is_password,
    },
    Rule {
        kind: "secret",
        hints: &["secret", "token", "key", "credential"],
        pattern: assigned!(
            "secret|token|credentials?|(?:api|access|account|auth|client|encryption|master|private|secret|signing)[ _.-]?key"
        ),
        accepts: value::is_key,
    },
];

static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// What every rule finds, rule by rule.
pub(crate) fn matches(text: &str) -> Vec<Secret> {
    let lower = text.to_ascii_lowercase();
    let hinted = (0..RULES.len()).filter(|&rule| RULES[rule].hints.iter().any(|hint| lower.contains(hint)));
    hinted.flat_map(|rule| matches_of(rule, text)).collect()
}

pub(crate) fn private_keys(text: &str) -> Vec<Secret> {
    if text.contains("PRIVATE KEY") { matches_of(0, text) } else { Vec::new() }
}

fn matches_of(index: usize, text: &str) -> Vec<Secret> {
    let rule = &RULES[index];
    let build = || RegexBuilder::new(rule.pattern).unicode(false).build().expect("the patterns are tested");
    let (regex, bytes) = (COMPILED[index].get_or_init(build), text.as_bytes());
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(groups) = regex.captures_at(bytes, at) {
        found.extend(rule.judge(text, &groups));
        let end = groups.get_match().end();
        // A value may have run on over further names, as in `token=none&api_key=...`. Each piece is searched alone,
        // which keeps the time linear, but for the last, whose own value may lie beyond it.
        let value = groups.name("link").map_or(end, |link| link.end())..end;
        // The value may itself end in a name, as in `token = next_token = "..."`.
        let tail = value.start.max(end.saturating_sub(LONGEST_NAME));
        let starts: Vec<usize> = value.filter(|&at| b",;&".contains(&bytes[at])).map(|at| at + 1).collect();
        let inner = starts.windows(2).filter_map(|piece| regex.captures_at(&bytes[..piece[1] - 1], piece[0]));
        found.extend(inner.filter_map(|groups| rule.judge(text, &groups)));
        at = starts.last().copied().unwrap_or(tail);
    }
    found
}

impl Rule {
    /// Every pattern matches ASCII alone, so its groups begin and end between characters.
    fn judge(&self, text: &str, groups: &Captures) -> Option<Secret> {
        let mut range = groups.name("v").or(groups.get(0))?.range();
        if groups.name("link").is_some_and(|link| ends_in_marker(&text.as_bytes()[..link.start()])) {
            return None;
        }
        let link = groups.name("link").map_or("", |link| &text[link.range()]);
        if !link.is_empty() && !value::is_quoted(link) {
            range.end = range.start + value::without_what_follows(&text[range.clone()]).len();
        }
        let found = Match { value: &text[range.clone()], link, next: text.as_bytes().get(range.end).copied() };
        (self.accepts)(&found).then_some(Secret { range, kind: self.kind })
    }
}

/// The kind in `[masked:slack-token]` is no name that a value is given to.
fn ends_in_marker(before: &[u8]) -> bool {
    RULES.iter().any(|rule| before.strip_suffix(rule.kind.as_bytes()).is_some_and(|it| it.ends_with(MARKER.as_bytes())))
}
