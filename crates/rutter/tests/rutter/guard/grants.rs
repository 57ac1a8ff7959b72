use serde_json::json;

use crate::support::{Client, Project};

fn two_projects() -> Project {
    Project::new(&[("a.py", "def here(): pass\n"), ("../library/b.py", "def there(): pass\n")])
}

fn assert_refused(project: &Project, client: &mut Client) {
    let error = client.error("code_search", json!({"query": "there", "root": project.beside("library")}));
    assert!(error.contains("outside the allowed roots") && error.contains("rutter allow"), "{error}");
}

fn assert_served(client: &mut Client) {
    assert!(client.text("code_search", json!({"query": "there", "root": "library"})).contains("def there"));
}

#[test]
fn a_running_server_follows_grants_and_their_revocation() {
    let project = two_projects();
    let mut client = project.serve(&[]);
    assert_refused(&project, &mut client);
    project.run(&["allow", "../library"]);
    assert_served(&mut client);
    assert_eq!(project.run(&["allow", "--list"]), "root      /library\n");
    project.run(&["allow", "--revoke", "../library"]);
    assert_refused(&project, &mut client);
    assert!(project.try_run(&["allow", "--revoke", "../library"]).stderr.contains("was not allowed"));
}

#[test]
fn home_and_credential_folders_cannot_be_granted() {
    let project = two_projects();
    project.write("../home/.ssh/config", "");
    project.write("../home/.config/gh/hosts.yml", "");
    for folder in ["../home", "../home/.ssh", "../home/.config/gh", "../home/.config", ".."] {
        let done = project.try_run(&["allow", folder]);
        assert!(done.code == 1 && done.stderr.contains("never takes as a root"), "{folder}: {done:?}");
    }
    assert!(project.run(&["allow", "--list"]).starts_with("Nothing is allowed"));
}

#[test]
fn a_projects_roots_count_once_approved_and_lapse_when_the_file_changes() {
    let project = two_projects();
    project.write("rutter.toml", "roots = ['../library']\n");
    let mut client = project.serve(&[]);
    assert_refused(&project, &mut client);
    assert!(project.try_run(&["status"]).stderr.contains("rutter allow"));
    assert!(project.run(&["allow", "rutter.toml"]).contains("Calls may name /library"));
    assert_served(&mut client);

    // As a checkout on Windows would save it.
    project.write("rutter.toml", "\u{feff}roots = ['../library']\r\n");
    assert_served(&mut client);
    project.write("rutter.toml", "roots = ['../library', '../other']\n");
    assert_refused(&project, &mut client);
    assert!(project.run(&["allow", "--list"]).contains("lapsed"));
}
