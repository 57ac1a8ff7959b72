//! The commits that changed some lines, through renames and through moves from one file to another.

use std::collections::{BinaryHeap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};

use super::align::{Alignment, Found, is_distinctive, occurrences};
use super::ancestry::Ancestry;
use super::{Edit, Lineage};
use crate::History;
use crate::git::deleted::Deleted;
use crate::git::history::head;
use crate::git::trees::{Item, differences};
use crate::git::{Commit, GitError, hunks};

/// The most files of one commit in which moved lines are sought.
const MOST_SOURCES: usize = 300;

/// Part of a working file.
#[derive(Clone)]
pub struct FileRegion<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// Counted from 1. None for all of it.
    pub lines: Option<RangeInclusive<u32>>,
    /// What those lines define. It lets them be followed through a rewrite.
    pub name: Option<&'a str>,
}

/// The lines as one commit has them.
#[derive(Clone)]
struct Region {
    path: BString,
    /// The top tree, each folder on the way, and last the file. Where one is as in the child commit, so are the rest.
    ids: Vec<ObjectId>,
    text: Rc<str>,
    /// None for the whole file.
    lines: Option<Range<usize>>,
    name: Option<Rc<str>>,
}

impl Region {
    /// Where `older` has these very lines, if they stand once in each text. Most edits of a file are elsewhere in it.
    fn untouched_in(&self, older: &str) -> Option<Range<usize>> {
        let lines = self.lines.clone().filter(|lines| lines.start > 0 && !lines.is_empty())?;
        let mut ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
        let own = &self.text.as_bytes()[ends.nth(lines.start - 1)?..=ends.nth(lines.len() - 1)?];
        let sole_place = |text: &str| {
            let mut places = memchr::memmem::find_iter(text.as_bytes(), own);
            places.next().filter(|_| places.next().is_none())
        };
        let at = sole_place(&self.text).and_then(|_| sole_place(older))?;
        let start = memchr::memchr_iter(b'\n', &older.as_bytes()[..=at]).count();
        Some(start..start + lines.len())
    }

    fn content(&self) -> String {
        let lines = self.lines.clone().unwrap_or(0..usize::MAX);
        self.text
            .split_inclusive('\n')
            .skip(lines.start)
            .take(lines.len())
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect()
    }
}

/// What a parent commit has of a spot.
enum Earlier {
    Same(Region),
    Other(Region),
    Nothing,
    NotFetched,
}

impl History {
    /// `goes_on` can cut it short.
    pub fn of_lines(&self, sought: &FileRegion<'_>, goes_on: &dyn Fn() -> bool) -> Result<Lineage, GitError> {
        let FileRegion { path, text, lines, name } = sought.clone();
        let count = text.lines().count();
        let lines = lines.map(|lines| (*lines.start() as usize - 1).min(count)..(*lines.end() as usize).min(count));
        let working = Region {
            path: self.in_worktree(path),
            ids: Vec::new(),
            text: text.into(),
            lines,
            name: name.map(Into::into),
        };
        let Some(head) = head(&self.repository) else {
            return Ok(Lineage { is_whole: true, is_uncommitted: true, edits: Vec::new() });
        };
        Ancestry::of(&self.repository, head, |ancestry| self.follow(&working, head, ancestry, goes_on))
    }

    fn follow(
        &self,
        working: &Region,
        head: ObjectId,
        ancestry: &mut Ancestry,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Lineage, GitError> {
        let mut lineage = Lineage { is_whole: true, is_uncommitted: true, edits: Vec::new() };
        let head = ancestry.get(head).ok_or_else(|| GitError::Unreadable("its head is no commit".into()))?;
        let first = match self.earlier(working, head.tree)? {
            Earlier::Same(region) => {
                lineage.is_uncommitted = false;
                region
            }
            Earlier::Other(region) => region,
            Earlier::Nothing => return Ok(lineage),
            Earlier::NotFetched => return Ok(Lineage { is_whole: false, ..lineage }),
        };

        // Newest first, so that the edits of several branches come in order. Each entry names its slot in `waiting`.
        let (mut queue, mut waiting) = (BinaryHeap::from([(i64::MAX, 0)]), vec![Some((head, first))]);
        let (mut seen, mut edited) = (HashSet::new(), HashSet::new());
        while let Some((commit, region)) = queue.pop().filter(|_| goes_on()).and_then(|(_, slot)| waiting[slot].take())
        {
            let mut parents = Vec::new();
            for &id in &commit.parents {
                let Some(parent) = ancestry.get(id) else {
                    lineage.is_whole = false;
                    continue;
                };
                match self.earlier(&region, parent.tree)? {
                    // Whatever the other parents did is not in these lines.
                    Earlier::Same(same) => {
                        parents = vec![(parent, same, true)];
                        break;
                    }
                    Earlier::Other(other) => parents.push((parent, other, false)),
                    Earlier::Nothing => {}
                    Earlier::NotFetched => lineage.is_whole = false,
                }
            }
            let before = parents.first().map(|(_, before, is_same)| (before, *is_same));
            // A merge of two edits adds nothing to them.
            if parents.len() < 2 && before.is_none_or(|(_, is_same)| !is_same) && edited.insert(commit.id) {
                lineage.edits.push(self.edit(
                    &self.repository.find_commit(commit.id)?,
                    before.map(|(before, _)| before),
                    &region,
                ));
            }
            if queue.is_empty() {
                waiting.clear();
            }
            for (parent, before, _) in parents {
                if seen.insert((parent.id, before.path.clone())) {
                    queue.push((parent.time, waiting.len()));
                    waiting.push(Some((parent, before)));
                }
            }
        }
        Ok(lineage)
    }

    fn edit(&self, commit: &gix::Commit<'_>, before: Option<&Region>, after: &Region) -> Edit {
        let hunks = hunks(&before.map(Region::content).unwrap_or_default(), &after.content(), 0);
        Edit {
            commit: Commit::of(commit),
            added: hunks.iter().map(|hunk| hunk.new_lines).sum(),
            removed: hunks.iter().map(|hunk| hunk.old_lines).sum(),
            moved_from: before
                .filter(|before| before.path != after.path)
                .map(|before| self.in_root(before.path.as_ref())),
        }
    }

    fn earlier(&self, region: &Region, tree: ObjectId) -> Result<Earlier, GitError> {
        let mut in_place = None;
        if let Some(ids) = self.ids_along(tree, region.path.as_ref(), &region.ids)? {
            if ids.last() == region.ids.last() {
                return Ok(Earlier::Same(Region { ids, ..region.clone() }));
            }
            let Some(text) = ids.last().and_then(|&blob| self.text(blob)) else { return Ok(Earlier::NotFetched) };
            let whole =
                Region { path: region.path.clone(), ids, text: text.into(), lines: None, name: region.name.clone() };
            if let Some(lines) = region.untouched_in(&whole.text) {
                return Ok(Earlier::Same(Region { lines: Some(lines), ..whole }));
            }
            in_place = Some(follow_within(region, whole));
        }
        let found = match in_place {
            Some(Some((found, true))) => Some(found),
            in_place => self.moved(region, tree, in_place.is_none())?.or(in_place.flatten().map(|(found, _)| found)),
        };
        Ok(match found {
            Some(found) if found.path == region.path && found.content() == region.content() => Earlier::Same(found),
            Some(found) => Earlier::Other(found),
            None => Earlier::Nothing,
        })
    }

    /// The spot in another file of `tree`: one that was renamed to its own, or one that lost these lines.
    fn moved(&self, region: &Region, tree: ObjectId, is_new_file: bool) -> Result<Option<Region>, GitError> {
        let (Some(&own_tree), Some(&blob)) = (region.ids.first(), region.ids.last()) else { return Ok(None) };
        let deltas = differences(&self.repository, [Some(tree), Some(own_tree)], b"")?;
        let open = |path: &BStr, blob| {
            let ids = self.ids_along(tree, path, &[]).ok()??;
            Some(Region {
                path: path.into(),
                ids,
                text: self.text(blob)?.into(),
                lines: None,
                name: region.name.clone(),
            })
        };
        let renamed =
            is_new_file.then(|| Deleted::among(&deltas).source_of(&self.repository, region.path.as_ref(), blob));
        let renamed = renamed.flatten().and_then(|(path, blob)| follow_within(region, open(path, blob)?));
        let (Some(lines), None | Some((_, false))) = (&region.lines, &renamed) else {
            return Ok(renamed.map(|(found, _)| found));
        };

        let own: Vec<&str> = region.text.lines().map(str::trim).collect();
        let extension = |path: &BStr| path.rsplit_str(".").next().map(<[u8]>::to_vec);
        let mut sources: Vec<_> =
            deltas.iter().filter(|delta| delta.path != region.path && delta.old.is_some()).collect();
        sources.sort_by_cached_key(|delta| extension(delta.path.as_ref()) != extension(region.path.as_ref()));
        let wanted: HashSet<&str> = own[lines.clone()].iter().copied().filter(|line| is_distinctive(line)).collect();
        let candidates = sources.into_iter().take(MOST_SOURCES).filter_map(|delta| {
            let blob = delta.old.and_then(Item::file)?;
            let old = self.text(blob).filter(|old| old.lines().any(|line| wanted.contains(line.trim())))?;
            let new = delta.new.and_then(Item::file).and_then(|blob| self.text(blob)).unwrap_or_default();
            let found = Alignment::new(&old, &new).locate_removed(&own, lines.clone())?;
            Some((found, delta.path.as_bstr(), blob))
        });
        let best = candidates.max_by_key(|(found, ..)| found.matched);
        let moved = best.and_then(|(found, path, blob)| Some(Region { lines: Some(found.lines), ..open(path, blob)? }));
        Ok(moved.or(renamed.map(|(found, _)| found)))
    }

    /// As [`Region::ids`], reading no tree that is as in `known`. None if `tree` has no such file.
    fn ids_along(&self, tree: ObjectId, path: &BStr, known: &[ObjectId]) -> Result<Option<Vec<ObjectId>>, GitError> {
        let (mut ids, depth) = (vec![tree], path.split_str("/").count());
        for (at, name) in path.split_str("/").enumerate() {
            if known.get(at) == Some(&ids[at]) {
                ids.extend(&known[at + 1..]);
                break;
            }
            let folder = self.repository.find_tree(ids[at])?;
            let item = folder.find_entry(name).map(|entry| Item::new(entry.object_id(), entry.mode()));
            let Some(id) = item.and_then(if at + 1 == depth { Item::file } else { Item::folder }) else {
                return Ok(None);
            };
            ids.push(id);
        }
        Ok(Some(ids))
    }
}

/// The spot in `older`, which is a whole earlier version of its file, and whether most of it is found there.
fn follow_within(region: &Region, older: Region) -> Option<(Region, bool)> {
    let Some(lines) = &region.lines else { return Some((older, true)) };
    let alignment = Alignment::new(&older.text, &region.text);
    let telling = alignment.new[lines.clone()].iter().filter(|line| is_distinctive(line)).count();
    let in_place = alignment.locate(lines.clone());
    let is_named =
        |found: &Found, name| alignment.old[found.lines.clone()].iter().any(|line| occurrences(line, name) > 0);
    // A diff may also pair the lines with those of another definition that is much like it.
    let keeps_name = |found: &Found| {
        let Some(name) = region.name.as_deref() else { return true };
        is_named(found, name) || alignment.locate_rewritten(lines.clone(), name).is_none()
    };
    // A function that was split off another has that one's lines, but starts here.
    let has_own_head = |found: &Found| {
        let Some(name) = region.name.as_deref() else { return true };
        let head = lines.clone().find(|&line| occurrences(alignment.new[line], name) > 0);
        is_named(found, name) || head.is_none_or(|head| alignment.locate(head..head + 1).is_some())
    };
    let in_place = in_place.filter(keeps_name).filter(has_own_head);
    let is_sure = in_place.as_ref().is_some_and(|found| 2 * found.matched >= telling);
    let moved = if is_sure { None } else { alignment.locate_removed(&alignment.new, lines.clone()).filter(keeps_name) };
    let is_sure = is_sure || moved.is_some();
    // A new function often shares a line with its neighbour, which a diff takes for kept.
    let has_head = || {
        let head = lines.clone().filter(|&line| is_distinctive(alignment.new[line])).take(2);
        head.into_iter().any(|line| alignment.locate(line..line + 1).is_some())
    };
    let rewritten = || alignment.locate_rewritten(lines.clone(), region.name.as_deref()?);
    let found = moved.or(in_place).filter(|_| is_sure || has_head()).or_else(rewritten)?;
    Some((Region { lines: Some(found.lines), ..older.clone() }, is_sure))
}
