//! How many tokens a text costs, without a tokeniser's tables.

/// Costs are in tenths of a token.
const TOKEN: usize = 10;

/// Errs high against o200k, on code, prose and data alike.
///
/// It cuts the text where o200k does before merging, at each word, hump, run of digits, marks or blanks,
/// and then charges each piece for how unlike a common one it is.
pub fn estimate(text: &str) -> usize {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(&u8) -> bool| bytes[from..].iter().take_while(|byte| test(byte)).count();
    let (mut at, mut tenths) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let starts_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        let (len, cost) = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => {
                let capitals = run(at, u8::is_ascii_uppercase);
                let len = capitals + run(at + capitals, u8::is_ascii_lowercase);
                let follows_digit = at > 0 && bytes[at - 1].is_ascii_digit();
                (len, word(&bytes[at..at + len], capitals) + if follows_digit { 2 } else { 0 })
            }
            b'0'..=b'9' => {
                let len = run(at, u8::is_ascii_digit);
                (len, len.div_ceil(3) * TOKEN)
            }
            b' ' | b'\t' => {
                let len = run(at, |byte| matches!(byte, b' ' | b'\t'));
                // The last blank joins a word or a mark that follows, but not a number.
                let last = match bytes.get(at + len) {
                    Some(next) if bytes[at + len - 1] == b' ' && !next.is_ascii_digit() => 0,
                    _ => TOKEN,
                };
                (len, (len - 1).div_ceil(16) * TOKEN + last)
            }
            b'\n' if at > 0 && b":;,{})]".contains(&bytes[at - 1]) => (1, 3),
            b'.' | b'_' | b'(' | b'/' if starts_word(at + 1) && at > 0 && bytes[at - 1].is_ascii_alphanumeric() => {
                (1, 5)
            }
            _ if byte.is_ascii_punctuation() && at > 0 && bytes[at - 1] == byte => (1, 4),
            _ if byte.is_ascii_punctuation() && at > 0 && bytes[at - 1].is_ascii_punctuation() => (1, 7),
            0..0x80 => (1, TOKEN),
            0x80..0xe0 => (2, TOKEN),
            0xe0..0xf0 => (3, 17),
            _ => (4, 3 * TOKEN),
        };
        at += len;
        tenths += cost;
    }
    tenths.div_ceil(TOKEN)
}

/// Long words, capitals and clusters that no language has all break into more pieces.
fn word(letters: &[u8], capitals: usize) -> usize {
    let (mut consonants, mut odd) = (0, 0);
    for letter in letters.iter().map(u8::to_ascii_lowercase) {
        consonants = if b"aeiouy".contains(&letter) { 0 } else { consonants + 1 };
        odd += usize::from(consonants > 2) + usize::from(matches!(letter, b'j' | b'k' | b'q' | b'x' | b'z'));
    }
    TOKEN + letters.len().saturating_sub(6) * 2 + capitals.saturating_sub(1) * 4 + odd * 5
}
