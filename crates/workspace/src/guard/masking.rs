//! Secrets are masked in each file that an answer quotes, and again in the finished answer.
//!
//! Only the whole file shows that a line is part of a key, or the value of a name on the line above. Only the answer
//! holds all the rest, such as signatures and notes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Mutex;

use rustc_hash::FxHashSet;
use rutter_graph::{Damaged, PerFile, View};
use rutter_model::FileId;
use rutter_model::roots::top_of;
use rutter_repo::lock;
use rutter_secrets::{MARKER, Secret};
use serde_json::Value;

use crate::outdated::Outdated;
use crate::{Call, Object};

const MOST_LINES_NAMED: usize = 6;

/// The secrets in the files that `secrets.allow_paths` names.
#[derive(Default)]
struct InAllowedFiles(Mutex<PerFile<FxHashSet<String>>>);

/// Masks an answer's text. If anything in it is masked, it ends with a notice of that, which is also returned.
pub(crate) fn mask_text(call: &Call<'_>, text: &mut String) -> Option<String> {
    Mask::new([call]).text(text);
    notice(text).inspect(|notice| *text = format!("{text}\n{notice}"))
}

/// `calls` has one for each root in the result.
pub(crate) fn mask_json(calls: &[Call<'_>], arguments: &Object, json: &mut Object) {
    let mask = Mask::new(calls);
    for (key, value) in json {
        match (key.as_str(), value) {
            ("patches", Value::Array(patches)) => {
                patches.iter_mut().filter(|patch| !is_for_callers_code(patch, arguments)).for_each(|it| mask.json(it));
            }
            (_, value) => mask.json(value),
        }
    }
}

/// A patch must match exactly, and one for code that the caller sent tells it nothing new.
fn is_for_callers_code(patch: &Value, arguments: &Object) -> bool {
    let code = arguments.get("code").and_then(Value::as_str);
    code.zip(patch["search"].as_str()).is_some_and(|(code, search)| code.contains(search))
}

/// A file's text, made fit for quoting any part of it. Every line keeps its number.
pub fn quotable(call: &Call<'_>, path: &str, mut text: String) -> String {
    let secrets = rutter_secrets::find_in(path, &text);
    // A root's settings speak of its own files.
    let is_allowed = || top_of(path).is_empty() && call.project().settings().secrets.allowed_paths()(path);
    if !secrets.is_empty() && !is_allowed() {
        Mask::new([call]).hide(&mut text, secrets);
    }
    text
}

/// A file of which only single lines are quoted, as call sites are. Masking all of it would double such an answer's time.
pub struct SingleLines {
    path: String,
    text: String,
    /// How many lines end before each piece of the text. Counting them is far quicker than finding each.
    ended: Vec<u32>,
}

impl SingleLines {
    const PIECE: usize = 1024;

    pub fn of(call: &Call<'_>, view: &View, file: FileId) -> Option<Self> {
        let (path, text) = (view.path(file), call.searched_text(view, file)?);
        // Only a private key reaches further than a few lines.
        let text = if rutter_secrets::private_keys(&text).is_empty() { text } else { quotable(call, path, text) };
        let mut so_far = 0;
        let count = |piece: &[u8]| {
            let before = so_far;
            so_far += memchr::memchr_iter(b'\n', piece).count() as u32;
            before
        };
        Some(Self { path: path.into(), ended: text.as_bytes().chunks(Self::PIECE).map(count).collect(), text })
    }

    pub fn line(&self, call: &Call<'_>, number: u32) -> String {
        /// A value may be given to a name on another line.
        const REACH: u32 = 8;
        let first = number.saturating_sub(REACH).max(1);
        let near = &self.text[self.end_of(first - 1)..self.end_of(number.saturating_add(REACH))];
        let masked = quotable(call, &self.path, near.into());
        masked.lines().nth(number.saturating_sub(first) as usize).unwrap_or_default().into()
    }

    /// The offset after so many lines.
    fn end_of(&self, lines: u32) -> usize {
        let Some(piece) = self.ended.partition_point(|&ended| ended < lines).checked_sub(1) else { return 0 };
        let start = piece * Self::PIECE;
        let mut ends = memchr::memchr_iter(b'\n', &self.text.as_bytes()[start..]);
        ends.nth((lines - self.ended[piece] - 1) as usize).map_or(self.text.len(), |at| start + at + 1)
    }
}

fn notice(text: &str) -> Option<String> {
    if !text.contains(MARKER) {
        return None;
    }
    let masked = text.lines().filter(|line| line.contains(MARKER));
    let numbers: Option<Vec<u32>> = masked.map(|line| line.split_once('\t')?.0.trim().parse().ok()).collect();
    let which = match numbers.as_deref() {
        Some([only]) => format!("line {only}"),
        Some(few) if few.len() <= MOST_LINES_NAMED => {
            format!("lines {}", few.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
        }
        _ => "each line marked as masked".into(),
    };
    Some(format!("Not verbatim, to hide a secret: {which}."))
}

/// Hides each secret that no root of an answer allows.
struct Mask<'a>(Vec<AllowList<'a>>);

/// What one root's settings declare to be no secret.
struct AllowList<'a> {
    call: &'a Call<'a>,
    /// Sought only once something has been found.
    view: OnceCell<Option<View>>,
}

impl<'a> Mask<'a> {
    fn new<'call: 'a>(calls: impl IntoIterator<Item = &'a Call<'call>>) -> Self {
        Self(calls.into_iter().map(|call| AllowList { call, view: OnceCell::new() }).collect())
    }

    fn text(&self, text: &mut String) {
        self.hide(text, rutter_secrets::find(text));
    }

    fn hide(&self, text: &mut String, mut secrets: Vec<Secret>) {
        secrets.retain(|secret| !self.0.iter().any(|allowed| allowed.has(&text[secret.range.clone()])));
        if let Cow::Owned(masked) = rutter_secrets::mask_found(text, &secrets) {
            *text = masked;
        }
    }

    fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }
}

impl AllowList<'_> {
    fn has(&self, value: &str) -> bool {
        let settings = &self.call.project().settings().secrets;
        settings.allow_values.iter().any(|allowed| allowed == value)
            || !settings.allow_paths.is_empty() && self.is_in_allowed_file(value)
    }

    fn is_in_allowed_file(&self, value: &str) -> bool {
        let (call, project) = (self.call, self.call.project());
        let is_allowed = project.settings().secrets.allowed_paths();
        let has_it = |view: &View| {
            let secrets_in = |file| {
                let text = is_allowed(view.path(file)).then(|| call.text(view, file))??;
                let found = rutter_secrets::find_in(view.path(file), &text).into_iter();
                Some(found.map(|Secret { range, .. }| text[range].to_owned()).collect())
                    .filter(|it: &FxHashSet<_>| !it.is_empty())
            };
            let kept = project.state().get::<InAllowedFiles>();
            lock(&kept.0).get(view, || view.files().collect(), secrets_in).values().any(|values| values.contains(value))
        };
        let view = self.view.get_or_init(|| call.read(|view| Ok(view.clone())).ok());
        // In doubt, it is masked.
        view.as_ref().is_some_and(|view| matches!(Outdated::catch(|| Damaged::catch(|| has_it(view))), Ok(Ok(true))))
    }
}
