//! Programming languages whose definitions are found.

use rutter_syntax::Language;

use crate::{signs, without_returns};

pub(crate) static LANGUAGES: [Language; 26] = [
    language!("ada", Outline, arborium_ada::language()).extensions(&[".adb", ".ads"]),
    language!("assembly", Outline, arborium_asm::language()).extensions(&[".s", ".asm"]),
    language!("awk", Outline, arborium_awk::language()).extensions(&[".awk"]).interpreters(&["awk", "gawk", "mawk"]),
    language!("commonlisp", Outline, arborium_commonlisp::language())
        .extensions(&[".lisp", ".lsp", ".asd"])
        .interpreters(&["sbcl"]),
    language!("d", Outline, arborium_d::language()).extensions(&[".d"]).only_if(signs::d),
    language!("elisp", Outline, arborium_elisp::language()).extensions(&[".el"]).file_names(&[".emacs"]),
    language!("elm", Outline, arborium_elm::language()).extensions(&[".elm"]),
    language!("fish", Outline, arborium_fish::language()).extensions(&[".fish"]).interpreters(&["fish"]),
    language!("gleam", Outline, arborium_gleam::language()).extensions(&[".gleam"]),
    language!("glsl", Outline, tree_sitter_glsl::LANGUAGE_GLSL)
        .extensions(&[".glsl", ".vert", ".frag", ".geom", ".comp", ".fs"])
        .recognises(signs::glsl),
    language!("jq", Outline, arborium_jq::language()).extensions(&[".jq"]),
    language!("matlab", Outline, arborium_matlab::language()).extensions(&[".m"]),
    language!("nix", Outline, arborium_nix::language()).extensions(&[".nix"]),
    language!("odin", Outline, arborium_odin::language()).extensions(&[".odin"]),
    language!("pascal", Outline, tree_sitter_pascal::LANGUAGE).extensions(&[".pas", ".dpr", ".lpr"]),
    language!("prolog", Outline, arborium_prolog::language())
        .extensions(&[".pl", ".prolog"])
        .interpreters(&["swipl"])
        .recognises(signs::prolog)
        .mask(without_returns),
    language!("racket", Outline, tree_sitter_racket::LANGUAGE).extensions(&[".rkt"]).interpreters(&["racket"]),
    language!("rego", Outline, arborium_rego::language()).extensions(&[".rego"]),
    language!("rescript", Outline, arborium_rescript::language()).extensions(&[".res"]).mask(without_returns),
    language!("scheme", Outline, arborium_scheme::language())
        .extensions(&[".scm", ".ss", ".sld"])
        .interpreters(&["guile"]),
    language!("starlark", Outline, arborium_starlark::language())
        .extensions(&[".bzl", ".star", ".bazel"])
        .file_names(&["BUILD", "WORKSPACE", "Tiltfile"]),
    language!("typst", Outline, arborium_typst::language()).extensions(&[".typ"]).mask(without_returns),
    language!("vb", Outline, arborium_vb::language()).extensions(&[".vb"]),
    language!("verilog", Outline, arborium_verilog::language())
        .extensions(&[".v", ".sv", ".svh", ".vh"])
        .only_if(signs::verilog),
    language!("vhdl", Outline, arborium_vhdl::language()).extensions(&[".vhd", ".vhdl"]),
    language!("vim", Outline, arborium_vim::language())
        .extensions(&[".vim"])
        .mask(without_returns)
        .file_names(&[".vimrc", "vimrc"]),
];
