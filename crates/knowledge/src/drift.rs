//! Where documents and code have come apart.

use rustc_hash::FxHashSet;
use rutter_memory::Target;
use rutter_model::DefRef;

use crate::document::{LinkTarget, WrittenLink, is_markdown};
use crate::library::possible_paths;
use crate::tags::TagKind;
use crate::{Binding, BindingKind, Doc, Kind, Library, Problem, ProblemKind, Relation, Uncompared, cache};

#[derive(Default)]
#[non_exhaustive]
pub struct Drift {
    /// The most pressing kind first.
    pub problems: Vec<Problem>,
    /// The documents whose code could not be compared with its past, by reason.
    pub unchecked: Vec<(Uncompared, Doc)>,
    /// A sparse checkout hides files, so nothing was reported as absent.
    pub is_sparse: bool,
}

impl Library<'_> {
    /// Every problem of the documents and of their bindings.
    pub fn drift(&self) -> Drift {
        let bindings = self.bindings(|_| true);
        let mut drift = Drift { is_sparse: self.is_sparse().unwrap_or(false), ..Drift::default() };
        drift.problems.extend(self.docs().flat_map(|doc| self.problems(doc)));
        drift.problems.extend(bindings.iter().filter_map(|binding| self.outdated_comment(binding)));
        self.find_changed_code(&bindings, &mut drift);
        // The rest claim that something is absent.
        if self.view.is_complete() && !drift.is_sparse {
            drift.problems.extend(self.comments_on_nothing());
            drift.problems.extend(self.unimplemented(&bindings));
            drift.problems.extend(self.links_to_nothing());
        }
        drift.problems.sort_by_key(|problem| problem.kind);
        drift.unchecked.sort_unstable();
        drift.unchecked.dedup();
        drift
    }

    fn is_sparse(&self) -> Option<bool> {
        let git = self.root.git()?;
        let inner = self.root.path().strip_prefix(git.work_dir()).ok()?.to_str()?.replace('\\', "/");
        Some(git.sparse()?.hides_any_of(&inner))
    }

    pub(crate) fn at_code(&self, kind: ProblemKind, id: String, symbol: DefRef, line: u32, message: String) -> Problem {
        let name = symbol.def.get().map(|def| self.view.facts(symbol.file).qualified_name(def));
        Problem { kind, id: Some(id), file: Some(self.view.path(symbol.file).into()), line, name, message }
    }

    fn outdated_comment(&self, binding: &Binding) -> Option<Problem> {
        let (Target::Code(symbol), BindingKind::Comment, false) =
            (&binding.target, binding.kind, self.is_live(binding.doc))
        else {
            return None;
        };
        let successors: Vec<String> = self.successors(binding.doc).into_iter().map(|doc| self[doc].name()).collect();
        let fate = match &self[binding.doc].status {
            Some(status) if successors.is_empty() => status.clone(),
            _ => format!("superseded by {}", successors.join(" and ")).trim_end_matches(" by ").to_owned(),
        };
        let id = self[binding.doc].name();
        let message = format!("implements {id}, which is {fate}");
        Some(self.at_code(ProblemKind::SupersededDocument, id, *symbol, binding.line, message))
    }

    fn comments_on_nothing(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for file in self.tagged_files() {
            for tag in self.tags_in(file).iter() {
                if let TagKind::Implements(id) = &tag.claim
                    && self.with_id(id).is_empty()
                {
                    let symbol = DefRef { file, def: tag.symbol(self.view.facts(file)) };
                    let message = format!("implements {id}, which does not exist");
                    problems.push(self.at_code(
                        ProblemKind::MissingDocument,
                        id.to_string(),
                        symbol,
                        tag.line,
                        message,
                    ));
                }
            }
        }
        problems
    }

    fn unimplemented(&self, bindings: &[Binding]) -> Vec<Problem> {
        let mut implemented: FxHashSet<Doc> = bindings.iter().map(|binding| binding.doc).collect();
        // A spec is also met by an implemented one that says so.
        let links = implemented.iter().flat_map(|&doc| self.links(doc).iter().filter(move |link| link.from == doc));
        let through: Vec<Doc> =
            links.filter(|link| link.relation == Relation::Implements).map(|link| link.to).collect();
        implemented.extend(through);
        let specs = self.docs().filter(|&doc| self[doc].kind == Kind::Spec && self.is_live(doc));
        let problem = |doc| self.problem(ProblemKind::Unimplemented, doc, 1, "no code implements it".into());
        specs.filter(|doc| !implemented.contains(doc)).map(problem).collect()
    }

    fn links_to_nothing(&self) -> Vec<Problem> {
        let extensions: FxHashSet<&str> =
            self.view.files().filter_map(|file| Some(self.view.path(file).rsplit_once('.')?.1)).collect();
        let mut problems = Vec::new();
        for doc in self.docs().filter(|&doc| self[doc].id.is_some() && self.is_live(doc)) {
            let mut seen = FxHashSet::default();
            for written_link in &self[doc].written_links {
                if let Some(written) = written_link.code().filter(|&written| seen.insert(written))
                    && let Some(how) = self.how_gone(doc, written_link, written, &extensions)
                {
                    let problem =
                        self.problem(ProblemKind::GoneCode, doc, written_link.line, format!("names {written}, {how}"));
                    problems.push(Problem { name: Some(written.into()), ..problem });
                }
            }
        }
        for hub in self.hubs() {
            let Some(doc) = hub.doc.filter(|&doc| self[doc].id.is_none()) else { continue };
            problems.extend(self.contents(&hub).broken.into_iter().filter(|link| !link.is_ambiguous).map(|link| {
                let message = format!("links to {}, which does not exist", link.target);
                Problem { name: Some(link.target), ..self.problem(ProblemKind::GoneCode, doc, link.line, message) }
            }));
        }
        problems
    }

    /// Backticks also hold settings, URLs and other projects' names, so it takes more than a failed lookup.
    fn how_gone(
        &self,
        doc: Doc,
        written_link: &WrittenLink,
        written: &str,
        extensions: &FxHashSet<&str>,
    ) -> Option<&'static str> {
        let is_plain = written.trim_end_matches("()").chars().all(|c| c.is_alphanumeric() || "_-./:#".contains(c));
        let is_foreign = written.contains("://") || written.starts_with(['/', '-', '#']) || is_markdown(written);
        let exists = possible_paths(self[doc].path.as_deref().unwrap_or_default(), written)
            .any(|it| self.root.stamp(&it).is_some());
        if !is_plain
            || is_foreign
            || exists
            || self.follow(doc, written_link).is_some()
            || !self.candidates(written).is_empty()
        {
            return None;
        }
        let path = written.split(['#', ':']).next().unwrap_or(written);
        let extension = path.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, extension)| extension);
        let is_file = extension.is_some_and(|it| extensions.contains(it) || rutter_syntax::detect(path, "").is_some());
        if is_file || written.ends_with('/') || matches!(written_link.to, LinkTarget::Wiki(..)) {
            return Some("which does not exist");
        }
        let name = written.trim_end_matches("()").rsplit(['.', ':']).next().unwrap_or(written);
        let owner = written.split(['.', ':']).next().filter(|&owner| owner != written);
        let has_hump = name.chars().zip(name.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        let is_code = has_hump || name.contains('_') || written.ends_with("()");
        let is_ours = owner.map_or(is_code, |owner| !self.candidates(owner).is_empty());
        let occurs = || {
            self.code_with_any(&[name])
                .into_iter()
                .any(|file| cache::text(self.view, self.root, file).is_some_and(|text| text.contains(name)))
        };
        (is_ours && !written.contains('/') && !occurs()).then_some("which is nowhere in the code")
    }
}
