//! Secrets that are known by their own form, or by their place in a URL, a header, a command or a call.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use crate::Secret;
use crate::names::NameKind;
use crate::values::{Place, is_placeholder, judge};
use crate::words::{has_filler, is_random};

struct Rule {
    kind: &'static str,
    /// One of these is in any match. Most texts have none, and then nothing is compiled.
    hints: &'static [&'static str],
    /// The secret is its first group, else the whole match. It must begin and end beside ASCII.
    pattern: &'static str,
    accepts: fn(&str) -> bool,
}

/// A token that its issuer gives a telling prefix.
const fn issued(kind: &'static str, hints: &'static [&'static str], pattern: &'static str) -> Rule {
    Rule { kind, hints, pattern, accepts: |value| !has_filler(value) }
}

/// An argument that is a password by its position.
const fn argument(hints: &'static [&'static str], pattern: &'static str) -> Rule {
    let accepts = |value: &str| !value.starts_with('$') && judge(value, NameKind::Password, Place::Beside).is_some();
    Rule { kind: "password", hints, pattern, accepts }
}

/// A word of a shell, as the secret.
macro_rules! word {
    ($before:literal) => {
        concat!($before, r#"["']?([!#-&(-_a-~]+)"#)
    };
}

/// A quoted literal, as the secret.
macro_rules! literal {
    ($before:literal, $after:literal) => {
        concat!($before, r#"b?["'`]([!#-&(-_a-~]+)["'`]"#, $after)
    };
}

static RULES: &[Rule] = &[
    issued("aws-key", &["AKIA", "ASIA"], r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    issued(
        "github-token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    issued("gitlab-token", &["glpat-"], r"\bglpat-[\w-]{20,}"),
    issued("slack-token", &["xox", "xapp-"], r"\b(?:xox[abeoprs]|xapp)-[0-9][A-Za-z0-9-]{10,}"),
    issued("slack-webhook", &["hooks.slack.com"], r"hooks\.slack\.com/services/([A-Za-z0-9/]{24,})"),
    issued("discord-webhook", &["/api/webhooks/"], r"discord(?:app)?\.com/api/webhooks/[0-9]+/([\w-]{40,})"),
    issued("stripe-key", &["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    issued("google-key", &["AIza", "GOCSPX-"], r"\b(?:AIza[\w-]{35,}|GOCSPX-[\w-]{24,})"),
    issued("npm-token", &["npm_"], r"\bnpm_[A-Za-z0-9]{36,}"),
    issued("pypi-token", &["pypi-AgE"], r"\bpypi-AgE[\w-]{40,}"),
    issued("huggingface-token", &["hf_"], r"\bhf_[A-Za-z0-9]{34,}"),
    issued("sendgrid-key", &["SG."], r"\bSG\.[\w-]{22}\.[\w-]{40,}"),
    issued("age-key", &["AGE-SECRET-KEY-"], r"\bAGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    issued("jwt", &["eyJ"], r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    Rule { kind: "api-key", hints: &["sk-"], pattern: r"\bsk-[\w-]{20,}", accepts: is_random },
    // `scheme://user:password@host`, where the user may be an address, and Go's `user:password@tcp(host)`.
    Rule {
        kind: "password",
        hints: &["://"],
        pattern: r"://[\w.%+~@-]*:([!#-&(-.0-;=?-\[\]-_a-~]+)@[\w\[$%{]",
        accepts: |value| !is_placeholder(value) && !value.starts_with('$'),
    },
    argument(&["@tcp(", "@unix("], r"\w:([!#-&(-9;-_a-~]+)@(?:tcp|unix)\("),
    Rule { kind: "token", hints: &["://"], pattern: r"://([\w-]{20,}):?@\w", accepts: is_random },
    Rule {
        kind: "token",
        hints: &["earer ", "Basic ", "uthorization"],
        pattern: r#"\b(?:[Bb]earer|Basic|[Aa]uthorization\W{1,6}[A-Za-z-]{3,12}) ([\w.~+/-]{16,}=*)"#,
        accepts: is_random,
    },
    argument(&["curl "], word!(r#"\bcurl [^\n|]*?(?:-u|--user)[ =]?["']?[\w.@-]+:"#)),
    argument(&["mysql", "mariadb"], word!(r"\b(?:mysql|mariadb)\w* (?:[^\n|]*? )?-p")),
    argument(
        &["sshpass ", " login ", "mongo", "redis-cli ", "sqlcmd "],
        word!(
            r"\b(?:(?:sshpass|(?:docker|podman|az) login|mongo\w*)(?: [^\n|]*?)? -p|redis-cli(?: [^\n|]*?)? -a|sqlcmd(?: [^\n|]*?)? -P) ?"
        ),
    ),
    argument(&["--password-stdin"], concat!(word!(r"\becho (?:-n )?"), r#"["']? *\|[^\n]*--password-stdin"#)),
    argument(&["chpasswd"], concat!(word!(r#"\becho ["']?\w+:"#), r#"["']? *\| *(?:sudo )?chpasswd"#)),
    argument(&["htpasswd -"], word!(r"\bhtpasswd -\w*b\w* [!-~]+ [!-~]+ ")),
    argument(&["ConvertTo-SecureString"], literal!(r"ConvertTo-SecureString (?:-String )?", "")),
    argument(&["IDENTIFIED ", "identified "], literal!(r"(?i:identified (?:with \w+ )?by) ", "")),
    // The last argument, after a user's name.
    argument(
        &[
            "login(",
            "Login(",
            "auth=(",
            "Auth(",
            "auth(",
            "Credential(",
            "Credentials(",
            "onnect",
            "uthenticat",
            "PDO(",
            "WiFi.begin(",
        ],
        literal!(
            r#"(?:[Ll]ogin|auth=|[Aa]uth|Credentials?|getConnection|mysqli?_connect|PDO|WiFi\.begin|[Aa]uthenticat(?:e|ion))\((?:[^\n(),]+, *){1,2}"#,
            r"[,)]"
        ),
    ),
    Rule {
        kind: "secret",
        hints: &["jwt.", "createHmac("],
        pattern: literal!(r"\b(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^\n}]*\}|[^\n(),]+), *", ""),
        accepts: |value| judge(value, NameKind::Secret, Place::Beside).is_some(),
    },
    Rule { kind: "secret", hints: &["Fernet("], pattern: literal!(r"\bFernet\(", ""), accepts: is_random },
];

static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// Finds every hint, and has the rule of each.
static HINTS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let each = RULES.iter().enumerate().flat_map(|(index, rule)| rule.hints.iter().map(move |hint| (*hint, index)));
    let (hints, rules): (Vec<&str>, Vec<usize>) = each.unzip();
    (AhoCorasick::new(hints).expect("they are few"), rules)
});

/// What every rule finds, rule by rule.
pub(crate) fn find(text: &str) -> Vec<Secret> {
    let mut is_hinted = [false; RULES.len()];
    HINTS.0.find_overlapping_iter(text).for_each(|hint| is_hinted[HINTS.1[hint.pattern().as_usize()]] = true);
    (0..RULES.len()).filter(|&rule| is_hinted[rule]).flat_map(|rule| matches_of(rule, text)).collect()
}

fn matches_of(index: usize, text: &str) -> impl Iterator<Item = Secret> {
    let rule = &RULES[index];
    let build = || RegexBuilder::new(rule.pattern).unicode(false).build().expect("the patterns are tested");
    COMPILED[index].get_or_init(build).captures_iter(text.as_bytes()).filter_map(move |groups| {
        let range = groups.get(1).unwrap_or(groups.get_match()).range();
        (rule.accepts)(&text[range.clone()]).then_some(Secret { range, kind: rule.kind, is_plain: false })
    })
}
