//! The paths and dotted names that lead to what moves, outside any import.

use std::ops::Range;

use rutter_analysis::MentionKind;
use rutter_model::FileId;
use rutter_resolve::paths::{file_name, folder, folders, join, without_extension};

use super::{Move, relative, stem, within};
use crate::doubts::Doubts;
use crate::patch::Patch;
use crate::words::{self, is_word};

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "_-./".contains(c)
}

impl Move<'_> {
    pub(crate) fn find_mentions(&self, patch: &Patch, doubts: &mut Doubts) {
        let cx = self.cx;
        let dotted: Vec<(String, String)> =
            self.dialects(self.files.keys().copied()).iter().flat_map(|dialect| (dialect.dotted_names)(self)).collect();
        let mut words: Vec<&str> = self.paths.iter().map(|(from, _)| stem(from)).collect();
        words.dedup();
        for mention in words.into_iter().flat_map(|word| cx.accounts.mentions_of(word)) {
            let (file, text) = (mention.file, &cx.source(mention.file).text);
            let mut token = words::widened(text, &mention.span.range(), is_in_path);
            token.end = token.start + text[token.clone()].trim_end_matches(['.', '/']).len();
            let as_path = self.as_path(file, &text[token.clone()]).map(|new| (token, new));
            let as_name = || {
                let span = mention.span.range();
                let (_, to) = self.paths.iter().find(|(from, _)| file_name(from) == &text[span.clone()])?;
                words::is_quoted(text, &span).then(|| (span, file_name(to).to_owned()))
            };
            let as_path = as_path.or_else(as_name);
            let Some((span, new)) = as_path.or_else(|| as_dotted(text, &mention.span.range(), &dotted)) else {
                continue;
            };
            let is_bound = |&(_, at, line): &(_, FileId, u32)| at == file && line == mention.line;
            // One part of a path that is joined, whose other parts no longer lead there.
            let leaves_its_folder =
                |(from, to): &(String, String)| file_name(from) == new && folder(from) != folder(to);
            let is_part = text[span.clone()] == new && !mention.kind.is_prose() && words::is_quoted(text, &span);
            match mention.kind {
                _ if is_part && !patch.touches(file, &span) && self.paths.iter().any(leaves_its_folder) => {
                    doubts.ask(file, span, None, "may be a part of its path");
                }
                _ if patch.touches(file, &span) || text[span.clone()] == new => {}
                _ if cx.bound.iter().any(is_bound) => doubts.change(file, span, new),
                kind if kind.is_prose() => doubts.mention(file, span, Some(new), kind.as_str()),
                MentionKind::Code => doubts.ask(file, span, Some(new), "may name it"),
                kind => doubts.ask(file, span, Some(new), format!("may name it: {}", kind.as_str())),
            }
        }
        for &file in self.files.keys() {
            self.find_paths_in(file, doubts);
            self.ask_of_its_place(file, doubts);
        }
    }

    /// A file that leaves its folder alone, or takes another name, may count on what it had.
    fn ask_of_its_place(&self, file: FileId, doubts: &mut Doubts) {
        let (old, new, dialect) = (self.cx.view.path(file), self.new_path(file), self.cx.dialect(file));
        let is_alone = self.map(folder(old)) != folder(new);
        if (is_alone || file_name(old) != file_name(new)) && (dialect.may_be_lost)(old, new) {
            doubts.ask_of_symbol(file, 0, "a tool finds this file by its name and its folder".into());
        }
        let text = &self.cx.source(file).text;
        for span in dialect.own_place.iter().filter(|_| is_alone).flat_map(|word| words::find(text, word)) {
            doubts.ask_of_symbol(file, span.start, "may lead from this file's folder".into());
        }
    }

    /// What a path that leads to something which moves becomes. It may be read from any folder around its file.
    fn as_path(&self, file: FileId, written: &str) -> Option<String> {
        let own = self.cx.view.path(file);
        let (root, path) = written.strip_prefix('/').map_or(("", written), |path| ("/", path));
        let is_dotted = path.starts_with("./") || path.starts_with("../");
        let mut bases = folders(own).take(if is_dotted { 1 } else { usize::MAX });
        bases.find_map(|base| {
            let old = join(base, path)?;
            let moved = self.paths.iter().find_map(|(from, to)| match within(&old, from) {
                // One word is a word, though a folder has that name.
                Some(_) if !path.contains(['/', '.']) => None,
                Some(rest) => join(to, rest),
                None => (written.contains('/') && old == without_extension(from)).then(|| without_extension(to).into()),
            })?;
            let new_base = if base == folder(own) { folder(self.new_path(file)).to_owned() } else { self.map(base) };
            let new = relative(&new_base, &moved);
            Some(if is_dotted && !new.starts_with("../") { format!("./{new}") } else { format!("{root}{new}") })
        })
    }

    /// The strings of a file that moves which lead from its folder to something that stays.
    fn find_paths_in(&self, file: FileId, doubts: &mut Doubts) {
        let (view, text) = (self.cx.view, &self.cx.source(file).text);
        let (old_folder, new_folder) = (folder(view.path(file)), folder(self.new_path(file)));
        let Some(reading) = self.cx.reading(file).filter(|_| old_folder != new_folder) else { return };
        for string in &reading.details.strings {
            let Some(start) = string.of(text).find(['"', '\'', '`']).map(|at| string.start as usize + at + 1) else {
                continue;
            };
            let span = words::widened(text, &(start..start), is_in_path);
            let written = &text[span.clone()];
            let is_dotted = written.starts_with("./") || written.starts_with("../");
            let Some(old) = join(old_folder, written).filter(|_| words::is_quoted(text, &span)) else { continue };
            let is_there = if is_dotted {
                view.files_with_prefix(&old).next().is_some()
            } else {
                written.contains('.') && view.file(&old).is_some()
            };
            let new = self.map(&old);
            if is_there && written.contains(is_word) && join(new_folder, written).as_ref() != Some(&new) {
                let path = relative(new_folder, &new);
                let path = if is_dotted && !path.starts_with('.') { format!("./{path}") } else { path };
                doubts.ask(file, span, Some(path), "may be a path from this file's folder");
            }
        }
    }
}

/// The longest of the old dotted `names` that holds `word`, and its new one.
fn as_dotted(text: &str, word: &Range<usize>, names: &[(String, String)]) -> Option<(Range<usize>, String)> {
    let whole = words::widened(text, word, |c| is_word(c) || c == '.' || c == '\\');
    let start = whole.end - text[whole.clone()].trim_start_matches('\\').len();
    let fits = |(old, _): &&(String, String)| {
        let rest = text[start..].strip_prefix(old.as_str());
        // One word names a module only where more follows.
        let is_telling = |rest: &str| {
            old.contains(['.', '\\']) || rest.strip_prefix(['.', ':']).is_some_and(|it| it.starts_with(is_word))
        };
        rest.is_some_and(|rest| !rest.starts_with(is_word) && is_telling(rest)) && start + old.len() >= word.end
    };
    names.iter().filter(fits).max_by_key(|(old, _)| old.len()).map(|(old, new)| (start..start + old.len(), new.clone()))
}
