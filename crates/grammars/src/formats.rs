//! Schemas, build files, styles and data.

use rutter_syntax::Language;

use crate::without_returns;

pub(crate) static LANGUAGES: [Language; 22] = [
    language!("capnp", Outline, arborium_capnp::language()).extensions(&[".capnp"]),
    language!("cmake", Outline, arborium_cmake::language()).extensions(&[".cmake"]).file_names(&["CMakeLists.txt"]),
    language!("css", Outline, arborium_css::language()).extensions(&[".css"]).is_document(true),
    language!("devicetree", Outline, arborium_devicetree::language()).extensions(&[".dts", ".dtsi"]).is_document(true),
    language!("dockerfile", Outline, arborium_dockerfile::language())
        .extensions(&[".dockerfile"])
        .file_names(&["Dockerfile", "Dockerfile.*", "Containerfile"])
        .is_document(true),
    language!("graphql", Outline, arborium_graphql::language()).extensions(&[".graphql", ".gql", ".graphqls"]),
    language!("hcl", Outline, arborium_hcl::language()).extensions(&[".tf", ".hcl"]),
    language!("ini", Outline, arborium_ini::language()).extensions(&[".ini"]).mask(without_returns).is_document(true),
    language!("json", Syntax, arborium_json::language()).extensions(&[".json"]).is_document(true),
    language!("just", Outline, arborium_just::language()).extensions(&[".just"]).file_names(&["justfile", "Justfile"]),
    language!("kconfig", Outline, arborium_kconfig::language()).file_names(&["Kconfig", "Kconfig.*"]).is_document(true),
    language!("make", Outline, arborium_make::language())
        .extensions(&[".mk", ".mak"])
        .file_names(&["Makefile", "makefile", "GNUmakefile", "Kbuild"])
        .is_document(true),
    language!("markdown", Outline, tree_sitter_md::LANGUAGE).extensions(&[".md", ".markdown"]).is_document(true),
    language!("meson", Outline, arborium_meson::language()).file_names(&["meson.build"]).is_document(true),
    language!("protobuf", Outline, arborium_proto::language()).extensions(&[".proto"]),
    language!("scss", Outline, arborium_scss::language()).extensions(&[".scss"]).is_document(true),
    language!("sql", Outline, arborium_sql::language()).extensions(&[".sql"]),
    language!("thrift", Outline, arborium_thrift::language()).extensions(&[".thrift"]),
    language!("toml", Outline, arborium_toml::language()).extensions(&[".toml"]).is_document(true),
    language!("wit", Outline, arborium_wit::language()).extensions(&[".wit"]),
    language!("xml", Syntax, arborium_xml::language())
        .extensions(&[".xml", ".xsd", ".xsl", ".csproj", ".plist"])
        .is_document(true),
    language!("yaml", Outline, arborium_yaml::language()).extensions(&[".yaml", ".yml"]).is_document(true),
];
