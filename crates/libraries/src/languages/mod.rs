//! Where each language's package manager puts what it installs.

mod cargo;
mod gems;
mod go;
mod jars;
mod npm;
mod python;

use std::collections::BTreeMap;
use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_repo::Reason;

use crate::Package;
use crate::disk::Disk;

pub(crate) fn stores() -> Vec<Box<dyn Store>> {
    vec![
        Box::<npm::Npm>::default(),
        Box::<python::Python>::default(),
        Box::<cargo::Cargo>::default(),
        Box::<go::Go>::default(),
        Box::<jars::Jars>::default(),
        Box::<gems::Gems>::default(),
    ]
}

/// [`rutter_resolve::Installed`] says what each question means. Whatever an answer rests on must be watched on the disk.
pub(crate) trait Store: Send + Sync {
    fn family(&self) -> LanguageId;

    /// The names of the files that make a folder of the project one with libraries of its own.
    fn manifests(&self) -> &'static [&'static str];

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool;

    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String>;

    /// The package that a file or a folder is part of. What is part of none is never read.
    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package>;

    fn module_name(&self, disk: &Disk<'_>, path: &str, package: &Package) -> String;

    fn declaring(&self, _disk: &Disk<'_>, _from: &str, _namespace: &str, _name: &str) -> Vec<String> {
        Vec::new()
    }

    fn has_namespace(&self, _disk: &Disk<'_>, _from: &str, _namespace: &str) -> bool {
        false
    }

    fn extending(&self, _disk: &Disk<'_>, _path: &str, _name: &str) -> Vec<String> {
        Vec::new()
    }

    fn is_file(&self, disk: &Disk<'_>, path: &str) -> bool {
        disk.is_file(path)
    }

    fn read(&self, disk: &Disk<'_>, path: &str) -> Result<String, Reason> {
        disk.read(path)
    }
}

/// Files by the words that a glance at their text finds, so that only those which may declare a name are parsed.
#[derive(Clone, Default)]
struct Glance(Arc<BTreeMap<String, Vec<String>>>);

impl Glance {
    /// Every file is also under the empty word.
    fn at(disk: &Disk<'_>, files: impl IntoIterator<Item = String>, words: fn(&str) -> Vec<String>) -> Self {
        let mut table = BTreeMap::<String, Vec<String>>::new();
        for path in files {
            // Whoever opens all files learns why this one cannot be read.
            for word in words(&disk.read(&path).unwrap_or_default()).into_iter().chain([String::new()]) {
                let paths = table.entry(word).or_default();
                if paths.last() != Some(&path) {
                    paths.push(path.clone());
                }
            }
        }
        Self(table.into())
    }

    fn files(&self, word: &str) -> Vec<String> {
        self.0.get(word).cloned().unwrap_or_default()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$').filter(|word| !word.is_empty())
}
