//! Rutter's hooks in Claude Code's settings. `rutter hook` answers them.

use jsonc_parser::cst::{CstArray, CstObject};
use jsonc_parser::json;

use super::{Edited, json as file};

/// Each event, what it must match, and the word after `rutter hook`.
const HOOKS: &[(&str, &str, &str)] = &[
    ("SessionStart", "startup|clear|compact", "session"),
    ("PostToolUse", "Grep|Bash", "grep"),
    ("PostToolUse", "Edit|MultiEdit|Write", "edit"),
];

pub(super) fn with(text: &str, program: &str) -> Edited {
    file::edit(text, |top| {
        let events = file::object(top, "hooks")?;
        for &(event, matcher, word) in HOOKS {
            let groups = events.array_value_or_create(event).ok_or_else(|| format!("its `{event}` is not a list"))?;
            let command = format!("{}{}", quoted(program), ending(word));
            match ours(&groups, word).first() {
                Some((_, hook)) => file::set_text(hook, "command", &command),
                None => {
                    let hook = json!({"type": "command", "command": command, "timeout": 5});
                    groups.append(json!({"matcher": matcher, "hooks": [hook]}));
                }
            }
        }
        Ok(())
    })
}

pub(super) fn without(text: &str) -> Edited {
    file::reduce(text, |top| {
        let Some(events) = top.object_value("hooks") else { return };
        for &(event, _, word) in HOOKS {
            for (group, hook) in events.array_value(event).map(|groups| ours(&groups, word)).unwrap_or_default() {
                hook.remove();
                if objects(group.array_value("hooks")).is_empty() {
                    group.remove();
                }
                file::remove_if_empty(&events, event);
                file::remove_if_empty(top, "hooks");
            }
        }
    })
}

/// With `|| true`, not even a program that has since been deleted fails the host.
fn ending(word: &str) -> String {
    format!(" hook {word} || true # rutter")
}

/// For the POSIX shell in which hooks run, on Windows too.
fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Each of Rutter's hooks, after the group that holds it.
fn ours(groups: &CstArray, word: &str) -> Vec<(CstObject, CstObject)> {
    let is_ours = |hook: &CstObject| file::words(hook, "command").iter().any(|it| it.ends_with(&ending(word)));
    let mut found = Vec::new();
    for group in objects(Some(groups.clone())) {
        let hooks = objects(group.array_value("hooks"));
        found.extend(hooks.into_iter().filter(is_ours).map(|hook| (group.clone(), hook)));
    }
    found
}

fn objects(list: Option<CstArray>) -> Vec<CstObject> {
    list.iter().flat_map(CstArray::elements).filter_map(|node| node.as_object()).collect()
}
