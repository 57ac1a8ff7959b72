//! From a path to all that can be worked out from that file alone.

use std::borrow::Cow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use rutter_graph::{Content, Damaged, Derived, FileInfo, FileKind, View};
use rutter_model::{Facts, FactsBuf, FileId, Key};
use rutter_repo::{Attributes, Linguist, Reason, RepoPath, Root, Stamp};
use rutter_search::Area;
use rutter_secrets::Secret;
use rutter_syntax::{Detector, Language};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zerocopy::IntoBytes;

use crate::activity::Activity;
use crate::quarantine::Quarantine;
use crate::scan::Found;
use crate::storage::Storage;
use crate::{Options, contain};

/// Stored for a file that could change again without a new stamp. It matches none, so the file is read next time too.
pub(crate) const UNSETTLED: u64 = 0;

/// Of all that can make a file need reading again.
pub(crate) fn digest(stamp: &Stamp, linguist: &Linguist) -> u64 {
    let seed = linguist.language.as_ref().map_or(0, |name| xxh3_64(name.as_bytes())) ^ u64::from(linguist.is_vendored);
    xxh3_64_with_seed(stamp.as_bytes(), seed).max(UNSETTLED + 1)
}

pub(crate) struct Parsed<'a> {
    path: &'a str,
    label: Cow<'a, str>,
    /// Complete but for its path and label.
    info: FileInfo<'static>,
    facts: Option<Held<'a>>,
    terms: Cow<'a, [u8]>,
    keys: Cow<'a, [Key]>,
}

enum Held<'a> {
    New(FactsBuf),
    Reused(&'a [u8]),
}

impl<'a> Parsed<'a> {
    pub(crate) fn info(&self) -> FileInfo<'_> {
        FileInfo { path: self.path, label: &self.label, ..self.info }
    }

    pub(crate) fn content(&self) -> Content<'_> {
        let facts = match &self.facts {
            Some(Held::New(facts)) => facts.as_bytes(),
            Some(Held::Reused(bytes)) => bytes,
            None => &[],
        };
        Content { facts, terms: &self.terms, keys: &self.keys, derived: Derived::default() }
    }

    pub(crate) fn facts(&self) -> Option<Facts<'_>> {
        Facts::from_bytes(self.content().facts)
    }

    fn new(path: &'a str, kind: FileKind, label: impl Into<Cow<'a, str>>, stamp: u64) -> Self {
        let is_test = Area::of(path) == Area::Test;
        let info =
            FileInfo { path: "", kind, label: "", is_test, is_vendored: false, size: 0, lines: 0, hash: 0, stamp };
        Self { path, label: label.into(), info, facts: None, terms: Cow::default(), keys: Cow::default() }
    }

    fn skipped(path: &'a str, reason: &dyn ToString, stamp: u64) -> Self {
        let mut skipped = Self::new(path, FileKind::Skipped, reason.to_string(), stamp);
        if Reason::link_target(&skipped.label).is_some() {
            skipped.keys = vec![crate::links::LINK].into();
        }
        skipped
    }

    /// A stored file under the path that it has in another view.
    pub(crate) fn moved(view: &'a View, file: FileId, path: &'a str) -> Self {
        let mut moved = Self { path, ..Self::stored(view, file, view.info(file).stamp) };
        if let Some(keys) = moved.facts().map(|facts| rutter_resolve::published(path, facts)) {
            moved.keys = keys.into();
        }
        moved
    }

    fn stored(view: &'a View, file: FileId, stamp: u64) -> Self {
        let (info, content) = (view.info(file), view.content(file));
        Self {
            path: info.path,
            label: info.label.into(),
            info: FileInfo { path: "", label: "", stamp, ..info },
            facts: info.kind.has_facts().then_some(Held::Reused(content.facts)),
            terms: content.terms.into(),
            keys: content.keys.into(),
        }
    }
}

/// An earlier view, whose work on the same text need not be done again. Its damaged parts are passed over.
pub(crate) struct Cache {
    view: Option<View>,
    by_hash: OnceLock<FxHashMap<u64, FileId>>,
}

impl Cache {
    pub(crate) fn of(view: Option<View>) -> Self {
        Self { view, by_hash: OnceLock::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.view.is_none()
    }

    pub(crate) fn release_pages(&self) {
        self.view.iter().for_each(View::release_pages);
    }

    fn same_path(&self, path: &str, stamp: u64, matches: impl Fn(FileInfo<'_>) -> bool) -> Option<Parsed<'_>> {
        self.find(|view| Some(Parsed::stored(view, view.file(path).filter(|&file| matches(view.info(file)))?, stamp)))
    }

    /// The facts of a file that was moved or copied. Only a path that is new is worth the table that this takes.
    fn same_text(&self, path: &str, hash: u64, language: &Language) -> Option<&[u8]> {
        self.find(|view| {
            let by_hash = || view.files().map(|file| (view.info(file).hash, file)).collect();
            let &file = view.file(path).is_none().then(|| self.by_hash.get_or_init(by_hash))?.get(&hash)?;
            (view.info(file).language() == Some(language.name)).then(|| view.content(file).facts)
        })
    }

    fn find<'a, T>(&'a self, lookup: impl FnOnce(&'a View) -> Option<T>) -> Option<T> {
        Damaged::catch(|| lookup(self.view.as_ref()?)).ok()?
    }
}

pub(crate) struct Parser {
    pub(crate) root: Arc<Root>,
    pub(crate) reads_package_caches: bool,
    detector: Detector,
    /// The scanner keeps them current.
    pub(crate) attributes: Arc<Attributes>,
    activity: Arc<Activity>,
    /// Where crashes are noted. It is not touched until something is parsed.
    storage: Option<Storage>,
    quarantine: OnceLock<Quarantine>,
}

impl Parser {
    pub(crate) fn new(root: Arc<Root>, options: &Options, activity: Arc<Activity>) -> Self {
        let (detector, reads_package_caches) = (Detector::new(&options.extensions), options.reads_package_caches);
        let (attributes, storage, quarantine) = Default::default();
        Self { root, reads_package_caches, detector, attributes, activity, storage, quarantine }
    }

    pub(crate) fn noting_crashes_in(self, storage: Storage) -> Self {
        Self { storage: Some(storage), ..self }
    }

    fn quarantine(&self) -> &Quarantine {
        self.quarantine.get_or_init(|| match &self.storage {
            Some(storage) => {
                Quarantine::open(storage.folder().as_deref(), storage.identity.build ^ storage.identity.folder)
            }
            None => Quarantine::open(None, 0),
        })
    }

    /// A digest of everything but a file itself that decides what is stored for it.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mapped: Vec<_> =
            self.detector.mapped().iter().map(|(extension, language)| (extension, language.name)).collect();
        let described =
            |language: &&Language| (language.name, language.query().map(|it| xxh3_64(it.source.as_bytes())));
        let languages: Vec<_> = rutter_syntax::languages().iter().map(described).collect();
        let sources = env!("RUTTER_SOURCE_DIGEST");
        xxh3_64(format!("{sources} {} {languages:?} {mapped:?}", rutter_search::FORMAT).as_bytes())
    }

    /// None if the file has gone since it was found.
    pub(crate) fn file<'a>(&self, found: &'a Found, cache: &'a Cache) -> Option<Parsed<'a>> {
        let path = found.path.as_str();
        let listed = match &found.stamp {
            Ok(stamp) => digest(stamp, &self.attributes.of(path)),
            Err(reason) => return Some(Parsed::skipped(path, reason, UNSETTLED)),
        };
        cache.same_path(path, listed, |stored| stored.stamp == listed).or_else(|| self.read(&found.path, cache))
    }

    fn read<'a>(&self, path: &'a RepoPath, cache: &'a Cache) -> Option<Parsed<'a>> {
        let now = SystemTime::now();
        let linguist = self.attributes.of(path.as_str());
        let settled = |stamp: Stamp| if stamp.is_settled(now) { digest(&stamp, &linguist) } else { UNSETTLED };
        match self.root.read(path) {
            Ok(source) => Some(self.text(path.as_str(), &source.text, settled(source.stamp), cache)),
            Err(Reason::Missing) => None,
            // The cause may pass and leave the stamp as it is.
            Err(reason @ Reason::Unreadable(_)) => Some(Parsed::skipped(path.as_str(), &reason, UNSETTLED)),
            // A write since `now` makes this stamp an unsettled one.
            Err(reason) => Some(Parsed::skipped(path.as_str(), &reason, settled(self.root.stamp(path)?))),
        }
    }

    pub(crate) fn text<'a>(&self, path: &'a str, text: &str, stamp: u64, cache: &'a Cache) -> Parsed<'a> {
        let hash = xxh3_64(text.as_bytes());
        let linguist = self.attributes.of(path);
        let read = || {
            let is_vendored = linguist.is_vendored || rutter_search::is_generated(path, text);
            let language = self.detector.detect(path, text, linguist.language.as_deref());
            let language = language.filter(|language| language.parses(text));
            let is_unchanged = |stored: FileInfo<'_>| {
                (stored.hash, stored.is_vendored) == (hash, is_vendored)
                    && stored.kind != FileKind::Skipped
                    && stored.language() == language.map(|language| language.name)
            };
            cache.same_path(path, stamp, is_unchanged).or_else(|| {
                self.quarantine().attempt(path, hash, || {
                    let mut parsed = self.parse(path, text, language, hash, stamp, cache);
                    parsed.info.is_vendored = is_vendored;
                    parsed.terms =
                        rutter_search::file_terms(path, Area::of_file(parsed.info()), text, parsed.facts()).into();
                    parsed
                })
            })
        };
        contain(path, read)
            .flatten()
            .unwrap_or_else(|| Parsed::skipped(path, &"not parsed, because of a bug in Rutter", stamp))
    }

    /// The facts of an installed file, on which the project's settings have no say.
    pub(crate) fn of_library(&self, path: &str, text: &str, with_docs: bool) -> Option<FactsBuf> {
        let language = rutter_syntax::detect(path, text)?;
        let extract =
            || rutter_syntax::extract_declarations(language, &without_secrets(path, text, language), with_docs);
        contain(path, || self.quarantine().attempt(path, xxh3_64(text.as_bytes()), extract))?
    }

    fn parse<'a>(
        &self,
        path: &'a str,
        text: &str,
        language: Option<&Language>,
        hash: u64,
        stamp: u64,
        cache: &'a Cache,
    ) -> Parsed<'a> {
        let mut parsed = match language {
            None => Parsed::new(path, FileKind::Text, "", stamp),
            Some(language) => {
                let kind = if language.is_document { FileKind::Manifest } else { FileKind::Source };
                let facts = cache.same_text(path, hash, language).map(Held::Reused).unwrap_or_else(|| {
                    self.activity.files_parsed.fetch_add(1, Ordering::Relaxed);
                    Held::New(rutter_syntax::extract(language, &without_secrets(path, text, language)))
                });
                Parsed { facts: Some(facts), ..Parsed::new(path, kind, language.name, stamp) }
            }
        };
        let unended = !text.is_empty() && !text.ends_with('\n');
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32 + u32::from(unended);
        parsed.info = FileInfo { size: text.len() as u64, lines, hash, ..parsed.info };
        parsed.keys = parsed.facts().map(|facts| rutter_resolve::published(path, facts)).unwrap_or_default().into();
        parsed
    }
}

/// Facts keep pieces of comments and values, in which a private key or a bare value of a setting could no longer be told.
///
/// Every offset stays, and a secret that changes still changes its definition.
fn without_secrets<'t>(path: &str, text: &'t str, language: &Language) -> Cow<'t, str> {
    let secrets =
        if language.is_document { rutter_secrets::find_in(path, text) } else { rutter_secrets::private_keys(text) };
    let mut blanked = Cow::Borrowed(text);
    for Secret { range, .. } in secrets {
        let digest = format!("…{:03x}", xxh3_64(text[range.clone()].as_bytes()) & 0xfff);
        let shown = if digest.len() <= range.len() { &digest } else { "" };
        blanked.to_mut().replace_range(range.clone(), &[shown, &" ".repeat(range.len() - shown.len())].concat());
    }
    blanked
}
