//! Refusing an edit that breaks a file's syntax. Faults that were there before do not count.

use rutter_syntax::{Language, Level};

const OVERRIDE: &str = "Mend it or, if the parser is wrong, pass allow_syntax_errors=true";

pub(crate) fn check(name: &str, language: Option<&Language>, old: Option<&str>, new: &str) -> Result<(), String> {
    let fault = match name.rsplit_once('.') {
        // Many files of this name are really JSON with comments, so only one that was strict must stay so.
        Some((_, "json")) => old.filter(|old| json_fault(old).is_none()).and_then(|_| json_fault(new)),
        Some((_, "toml")) => toml_fault(new).filter(|_| old.and_then(toml_fault).is_none()),
        // Prose has no wrong syntax, and other settings are often templates.
        _ => language
            .filter(|language| language.level != Level::Manifest)
            .and_then(|language| new_gap(language, old.unwrap_or_default(), new)),
    };
    fault.map_or(Ok(()), |fault| Err(format!("the edit would add a syntax error, {fault}. {OVERRIDE}")))
}

fn json_fault(text: &str) -> Option<String> {
    serde_json::from_str::<serde_json::Value>(text).err().map(|error| error.to_string())
}

fn toml_fault(text: &str) -> Option<String> {
    let error = toml::from_str::<toml::Table>(text).err()?;
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    Some(format!("{} at line {}", error.message(), before.matches('\n').count() + 1))
}

fn new_gap(language: &Language, old: &str, new: &str) -> Option<String> {
    let gaps = |text: &str| rutter_syntax::extract(language, text).facts().gaps.to_vec();
    let after = Some(gaps(new)).filter(|gaps| !gaps.is_empty())?;
    let before = Some(gaps(old)).filter(|gaps| gaps.len() < after.len())?;
    let line = |text: &str, number: u32| text.lines().nth(number.saturating_sub(1) as usize).map(str::to_owned);
    let known: Vec<_> = before.iter().map(|gap| line(old, gap.start_line)).collect();
    let gap = after.iter().find(|gap| !known.contains(&line(new, gap.start_line))).or(after.last())?;
    Some(format!("{} at line {}", gap.kind().as_str(), gap.start_line))
}
