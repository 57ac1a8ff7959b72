//! The commands that tools declare, with flags made from their schemas.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use rutter_tools::registry;
use rutter_workspace::{Declaration, Error, Forms, Object, Result};
use serde_json::Value;

use super::{forms, json_flag, last_word, root_flag, script, with_workspace};

type Declared = (&'static Declaration, &'static rutter_workspace::Command);

fn declared() -> impl Iterator<Item = Declared> {
    registry().tools.iter().flat_map(|tool| tool.spec.commands.iter().map(move |command| (tool, command)))
}

/// The arguments that the user may give.
fn properties((tool, command): Declared) -> impl Iterator<Item = (&'static str, &'static Value)> {
    let all = tool.input_schema().get("properties").and_then(Value::as_object).into_iter().flatten();
    let is_free = |name: &str| name != "root" && command.preset.iter().all(|(preset, _)| *preset != name);
    all.map(|(name, property)| (name.as_str(), property)).filter(move |(name, _)| is_free(name))
}

pub(super) fn commands() -> impl Iterator<Item = (&'static str, Command)> {
    declared().map(|(tool, command)| {
        let required = tool.input_schema().get("required").and_then(Value::as_array);
        let arguments = properties((tool, command)).map(|(name, property)| {
            let position = command.positional.iter().position(|positional| *positional == name);
            let argument = match position {
                // The last takes the remaining words, so that a question needs no quotes.
                Some(at) if at + 1 == command.positional.len() => Arg::new(name).index(at + 1).num_args(1..),
                Some(at) => Arg::new(name).index(at + 1),
                None => with_aliases(flag(name, property), tool, name).hide(is_for_another((tool, command), name)),
            };
            describe(argument, name, property)
                .required(required.is_some_and(|required| required.contains(&name.into())))
        });
        (
            command.name,
            Command::new(last_word(command.name))
                .about(command.about)
                .args(arguments)
                .args(choices((tool, command)).map(|(letter, _, meant)| shorthand(letter, meant)))
                .arg(root_flag())
                .arg(json_flag()),
        )
    })
}

fn is_for_another((tool, command): Declared, argument: &str) -> bool {
    let is_another = |owner: &str| command.preset.iter().any(|&(_, chosen)| chosen != owner);
    tool.spec.only_for.iter().any(|&(name, owner)| name == argument && is_another(owner))
}

/// The aliases that stand for one value of an argument, as `-w` does for `mode=word`: letter, name and meaning.
fn choices((tool, _): Declared) -> impl Iterator<Item = (char, &'static str, &'static str)> {
    let choices = tool.spec.aliases.iter().filter(|(_, meant)| meant.contains('='));
    choices.filter_map(|&(alias, meant)| Some((letter(alias)?, alias, meant)))
}

fn letter(alias: &str) -> Option<char> {
    alias.strip_prefix('-')?.chars().next()
}

fn shorthand(letter: char, meant: &'static str) -> Arg {
    Arg::new(meant).short(letter).action(ArgAction::SetTrue).help(format!("The same as --{meant}"))
}

fn with_aliases(mut flag: Arg, tool: &Declaration, name: &str) -> Arg {
    for &(alias, _) in tool.spec.aliases.iter().filter(|&&(_, meant)| meant == name) {
        flag = match letter(alias) {
            Some(letter) => flag.short(letter),
            None => flag.alias(alias.replace('_', "-")),
        };
    }
    if tool.spec.lists.contains(&name) { flag.action(ArgAction::Append) } else { flag }
}

fn flag(name: &'static str, property: &Value) -> Arg {
    let flag = Arg::new(name).long(name.replace('_', "-"));
    let flag = if name.contains('_') { flag.alias(name) } else { flag };
    match property["type"].as_str() {
        Some("boolean") => flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL"),
        Some("array") => flag.action(ArgAction::Append),
        Some("integer" | "number") => flag.value_name("N").allow_negative_numbers(true),
        Some("object") => flag.value_name("JSON"),
        _ => flag,
    }
}

fn describe(mut argument: Arg, name: &str, property: &Value) -> Arg {
    let mut help = property["description"].as_str().unwrap_or_default().trim_end_matches('.').to_owned();
    match &property["default"] {
        Value::Null | Value::Bool(false) => {}
        default => help += &format!(" [default: {}]", default.to_string().trim_matches('"')),
    }
    if let Some(choices) = property["enum"].as_array() {
        let choices = choices.iter().filter_map(Value::as_str).map(str::to_owned);
        argument = argument.value_parser(PossibleValuesParser::new(choices)).ignore_case(true);
    }
    if argument.get_value_names().is_none() {
        argument = argument.value_name(name.to_uppercase());
    }
    argument.help(help)
}

/// Values go to the tool as text, which the dispatcher reads as it does a host's.
pub(super) fn run(name: &str, matches: &ArgMatches) -> Result<()> {
    let found = declared().find(|(_, command)| command.name == name);
    let (tool, command) = found.ok_or_else(|| Error::usage(format!("no command {name:?}")))?;
    let mut arguments: Object = command.preset.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    for (name, property) in properties((tool, command)) {
        let Some(words) = matches.get_many::<String>(name) else { continue };
        let words: Vec<&str> = words.map(String::as_str).collect();
        let is_list =
            property["type"] == "array" || tool.spec.lists.contains(&name) && !command.positional.contains(&name);
        arguments.insert(name.into(), if is_list && words.len() > 1 { words.into() } else { words.join(" ").into() });
    }
    let chosen = choices((tool, command)).filter(|&(.., meant)| matches.get_flag(meant));
    arguments.extend(chosen.map(|(_, alias, _)| (alias.into(), true.into())));
    with_workspace(matches, |workspace, terminal| {
        workspace.read_paths_from_shell(tool, &mut arguments);
        if script::is_asked_for(name, &arguments) && forms(matches) == Forms::Text {
            let answer = workspace.call(tool.spec.name, arguments, Forms::TextAndJson, terminal)?;
            return script::print(terminal, &answer.json.unwrap_or_default().into());
        }
        terminal.print_answer(workspace.call(tool.spec.name, arguments, forms(matches), terminal)?, tool.spec.failure)
    })
}
