//! Prose, diagrams and templates. The code inside a template's tags is not resolved.

use rutter_syntax::Language;

use crate::{repairs, signs};

pub(crate) static LANGUAGES: [Language; 10] = [
    language!("asciidoc", Outline, arborium_asciidoc::language()).extensions(&[".adoc", ".asciidoc"]).is_document(true),
    language!("dot", Outline, arborium_dot::language())
        .extensions(&[".dot", ".gv"])
        .only_if(signs::graphviz)
        .is_document(true),
    language!("ejs", Syntax, tree_sitter_embedded_template::LANGUAGE).extensions(&[".ejs"]).is_document(true),
    language!("handlebars", Outline, tree_sitter_handlebars::LANGUAGE)
        .extensions(&[".hbs", ".handlebars", ".mustache"])
        .repairs(repairs::documents::HANDLEBARS)
        .is_document(true),
    language!("heex", Syntax, tree_sitter_heex::LANGUAGE).extensions(&[".heex"]).is_document(true),
    language!("jinja", Outline, tree_sitter_jinja_dialects::LANGUAGE)
        .extensions(&[".j2", ".jinja", ".jinja2", ".njk", ".tera"])
        .repairs(repairs::documents::JINJA)
        .is_document(true),
    language!("latex", Outline, codebook_tree_sitter_latex::LANGUAGE)
        .aliases(&["tex"])
        .extensions(&[".tex"])
        .is_document(true),
    language!("postscript", Outline, arborium_postscript::language())
        .extensions(&[".ps"])
        .only_if(signs::postscript)
        .is_document(true),
    language!("rst", Outline, tree_sitter_rst::LANGUAGE)
        .aliases(&["restructuredtext"])
        .extensions(&[".rst"])
        .is_document(true),
    language!("twig", Outline, tree_sitter_jinja_dialects::LANGUAGE)
        .extensions(&[".twig"])
        .repairs(repairs::documents::TWIG)
        .is_document(true),
];
