//! The qualified paths of references outside the project, as they are stored and exported.

use expect_test::expect;

use crate::support::Project;

const APP: &str = "from compat import launch\ndef main(done):\n    launch('ls')\n    done()\n";

#[test]
fn a_path_is_exported_on_request_and_follows_an_edit_to_a_re_export() {
    let project = Project::new(&[("compat.py", "from subprocess import run as launch\n"), ("app.py", APP)]);
    assert_eq!(project.run(&["export", "calls"]), "");
    expect![[r#"
        {"file":"app.py","line":3,"name":"launch","caller":"main","external":"subprocess.run"}
    "#]]
    .assert_eq(&project.run(&["export", "calls", "--external"]));

    project.write("compat.py", "from os import system as launch\n");
    expect![[r#"
        {"file":"app.py","line":3,"name":"launch","caller":"main","external":"os.system"}
    "#]]
    .assert_eq(&project.run(&["export", "calls", "--external"]));
}
