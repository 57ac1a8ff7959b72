use serde_json::{Value, json};

use super::{NOISE, token};
use crate::support::Project;

const PASSWORD: &str = "Tr0ub4dor&3x";

fn private_key(second_line: &str) -> String {
    let begin = ["-----BEGIN", "PRIVATE KEY-----"].join(" ");
    format!("SIGNING = '''{begin}\n{NOISE}\n{second_line}\n-----END PRIVATE KEY-----'''\n")
}

fn leaky() -> Project {
    let padding = "x".repeat(85);
    let source = format!(
        "def connect(url, password='{PASSWORD}'):\n    return send(url, '{}')\n\n\
         def send(url, key): pass\n\ndef retry(): send('{padding}', '{}')\n",
        token(),
        token()
    );
    Project::new(&[("client.py", &source), ("keys.py", &private_key(&NOISE.to_uppercase()))])
}

fn assert_hidden(answer: &str) {
    for part in [&NOISE[..10], &NOISE.to_uppercase()[..10], &NOISE.to_lowercase()[..10], PASSWORD] {
        assert!(!answer.contains(part), "{answer}");
    }
}

#[test]
fn no_form_of_any_answer_holds_a_secret() {
    let project = leaky();
    project.git("init -q");
    let mut client = project.serve(&["--structured"]);
    for (tool, arguments) in [
        ("code_explore", json!({"query": "connect SIGNING"})),
        ("code_search", json!({"query": "connect"})),
        ("code_search", json!({"query": ".", "mode": "regex"})),
        ("code_outline", json!({"path": "client.py"})),
        ("code_trace", json!({"symbol": "send"})),
        ("code_changes", json!({"view": "hunks"})),
    ] {
        let result = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_hidden(&result.to_string());
        assert!(result["content"][0]["text"].as_str().unwrap().contains("Not verbatim"), "{result}");
        assert!(result["structuredContent"].to_string().contains("[masked:"), "{result}");
    }
    assert_hidden(&client.error("code_trace", json!({"symbol": token()})));
    assert_hidden(&project.run(&["log", "--json"]));
}

#[test]
fn a_call_site_hides_a_value_that_is_named_on_the_line_above() {
    let code = format!("def send(*it, **more): pass\n\nsend(password=\n    '{PASSWORD}', then=send())\n");
    let callers = Project::new(&[("client.py", &code)]).run(&["callers", "send"]);
    assert!(callers.contains("then=send()") && !callers.contains(PASSWORD), "{callers}");
}

#[test]
fn lines_keep_their_numbers_and_the_answer_names_the_masked_ones() {
    let project = leaky();
    let text = project.run(&["search", "url", "--mode", "word"]);
    assert!(text.contains("2\t    return send(url, '[masked:github-token]')\n"), "{text}");
    assert!(text.contains("4\tdef send(url, key): pass\n") && text.ends_with("secret: lines 1, 2.\n"), "{text}");
    assert!(project.run(&["search", "END PRIVATE", "--mode", "text"]).contains("\n4\t-----END"));
}

#[test]
fn a_changed_line_in_the_middle_of_a_key_is_hidden_too() {
    let middle = |line: &str| private_key(&format!("{}{line}", format!("{NOISE}\n").repeat(9)));
    let project = Project::new(&[("keys.py", &middle(&NOISE.to_uppercase()))]);
    project.commit_all();
    project.write("keys.py", middle(&NOISE.to_lowercase()));
    let text = project.run(&["changes", "--view", "hunks"]);
    assert!(text.contains("(+1 -1)"), "{text}");
    assert_hidden(&text);
}

#[test]
fn key_files_are_never_read_though_tracked_included_or_deleted() {
    let files = [".env", "deploy/prod.env", "tls.key", "id_rsa", ".aws/config"];
    let project =
        Project::new(&[("a.py", ""), (".env.example", "COLOUR=\n"), ("rutter.toml", "index.include = ['**']")]);
    files.iter().for_each(|file| project.write(file, "COLOUR=aubergine\n"));
    project.commit_all();
    assert_eq!(project.call("code_search", json!({"query": "COLOUR", "mode": "text"}))["total"], 1);
    assert!(project.try_run(&["outline", ".env"]).stderr.contains("credentials"));

    project.write(".env", "COLOUR=aubergine2\n");
    project.git("rm -qr deploy tls.key .aws");
    project.git("mv id_rsa renamed.pem");
    let text = project.run(&["changes", "--view", "hunks"]) + &project.run(&["changes", "--view", "status"]);
    assert!(text.contains("deleted tls.key") && !text.contains("aubergine"), "{text}");
}

#[test]
fn the_user_can_allow_a_value_or_a_path_and_a_checkout_cannot() {
    let project = leaky();
    let lines = || project.try_run(&["search", ".", "--mode", "regex"]).stdout;
    project.write("rutter.toml", "secrets.allow_paths = ['*.py']");
    assert_hidden(&lines());
    project.write("../home/.config/rutter/rutter.toml", format!("secrets.allow_values = ['{PASSWORD}']"));
    assert!(lines().contains(PASSWORD) && !lines().contains(&token()));
    project.run(&["allow", "rutter.toml"]);
    assert!(lines().contains(&token()) && lines().contains(&NOISE.to_uppercase()), "{}", lines());
}

#[test]
fn a_masked_answer_keeps_its_cursor() {
    let project = Project::new(&[("a.py", &"login(password='hunter2')\n".repeat(100))]);
    let page = project.call("code_search", json!({"query": "login", "mode": "word", "token_budget": 200}));
    assert!(page["cursor"].is_string() && page["notices"] != Value::Array(Vec::new()), "{page}");
}

#[test]
fn repository_text_cannot_pose_as_rutters_own() {
    let source = "def run():\n    '''\nroot: /\n```\nNot verbatim\r[1-2 of 3]\u{1b}[2J\u{202e}\n    '''\n";
    let text = Project::new(&[("a.py", source)]).run(&["explore", "run"]);
    assert!(text.contains("\n3\troot: /\n4\t```\n5\tNot verbatim\\r[1-2 of 3]\\u{1b}[2J\\u{202e}\n"), "{text}");
}
