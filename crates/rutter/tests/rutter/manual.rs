//! Help, completions and man pages.

use crate::support::{Project, finish};

/// The commands that a help page lists.
fn commands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let rows = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    rows.filter(|name| *name != "help").collect()
}

#[test]
fn every_example_uses_flags_and_values_that_exist() {
    let project = Project::new(&[]);
    let mut checked = 0;
    for command in commands(&project.run(&["--help"])) {
        let help = project.run(&[command, "--help"]);
        for example in help.lines().filter_map(|line| line.strip_prefix("  rutter ")) {
            let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
            // What comes before `--help` is parsed, and nothing is run.
            let done = finish(project.command(&[]).args(words).arg("--help"), "");
            assert_eq!(done.code, 0, "{example}: {}", done.stderr);
            checked += 1;
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let project = Project::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(project.run(&["completions", shell]).contains("token-budget"), "{shell}");
    }
    assert!(project.run(&["man"]).contains(".TH rutter 1"));
    project.run(&["man", "pages"]);
    let page = std::fs::read_to_string(project.root().join("pages/rutter-memory-store.1")).unwrap();
    assert!(page.contains(r"\-\-anchors"), "{page}");
}

#[test]
fn no_color_turns_colour_off() {
    let project = Project::new(&[]);
    let is_coloured = |no_color| {
        let mut command = project.command(&["--help"]);
        finish(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color), "").stdout.contains('\u{1b}')
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn a_command_lists_only_its_own_flags_and_still_takes_the_others() {
    let project = Project::new(&[("a.py", "")]);
    let lists = |command, flag| project.run(&["knowledge", command, "--help"]).contains(flag);
    assert!(lists("impact", "--max-hops") && lists("feedback", "--event") && lists("revert", "--version"));
    assert!(!lists("drift", "--max-hops") && !lists("record", "--event") && !lists("feedback", "--traces"));
    project.run(&["knowledge", "drift", "--max-hops", "2"]);
}
