//! A change to a project: its files, the graph before and after it, what it breaks, and what review finds in it.
//!
//! It joins `repo`, `index`, `analysis` and `review` for every tool and command that judges a change. This crate must
//! know no tool, no language and no stored note.

mod breakage;
mod commits;
mod diff;
mod edited;
mod elsewhere;
mod mistakes;
mod review;
mod seeds;
mod sides;
mod to_run;
mod unchecked;

pub use breakage::{Compared, Problem, readings};
pub use commits::{Together, changed_together, companions, head, latest_commits};
pub use diff::{ChangedFile, Content, Diff, FileStatus};
pub use edited::{Earlier, report_edit};
pub use elsewhere::{Planned, problems_elsewhere};
pub use review::{
    Examined, Outcome, ReportFormat, Verdict, broken_uses, examine, in_use, render_patch, require_complete,
    review_diff, subject,
};
pub use rutter_selection::Reach;
pub use sides::Sides;
pub use to_run::{CommandRow, TestRow, TestsToRun, in_folder};
pub use unchecked::NotChecked;
