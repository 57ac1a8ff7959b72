//! Programming languages whose definitions are found.

use rutter_syntax::errors::Signs;
use rutter_syntax::{Language, Lexicon};

use crate::{agda, repairs, signs, tcl, without_returns};

pub(crate) static LANGUAGES: [Language; 45] = [
    language!("ada", Outline, arborium_ada::language()).extensions(&[".adb", ".ads"]),
    language!("agda", Outline, arborium_agda::language())
        .extensions(&[".agda"])
        .mask(agda::within_columns)
        .repairs(repairs::code::AGDA),
    language!("apex", Outline, tree_sitter_sfapex::apex::LANGUAGE)
        .extensions(&[".cls", ".trigger", ".apex"])
        .only_if(signs::apex),
    language!("arkts", Outline, tree_sitter_arkts::LANGUAGE).extensions(&[".ets"]),
    language!("assembly", Outline, arborium_asm::language()).extensions(&[".s", ".asm"]),
    language!("awk", Outline, arborium_awk::language()).extensions(&[".awk"]).interpreters(&["awk", "gawk", "mawk"]),
    language!("batch", Outline, tree_sitter_batch::LANGUAGE)
        .aliases(&["batchfile"])
        .extensions(&[".bat", ".cmd"])
        .only_if(signs::batch),
    language!("cfml", Outline, tree_sitter_cfml::LANGUAGE_CFML)
        .aliases(&["coldfusion"])
        .extensions(&[".cfm", ".cfc"])
        .recognises(signs::cfml),
    language!("cfscript", Outline, tree_sitter_cfml::LANGUAGE_CFSCRIPT).extensions(&[".cfc", ".cfs"]),
    language!("codeql", Outline, tree_sitter_ql::LANGUAGE).extensions(&[".ql", ".qll"]),
    language!("commonlisp", Outline, arborium_commonlisp::language())
        .extensions(&[".lisp", ".lsp", ".asd"])
        .interpreters(&["sbcl"]),
    language!("d", Outline, arborium_d::language()).extensions(&[".d"]).only_if(signs::d),
    language!("elisp", Outline, arborium_elisp::language())
        .aliases(&["emacslisp"])
        .extensions(&[".el"])
        .file_names(&[".emacs"]),
    language!("elm", Outline, arborium_elm::language()).extensions(&[".elm"]),
    language!("fish", Outline, arborium_fish::language()).extensions(&[".fish"]).interpreters(&["fish"]),
    language!("gleam", Outline, arborium_gleam::language()).extensions(&[".gleam"]),
    language!("glsl", Outline, tree_sitter_glsl::LANGUAGE_GLSL)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".glsl", ".vert", ".frag", ".geom", ".comp", ".fs"])
        .recognises(signs::glsl),
    language!("hlsl", Outline, tree_sitter_hlsl::LANGUAGE_HLSL)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".hlsl", ".hlsli", ".fxh", ".cginc"])
        .repairs(repairs::code::HLSL)
        .has_conditions(),
    language!("jsonnet", Outline, tree_sitter_jsonnet::LANGUAGE)
        .is_declarative(true)
        .extensions(&[".jsonnet", ".libsonnet"]),
    language!("luau", Outline, tree_sitter_luau::LANGUAGE)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".luau"])
        .interpreters(&["luau", "lune"]),
    language!("matlab", Outline, arborium_matlab::language()).extensions(&[".m"]),
    language!("nix", Outline, arborium_nix::language()).extensions(&[".nix"]),
    language!("ocamllex", Outline, tree_sitter_ocamllex::LANGUAGE).extensions(&[".mll"]),
    language!("odin", Outline, arborium_odin::language()).extensions(&[".odin"]),
    language!("openscad", Outline, tree_sitter_openscad::LANGUAGE).extensions(&[".scad"]),
    language!("pascal", Outline, tree_sitter_pascal::LANGUAGE).extensions(&[".pas", ".dpr", ".lpr"]),
    language!("prolog", Outline, tree_sitter_prolog::LANGUAGE)
        .extensions(&[".pl", ".prolog"])
        .interpreters(&["swipl"])
        .recognises(signs::prolog)
        .repairs(repairs::code::PROLOG),
    language!("puppet", Outline, tree_sitter_puppet::LANGUAGE)
        .extensions(&[".pp"])
        .only_if(signs::puppet)
        .repairs(repairs::code::PUPPET),
    language!("qml", Outline, tree_sitter_qmljs::LANGUAGE).extensions(&[".qml"]).only_if(signs::not_xml),
    language!("racket", Outline, tree_sitter_racket::LANGUAGE).extensions(&[".rkt"]).interpreters(&["racket"]),
    language!("rego", Outline, arborium_rego::language()).is_declarative(true).extensions(&[".rego"]),
    language!("rescript", Outline, arborium_rescript::language()).extensions(&[".res"]).mask(without_returns),
    language!("sas", Outline, tree_sitter_sas::LANGUAGE).extensions(&[".sas"]).repairs(repairs::code::SAS),
    language!("scheme", Outline, arborium_scheme::language())
        .extensions(&[".scm", ".ss", ".sld"])
        .interpreters(&["guile"]),
    language!("slint", Outline, tree_sitter_slint::LANGUAGE).extensions(&[".slint"]),
    language!("starlark", Outline, arborium_starlark::language())
        .is_declarative(true)
        .lexicon(Lexicon::HASH_COMMENTS)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".bzl", ".star", ".bazel"])
        .file_names(&["BUILD", "WORKSPACE", "Tiltfile"]),
    language!("tcl", Outline, tree_sitter_tcl::LANGUAGE)
        .extensions(&[".tcl", ".tk", ".itcl"])
        .interpreters(&["tclsh", "wish", "expect"])
        .mask(tcl::plain_words),
    language!("templ", Outline, tree_sitter_templ::LANGUAGE).extensions(&[".templ"]).only_if(signs::templ),
    language!("typst", Outline, arborium_typst::language()).extensions(&[".typ"]).mask(without_returns),
    language!("vb", Outline, arborium_vb::language()).extensions(&[".vb"]),
    language!("verilog", Outline, arborium_verilog::language())
        .aliases(&["systemverilog"])
        .extensions(&[".v", ".sv", ".svh", ".vh"])
        .only_if(signs::verilog),
    language!("vhdl", Outline, arborium_vhdl::language()).extensions(&[".vhd", ".vhdl"]),
    language!("vim", Outline, arborium_vim::language())
        .aliases(&["vimscript"])
        .extensions(&[".vim"])
        .mask(without_returns)
        .file_names(&[".vimrc", "vimrc"]),
    language!("wgsl", Outline, tree_sitter_wesl::LANGUAGE)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".wgsl", ".wesl"])
        .repairs(repairs::code::WGSL),
    language!("zsh", Outline, tree_sitter_bash::LANGUAGE)
        .lexicon(Lexicon::HASH_COMMENTS)
        .extensions(&[".zsh", ".zsh-theme"])
        .file_names(&[".zshrc", ".zshenv", ".zprofile", ".zlogin"])
        .interpreters(&["zsh"])
        .repairs(repairs::zsh::RULES),
];
