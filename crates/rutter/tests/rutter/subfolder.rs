//! Commands that are typed in a folder below the root.

use crate::support::Project;

fn shop() -> Project {
    let project =
        Project::new(&[("cart.py", "top = 1\n"), ("shop/cart.py", "inner = 1\n"), ("docs/guide.md", "# Guide\n")]);
    project.commit_all();
    project
}

fn run(project: &Project, words: &[&str]) -> String {
    let output = project.command(words).current_dir(project.root().join("shop")).output().unwrap();
    project.tidy(&String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_path_is_read_from_the_shell_unless_it_exists_only_from_the_root() {
    let project = shop();
    for (words, has) in [
        (&["explore", "cart.py:1-1"][..], "1\tinner = 1"),
        (&["explore", "../cart.py"], "1\ttop = 1"),
        (&["explore", "shop/cart.py"], "1\tinner = 1"),
        (&["skeleton", "docs/guide.md"], "Guide"),
        (&["search", "-F", "= 1", "--path", "*.py"], "1 line with the text in 1 file\nshop/cart.py"),
        (&["search", "-F", "= 1", "--path", "."], "1 line with the text in 1 file\nshop/cart.py"),
        (&["trace", "cart.py:1"], "inner (shop/cart.py:1)"),
    ] {
        let answer = run(&project, words);
        assert!(answer.contains(has), "{words:?}: {answer}");
    }
    std::fs::remove_file(project.root().join("shop/cart.py")).unwrap();
    assert!(run(&project, &["changes", "--path", "cart.py"]).contains("1 file changed"));
}

#[test]
fn a_review_takes_the_file_beside_the_shell() {
    let project = shop();
    project.write("shop/cart.py", "def run(q):\n    return eval(q)\n");
    let started: serde_json::Value =
        serde_json::from_str(&run(&project, &["review", "start", "Check the cart", "--json"])).unwrap();
    let answer = run(&project, &["review", "chunk", started["reviewId"].as_str().unwrap(), "1", "cart.py"]);
    assert!(answer.contains("eval(q)"), "{answer}");
}

#[test]
fn index_dot_builds_the_index_that_other_commands_read() {
    let project = shop();
    assert!(run(&project, &["index", "."]).starts_with("root: /project\n"));
    assert!(run(&project, &["index", "--root", "."]).starts_with("root: /project/shop\n"));
}
