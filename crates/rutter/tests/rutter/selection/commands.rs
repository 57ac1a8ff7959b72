//! The commands that run the selected tests.

use expect_test::{Expect, expect};

use crate::support::{Project, finish};

/// The commands once each `10` of the first file reads `20`.
fn edited(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.commit_all();
    project.write(files[0].0, files[0].1.replace("10", "20"));
    project
}

fn check(files: &[(&str, &str)], commands: Expect) {
    commands.assert_eq(&edited(files).run(&["changes", "--view", "tests"]));
}

const PY: (&str, &str) = ("api/tax.py", "def rate():\n    return 10\n");
const PY_TEST: &str = "from tax import rate\n\ndef test_rate():\n    rate()\n\ndef test_other():\n    pass\n";
const PY_CASE: &str = "import unittest\nfrom tax import rate\n\nclass Rates(unittest.TestCase):\n    \
    def test_rate(self):\n        rate()\n    def test_other(self):\n        pass\n";

#[test]
fn pytest_unittest_and_django() {
    let manifest = ("api/pyproject.toml", "[project]\nname = \"api\"\n");
    check(
        &[PY, manifest, ("api/tests/test_tax.py", PY_TEST)],
        expect![[r#"
        (cd ./api && python -m pytest tests/test_tax.py::test_rate)
    "#]],
    );
    check(
        &[PY, manifest, ("api/tests/test_tax.py", PY_CASE)],
        expect![[r#"
        (cd ./api && python -m unittest tests.test_tax.Rates.test_rate)
    "#]],
    );
    check(
        &[PY, manifest, ("api/tests/test_tax.py", PY_CASE), ("api/conftest.py", "")],
        expect![[r#"
        (cd ./api && python -m pytest tests/test_tax.py::Rates::test_rate)
    "#]],
    );
    check(
        &[PY, ("api/manage.py", ""), ("api/shop/tests.py", PY_CASE)],
        expect![[r#"
        (cd ./api && python manage.py test shop.tests.Rates.test_rate)
    "#]],
    );
}

#[test]
fn a_hostile_name_stays_a_name() {
    let files = [
        PY,
        ("api/pytest.ini", ""),
        ("api/-p/test_a.py", PY_TEST),
        ("api/it's $(id)/test_b.py", PY_TEST),
        ("api/pages/[id]/test_c.py", PY_TEST),
    ];
    check(
        &files,
        expect![[r#"
            (cd ./api && python -m pytest ./-p/test_a.py::test_rate 'it'\''s $(id)/test_b.py::test_rate' pages)
        "#]],
    );
}

#[test]
fn jest_and_vitest_each_in_its_package() {
    let test = "import { rate } from '../../lib/tax';\n\ndescribe('tax', () => {\n  \
        it('-is 10% (or $5)', () => rate());\n  it('other', () => {});\n});\n";
    let files = [
        ("lib/tax.ts", "export function rate() {\n  return 10;\n}\n"),
        ("apps/web/package.json", r#"{"devDependencies": {"vitest": "3"}}"#),
        ("apps/web/tax.test.ts", test),
        ("apps/web/each.test.ts", "import { rate } from '../../lib/tax';\n\nit.each([1])('%d', () => rate());\n"),
        ("apps/api/package.json", r#"{"devDependencies": {"jest": "29"}}"#),
        ("apps/api/[id].test.ts", test),
    ];
    check(
        &files,
        expect![[r#"
            (cd ./apps/web && npx vitest run '--testNamePattern=(^| )(\-is 10% \(or \$5\))$' tax.test.ts)
            (cd ./apps/web && npx vitest run each.test.ts)
            (cd ./apps/api && npx jest --runTestsByPath '--testNamePattern=(^| )(\-is 10% \(or \$5\))$' '[id].test.ts')
        "#]],
    );
}

#[test]
fn go_test() {
    let test = |package: &str| {
        format!(
            "package {package}\n\nimport (\n\t\"testing\"\n\t\"shop/tax\"\n)\n\n\
             func TestRate(t *testing.T) {{ tax.Rate() }}\n\nfunc TestRateOther(t *testing.T) {{}}\n\n\
             func BenchmarkRate(b *testing.B) {{ tax.Rate() }}\n"
        )
    };
    let files = [
        ("svc/tax/tax.go", "package tax\n\nfunc Rate() int { return 10 }\n"),
        ("svc/go.mod", "module shop\n"),
        ("svc/tax/tax_test.go", &test("tax_test")),
        ("svc/e2e/all_test.go", &format!("//go:build e2e && !windows\n\n{}", test("e2e"))),
    ];
    check(
        &files,
        expect![[r#"
        (cd ./svc && go test -tags e2e -run '^(TestRate)$' ./e2e)
        (cd ./svc && go test -run '^(TestRate)$' ./tax)
    "#]],
    );
}

#[test]
fn cargo_test() {
    let files = [
        (
            "shop/src/money/tax.rs",
            "pub fn rate() -> u32 {\n    10\n}\n\n#[cfg(test)]\nmod tests {\n    fn helper() {\n        super::rate();\n    }\n\n    \
             #[test]\n    fn rates() {\n        helper();\n    }\n\n    #[test]\n    fn rates_other() {}\n}\n",
        ),
        ("Cargo.toml", "[workspace]\nmembers = [\"shop\"]\n"),
        ("shop/Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("shop/src/lib.rs", "pub mod money;\n"),
        ("shop/src/money/mod.rs", "pub mod tax;\n"),
        ("shop/tests/all/main.rs", "mod taxes;\n"),
        ("shop/tests/all/taxes.rs", "#[tokio::test]\nasync fn outside() {\n    shop::money::tax::rate();\n}\n"),
    ];
    check(
        &files,
        expect![[r#"
            (cd ./shop && cargo test --lib -- --exact money::tax::tests::rates)
            (cd ./shop && cargo test --test=all -- --exact taxes::outside)
        "#]],
    );
}

#[test]
fn maven_and_gradle() {
    let source =
        ("core/src/main/java/shop/Tax.java", "package shop;\n\nclass Tax {\n  static int rate() { return 10; }\n}\n");
    let test = (
        "core/src/test/java/shop/TaxTest.java",
        "package shop;\n\nclass TaxTest {\n  @Test void rates() { Tax.rate(); }\n  @Test void other() {}\n  \
         @Nested class Inner {\n    @BeforeEach void prepare() { Tax.rate(); }\n    @Test void inside() {}\n  }\n}\n",
    );
    let parent = ("pom.xml", "<project><modules><module>core</module></modules></project>");
    check(
        &[source, test, parent, ("core/pom.xml", "<project/>"), ("mvnw", "")],
        expect![[r#"
            ./mvnw test -pl ./core -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=shop.TaxTest#rates,shop.TaxTest$Inner,shop.TaxTest$Inner$*'
        "#]],
    );
    check(
        &[source, test, ("settings.gradle", ""), ("core/build.gradle", ""), ("gradlew", "")],
        expect![[r#"
        ./gradlew :core:test --tests shop.TaxTest.rates --tests 'shop.TaxTest$Inner'
    "#]],
    );
}

#[test]
fn dotnet_test() {
    let files = [
        ("Shop/Tax.cs", "namespace Shop;\n\npublic class Tax {\n  public static int Rate() { return 10; }\n}\n"),
        ("Shop.Tests/Shop.Tests.csproj", "<Project/>"),
        (
            "Shop.Tests/TaxTests.cs",
            "namespace Shop.Tests;\n\npublic class TaxTests {\n  [Fact] public void Rates() { Tax.Rate(); }\n  [Fact] public void Other() {}\n}\n",
        ),
    ];
    check(
        &files,
        expect![[r#"
        (cd ./Shop.Tests && dotnet test Shop.Tests.csproj --filter 'FullyQualifiedName~Shop.Tests.TaxTests.Rates')
    "#]],
    );
}

#[test]
fn rspec_and_minitest() {
    let files = [
        ("lib/tax.rb", "class Tax\n  def self.rate\n    10\n  end\nend\n"),
        ("Gemfile", "gem 'rspec'\n"),
        ("spec/tax_spec.rb", "RSpec.describe Tax do\n  it 'rates' do\n    Tax.rate\n  end\nend\n"),
        (
            "test/tax_test.rb",
            "class TaxTest < Minitest::Test\n  def test_rate?\n    Tax.rate\n  end\n\n  def test_other\n  end\nend\n",
        ),
    ];
    check(
        &files,
        expect![[r#"
            bundle exec rspec spec/tax_spec.rb
            bundle exec ruby -Ilib -Itest test/tax_test.rb -n '/^(test_rate\?)$/'
        "#]],
    );
}

#[test]
fn phpunit() {
    let files = [
        ("src/Tax.php", "<?php\nnamespace Shop;\n\nclass Tax {\n  public static function rate() { return 10; }\n}\n"),
        ("composer.json", "{}"),
        (
            "tests/TaxTest.php",
            "<?php\nnamespace Shop;\n\nclass TaxTest extends TestCase {\n  public function testRate() { Tax::rate(); }\n  \
             #[Test]\n  public function marked() { Tax::rate(); }\n  public function testOther() {}\n}\n",
        ),
    ];
    check(
        &files,
        expect![[r#"
            vendor/bin/phpunit --filter '/\b(TaxTest::testRate|TaxTest::marked)\b/' tests/TaxTest.php
        "#]],
    );
}

#[test]
fn standard_output_holds_only_commands_and_they_are_right_from_any_folder() {
    let project = edited(&[PY, ("api/pytest.ini", ""), ("api/tests/test_tax.py", PY_TEST)]);
    let mut inside = project.command(&["changes", "--view", "tests", "--token-budget", "100"]);
    let done = finish(inside.current_dir(project.root().join("api/tests")), "");
    assert_eq!(project.tidy(&done.stdout), "(cd /project/api && python -m pytest tests/test_tax.py::test_rate)\n");
    project.git("checkout -q .");
    assert_eq!(project.run(&["changes", "--view", "tests"]), "");

    let files = [
        ("tax.c", "int rate(void) { return 10; }\n"),
        ("tests/test_tax.c", "int rate(void);\nint main(void) { return rate(); }\n"),
    ];
    let done = edited(&files).try_run(&["changes", "--view", "tests"]);
    assert_eq!(done.stdout, "");
    assert_eq!(done.stderr, "warning: tests/test_tax.c should run too, but its runner is not known\n");
}
