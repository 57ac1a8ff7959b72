//! Declarations in MCP's terms.

use rmcp::model::{MetaObject, Prompt, PromptArgument, Resource, Tool, ToolAnnotations};
use rutter_tools::{Declaration, Effect, Forms, Object, Workspace};

pub(super) fn tool(workspace: &Workspace, declared: &Declaration, forms: Forms) -> Tool {
    let spec = declared.spec;
    let reads = spec.effect == Effect::Reads;
    let annotations = ToolAnnotations::new().read_only(reads).destructive(spec.effect == Effect::Destroys);
    let annotations = annotations.idempotent(reads || spec.idempotent).open_world(spec.effect == Effect::Runs);
    let mut tool = Tool::new(spec.name, spec.description, workspace.input_schema(declared)).with_title(spec.title);
    if forms == Forms::TextAndJson {
        tool = tool.with_raw_output_schema(declared.output_schema().clone());
    }
    if spec.always_load {
        tool = tool.with_meta(MetaObject(Object::from_iter([("anthropic/alwaysLoad".into(), true.into())])));
    }
    tool.with_annotations(annotations)
}

pub(super) fn prompt(declared: &rutter_tools::Prompt) -> Prompt {
    let arguments = declared.arguments.iter().map(|argument| {
        PromptArgument::new(argument.name).with_description(argument.description).with_required(argument.required)
    });
    Prompt::new(declared.name, Some(declared.description), Some(arguments.collect()))
}

pub(super) fn resource(declared: &rutter_tools::Resource) -> Resource {
    Resource::new(declared.uri, declared.name).with_description(declared.description).with_mime_type(declared.mime_type)
}
