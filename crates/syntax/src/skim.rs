//! A text without its functions' bodies and its comments, which are most of what a grammar would have to read.

use crate::Lexicon;

/// Every line keeps its number. None if the brackets do not pair up, for then something was misread or is damaged.
///
/// A function starts with `keyword`. Of a comment, `with_docs` keeps the first paragraph.
pub(crate) fn skim(lexicon: &Lexicon, keyword: &str, text: &str, with_docs: bool) -> Option<String> {
    let mut kept = String::with_capacity(text.len() / 4);
    // The depth at which the open header stands, and that of the body which is being left out.
    let (mut header, mut body) = (None, None);
    let (mut at, mut depth, mut last_word, mut is_past_paragraph) = (0, 0usize, "", false);
    while let Some(&byte) = text.as_bytes().get(at) {
        let rest = &text[at..];
        let comment = (byte == b'/').then(|| lexicon.comment_length(rest)).flatten();
        let piece = &rest[..comment.unwrap_or_else(|| token_length(lexicon, rest))];
        let mut is_kept = body.is_none();
        match byte {
            _ if comment.is_some() => {
                is_past_paragraph |= piece.trim_matches(['/', '!', ' ', '\r']).is_empty();
                // A directive says for which systems the file is.
                is_kept &= with_docs && !is_past_paragraph || piece.starts_with("//go:");
            }
            b'(' | b'[' => depth += 1,
            b'{' => {
                // A result may be of a type that is written out.
                if body.is_none() && header == Some(depth) && !matches!(last_word, "interface" | "struct") {
                    (header, body) = (None, Some(depth));
                }
                depth += 1;
            }
            b')' | b']' | b'}' => {
                depth = depth.checked_sub(1)?;
                header = header.filter(|&open| open <= depth);
                is_kept |= body.take_if(|open| *open == depth).is_some();
            }
            b';' => header = header.filter(|&open| open != depth),
            // Where a line ends a statement, it ends a header that has no body.
            b'\n' if !lexicon.has_multiline_strings => header = header.filter(|&open| open != depth),
            _ if piece == keyword && body.is_none() && !is_type(lexicon, rest, keyword) => {
                header = header.or(Some(depth))
            }
            _ => {}
        }
        if comment.is_none() && !byte.is_ascii_whitespace() {
            (last_word, is_past_paragraph) = (piece, false);
        }
        match is_kept {
            true => kept.push_str(piece),
            false if comment.is_some() && !piece.contains('\n') && body.is_none() => {
                kept.push_str(if with_docs { piece.get(..3).unwrap_or(piece) } else { " " })
            }
            false => kept.extend(piece.bytes().filter(|&it| it == b'\n').map(char::from)),
        }
        at += piece.len();
    }
    (depth == 0).then_some(kept)
}

/// `fn(u8)` is a type. Where a receiver may follow the keyword, a line's end tells the two apart.
fn is_type(lexicon: &Lexicon, rest: &str, keyword: &str) -> bool {
    lexicon.has_multiline_strings && rest[keyword.len()..].trim_start().starts_with('(')
}

fn token_length(lexicon: &Lexicon, rest: &str) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let run = |is_part: fn(&u8) -> bool| rest.bytes().take_while(is_part).count();
    let until = |from: usize, close: &str| rest[from..].find(close).map(|at| from + at + close.len());
    match rest.as_bytes()[0] {
        b'`' => until(1, "`"),
        b'"' | b'\'' => lexicon.string(rest).map(|(_, length)| length),
        b' ' | b'\t' => Some(run(|byte| matches!(byte, b' ' | b'\t'))),
        first if is_word(&first) => {
            let word = run(is_word);
            let hashes = rest[word..].bytes().take_while(|&byte| byte == b'#').count();
            let is_raw = matches!(&rest[..word], "r" | "br" | "cr") && rest[word + hashes..].starts_with('"');
            if is_raw { until(word + hashes + 1, &format!("\"{}", "#".repeat(hashes))) } else { Some(word) }
        }
        _ => None,
    }
    .unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use crate::{detect, extract, extract_declarations};

    /// What a caller can see of a file.
    fn declared(facts: rutter_model::FactsBuf) -> Vec<String> {
        let facts = facts.facts();
        assert_eq!(facts.gaps().len(), 0);
        let seen = facts.defs().iter().filter(|def| !def.flags.contains(rutter_model::DefFlags::LOCAL));
        seen.map(|def| format!("{} {} {}", def.line, facts.str(def.signature), facts.str(def.doc))).collect()
    }

    #[test]
    fn the_declarations_are_those_of_the_whole_text() {
        let rust = r####"/// Makes one.
///
/// ```
/// fn not_this() {
/// ```
pub fn make<'a, F: Fn() -> [u8; 2]>(f: F, s: &'a str) -> impl Iterator<Item = u8>
where
    F: Send,
{
    let (a, b, c) = ('{', r##"}"#"##, "\"}"); /* } */
    fn inner() {}
}
pub type Hook = fn(u8) -> u8;
pub struct Holder { pub hook: fn(), pub size: usize }
pub trait Shape { fn area(&self) -> f64; fn name(&self) -> &str { r"\" } }
impl Shape for Holder { /** Its area. */ fn area(&self) -> f64 { 0.0 } }
"####;
        let go = "package a\n\n// Any gives anything.\n//\n// More.\nfunc Any() interface{} {\n\treturn `}\\` + \"}\" + string('}')\n}\n\
                  type Hook func(int) int\ntype Holder struct {\n\tHook func()\n\tSize int\n}\nfunc (h *Holder) Run(\n\tf func() struct{},\n) error {\n\treturn nil\n}\n\
                  func Elsewhere()\nvar Default = Holder{Size: 1}\n";
        for (path, text) in [("a.rs", rust), ("a.go", go)] {
            let language = detect(path, text).unwrap();
            let skimmed = extract_declarations(language, text, true);
            assert!(!skimmed.facts().strings().any(|it| it == "inner" || it == "nil"));
            assert_eq!(declared(skimmed), declared(extract(language, text)));
        }
    }
}
