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
