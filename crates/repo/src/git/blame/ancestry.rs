//! A commit's ancestors, read ahead on a thread of their own: unpacking them is half the work of a long walk.

use std::collections::BinaryHeap;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use gix::hashtable::{HashMap, HashSet};
use gix::{ObjectId, Repository};

const BATCH: usize = 128;
const BATCHES_AHEAD: usize = 16;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    /// First, so that nodes order by it.
    pub(super) time: i64,
    pub(super) id: ObjectId,
    pub(super) tree: ObjectId,
    pub(super) parents: Vec<ObjectId>,
}

pub(super) struct Ancestry {
    coming: Receiver<Vec<Node>>,
    known: HashMap<ObjectId, Node>,
}

impl Ancestry {
    pub(super) fn of<T>(repository: &Repository, head: ObjectId, work: impl FnOnce(&mut Self) -> T) -> T {
        let (sender, coming) = sync_channel(BATCHES_AHEAD);
        let mut own = repository.clone();
        own.object_cache_size(None);
        std::thread::scope(|scope| {
            scope.spawn(move || read_ahead(&own, head, &sender));
            // Dropping it ends the thread.
            work(&mut Self { coming, known: HashMap::default() })
        })
    }

    /// None for a commit that was not fetched.
    pub(super) fn get(&mut self, id: ObjectId) -> Option<Node> {
        while !self.known.contains_key(&id) {
            self.known.extend(self.coming.recv().ok()?.into_iter().map(|node| (node.id, node)));
        }
        self.known.get(&id).cloned()
    }
}

/// Newest first, which is about the order in which they are asked for.
fn read_ahead(repository: &Repository, head: ObjectId, sender: &SyncSender<Vec<Node>>) {
    let read = |id: ObjectId| {
        let commit = repository.find_commit(id).ok()?;
        let (tree, parents) = (commit.tree_id().ok()?.detach(), commit.parent_ids().map(|it| it.detach()).collect());
        Some(Node { time: commit.time().map_or(0, |time| time.seconds), id, tree, parents })
    };
    let (mut queue, mut seen, mut batch) = (BinaryHeap::from_iter(read(head)), HashSet::default(), Vec::new());
    while let Some(node) = queue.pop() {
        queue.extend(node.parents.iter().filter(|&&parent| seen.insert(parent)).filter_map(|&parent| read(parent)));
        batch.push(node);
        if (batch.len() == BATCH || queue.is_empty()) && sender.send(std::mem::take(&mut batch)).is_err() {
            return;
        }
    }
}
