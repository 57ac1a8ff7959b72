//! `index_status`: what the index holds, what it lacks, and whether it is sound.

mod blindspots;
mod coverage;
mod doctor;
mod libraries;
mod projects;
mod summary;
mod validation;

use rutter_workspace::text::Text;
use rutter_workspace::{Call, Command, Error, Merge, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::blindspots::Blindspots;
use self::coverage::Coverage;
use self::doctor::Check;
use self::projects::Indexed;
use self::summary::Summary;

pub(super) use self::summary::Counts;
pub(super) use self::validation::Verdict;

pub(crate) struct Status;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Default summary, or coverage if paths are given.
    view: Option<StatusView>,
    /// Files or folders: those to explain (coverage), or to look in (blindspots, signatures).
    #[serde(default)]
    paths: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum StatusView {
    #[default]
    Summary,
    Projects,
    Blindspots,
    Signatures,
    Coverage,
    Validate,
    Doctor,
}

/// Only the part for the view that was asked for is filled.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Output {
    view: StatusView,
    #[serde(flatten)]
    summary: Option<Summary>,
    #[serde(flatten)]
    blindspots: Option<Blindspots>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    projects: Option<Vec<Indexed>>,
    coverage: Option<Vec<Coverage>>,
    checks: Option<Vec<Check>>,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            view: shared, summary: optional, blindspots: optional, verdict: optional, projects: optional_list,
            coverage: optional_list, checks: optional_list,
        })
    }
}

impl Tool for Status {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Why code is missing from an answer. Views: blindspots (files skipped or partly parsed), signatures \
             (their causes), coverage (of paths).",
        ),
        paged: true,
        commands: &[
            Command {
                name: "status",
                about: "Say what the index holds and lacks",
                positional: &["paths"],
                preset: &[],
            },
            Command {
                name: "doctor",
                about: "Check languages, paths, limits, the model and network use",
                positional: &[],
                preset: &[("view", "doctor"), ("paths", ""), ("cursor", "")],
            },
        ],
        ..Spec::new(
            Toolset::Code,
            "index_status",
            "Index status",
            "Find out why code is missing from an answer, or how far to trust one. Views: summary (counts, freshness, \
             progress), projects (indexed roots), blindspots (source files skipped or parsed in part, with lines), \
             signatures (those grouped by cause), coverage (for `paths`: indexed, or why not), validate (checks the \
             stored index), doctor (languages, paths, limits, model, network use).",
        )
    };

    fn run(call: &Call<'_>, Args { view, paths }: Args) -> Result<Output> {
        let view = view.unwrap_or(if paths.is_empty() { StatusView::Summary } else { StatusView::Coverage });
        let paths = paths.iter().map(|path| call.project().root().relative(path.trim()));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let mut output = Output { view, ..Output::default() };
        match (view, paths.is_empty()) {
            (StatusView::Coverage, true) => {
                return Err(Error::usage("view=coverage needs `paths`: the files or folders to explain"));
            }
            (StatusView::Coverage, false) => output.coverage = Some(coverage::of(call, &paths)?),
            (StatusView::Blindspots, _) => output.blindspots = Some(blindspots::by_file(call, &paths)?),
            (StatusView::Signatures, _) => output.blindspots = Some(blindspots::by_cause(call, &paths)?),
            (_, false) => {
                return Err(Error::usage("`paths` belongs to the views coverage, blindspots and signatures"));
            }
            (StatusView::Summary, true) => output.summary = Some(summary::of(call)?),
            (StatusView::Projects, true) => output.projects = Some(projects::around(call)?),
            (StatusView::Validate, true) => output.verdict = Some(Verdict::now(call, call.project().index()?)),
            (StatusView::Doctor, true) => output.checks = Some(doctor::checks(call)?),
        }
        Ok(output)
    }

    fn render(output: &Output, text: &mut Text) {
        output.summary.iter().for_each(|summary| summary.render(text));
        output.blindspots.iter().for_each(|blindspots| blindspots.render(text));
        output.verdict.iter().for_each(|verdict| verdict.render(text));
        output.projects.iter().flatten().for_each(|project| project.render(text));
        output.coverage.iter().flatten().for_each(|coverage| coverage.render(text));
        output.checks.iter().flatten().for_each(|check| check.render(text));
    }

    fn passed(output: &Output) -> bool {
        output.verdict.as_ref().is_none_or(Verdict::is_valid) && output.checks.iter().flatten().all(Check::is_ok)
    }
}

/// "48.2 MiB".
pub(super) fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}

/// How often each item comes, the most frequent first.
fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
