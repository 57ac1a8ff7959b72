//! The project's installed libraries: reading them for the resolver, and noticing that they have changed.

use std::sync::Arc;

use rutter_graph::View;
use rutter_libraries::{Host, Libraries};
use rutter_model::roots::{top_of, within_root};
use rutter_model::{FactsBuf, LanguageId};
use rutter_repo::Root;

use crate::parse::Parser;

struct ViewedHost<'a> {
    view: &'a View,
    parser: &'a Parser,
    /// What the view's paths in its root start with.
    top: &'a str,
    /// Resolving has no use for them.
    reads_docs: bool,
}

pub(crate) fn for_answers<'a>(view: &'a View, parser: &'a Parser) -> Libraries<'a> {
    Libraries::new(ViewedHost { view, parser, top: "", reads_docs: true })
}

pub(crate) fn of<'a>(view: &'a View, parser: &'a Parser) -> Libraries<'a> {
    Libraries::new(ViewedHost { view, parser, top: "", reads_docs: false })
}

/// For the first roots of a view, one for each of `parsers`.
pub(crate) fn of_each_root<'a>(view: &'a View, parsers: &'a [Arc<Parser>]) -> Vec<Libraries<'a>> {
    let tops = [""].into_iter().chain(view.roots().members.iter().skip(1).map(|root| root.top.as_str()));
    tops.zip(parsers).map(|(top, parser)| Libraries::new(ViewedHost { view, parser, top, reads_docs: false })).collect()
}

/// The families of languages whose edges in `view` rest on libraries that have changed since.
pub(crate) fn outdated(view: &View, parser: &Parser) -> Vec<LanguageId> {
    rutter_libraries::outdated_families(view.consulted(), &parser.root, parser.reads_package_caches)
}

impl Host for ViewedHost<'_> {
    fn root(&self) -> &Arc<Root> {
        &self.parser.root
    }

    fn reads_caches(&self) -> bool {
        self.parser.reads_package_caches
    }

    fn files_named(&self, name: &str) -> Vec<String> {
        let paths = self.view.files_named(name).into_iter().filter_map(|file| self.own_path(self.view.path(file)));
        paths.map(str::to_owned).collect()
    }

    fn own_path<'p>(&self, path: &'p str) -> Option<&'p str> {
        (top_of(path) == self.top).then(|| within_root(path))
    }

    fn parse(&self, path: &str, text: &str) -> Option<FactsBuf> {
        self.parser.of_library(path, text, self.reads_docs)
    }

    fn syntax_error(&self, path: &str, text: &str) -> Option<usize> {
        let errors = rutter_syntax::errors::new_errors(path, rutter_syntax::detect(path, text), &[], text);
        let offset = errors.iter().find(|error| error.is_certain)?.offset;
        Some(text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
    }

    fn reading(&self, path: &str) -> String {
        let Some(language) = rutter_syntax::detect(path, "") else { return String::new() };
        format!("{} {}", language.name, self.reads_docs && language.function_keyword.is_some())
    }

    fn parser_digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(env!("RUTTER_SOURCE_DIGEST").as_bytes())
    }
}
