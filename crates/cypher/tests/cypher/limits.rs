//! Whatever is typed, a query ends, and says why.

use std::cell::Cell;
use std::time::Duration;

use rutter_cypher::{ErrorKind, Limits};

use crate::{in_tests, run, run_within};

/// None of these would end in a year.
const ENDLESS: &[&str] = &[
    "MATCH (a), (b), (c), (d), (e), (f), (g), (h), (i), (j), (k) RETURN count(*)",
    "MATCH (a)-[*]-(b) RETURN count(*)",
    "MATCH (a)-[*1000]-(b) RETURN a",
    "WITH range(1, 9999) AS l RETURN [a IN l WHERE any(b IN l WHERE any(c IN l WHERE any(d IN l WHERE false)))]",
    "WITH range(1, 9999) AS l UNWIND l AS a UNWIND l AS b UNWIND l AS c UNWIND l AS d RETURN a ORDER BY a LIMIT 1",
];

#[test]
fn an_endless_query_stops_at_the_time_limit() {
    for query in ENDLESS {
        let error = run_within(query, Limits { time: Duration::from_millis(50), ..Limits::default() }).unwrap_err();
        assert!(error.to_string().starts_with("the query was stopped at its time limit of 0.05 s"), "{query}: {error}");
    }
}

#[test]
fn an_endless_query_stops_when_it_is_cancelled() {
    for query in ENDLESS {
        let asked = Cell::new(0);
        let cancelled = || asked.replace(asked.get() + 1) > 10;
        let error = run_within(query, Limits { cancelled: &cancelled, ..Limits::default() }).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{query}");
    }
}

#[test]
fn whatever_holds_rows_or_values_stops_at_the_memory_limit() {
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    let many = "MATCH (a), (b), (c), (d)";
    for rest in [
        "RETURN a",
        "WITH DISTINCT a, b, c, d RETURN count(*)",
        "WITH a ORDER BY a.name RETURN count(*)",
        "WITH a, b, c, d, count(*) AS n RETURN max(n)",
        "RETURN size(collect(a))",
        "RETURN count(DISTINCT [a, b, c, d])",
        "RETURN size(range(1, 9999999999))",
    ] {
        let error = run_within(&format!("{many} {rest}"), limits).unwrap_err();
        assert!(error.to_string().starts_with("the query was stopped at its memory limit of 1 MiB"), "{rest}: {error}");
    }
    // What is let go no longer counts.
    let streams = "MATCH (a), (b), (c:Class) RETURN [a.name + b.name, c.name] AS names ORDER BY names LIMIT 3";
    assert_eq!(run_within(streams, limits).unwrap().len(), 3);
}

#[test]
fn a_value_cannot_grow_without_bound() {
    for (first, next) in [("[]", "[v]"), ("{}", "{a: v}"), ("[]", "[v, v, v, v]"), ("'ab'", "v + v")] {
        let error = run(&format!("RETURN reduce(v = {first}, i IN range(1, 1000) | {next})")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{next}: {error}");
    }
}

#[test]
fn deep_or_long_queries_are_refused_or_answered_on_a_small_stack() {
    for (start, open, middle, close, end) in [
        ("RETURN ", "(", "1", ")", ""),
        ("RETURN ", "[", "1", "]", ""),
        ("RETURN ", "NOT ", "true", "", ""),
        ("RETURN ", "-", " 1", "", ""),
        ("RETURN ", "", "1", " + 1", ""),
        ("RETURN ", "", "null", ".a", ""),
        ("RETURN ", "CASE WHEN true THEN ", "1", " END", ""),
        ("RETURN ", "EXISTS { MATCH (n {name: 'main'}) WHERE ", "true", " }", ""),
        ("WITH 1 AS a ", "WITH a ORDER BY a ", "", "", "RETURN a"),
        ("", "MATCH (n {name: 'main'}) ", "", "", "RETURN n"),
        ("MATCH ({name: 'main'})", "-[:CALLS*0]->()", "", "", " RETURN 1"),
    ] {
        let of_depth = |depth| run(&[start, &open.repeat(depth), middle, &close.repeat(depth), end].concat());
        let deepest = Vec::from_iter(1..256).partition_point(|&depth| of_depth(depth).is_ok());
        assert!(deepest > 20, "{open}{close}");
        for depth in [deepest + 1, 3000] {
            assert!(of_depth(depth).unwrap_err().to_string().contains("more than"), "{open}{close}");
        }
    }
    assert!(run(&format!("RETURN false{}", " OR 1 = 2".repeat(2000))).is_ok());
}

#[test]
fn mangled_queries_never_panic() {
    let cases = ["agreed.txt", "clauses.txt", "expressions.txt"];
    let text = cases.map(|name| std::fs::read_to_string(in_tests("cases").join(name)).unwrap()).concat();
    let queries = text.lines().filter(|line| line.starts_with(char::is_uppercase));
    let queries: Vec<Vec<&str>> =
        queries.map(|it| it.split_inclusive(|c: char| !c.is_alphanumeric()).collect()).collect();
    let pieces: Vec<&str> = queries.iter().flatten().copied().chain(["é", "`", "\\", "\n", "/*"]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut answered = 0;
    for _ in 0..4000 {
        let mut query = queries[random.usize(..queries.len())].clone();
        let at = random.usize(..query.len());
        query.splice(at..at + random.usize(..2), (0..random.usize(..2)).map(|_| pieces[random.usize(..pieces.len())]));
        let limits = Limits { time: Duration::from_millis(20), ..Limits::default() };
        answered += usize::from(run_within(&query.concat(), limits).is_ok());
    }
    assert!(answered > 400, "{answered}");
}
