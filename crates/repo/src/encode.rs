//! From edited text back to bytes, saved as the file was. A line that did not change keeps its very bytes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::memchr_iter;

use crate::{Decoded, hunks};

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    #[error("line {line} has a character that the file's encoding, {encoding}, cannot hold")]
    Unmappable { line: usize, encoding: &'static str },
    #[error("it has bytes that are not valid text, which this edit would destroy")]
    Lossy,
}

/// The bytes that hold `text` in the encoding of `original`, with its byte-order mark and its line ends.
pub fn encode_like(original: &[u8], text: &str) -> Result<Vec<u8>, EncodeError> {
    let Decoded { text: old, encoding } = Decoded::new(original.into()).map_err(|_| EncodeError::Lossy)?;
    if ![UTF_16LE, UTF_16BE].contains(&encoding) {
        return splice(original, &old, text, required_encoding(original).unwrap_or(encoding));
    }
    // The library reads UTF-16 and does not write it.
    let unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    let as_utf8 = encoding.decode_without_bom_handling_and_without_replacement(original).ok_or(EncodeError::Lossy)?;
    let spliced = splice(as_utf8.as_bytes(), &old, text, UTF_8)?;
    Ok(String::from_utf8_lossy(&spliced).encode_utf16().flat_map(unit).collect())
}

/// An ASCII file reads alike in every encoding, but the first other character must be written in the one that its
/// `coding: NAME` line names, or its interpreter takes it for another.
fn required_encoding(original: &[u8]) -> Option<&'static Encoding> {
    let text = str::from_utf8(original).ok().filter(|text| text.is_ascii())?;
    let named = text.lines().take(2).find_map(|line| {
        let rest = line.split_once("coding")?.1.strip_prefix([':', '='])?.trim_start_matches([' ', '"']);
        let label = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next()?;
        let spellings = [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")];
        spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
    });
    named.filter(|encoding| encoding.is_ascii_compatible())
}

/// `old` is `original` decoded.
fn splice(original: &[u8], old: &str, new: &str, encoding: &'static Encoding) -> Result<Vec<u8>, EncodeError> {
    let marks = original.chunks(UTF8_MARK.len()).take_while(|chunk| *chunk == UTF8_MARK).count();
    let (mark, body) = original.split_at(marks * UTF8_MARK.len());
    let (old_lines, new_lines): (_, Vec<&str>) = (raw_lines(body, old), new.split_inclusive('\n').collect());
    if old_lines.len() != old.split_inclusive('\n').count() {
        return Err(EncodeError::Lossy);
    }
    let has_stray_bytes = str::from_utf8(body).is_err();
    let (mut bytes, mut copied) = (mark.to_vec(), 0);
    for hunk in hunks(old, new, 0) {
        // A side with no lines gives the number of the line before.
        let old_at = (hunk.old_start - u32::from(hunk.old_lines > 0)) as usize;
        let new_at = (hunk.new_start - u32::from(hunk.new_lines > 0)) as usize;
        bytes.extend(old_lines[copied..old_at].concat());
        let mut nearby_ends = old_lines.iter().take(old_at + 1).rev().map(|line| line_end(line));
        let end = nearby_ends.find(|end| !end.is_empty()).unwrap_or(b"\n");
        for (index, line) in new_lines.iter().enumerate().skip(new_at).take(hunk.new_lines as usize) {
            // Where lines are only rewritten, each keeps its own end.
            let own = (hunk.old_lines == hunk.new_lines).then(|| line_end(old_lines[old_at + index - new_at]));
            let end = own.filter(|own| !own.is_empty()).unwrap_or(end);
            if has_stray_bytes && line.contains(char::REPLACEMENT_CHARACTER) {
                return Err(EncodeError::Lossy);
            }
            let (encoded, _, is_unmappable) = encoding.encode(line.trim_end_matches('\n'));
            if is_unmappable {
                return Err(EncodeError::Unmappable { line: index + 1, encoding: encoding.name() });
            }
            bytes.extend_from_slice(&encoded);
            bytes.extend_from_slice(if line.ends_with('\n') { end } else { b"" });
        }
        copied = old_at + hunk.old_lines as usize;
    }
    bytes.extend(old_lines[copied..].concat());
    Ok(bytes)
}

/// The lines of `body` with their ends, split where decoding split them.
fn raw_lines<'a>(body: &'a [u8], decoded: &str) -> Vec<&'a [u8]> {
    let lone_cr_ends_a_line = memchr_iter(b'\n', decoded.as_bytes()).count() > memchr_iter(b'\n', body).count();
    let (mut lines, mut start) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(b'\r', b'\n', body) {
        let is_lone_cr = || !body[at..].starts_with(b"\r\n") && !body[at..].starts_with(b"\r\r\n");
        if body[at] == b'\n' || lone_cr_ends_a_line && is_lone_cr() {
            lines.push(&body[start..=at]);
            start = at + 1;
        }
    }
    lines.extend(Some(&body[start..]).filter(|rest| !rest.is_empty()));
    lines
}

fn line_end(line: &[u8]) -> &[u8] {
    &line[line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "# Prüfung der Größe für das Café\ndef größe():\n    return 'élève'\n";

    #[test]
    fn an_edit_is_saved_as_the_file_was() {
        let ways: [fn(&str) -> Vec<u8>; 7] = [
            |text| text.into(),
            |text| text.replace('\n', "\r").into(),
            |text| text.replace('\n', "\r\r\n").into(),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| {
                format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_be_bytes).collect()
            },
            |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        ];
        let edits = [OLD.replace("élève", "père"), format!("é\n{OLD}"), format!("{OLD}a\nb"), OLD.trim_end().into()];
        for (index, save) in ways.iter().enumerate() {
            for new in edits.iter().map(String::as_str).chain(["", OLD]) {
                assert_eq!(encode_like(&save(OLD), new), Ok(save(new)), "way {index}: {new:?}");
            }
        }
    }

    #[test]
    fn mixed_line_ends_and_stray_bytes_stay_where_they_are() {
        let original = ["\u{feff}größe ".as_bytes(), b"\xe9\nb\r\nc\nd"].concat();
        let edited = encode_like(&original, "größe \u{fffd}\nB\nc\nd\ne").unwrap();
        assert_eq!(edited, ["\u{feff}größe ".as_bytes(), b"\xe9\nB\r\nc\nd\ne"].concat());
        assert_eq!(encode_like(&original, "size \u{fffd}\n"), Err(EncodeError::Lossy));
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        let error = encode_like(b"# coding: latin-1\n", "# coding: latin-1\nsign = '→'\n").unwrap_err();
        assert_eq!(error, EncodeError::Unmappable { line: 2, encoding: "windows-1252" });
    }
}
