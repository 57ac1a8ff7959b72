use serde_json::json;

use super::{TOTALS, ask, serve, table};
use crate::support::{Project, column};

#[test]
fn hubs_gather_files_and_the_rest_are_orphans() {
    let billing = "# Billing\n\n- [[shop/totals.py|Rounds money]]\n- [[shop/__init__.py]]\n- [[shop/gone.py]]\n\n@linked-to [[Sign In]]\n";
    let project = Project::new(&[
        ("hubs/billing.md", billing),
        ("hubs/auth.md", "# Sign in\n\n| [[auth/\\|all of it]] |\n"),
        ("shop/totals.py", TOTALS),
        ("shop/__init__.py", "NAME = 'shop'\n"),
        ("shop/tax.py", "# FEATURE: billing\ndef tax(): pass\n"),
        ("auth/password.py", "def verify_password(): pass\n"),
        ("mail.py", "# Sends mail | FEATURE: Mailing\ndef send(): pass\n"),
        ("stray.py", "def stray(): pass\n"),
        ("tests/test_stray.py", "def test_stray(): pass\n"),
    ]);
    let client = &mut serve(&project);
    let listed = table(&ask(client, "hubs", ""), &["name", "detail"]);
    assert_eq!(listed, ["Sign in 1 member", "Billing 3 members, 1 broken link", "Mailing 1 member"]);
    assert_eq!(column(&ask(client, "hubs", "where are passwords verified"), "name"), ["Sign in"]);
    assert_eq!(column(&ask(client, "orphans", ""), "file"), ["stray.py"]);
    expect_test::expect![[r#"
        root: /project
        hub "Billing" (hubs/billing.md): 3 members, 1 broken link
        broken_link [[shop/gone.py]] on line 5: nothing has that name
        hub "Sign in" (hubs/auth.md): linked
        file shop/totals.py
        > Rounds money
        5	def round_total(order)
        9	def round_refund(order)
        13	def close(order)
        file shop/__init__.py
        file shop/tax.py
        2	def tax()"#]]
    .assert_eq(&project.tidy(&client.text("knowledge_query", json!({"view": "hubs", "target": "billing"}))));
}
