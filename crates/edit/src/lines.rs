//! The line of a text that holds an offset.

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the next line starts.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

pub fn line_at(text: &str, offset: usize) -> &str {
    &text[line_start(text, offset)..line_end(text, offset)]
}

pub fn start_of_line(text: &str, offset: usize) -> &str {
    &text[line_start(text, offset)..offset]
}

/// Without the line's end.
pub fn rest_of_line(text: &str, offset: usize) -> &str {
    text[offset..line_end(text, offset)].trim_end_matches('\n')
}

pub fn indent_at(text: &str, offset: usize) -> &str {
    indent_of(&text[line_start(text, offset)..])
}

pub(crate) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
