//! What one edit of one file, which a host's own tool has just made, newly leaves wrong.

use std::sync::Arc;

use rutter_repo::RepoPath;
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Result, Workspace};
use serde_json::json;

use crate::{Diff, Problem, Sides, require_complete};

const MOST_BROKEN: usize = 10;
const MOST_TO_CHECK: usize = 5;

/// What the host tells of a file's text before the edit.
pub enum Earlier {
    Absent,
    Text(String),
    /// Each piece of text that was replaced, and what took its place, in order.
    Replaced(Vec<(String, String)>),
    Unknown,
}

/// None if the edit breaks nothing, and leaves nothing in doubt.
pub fn report_edit(workspace: &Workspace, path: &str, earlier: &Earlier) -> Result<Option<String>> {
    workspace.command("hook", json!({"file": path}), &(), |call| {
        let path = call.project().root().relative(path)?;
        call.read(|view| {
            require_complete(view)?;
            let Some(new) = view.file(path.as_str()).and_then(|file| call.text(view, file)) else { return Ok(None) };
            let old = text_before(call, &path, &new, earlier)?;
            let sides = Sides::of_texts(call, view, &[(path.clone(), old, Some(new.into()))])?;
            Ok(render(sides.compare().problems(call)))
        })
    })
}

/// Where the host does not tell enough, it is the text that was last committed.
fn text_before(call: &Call<'_>, path: &RepoPath, new: &str, earlier: &Earlier) -> Result<Option<Arc<str>>> {
    let told = match earlier {
        Earlier::Absent => return Ok(None),
        Earlier::Text(text) => call.decode(path, text.clone().into_bytes()).ok(),
        Earlier::Replaced(edits) => edits.iter().rev().try_fold(new.to_owned(), |text, (old, new)| {
            (!new.is_empty() && text.contains(new)).then(|| text.replace(new, old))
        }),
        Earlier::Unknown => None,
    };
    if let Some(text) = told {
        return Ok(Some(text.into()));
    }
    let changed = Diff::read(call, None)?.files.into_iter().find(|file| file.path == *path);
    Ok(changed.map_or_else(|| Some(new.into()), |file| file.old.shared().cloned()))
}

fn render(problems: Vec<Problem>) -> Option<String> {
    problems.first()?;
    let (broken, to_check): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_broken);
    let mut text = Text::within(usize::MAX);
    for (problems, state, most) in [(broken, "broken", MOST_BROKEN), (to_check, "to check", MOST_TO_CHECK)] {
        if !problems.is_empty() {
            say!(text, "Rutter: this edit leaves {} {state}:", counted(problems.len(), "use"));
        }
        problems.iter().take(most).for_each(|problem| problem.render(&mut text));
        if problems.len() > most {
            say!(text, "[{} more; code_changes lists them]", problems.len() - most);
        }
    }
    Some(text.finish())
}
