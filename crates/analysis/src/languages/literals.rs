//! Which of the languages' own types a literal has.

use rutter_model::LiteralKind;

use super::Rules;

const BOOLS: &[&str] = &["bool", "boolean", "Boolean"];
const FLOATS: &[&str] = &["double", "Double", "f32", "f64", "float32", "float64"];
const INTEGERS: &[&str] =
    &["int", "Int", "long", "int32", "int64", "uint", "uint32", "uint64", "i32", "i64", "isize", "u32", "u64", "usize"];
/// These take a number however it is written, or the language does not check.
const NUMBERS: &[&str] = &["number", "float"];

impl Rules {
    /// Whether a literal, written as `text`, is of one of `types`. None if that is not plain.
    pub(crate) fn takes_literal(&self, types: &[&str], kind: LiteralKind, text: &str) -> Option<bool> {
        self.text_types.first()?;
        let is_whole = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_decimal = !is_whole && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        // A character is a number in some languages.
        let is_text = text.starts_with('"') || text.starts_with('\'') && !self.has_characters;
        let texts = [self.text_types];
        let (takes, related): (&[&[&str]], &[&[&str]]) = match kind {
            LiteralKind::String if is_text => (&texts, &[]),
            LiteralKind::Bool => (&[BOOLS], &[]),
            LiteralKind::Number if is_whole => (&[INTEGERS, NUMBERS], &[FLOATS]),
            LiteralKind::Number if is_decimal => (&[FLOATS], &[INTEGERS, NUMBERS]),
            _ => return None,
        };
        let is_among = |sets: &[&[&str]], name: &str| sets.iter().any(|set| set.contains(&name));
        if types.iter().any(|name| is_among(takes, name)) {
            return Some(true);
        }
        let known = [self.text_types, BOOLS, FLOATS, INTEGERS, NUMBERS, &["null"]];
        types.iter().all(|name| is_among(&known, name) && !is_among(related, name)).then_some(false)
    }
}
