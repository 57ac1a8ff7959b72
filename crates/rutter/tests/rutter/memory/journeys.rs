//! No acknowledged note is lost, whatever is done to its project and in whatever order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::json;

use super::moves::call_in;
use super::{CART, shop};
use crate::support::{Project, column};

const SEEDS: u64 = 10;
const STEPS: usize = 24;

/// Its folders are named from beside the root, which stays where it is for the commands to start in.
struct Journey {
    project: Project,
    random: fastrand::Rng,
    /// The top of the plain folder, or of the main worktree.
    main: String,
    is_repository: bool,
    worktrees: Vec<String>,
    origin: Option<String>,
    /// The text of each note that must be found, by its id.
    kept: BTreeMap<String, String>,
    /// Corrections that lost their id to a rival, and must be found as well.
    rivals: BTreeSet<String>,
    teammate: Project,
    names: usize,
    story: Vec<&'static str>,
}

#[test]
fn no_acknowledged_note_is_lost_on_any_journey() {
    type Step = (&'static str, fn(&mut Journey) -> Option<()>);
    let steps: &[Step] = &[
        ("store", Journey::store),
        ("store", Journey::store),
        ("forget", Journey::forget),
        ("move", Journey::relocate),
        ("git init", Journey::init),
        ("worktree", Journey::add_worktree),
        ("clone again", Journey::clone_again),
        ("import", Journey::import_correction),
        ("look", Journey::check),
    ];
    let mut taken = BTreeSet::new();
    for seed in 0..SEEDS {
        let mut journey = Journey::new(seed);
        for _ in 0..STEPS {
            let (name, step) = steps[journey.random.usize(..steps.len())];
            if step(&mut journey).is_some() {
                journey.story.push(name);
                taken.insert(name);
            }
        }
        journey.check();
    }
    assert_eq!(taken, steps.iter().map(|step| step.0).collect());
}

impl Journey {
    fn new(seed: u64) -> Self {
        let project = Project::new(&[("../start/shop/cart.py", CART)]);
        let (worktrees, origin, kept, rivals, story) = Default::default();
        let (random, main, teammate) = (fastrand::Rng::with_seed(seed), "start".into(), shop());
        Self { project, random, main, is_repository: false, worktrees, origin, kept, rivals, teammate, names: 0, story }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn text(&mut self) -> String {
        format!("Cart.total has the quirk {} which every later session should know about", self.name())
    }

    fn any_folder(&mut self) -> String {
        self.worktrees.get(self.random.usize(..=self.worktrees.len())).unwrap_or(&self.main).clone()
    }

    fn any_note(&mut self) -> Option<String> {
        self.random.choice(self.kept.keys()).cloned()
    }

    fn git(&self, words: &str) {
        self.project.git(&format!("-C ../{} {words}", self.main));
    }

    fn store(&mut self) -> Option<()> {
        let folder = self.any_folder();
        self.store_in(&folder);
        Some(())
    }

    fn store_in(&mut self, folder: &str) {
        let text = self.text();
        let stored = call_in(&self.project, folder, "memory_store", json!({"content": text}));
        self.kept.insert(stored["memoryId"].as_str().unwrap().into(), text);
    }

    fn forget(&mut self) -> Option<()> {
        let (id, folder) = (self.any_note()?, self.any_folder());
        call_in(&self.project, &folder, "memory_forget", json!({"memory_id": id, "action": "delete"}));
        self.kept.remove(&id).map(drop)
    }

    fn relocate(&mut self) -> Option<()> {
        let name = self.name();
        fs::rename(self.project.beside(&self.main), self.project.beside(&name)).unwrap();
        self.main = name;
        if let Some(broken) = self.worktrees.first().cloned() {
            self.store_in(&broken);
            self.git("worktree repair");
            // A note that no repository has seen yet goes with the folder that holds it.
            self.check();
        }
        Some(())
    }

    fn init(&mut self) -> Option<()> {
        (!self.is_repository).then_some(())?;
        if self.random.bool() {
            let above = self.name();
            fs::create_dir(self.project.beside(&above)).unwrap();
            fs::rename(self.project.beside(&self.main), self.project.beside(&above).join("inner")).unwrap();
            self.main = above;
        }
        ["init -q", "add .", "commit -qm first"].iter().for_each(|words| self.git(words));
        let origin = self.name();
        self.git(&format!("clone -q --bare . ../{origin}"));
        self.git(&format!("remote add origin {}", self.project.beside(&origin).display()));
        (self.is_repository, self.origin) = (true, Some(origin));
        Some(())
    }

    fn add_worktree(&mut self) -> Option<()> {
        self.is_repository.then_some(())?;
        let name = self.name();
        self.git(&format!("worktree add -q ../{name}"));
        self.worktrees.push(name);
        Some(())
    }

    fn clone_again(&mut self) -> Option<()> {
        let origin = self.origin.clone()?;
        // Rutter must have met the repository once, or it cannot know where that was pushed.
        self.check();
        for folder in self.worktrees.drain(..).chain([self.main.clone()]) {
            fs::remove_dir_all(self.project.beside(&folder)).unwrap();
        }
        if self.random.bool() {
            self.main = self.name();
        }
        self.project.git(&format!("clone -q ../{origin} ../{}", self.main));
        Some(())
    }

    /// A teammate corrects a note that is meanwhile confirmed or corrected here.
    fn import_correction(&mut self) -> Option<()> {
        let (id, folder) = (self.any_note()?, self.any_folder());
        let (root, theirs, ours) = (format!("../{folder}"), self.text(), self.text());
        let correction = |text: &str| json!({"memory_id": id, "action": "correct", "correction": text});
        self.teammate.write("../in.jsonl", self.project.run(&["memory", "export", "--root", &root]));
        self.teammate.run(&["memory", "import", "../in.jsonl"]);
        self.teammate.call("memory_forget", correction(&theirs));
        if self.random.bool() {
            call_in(&self.project, &folder, "memory_store", json!({"content": self.kept[&id]}));
            self.kept.insert(id, theirs);
        } else {
            call_in(&self.project, &folder, "memory_forget", correction(&ours));
            self.kept.remove(&id);
            self.rivals.extend([theirs, ours]);
        }
        self.project.write("../in.jsonl", self.teammate.run(&["memory", "export"]));
        self.project.run(&["memory", "import", "../in.jsonl", "--root", &root]);
        Some(())
    }

    fn check(&mut self) -> Option<()> {
        let folder = self.any_folder();
        let notes = call_in(&self.project, &folder, "memory_retrieve", json!({}))["memories"].take();
        let (mut found, mut wanted) =
            (column(&notes, "content"), Vec::from_iter(self.kept.values().chain(&self.rivals).cloned()));
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "in {folder}, after {:?}", self.story);
        for note in notes.as_array().unwrap() {
            assert_eq!(column(&note["anchors"], "state"), ["current"], "{note}, after {:?}", self.story);
        }
        Some(())
    }
}
