//! `package.json` and `tsconfig.json`: the settings that say which file an import means, and which packages are used.

use serde_json::Value;

use super::FAMILY;
use crate::Language;

pub(in crate::languages) static PACKAGE: Language =
    Language::manifest("npm", &["package.json"], package).family(FAMILY);

pub(in crate::languages) static TSCONFIG: Language =
    Language::manifest("tsconfig", &["tsconfig*.json", "jsconfig*.json"], tsconfig).family(FAMILY);

#[derive(Default)]
struct Settings(Vec<(String, String)>);

impl Settings {
    /// Every string in `value`, however it is nested in lists and conditions.
    fn add(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) => self.0.push((key.to_owned(), text.clone())),
            Value::Array(each) => each.iter().for_each(|inner| self.add(key, inner)),
            Value::Object(each) => each.values().for_each(|inner| self.add(key, inner)),
            _ => {}
        }
    }

    /// A table of patterns: `key` lists them, and `key PATTERN` has the targets of each.
    fn add_patterns(&mut self, key: &str, table: &Value) {
        for (pattern, targets) in table.as_object().into_iter().flatten() {
            self.0.push((key.to_owned(), pattern.clone()));
            self.add(&format!("{key} {pattern}"), targets);
        }
    }
}

pub(super) fn parse(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default()
}

fn package(text: &str) -> Vec<(String, String)> {
    let (json, mut settings) = (parse(text), Settings::default());
    settings.add("name", &json["name"]);
    let tables = ["dependencies", "devDependencies"].into_iter().filter_map(|table| json[table].as_object());
    settings.0.extend(tables.flatten().map(|(name, _)| ("dependencies".to_owned(), name.clone())));
    settings.add_patterns("imports", &json["imports"]);
    if json["exports"].as_object().is_some_and(|table| table.keys().any(|key| key.starts_with('.'))) {
        settings.add_patterns("exports", &json["exports"]);
    } else {
        settings.add("main", &json["exports"]);
    }
    for key in ["source", "module", "main", "types", "typings"] {
        settings.add("main", &json[key]);
    }
    settings.0
}

fn tsconfig(text: &str) -> Vec<(String, String)> {
    let (json, mut settings) = (parse(text), Settings::default());
    settings.add("extends", &json["extends"]);
    settings.add("references", &json["references"]);
    for key in ["baseUrl", "rootDir"] {
        settings.add(key, &json["compilerOptions"][key]);
    }
    settings.add_patterns("paths", &json["compilerOptions"]["paths"]);
    settings.0
}
