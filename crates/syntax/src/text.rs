//! Tidying the pieces of source text that facts keep.

const MAX_SIGNATURE: usize = 240;
const MAX_DOC: usize = 320;

/// A definition's header on one line.
pub(crate) fn signature(header: &str) -> String {
    let mut line = String::with_capacity(header.len().min(MAX_SIGNATURE));
    for word in header.split_whitespace() {
        if word.starts_with([')', ']']) {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty() && !line.ends_with(['(', '[']) {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > MAX_SIGNATURE {
            break;
        }
    }
    line.truncate(line.trim_end_matches(['{', ':', ';', ',', '=', ' ']).len());
    shorten(line, MAX_SIGNATURE)
}

/// The first paragraph of a comment or docstring, on one line and without its marks.
pub(crate) fn summary(comment: &str) -> String {
    let mut text = String::with_capacity(comment.len().min(MAX_DOC));
    for line in comment.lines().map(strip_marks).skip_while(|line| line.is_empty()) {
        if line.is_empty() || (line.starts_with(['@', '\\']) && !text.is_empty()) || text.len() > MAX_DOC {
            break;
        }
        text.extend([if text.is_empty() { "" } else { " " }, line]);
    }
    shorten(text, MAX_DOC)
}

fn strip_marks(line: &str) -> &str {
    let mut line = line.trim();
    for opener in ["<#", "--[[", "=begin", "(*", "{-", "-- |", "#'", "!>"] {
        line = line.strip_prefix(opener).unwrap_or(line);
    }
    line = line.trim_start_matches(['/', '*', '#', '!', '-', '=', ';', '%']).trim_start();
    for closer in ["*/", "*)", "-}", "#>", "]]", "</summary>"] {
        line = line.strip_suffix(closer).unwrap_or(line);
    }
    ["<summary>", ".SYNOPSIS", "@brief"].iter().fold(line, |line, tag| line.strip_prefix(tag).unwrap_or(line)).trim()
}

fn shorten(mut text: String, limit: usize) -> String {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
    text
}

/// The content of a string literal, escapes left as they are.
pub(crate) fn unquote(literal: &str) -> &str {
    literal.find(['"', '\'', '`']).map_or(literal, |open| literal[open..].trim_matches(['"', '\'', '`']))
}

/// The program that a `#!` line names, without its version: `python` for `#!/usr/bin/env -S python3.12 -u`.
pub(crate) fn interpreter(text: &str) -> Option<&str> {
    let words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let mut programs = words.filter(|word| !word.starts_with('-') && !word.contains('='));
    let program = programs.find_map(|word| word.rsplit('/').next().filter(|&name| name != "env"))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_header_becomes_one_line() {
        assert_eq!(signature("fn add(\n    a: u8,\n    b: u8,\n) -> u8 {"), "fn add(a: u8, b: u8) -> u8");
    }

    #[test]
    fn a_summary_is_the_first_paragraph() {
        assert_eq!(summary("/**\n * Adds two\n * numbers.\n * @param a one\n */"), "Adds two numbers.");
        assert_eq!(summary("/// <summary>\n/// Adds.\n/// </summary>\n/// More."), "Adds.");
        assert!(summary(&"é".repeat(400)).ends_with("é…"));
    }

    #[test]
    fn a_shebang_names_its_interpreter() {
        assert_eq!(interpreter("#!/usr/bin/env -S A=1 python3.12 -u\n"), Some("python"));
        assert_eq!(interpreter("#! /bin/bash -e"), Some("bash"));
        assert_eq!(interpreter("# a comment"), None);
    }
}
