//! The accounts of many symbols at once, where all that matters is whether each is empty.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_graph::Site;
use rutter_model::{DefRef, FileId};

use super::layout::Layout;
use super::tokens::Finder;
use super::{Accounts, Meaning, Subject};
use crate::indirect::indirect_users;
use crate::uses::Wanted;

impl Accounts<'_> {
    /// Those of `symbols` that nothing outside their own text uses, may use or mentions, but for comments and prose.
    ///
    /// Each step costs more than the one before, and is taken only for what is left.
    pub fn unused(&self, symbols: Vec<DefRef>) -> Vec<DefRef> {
        let is_left = |&symbol: &DefRef| {
            !self.usage.any(symbol, |found| !self.is_within(found.site, symbol))
                && self.unnamed_by_facts(symbol).is_none()
                && self.unread_beside(symbol.file).is_empty()
        };
        let left = self.unmentioned(symbols.into_par_iter().panic_fuse().filter(is_left).collect());
        let is_out_of_reach = |symbol| {
            indirect_users(self.view, symbol, Wanted::Everything).iter().all(|it| self.is_within(it.site, symbol))
        };
        left.into_par_iter()
            .panic_fuse()
            .filter(|&symbol| self.unnamed_by_text(symbol).is_none() && is_out_of_reach(symbol))
            .collect()
    }

    pub(super) fn is_within(&self, site: Site, symbol: DefRef) -> bool {
        site.file == symbol.file
            && self.view.facts(site.file).def_chain(self.view.reference(site).within).any(|it| it == symbol.def)
    }

    /// Reads each file once. A symbol that nothing imports has no alias.
    fn unmentioned(&self, symbols: Vec<DefRef>) -> Vec<DefRef> {
        let view = self.view;
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        symbols
            .iter()
            .enumerate()
            .for_each(|(index, &symbol)| by_name.entry(view.name(symbol)).or_default().push(index));
        let (names, namesakes): (Vec<&str>, Vec<Vec<usize>>) = by_name.into_iter().unzip();
        let subjects = Vec::from_iter(symbols.iter().map(|&symbol| Subject::new(view, symbol, &[], &[])));
        let mentioned = Vec::from_iter(symbols.iter().map(|_| AtomicBool::new(false)));
        let open =
            |name: usize| namesakes[name].iter().copied().filter(|&index| !mentioned[index].load(Ordering::Relaxed));
        let finder = Finder::new(&names);
        let in_file = |file: FileId| {
            let text = (self.read)(file).unwrap_or_default();
            let layout = || Layout::kept(view, file, &text);
            for found in finder.tokens(view, file, &text, |name| open(name).next().is_some(), layout) {
                for index in open(found.name) {
                    let is_own = || {
                        let def = view.def(symbols[index]);
                        file == symbols[index].file && (def.start..def.end).contains(&found.span.start)
                    };
                    if matches!(subjects[index].meaning(file, &found), Meaning::Mention(kind) if !kind.is_prose())
                        && !is_own()
                        && view.may_reach(file, symbols[index])
                    {
                        mentioned[index].store(true, Ordering::Relaxed);
                    }
                }
            }
        };
        self.files_with(&names).into_par_iter().panic_fuse().for_each(in_file);
        symbols
            .iter()
            .zip(&mentioned)
            .filter(|(_, is)| !is.load(Ordering::Relaxed))
            .map(|(&symbol, _)| symbol)
            .collect()
    }
}
