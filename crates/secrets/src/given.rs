//! The ways in which code, settings, commands and sentences give a value to a name.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::cursor::Cursor;
use crate::names::{self, NameKind, STEMS};
use crate::values::{self, Place, ValueShape};
use crate::words::{is_among, words};
use crate::{MARKER, Secret};

/// These bound what is read for each name, which keeps the time linear.
const LONGEST_NAME: usize = 80;
const LONGEST_JUDGED: usize = 256;
const LONGEST_LITERAL: usize = 16 << 10;
const MOST_ESCAPES: usize = 4;

const QUOTES: &[&str] = &["\"\"\"", "'''", "\\\\\\\"", "\\\"", "\\'", "&quot;", "\"", "'", "`"];
const ASSIGNMENTS: &[&str] = &[":=", "=>", "?=", "||=", "??=", "<-", "=", ":"];
/// Only a quoted literal counts after these.
const COMPARISONS_AND_FALLBACKS: &[&str] = &["===", "!==", "==", "!=", "||", "??", "?:", "or ", ".equals("];

const VALUE_TAGS: &[&str] = &["<string>", "<value>", "<param-value>"];

/// These make a value of their argument. Any other function may look one up by it.
const CONVERSIONS: &str =
    "arrayof box buffer byte bytes cow encode encoding from of password secret sensitive some str string";

pub(crate) fn find(text: &str, is_settings: bool) -> Vec<Secret> {
    static FINDER: LazyLock<AhoCorasick> =
        LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(STEMS).expect("they are few"));
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (mut found, mut read_to) = (Vec::new(), 0);
    for stem in FINDER.find_iter(text) {
        if stem.start() < read_to {
            continue;
        }
        let start =
            stem.start() - text.as_bytes()[read_to..stem.start()].iter().rev().take_while(|it| is_in_name(it)).count();
        read_to = stem.end() + text.as_bytes()[stem.end()..].iter().take_while(|it| is_in_name(it)).count();
        let (before, name) =
            (&text[text.ceil_char_boundary(start.saturating_sub(LONGEST_NAME))..start], &text[start..read_to]);
        let Some(holds) = (name.len() <= LONGEST_NAME).then(|| names::holds(name)).flatten() else { continue };
        // The last part of `jwt.secret.key` says less than the last two.
        let owner =
            before.strip_suffix('.').and_then(|path| words(path).last()).filter(|_| holds == NameKind::MaybeKey);
        let Some(holds) = owner.map_or(Some(holds), |owner| names::holds(&format!("{owner}_{name}"))) else { continue };
        let secret = Name { before, name, holds, is_settings }.value(Cursor { text, at: read_to });
        if let Some(secret) = secret.filter(|_| !before.ends_with(MARKER)) {
            read_to = read_to.max(secret.range.end);
            found.push(secret);
        }
    }
    found
}

struct Name<'t> {
    /// The little that is read of the text before it.
    before: &'t str,
    name: &'t str,
    holds: NameKind,
    is_settings: bool,
}

impl Name<'_> {
    /// `after` stands at the end of the name.
    fn value(&self, after: Cursor<'_>) -> Option<Secret> {
        let closed = after.any(QUOTES).or(after.any(&["**"]));
        let (is_quoted, rest) = (closed.is_some(), closed.unwrap_or(after));
        let rest = rest.maybe(&["]", ")"]);
        (self.assigned(rest, is_quoted))
            .or_else(|| self.declared(rest))
            .or_else(|| self.passed(after, rest, is_quoted))
            .or_else(|| self.in_markup(rest, is_quoted))
            .or_else(|| self.in_record(after))
            .or_else(|| self.followed(rest).filter(|_| !is_quoted))
            .or_else(|| self.later_in_line(rest))
    }

    /// `name = value`, `name: value`, `${NAME:-value}`, `name == "value"`, `name || "value"`
    fn assigned(&self, rest: Cursor<'_>, is_quoted: bool) -> Option<Secret> {
        let sign = rest.spaces();
        if let Some(value) = sign.any(COMPARISONS_AND_FALLBACKS).filter(|_| sign.any(&["||=", "??="]).is_none()) {
            return self.quoted(value.blanks(), Place::Beside);
        }
        let value = sign.any(ASSIGNMENTS).filter(|_| !sign.starts_with("::"))?;
        if self.before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.').ends_with("${") {
            return self.bare(value.maybe(&["-"]), Place::Beside);
        }
        // In `ok ? "pass" : "fail"` neither is the other's value.
        if is_quoted && self.before.trim_end_matches(['"', '\'', ' ']).ends_with('?') {
            return None;
        }
        let value = value.maybe(&["** "]);
        let is_tight = sign.at == rest.at && value.spaces().at == value.at && sign.starts_with("=");
        let is_variable = !self.name.contains(char::is_lowercase) && !self.before.ends_with(['(', '.']);
        // In `"host=db password=…"` only a space comes between the pairs, as it never does between arguments.
        let last_word = self.before.strip_suffix(' ').and_then(|before| before.rsplit(' ').next());
        let follows_pair = last_word.is_some_and(|word| word.contains('=') && word.ends_with(char::is_alphanumeric));
        let is_parameter =
            follows_pair || self.before.ends_with(['?', '&', ';', '"', '\'']) || self.name.starts_with('-');
        let place = match () {
            _ if self.is_settings || is_tight && is_variable => Place::Assigned,
            _ if is_tight && is_parameter => Place::Beside,
            _ => Place::Bare,
        };
        let value = value.spaces().maybe(&["!!str "]);
        // YAML's `|` and `>-` put the value on the next line.
        let block = value.any(&["|", ">"]).map(|it| it.maybe(&["-", "+"])).filter(|it| it.is_line_end());
        let below = (self.is_settings && value.is_line_end() && sign.starts_with(":")).then(|| value.blanks());
        (self.literal(value))
            .or_else(|| self.bare(block.map_or(value, Cursor::blanks), place))
            .or_else(|| self.bare(below.filter(|it| !it.line().contains([':', ' ']))?, Place::Near))
    }

    /// `name: Type = "value"`, `name string = "value"`, `name[16] = "value"`, `Name { get; } = "value"`
    fn declared(&self, rest: Cursor<'_>) -> Option<Secret> {
        let link = rest.line().split_once('=')?.0;
        let is_type = |link: &str| {
            link.split_whitespace().count() <= 4
                && link.chars().all(|c| c.is_alphanumeric() || " \t_.:&'<>[]|?*".contains(c))
                && link.contains('<') == link.contains('>')
                && (link.starts_with([':', '['])
                    || words(link).all(|word| is_among("as string str text varchar", word)))
        };
        let is_property = link.contains("{ get") && link.trim_end().ends_with('}');
        (is_type(link) || is_property).then(|| self.literal(rest.skip(link.len() + 1).spaces()))?
    }

    /// `setName("value")`, `put("name", "value")`, `fetch("NAME") { "value" }`
    fn passed(&self, after: Cursor<'_>, rest: Cursor<'_>, is_quoted: bool) -> Option<Secret> {
        if !is_quoted {
            let is_lookup =
                words(self.name).any(|word| is_among("get getpass read load fetch find ask prompt has", word));
            return self.quoted(after.any(&["("])?.blanks(), if is_lookup { Place::Near } else { Place::Beside });
        }
        let value = rest.spaces().any(&[",", "{"])?.blanks();
        let named = value.any(&["defaultValue", "default", "fallback"]).and_then(|it| it.spaces().any(&["=", ":"]));
        let opening = self.before.trim_end_matches(|c: char| c.is_alphanumeric() || "._:".contains(c));
        let callee = opening.trim_end_matches(['"', '\'', '\\']).trim_end().strip_suffix('(');
        let is_first_argument = callee.is_some_and(|callee| callee.ends_with(char::is_alphanumeric));
        // Elsewhere it may be the next name of a list.
        let is_telling = is_first_argument && (self.holds != NameKind::MaybePassword || words(self.name).count() <= 2);
        let place = if is_telling || self.name.starts_with('-') { Place::Beside } else { Place::Near };
        let secret = self.quoted(named.map_or(value, Cursor::spaces), place)?;
        (place == Place::Beside || self.holds != NameKind::MaybeKey).then_some(secret)
    }

    /// `<name>value</name>`, `<key>NAME</key><string>value</string>`, `<item name="name">value</item>`
    fn in_markup(&self, rest: Cursor<'_>, is_quoted: bool) -> Option<Secret> {
        let tag_end = || rest.line().find(['>', '<']).map(|at| rest.skip(at)).filter(|_| self.before.contains('<'));
        let attribute = self.before.trim_end_matches(|c| c != '=');
        let content = match rest.any(&["</key>", "</name>", "</param-name>"]) {
            Some(next) => next.blanks().any(VALUE_TAGS)?,
            None if is_quoted && ["name=", "key="].iter().any(|it| attribute.ends_with(it)) => {
                tag_end()?.any(&[">"])?
            }
            None if self.before.ends_with(['<', ':']) => tag_end()?.any(&[">"])?,
            None => return None,
        };
        let content = content.blanks().maybe(VALUE_TAGS).maybe(&["<![CDATA["]);
        // An element of that name holds the value. One that only has it for an attribute may hold its label.
        self.bare(content, if is_quoted { Place::Beside } else { Place::Assigned })
    }

    /// `name: NAME` beside `value: value`, in YAML, JSON, an element's attributes or Terraform.
    fn in_record(&self, after: Cursor<'_>) -> Option<Secret> {
        let field = self.before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.');
        let field = field.strip_suffix(['"', '\'', ' '])?.trim_end_matches(['"', '\'', '\\', ' ', ':', '=']);
        let label = words(field).last().filter(|word| is_among("name key variable", word))?;
        let is_same_record = |between: &str| {
            !between.contains(['}', '>'])
                && !between.contains("- ")
                && !words(between).any(|it| is_among("name key", it))
        };
        let place = if self.name.contains(char::is_lowercase) { Place::Beside } else { Place::Assigned };
        let value_after = |label: Cursor<'_>| {
            let value = label.maybe(QUOTES).spaces().any(&[":", "="])?.spaces();
            self.quoted(value, place).or_else(|| self.bare(value, if self.is_settings { place } else { Place::Bare }))
        };
        let (ahead, behind) = (after.ahead(), &field[..field.rfind(label)?]);
        let start = Cursor { at: after.at - self.name.len() - self.before.len(), ..after };
        ["value", "Value", "default"].iter().find_map(|word| {
            let later = ahead.find(word).filter(|&at| is_same_record(&ahead[..at])).map(|at| after.skip(at));
            let earlier = behind.rfind(word).filter(|&at| is_same_record(&behind[at..])).map(|at| start.skip(at));
            value_after(later.or(earlier)?.skip(word.len()))
        })
    }

    /// `NAME "value"`, `--name value`, `ENV NAME value`, `the name is value`, `| name | value |`
    fn followed(&self, rest: Cursor<'_>) -> Option<Secret> {
        let value = rest.any(&[" ", "\t"])?.spaces();
        if let Some(cell) = value.any(&["| "]) {
            return self.quoted(cell, Place::Near).or_else(|| self.bare(cell, Place::Near));
        } else if let Some(value) = value.any(&["is ", "is: ", "was ", "to "]).filter(|_| self.name != "pass") {
            return self.quoted(value, Place::Beside).or_else(|| self.bare(value, Place::Bare));
        }
        let is_command = self.name.starts_with('-') || ["ENV ", "setenv "].iter().any(|it| self.before.ends_with(it));
        let ends_line = || value.skip(value.line().split(' ').next().unwrap_or_default().len()).spaces().is_line_end();
        let place = if is_command || self.is_settings && ends_line() { Place::Beside } else { Place::Near };
        self.quoted(value, Place::Beside).or_else(|| self.bare(value, place))
    }

    /// A quoted literal, on this line or the next, and perhaps in brackets or the call that converts it.
    fn literal(&self, value: Cursor<'_>) -> Option<Secret> {
        if let Some(secret) = self.quoted(value.blanks(), Place::Assigned) {
            // The first key of a nested map is no value.
            let next = Cursor { at: secret.range.end, ..value }.maybe(QUOTES);
            return (!next.starts_with(":")).then_some(secret);
        }
        let callee = value.line().split_once('(')?.0;
        let path = callee.trim_start_matches("new ");
        path.chars().all(|c| c.is_alphanumeric() || "_.:[]<>".contains(c)).then_some(())?;
        let place = match words(path).last() {
            None => Place::Beside,
            Some(_) if words(path).any(|word| is_among("get env getenv read fetch", word)) => Place::Near,
            Some(word) if is_among(CONVERSIONS, word) => Place::Beside,
            Some(_) => Place::Near,
        };
        self.quoted(value.skip(callee.len() + 1).blanks(), place)
    }

    /// `name = env.OTHER || "value"`, `name = Field(default="value")`, `strcpy(name, "value")`
    fn later_in_line(&self, rest: Cursor<'_>) -> Option<Secret> {
        let line = rest.line().split(';').next()?;
        let is_list = rest.spaces().any(&["=", ":"]).is_some_and(|value| value.spaces().starts_with("["));
        (self.holds != NameKind::MaybeKey || is_list).then_some(())?;
        line.match_indices(['"', '\'', '`']).step_by(2).take(3).find_map(|(at, _)| {
            let lead = line[..at].trim_end();
            let is_default =
                ["||", "??", "?:", " or", "default=", "_or(", "|_|", "orElse("].iter().any(|it| lead.ends_with(it))
                    || lead.ends_with(',') && lead.to_ascii_lowercase().contains("env");
            // In `id: "…"` it has a name of its own.
            let label = lead.strip_suffix(['=', ':']).map(|label| label.trim_end_matches([' ', '"', '\'']));
            let is_anothers =
                label.is_some_and(|label| label.ends_with(char::is_alphanumeric) && !lead.contains(" ? "));
            self.quoted(rest.skip(at), if is_default { Place::Beside } else { Place::Near })
                .filter(|_| is_default || !is_anothers)
        })
    }

    fn quoted(&self, value: Cursor<'_>, place: Place) -> Option<Secret> {
        let opening = value.maybe(&["r#", "rb", "br", "u8", "b", "r", "u", "f", "L", "N", "@", "$"]);
        let (start, closing) = match opening.any(QUOTES) {
            Some(start) => (start, &opening.text[opening.at..start.at]),
            None => (value.any(&["[["])?, "]]"),
        };
        let ahead = start.ahead_by(LONGEST_LITERAL);
        let mut ends = memchr::memchr2_iter(closing.as_bytes()[0], b'\n', ahead.as_bytes()).take(MOST_ESCAPES);
        let is_closing = |at: usize| ahead[at..].starts_with(closing) && !ahead[..at].ends_with('\\');
        let length = ends.find(|&at| is_closing(at) || ahead[at..].starts_with('\n')).filter(|&at| is_closing(at))?;
        self.secret(start.text, start.at..start.at + length, place)
    }

    fn bare(&self, value: Cursor<'_>, mut place: Place) -> Option<Secret> {
        let is_end = |c: char| c.is_whitespace() || "\"'`\\<".contains(c);
        let word = value.ahead_by(LONGEST_JUDGED).split(is_end).next()?;
        // It ends at the next argument or parameter, and with its sentence.
        let starts_another = |at: usize| match word.as_bytes()[at] {
            b'&' => word[at..].contains('='),
            _ => place < Place::Assigned || word[at..].contains('=') || value.skip(word.len()).starts_with(" "),
        };
        let cut = word.match_indices([',', ';', '&']).map(|(at, _)| at).find(|&at| starts_another(at));
        let own = word[..cut.unwrap_or(word.len())].trim_end_matches(['.', ',', ';', ':', ')', ']', '}']);
        let after = value.skip(own.len());
        let is_call = own.contains('(') && value.skip(word.len()).any(QUOTES).is_some();
        let is_variable = own.starts_with(['$', '*', '&', '!']) && own[1..].starts_with(char::is_alphanumeric);
        let is_interpolated = own.trim_start_matches('#').starts_with('{');
        if is_call || (is_variable || is_interpolated) && own.len() < 32 {
            return None;
        }
        if place == Place::Assigned && !after.maybe(QUOTES).spaces().is_line_end() && !after.starts_with("<") {
            // More follows, so it may be an argument in code, or the first word of a label.
            place = if after.any(&[",", ")"]).is_some() { Place::Bare } else { Place::Beside };
        }
        // In a call or a statement, only what no variable would be called counts.
        let is_in_code = after.any(&[",", ")", ";"]).is_some() && !value.text[..value.at].ends_with("is ");
        let is_assigned = value.text[..value.at].ends_with(" = ") && own.bytes().filter(u8::is_ascii_digit).count() < 3;
        if place == Place::Bare && values::is_identifier(own) && (is_in_code || is_assigned) {
            place = Place::Near;
        }
        let mut secret = self.secret(value.text, value.at..after.at, place)?;
        if word.len() >= LONGEST_JUDGED - 4 && cut.is_none() {
            secret.range.end += after.rest().find(is_end).unwrap_or(after.rest().len());
        }
        Some(secret)
    }

    fn secret(&self, text: &str, range: Range<usize>, place: Place) -> Option<Secret> {
        let value = &text[range.start..text.floor_char_boundary(range.end.min(range.start + LONGEST_JUDGED))];
        // A constant may only spell its own name.
        let letters = |text: &str| text.to_ascii_lowercase().replace(['_', '-', '.'], "");
        let value_shape =
            values::judge(value, self.holds, place).filter(|_| !letters(self.name).contains(&letters(value)))?;
        // A record's key is as often an id as anything else is.
        if self.name == "key" && value.len() == 36 && value.matches('-').count() == 4 {
            return None;
        }
        let is_password = matches!(self.holds, NameKind::Password | NameKind::MaybePassword);
        Some(Secret {
            range,
            kind: if is_password { "password" } else { "secret" },
            is_plain: value_shape == ValueShape::Plain,
        })
    }
}
