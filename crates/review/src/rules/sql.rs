//! Statements that are put together from values.

use std::sync::LazyLock;

use regex::Regex;
use rutter_syntax::sketch::Shape;

use super::{ANY, Rule, Site, calls, sets};
use crate::Severity;
use crate::check::input::{Input, Origin};
use crate::finding::Hit;

const RUNNERS: &str = "*.execute *.executemany *.executescript *.executeQuery *.executeUpdate *.execute_batch *.exec \
    *.exec_query *.query *.query! *.query_as *.query_row *.queryForObject *.queryForList *.rawQuery *.execSQL *.raw \
    *.prepare *.prepareStatement *.createQuery *.createNativeQuery *.find_by_sql *.read_sql *.sql_query .update .run \
    .all .get .fetch .fetchrow .select .$queryRawUnsafe .$executeRawUnsafe *.Exec *.ExecContext *.Execute *.Query \
    *.QueryContext *.QueryRow *.QueryRowContext *.Prepare *.Raw *.SqlCommand *.SqliteCommand *.NpgsqlCommand \
    *.MySqlCommand *.FromSqlRaw *.ExecuteSqlRaw mysqli_query mysql_query pg_query PQexec *.sqlite3_exec \
    *.sqlite3_prepare_v2 psql mysql sqlite3 Invoke-Sqlcmd";

pub(super) static RULE: Rule = Rule::security(
    "sql-injection",
    "SQL is built from values",
    "Pass the values as parameters, and quote or list the identifiers.",
    &[calls("*", RUNNERS, is_run), calls("ruby", "*.where *.having", condition), sets("*", ANY, is_kept)],
);

fn is_run(site: &Site<'_, '_>) -> Option<Hit> {
    let input = site.arguments.iter().map(|&argument| site.code.input(&[argument])).find(is_built_sql);
    input.map(|input| hit(&input))
}

fn condition(site: &Site<'_, '_>) -> Option<Hit> {
    let first = *site.arguments.first().filter(|first| matches!(first.shape(), Shape::Joined(_)))?;
    Some(site.code.input(&[first])).filter(takes_a_value).map(|input| hit(&input))
}

/// Where a statement is only put aside, a variable in the place of a value is still plain to see.
fn is_kept(site: &Site<'_, '_>) -> Option<Hit> {
    let value = site.arguments[0];
    if !may_hold_sql(value.text()) || !matches!(value.shape(), Shape::Joined(_) | Shape::Formatted(..) | Shape::Call(_))
    {
        return None;
    }
    Some(site.code.input(&[value])).filter(is_built_sql).filter(takes_a_value).map(|input| hit(&input))
}

/// It stands where the text is built, since that is what must change.
fn hit(input: &Input) -> Hit {
    let hit = Hit { at: input.joined_at, ..input.hit() };
    // An identifier cannot be a parameter, so code that manages tables, or quotes some names, has no other way.
    let is_for_identifiers =
        input.origin == Origin::Variable && !takes_a_value(input) && (input.has_escaped || !DATA.is_match(&input.text));
    if is_for_identifiers { Hit { severity: Severity::Medium, ..hit }.saying("a name in it is variable") } else { hit }
}

const READS_OR_WRITES: &str =
    r"select\s.*\sfrom\s|(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s";

fn statement(verbs: &str) -> Regex {
    Regex::new(&format!(r"(?is)^(?:[\s(]|\\n)*(?:with\s.*)?(?:{verbs})")).expect("it is tested")
}

static DATA: LazyLock<Regex> = LazyLock::new(|| statement(READS_OR_WRITES));
static SCHEMA: LazyLock<Regex> =
    LazyLock::new(|| statement(r"(?:create|drop|alter|truncate)\s+(?:table|database|schema|index|view|user)\s"));

fn may_hold_sql(written: &str) -> bool {
    let start = written[..written.floor_char_boundary(60)].to_ascii_lowercase();
    ["select", "insert", "update", "delete"].iter().any(|verb| start.contains(verb))
}

fn is_built_sql(input: &Input) -> bool {
    input.joined_at.is_some() && (DATA.is_match(&input.text) || SCHEMA.is_match(&input.text))
}

fn takes_a_value(input: &Input) -> bool {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)(?:[=<>]|\slike|\sin\s*\(|\svalues\s*\([^)]*)\s*\\?['"]?%?\x00|'%?\x00"#)
            .expect("it is tested")
    });
    input.joined_at.is_some() && VALUE.is_match(&input.text)
}
