//! Languages whose calls and imports are resolved by scope and module.

use rutter_syntax::Language;

use crate::{fortran, objc, signs};

pub(crate) static LANGUAGES: [Language; 15] = [
    language!("swift", Calls, arborium_swift::language()).extensions(&[".swift"]).interpreters(&["swift"]),
    language!("dart", Calls, arborium_dart::language()).extensions(&[".dart"]).interpreters(&["dart"]),
    language!("objc", Calls, tree_sitter_objc::LANGUAGE)
        .extensions(&[".m", ".h", ".mm"])
        .recognises(signs::objective_c)
        .mask(objc::plain),
    language!("r", Calls, arborium_r::language())
        .extensions(&[".r"])
        .file_names(&[".Rprofile"])
        .interpreters(&["Rscript"]),
    language!("julia", Calls, arborium_julia::language()).extensions(&[".jl"]).interpreters(&["julia"]),
    language!("perl", Calls, arborium_perl::language())
        .extensions(&[".pl", ".pm", ".t", ".psgi"])
        .interpreters(&["perl"]),
    language!("haskell", Calls, arborium_haskell::language())
        .extensions(&[".hs"])
        .interpreters(&["runghc", "runhaskell"]),
    language!("ocaml", Calls, arborium_ocaml::language()).extensions(&[".ml"]).interpreters(&["ocaml"]),
    language!("erlang", Calls, arborium_erlang::language())
        .extensions(&[".erl", ".hrl", ".escript"])
        .interpreters(&["escript"]),
    language!("clojure", Calls, arborium_clojure::language())
        .extensions(&[".clj", ".cljc", ".cljs", ".bb"])
        .interpreters(&["bb"]),
    language!("groovy", Calls, arborium_groovy::language())
        .extensions(&[".groovy", ".gradle"])
        .file_names(&["Jenkinsfile"])
        .interpreters(&["groovy"]),
    language!("fsharp", Calls, arborium_fsharp::language()).extensions(&[".fs", ".fsx"]),
    language!("solidity", Calls, arborium_solidity::language()).extensions(&[".sol"]),
    language!("fortran", Calls, tree_sitter_fortran::LANGUAGE, ignoring_case)
        .extensions(&[".f90", ".f95", ".f03", ".f08", ".f", ".for", ".f77"])
        .mask(fortran::free_form),
    language!("gdscript", Calls, tree_sitter_gdscript::LANGUAGE).extensions(&[".gd"]),
];
