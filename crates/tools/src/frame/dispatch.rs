//! The one way into a tool.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Instant;

use rutter_graph::Stopped;
use serde_json::Value;

use super::page::Cursor;
use super::{
    Call, Caller, Declaration, Effect, Error, ErrorKind, Object, Project, Result, Workspace, arguments, health, merge,
};
use crate::guard::{audit, limits, masking};
use crate::text::{Text, estimate};

/// The tokens that the notice of a mask may take.
const NOTICE_TOKENS: usize = 40;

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

impl Workspace {
    /// Runs a tool, blocking until it has answered. A panic in it is an error like any other.
    pub fn call(&self, name: &str, arguments: Object, forms: Forms, caller: &dyn Caller) -> Result<Answer> {
        self.audited(name, audit::digest(&arguments), caller, |projects| {
            limits::check_request(&arguments)?;
            let answer = self.dispatch(self.tool(name)?, arguments, forms, caller, projects)?;
            limits::check_result(&answer).map(|()| answer)
        })
    }

    /// Runs what is no tool, such as an export, on the first root. It is contained and logged as a call is.
    pub(crate) fn command<T>(
        &self,
        name: &str,
        arguments: Value,
        caller: &dyn Caller,
        work: impl FnOnce(&Call<'_>) -> Result<T>,
    ) -> Result<T> {
        self.audited(name, arguments.as_object().map(audit::digest).unwrap_or_default(), caller, |projects| {
            *projects = self.projects(None)?;
            health::other_roots(&projects.split_off(1)).inspect(|notice| log::warn!("{name}: {notice}"));
            work(&Call::new(self, &projects[0], caller))
        })
    }

    /// `work` fills the list with the projects that it runs on.
    pub(crate) fn audited<T>(
        &self,
        name: &str,
        logged: Object,
        caller: &dyn Caller,
        work: impl FnOnce(&mut Vec<Arc<Project>>) -> Result<T>,
    ) -> Result<T> {
        let (started, mut projects) = (Instant::now(), Vec::new());
        let result = contain(name, || work(&mut projects));
        projects.iter().for_each(|project| project.update_copy());
        self.audit(audit::Record {
            client: caller.name(),
            tool: name,
            arguments: logged,
            projects: &projects,
            error: result.as_ref().err(),
            duration: started.elapsed(),
        });
        match &result {
            Ok(_) => log::debug!("{name} answered in {:.1?}", started.elapsed()),
            Err(error) => log::debug!("{name} failed in {:.1?}: {error}", started.elapsed()),
        }
        result
    }

    fn dispatch(
        &self,
        tool: &Declaration,
        arguments: Object,
        forms: Forms,
        caller: &dyn Caller,
        projects: &mut Vec<Arc<Project>>,
    ) -> Result<Answer> {
        let mut arguments = arguments::normalise(tool.input_schema(), arguments::respell(&tool.spec, arguments))?;
        let mut take = |name| arguments.shift_remove(name).unwrap_or_default();
        let (root, budget, cursor) = (take("root"), take("token_budget"), take("cursor"));
        let budget = budget.as_u64().map(|tokens| tokens as usize).or(tool.spec.budget).unwrap_or(usize::MAX);
        let cursor = cursor.as_str().map(str::parse::<Cursor>).transpose()?;

        *projects = self.projects(root.as_str())?;
        let passed_over = if tool.spec.every_root { Vec::new() } else { projects.split_off(1) };
        let is_query = tool.spec.effect == Effect::Reads;
        // One limit for the whole call, however many roots it asks.
        let watch = self.watch(caller, is_query.then_some(projects[0].settings().limits.query_seconds.0));
        let run_once = |project: &Project, budget, cursor| -> Result<(Answer, bool)> {
            let call = Call::under(watch.clone(), self, project, caller).with_page(budget, cursor);
            call.note_other_roots(&passed_over);
            let masked_answer = || {
                let mut answer = answer(tool, &call, arguments.clone(), forms)?;
                let is_masked = masking::apply(&call, &arguments, &mut answer);
                Ok((answer, is_masked))
            };
            // A view may outlive the read that gave it.
            let stopped = |Stopped| Err(watch.check().err().unwrap_or_else(Error::cancelled));
            Stopped::catch(masked_answer).unwrap_or_else(stopped).map_err(|error| call.explain(error))
        };
        let run = |project: &Project, budget: usize, cursor| {
            let (answer, is_masked) = run_once(project, budget, cursor)?;
            // Masks and their notice can push a full answer over its budget. Cutting it would lose its cursor.
            match if is_masked && is_query { estimate(&answer.text).saturating_sub(budget) } else { 0 } {
                0 => Ok(answer),
                over => Ok(run_once(project, budget.saturating_sub(over.max(NOTICE_TOKENS)), cursor)?.0),
            }
        };
        match (&projects[..], cursor) {
            (_, Some(cursor)) => {
                let project = projects.get(cursor.root).ok_or_else(Cursor::foreign)?;
                run(project, budget, cursor)
            }
            ([project], None) => run(project, budget, Cursor::default()),
            (several, None) => {
                let share = budget / several.len();
                let each =
                    several.iter().enumerate().map(|(root, project)| run(project, share, Cursor { root, skip: 0 }));
                combine(several.iter().map(|project| project.name()).zip(each))
            }
        }
    }
}

fn answer(tool: &Declaration, call: &Call<'_>, arguments: Object, forms: Forms) -> Result<Answer> {
    call.check_cancelled()?;
    let output = (tool.run)(call, arguments)?;
    let envelope = call.envelope();
    let mut text = Text::within(call.token_budget());
    envelope.render(&mut text);
    output.render(&mut text);
    let json = match forms {
        Forms::Text => None,
        Forms::TextAndJson => {
            let mut json = Object::new();
            for mut part in [serde_json::to_value(&envelope)?, output.to_json()?] {
                drop_nulls(&mut part);
                json.append(part.as_object_mut().ok_or_else(|| Error::failed("a result must be an object"))?);
            }
            Some(json)
        }
    };
    Ok(Answer { text: text.finish(), json, passed: output.passed() })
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

/// One root's failure, such as not having the symbol, is only a remark while another root answers.
fn combine(results: impl Iterator<Item = (String, Result<Answer>)>) -> Result<Answer> {
    let (mut answers, mut failures) = (Vec::new(), Vec::new());
    for (root, result) in results {
        match result {
            Ok(answer) => answers.push(answer),
            Err(error) if error.kind() == ErrorKind::Failed => failures.push(format!("in {root}: {error}")),
            Err(error) => return Err(error),
        }
    }
    if answers.is_empty() { Err(Error::failed(failures.join("\n"))) } else { Ok(merge::merge(answers, failures)) }
}

pub(crate) fn contain<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        if payload.is::<Stopped>() {
            return Err(Error::cancelled());
        }
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let cause = cause.unwrap_or("no message");
        Err(Error::failed(format!(
            "{name} met a bug in Rutter ({cause}). Other calls are unaffected; please report it, with server.log"
        )))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_cause() {
        let error = contain::<()>("code_trace", || panic!("index {} is out of range", 7)).unwrap_err();
        assert!(error.to_string().starts_with("code_trace met a bug in Rutter (index 7 is out of range)"));
    }
}
