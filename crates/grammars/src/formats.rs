//! Schemas, build files, styles and data.

use rutter_syntax::errors::Signs;
use rutter_syntax::{Language, Lexicon};

use crate::{repairs, signs, without_returns};

pub(crate) static LANGUAGES: [Language; 41] = [
    language!("bicep", Outline, tree_sitter_bicep::LANGUAGE)
        .is_declarative(true)
        .extensions(&[".bicep", ".bicepparam"]),
    language!("capnp", Outline, arborium_capnp::language()).is_declarative(true).extensions(&[".capnp"]),
    language!("cedar", Syntax, arborium_cedar::language()).extensions(&[".cedar"]).is_document(true),
    language!("cedarschema", Outline, arborium_cedarschema::language())
        .is_declarative(true)
        .extensions(&[".cedarschema"]),
    language!("cfengine", Outline, tree_sitter_cfengine::LANGUAGE)
        .is_declarative(true)
        .extensions(&[".cf"])
        .only_if(signs::cfengine),
    language!("cmake", Outline, arborium_cmake::language())
        .is_declarative(true)
        .extensions(&[".cmake"])
        .file_names(&["CMakeLists.txt"]),
    language!("devicetree", Outline, arborium_devicetree::language()).extensions(&[".dts", ".dtsi"]).is_document(true),
    language!("diff", Syntax, arborium_diff::language())
        .extensions(&[".diff", ".patch"])
        .repairs(repairs::documents::DIFF)
        .is_document(true),
    language!("dockerfile", Outline, arborium_dockerfile::language())
        .extensions(&[".dockerfile"])
        .file_names(&["Dockerfile", "Dockerfile.*", "Containerfile"])
        .is_document(true),
    language!("flatbuffers", Outline, tree_sitter_flatbuffers::LANGUAGE).is_declarative(true).extensions(&[".fbs"]),
    language!("gitattributes", Syntax, arborium_gitattributes::language())
        .file_names(&[".gitattributes"])
        .is_document(true),
    language!("godot", Outline, tree_sitter_godot_resource::LANGUAGE)
        .extensions(&[".tscn", ".tres"])
        .file_names(&["project.godot"])
        .is_document(true),
    language!("graphql", Outline, arborium_graphql::language())
        .is_declarative(true)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".graphql", ".gql", ".graphqls"]),
    language!("hcl", Outline, arborium_hcl::language())
        .aliases(&["terraform"])
        .is_declarative(true)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".tf", ".tfvars", ".hcl"]),
    language!("ini", Outline, arborium_ini::language()).extensions(&[".ini"]).mask(without_returns).is_document(true),
    language!("json", Syntax, arborium_json::language())
        .has_exact_grammar(true)
        .extensions(&[".json", ".jsonc"])
        .is_document(true),
    language!("json5", Syntax, tree_sitter_json5_orchard::LANGUAGE)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".json5"])
        .is_document(true),
    language!("just", Outline, arborium_just::language())
        .is_declarative(true)
        .extensions(&[".just"])
        .file_names(&["justfile", "Justfile"]),
    language!("kconfig", Outline, arborium_kconfig::language()).file_names(&["Kconfig", "Kconfig.*"]).is_document(true),
    language!("kdl", Syntax, tree_sitter_kdl::LANGUAGE).extensions(&[".kdl"]).is_document(true),
    language!("make", Outline, arborium_make::language())
        .aliases(&["makefile"])
        .extensions(&[".mk", ".mak"])
        .file_names(&["Makefile", "makefile", "GNUmakefile", "Kbuild"])
        .is_document(true),
    language!("markdown", Outline, tree_sitter_md::LANGUAGE).extensions(&[".md", ".markdown"]).is_document(true),
    language!("meson", Outline, arborium_meson::language()).file_names(&["meson.build"]).is_document(true),
    language!("mlir", Outline, tree_sitter_mlir::LANGUAGE).extensions(&[".mlir"]).is_document(true),
    language!("ninja", Outline, arborium_ninja::language()).extensions(&[".ninja"]).is_document(true),
    language!("prisma", Outline, tree_sitter_prisma_io::LANGUAGE)
        .is_declarative(true)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".prisma"]),
    language!("properties", Outline, tree_sitter_properties::LANGUAGE)
        .aliases(&["javaproperties"])
        .extensions(&[".properties"])
        .is_document(true),
    language!("protobuf", Outline, arborium_proto::language())
        .aliases(&["protocolbuffer"])
        .is_declarative(true)
        .error_signs(&Signs::BRACKETS)
        .extensions(&[".proto"]),
    language!("requirements", Syntax, tree_sitter_requirements::LANGUAGE)
        .file_names(&["requirements.txt", "requirements-*.txt", "requirements.in"])
        .is_document(true),
    language!("ron", Syntax, arborium_ron::language())
        .extensions(&[".ron"])
        .repairs(repairs::documents::RON)
        .is_document(true),
    language!("sparql", Syntax, arborium_sparql::language()).extensions(&[".rq", ".sparql"]).is_document(true),
    language!("sql", Outline, arborium_sql::language()).is_declarative(true).is_sql(true).extensions(&[".sql"]),
    language!("sshconfig", Outline, arborium_ssh_config::language()).file_names(&["ssh_config"]).is_document(true),
    language!("textproto", Syntax, arborium_textproto::language())
        .extensions(&[".textproto", ".txtpb", ".pbtxt"])
        .is_document(true),
    language!("thrift", Outline, arborium_thrift::language()).is_declarative(true).extensions(&[".thrift"]),
    language!("toml", Outline, arborium_toml::language()).extensions(&[".toml"]).is_document(true),
    language!("tsquery", Syntax, arborium_query::language())
        .extensions(&[".scm"])
        .recognises(signs::tree_sitter_query)
        .is_document(true),
    language!("varlink", Outline, tree_sitter_varlink::LANGUAGE)
        .is_declarative(true)
        .extensions(&[".varlink"])
        .mask(without_returns),
    language!("wit", Outline, arborium_wit::language()).is_declarative(true).extensions(&[".wit"]),
    language!("xml", Syntax, arborium_xml::language())
        .extensions(&[".xml", ".xsd", ".xsl", ".xslt", ".xaml", ".csproj", ".fsproj", ".vbproj", ".vcxproj", ".plist"])
        .is_document(true),
    language!("yaml", Outline, arborium_yaml::language())
        .lexicon(Lexicon::HASH_COMMENTS)
        .error_signs(&Signs::paired(&[('[', ']'), ('{', '}')]))
        .extensions(&[".yaml", ".yml"])
        .is_document(true),
];
