//! Any sequence of edits gives the same graph as a fresh build.
//!
//! The projects are the cases of the resolver and the frameworks, so each language and rule is covered as soon as it has one.
//! `ROUNDS=100` tries more seeds, and `CASES=text` only the projects whose title contains the text.

use std::{env, fs};

use fastrand::Rng;
use rayon::prelude::*;
use rutter_graph::Stage;
use rutter_index::Wait;

use crate::cases::{Case, FRAMEWORKS, Files, RESOLVER, cases};
use crate::project::{Project, difference, dump, view};

const STEPS: usize = 8;

/// Makes the changes that people and tools make, with no regard for whether the code still works.
struct Editor<'a> {
    project: &'a Project,
    original: &'a Files,
    files: Files,
    random: Rng,
}

impl Editor<'_> {
    /// Makes one change, and describes it.
    fn edit(&mut self) -> String {
        let (home, original) = self.random.choice(self.original).unwrap();
        let Some((path, text)) = self.random.choice(self.files.clone()) else { return self.write(home, original) };
        let mut lines: Vec<&str> = text.split_inclusive('\n').chain(["\n"]).collect();
        let [a, b] = [(); 2].map(|()| self.random.usize(..lines.len()));
        match self.random.u8(..16) {
            0 | 1 => drop(lines.remove(a)),
            2 => lines.swap(a, b),
            3 => lines.insert(a, lines[b]),
            4 => lines.insert(a, self.random.choice(original.split_inclusive('\n').collect::<Vec<_>>()).unwrap()),
            5 => lines.truncate(a),
            6..=9 => {
                let (old, new) = (self.word(&text), self.word(original));
                let (mut words, everywhere) = (split_words(&text), self.random.bool());
                let places: Vec<usize> = (0..words.len()).filter(|&at| words[at] == old).collect();
                let only = self.random.choice(&places);
                places.iter().filter(|&at| everywhere || only == Some(at)).for_each(|&at| words[at] = new);
                return self.write(&path, &words.concat());
            }
            10 => return self.remove(&path),
            11 | 12 => return self.write(home, original),
            13 => return self.write(&beside(home, &path), &text),
            14 => return self.rename(&path, &beside(home, &path)),
            _ => {
                let rule = if self.random.bool() { path.split('/').next().unwrap() } else { "" };
                self.project.write(".gitignore", rule);
                return format!(".gitignore is now {rule:?}");
            }
        }
        self.write(&path, &lines.concat())
    }

    fn word<'t>(&mut self, text: &'t str) -> &'t str {
        let words = split_words(text).into_iter().filter(|word| word.starts_with(is_word));
        self.random.choice(words.collect::<Vec<_>>()).unwrap_or("word")
    }

    fn write(&mut self, path: &str, text: &str) -> String {
        if self.random.bool() {
            self.project.write(path, text);
        } else {
            // As editors save: beside the file, and then over it.
            self.project.write(&format!("{path}~"), text);
            fs::rename(self.project.path(&format!("{path}~")), self.project.path(path)).unwrap();
        }
        let before = self.files.insert(path.into(), text.into()).unwrap_or_default();
        format!("{path} was written: {}", difference(text, &before, ["with", "in place of"]))
    }

    fn remove(&mut self, path: &str) -> String {
        fs::remove_file(self.project.path(path)).unwrap();
        // Only an empty folder goes.
        let _ = fs::remove_dir(self.project.path(path).parent().filter(|_| path.contains('/')).unwrap_or("".as_ref()));
        format!("{path} was removed; it held\n{}", self.files.remove(path).unwrap())
    }

    fn rename(&mut self, from: &str, to: &str) -> String {
        fs::create_dir_all(self.project.path(to).parent().unwrap()).unwrap();
        fs::rename(self.project.path(from), self.project.path(to)).unwrap();
        let text = self.files.remove(from).unwrap();
        self.files.insert(to.into(), text);
        format!("{from} became {to}")
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Words, and the runs between them.
fn split_words(text: &str) -> Vec<&str> {
    let mut rest = text;
    std::iter::from_fn(|| {
        let first = rest.chars().next()?;
        let run;
        (run, rest) = rest.split_at(rest.find(|c| is_word(c) != is_word(first)).unwrap_or(rest.len()));
        Some(run)
    })
    .collect()
}

/// The name of `file` in the folder of `neighbour`.
fn beside(neighbour: &str, file: &str) -> String {
    format!("{}{}", &neighbour[..neighbour.rfind('/').map_or(0, |at| at + 1)], file.rsplit('/').next().unwrap())
}

/// The first step after which the index differs from a fresh one, if there is any.
fn fault(title: &str, original: &Files, round: u64) -> Option<String> {
    let seed = xxhash_rust::xxh3::xxh3_64_with_seed(title.as_bytes(), round);
    let project = Project::new(&original.iter().collect::<Vec<_>>());
    let mut editor = Editor { project: &project, original, files: original.clone(), random: Rng::with_seed(seed) };
    let watch = editor.random.bool();
    let mut index = project.index(watch);
    view(&index);
    for step in 0..STEPS {
        let edits: Vec<String> = (0..editor.random.usize(1..3)).map(|_| editor.edit()).collect();
        match editor.random.u8(..12) {
            0 => {
                drop(index);
                index = project.index(watch);
            }
            1 => drop(index.rebuild(Stage::Tables, &Wait::FOREVER).unwrap()),
            _ => {}
        }
        let view = view(&index);
        let (got, fresh, faults) = (dump(&view), project.fresh(), view.validate());
        if got != fresh || !faults.is_empty() {
            let files: String = editor.files.iter().map(|(path, text)| format!("--- {path}\n{text}")).collect();
            let (edits, difference) = (edits.join("\n"), difference(&got, &fresh, ["got", "a fresh build has"]));
            return Some(format!("{title}, round {round}, step {step}\n{edits}\n{difference}\n{faults:?}\n{files}"));
        }
    }
    None
}

#[test]
fn edits_give_the_same_graph_as_a_fresh_build() {
    let cases = Vec::from_iter([RESOLVER, FRAMEWORKS].into_iter().flat_map(cases));
    assert!(!cases.is_empty());
    let rounds = env::var("ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    // Not the shared pool, which the index needs for its own work while these threads wait for it.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let first_fault = |Case { title, files, .. }: &Case| (0..rounds).find_map(|round| fault(title, files, round));
    let faults: Vec<String> = pool.install(|| cases.par_iter().filter_map(first_fault).collect());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn an_edit_behind_a_barrel_resolves_only_the_files_that_it_concerns() {
    let barrel: String = (0..100).map(|n| format!("export * from './m{n}';\n")).collect();
    let project = Project::new(&[("lib/index.ts", &barrel)]);
    for n in 0..100 {
        project.write(&format!("lib/m{n}.ts"), format!("export function f{n}() {{ return {n}; }}\n"));
        project.write(&format!("u{n}.ts"), format!("import {{ f{n} }} from './lib';\nf{n}();\n"));
    }
    let index = project.index(false);
    view(&index);
    let built = index.status().files_resolved;
    project.write("lib/m99.ts", "export function f99() { return [1].map((x) => x); }\n");
    view(&index);
    assert_eq!(index.status().files_resolved - built, 2);
}
