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

/// The commands for the tests that run the first file, once its `10` reads `20`.
fn commands(files: &[(&str, &str)]) -> String {
    let project = Project::new(files);
    project.commit_all();
    project.write(files[0].0, files[0].1.replace("10", "20"));
    project.run(&["changes", "--view", "tests"])
}

#[test]
fn a_change_names_the_commands_of_swifts_and_darts_runners() {
    let tests = "@testable import Tax\nfinal class RateTests: XCTestCase {\n    func testRate() { rate() }\n    func testOther() {}\n}\n";
    let swift = commands(&[
        ("Sources/Tax/Rate.swift", "func rate() -> Int { 10 }\n"),
        (
            "Package.swift",
            "import PackageDescription\nlet all = [.target(name: \"Tax\"), .testTarget(name: \"TaxTests\")]\n",
        ),
        ("Tests/TaxTests/RateTests.swift", tests),
    ]);
    assert_eq!(swift, "swift test --filter '(RateTests/testRate)'\n");

    let test = "import 'package:tax/rate.dart';\nvoid main() {\n  test('is low', () { rate(); });\n}\n";
    for (pubspec, runner) in
        [("name: tax\n", "dart"), ("name: tax\ndependencies:\n  flutter:\n    sdk: flutter\n", "flutter")]
    {
        let files = [
            ("lib/rate.dart", "int rate() => 10;\n"),
            ("pubspec.yaml", pubspec),
            ("test/rate_test.dart", test),
            ("test/other_test.dart", "void main() {\n  test('holds', () {});\n}\n"),
        ];
        assert_eq!(commands(&files), format!("{runner} test test/rate_test.dart\n"));
    }
}
