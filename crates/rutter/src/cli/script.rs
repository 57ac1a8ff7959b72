//! `rutter changes --view tests`: the commands alone, whole, and right from the shell's folder.

use std::io::Write;
use std::path::Path;

use rutter_workspace::text::visible;
use rutter_workspace::{Object, Result};
use serde_json::Value;

use super::terminal::{Terminal, unless_closed};

pub(super) fn is_asked_for(command: &str, arguments: &Object) -> bool {
    command == "changes"
        && arguments.get("view").and_then(Value::as_str).is_some_and(|it| it.eq_ignore_ascii_case("tests"))
}

/// What the commands do not cover goes to standard error.
pub(super) fn print(terminal: &Terminal, result: &Value) -> Result<()> {
    let list = |name: &str| result[name].as_array().into_iter().flatten();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    list("notices").for_each(|notice| log::warn!("{}", text(notice)));
    for file in list("notChecked").filter(|file| file["isSource"] == true) {
        log::warn!("the tests of {} are not known: {}", text(&file["file"]), text(&file["reason"]));
    }
    list("withoutCommand").for_each(|file| log::warn!("{} should run too, but its runner is not known", text(file)));

    let (here, mut out) = (std::env::current_dir().and_then(dunce::canonicalize)?, terminal.output());
    for row in list("commands") {
        let (root, folder) = (text(row.get("root").unwrap_or(&result["root"])), text(&row["cwd"]));
        let root = Path::new(&root);
        let folder = if root == here { folder } else { root.join(folder).components().as_path().display().to_string() };
        let line = rutter_changes::in_folder(&folder, &text(&row["command"]));
        writeln!(out, "{}", visible(&line)).or_else(unless_closed)?;
    }
    out.flush().or_else(unless_closed)
}
