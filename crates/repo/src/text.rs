//! From a file's bytes to clean text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr, memchr_iter};

use crate::Reason;

/// How much of a file decides whether it is text.
const SAMPLE: usize = 8192;

/// UTF-8 with no byte-order mark and `\n` for every line end, so that lines number as an editor shows them.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub text: String,
    pub(crate) encoding: &'static Encoding,
}

/// The text alone of [`Decoded::new`].
pub fn decode(bytes: Vec<u8>) -> Result<String, Reason> {
    Decoded::new(bytes).map(|decoded| decoded.text)
}

impl Decoded {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Reason> {
        let (mut text, encoding) = match String::from_utf8(bytes) {
            Ok(text) => (text, UTF_8),
            Err(other) => transcode(other.as_bytes())?,
        };
        // Strings and comments may hold control characters, though seldom a NUL.
        let sample = sample(text.as_bytes());
        if count_below(1, sample) > 2 + sample.len() / 100 || count_below(7, sample) > 16 + sample.len() / 10 {
            return Err(why_not_text(sample));
        }
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Self { text: unify_line_ends(text), encoding })
    }

    /// The name of the encoding, unless it is one of Unicode's. Nothing in a file proves any other.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        (self.encoding.output_encoding() != UTF_8).then(|| self.encoding.name())
    }
}

fn transcode(bytes: &[u8]) -> Result<(String, &'static Encoding), Reason> {
    // The detector has an answer for any bytes, an image's too.
    if sample(bytes).contains(&0) && Encoding::for_bom(bytes).is_none() {
        return Err(why_not_text(sample(bytes)));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte-order mark overrules the guess.
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Deny).decode(bytes);
    Ok((text.into_owned(), encoding))
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE)]
}

fn count_below(limit: u8, bytes: &[u8]) -> usize {
    // A sum in bytes takes many at a time.
    let count = |piece: &[u8]| piece.iter().fold(0u8, |sum, &byte| sum.wrapping_add(u8::from(byte < limit)));
    bytes.chunks(128).map(|piece| usize::from(count(piece))).sum()
}

fn why_not_text(sample: &[u8]) -> Reason {
    // A wide encoding pads each ASCII character with NUL. This only words the reason: neither kind is read.
    let pairs = || sample.windows(2).filter(|pair| pair[0].is_ascii_graphic());
    let is_padded = 4 * pairs().filter(|pair| pair[1] == 0).count() > 3 * pairs().count();
    if is_padded && sample.contains(&b'\n') { Reason::UnsupportedEncoding } else { Reason::Binary }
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
    // A long line holds a whole one of these pieces.
    let has_long_line = || text.as_bytes().chunks_exact(LONG_LINE / 2).any(|piece| memchr(b'\n', piece).is_none());
    name.contains(".min.")
        || text.len() > 2 * LONG_LINE
            && has_long_line()
            && text.lines().filter(is_dense).map(str::len).sum::<usize>() > text.len() / 2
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
            encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(),
            marked.into_bytes(),
        ];
        for (index, bytes) in variants.into_iter().enumerate() {
            assert_eq!(decode(bytes).as_deref(), Ok(CLEAN), "variant {index}");
        }
    }

    #[test]
    fn a_legacy_encoding_is_guessed_and_named() {
        for (encoding, text) in [
            (encoding_rs::SHIFT_JIS, "// 合計の金額を表示する\nint total();\n"),
            (encoding_rs::GBK, "// 返回订单的总金额\nint total();\n"),
            (encoding_rs::WINDOWS_1251, "// Возвращает общую сумму заказа\nint total();\n"),
        ] {
            let decoded = Decoded::new(encoding.encode(text).0.into_owned()).unwrap();
            assert_eq!((&*decoded.text, decoded.guessed_encoding()), (text, Some(encoding.name())));
        }
        for certain in [CLEAN.as_bytes(), b"\xff\xfea\0"] {
            assert_eq!(Decoded::new(certain.into()).unwrap().guessed_encoding(), None);
        }
    }

    #[test]
    fn a_stray_byte_spoils_only_itself() {
        assert_eq!(decode(["\u{feff}größe ".as_bytes(), b"\xe9\n"].concat()).unwrap(), "größe \u{fffd}\n");
        assert_eq!(decode(b"a = '\r'\nb = '\0'\n".to_vec()).unwrap(), "a = '\r'\nb = '\0'\n");
    }

    #[test]
    fn other_wide_encodings_are_refused_as_such() {
        for text in [CLEAN, "x = 1\n"] {
            let marked = format!("\u{feff}{text}");
            for bytes in [
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
                marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
            ] {
                assert_eq!(decode(bytes), Err(Reason::UnsupportedEncoding));
            }
        }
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
