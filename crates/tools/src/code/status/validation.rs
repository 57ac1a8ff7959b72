//! The verdict on the stored index.

use rutter_graph::Stage;
use rutter_index::{Index, Validation};
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Verdict {
    /// False if there is no index on disk yet, which is no fault.
    stored: bool,
    valid: bool,
    faults: Vec<Fault>,
    /// Damage that this process found earlier, and mended.
    mended: Vec<String>,
}

impl Merge for Verdict {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { stored: all, valid: all, faults: list, mended: sentences })
    }
}

#[derive(Serialize, JsonSchema)]
struct Fault {
    /// The first step of a build whose result is damaged.
    stage: &'static str,
    message: String,
}

impl Verdict {
    pub(crate) fn now(call: &Call<'_>, index: &Index) -> Self {
        let Validation { exists, faults } = index.validate();
        let mut faults: Vec<Fault> =
            faults.into_iter().map(|fault| Fault { stage: stage_name(fault.stage), message: fault.message }).collect();
        faults.extend(rutter_vectors::faults(call).into_iter().map(|message| Fault { stage: "vectors", message }));
        Self { stored: exists, valid: faults.is_empty(), faults, mended: index.status().recovered }
    }

    /// The verdict after a repair of what `found` and `in_vectors` name.
    pub(crate) fn after_repair(call: &Call<'_>, index: &Index, found: Validation, in_vectors: Vec<String>) -> Self {
        let mended = found.faults.into_iter().map(|fault| fault.message).chain(in_vectors).collect();
        Self { mended, ..Self::now(call, index) }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.valid
    }

    pub(crate) fn render(&self, text: &mut Text) {
        self.mended.iter().for_each(|damage| say!(text, "mended: {damage}"));
        self.faults.iter().for_each(|fault| say!(text, "fault: {}", fault.message));
        match (self.stored, self.valid) {
            (false, _) => say!(text, "No index is stored yet. The first question builds it."),
            (true, true) => say!(text, "valid: the stored index is of this version, whole and consistent"),
            (true, false) => say!(text, "To mend it now: `rutter index --repair`, or index_update with action=repair."),
        }
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Files => "files",
        Stage::Facts => "facts",
        Stage::Edges => "edges",
        Stage::Tables => "tables",
        Stage::Overlay => "overlay",
    }
}
