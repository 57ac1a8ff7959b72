//! What hosts require of the server.

use expect_test::expect;
use serde_json::json;

use crate::support::Project;

#[test]
fn a_host_can_greet_it_call_a_tool_and_leave() {
    let project = Project::new(&[("shop.py", "def total(): pass\ndef pay():\n    total()\n")]);
    let mut client = project.serve(&[]);
    assert_eq!(client.server["serverInfo"]["name"], "rutter");
    expect![[r#"
        root: /project
        function total (shop.py:1): 1 call site
        # call sites
        shop.py
        3	pay: total()"#]]
    .assert_eq(&project.tidy(&client.text("code_trace", json!({"symbol": "total"}))));
    client.close();
}
