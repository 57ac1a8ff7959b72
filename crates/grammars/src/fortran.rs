//! Fixed-form Fortran, rewritten in place as the free form that the grammar reads.

use std::borrow::Cow;

pub(crate) fn free_form(text: &str) -> Cow<'_, str> {
    if !is_fixed_form(text) {
        return Cow::Borrowed(text);
    }
    let mut code = text.as_bytes().to_vec();
    let (mut at, mut statement_end) = (0, None);
    for line in text.split_inclusive('\n') {
        if line.starts_with(['C', 'c', '*', '!']) {
            code[at] = b'!';
        } else if !line.trim().is_empty() {
            if let Some(end) = statement_end.filter(|_| is_continuation(line)) {
                code[end..at + 6].fill(b' ');
            }
            let comment = line.find('!').filter(|&mark| mark > 5 && !line[..mark].contains(['\'', '"']));
            statement_end = Some(at + comment.unwrap_or(line.trim_end().len()));
        }
        at += line.len();
    }
    String::from_utf8(code).map_or(Cow::Borrowed(text), Cow::Owned)
}

/// Its first five columns hold only labels, or the mark of a comment.
fn is_fixed_form(text: &str) -> bool {
    let is_comment = |line: &str| line.starts_with(['C', 'c', '*', '!', '#']) || line.trim_start().starts_with('!');
    let has_margin = |line: &str| {
        line.bytes().take(5).take_while(|&byte| byte != b'\t').all(|byte| byte == b' ' || byte.is_ascii_digit())
    };
    text.lines().all(|line| is_comment(line) || has_margin(line))
}

fn is_continuation(line: &str) -> bool {
    line.strip_prefix("     ").is_some_and(|rest| rest.starts_with(|mark: char| mark.is_ascii_graphic() && mark != '0'))
}
