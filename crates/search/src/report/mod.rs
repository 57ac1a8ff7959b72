//! Reads a bug report, a stack trace or a tool's output as a document, whose parts are evidence of different kinds.

mod frames;
mod messages;
mod paths;
mod texts;
mod traces;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use self::frames::{Frame, FrameReader};
pub(crate) use self::messages::{Origin, origins};
pub(crate) use self::paths::files_at;
pub(crate) use self::texts::Texts;
pub(crate) use self::traces::locate;
pub use self::traces::{ProjectFrame, Step, Trace};
use crate::question::{is_function_word, is_written_like_code};
use crate::words::words;

/// With fewer plain words, and no tool's output, a text is a question or a list of names.
const FEWEST_WORDS_ON_ONE_LINE: usize = 40;
const FEWEST_WORDS: usize = 16;
/// A first line that is longer is a paragraph.
const LONGEST_TITLE: usize = 240;

/// A text, sorted into its parts.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) title: String,
    pub(crate) prose: String,
    /// Code, commands, tables and logs.
    pub(crate) code: String,
    /// What errors said.
    pub(crate) errors: Vec<String>,
    /// Each with its innermost frame first, and a cause before its effect.
    pub(crate) traces: Vec<Vec<Frame>>,
    /// Whether it is a tool's output, with hardly a word of a person's.
    pub(crate) is_output: bool,
}

impl Report {
    /// None for a question or a list of names.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let fewest = if text.contains('\n') { FEWEST_WORDS } else { FEWEST_WORDS_ON_ONE_LINE };
        let is_long = plain_words(text).nth(fewest - 1).is_some();
        if !is_long && !text.contains([':', '"', '\n']) {
            return None;
        }
        let (mut report, mut frames) = (Self::default(), FrameReader::default());
        let mut in_fence = false;
        for line in without_markup(text).lines().filter(|line| !line.trim().is_empty()) {
            if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence))
                && line.matches("```").count() < 2
            {
                in_fence = !in_fence;
                continue;
            }
            let read = frames.read(line);
            if let Some(message) = read.message {
                report.errors.push(message.into());
                report.code.extend(error_type(line).into_iter().flat_map(|name| [name, "\n"]));
            } else if !read.is_output {
                report.add_text(line, in_fence);
            }
        }
        let has_output = !report.errors.is_empty() || frames.has_output();
        report.traces = frames.finish();
        let written = plain_words(&report.title).chain(plain_words(&report.prose)).take(FEWEST_WORDS).count();
        report.is_output = has_output && written < FEWEST_WORDS;
        (has_output || is_long).then_some(report)
    }

    fn add_text(&mut self, line: &str, in_fence: bool) {
        let is_first = self.title.is_empty() && self.prose.is_empty() && self.code.is_empty() && self.errors.is_empty();
        let part = match line.trim() {
            _ if in_fence => &mut self.code,
            text if is_first && text.len() <= LONGEST_TITLE && plain_words(text).next().is_some() => &mut self.title,
            text if is_form_heading(text) => return,
            _ if is_prose(line) => &mut self.prose,
            _ => &mut self.code,
        };
        part.push_str(line);
        part.push('\n');
    }

    /// What errors said, then what the prose quotes.
    pub(crate) fn messages(&self) -> Vec<String> {
        let quoted = [&self.title, &self.prose].into_iter().flat_map(|text| quotations(text));
        self.errors.iter().cloned().chain(quoted.map(String::from)).collect()
    }

    /// What a person wrote, without code or output.
    pub fn prose(&self) -> String {
        format!("{}{}", self.title, self.prose)
    }

    /// A few lines that stand for the whole, where only a short text will do.
    pub fn summary(&self) -> String {
        const LONGEST: usize = 400;
        let mut summary = format!("{}{}\n{}", self.title, self.errors.first().map_or("", |it| it), self.prose);
        summary.truncate(summary.floor_char_boundary(LONGEST));
        summary.trim().into()
    }
}

/// Without a terminal's colours and a form's hidden hints, and with the line breaks that a JSON log escapes.
fn without_markup(text: &str) -> Cow<'_, str> {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\x1b\[[0-9;]*[A-Za-z]|(?s:<!--.*?-->)|(?<break>(?:\\r)?\\n)(?:\\t|(?<indent>  ))|\\(?<quote>\x22)")
    });
    if !text.contains(['\x1b', '\\']) && !text.contains("<!--") {
        return text.into();
    }
    MARKUP.replace_all(text, |found: &regex::Captures<'_>| match () {
        () if found.name("break").is_some() => "\n  ",
        () if found.name("quote").is_some() => "\"",
        () => "",
    })
}

fn error_type(line: &str) -> Option<&str> {
    let is_type = |word: &&str| ["Error", "Exception", "Warning"].iter().any(|end| word.ends_with(end) && word != end);
    words(line).map(|(_, word)| word).find(is_type)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// A script without spaces counts a word for every two characters.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let plain =
        text.split_whitespace().filter(|piece| !piece.is_ascii() || !is_written_like_code(piece.trim_end_matches(':')));
    let found = plain.flat_map(words).map(|(_, word)| word).filter(|word| word.starts_with(char::is_alphabetic));
    found.flat_map(|word| {
        let is_unspaced = word.starts_with(crate::words::is_unspaced);
        std::iter::repeat_n(word, if is_unspaced { word.chars().count().div_ceil(2) } else { 1 })
    })
}

/// `### Steps to reproduce` and its like are the form's words, not the reporter's.
fn is_form_heading(line: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let is_marked =
        line.starts_with("## ") || line.starts_with("###") || line.starts_with("**") && line.ends_with("**");
    is_marked && line.split_whitespace().count() <= MOST_WORDS && !line.contains('`')
}

/// For code that is not fenced.
fn is_prose(line: &str) -> bool {
    let pieces: Vec<&str> = line.split_whitespace().collect();
    let is_plain = |piece: &&&str| {
        let word = piece.trim_end_matches([',', '.', ':', '?', '!']);
        !word.is_ascii() || word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'\'')
    };
    let (plain, all) = (pieces.iter().filter(is_plain).count(), pieces.len());
    let is_sentence = line.starts_with(char::is_uppercase) && pieces.iter().any(|piece| is_function_word(piece));
    5 * plain >= 3 * all && (all > 4 || !line.is_ascii()) || 2 * plain >= all && is_sentence
}

/// What `text` gives in quotation marks, if it is several words.
pub(crate) fn quotations(text: &str) -> impl Iterator<Item = &str> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""([^"\n]*)"|“([^”\n]*)”|`([^`\n]*)`|(?:^|[ (])'([^'\n]*)'"#));
    let found = text.contains(['"', '“', '`', '\'']).then(|| QUOTED.captures_iter(text)).into_iter().flatten();
    found.map(|found| found.extract::<1>().1[0]).filter(|quoted| plain_words(quoted).count() >= 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn questions_and_lists_are_no_reports() {
        for text in [
            "how is tax rounded?",
            "Cart.add\nshop/cart.py:12\nshop/tax.py:3:7\nshop/mail.py:10-40,50-60",
            "shop/cart.py:12: why is this here",
            "where is \"no such user here\" logged",
            "Fixed a TypeError: it came from the cart",
        ] {
            assert!(Report::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_report_falls_into_its_parts() {
        let text = "Totals are wrong\n<!-- Say\nwhat happened -->\n### Steps to reproduce\nThe page says \"nothing to pay for\" \
            when I add a gift.\n```python\nfor each in the cart: pass\n```\ncart.add(gift)\n\x1b[31mKeyError: no price for it\x1b[0m";
        let report = Report::parse(text).unwrap();
        assert_eq!(report.title, "Totals are wrong\n");
        assert_eq!(report.prose, "The page says \"nothing to pay for\" when I add a gift.\n");
        assert_eq!(report.code, "for each in the cart: pass\ncart.add(gift)\nKeyError\n");
        assert_eq!(report.messages(), ["no price for it", "nothing to pay for"]);
    }
}
