//! Text to words, and a word to its parts.

/// The runs of letters, digits and underscores, with their offsets. An unspaced script makes runs of its own.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at = skip(text, at, Class::Gap);
        let start = at;
        at = skip(text, at, Class::of(text[at..].chars().next()?));
        Some((start, &text[start..at]))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Gap,
    Word,
    Unspaced,
}

impl Class {
    const ASCII: [Self; 128] = {
        let mut table = [Self::Gap; 128];
        let mut byte = 0u8;
        while byte < 128 {
            if byte.is_ascii_alphanumeric() || byte == b'_' {
                table[byte as usize] = Self::Word;
            }
            byte += 1;
        }
        table
    };

    pub(super) fn of(c: char) -> Self {
        match c {
            '\0'..='\x7f' => Self::ASCII[c as usize],
            // The letters of Latin and Cyrillic, without a search.
            '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{2c1}' | '\u{400}'..='\u{481}' => Self::Word,
            _ if is_unspaced(c) => Self::Unspaced,
            // The `\w` of regular expressions, so that the index can rule files out of a whole-word search.
            _ if regex_syntax::is_word_character(c) => Self::Word,
            _ => Self::Gap,
        }
    }
}

/// The offset of the first character from `at` on that is not of `class`.
#[inline(always)]
fn skip(text: &str, mut at: usize, class: Class) -> usize {
    while let Some(&byte) = text.as_bytes().get(at) {
        if let Some(&bytes) =
            text.as_bytes()[at..].first_chunk().filter(|_| byte.is_ascii() && class != Class::Unspaced)
        {
            let len = ascii_run(bytes, class == Class::Word);
            at += len;
            match bytes.get(len) {
                Some(next) if next.is_ascii() => break,
                _ => continue,
            }
        }
        let (found, len) = match Class::ASCII.get(usize::from(byte)) {
            Some(&found) => (found, 1),
            None => text[at..].chars().next().map_or((Class::Gap, 1), |c| (Class::of(c), c.len_utf8())),
        };
        if found != class {
            break;
        }
        at += len;
    }
    at
}

/// How many of `bytes` in a row are ASCII that belongs to words, or that does not. It takes no branch for each.
#[inline(always)]
fn ascii_run(bytes: [u8; 8], of_words: bool) -> usize {
    const EACH: u64 = u64::MAX / 0xff;
    const TOPS: u64 = EACH * 0x80;
    // A sum carries into a byte's top bit where that byte is above a bound.
    let above = |bytes: u64, bound: u8| bytes + EACH * u64::from(0x7f - bound);
    let within = |bytes: u64, first: u8, last: u8| above(bytes, first - 1) & !above(bytes, last);
    let all = u64::from_le_bytes(bytes);
    let low = all & !TOPS;
    let in_words = within(low | (EACH * 0x20), b'a', b'z') | within(low, b'0', b'9') | within(low, b'_', b'_');
    let ends = if of_words { !in_words } else { in_words } | all;
    (ends & TOPS).trailing_zeros() as usize / 8
}

/// Whether it is one word of ASCII in small letters, but for its first.
pub(super) fn is_plain(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// Thai, Lao, Burmese, Khmer, kana and Han; and Hangul, whose words carry their particles. Each in all its forms.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{11ff}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{2ffff}')
}

/// The parts of an identifier: `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`, `v` and `2`.
pub(crate) fn parts(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches('_');
        let mut previous = rest.chars().next()?;
        let ends_part = |&(at, c): &(usize, char)| {
            let before = std::mem::replace(&mut previous, c);
            let after = &rest[at + c.len_utf8()..];
            // The `s` of `URLs` or `IDsByName` does not start a word with the capital before it.
            let plural = || after.strip_prefix('s').is_some_and(|tail| !tail.starts_with(char::is_lowercase));
            c == '_'
                || c.is_ascii_digit() != before.is_ascii_digit()
                || c.is_uppercase() && (!before.is_uppercase() || after.starts_with(char::is_lowercase) && !plural())
        };
        // Most parts are small letters, capitals or digits alone, up to an underscore.
        let bytes = rest.as_bytes();
        let alike = match bytes[0] {
            b'a'..=b'z' => bytes.iter().take_while(|byte| byte.is_ascii_lowercase()).count(),
            b'0'..=b'9' => bytes.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            b'A'..=b'Z' => bytes.iter().take_while(|byte| byte.is_ascii_uppercase()).count(),
            _ => 0,
        };
        let end = if matches!(bytes.get(alike), None | Some(b'_')) {
            alike
        } else {
            rest.char_indices().skip(1).find(ends_part).map_or(rest.len(), |(at, _)| at)
        };
        let (part, tail) = rest.split_at(end);
        rest = tail;
        Some(part)
    })
}

/// The runs of parts that people type as one word: `buildGraphQLSchema` gives `GraphQL`, and `toIPv6` gives `IPv6`.
///
/// That is each pair with a short part, and each three with a single letter or digit. None spans an underscore.
pub(super) fn compounds(word: &str) -> impl Iterator<Item = &str> {
    /// Two longer parts are two words, and would count thrice with their compound.
    const SHORT: usize = 3;
    word.split('_').flat_map(|piece| {
        let (mut lengths, mut end) = ([0; 3], 0);
        parts(piece).flat_map(move |part| {
            (lengths, end) = ([lengths[1], lengths[2], part.len()], end + part.len());
            let run = |lengths: &[usize], longest_of_shortest| {
                let is_one_word = (1..=longest_of_shortest).contains(lengths.iter().min()?);
                is_one_word.then(|| &piece[end - lengths.iter().sum::<usize>()..end])
            };
            run(&lengths[1..], SHORT).into_iter().chain(run(&lengths, 1))
        })
    })
}
