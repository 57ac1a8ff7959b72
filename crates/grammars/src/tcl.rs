//! Tcl, with all but its structure made plain.
//!
//! Whether braces hold a script, a list or an expression is up to the command that gets them. The grammar takes each
//! for a script and fails on most real files, so it is left only the braces and the commands that define something.

use std::borrow::Cow;

const DEFINING: [&str; 8] = [
    "proc ",
    "namespace eval ",
    "method ",
    "typemethod ",
    "oo::class create ",
    "itcl::class ",
    "snit::type ",
    "snit::widget ",
];

pub(crate) fn plain_words(text: &str) -> Cow<'_, str> {
    let source = text.as_bytes();
    let plain = |&byte: &u8| if byte.is_ascii_whitespace() { byte } else { b'x' };
    let mut code: Vec<u8> = source.iter().map(plain).collect();
    keep_braces(source, &mut code);
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let command = line.trim_ascii_start();
        let kept = if command.starts_with('#') && !command.contains(['{', '}']) {
            command.len()
        } else {
            let name = command.strip_prefix("::").unwrap_or(command);
            let defining = DEFINING.iter().find(|start| name.starts_with(*start));
            defining.map_or(0, |start| command.len() - name.len() + start.len())
        };
        let start = at + line.len() - command.len();
        code[start..start + kept].copy_from_slice(&source[start..start + kept]);
        at += line.len();
    }
    String::from_utf8(code).map_or(Cow::Borrowed(text), Cow::Owned)
}

/// Those around a whole word, and those that have no partner, which are errors. Also the backslash that continues a line.
fn keep_braces(source: &[u8], code: &mut [u8]) {
    let mut open = Vec::new();
    let mut bytes = source.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if matches!(bytes.next(), Some((_, b'\r' | b'\n'))) => code[at] = b'\\',
            b'{' => {
                open.push(at);
                code[at] = b'{';
            }
            b'}' => {
                let ends_word =
                    source.get(at + 1).is_none_or(|next| next.is_ascii_whitespace() || b"};".contains(next));
                let starts_word =
                    |start: usize| source[..start].last().is_none_or(|it| it.is_ascii_whitespace() || *it == b'{');
                match open.pop() {
                    Some(start) if !(starts_word(start) && ends_word) => code[start] = b'x',
                    _ => code[at] = b'}',
                }
            }
            b';' if at > 0 && code[at - 1] == b'}' => code[at] = b' ',
            _ => {}
        }
    }
}
