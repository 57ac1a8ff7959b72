//! From arguments as hosts and shells send them to the types that a schema names.

use serde_json::Value;

use crate::{Error, Object, Result, Spec, nearest};

/// How alike two names must be for one to pass for a slip of the other, by Jaro and Winkler's measure.
const NEAR: f64 = 0.8;

/// Gives each argument its own name in place of an alias, and joins the lists that stand for text.
pub(crate) fn resolve_aliases(spec: &Spec, arguments: Object) -> Object {
    let mut respelled = Object::new();
    for (name, value) in arguments {
        let meant = spec.aliases.iter().find(|(alias, _)| *alias == name).map(|&(_, meant)| meant);
        let (name, mut value) = match meant.map(|meant| meant.split_once('=').ok_or(meant)) {
            None => (name, value),
            Some(Err(meant)) => (meant.into(), value),
            Some(Ok((meant, chosen))) if as_bool(&value) == Some(true) => (meant.into(), chosen.into()),
            Some(Ok(_)) => continue,
        };
        if spec.lists.contains(&name.as_str())
            && let Value::Array(items) = unwrap_json(value.clone())
            && let Some(items) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()
        {
            value = items.join("\n").into();
        }
        if !value.is_null() && value != "" || !respelled.contains_key(&name) {
            respelled.insert(name, value);
        }
    }
    respelled
}

/// Accepts `"5"` and `5.0` for 5, `""` and `null` for unset, and an array or object inside a string.
pub(crate) fn normalise(schema: &Object, arguments: Object) -> Result<Object> {
    object(schema, arguments, "")
}

fn object(schema: &Object, given: Object, prefix: &str) -> Result<Object> {
    let Some(Value::Object(properties)) = schema.get("properties") else { return Ok(given) };
    let mut clean = Object::new();
    for (name, value) in given {
        let Some(Value::Object(property)) = properties.get(&name) else {
            let known: Vec<&str> = properties.keys().map(String::as_str).collect();
            let (name, next) = (excerpt(&name), what_to_use(&name, &known));
            return Err(Error::usage(format!("unknown argument `{prefix}{name}`; {next}")));
        };
        // A property whose empty string means something says so with a `minLength` of 0.
        let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty()) && !property.contains_key("minLength");
        if !value.is_null() && !is_blank {
            let value = coerce(property, value, &format!("{prefix}{name}"))?;
            clean.insert(name, value);
        }
    }
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    for name in required {
        if !clean.contains_key(name) {
            let about = properties.get(name).and_then(|property| property["description"].as_str());
            let about = about.map(|about| format!(": {about}")).unwrap_or_default();
            return Err(Error::usage(format!("missing argument `{prefix}{name}`{about}")));
        }
    }
    Ok(clean)
}

fn coerce(schema: &Object, value: Value, name: &str) -> Result<Value> {
    let wrong = |wanted: &str, value: &Value| {
        Error::usage(format!("argument `{name}` must be {wanted}, not {}", excerpt(&value.to_string())))
    };
    match schema.get("type").and_then(Value::as_str).unwrap_or_default() {
        "string" => {
            let text = match value {
                Value::String(text) => text,
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                _ => return Err(wrong("a string", &value)),
            };
            crate::guard::limits::check_text(name, &text)?;
            choose(schema, text, name).map(Value::String)
        }
        kind @ ("integer" | "number") => {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n| n.is_finite());
            let number = number.ok_or_else(|| wrong("a number", &value))?;
            let bound = |key| schema.get(key).and_then(Value::as_f64);
            if let Some(least) = bound("minimum").filter(|&least| number < least) {
                Err(wrong(&format!("at least {least}"), &value))
            } else if let Some(most) = bound("maximum").filter(|&most| number > most) {
                Err(wrong(&format!("at most {most}"), &value))
            } else if kind == "number" {
                Ok(number.into())
            } else if number.fract() == 0.0 {
                Ok(value.as_i64().unwrap_or(number as i64).into())
            } else {
                Err(wrong("a whole number", &value))
            }
        }
        "boolean" => as_bool(&value).map(Value::Bool).ok_or_else(|| wrong("true or false", &value)),
        "array" => {
            let Some(Value::Object(item)) = schema.get("items") else { return Ok(value) };
            let items = match unwrap_json(value) {
                Value::Array(items) => items,
                Value::String(list) if item.contains_key("enum") => list.split(',').map(Value::from).collect(),
                single => vec![single],
            };
            let items = items.into_iter().filter(|value| !value.is_null() && value != "").enumerate();
            items.map(|(index, value)| coerce(item, value, &format!("{name}[{index}]"))).collect()
        }
        "object" => match unwrap_json(value) {
            Value::Object(fields) => object(schema, fields, &format!("{name}.")).map(Value::Object),
            other => Err(wrong("an object", &other)),
        },
        _ => Ok(value),
    }
}

fn choose(schema: &Object, text: String, name: &str) -> Result<String> {
    let Some(Value::Array(choices)) = schema.get("enum") else { return Ok(text) };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    let plain = |text: &str| text.trim().to_lowercase().replace('-', "_");
    choices.iter().find(|choice| plain(choice) == plain(&text)).map(|&choice| choice.into()).ok_or_else(|| {
        Error::usage(format!("argument `{name}` cannot be {:?}; {}", excerpt(&text), what_to_use(&text, &choices)))
    })
}

/// One of `known` is singled out only if `wrong` is like it.
fn what_to_use(wrong: &str, known: &[&str]) -> String {
    let plain = excerpt(wrong).trim_start_matches('-').to_lowercase();
    let is_near = |meant: &&str| strsim::jaro_winkler(&plain, meant) >= NEAR;
    let shares_word = || known.iter().copied().find(|name| plain.split('_').any(|word| word == *name));
    match nearest(&plain, known.iter().copied()).filter(is_near).or_else(shares_word) {
        Some(meant) => format!("nearest: `{meant}` (all: {})", known.join(", ")),
        None => format!("use one of {}", known.join(", ")),
    }
}

fn as_bool(value: &Value) -> Option<bool> {
    match value.to_string().trim_matches(['"', ' ']).to_lowercase().as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

fn unwrap_json(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value)
}

fn excerpt(text: &str) -> std::borrow::Cow<'_, str> {
    crate::text::shorten(text, 60)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(arguments: Value) -> Result<Value, String> {
        let schema = json!({"required": ["query"], "properties": {
            "query": {"type": "string", "description": "What to find."},
            "limit": {"type": "integer", "minimum": 1},
            "tests": {"type": "boolean"},
            "kinds": {"type": "array", "items": {"type": "string", "enum": ["class", "type_alias"]}},
            "tags": {"type": "array", "items": {"type": "string"}},
            "filters": {"type": "object", "properties": {"after": {"type": "string"}}},
        }});
        let arguments = arguments.as_object().unwrap().clone();
        normalise(schema.as_object().unwrap(), arguments).map(Value::Object).map_err(|error| error.to_string())
    }

    #[test]
    fn loose_forms_mean_the_same() {
        for (name, loose, meant) in [
            ("limit", json!("5"), json!(5)),
            ("limit", json!(5.0), json!(5)),
            ("limit", json!(""), Value::Null),
            ("limit", Value::Null, Value::Null),
            ("tests", json!("False"), json!(false)),
            ("kinds", json!("[\"class\"]"), json!(["class"])),
            ("kinds", json!("Class, type-alias"), json!(["class", "type_alias"])),
            ("tags", json!("a, b"), json!(["a, b"])),
            ("tags", json!("[id].tsx"), json!(["[id].tsx"])),
            ("filters", json!("{\"after\": 2024}"), json!({"after": "2024"})),
        ] {
            assert_eq!(check(json!({"query": "q", name: loose})).unwrap()[name], meant, "{name}");
        }
    }

    #[test]
    fn a_refusal_names_the_field_and_the_fix() {
        for (arguments, message) in [
            (json!({"query": " "}), "missing argument `query`: What to find."),
            (json!({"qeury": "q"}), "unknown argument `qeury`; nearest: `query`"),
            (json!({"filters": {"aftr": "x"}}), "unknown argument `filters.aftr`; nearest: `after`"),
            (json!({"context": 2}), "unknown argument `context`; use one of query, limit"),
            (json!({"limit": 2.5}), "argument `limit` must be a whole number, not 2.5"),
            (json!({"limit": "0"}), "argument `limit` must be at least 1, not \"0\""),
            (json!({"kinds": ["class", "clas"]}), "argument `kinds[1]` cannot be \"clas\"; nearest: `class`"),
        ] {
            let error = check(arguments).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
