//! JSON Schema in the small subset that every host understands.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::health::Envelope;
use crate::{Object, Spec};

/// Less would not hold an answer's first and last lines.
const MIN_BUDGET: usize = 100;

pub(crate) fn input<T: JsonSchema>(spec: &Spec) -> Object {
    let mut added = Object::new();
    if let Some(default) = spec.budget {
        let about = "Most tokens to answer with.";
        let property = json!({"type": "integer", "description": about, "default": default, "minimum": MIN_BUDGET});
        added.insert("token_budget".into(), property);
    }
    if spec.paged {
        added.insert("cursor".into(), json!({"type": "string", "description": "From a cut answer, to continue it."}));
    }
    added.insert("root".into(), json!({"type": "string", "description": "Project folder, if not the default."}));
    with_properties(generate::<T>(SchemaSettings::draft2020_12()), added)
}

pub(crate) fn output<T: JsonSchema>(_: &Spec) -> Object {
    let settings = || SchemaSettings::draft2020_12().for_serialize();
    let Some(Value::Object(added)) = generate::<Envelope>(settings()).remove("properties") else { unreachable!() };
    with_properties(generate::<T>(settings()), added)
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> Object {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    flatten(&mut schema);
    let Value::Object(mut schema) = schema else { unreachable!("`flatten` leaves an object") };
    schema.shift_remove("description");
    schema
}

fn with_properties(mut schema: Object, added: Object) -> Object {
    schema.insert("type".into(), "object".into());
    if let Value::Object(properties) = schema.entry("properties").or_insert_with(|| json!({})) {
        for (name, property) in added {
            properties.entry(name).or_insert(property);
        }
    }
    schema
}

/// Rewrites a schema in place, and tells whether it allowed null. An absent value takes null's place.
fn flatten(value: &mut Value) -> bool {
    let Value::Object(schema) = value else {
        *value = json!({});
        return false;
    };
    let mut nullable = merge_union(schema);
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        nullable |= types.contains(&"null".into());
        schema["type"] = types.iter().find(|name| *name != "null").cloned().unwrap_or("string".into());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(only) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([only]));
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    schema.retain(|key, value| match key.as_str() {
        "title" | "format" | "uniqueItems" => false,
        "default" => !value.is_null() && *value != json!([]),
        "additionalProperties" => value.is_object(),
        _ => true,
    });
    for key in ["items", "additionalProperties"] {
        schema.get_mut(key).map(flatten);
    }
    let mut optional = Vec::new();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        optional.extend(properties.iter_mut().filter_map(|(name, inner)| flatten(inner).then(|| json!(name))));
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| !optional.contains(name));
    }
    nullable
}

/// The unions that Rust types give are `Option`s and enums with documented variants.
fn merge_union(schema: &mut Object) -> bool {
    let Some(Value::Array(arms)) = schema.shift_remove("anyOf").or_else(|| schema.shift_remove("oneOf")) else {
        return false;
    };
    let (nulls, arms): (Vec<_>, Vec<_>) = arms.into_iter().partition(|arm| arm["type"] == "null");
    let is_single = arms.len() == 1;
    for mut arm in arms {
        flatten(&mut arm);
        let Value::Object(arm) = arm else { continue };
        for (key, value) in arm {
            match (schema.get_mut(&key), value) {
                (Some(Value::Array(known)), Value::Array(more)) if key == "enum" => known.extend(more),
                (None, value) if is_single || key != "description" => drop(schema.insert(key, value)),
                _ => {}
            }
        }
    }
    !nulls.is_empty()
}

#[cfg(test)]
#[expect(dead_code, reason = "only the types' schemas are used")]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    enum Tone {
        /// Documented, which makes schemars write a union.
        Soft,
        Loud,
    }

    #[derive(JsonSchema)]
    struct Args {
        /// How
        /// many.
        count: Option<u32>,
        tones: Vec<Tone>,
        tone: Option<Tone>,
    }

    #[test]
    fn options_and_enums_come_out_flat() {
        let tone = json!({"type": "string", "enum": ["Loud", "Soft"]});
        let properties = json!({
            "count": {"type": "integer", "minimum": 0, "description": "How many."},
            "tones": {"type": "array", "items": tone},
            "tone": tone,
        });
        let schema = Value::Object(generate::<Args>(SchemaSettings::draft2020_12()));
        assert_eq!(schema, json!({"type": "object", "properties": properties, "required": ["tones"]}));
    }
}
