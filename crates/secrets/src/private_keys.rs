//! Private keys, however their lines are quoted, prefixed, continued or escaped.
//!
//! After a key's header, its body is the long runs of Base64 that follow each other closely. What stands between
//! them is not parsed, so it may be any language's.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::Secret;
use crate::words::is_wordy;

const HEADERS: &[&str] = &["PRIVATE KEY", "PRIVATE%20KEY", "PRIVATE+KEY", "Private-Lines:"];

/// What stands near the start of a body, which so needs no header.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    // PKCS #8 with RSA, P-256 or Ed25519, PKCS #1, SEC 1 and OpenSSH.
    // rutter: allow private-key
    "IBADANBgkqhkiG9w0BAQEFAAS", "MIGHAgEAMBMGByqGSM49", "MC4CAQAwBQYDK2V", "IBAAKCAQEA", "IBAAKCAgEA", "IBAAKBgQ",
    "MHcCAQEEI", "b3BlbnNzaC1rZXktdjE",
    // A whole PEM file in Base64 again, as Kubernetes keeps it.
    "LS0tLS1CRUdJTiBQUklW", "LS0tLS1CRUdJTiBSU0EgUFJJ", "LS0tLS1CRUdJTiBFQyBQUklW", "LS0tLS1CRUdJTiBPUEVOU1NI",
    "LS0tLS1CRUdJTiBFTkNSWVBU", "LS0tLS1CRUdJTiBEU0EgUFJJ",
];

/// How JSON, C and URLs spell the signs of Base64, after any number of backslashes or a percent sign.
const ESCAPED_SIGNS: &[&str] = &["/", "=", "u002b", "u002f", "u003d", "2b", "2f", "3d"];
const ESCAPED_BREAKS: &[&str] = &["n", "r", "t", "u000a", "u000d", "x0a", "x0d", "0a", "0d", "20"];

const SHORTEST_LINE: usize = 16;
/// Room for the headers of an encrypted key, or a statement around each line.
const WIDEST_GAP: usize = 400;
/// With no footer to show where a key ends, only so many characters may part its lines.
const NARROW_GAP: usize = 24;

/// The lines of each private key, in order. It is far quicker than [`find`](crate::find).
pub fn private_keys(text: &str) -> Vec<Secret> {
    // For a list of literals, this searches many bytes at a time.
    static FINDER: LazyLock<Regex> = LazyLock::new(|| {
        let literals = Vec::from_iter(HEADERS.iter().chain(OPENINGS).map(|it| regex::escape(it)));
        Regex::new(&literals.join("|")).expect("they are few")
    });
    let (mut lines, mut read_to) = (Vec::<Range<usize>>::new(), 0);
    for found in FINDER.find_iter(text) {
        let before = &text.as_bytes()[read_to.min(found.start())..found.start()];
        let near = &before[before.len().saturating_sub(NARROW_GAP)..];
        let start = match HEADERS.iter().find(|&&header| header == found.as_str()) {
            _ if found.start() < read_to => continue,
            Some(header) if header.ends_with(':') || near.windows(5).any(|word| word == b"BEGIN") => found.end(),
            Some(_) => continue,
            None => found.start() - near.iter().rev().take(6).take_while(|byte| byte.is_ascii_alphanumeric()).count(),
        };
        let body;
        (body, read_to) = body_from(text, start);
        lines.extend(body);
    }
    // A key in one string takes one mask.
    lines.dedup_by(|next, kept| {
        let is_joined = !text[kept.end..next.start].contains(['\n', '\r', '"', '\'', '`', '<']);
        kept.end = if is_joined { next.end } else { kept.end };
        is_joined
    });
    lines.into_iter().map(|range| Secret { range, kind: "private-key", is_plain: false }).collect()
}

/// The pieces of the body that follows `start`, and how far that reaches.
fn body_from(text: &str, start: usize) -> (Vec<Range<usize>>, usize) {
    let is_line = |run: &Range<usize>| {
        let run = &text[run.clone()];
        let is_mixed = run.contains(char::is_lowercase) && run.contains(char::is_uppercase);
        run.len() >= 60 || run.len() >= SHORTEST_LINE && is_mixed && !is_wordy(run)
    };
    let (mut runs, mut last_line, mut has_footer) = (Vec::new(), start, false);
    let mut at = start;
    while let Some(run) = next_run(text, at, last_line + WIDEST_GAP) {
        at = run.end;
        if matches!(text[run.clone()].split('+').next(), Some("END" | "BEGIN")) {
            has_footer = text[run].starts_with("END");
            break;
        }
        last_line = if is_line(&run) { run.end } else { last_line };
        runs.push(run);
    }
    let Some(first) = runs.iter().position(is_line) else { return (Vec::new(), start) };
    let (lead, body) = runs.split_at(first);
    let body: Vec<Range<usize>> = if has_footer {
        // Whatever stands before the first line, such as `key +=`, stands before the others too.
        let is_prefix =
            |run: &str| lead.iter().any(|word| text[word.clone()] == *run) || !run.contains(char::is_alphabetic);
        body.iter().filter(|run| !is_prefix(&text[(*run).clone()])).cloned().collect()
    } else {
        let mut reached = start;
        let is_close = |run: &&Range<usize>| {
            let gap = &text[std::mem::replace(&mut reached, run.end)..run.start];
            gap.contains("DEK-Info") || gap.bytes().filter(|byte| !b" \t-".contains(byte)).count() <= NARROW_GAP
        };
        body.iter()
            .filter(|run| is_line(run) || text[(*run).clone()].ends_with('=') && run.len() > 3)
            .take_while(is_close)
            .cloned()
            .collect()
    };
    let end = body.last().map_or(start, |last| last.end);
    (body, end)
}

/// The next run of Base64 that starts before `limit`.
fn next_run(text: &str, from: usize, limit: usize) -> Option<Range<usize>> {
    let (bytes, mut at, mut start) = (text.as_bytes(), from, None);
    while at < bytes.len() && (start.is_some() || at < limit) {
        let (length, is_base64) = character(&bytes[at..]);
        match start {
            None if is_base64 => start = Some(at),
            Some(start) if !is_base64 => return Some(start..at),
            _ => {}
        }
        at += length;
    }
    start.map(|start| start..at)
}

/// The length of the character or escape that `bytes` begin with, and whether it is one of Base64's.
fn character(bytes: &[u8]) -> (usize, bool) {
    let marks = match bytes[0] {
        b'\\' => bytes.iter().take(8).take_while(|&&byte| byte == b'\\').count(),
        b'%' => 1,
        b'&' if bytes.starts_with(b"&#") => {
            return (bytes.iter().take(6).position(|&it| it == b';').unwrap_or(1), false);
        }
        byte => return (1, byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)),
    };
    let spelt = |escapes: &[&str]| {
        // A URL's escapes are numbers, and no others begin with a digit.
        let is_here = |escape: &&&str| {
            let given = bytes.get(marks..marks + escape.len()).unwrap_or_default();
            let is_same =
                given == escape.as_bytes() || escape.len() > 1 && given.eq_ignore_ascii_case(escape.as_bytes());
            is_same && (bytes[0] == b'%') == escape.as_bytes()[0].is_ascii_digit()
        };
        escapes.iter().find(is_here).map(|escape| marks + escape.len())
    };
    spelt(ESCAPED_SIGNS).map_or_else(|| (spelt(ESCAPED_BREAKS).unwrap_or(marks), false), |length| (length, true))
}
