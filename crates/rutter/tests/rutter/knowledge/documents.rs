use serde_json::json;

use super::{SHOP, ask, serve, table};
use crate::support::{Project, column};

/// Every spec and decision with its links, as text.
fn graph(project: &Project) -> Vec<String> {
    let client = &mut serve(project);
    let ids = column(&ask(client, "search", ""), "id");
    let fields = ["id", "title", "status", "date", "detail"];
    ids.iter().flat_map(|id| table(&ask(client, "decision", id), &fields)).collect()
}

#[test]
fn however_they_are_saved_the_documents_give_one_graph() {
    let clean = graph(&Project::new(&SHOP));
    assert_eq!(
        clean,
        [
            "SPEC-001 Order totals approved - impacted by ADR-001",
            "ADR-002 Use integer cents accepted 2024-03-20 supersedes ADR-001",
            "ADR-001 Use floats superseded 2024-01-15 superseded by ADR-002, impacts SPEC-001",
        ]
    );
    let savings: [fn(&str) -> String; 7] = [
        |text| text.replace("status: ", "status:\u{a0}"),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n{}", text.replace("---\n", "--- \n").trim_end()),
        |text| text.replace("SPEC-", "spec-").replace("ADR-", "Adr-").replace("accepted", "Accepted"),
        |text| text.replace("2024-01-15", "15/01/2024").replace("2024-03-20", "March 20, 2024"),
        |text| text.replace("[ADR-001]", "\n  - \"[[ADR-1]]\"").replace("2024-03-20", "2024-03-20T09:30:00+01:00"),
    ];
    for save in savings {
        let project = Project::new(&[]);
        SHOP.iter().for_each(|(path, text)| project.write(path, save(text)));
        assert_eq!(graph(&project), clean, "{:?}", save(SHOP[2].1));
        assert_eq!(column(&ask(&mut serve(&project), "implementers", "SPEC-001"), "name"), ["round_total"]);
    }
}

#[test]
fn the_layouts_of_adr_tools_and_madr_are_read() {
    let nygard = |title: &str, status: &str| {
        format!(
            "# {title}\n\nDate: 2024-05-08\n\n## Status\n\n{status}\n\n## Decision\n\nThis supersedes ADR-1 in spirit.\n"
        )
    };
    let project = Project::new(&[
        (
            "log/0001-use-cron.md",
            &nygard("1. Use cron", "Accepted\n\nAmended by [3. Add retries. Twice](0003-add-retries.md)"),
        ),
        ("log/0002-poll.md", &nygard("2. Poll", "Superceded by [3. Add retries. Twice](0003-renamed-since.md)")),
        (
            "log/0003-add-retries.md",
            &nygard("3. Add retries. Twice", "Accepted. Supersedes [2. Poll (as ADR-1 does)](0002-poll.md)"),
        ),
        ("docs/decisions/0004-queues.md", "---\nstatus: superseded by ADR-0005\ndate: 2024-06-01\n---\n# Queues\n"),
        (
            "docs/decisions/0005-streams.md",
            "# Streams\n\n* Status: accepted\n* Date: 2024-07-01\n\n## Why\n\nSee [[ADR-1]].\n",
        ),
        (
            "docs/decisions/0006-blank.md",
            "---\nstatus: \"{proposed | superseded by ADR-0005}\"\ndate: {YYYY-MM-DD}\n---\n# {title}\n",
        ),
        (
            "docs/decisions/0007-bus.md",
            "# ADR 7: A bus\n\n| Status | **Proposed** |\n|---|---|\n| Supersedes | ADR-5 |\n",
        ),
        ("docs/decisions/0000-template.md", "# Title\n"),
        ("docs/guide/01-install.md", "# Install\n\n```\n[[ADR-9]]\n```\nThe spec says so.\n"),
    ]);
    assert_eq!(
        graph(&project),
        [
            "ADR-0004 Queues superseded 2024-06-01 superseded by ADR-0005",
            "ADR-0005 Streams accepted 2024-07-01 supersedes ADR-0004, mentions ADR-0001, superseded by ADR-7",
            "ADR-0006 {title} - - -",
            "ADR-7 A bus proposed - supersedes ADR-0005",
            "ADR-0001 Use cron accepted 2024-05-08 mentioned by ADR-0005, related to ADR-0003",
            "ADR-0002 Poll superseded 2024-05-08 superseded by ADR-0003",
            "ADR-0003 Add retries. Twice accepted 2024-05-08 related to ADR-0001, supersedes ADR-0002",
        ]
    );
    assert_eq!(ask(&mut serve(&project), "drift", ""), json!([]));
}

#[test]
fn a_comment_binds_the_symbol_below_or_the_file() {
    let source = "\
# implements SPEC-1

import os

# implements SPEC-2
@cached
def first():
    # implements SPEC-3
    self.x = 1

class Second:
    \"\"\"Implements SPEC-4.\"\"\"

    def third(self):  # @spec SPEC-5
        return 'implements SPEC-6'
";
    let project = Project::new(&[
        ("a.py", source),
        ("b.rs", "/// Adds.\n/// implements SPEC-7\n#[inline]\nfn add() {}\n"),
        ("schema.unheard-of", "-- implements SPEC-8\ncreate table t;\n"),
        ("specs/009-names.md", "`Second.third()` and `b.rs` do it, not `id` or `Missing`.\n"),
    ]);
    (1..=8).for_each(|number| project.write(&format!("specs/SPEC-{number}.md"), ""));
    let client = &mut serve(&project);
    let bound = (1..=9)
        .map(|number| table(&ask(client, "implementers", &format!("SPEC-{number}")), &["file", "name"]).join(", "));
    let expected = [
        "a.py -",
        "a.py first",
        "a.py first",
        "a.py Second",
        "a.py third",
        "",
        "b.rs add",
        "schema.unheard-of -",
        "a.py third, b.rs -",
    ];
    assert_eq!(bound.collect::<Vec<_>>(), expected);
    assert_eq!(column(&ask(client, "specs", "Second.third"), "id"), ["SPEC-5", "SPEC-009", "SPEC-4", "SPEC-1"]);
}

#[test]
fn search_finds_text_and_a_decision_shows_its_sections() {
    let project = Project::new(&SHOP);
    project.write("README.md", "# Shop\n\nRun the server.\n");
    let client = &mut serve(&project);
    assert_eq!(
        table(&ask(client, "search", "why did it drift"), &["id", "line", "excerpt"]),
        ["ADR-002 10 Floats drifted by a cent."]
    );
    assert_eq!(column(&ask(client, "search", "adr-1"), "id")[0], "ADR-001");
    assert_eq!(column(&ask(client, "search", "running servers"), "file"), ["README.md"]);

    let mut sections =
        |target| client.json("knowledge_query", json!({"view": "decision", "target": target}))["sections"].take();
    assert_eq!(column(&sections("ADR-002"), "name"), ["Context", "Decision"]);
    assert_eq!(column(&sections("ADR-002#decision"), "content"), ["Hold money as integers."]);
}

#[test]
fn a_root_of_documents_alone_is_no_cause_for_doubt() {
    let project = Project::new(&[("adr-001.md", "# Use cents\n")]);
    assert_eq!(project.call("knowledge_query", json!({}))["notices"], json!([]));
    assert!(project.run(&["search", "cents"]).contains("No source files"));
    assert!(Project::new(&[]).run(&["knowledge", "search"]).contains("Is this the right root?"));
}
