//! Calls that were seen at run time. They are kept by path and qualified name, and so outlast edits.

use std::convert::Infallible;
use std::path::PathBuf;

use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use rutter_store::rusqlite::params;
use rutter_store::{Error, Schema, Store};

static SCHEMA: Schema = Schema { feature: "observed", migrations: &[include_str!("observed.sql")] };

#[derive(Clone, Copy, Debug)]
pub struct Observed {
    pub caller: DefRef,
    pub callee: DefRef,
    pub count: u64,
}

/// Making one touches no file.
pub struct Observations(Store);

impl Observations {
    pub fn new(database: PathBuf) -> Self {
        Self(Store::new(database, &SCHEMA))
    }

    /// Adds to the counts, all or none. A count of 0 forgets the call.
    pub fn record(&mut self, view: &View, calls: &[Observed]) -> Result<(), Error> {
        let key = |symbol: DefRef| (view.path(symbol.file), view.facts(symbol.file).qualified_name(symbol.def));
        let rows: Vec<_> = calls.iter().map(|call| (key(call.caller), key(call.callee), call.count)).collect();
        let Ok(()) = self.0.write(|db| {
            let mut add = db.prepare_cached(
                "INSERT INTO observed_calls VALUES (?1, ?2, ?3, ?4, ?5) \
                 ON CONFLICT DO UPDATE SET count = iif(?5 = 0, 0, min(count + ?5, 1 << 53))",
            )?;
            for (caller, callee, count) in &rows {
                add.execute(params![caller.0, caller.1, callee.0, callee.1, *count.min(&(1 << 53)) as i64])?;
            }
            db.execute("DELETE FROM observed_calls WHERE count = 0", [])?;
            Ok(Ok::<(), Infallible>(()))
        })?;
        Ok(())
    }

    /// Those whose two ends still exist.
    pub fn all(&mut self, view: &View) -> Result<Vec<Observed>, Error> {
        let rows = self.0.read(|db| {
            let mut query = db.prepare_cached("SELECT * FROM observed_calls")?;
            let rows = query.query_map([], |row| <(String, String, String, String, i64)>::try_from(row))?;
            rows.collect::<Result<Vec<_>, _>>()
        })?;
        let found = rows.into_iter().flatten().filter_map(|(caller_path, caller, callee_path, callee, count)| {
            let (caller, callee) = (locate(view, &caller_path, &caller)?, locate(view, &callee_path, &callee)?);
            Some(Observed { caller, callee, count: count as u64 })
        });
        Ok(found.collect())
    }
}

/// A namesake elsewhere is no evidence of a move, so a symbol that has left its file is not followed.
fn locate(view: &View, path: &str, qualified_name: &str) -> Option<DefRef> {
    let file = view.file(path)?;
    let facts = view.facts(file);
    let is_it = |&id: &DefId| {
        qualified_name.ends_with(facts.str(facts.def(id).name)) && facts.qualified_name(id) == qualified_name
    };
    let def = if qualified_name.is_empty() { DefId::NONE } else { facts.def_ids().find(is_it)? };
    Some(rutter_analysis::with_body(view, DefRef { file, def }))
}
