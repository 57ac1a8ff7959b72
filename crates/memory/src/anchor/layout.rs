//! Text without what formatters change. Anchors store a hash of it, so it must stay as it is.

/// Where indentation is syntax.
const INDENTED: &[&str] = &["py", "pyi", "yaml", "yml", "nim", "hs", "fs", "coffee", "gd", "sass", "pug"];

pub(super) fn text_hash(text: &str, path: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(&without_layout(text, path)) as u32
}

/// Drops spacing, commas and semicolons outside strings, and the kind of quote. Keeps the nesting that indentation makes.
fn without_layout(text: &str, path: &str) -> Vec<u8> {
    let is_indented = path.rsplit_once('.').is_some_and(|(_, extension)| INDENTED.contains(&extension));
    let (mut kept, mut indents, mut brackets) = (Vec::with_capacity(text.len()), Vec::new(), 0_usize);
    // A symbol's text starts after the indentation of its first line, which so says nothing.
    for (number, line) in text.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let code = line.trim();
        if is_indented && brackets == 0 && number > 0 {
            let indent = line.len() - line.trim_start().len();
            indents.retain(|&outer| outer < indent);
            indents.push(indent);
            kept.extend(indents.iter().map(|_| b'\t'));
        }
        let mut quote = None;
        for byte in code.bytes() {
            match (byte, quote) {
                (b'"' | b'\'', None) => quote = Some(byte),
                (_, Some(open)) if byte == open => quote = None,
                (b'(' | b'[' | b'{', None) => brackets += 1,
                (b')' | b']' | b'}', None) => brackets = brackets.saturating_sub(1),
                (b' ' | b'\t' | b',' | b';', None) => continue,
                _ => {}
            }
            kept.push(if byte == b'\'' { b'"' } else { byte });
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_ignored_and_meaning_is_not() {
        let plain = |text: &str| without_layout(text, "a.py");
        let text = "def f(a, b):\n    if a:\n        log(', ', b)\n    return b\n";
        assert_eq!(plain(text), plain("def f(\n  a,\n  b,\n):\r\n\r\n  if a:\n    log(\", \",\n b)\n  return b"));
        assert_ne!(plain(text), plain(&text.replace("    return", "        return")));
        assert_ne!(plain(text), plain(&text.replace("', '", "'; '")));
    }
}
