//! How likely a file or a symbol is to be the answer, before its words are looked at.

use rutter_graph::{FileKind, View};
use rutter_model::{FileId, Kind, Role};

use crate::lexical::SymbolRow;
use crate::{Area, Question, Term};

/// A field or constant is less often the answer than the code that uses it.
const DATA_PRIOR: f32 = 0.8;
const TEST_PRIOR: f32 = 0.5;
const DOCS_PRIOR: f32 = 0.5;
/// A file that only passes on the names of others has all their words, and none of their code.
const INDEX_FILE_PRIOR: f32 = 0.7;
/// Nobody edits it, and its many small accessors bear the very words of a question. This is on top of its area's.
const GENERATED_PRIOR: f32 = 0.35;
/// A template or a style sheet has no symbols or edges for a short question to find it by.
const NO_CODE_PRIOR: f32 = 1.13;

pub(super) struct Priors {
    tests: f32,
    docs: f32,
    is_report: bool,
}

impl Priors {
    pub(super) fn new(question: &Question) -> Self {
        let prior = |words: &[&str], usual: f32| {
            let is_asked_for = !question.is_report()
                && words.iter().any(|word| question.terms.weights.get(&Term::whole(word)) == Some(&1.0));
            if is_asked_for { usual.sqrt() } else { usual }
        };
        Self {
            tests: prior(&["test", "spec"], TEST_PRIOR),
            docs: prior(&["docs", "documentation", "readme"], DOCS_PRIOR),
            is_report: question.is_report(),
        }
    }

    pub(super) fn of(&self, area: Area) -> f32 {
        match area {
            Area::Source => 1.0,
            Area::Config => 0.8,
            Area::Peripheral => 0.7,
            Area::Test => self.tests,
            Area::Docs => self.docs,
            Area::Translation => 0.3,
        }
    }

    pub(super) fn of_file(&self, view: &View, file: FileId, area: Area) -> f32 {
        let passing_on = if only_passes_on(view, file) { INDEX_FILE_PRIOR } else { 1.0 };
        // A report's many words are found all over the tests and docs, and its fix is in the source.
        let kind = match view.kind(file) {
            _ if self.is_report => self.of(area),
            FileKind::Source => 1.0,
            _ => NO_CODE_PRIOR,
        };
        self.of(area) * kind * passing_on * if view.info(file).is_vendored { GENERATED_PRIOR } else { 1.0 }
    }

    pub(super) fn of_symbol(&self, row: SymbolRow, area: Area) -> f32 {
        let inline_test = if row.is_test() && area != Area::Test { self.tests } else { 1.0 };
        inline_test * if row.kind().is_data() && row.kind() != Kind::Property { DATA_PRIOR } else { 1.0 }
    }
}

/// From 0 to 1, how much each file is used. The graph knows nothing of a template or a style sheet, which is taken as average.
pub(super) fn centrality(view: &View, files: &[(FileId, Area)]) -> Vec<f32> {
    let uses = |file| (view.kind(file) == FileKind::Source).then(|| (view.popularity(file) as f32).ln_1p());
    let uses: Vec<Option<f32>> = files.iter().map(|&(file, _)| uses(file)).collect();
    let of_source = || files.iter().zip(&uses).filter_map(|(it, &uses)| uses.filter(|_| it.1 == Area::Source));
    let average = of_source().sum::<f32>() / of_source().count().max(1) as f32;
    let scale = super::scale(uses.iter().flatten().copied());
    uses.iter().map(|uses| scale * uses.unwrap_or(average)).collect()
}

/// Whether it is like most `__init__.py`, `index.ts` and `lib.rs`: many imports, and next to no definitions.
fn only_passes_on(view: &View, file: FileId) -> bool {
    const FEW: usize = 2;
    view.file_totals(file).symbols as usize <= FEW && {
        let refs = view.facts(file).refs();
        let imports = refs.iter().filter(|reference| reference.role() == Role::Import).count();
        imports > FEW && 4 * imports > 3 * refs.len()
    }
}
