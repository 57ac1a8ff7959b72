//! From a file's bytes to clean text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::{memchr, memchr_iter};

use crate::Reason;

/// How much of a file decides whether it is text.
pub(crate) const SAMPLE: usize = 8192;

/// UTF-8 with no byte-order mark and `\n` for every line end, so that lines number as an editor shows them.
pub fn decode(bytes: Vec<u8>) -> Result<String, Reason> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let mut text = if let Some(text) = decode_utf32(&bytes) {
        text
    } else if let Some(encoding) = Encoding::for_bom(&bytes).map(|bom| bom.0).or_else(|| unmarked_utf16(sample)) {
        encoding.decode(&bytes).0.into_owned()
    } else {
        match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => decode_legacy(error.as_bytes())?,
        }
    };
    // Strings and comments may hold control characters, though seldom a NUL.
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let count = |below: u8| sample.iter().filter(|&&byte| byte < below).count();
    if count(1) > 2 + sample.len() / 100 || count(7) > 16 + sample.len() / 10 {
        return Err(Reason::Binary);
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(unify_line_ends(text))
}

pub(crate) fn decode_utf32(bytes: &[u8]) -> Option<String> {
    let (units, _) = bytes.as_chunks::<4>();
    let read = [u32::from_le_bytes, u32::from_be_bytes]
        .into_iter()
        .find(|read| units.first().is_some_and(|&unit| read(unit) == 0xfeff))?;
    Some(units.iter().map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// Code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
pub(crate) fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let mut zeros = [0, 0];
    memchr_iter(0, sample).for_each(|at| zeros[at % 2] += 1);
    let mostly = |side: usize| zeros[side] > sample.len() / 4 && zeros[1 - side] <= zeros[side] / 16;
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| mostly(side)).map(|(_, encoding)| encoding)
}

fn decode_legacy(bytes: &[u8]) -> Result<String, Reason> {
    if memchr(0, &bytes[..bytes.len().min(SAMPLE)]).is_some() {
        return Err(Reason::Binary);
    }
    Ok(legacy_encoding(bytes).decode_without_bom_handling(bytes).0.into_owned())
}

/// The encoding of bytes that are not valid UTF-8.
pub(crate) fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    // UTF-8 with a stray byte pasted in is still UTF-8.
    if sound >= broken { UTF_8 } else { declared_encoding(bytes).unwrap_or_else(|| guess(bytes)) }
}

/// The `coding: NAME` that editors and several languages read from the first two lines.
pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declared = bytes.split(|&byte| byte == b'\n').take(2).find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let rest = line.split_once("coding")?.1.strip_prefix([':', '='])?.trim_start_matches([' ', '"']);
        let label = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next()?;
        let spellings = [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")];
        spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
    });
    declared.filter(|encoding| encoding.is_ascii_compatible() && *encoding != UTF_8)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

fn unify_line_ends(text: String) -> String {
    if memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    // A second conversion to CRLF leaves two CRs.
    let text = text.replace("\r\n", "\n").replace("\r\n", "\n");
    // A lone CR ends a line only in a file that is written that way: git and grep count none elsewhere.
    let count = |byte| memchr_iter(byte, text.as_bytes()).count();
    if count(b'\r') > 0 && count(b'\r') >= count(b'\n') { text.replace('\r', "\n") } else { text }
}

/// Whether most of a file is long lines of dense code. Long lines of prose or of data do not count.
pub(crate) fn is_minified(name: &str, text: &str) -> bool {
    const LONG_LINE: usize = 1000;
    let is_dense = |line: &&str| {
        let count = |set: &[u8]| line.bytes().filter(|byte| set.contains(byte)).count();
        line.len() > LONG_LINE && count(b" ") < line.len() / 12 && count(b";(){}") > line.len() / 30
    };
    name.contains(".min.")
        || text.len() > 2 * LONG_LINE && text.lines().filter(is_dense).map(str::len).sum::<usize>() > text.len() / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "# Prüfung der Größe für das Café\ndef größe():\n    return 'élève'\n";

    #[test]
    fn every_way_of_saving_gives_the_clean_text() {
        let utf16 = |text: &str, write: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(write).collect::<Vec<_>>();
        let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
        let variants = [
            CLEAN.replace('\n', "\r").into_bytes(),
            CLEAN.replace('\n', "\r\r\n").into_bytes(),
            CLEAN.replacen('\n', "\r\n", 1).into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(CLEAN, u16::to_le_bytes),
            utf16(CLEAN, u16::to_be_bytes),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(),
            marked.into_bytes(),
        ];
        for (index, bytes) in variants.into_iter().enumerate() {
            assert_eq!(decode(bytes).as_deref(), Ok(CLEAN), "variant {index}");
        }
    }

    #[test]
    fn legacy_encodings_are_guessed_or_declared() {
        for (encoding, text) in [
            (encoding_rs::SHIFT_JIS, "// 合計の金額を表示する\nint total();\n"),
            (encoding_rs::WINDOWS_1251, "// Возвращает общую сумму заказа\nint total();\n"),
            (encoding_rs::ISO_8859_15, "# -*- coding: iso-8859-15 -*-\nsign = '€'\n"),
        ] {
            assert_eq!(decode(encoding.encode(text).0.into_owned()).as_deref(), Ok(text));
        }
    }

    #[test]
    fn a_stray_byte_spoils_only_itself() {
        assert_eq!(decode(["größe ".as_bytes(), b"\xe9\n"].concat()).unwrap(), "größe \u{fffd}\n");
        assert_eq!(decode(b"a = '\r'\nb = '\0'\n".to_vec()).unwrap(), "a = '\r'\nb = '\0'\n");
    }

    #[test]
    fn binary_files_are_refused() {
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec()), Err(Reason::Binary));
        assert_eq!(decode(vec![0; 100]), Err(Reason::Binary));
        assert_eq!(decode(Vec::new()).as_deref(), Ok(""));
    }

    #[test]
    fn only_dense_code_is_minified() {
        assert!(is_minified("app.js", &"function a(b){return c(b)+1};".repeat(200)));
        assert!(!is_minified("notes.md", &"A long paragraph (on one line); it goes on. ".repeat(200)));
        assert!(!is_minified("logo.py", &format!("DATA = '{}'\ndef load(): pass\n", "QUJD".repeat(5000))));
    }
}
