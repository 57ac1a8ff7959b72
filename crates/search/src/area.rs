//! What part of a project a file belongs to, judged by the conventions that most projects share.

/// Most questions are about the project's own source, so everything else ranks below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    #[default]
    Source,
    /// Settings, manifests and data.
    Config,
    /// Examples, benchmarks, and code that was vendored or generated.
    Peripheral,
    Test,
    Docs,
    Translation,
}

impl Area {
    pub(crate) const ALL: [Self; 6] =
        [Self::Source, Self::Config, Self::Peripheral, Self::Test, Self::Docs, Self::Translation];

    /// Like [`Self::of`], but heeds `.gitattributes` too.
    pub fn of_file(file: rutter_graph::FileInfo<'_>) -> Self {
        let area = Self::of(file.path);
        if file.is_vendored { area.max(Self::Peripheral) } else { area }
    }

    pub fn of(path: &str) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let within = |names: &[&str]| folders.split('/').any(|folder| is_any(folder, names));
        if is_any(extension, &["po", "pot", "xlf", "xliff", "arb", "resx", "strings", "ftl"])
            || within(&["locale", "locales", "i18n", "l10n", "translations"]) && is_data(extension)
        {
            Self::Translation
        } else if is_test_name(stem)
            || folders.split('/').enumerate().any(|(depth, folder)| is_test_folder(folders, depth, folder))
        {
            Self::Test
        } else if is_any(extension, &["md", "mdx", "rst", "adoc", "org", "tex", "man", "pod", "rdoc"])
            || extension == "txt" && stem != "CMakeLists" && !within(&["templates"])
            || is_any(stem, &["readme", "license", "licence", "copying", "authors", "changelog", "changes", "news"])
                && extension.is_empty()
            || is_any(folders.split('/').next().unwrap_or(""), &["doc", "docs", "documentation"])
        {
            Self::Docs
        } else if within(&["vendor", "vendored", "_vendor", "third_party", "thirdparty", "3rdparty", "generated"])
            || is_example(folders)
            || [".min", ".pb", "_pb2", ".generated", ".g"].iter().any(|suffix| stem.ends_with(suffix))
        {
            Self::Peripheral
        } else if is_data(extension) || stem.is_empty() {
            Self::Config
        } else {
            Self::Source
        }
    }
}

fn is_any(text: &str, names: &[&str]) -> bool {
    names.iter().any(|name| text.eq_ignore_ascii_case(name))
}

fn is_data(extension: &str) -> bool {
    is_any(
        extension,
        &["json", "yaml", "yml", "toml", "ini", "cfg", "xml", "properties", "csv", "tsv", "lock", "sum", "svg", "map"],
    )
}

/// A package deep in the source may be named `example`, as in `com/example/shop`.
fn is_example(folders: &str) -> bool {
    folders.split('/').enumerate().any(|(depth, folder)| {
        is_any(folder, &["examples", "samples", "demos", "benches", "benchmarks"])
            || depth == 0 && is_any(folder, &["example", "sample", "demo", "bench", "benchmark"])
    })
}

fn is_test_name(stem: &str) -> bool {
    matches!(stem, "tests" | "conftest")
        || stem.starts_with("test_")
        || ["_test", "_tests", "_spec", "_unittest", ".test", ".spec", "-test", "-spec", "Test", "Tests"]
            .iter()
            .any(|suffix| stem.ends_with(suffix))
}

fn is_test_folder(folders: &str, depth: usize, folder: &str) -> bool {
    if is_any(folder, &["test", "spec", "e2e"]) {
        // Directly inside a top-level package, `test` is a library for writing tests, which the project ships.
        return depth != 1 || folders.starts_with("src/");
    }
    is_any(folder, &["tests", "__tests__", "__mocks__", "__snapshots__", "testdata", "testsuite"])
        || [".Tests", "_tests", "-tests"].iter().any(|suffix| folder.ends_with(suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_fall_into_areas() {
        let cases = [
            (Area::Source, "shop/cart.py shop/static/cart.css shop/contest.py shop/test/client.py Makefile"),
            (Area::Source, "src/main/java/com/example/Cart.java shop/locale/formats.py src/latest.rs"),
            (Area::Test, "tests/cart.py cart_test.go src/cart.spec.ts src/test/java/Cart.java Shop.Tests/Cart.cs"),
            (Area::Test, "packages/cart/test/total.js lib/CartTest.php spec/cart.rb"),
            (Area::Docs, "README.md LICENSE docs/conf.py notes/plan.txt"),
            (Area::Translation, "shop/locale/de/shop.po web/i18n/de.json"),
            (Area::Peripheral, "examples/shop.rs vendor/a/b.go web/app.min.js api/shop.pb.go"),
            (Area::Config, "Cargo.toml .gitignore deploy/app.yaml"),
        ];
        for (area, paths) in cases {
            for path in paths.split(' ') {
                assert_eq!(Area::of(path), area, "{path}");
            }
        }
    }
}
