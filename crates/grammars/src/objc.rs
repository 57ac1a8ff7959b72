//! Apple's macros, and the commonest C++ in Objective-C++, rewritten in place as what the grammar reads.

use std::borrow::Cow;

pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    // A qualified name becomes one word, and a reference a pointer.
    let text = text.replace("::", "__").replace(" && ", " || ").replace(" &=", " |=").replace(" &", " *");
    let lines = text.split_inclusive('\n').map(|line| plain_line(line).map_or(Cow::Borrowed(line), Cow::Owned));
    Cow::Owned(lines.collect())
}

fn plain_line(line: &str) -> Option<String> {
    let code = line.trim_end();
    let blanked = |part: &str| " ".repeat(part.len());
    // The grammar takes a method under a condition for C, so all arms are read as one.
    let is_condition = ["#if", "#el", "#endif"].iter().any(|start| code.starts_with(start)) && !code.ends_with('\\');
    if is_condition || code.starts_with("using ") && code.ends_with(';') || is_lone_macro(code) {
        return Some(blanked(code) + &line[code.len()..]);
    }
    // `typedef NS_ENUM(Type, Name)` becomes `enum Name`.
    let (head, rest) = line.strip_prefix("typedef ")?.split_once(',')?;
    let (name, rest) = rest.split_once(')').filter(|_| head.contains("_ENUM(") || head.contains("_OPTIONS("))?;
    Some(format!("enum    {} {name} {rest}", blanked(head)))
}

/// A macro that stands at the margin for a whole declaration, such as `NS_ASSUME_NONNULL_BEGIN`.
fn is_lone_macro(code: &str) -> bool {
    let name = code.split('(').next().unwrap_or(code);
    name.contains('_')
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        && (name == code || code.ends_with(')'))
}
