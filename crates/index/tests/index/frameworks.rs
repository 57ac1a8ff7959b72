//! What each framework adds to the small projects in `frameworks/cases`.
//!
//! A project's last block, fenced as `graph`, lists each derived definition, each derived reference, and each call that
//! leads into the project or may. `UPDATE_EXPECT=1` writes it anew: read what changed before you keep it.

use std::fmt::Write;
use std::{env, fs};

use rutter_graph::{Site, View};
use rutter_model::{DefRef, Expr, Outcome, RefId, Role};

use crate::cases::{FRAMEWORKS, cases};
use crate::project::{Project, difference, view};

const FENCE: &str = "```graph\n";

fn graph(view: &View) -> String {
    let mut out = String::new();
    for file in view.files().filter(|&file| view.kind(file).has_facts()) {
        let (facts, mut rows) = (view.facts(file), Vec::new());
        let name = |it: DefRef| match it.def.get().map(|def| view.facts(it.file).qualified_name(def)) {
            Some(name) if it.file == file => name,
            Some(name) => format!("{}#{name}", view.path(it.file)),
            None => view.path(it.file).to_owned(),
        };
        for id in facts.derived_def_ids() {
            let (def, own) = (facts.def(id), facts.qualified_name(id));
            let signature = facts.str(def.signature);
            let shown = if signature.starts_with(&own) { signature.to_owned() } else { format!("{own}: {signature}") };
            rows.push((def.line, format!("{} {shown} ({})", def.kind().as_str(), facts.str(def.framework))));
        }
        for (id, reference) in (0..).map(RefId).zip(facts.refs()) {
            let (site, framework) = (Site { file, reference: id }, facts.str(reference.framework));
            let is_global = matches!(facts.expr(reference.expr), Expr::Global(_));
            let meaning = match (view.outcome(site), view.candidates(site)) {
                _ if framework.is_empty() && reference.role() != Role::Call && !is_global => continue,
                // A step of a schema shows in what it defines.
                _ if matches!(facts.expr(reference.expr), Expr::Named { .. }) => continue,
                (Outcome::Resolved(target, _), _) => name(target),
                (Outcome::OneOf(_), candidates) => Vec::from_iter(candidates.into_iter().map(name)).join(" or "),
                (_, candidates) if !candidates.is_empty() => "?".to_owned(),
                _ if framework.is_empty() => continue,
                _ => "nothing here".to_owned(),
            };
            let user = facts.caller(reference).map(|def| facts.qualified_name(def) + ": ").unwrap_or_default();
            let by = if framework.is_empty() { String::new() } else { format!(" ({framework})") };
            rows.push((reference.line, format!("{user}{} -> {meaning}{by}", facts.str(reference.name))));
        }
        rows.sort_by_key(|row| row.0);
        rows.iter().for_each(|(line, row)| writeln!(out, "{}:{line} {row}", view.path(file)).unwrap());
    }
    out
}

#[test]
fn each_project_gives_its_graph() {
    let mut faults = Vec::new();
    for case in cases(FRAMEWORKS) {
        let view = view(&Project::new(&Vec::from_iter(&case.files)).index(false));
        assert!(view.validate().is_empty(), "{}: {:?}", case.title, view.validate());
        let (found, (before, rest)) = (graph(&view), case.text.split_once(FENCE).unwrap_or((&case.text, "")));
        let expected = rest.split("```").next().unwrap();
        if found != expected && env::var_os("UPDATE_EXPECT").is_some() {
            let section = format!("{}\n\n{FENCE}{found}```\n", before.trim_end());
            fs::write(&case.path, fs::read_to_string(&case.path).unwrap().replace(&case.text, &section)).unwrap();
        } else if found != expected {
            faults.push(format!("{}\n{}", case.title, difference(&found, expected, ["got", "expected"])));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}
