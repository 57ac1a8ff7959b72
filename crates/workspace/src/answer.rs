//! From the results of a call's roots to its text and its JSON.

use serde_json::Value;

use crate::guard::masking;
use crate::health::Envelope;
use crate::text::Text;
use crate::tool::{MergeOutputs, Output};
use crate::{Call, Declaration, Error, Merge, Object, Result, elsewhere};

/// The forms in which a result is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forms {
    Text,
    TextAndJson,
}

/// A tool's result. Each form is complete by itself.
#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub json: Option<Object>,
    /// False if the tool checks something and found it wanting.
    pub passed: bool,
}

/// What a tool gave for one root.
pub(crate) struct RootAnswer {
    root: String,
    envelope: Envelope,
    output: Box<dyn Output>,
    pub(crate) text: String,
    pub(crate) is_masked: bool,
}

impl RootAnswer {
    /// Whether it was worked out with another root's files in view.
    pub(crate) fn covers(&self, other: &crate::Project) -> bool {
        self.envelope.joined.iter().any(|root| root.place == other.name())
    }

    pub(crate) fn of(tool: &Declaration, call: &Call<'_>, arguments: Object) -> Result<Self> {
        call.check_cancelled()?;
        let output = (tool.run)(call, arguments)?;
        let (mut envelope, mut text) = (call.envelope(), Text::within(call.token_budget()));
        envelope.render(&mut text);
        output.render(&mut text);
        let mut text = elsewhere::plain_paths(text.finish(), &envelope.joined);
        if let Some(notice) = call.encoding_notice(&text) {
            text = format!("{text}\n{notice}");
            envelope.notices.push(notice);
        }
        let notice = masking::mask_text(call, &mut text);
        let is_masked = notice.is_some();
        envelope.notices.extend(notice);
        Ok(Self { root: call.project().name(), envelope, output, text, is_masked })
    }
}

impl Answer {
    /// `merge` is present if several roots were asked. `failures` are of those that gave no answer.
    pub(crate) fn join(
        answers: Vec<(Call<'_>, RootAnswer)>,
        failures: Vec<String>,
        merge: Option<MergeOutputs>,
        arguments: &Object,
        forms: Forms,
    ) -> Result<Self> {
        let (calls, answers): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
        let sections = answers.iter().map(|answer| &answer.text).chain(&failures);
        let text = sections.map(String::as_str).collect::<Vec<_>>().join("\n");
        let Some(first) = answers.first() else { return Err(Error::failed(text)) };
        let passed = answers.iter().all(|answer| answer.output.passed());
        let joined = Vec::from_iter(answers.iter().map(|answer| (answer.root.clone(), answer.envelope.joined.clone())));
        let mut json = match (forms, merge) {
            (Forms::Text, _) => return Ok(Self { text, json: None, passed }),
            (Forms::TextAndJson, None) => to_json(&first.envelope, &*first.output)?,
            (Forms::TextAndJson, Some(merge)) => merged_json(answers, failures, merge)?,
        };
        if joined.iter().any(|(_, others)| !others.is_empty()) {
            json.values_mut().for_each(|value| elsewhere::assign_rows(value, &joined[0].0, &joined));
        }
        masking::mask_json(&calls, arguments, &mut json);
        Ok(Self { text, json: Some(json), passed })
    }
}

fn merged_json(answers: Vec<RootAnswer>, failures: Vec<String>, merge: MergeOutputs) -> Result<Object> {
    let roots: Vec<String> = answers.iter().map(|answer| answer.root.clone()).collect();
    let (mut envelopes, mut outputs, mut apart) = (Vec::new(), Vec::new(), Vec::new());
    for (root, RootAnswer { envelope, output, .. }) in roots.iter().map(String::as_str).zip(answers) {
        apart.push((root, output.to_json()?));
        envelopes.push((root, envelope));
        outputs.push((root, output));
    }
    let mut envelope = Envelope::merge(envelopes);
    envelope.notices.extend(failures);
    let mut json = to_json(&envelope, &*merge(outputs))?;
    name_roots_of_rows(&mut json, &apart);
    Ok(json)
}

/// A merged list holds each root's rows in turn, so their numbers tell whose each is.
fn name_roots_of_rows(merged: &mut Object, apart: &[(&str, Value)]) {
    for (key, value) in merged {
        let Value::Array(rows) = value else { continue };
        let length = |result: &Value| result[key.as_str()].as_array().map_or(0, Vec::len);
        let roots = apart.iter().flat_map(|(root, result)| std::iter::repeat_n(*root, length(result)));
        for (row, root) in rows.iter_mut().filter_map(Value::as_object_mut).zip(roots) {
            row.entry("root").or_insert_with(|| root.into());
        }
    }
}

fn to_json(envelope: &Envelope, output: &dyn Output) -> Result<Object> {
    let mut json = Object::new();
    for mut part in [serde_json::to_value(envelope)?, output.to_json()?] {
        drop_nulls(&mut part);
        json.append(part.as_object_mut().ok_or_else(|| Error::failed("a result must be an object"))?);
    }
    Ok(json)
}

/// The schemas allow no null: a field with no value is absent.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
