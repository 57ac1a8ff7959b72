//! TypeScript that is newer than its grammar. A file that failed to parse is read again with these
//! forms replaced by older ones of the same length.

use crate::tree::Tree;

pub(super) fn newer_syntax<'t>(tree: &'t Tree<'t>) -> Option<String> {
    tree.faults.first()?;
    let mut code = tree.text.as_bytes().to_vec();
    for comment in &tree.comments {
        let comment = code.get_mut(comment.start as usize..comment.end as usize)?;
        comment.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    let mut changed = false;
    // The last byte before `at` that is not blank.
    let mut previous = 0;
    for at in 0..code.len() {
        if code[at].is_ascii_whitespace() {
            continue;
        }
        changed |= escape(&mut code, at);
        if at > 0 && !is_word(code[at - 1]) {
            changed |= variance(&mut code, previous, at)
                || type_export(&mut code, at)
                || import_type(&mut code, at)
                || call_signature(&mut code, previous, at);
        }
        if code[at] != b' ' {
            previous = at;
        }
    }
    String::from_utf8(code).ok().filter(|_| changed)
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// An escape in a template literal type. In any other literal the change is harmless.
fn escape(code: &mut [u8], at: usize) -> bool {
    let applies = code[at] == b'\\' && code.get(at + 1).is_some_and(u8::is_ascii_graphic);
    if applies {
        code[at..at + 2].fill(b'_');
    }
    applies
}

/// `<in out T>`
fn variance(code: &mut [u8], previous: usize, at: usize) -> bool {
    let Some(word) = [&b"in "[..], b"out "].into_iter().find(|word| code[at..].starts_with(word)) else { return false };
    let name = &code[at + word.len()..];
    let is_operator = [&b"as "[..], b"in ", b"instanceof "].iter().any(|operator| name.starts_with(operator));
    let applies = matches!(code[previous], b'<' | b',') && name.first().copied().is_some_and(is_word) && !is_operator;
    if applies {
        code[at..at + word.len()].fill(b' ');
    }
    applies
}

/// `export type * from "a"`
fn type_export(code: &mut [u8], at: usize) -> bool {
    let applies = code[at..].starts_with(b"export type *");
    if applies {
        code[at + "export ".len()..at + "export type".len()].fill(b' ');
    }
    applies
}

/// `import("a").B<C>` and `import("a").B[]`, in which the import becomes a plain name.
fn import_type(code: &mut [u8], at: usize) -> bool {
    let Some(rest) = code[at..].strip_prefix(b"import(") else { return false };
    let Some(close) = rest.iter().take(256).take_while(|byte| **byte != b'\n').position(|byte| *byte == b')') else {
        return false;
    };
    let path = &rest[close + 1..];
    let after = path.iter().find(|byte| !is_word(**byte) && **byte != b'.');
    let applies = path.starts_with(b".") && after != Some(&b'(');
    if applies {
        code[at..=at + "import(".len() + close].fill(b'_');
    }
    applies
}

/// A generic call signature on a new line, after a member with no semicolon.
fn call_signature(code: &mut [u8], previous: usize, at: usize) -> bool {
    if code[at] != b'<' || code[at - 1] != b' ' && code[at - 1] != b'\t' || !code[previous..at].contains(&b'\n') {
        return false;
    }
    let ends_type = is_word(code[previous]) || matches!(code[previous], b'>' | b')' | b']' | b'}' | b'"' | b'\'');
    let applies =
        ends_type && !code[..=previous].ends_with(b"=>") && code.get(at + 1).is_some_and(|next| !b"/=<".contains(next));
    if applies {
        code[at - 1] = b';';
    }
    applies
}
