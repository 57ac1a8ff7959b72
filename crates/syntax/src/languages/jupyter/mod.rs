//! Jupyter notebooks: the code cells are one program in the kernel's language, on the lines that they have in the JSON.

use jsonc_parser::ast::{Object, StringLit, Value};

use super::python::{PYTHON, mask_magics};
use crate::Language;
use crate::embedded::Embedded;

pub(super) static JUPYTER: Language =
    Language::embedding("jupyter", read).family("python").aliases(&["jupyternotebook"]).extensions(&[".ipynb"]);

/// Cell magics whose body is still in the kernel's language.
const CODE_MAGICS: [&str; 5] = ["%%capture", "%%debug", "%%memit", "%%prun", "%%time"];

fn read(text: &str) -> Embedded {
    let mut code = vec![b' '; text.len()];
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok();
    let Some(Value::Object(notebook)) = parsed.and_then(|parsed| parsed.value) else {
        return Embedded::new(&PYTHON, code);
    };
    let Some(host) = kernel(&notebook).map_or(Some(&PYTHON), crate::language_named) else {
        return Embedded::new(&PYTHON, code);
    };
    let cells = notebook.get_array("cells").into_iter().flat_map(|cells| &cells.elements).filter_map(Value::as_object);
    for cell in cells.filter(|cell| cell.get_string("cell_type").is_some_and(|kind| kind.value == "code")) {
        let pieces: Vec<&StringLit<'_>> = match cell.get("source").map(|source| &source.value) {
            Some(Value::Array(lines)) => lines.elements.iter().filter_map(Value::as_string_lit).collect(),
            Some(Value::StringLit(whole)) => vec![whole],
            _ => continue,
        };
        let opening = pieces.first().map_or("", |first| first.value.trim_start());
        if !opening.starts_with("%%") || CODE_MAGICS.iter().any(|magic| opening.starts_with(magic)) {
            write_cell(&mut code, &pieces);
        }
    }
    Embedded { further: |_, _| {}, ..Embedded::new(host, code) }
}

fn kernel<'a>(notebook: &'a Object<'_>) -> Option<&'a str> {
    let metadata = notebook.get_object("metadata")?;
    let named = |table, key| Some(&*metadata.get_object(table)?.get_string(key)?.value);
    let name = named("language_info", "name").or_else(|| named("kernelspec", "language"))?;
    (!name.contains("python")).then_some(name)
}

/// Each line ends at the quote that opens the next, so that every line has its true indentation and first offset.
fn write_cell(code: &mut [u8], pieces: &[&StringLit<'_>]) {
    let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { return };
    // IPython takes the first line's indentation off every line.
    let margin = &first.value[..first.value.len() - first.value.trim_start_matches([' ', '\t']).len()];
    let mut is_continued = false;
    for piece in pieces {
        let mut at = piece.range.start;
        for line in piece.value.lines() {
            let joined = line.strip_suffix('\\');
            let shown = joined.unwrap_or(line);
            // Decoded text is never longer than its JSON.
            code[at + 1..at + 1 + shown.len()].copy_from_slice(shown.as_bytes());
            if !is_continued {
                code[at + if shown.starts_with(margin) { margin.len() } else { 0 }] = b'\n';
            }
            at += 1 + shown.len();
            is_continued = joined.is_some();
        }
    }
    mask_magics(&mut code[first.range.start..last.range.end]);
}
