//! docs/tools.md, written from the registry. `UPDATE_EXPECT=1` rewrites it; otherwise it is checked.

use rutter_tools::registry;
use rutter_workspace::{Declaration, Effect};
use serde_json::Value;

use crate::support::Project;

const PREFACE: &str = "\
# Tools

This page is written from the tools' declarations, by `UPDATE_EXPECT=1 cargo test --workspace --test rutter reference`.
[server.md](server.md) has what all results share.
";

#[test]
fn the_tools_page_is_current() {
    let page: String = [PREFACE.into()].into_iter().chain(registry().tools.iter().map(section)).collect();
    expect_test::expect_file!["../../../../docs/tools.md"].assert_eq(&page);
}

#[test]
fn the_page_for_users_of_other_servers_names_calls_that_exist() {
    let page = include_str!("../../../../docs/coming-from.md");
    let calls: Vec<&str> = page.split('`').skip(1).step_by(2).filter(|span| span.contains(['_', '='])).collect();
    assert!(calls.len() > 50, "{calls:?}");
    for call in calls {
        let (name, argument) = call.split_once(' ').unwrap_or((call, ""));
        let tool = registry().tools.iter().find(|tool| tool.spec.name == name).unwrap_or_else(|| panic!("{call}"));
        if let Some((key, value)) = argument.split_once('=') {
            let choices = tool.input_schema()["properties"][key]["enum"].as_array();
            assert!(choices.is_some_and(|choices| choices.contains(&value.into())), "{call}");
        }
    }
}

#[test]
fn every_command_has_help() {
    let project = Project::new(&[]);
    for command in registry().tools.iter().flat_map(|tool| tool.spec.commands) {
        let words: Vec<&str> = command.name.split(' ').chain(["--help"]).collect();
        assert!(project.run(&words).contains("--json"), "{}", command.name);
    }
}

fn section(tool: &Declaration) -> String {
    let spec = tool.spec;
    let effect = match spec.effect {
        Effect::Reads => "Only reads",
        Effect::Writes => "Writes Rutter's own data",
        Effect::Destroys => "May delete or overwrite",
        Effect::Runs => "Runs the project's programs",
    };
    let commands: Vec<String> = spec.commands.iter().map(|command| format!("`rutter {}`", command.name)).collect();
    let commands = if commands.is_empty() { format!("`rutter call {}`", spec.name) } else { commands.join(", ") };
    let (input, output) = (Value::from((**tool.input_schema()).clone()), Value::from((**tool.output_schema()).clone()));
    format!(
        "\n## `{}`\n\n{}\n\nToolset `{}`. {effect}. On the command line: {commands}.\n\n\
         | Argument | Type | Default | Meaning |\n|---|---|---|---|\n{}\nResult: {}.\n",
        spec.name,
        spec.description,
        spec.toolset.name(),
        argument_rows(&input, ""),
        result_fields(&output),
    )
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn argument_rows(schema: &Value, prefix: &str) -> String {
    let row = |(name, property): (&String, &Value)| {
        let default = match &property["default"] {
            _ if schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name)) => "required".into(),
            Value::Null => String::new(),
            default => format!("`{}`", default.to_string().trim_matches('"')),
        };
        let meaning = property["description"].as_str().unwrap_or_default().replace('|', "\\|");
        let inner = argument_rows(property, &format!("{prefix}{name}."))
            + &argument_rows(&property["items"], &format!("{prefix}{name}[]."));
        format!("| `{prefix}{name}` | {} | {default} | {meaning} |\n{inner}", type_of(property))
    };
    properties(schema).map(row).collect()
}

fn type_of(property: &Value) -> String {
    match (property["enum"].as_array(), property["type"].as_str().unwrap()) {
        (Some(choices), _) => choices.iter().map(|it| it.to_string().replace('"', "`")).collect::<Vec<_>>().join(", "),
        (None, "array") => format!("list of {}", type_of(&property["items"])),
        (None, name) => name.into(),
    }
}

fn result_fields(schema: &Value) -> String {
    let is_own =
        |(name, _): &(&String, &Value)| !["root", "complete", "indexHealth", "notices"].contains(&name.as_str());
    let field = |(name, property): (&String, &Value)| {
        let is_list = property["type"] == "array";
        let inner: Vec<&str> =
            properties(if is_list { &property["items"] } else { property }).map(|it| &**it.0).collect();
        let inner = if inner.is_empty() { String::new() } else { format!("{{{}}}", inner.join(", ")) };
        if is_list { format!("`{name}[{inner}]`") } else { format!("`{name}{inner}`") }
    };
    properties(schema).filter(is_own).map(field).collect::<Vec<_>>().join(", ")
}
