//! A project in a temporary folder, and a view as text.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use rutter_graph::{Site, View};
use rutter_index::{Index, Options, Wait};
use rutter_model::{DefId, DefRef, Outcome, RefId, Relation};
use rutter_repo::Root;
use tempfile::TempDir;

pub(crate) const SHOP: &[(&str, &str)] = &[
    ("shop/cart.py", "class Cart:\n    def total(self):\n        return 1\n\ndef new_cart():\n    return Cart()\n"),
    ("shop/pay.py", "from shop.cart import new_cart\n\ndef pay():\n    return new_cart().total()\n"),
    ("tools/clock.py", "def now():\n    return 0\n"),
    ("NOTES.txt", "# A shop\n"),
];

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        rutter_grammars::register();
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path.as_ref(), text));
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn git(&self, words: &str) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
        let output = Command::new("git").args(identity).args(words.split(' ')).current_dir(self.path("")).output();
        assert!(output.as_ref().is_ok_and(|output| output.status.success()), "git {words}: {output:?}");
    }

    pub(crate) fn commit(&self, tag: &str) {
        ["add -A", "commit -q -m step", &format!("tag {tag}")].into_iter().for_each(|words| self.git(words));
    }

    pub(crate) fn index(&self, watch: bool) -> Index {
        self.index_with(Options { watch, ..Options::default() })
    }

    pub(crate) fn index_with(&self, options: Options) -> Index {
        Index::new(Arc::new(Root::open(self.0.path()).unwrap()), options)
    }

    /// What a build from nothing makes of the files as they are.
    pub(crate) fn fresh(&self) -> String {
        let data_dir = tempfile::tempdir().unwrap();
        dump(&view(&self.index_with(Options { data_dir: Some(data_dir.path().into()), ..Options::default() })))
    }
}

pub(crate) fn view(index: &Index) -> View {
    index.view(&Wait::FOREVER).unwrap()
}

/// The files in which a name is defined.
pub(crate) fn homes(index: &Index, name: &str) -> Vec<String> {
    let view = view(index);
    view.definitions(name).iter().map(|symbol| view.path(symbol.file).to_owned()).collect()
}

/// The files with a proven reference to the first definition of a name.
pub(crate) fn users(view: &View, name: &str) -> Vec<String> {
    view.references(view.definitions(name)[0]).iter().map(|site| view.path(site.file).to_owned()).collect()
}

/// All that a reader can learn from a view, in both directions, with no id in it.
pub(crate) fn dump(view: &View) -> String {
    let symbol = |it: DefRef| match it.def.get() {
        Some(def) => format!("{}#{}:{}", view.path(it.file), view.name(it), def.0),
        None => view.path(it.file).to_owned(),
    };
    let symbols = |all: Vec<DefRef>| all.into_iter().map(symbol).collect::<Vec<_>>();
    let site = |it: Site| format!("{}:{}:{}", view.path(it.file), view.reference(it).line, view.reference(it).column);
    let sites = |all: Vec<Site>| all.into_iter().map(site).collect::<Vec<_>>();
    let relations =
        |all: Vec<Relation>| all.iter().map(|it| (it.kind, symbol(it.from), symbol(it.to))).collect::<Vec<_>>();

    let mut out = format!("{:?}\n", view.totals());
    for file in view.files() {
        let (facts, content) = (view.facts(file), view.content(file));
        let digest = xxhash_rust::xxh3::xxh3_64(&[content.facts, content.derived.facts, content.terms].concat());
        writeln!(
            out,
            "{:?} {digest} {:?}",
            rutter_graph::FileInfo { stamp: 0, ..view.info(file) },
            [content.keys, content.derived.keys]
        )
        .unwrap();
        for (index, outcome) in (0..).zip(view.outcomes(file)) {
            let at = Site { file, reference: RefId(index) };
            let meaning = match outcome {
                Outcome::Resolved(target, evidence) => format!("{} by {evidence:?}", symbol(target)),
                Outcome::External(_) => format!("external {:?}", view.external_path(at)),
                Outcome::Local => "local".to_owned(),
                Outcome::OneOf(_) => format!("one of {:?}", symbols(view.candidates(at))),
                Outcome::Unknown => format!("any of {:?}", symbols(view.candidates(at))),
            };
            writeln!(out, "  {} {} means {meaning}", site(at), facts.str(view.reference(at).name)).unwrap();
        }
        for def in facts.def_ids().chain([DefId::NONE]) {
            let it = DefRef { file, def };
            let (proven, possible) = (sites(view.references(it)), sites(view.possible_references(it)));
            let (up, down) = (relations(view.relations_from(it)), relations(view.relations_to(it)));
            writeln!(out, "  {} is used at {proven:?}, perhaps {possible:?}; {up:?} {down:?}", symbol(it)).unwrap();
        }
    }
    out
}

/// The lines that each of two texts has and the other lacks, under their labels.
pub(crate) fn difference(first: &str, second: &str, [this, that]: [&str; 2]) -> String {
    let only_in = |text: &str, other: &str| {
        text.lines().filter(|line| !other.lines().any(|twin| twin == *line)).collect::<Vec<_>>().join("\n")
    };
    format!("-- {this}\n{}\n-- {that}\n{}", only_in(first, second), only_in(second, first))
}

#[track_caller]
pub(crate) fn assert_same(actual: &str, expected: &str, context: &str) {
    assert!(actual == expected, "{context}\n{}", difference(actual, expected, ["got", "expected"]));
}
