//! Swift and Dart, as they show in answers. Their own cases are in `syntax` and `resolve`.

use crate::support::Project;

#[test]
fn a_bare_call_in_swift_means_the_method_of_a_protocols_extension() {
    let project = Project::new(&[
        (
            "Package.swift",
            "import PackageDescription\nlet package = Package(name: \"Kite\", targets: [.target(name: \"Kite\")])\n",
        ),
        ("Sources/Kite/Child.swift", "struct Child: Flying {\n    func launch() -> Int { fetchReel().unwind() }\n}\n"),
        (
            "Sources/Kite/Flying.swift",
            "struct Reel { func unwind() -> Int { 30 } }\nprotocol Flying {}\nextension Flying { func fetchReel() -> Reel { Reel() } }\n",
        ),
        ("Sources/Kite/Angler.swift", "struct Angler {\n    private func fetchReel() {}\n    func unwind() {}\n}\n"),
    ]);
    for (symbol, is_called) in
        [("Flying.fetchReel", true), ("Reel.unwind", true), ("Angler.fetchReel", false), ("Angler.unwind", false)]
    {
        let callers = project.run(&["callers", symbol]);
        assert_eq!(callers.contains("Child.launch"), is_called, "{callers}");
    }
}

#[test]
fn a_state_reaches_its_widget_through_an_import_of_its_package() {
    let page = "import 'package:shop/cart.dart';\nclass Page extends StatefulWidget { final Cart cart; }\n\
                class _PageState extends State<Page> { void tap() => widget.cart.clear(); }\n";
    let project = Project::new(&[
        ("pubspec.yaml", "name: shop\n"),
        ("lib/cart.dart", "class Cart { void clear() {} }\nclass Till { void clear() {} }\n"),
        ("lib/ui/page.dart", page),
    ]);
    assert!(project.run(&["callers", "Cart.clear"]).contains("_PageState.tap"));
    assert!(!project.run(&["callers", "Till.clear"]).contains("_PageState.tap"));
}
