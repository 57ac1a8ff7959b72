//! What an evaluation found, as text and as JSON.

use std::fmt;
use std::time::Duration;

use rutter_graph::View;
use serde_json::{Value, json};

/// The result of [`evaluate`](crate::evaluate).
#[derive(Default)]
pub struct Evaluation {
    indexing: Duration,
    files: usize,
    symbols: usize,
    pub(crate) by_name: Trials,
    pub(crate) callers: Trials,
    pub(crate) by_description: Trials,
    pub(crate) after_edit: Trials,
    pub(crate) answer_tokens: usize,
    pub(crate) file_tokens: usize,
}

#[derive(Default)]
pub(crate) struct Trials {
    right: usize,
    /// Sorted.
    times: Vec<Duration>,
}

impl Trials {
    pub(crate) fn record(&mut self, is_right: bool, took: Duration) {
        self.right += usize::from(is_right);
        self.times.insert(self.times.partition_point(|&other| other < took), took);
    }

    /// p50, p95 and p99 in milliseconds, by nearest rank. None with no trial.
    fn percentiles(&self) -> Option<[f64; 3]> {
        self.times.first()?;
        Some([50, 95, 99].map(|percent| self.times[(self.times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3))
    }

    fn to_json(&self) -> Value {
        let [p50, p95, p99] = [0, 1, 2].map(|at| self.percentiles().map(|all| all[at]));
        json!({"asked": self.times.len(), "right": self.right, "p50Ms": p50, "p95Ms": p95, "p99Ms": p99})
    }
}

impl Evaluation {
    pub(crate) fn new(indexing: Duration) -> Self {
        Self { indexing, ..Self::default() }
    }

    pub(crate) fn count(&mut self, view: &View) {
        (self.files, self.symbols) =
            (view.files().count(), view.files().map(|file| view.facts(file).defs().len()).sum());
    }

    /// False if any answer was stale, which is always a fault of Rutter's.
    pub fn passed(&self) -> bool {
        self.after_edit.right == self.after_edit.times.len()
    }

    pub fn to_json(&self) -> Value {
        json!({
            "files": self.files,
            "symbols": self.symbols,
            "indexSeconds": self.indexing.as_secs_f64(),
            "byName": self.by_name.to_json(),
            "callers": self.callers.to_json(),
            "byDescription": self.by_description.to_json(),
            "afterEdit": self.after_edit.to_json(),
            "answerTokens": self.answer_tokens,
            "fileTokens": self.file_tokens,
        })
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Indexed a copy of {} files, with {} symbols, in {:.2} s.\n",
            self.files,
            self.symbols,
            self.indexing.as_secs_f64()
        )?;
        writeln!(f, "{:44}{:>12}{:>9}{:>9}{:>9}", "", "right", "p50 ms", "p95 ms", "p99 ms")?;
        for (label, trials) in [
            ("A symbol by its name, on the first page", &self.by_name),
            ("The callers of a place, for the right symbol", &self.callers),
            ("A file by a description, in the first 5", &self.by_description),
            ("The next call after an edit, move or delete", &self.after_edit),
        ] {
            let right = format!("{} of {}", trials.right, trials.times.len());
            let times = trials.percentiles().into_iter().flatten().map(|time| format!("{time:9.2}"));
            writeln!(f, "{label:44}{right:>12}{}", times.collect::<String>())?;
        }
        let each = |tokens: usize| tokens / self.by_name.times.len().max(1);
        let (answer, file) = (each(self.answer_tokens), each(self.file_tokens));
        write!(
            f,
            "\nA symbol with its callers and callees takes about {answer} tokens on average; its file takes {file}."
        )
    }
}
