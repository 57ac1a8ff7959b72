//! Declarations in MCP's terms.

use std::sync::Arc;

use rmcp::model::{MetaObject, Prompt, PromptArgument, Resource, Tool, ToolAnnotations};
use rutter_workspace::{Declaration, Effect, Forms, Object, Workspace};
use serde_json::Value;

pub(super) fn tool(workspace: &Workspace, declared: &Declaration, forms: Forms) -> Tool {
    let spec = declared.spec;
    let reads = spec.effect == Effect::Reads;
    let annotations = ToolAnnotations::new().read_only(reads).destructive(spec.effect == Effect::Destroys);
    let annotations = annotations.idempotent(reads || spec.idempotent).open_world(spec.effect == Effect::Runs);
    let mut tool =
        Tool::new(spec.name, spec.description, rutter_tools::input_schema(workspace, declared)).with_title(spec.title);
    if forms == Forms::TextAndJson {
        tool = tool.with_raw_output_schema(declared.output_schema().clone());
    }
    if let Some(brief) = spec.brief {
        tool.description = Some(brief.into());
        shorten(Arc::make_mut(&mut tool.input_schema), true);
    }
    if spec.always_load {
        tool = tool.with_meta(MetaObject(Object::from_iter([("anthropic/alwaysLoad".into(), true.into())])));
    }
    tool.with_annotations(annotations)
}

/// The optional arguments that their names and values explain, or their tools' briefs.
const OBVIOUS: &str = "root cursor token_budget limit dry_run session_id view max_files language ignore_case \
    include_tests before_context after_context mermaid profile findings dismiss entities facts event traces \
    context stage max_hops count correction summary review_id paths version single_valued weight";

/// Leaves out what goes without saying. A call's arguments are still held to the whole schema.
fn shorten(schema: &mut Object, is_described: bool) {
    let is_obvious = |key: &str, value: &Value| match key {
        "description" => !is_described,
        "default" => *value == false,
        _ => key == "minimum",
    };
    schema.retain(|key, value| !is_obvious(key, value));
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (name, property) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if let Value::Object(property) = property {
            let is_obvious = OBVIOUS.split_whitespace().any(|it| it == name);
            shorten(property, !is_obvious || required.iter().any(|it| it == name));
        }
    }
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        shorten(items, false);
    }
}

pub(super) fn prompt(declared: &rutter_workspace::Prompt) -> Prompt {
    let arguments = declared.arguments.iter().map(|argument| {
        PromptArgument::new(argument.name).with_description(argument.description).with_required(argument.required)
    });
    Prompt::new(declared.name, Some(declared.description), Some(arguments.collect()))
}

pub(super) fn resource(declared: &rutter_workspace::Resource) -> Resource {
    Resource::new(declared.uri, declared.name).with_description(declared.description).with_mime_type(declared.mime_type)
}
