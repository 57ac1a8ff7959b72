use super::{SHOP, SPEC, TOTALS, ask, serve, table};
use crate::support::{Project, column};

#[test]
fn what_has_come_apart_is_reported_and_stops_nothing() {
    let project = Project::new(&SHOP);
    project
        .write("old.py", "import os\n# implements ADR-001\ndef old(): pass\n# implements SPEC-404\ndef lost(): pass\n");
    project.write(
        "docs/SPEC-002.md",
        "See `shop/gone.py`, `vanished_helper`, `text/plain`, `math.floor` and `--dry_run`.\n",
    );
    project.write(
        "docs/SPEC-003.md",
        "---\ntitle: Tax: the rules\ndate: 01/02/2024\ndepends_on: SPEC-004\n---\n`round_refund` [[ADR-77]]\n",
    );
    project.write("docs/SPEC-004.md", "---\ndepends_on: [SPEC-003]\nstatus: withdrawn\n---\n");
    project.write("docs/copy.md", "# spec-4: Again\n\nStatus: withdrawn\n");
    let client = &mut serve(&project);
    let mut found = table(&ask(client, "drift", ""), &["kind", "id", "line", "detail"]);
    let yaml = found.iter().position(|row| row.starts_with("unreadable SPEC-003 2 the front matter is not YAML"));
    found.remove(yaml.unwrap());
    assert_eq!(
        found,
        [
            "missing_document SPEC-404 4 implements SPEC-404, which does not exist",
            "superseded_document ADR-001 2 implements ADR-001, which is superseded by ADR-002",
            "gone_code SPEC-002 1 names shop/gone.py, which does not exist",
            "gone_code SPEC-002 1 names vanished_helper, which is nowhere in the code",
            "unimplemented SPEC-002 1 no code implements it",
            "dangling_link SPEC-003 6 links to ADR-77, which does not exist",
            "duplicate_id SPEC-004 1 docs/copy.md has the same id",
            "duplicate_id SPEC-4 1 docs/SPEC-004.md has the same id",
            "cycle SPEC-003 1 depends on itself, by way of SPEC-004",
            "cycle SPEC-004 1 depends on itself, by way of SPEC-003",
            "unreadable SPEC-003 3 the date \"01/02/2024\" can be read two ways; write it as YYYY-MM-DD",
        ]
    );
    assert_eq!(column(&ask(client, "specs", "round_refund"), "title"), ["Tax: the rules"]);
    assert_eq!(column(&ask(client, "drift", "old.py"), "name"), ["lost", "old"]);
}

#[test]
fn code_that_changed_after_its_document_has_drifted() {
    let project = Project::new(&SHOP[..3]);
    let commit = || project.git("add -A") + &project.git("commit -q -m change");
    project.git("init -q");
    commit();
    let client = &mut serve(&project);
    let mut drift = || table(&ask(client, "drift", ""), &["kind", "name"]);

    project.write("shop/totals.py", TOTALS);
    commit();
    assert_eq!(drift(), [""; 0], "code that is written to a spec has not drifted from it");
    project
        .write("shop/totals.py", TOTALS.replace("ceil", "trunc").replace("floor(order.total)", "floor( order.total )"));
    assert_eq!(drift(), [""; 0]);

    project.write("shop/totals.py", TOTALS.replace("floor", "trunc"));
    assert_eq!(drift(), ["changed_code round_total"]);
    commit();
    assert_eq!(drift(), ["changed_code round_total"]);
    project.write(SHOP[0].0, format!("{SPEC}Towards zero.\n"));
    assert_eq!(drift(), [""; 0]);
    commit();
    assert_eq!(drift(), [""; 0]);
    assert_eq!(project.run(&["knowledge", "decision", "SPEC-001"]).matches("\ncommit ").count(), 2);
}
