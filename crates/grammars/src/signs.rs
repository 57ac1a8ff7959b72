//! Telling apart the languages that share an extension. Each test is given a file's name and text.

/// Signs come early in a file, if at all.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().take(500).map(str::trim)
}

fn has_line_starting(text: &str, starts: &[&str]) -> bool {
    lines(text).any(|line| starts.iter().any(|start| line.starts_with(start)))
}

/// Against MATLAB's `.m` and C's `.h`.
pub(crate) fn objective_c(name: &str, text: &str) -> bool {
    has_line_starting(text, &["@interface ", "@implementation ", "@protocol ", "@class ", "@import ", "#import "])
        || name.ends_with(".m") && has_line_starting(text, &["#include", "//", "/*"])
}

/// Against Perl's `.pl`.
pub(crate) fn prolog(_name: &str, text: &str) -> bool {
    let is_rule = |line: &str| line.starts_with(":-") || line.ends_with(":-") || line.contains(") :- ");
    !has_line_starting(text, &["use strict", "use warnings", "my $", "sub "]) && lines(text).any(is_rule)
}

/// Against F#'s `.fs`.
pub(crate) fn glsl(_name: &str, text: &str) -> bool {
    has_line_starting(text, &["#version", "uniform ", "precision ", "varying ", "void main("])
}

/// Against the `.v` of Coq and of V, which are indexed as text.
pub(crate) fn verilog(name: &str, text: &str) -> bool {
    !name.ends_with(".v")
        || ["endmodule", "endpackage", "endinterface"].iter().any(|end| text.contains(end))
        || has_line_starting(text, &["`define", "`include"])
}

/// Against the lists of dependencies that compilers write for `make`.
pub(crate) fn d(_name: &str, text: &str) -> bool {
    text.is_empty() || text.contains([';', '{'])
}

/// Against the `.cls` of LaTeX, Visual Basic and ObjectScript.
pub(crate) fn apex(name: &str, text: &str) -> bool {
    let declares = |line: &str| {
        let mut words = line.split_whitespace().map(str::to_ascii_lowercase).peekable();
        let is_trigger = words.peek().is_some_and(|word| word == "trigger");
        let is_type = words.next().is_some_and(|word| {
            word.starts_with('@') || ["public", "private", "global", "with", "without", "inherited"].contains(&&*word)
        }) && words.any(|word| ["class", "interface", "enum"].contains(&&*word));
        is_trigger || is_type
    };
    name.ends_with(".apex")
        || text.contains('{') && !has_line_starting(text, &["Attribute VB_"]) && lines(text).any(declares)
}

/// Against the `.cmd` of linkers, of Rexx and of the kernel's build.
pub(crate) fn batch(name: &str, text: &str) -> bool {
    let is_command = |line: &str| {
        let line = line.trim_start_matches('@').to_ascii_lowercase();
        ["echo off", "rem ", "setlocal", "goto ", "call :", "::"].iter().any(|start| line.starts_with(start))
            || line.contains("%~")
            || line.ends_with("%*")
    };
    !name.ends_with(".cmd") || lines(text).any(is_command)
}

/// Against the `.cf` of Postfix, Sendmail and SpamAssassin.
pub(crate) fn cfengine(_name: &str, text: &str) -> bool {
    let opens_block = |line: &str| {
        let mut words = line.split_whitespace();
        // SpamAssassin's `body RULE /text/` has a name in capitals where the block's type would be.
        matches!(words.next(), Some("bundle" | "body"))
            && words.next().is_some_and(|it| it.starts_with(char::is_lowercase))
    };
    lines(text).any(opens_block)
}

/// A component of tags, against one that is all script.
pub(crate) fn cfml(_name: &str, text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Against the templates of doT.
pub(crate) fn graphviz(_name: &str, text: &str) -> bool {
    text.is_empty() || has_line_starting(text, &["digraph", "graph", "strict "])
}

/// Against the `.qml` of QGIS.
pub(crate) fn not_xml(_name: &str, text: &str) -> bool {
    !text.trim_start().starts_with('<')
}

/// Against shaders and PowerShell, and against pages that a program wrote, whose definitions are not the project's.
pub(crate) fn postscript(_name: &str, text: &str) -> bool {
    (text.starts_with('%') || text.contains(" def")) && !has_line_starting(text, &["%%Creator:"])
}

/// Against Pascal's `.pp`.
pub(crate) fn puppet(_name: &str, text: &str) -> bool {
    !lines(text).any(|line| {
        let line = line.to_ascii_lowercase();
        line.starts_with("{$")
            || ["unit ", "program ", "procedure "].iter().any(|start| line.starts_with(start)) && line.ends_with(';')
    })
}

/// Against any other template that is called so.
pub(crate) fn templ(_name: &str, text: &str) -> bool {
    lines(text)
        .any(|line| line.starts_with("templ ") || line.starts_with("package ") && !line.contains([';', '{', '$']))
}

/// Against Scheme's `.scm`.
pub(crate) fn tree_sitter_query(_name: &str, text: &str) -> bool {
    let has_capture = |line: &str| !line.starts_with(';') && [") @", "] @", "\" @"].iter().any(|it| line.contains(it));
    !has_line_starting(text, &["(define ", "(define-", "(use-modules", "(import "]) && lines(text).any(has_capture)
}
