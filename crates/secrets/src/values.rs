//! Telling a credential from an expression, a label, a reference or an example that stands in its place.

use crate::MARKER;
use crate::names::NameKind;
use crate::words::{has_filler, has_term, is_among, is_number, is_random, is_wordy, words};

/// How surely a piece of text is the value of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// Only near it: the argument of some function, or the next word.
    Near,
    /// Given to it with no quotes, where that may be code.
    Bare,
    /// A literal that goes with it: `setPassword("…")`, `--password …`.
    Beside,
    /// A literal that is assigned to it.
    Assigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueShape {
    /// Generated, or words with digits or signs.
    Made,
    Plain,
}

/// What examples and services out of the box use, and the word itself in some languages.
const STAND_INS: &str = "admin contrasena dummy foobar guest hidden jelszo lozinka mariadb masked mypass mypassword \
    mysecret mysql parola parole pass passphrase passwd password passwort postgres pw pwd rabbitmq root salasana secret \
    senha test testing testpass token user username wachtwoord";

/// Words that speak of a password, and so show a label, a rule or a type.
const TALK: &str = "a again an and any are auto be boolean bytes can confirm confirmed current default disabled empty enabled \
    encrypted enter error eye false field for form hash hashed icon in incorrect input invalid is label lock login missing \
    must new no none not null nullable number of old optional or password plain plaintext prompt random required reset secure \
    sensitive set short should string text the this to too true type undefined unknown used valid value varchar \
    weak when will with wrong";

/// None if it is no secret.
pub(crate) fn judge(value: &str, holds: NameKind, place: Place) -> Option<ValueShape> {
    let value_shape = value_shape(value, holds, place).filter(|_| value.len() >= 6)?;
    // A generator's signs can spell anything.
    let is_generated = place >= Place::Beside
        && value.len() >= 32
        && !value.contains([' ', '{', '/', ':', '\\', '|', '['])
        && is_random(value);
    let stands_in = || is_placeholder(value) || is_reference(value) || is_rule(value);
    (is_generated || !(place < Place::Beside && is_code(value) || stands_in())).then_some(value_shape)
}

fn value_shape(value: &str, holds: NameKind, place: Place) -> Option<ValueShape> {
    if value.contains(char::is_whitespace) {
        return (holds == NameKind::Password && place == Place::Assigned && is_phrase(value))
            .then_some(ValueShape::Plain);
    }
    let is_made = match holds {
        NameKind::MaybeKey => value.len() >= 20 && is_random(value) && !value.contains([':', ',', '.', '\\']),
        _ if is_random(value) => true,
        _ if place == Place::Near => false,
        NameKind::Secret if place == Place::Bare => false,
        _ if value.bytes().all(|byte| byte.is_ascii_digit()) => place > Place::Bare && holds != NameKind::Token,
        NameKind::Password => is_chosen(value),
        NameKind::MaybePassword | NameKind::Secret => is_chosen(value) && !is_slug(value),
        NameKind::Token => place == Place::Assigned && value.len() >= 16 && is_chosen(value) && !is_wordy(value),
    };
    match holds {
        _ if is_made => Some(ValueShape::Made),
        NameKind::Password | NameKind::Secret if place == Place::Assigned && is_plain(value, holds) => {
            Some(ValueShape::Plain)
        }
        _ => None,
    }
}

pub(crate) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_between = |open: &str, close: &str| value.starts_with(open) && value[1..].ends_with(close);
    let is_variable = |name: &str| is_identifier(name.trim_start_matches("env:")) && !is_random(name);
    value.strip_prefix('$').is_some_and(is_variable)
        || value.split_once('{').is_some_and(|(_, rest)| rest.contains('}'))
        || [("<", ">"), ("%", "%"), ("@", "@"), ("__", "__"), ("[", "]"), ("(", ")")]
            .iter()
            .any(|(a, b)| is_between(a, b))
        || ["${", "$(", "{{", "<%", "%s", "%(", MARKER, "...", "***", "…"].iter().any(|part| value.contains(part))
        || ["your", "example", "changeme", "change_me", "change-me", "changeit", "placeholder", "redacted", "replace"]
            .iter()
            .any(|word| lower.contains(word))
        || is_among(STAND_INS, value)
        || has_filler(value)
}

/// A path, an address, a selector or a call, which says where a secret is.
fn is_reference(value: &str) -> bool {
    let ending = value.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_call = value.ends_with(')') && value.split_once('(').is_some_and(|(name, _)| is_identifier(name));
    is_call
        || value.contains("://")
        || ["./", "../", "~/", "//", "arn:", "urn:"].iter().any(|start| value.starts_with(start))
        || is_among("crt der env jks json key p12 pem pfx txt yaml yml", ending)
        || (value.contains(['/', ':', '\\', '[']) || value.starts_with(['#', '.', '-'])) && is_wordy(value)
}

/// A pattern, a version or a rule of validation.
fn is_rule(value: &str) -> bool {
    let is_version = value.contains('.') && !value.contains(char::is_alphabetic);
    is_version
        || value.starts_with('^') && value.ends_with('$')
        || ["[a-z", "[A-Z", "[0-9", "\\d", "\\w", "\\s", "(?", ".*", "required", "min:", "min=", "max:", "max="]
            .iter()
            .any(|part| value.contains(part))
}

/// Letters with digits or signs.
fn is_chosen(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let has_sign = value.contains(['!', '@', '$', '%', '^', '&', '*']);
    // `password2` is a form's second field, and `sha256` the way that it is kept.
    let is_field = digits < 2 && words(value).any(|word| is_among("password passwd pass pwd pw", word));
    let is_type = words(value).all(|word| is_among("bytes char character int nvarchar str string text uint", word));
    let is_term = is_type || has_term(value) && is_wordy(value);
    let has_letters = value.contains(|c: char| c.is_ascii_alphabetic()) && !is_number(value);
    has_letters && (has_sign || (digits > 0 || value.contains('#')) && !is_field && !is_term)
}

/// `db-secret-v2` names a secret that is kept elsewhere.
fn is_slug(value: &str) -> bool {
    let is_one_case = !value.contains(char::is_uppercase) || !value.contains(char::is_lowercase);
    is_one_case && value.contains(['-', '_', '.']) && is_identifier(&value.replace('-', "_")) && is_wordy(value)
}

/// Words alone, which a label does not use: that has a capital first, or spaces.
fn is_plain(value: &str, holds: NameKind) -> bool {
    let is_small = !value.contains(char::is_uppercase);
    let is_several = words(value).count() > 1 && value.contains(char::is_lowercase);
    let has_joints = value.contains(['-', '_']);
    value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
        && (is_small || is_several)
        && (holds == NameKind::Password || is_small && !has_joints && value.len() >= 10)
        && value.contains(char::is_alphabetic)
        && !["test", "some", "new", "old", "other", "wrong", "fake", "dummy"]
            .iter()
            .any(|start| value.starts_with(start))
        && !words(value).any(|word| is_among(TALK, word))
}

/// `correct horse battery staple`
fn is_phrase(value: &str) -> bool {
    let is_picked =
        |word: &str| word.len() > 3 && word.bytes().all(|it| it.is_ascii_lowercase()) && !is_among(TALK, word);
    value.split(' ').count() >= 4 && value.split(' ').all(is_picked)
}

/// Whether a value with no quotes reads as a variable, a type or an expression.
fn is_code(value: &str) -> bool {
    let name = value.trim_start_matches(['&', '*', '@', '!', ':', '$']).trim_end_matches(['!', '?', '*', '&']);
    let name = name.replace("?.", ".").replace("!.", ".");
    let is_operation = |sign: char| name.split(sign).all(|part| part.len() <= 3 && is_identifier(part));
    if is_identifier(&name) {
        let is_named = words(&name).any(|word| is_among("auth key token secret password credentials", word));
        // One word with a number after it is how people make passwords, and seldom how they name variables.
        let is_numbered = words(&name).count() <= 2
            && name.contains(|c: char| c.is_ascii_digit())
            && !name.contains(['.', '_'])
            && value.starts_with(char::is_alphanumeric);
        return is_named || !is_numbered && !is_random(&name) || name.contains(['.', '_']) && name.len() < 24;
    }
    name.contains(['(', '[', '{', '<', '>', '|'])
        || name.contains("::")
        || value.starts_with(['=', '$', '%'])
        || value.starts_with('/') && value.ends_with('/')
        || name.contains(['*', '+']) && name.len() < 12 && !name.contains(char::is_uppercase)
        || is_operation('-')
}

pub(crate) fn is_identifier(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}
