//! The one way into a tool.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Instant;

use rutter_graph::Stopped;
use serde_json::Value;

use crate::answer::RootAnswer;
use crate::guard::{audit, limits};
use crate::outdated::Outdated;
use crate::page::Cursor;
use crate::text::estimate;
use crate::{
    Answer, Call, Caller, Declaration, Effect, Error, ErrorKind, Forms, Object, Project, Result, Workspace, arguments,
    health,
};

/// The tokens that the notice of a mask may take.
const NOTICE_TOKENS: usize = 40;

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
    pub fn command<T>(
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
    pub fn audited<T>(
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
        let mut arguments =
            arguments::normalise(tool.input_schema(), arguments::resolve_aliases(&tool.spec, arguments))?;
        let mut take = |name| arguments.shift_remove(name).unwrap_or_default();
        let (root, budget, cursor) = (take("root"), take("token_budget"), take("cursor"));
        let budget = budget.as_u64().map(|tokens| tokens as usize).or(tool.spec.budget).unwrap_or(usize::MAX);
        let cursors = cursor.as_str().map(Cursor::parse_list).transpose()?;

        *projects = self.projects(root.as_str())?;
        let served = projects.len();
        for at in (0..served).filter(|_| tool.spec.follows_links && root.is_null()) {
            let linked = Call::new(self, &projects[at], caller).linked_projects(projects);
            projects.extend(linked);
        }
        let passed_over = if tool.merge.is_some() { Vec::new() } else { projects.split_off(1) };
        let cursors = cursors.unwrap_or_else(|| (0..projects.len()).map(|root| Cursor { root, skip: 0 }).collect());
        if cursors.iter().any(|cursor| cursor.root >= projects.len()) {
            return Err(Cursor::foreign());
        }
        let is_query = tool.spec.effect == Effect::Reads;
        // One limit for the whole call, however many roots it asks.
        let watch = self.watch(caller, is_query.then_some(projects[0].settings().limits.query_seconds.0));
        // A view may outlive the read that gave it.
        let stopped = || watch.check().err().unwrap_or_else(Error::cancelled);
        let run_once = |cursor: Cursor, budget| {
            let mut call = Call::under(watch.clone(), self, &projects[cursor.root], caller).with_page(budget, cursor);
            call.is_one_of_several = projects.len() > 1;
            call.note_other_roots(&passed_over);
            let found = Stopped::catch(|| RootAnswer::of(tool, &call, arguments.clone()));
            let found = found.unwrap_or_else(|Stopped| Err(stopped())).map_err(|error| call.explain(error))?;
            Ok((call, found))
        };
        let budget = budget / cursors.len();
        let run = |cursor| -> Result<(Call<'_>, RootAnswer)> {
            let (call, found) = run_once(cursor, budget)?;
            // Masks and their notice can push a full answer over its budget. Cutting it would lose its cursor.
            match if found.is_masked && is_query { estimate(&found.text).saturating_sub(budget) } else { 0 } {
                0 => Ok((call, found)),
                over => run_once(cursor, budget.saturating_sub(over.max(NOTICE_TOKENS))),
            }
        };

        // One root's failure, such as not having the symbol, is only a remark while another root answers.
        let (mut answers, mut failures) = (Vec::new(), Vec::new());
        for &cursor in &cursors {
            match run(cursor) {
                Ok(answer) => answers.push(answer),
                Err(error) if error.kind() == ErrorKind::Failed && cursors.len() > 1 => {
                    failures.push((cursor.root, error));
                }
                Err(error) => return Err(error),
            }
        }
        // That a root lacks a symbol is no news if the answer covers that root, or if it was not asked for.
        let is_covered =
            |root: usize| answers.iter().any(|(_, answer)| root >= served || answer.covers(&projects[root]));
        failures.retain(|(root, error)| !(is_covered(*root) && (error.is_absence() || *root >= served)));
        let failures = failures.iter().map(|(root, error)| format!("in {}: {error}", projects[*root].name())).collect();
        let merge = tool.merge.filter(|_| cursors.len() > 1);
        Stopped::catch(|| Answer::join(answers, failures, merge, &arguments, forms))
            .unwrap_or_else(|Stopped| Err(stopped()))
    }
}

/// Gives a panic in `work` as an error.
pub fn contain<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        if payload.is::<Stopped>() {
            return Err(Error::cancelled());
        }
        if let Some(outdated) = payload.downcast_ref::<Outdated>() {
            return Err(outdated.error());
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
