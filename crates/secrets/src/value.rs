//! Telling a credential from a name, an expression or an example that stands in its place.

use crate::MARKER;
use crate::rules::Match;

pub(crate) fn is_issued(found: &Match) -> bool {
    !has_filler(found.value)
}

/// People choose passwords, so a word with a digit is enough where the value cannot be a variable.
pub(crate) fn is_password(found: &Match) -> bool {
    let Match { value, link, .. } = *found;
    if !is_literal(found) {
        return false;
    }
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_mixed = has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || has(|byte| b"!@#$%^&*".contains(byte)));
    // `password=password2` passes a variable on, and `password: Argon2` names a type.
    let may_be_variable = !is_quoted(link) && is_name(value) && {
        let in_sentence = link.contains(char::is_alphabetic);
        let in_call = matches!(found.next, Some(b',' | b')' | b';'));
        !in_sentence && (in_call || link.contains(" =") || value.contains('.') || value.to_lowercase().contains("pass"))
    };
    is_random(value) || (is_mixed && !may_be_variable)
}

/// Machines make keys, so only a random value is one: `token = "end_of_file"` is not.
pub(crate) fn is_key(found: &Match) -> bool {
    is_literal(found) && is_random(found.value)
}

fn is_literal(found: &Match) -> bool {
    let value = found.value;
    let is_code = || value.contains(['(', '[', '{', '<']) || value.contains("::") || value.contains("->");
    let is_whole = if is_quoted(found.link) {
        matches!(found.next, Some(b'"' | b'\'' | b'`' | b'\\'))
    } else {
        !is_code() && !value.starts_with(['=', '&', '*', '@', '!', ':'])
    };
    let is_location = value.contains("://") || ["./", "../", "~/"].iter().any(|start| value.starts_with(start));
    is_whole && !is_location && !is_placeholder(value) && value.len() >= 6
}

pub(crate) fn is_quoted(link: &str) -> bool {
    link.ends_with(['"', '\'', '`'])
}

/// Cuts a bare value at the next argument or parameter, and at the end of its sentence.
pub(crate) fn without_what_follows(value: &str) -> &str {
    let next_parameter = value.match_indices('&').map(|(at, _)| at).find(|&at| value[at..].contains('='));
    let end = value.find([',', ';']).into_iter().chain(next_parameter).min().unwrap_or(value.len());
    value[..end].trim_end_matches(['.', ')', ']', '}', ':'])
}

pub(crate) fn is_placeholder(value: &str) -> bool {
    const STAND_INS: &[&str] = &["pass", "passwd", "password", "pw", "pwd", "secret", "token"];
    let lower = value.to_ascii_lowercase();
    let is_variable = value.strip_prefix('$').is_some_and(is_name);
    is_variable
        || value.starts_with(['<', '{', '%', '['])
        || ["${", "$(", "{{", "#{", "%s", MARKER, "...", "***"].iter().any(|part| value.contains(part))
        || ["your", "example", "changeme", "placeholder", "redacted"].iter().any(|word| lower.contains(word))
        || STAND_INS.contains(&lower.as_str())
        || has_filler(value)
}

fn has_filler(value: &str) -> bool {
    value.contains("xxxxx") || value.contains("XXXXX")
}

/// An identifier or a dotted path of them, with digits only at the ends of its words.
fn is_name(value: &str) -> bool {
    let is_word = |word: &str| word.trim_end_matches(|c: char| c.is_ascii_digit()).chars().all(char::is_alphabetic);
    value.split(['_', '.']).all(is_word)
}

/// Words keep to one class of character for several letters on end. Generated text does not.
pub(crate) fn is_random(value: &str) -> bool {
    let breaks_a_word = |pair: &[u8]| {
        let (a, b) = (pair[0], pair[1]);
        let alphanumeric = a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
        alphanumeric && (a.is_ascii_digit() != b.is_ascii_digit() || (a.is_ascii_lowercase() && b.is_ascii_uppercase()))
    };
    let breaks = value.as_bytes().windows(2).filter(|pair| breaks_a_word(pair)).count();
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let longest_run = value.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    let is_choppy = if digits >= 2 { breaks >= 3 && breaks * 7 >= value.len() } else { breaks * 4 >= value.len() };
    let is_long_and_mixed = digits >= 6 && breaks >= 1 && longest_run >= 16;
    value.len() >= 12 && (is_choppy || is_long_and_mixed) && !has_filler(value)
}
