//! The syntax errors of JSON and TOML, for which there are parsers that lack nothing.

use jsonc_parser::ParseOptions;
use jsonc_parser::errors::{ParseError, ParseErrorKind};

use crate::errors::{SyntaxError, line_around};

/// Their readers take JSON and nothing more.
const STRICT: &[&str] = &["package.json", "package-lock.json", "composer.json", ".ipynb"];
/// Their readers take comments and trailing commas.
const LENIENT: &[&str] =
    &["tsconfig", "jsconfig", ".jsonc", ".vscode/", ".zed/", "devcontainer", "appsettings", "deno.json"];

pub(crate) fn is_data(path: &str) -> bool {
    [".json", ".jsonc", ".ipynb", ".toml"].iter().any(|extension| path.ends_with(extension))
}

pub(crate) fn error(path: &str, earlier: &[&str], text: &str) -> Option<SyntaxError> {
    let error = if path.ends_with(".toml") { toml_error(text) } else { json_error(path, earlier, text) }?;
    let line = &text[line_around(text, error.offset)];
    let is_placeholder = [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}")]
        .iter()
        .any(|(open, close)| line.split('"').step_by(2).any(|code| code.contains(open) && code.contains(close)));
    (!is_placeholder).then_some(error)
}

fn toml_error(text: &str) -> Option<SyntaxError> {
    let error = toml::de::DeTable::parse(text).err()?;
    Some(SyntaxError::certain(error.span().map_or(0, |span| span.start), error.message()))
}

fn json_error(path: &str, earlier: &[&str], text: &str) -> Option<SyntaxError> {
    let strict = parse_json(text, false)?;
    let describe =
        |error: &ParseError| SyntaxError::certain(error.range().start, error.kind().to_string().to_lowercase());
    let name = path.rsplit('/').next().unwrap_or(path);
    if STRICT.iter().any(|known| name == *known || known.starts_with('.') && name.ends_with(known)) {
        return Some(describe(&strict));
    }
    // Logs and dumps hold a value on each line.
    let is_stream = |error: &ParseError| {
        matches!(error.kind(), ParseErrorKind::MultipleRootJsonValues)
            && text.lines().all(|line| parse_json(line, true).is_none())
    };
    if let Some(error) = parse_json(text, true) {
        return (!is_stream(&error)).then(|| describe(&error));
    }
    // Any other file of this name may be read as JSON with comments, so only its past can tell.
    let is_certain = matches!(strict.kind(), ParseErrorKind::TrailingCommasNotAllowed)
        && earlier.first().is_some_and(|old| !old.trim().is_empty() && parse_json(old, false).is_none());
    (!LENIENT.iter().any(|part| path.contains(part))).then(|| SyntaxError { is_certain, ..describe(&strict) })
}

fn parse_json(text: &str, is_lenient: bool) -> Option<ParseError> {
    let options = ParseOptions {
        allow_comments: is_lenient,
        allow_trailing_commas: is_lenient,
        allow_non_finite_numbers: is_lenient,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_extended_string_escapes: false,
    };
    let error = jsonc_parser::parse_to_ast(text, &Default::default(), &options).err();
    error.filter(|error| !matches!(error.kind(), ParseErrorKind::NestingDepthExceeded))
}
