//! The documents of one view, and the links between them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::{RepoPath, Root};

use crate::document::{LinkTarget, WrittenLink, is_markdown, slug, stem};
use crate::id::PREFIXES;
use crate::status::Status;
use crate::{Cache, Document, Id, Kind, Record, Relation};

/// A document's place in its [`Library`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Doc(pub(crate) usize);

/// Which Markdown to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Specs and decisions, which the postings point to.
    Governing,
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    InForce,
    /// Not agreed yet, so it supersedes nothing.
    Pending,
    Superseded,
    /// Rejected, cancelled, withdrawn or deprecated.
    Retired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Link {
    pub from: Doc,
    pub to: Doc,
    pub relation: Relation,
}

/// Cheap to make for each call, once the cache has the files.
pub struct Library<'a> {
    pub(crate) view: &'a View,
    pub(crate) root: &'a Root,
    pub(crate) cache: &'a Cache,
    /// In the order of their paths, then the records.
    documents: Vec<Arc<Document>>,
    by_id: FxHashMap<Id, Vec<Doc>>,
    /// By the slugs of their file names, and of hubs' titles.
    by_name: FxHashMap<String, Vec<Doc>>,
    /// For each document, the links that start or end at it. Two documents have only their strongest each way.
    links: Vec<Vec<Link>>,
    superseded: FxHashSet<Doc>,
}

impl<'a> Library<'a> {
    /// A file hides the record that it was exported from. Another file with that id stands beside it.
    pub fn new(view: &'a View, root: &'a Root, cache: &'a Cache, records: &[Record], reach: Reach) -> Self {
        let mut files = match reach {
            Reach::Governing => rutter_search::files_with_any(view, &[&PREFIXES[..], &["decision"]].concat()),
            Reach::Everything => view.files().collect(),
        };
        files.retain(|&file| is_markdown(view.path(file)));
        files.sort_by_key(|&file| view.path(file));
        let mut documents: Vec<_> = files.into_iter().filter_map(|file| cache.document(view, root, file)).collect();
        documents.retain(|document| reach == Reach::Everything || document.id.is_some());
        let is_exported = |record: &Record| documents.iter().any(|file| record.is_exported_as(file));
        let recorded: Vec<_> = records.iter().filter(|it| !is_exported(it)).map(|it| it.document.clone()).collect();
        documents.extend(recorded);

        let (mut by_id, mut by_name) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (doc, document) in (0..).map(Doc).zip(&documents) {
            document.id.iter().for_each(|id| by_id.entry(id.clone()).or_default().push(doc));
            let mut names = Vec::from_iter(document.path.as_deref().map(stem).map(slug));
            names.extend((document.kind == Kind::Hub).then(|| slug(&document.title)));
            names.dedup();
            names.into_iter().for_each(|name| by_name.entry(name).or_default().push(doc));
        }
        let (links, superseded) = (vec![Vec::new(); documents.len()], FxHashSet::default());
        let mut library = Self { view, root, cache, documents, by_id, by_name, links, superseded };
        library.link();
        library
    }

    fn link(&mut self) {
        let (mut links, mut superseded) = (Vec::new(), FxHashSet::default());
        for doc in self.docs() {
            for written_link in &self[doc].written_links {
                let Some(other) = self.follow(doc, written_link).filter(|&other| other != doc) else { continue };
                let (from, to) = if written_link.is_reversed { (other, doc) } else { (doc, other) };
                links.push(Link { from, to, relation: written_link.relation });
                let is_agreed =
                    written_link.is_reversed || !matches!(self.status(from), Status::Open | Status::Refused);
                superseded.extend((written_link.relation == Relation::Supersedes && is_agreed).then_some(to));
            }
        }
        links.sort_unstable();
        links.dedup_by_key(|link| (link.from, link.to));
        // "Superseded by [7](0007.md)" is a mention too, which says nothing more.
        let stated: FxHashSet<_> =
            links.iter().filter(|it| it.relation != Relation::Mentions).map(|it| (it.to, it.from)).collect();
        for link in
            links.into_iter().filter(|it| it.relation != Relation::Mentions || !stated.contains(&(it.from, it.to)))
        {
            self.links[link.from.0].push(link);
            self.links[link.to.0].push(link);
        }
        self.superseded = superseded;
    }

    /// The document that a pointer in `doc` leads to.
    pub(crate) fn follow(&self, doc: Doc, written_link: &WrittenLink) -> Option<Doc> {
        let from = self[doc].path.as_deref().unwrap_or_default();
        let at_path = |path: &str| possible_paths(from, path).find_map(|path| self.at_path(path.as_str()));
        let by_name = |name: &str| self.nearest(from, self.by_name.get(&slug(name))?);
        match &written_link.to {
            LinkTarget::Id(id) => self.nearest(from, self.with_id(id)),
            LinkTarget::Code(_) => None,
            // A relation outlives the renaming of its file, which keeps its number.
            LinkTarget::Path(path) => at_path(path).or_else(|| {
                let id = Id::opening(stem(path)).map(|(id, _)| id).or_else(|| {
                    let number = stem(path).split('-').next().filter(|it| it.parse::<u32>().is_ok())?;
                    Some(Id::new(self[doc].id.as_ref()?.prefix(), number))
                });
                self.nearest(from, self.with_id(&id.filter(|_| written_link.relation != Relation::Mentions)?))
            }),
            LinkTarget::Wiki(target, _) => {
                let target = target.split('#').next().unwrap_or(target);
                let by_id = || self.nearest(from, self.with_id(&Id::parse(target)?));
                let name = if is_markdown(target) { stem(target) } else { target };
                let is_name = !name.contains('/') && self.view.file(name).is_none();
                let found = at_path(target).or_else(|| at_path(&format!("{target}.md"))).or_else(by_id);
                found.or_else(|| by_name(name).filter(|_| is_name))
            }
        }
    }

    /// Of namesakes, as in a repository with several logs, the one that shares most of the path `from`.
    pub(crate) fn nearest(&self, from: &str, docs: &[Doc]) -> Option<Doc> {
        let shared = |doc: &Doc| {
            let own = self[*doc].path.as_deref().unwrap_or_default().split('/');
            own.zip(from.split('/')).take_while(|(a, b)| a == b).count()
        };
        docs.iter().copied().rev().max_by_key(shared)
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc> + use<> {
        (0..self.documents.len()).map(Doc)
    }

    /// More than one if the id is used twice.
    pub fn with_id(&self, id: &Id) -> &[Doc] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// The recorded decision with this id, unless a file has taken it over.
    pub fn record(&self, id: &Id) -> Option<Doc> {
        self.with_id(id).iter().copied().find(|&doc| self[doc].path.is_none())
    }

    pub fn at_path(&self, path: &str) -> Option<Doc> {
        let at = self.documents.partition_point(|it| it.path.as_deref().is_some_and(|own| own < path));
        self.documents.get(at).is_some_and(|it| it.path.as_deref() == Some(path)).then_some(Doc(at))
    }

    /// A record has none.
    pub fn file(&self, doc: Doc) -> Option<FileId> {
        self.view.file(self[doc].path.as_deref()?)
    }

    /// Those that start or end at `doc`.
    pub fn links(&self, doc: Doc) -> &[Link] {
        &self.links[doc.0]
    }

    pub fn standing(&self, doc: Doc) -> Standing {
        match self.status(doc) {
            _ if self.superseded.contains(&doc) => Standing::Superseded,
            Status::Superseded => Standing::Superseded,
            Status::Ended | Status::Refused => Standing::Retired,
            Status::Open => Standing::Pending,
            Status::Agreed => Standing::InForce,
        }
    }

    fn status(&self, doc: Doc) -> Status {
        Status::of(self[doc].status.as_deref())
    }

    pub(crate) fn is_live(&self, doc: Doc) -> bool {
        matches!(self.standing(doc), Standing::InForce | Standing::Pending)
    }
}

impl std::ops::Index<Doc> for Library<'_> {
    type Output = Document;

    fn index(&self, doc: Doc) -> &Document {
        &self.documents[doc.0]
    }
}

impl Link {
    /// Its other end.
    pub fn other(self, doc: Doc) -> Doc {
        if self.from == doc { self.to } else { self.from }
    }

    /// What `doc` is to the other end: "supersedes", or "superseded by".
    pub fn phrase(self, doc: Doc) -> &'static str {
        let (forward, backward) = self.relation.phrases();
        if self.from == doc { forward } else { backward }
    }
}

/// What a path may mean in the document at `from`: one beside it, or one from the root.
pub(crate) fn possible_paths(from: &str, path: &str) -> impl Iterator<Item = RepoPath> {
    let path = path.replace('\\', "/");
    let folder = from.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let beside = RepoPath::new(&format!("{folder}/{path}")).ok().filter(|_| !path.starts_with('/'));
    beside.into_iter().chain(RepoPath::new(path.trim_start_matches('/')).ok()).filter(|path| !path.is_root())
}
