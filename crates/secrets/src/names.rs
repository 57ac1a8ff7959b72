//! What a name says of the value that it is given.

use crate::words::{is_among, words};

/// One of these is in every name that says anything.
pub(crate) const STEMS: &[&str] =
    &["auth", "credential", "key", "pass", "pepper", "psk", "pw", "salt", "secret", "token"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameKind {
    /// `password`: people choose it, so it may be plain words.
    Password,
    /// `pass`, which is as often a stage of some work, and `show_password`.
    MaybePassword,
    /// `secret`, `api_key`: mostly generated, sometimes chosen.
    Secret,
    /// `token`, which a parser has too.
    Token,
    /// `weather_key`, and any other key that no word shows to be harmless.
    MaybeKey,
}

/// After the telling word, these leave its meaning as it is.
const QUALIFIERS: &str = "admin again b base bytes confirm confirmation data default dev development hex key live local new \
    old plain plaintext primary prod production raw root sandbox secondary staging str string test text v val value";

/// After the telling word, these make it something else: `password_file`.
const DESCRIPTIONS: &str = "address alg algorithm alias arn attr char chars class code column count digest dir encoder \
    endpoint env error expiry field fields file fingerprint format hash hashed hasher header help hint icon id ids \
    index input kind label len length location message method mode msg name names param path pattern placeholder \
    policy prefix prompt provider ref regex reset rule rules scheme selector size stdin suffix title ttl type uri url \
    usage var version";

const SECRET_KEYS: &str = "access account admin aes api app application auth client consumer crypto decryption encrypt \
    encryption hmac jwt license master priv private secret server service shared sign signing subscription";

/// Before `key` or `token`, these name what anyone may see.
const NOT_SECRET: &str =
    "cache continuation foreign gpg hot idempotency mon object page partition pub public publishable row site sort";

/// Before `pass`, these make it a stage.
const STAGES: &str = "compile compute first last lint multi next num one opt per render second single third two";

/// Before `password`, these often name what a button or an event does.
const ACTIONS: &str = "change edit enter forgot hide invalid reset show toggle update wrong";

pub(crate) fn holds(name: &str) -> Option<NameKind> {
    let words: Vec<&str> = words(name).collect();
    let told = (0..words.len()).rev().find_map(|at| Some((at, said_by(&words[..=at])?)));
    let (at, holds) = told?;
    let has = |words: &[&str], list: &str| words.iter().any(|word| is_among(list, word));
    let (before, after) = (&words[..at], &words[at + 1..]);
    let is_last = after.iter().all(|word| is_among(QUALIFIERS, word));
    match holds {
        _ if has(after, DESCRIPTIONS) => None,
        NameKind::Token | NameKind::MaybeKey if has(before, NOT_SECRET) => None,
        NameKind::MaybePassword if has(before, STAGES) || !is_last => None,
        NameKind::Password if !is_last => Some(NameKind::Token),
        NameKind::Password if has(before, ACTIONS) => Some(NameKind::MaybePassword),
        _ => Some(if is_last { holds } else { NameKind::MaybeKey }),
    }
}

/// What the last of these words says, after the others. Words may be run together, as in `PGPASSWORD`.
fn said_by(words: &[&str]) -> Option<NameKind> {
    let (last, before) = words.split_last()?;
    let without = |end: &str| {
        let (start, tail) = last.split_at_checked(last.len().checked_sub(end.len())?)?;
        tail.eq_ignore_ascii_case(end).then_some(start)
    };
    let ends_in = |ends: &[&str]| ends.iter().any(|end| without(end).is_some());
    if ends_in(&["password", "passwd", "passphrase", "passcode"]) {
        Some(NameKind::Password)
    } else if ends_in(&["pwd", "pw", "psk", "pass"]) {
        (!is_among("bypass compass lowpass highpass subpass", last)).then_some(NameKind::MaybePassword)
    } else if ends_in(&["secret"]) {
        Some(NameKind::Secret)
    } else if ends_in(&["token", "credential", "credentials", "salt", "pepper"])
        || is_among("auth authorization passwords secrets", last)
    {
        Some(NameKind::Token)
    } else if is_among("keys tokens", last) {
        Some(NameKind::MaybeKey)
    } else {
        let owner = without("key").map(|start| if start.is_empty() { before.last().unwrap_or(&"") } else { start })?;
        let is_not_secret = owner.len() < last.len() && is_among(NOT_SECRET, owner);
        (!is_not_secret).then_some(if is_among(SECRET_KEYS, owner) { NameKind::Secret } else { NameKind::MaybeKey })
    }
}
