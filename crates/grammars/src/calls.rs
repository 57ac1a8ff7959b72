//! Languages whose calls and imports are resolved by scope and module.

use rutter_syntax::errors::Signs;
use rutter_syntax::{Language, Lexicon};

use crate::{fortran, repairs, signs};

pub(crate) static LANGUAGES: [Language; 13] = [
    language!("objc", Calls, tree_sitter_objc::LANGUAGE)
        .aliases(&["objectivec"])
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".m", ".h", ".mm"])
        .recognises(signs::objective_c)
        .repairs(repairs::objc::RULES)
        .has_conditions(),
    language!("r", Calls, arborium_r::language())
        .lexicon(Lexicon::HASH_COMMENTS)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".r"])
        .file_names(&[".Rprofile"])
        .interpreters(&["Rscript"]),
    language!("julia", Calls, arborium_julia::language())
        .lexicon(Lexicon::HASH_COMMENTS)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".jl"])
        .interpreters(&["julia"])
        .repairs(repairs::julia::RULES),
    language!("perl", Calls, ts_parser_perl::LANGUAGE)
        .lexicon(Lexicon::HASH_COMMENTS)
        .extensions(&[".pl", ".pm", ".t", ".psgi"])
        .interpreters(&["perl"]),
    language!("haskell", Calls, arborium_haskell::language())
        .lexicon(Lexicon::comments(&["--"], Some(("{-", "-}"))).without_single_quoted_strings())
        .extensions(&[".hs"])
        .interpreters(&["runghc", "runhaskell"])
        .has_conditions(),
    language!("ocaml", Calls, arborium_ocaml::language())
        .lexicon(Lexicon::comments(&[], Some(("(*", "*)"))).without_single_quoted_strings())
        .extensions(&[".ml"])
        .interpreters(&["ocaml"]),
    language!("erlang", Calls, arborium_erlang::language())
        .lexicon(Lexicon::comments(&["%"], None))
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".erl", ".hrl", ".escript"])
        .interpreters(&["escript"]),
    language!("clojure", Calls, arborium_clojure::language())
        .lexicon(Lexicon::comments(&[";"], None).without_single_quoted_strings())
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".clj", ".cljc", ".cljs", ".bb"])
        .interpreters(&["bb"]),
    language!("groovy", Calls, arborium_groovy::language())
        .error_signs(&Signs::BRACKETS.with_single_quotes())
        .extensions(&[".groovy", ".gradle"])
        .file_names(&["Jenkinsfile"])
        .interpreters(&["groovy"])
        .repairs(repairs::groovy::RULES),
    language!("fsharp", Calls, arborium_fsharp::language())
        .aliases(&["f#"])
        .extensions(&[".fs", ".fsx"])
        .has_conditions(),
    language!("solidity", Calls, arborium_solidity::language()).error_signs(&Signs::BRACKETS).extensions(&[".sol"]),
    language!("fortran", Calls, tree_sitter_fortran::LANGUAGE, ignoring_case)
        .lexicon(Lexicon::comments(&["!"], None))
        .extensions(&[".f90", ".f95", ".f03", ".f08", ".f", ".for", ".f77"])
        .mask(fortran::free_form)
        .has_conditions(),
    language!("gdscript", Calls, tree_sitter_gdscript::LANGUAGE)
        .lexicon(Lexicon::HASH_COMMENTS)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".gd"]),
];
