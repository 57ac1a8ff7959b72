//! Calls that were seen at run time. Their ends are followed as a note's anchors are.

use std::convert::Infallible;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_memory::{Anchor, Carrier, Code, Target};
use rutter_model::{DefId, DefRef};
use rutter_store::rusqlite::{self, Connection, params};
use rutter_store::{Error, Schema, Store};

pub(super) static SCHEMA: Schema =
    Schema { feature: "observed", migrations: &[include_str!("observed-0001.sql"), include_str!("observed-0002.sql")] };

#[derive(Clone, Copy, Debug)]
pub struct Observed {
    pub caller: DefRef,
    pub callee: DefRef,
    pub count: u64,
}

/// Making one touches no file.
pub struct Observations(Store);

/// A path and a qualified name, as they were when a call was recorded.
type End = (String, String);

/// The ends that a refactoring changes, each with its new anchor.
pub type CarriedEnds = Vec<(End, String)>;

#[derive(Default)]
struct Stored {
    calls: Vec<(End, End, i64)>,
    anchors: FxHashMap<End, String>,
}

impl Observations {
    pub fn new(database: PathBuf) -> Self {
        Self(Store::new(database, &SCHEMA))
    }

    /// Adds to the counts, all or none. A count of 0 forgets the call.
    pub fn record(&mut self, code: &Code<'_>, calls: &[Observed]) -> Result<(), Error> {
        let view = code.view();
        let end =
            |symbol: DefRef| (view.path(symbol.file).to_owned(), view.facts(symbol.file).qualified_name(symbol.def));
        let mut changes: Vec<(End, End, u64)> = Vec::new();

        let stored = self.0.read(load)?.unwrap_or_default();
        let places = stored.locate(code);
        // A call that is forgotten may have been recorded under older names.
        let forgotten: FxHashSet<_> =
            calls.iter().filter(|it| it.count == 0).map(|it| (it.caller, it.callee)).collect();
        for (caller, callee, _) in &stored.calls {
            if places[caller].zip(places[callee]).is_some_and(|pair| forgotten.contains(&pair)) {
                changes.push((caller.clone(), callee.clone(), 0));
            }
        }
        changes.extend(calls.iter().map(|call| (end(call.caller), end(call.callee), call.count)));

        let unanchored = places.iter().filter(|(end, _)| !stored.anchors.contains_key(**end)).filter_map(|(_, it)| *it);
        let ends: FxHashSet<DefRef> = calls.iter().flat_map(|it| [it.caller, it.callee]).chain(unanchored).collect();
        let anchor = |symbol| serde_json::to_string(&code.bind(&Target::Code(symbol))).ok();
        let anchors: Vec<_> = ends.into_iter().filter_map(|symbol| Some((end(symbol), anchor(symbol)?))).collect();

        let Ok(()) = self.0.write(|db| {
            let mut add = db.prepare_cached(
                "INSERT INTO observed_calls VALUES (?1, ?2, ?3, ?4, ?5) \
                 ON CONFLICT DO UPDATE SET count = iif(?5 = 0, 0, min(count + ?5, 1 << 53))",
            )?;
            for (caller, callee, count) in &changes {
                add.execute(params![caller.0, caller.1, callee.0, callee.1, *count.min(&(1 << 53)) as i64])?;
            }
            for ((path, name), anchor) in &anchors {
                db.prepare_cached("REPLACE INTO observed_ends VALUES (?, ?, ?)")?.execute((path, name, anchor))?;
            }
            db.execute_batch(
                "DELETE FROM observed_calls WHERE count = 0;
                 DELETE FROM observed_ends WHERE (path, name) IN (
                     SELECT path, name FROM observed_ends
                     EXCEPT SELECT caller_path, caller_name FROM observed_calls
                     EXCEPT SELECT callee_path, callee_name FROM observed_calls)",
            )?;
            Ok(Ok::<(), Infallible>(()))
        })?;
        Ok(())
    }

    pub fn carried(&mut self, carrier: &Carrier<'_>) -> Result<CarriedEnds, Error> {
        let carry = |(end, anchor): (End, String)| {
            Some((end, serde_json::to_string(&carrier.carry(&serde_json::from_str(&anchor).ok()?)?).ok()?))
        };
        Ok(self.0.read(load)?.unwrap_or_default().anchors.into_iter().filter_map(carry).collect())
    }

    pub fn store(&mut self, carried: &CarriedEnds) -> Result<(), Error> {
        if carried.is_empty() {
            return Ok(());
        }
        let Ok(()) = self.0.write(|db| {
            for ((path, name), anchor) in carried {
                db.prepare_cached("REPLACE INTO observed_ends VALUES (?, ?, ?)")?.execute((path, name, anchor))?;
            }
            Ok(Ok::<(), Infallible>(()))
        })?;
        Ok(())
    }

    /// Those whose two ends still exist, each pair once.
    pub fn all(&mut self, code: &Code<'_>) -> Result<Vec<Observed>, Error> {
        let stored = self.0.read(load)?.unwrap_or_default();
        let places = stored.locate(code);
        let mut counts = std::collections::BTreeMap::<(DefRef, DefRef), u64>::new();
        for (caller, callee, count) in &stored.calls {
            if let Some(pair) = places[caller].zip(places[callee]) {
                *counts.entry(pair).or_default() += *count as u64;
            }
        }
        Ok(counts.into_iter().map(|((caller, callee), count)| Observed { caller, callee, count }).collect())
    }
}

impl Stored {
    /// Where each end is now.
    fn locate(&self, code: &Code<'_>) -> FxHashMap<&End, Option<DefRef>> {
        let follow = |end: &End| {
            let anchor: Anchor = serde_json::from_str(self.anchors.get(end)?).ok()?;
            if let Some(Target::Code(symbol)) = code.locate(&anchor).found { Some(symbol) } else { None }
        };
        let mut places = FxHashMap::default();
        for end in self.calls.iter().flat_map(|(caller, callee, _)| [caller, callee]) {
            places.entry(end).or_insert_with(|| in_place(code.view(), end).or_else(|| follow(end)));
        }
        places
    }
}

fn in_place(view: &View, (path, qualified_name): &End) -> Option<DefRef> {
    let file = view.file(path)?;
    let facts = view.facts(file);
    let is_it = |&id: &DefId| {
        qualified_name.ends_with(facts.str(facts.def(id).name)) && facts.qualified_name(id) == *qualified_name
    };
    let def = if qualified_name.is_empty() { DefId::NONE } else { facts.def_ids().find(is_it)? };
    Some(DefRef { file, def })
}

fn load(db: &Connection) -> rusqlite::Result<Stored> {
    let (mut calls, mut ends) =
        (db.prepare_cached("SELECT * FROM observed_calls")?, db.prepare_cached("SELECT * FROM observed_ends")?);
    let calls = calls.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), (row.get(2)?, row.get(3)?), row.get(4)?)))?;
    let anchors = ends.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?;
    Ok(Stored { calls: calls.collect::<Result<_, _>>()?, anchors: anchors.collect::<Result<_, _>>()? })
}
