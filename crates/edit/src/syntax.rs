//! Refusing an edit that surely breaks a file's syntax. Faults that were there before do not count.

use rutter_syntax::Language;

const OVERRIDE: &str = "Mend it or, if it is meant, pass allow_syntax_errors=true";

pub(crate) fn check(path: &str, language: Option<&Language>, old: Option<&str>, new: &str) -> Result<(), String> {
    let errors = rutter_syntax::errors::new_errors(path, language, old.as_slice(), new);
    let Some(error) = errors.into_iter().find(|error| error.is_certain) else { return Ok(()) };
    let line = new.bytes().take(error.offset).filter(|&byte| byte == b'\n').count() + 1;
    Err(format!("the edit would add a syntax error at line {line}: {}. {OVERRIDE}", error.cause))
}
