//! How a Swift project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "Package.swift", ecosystem: "swift", read: package }],
    entry_files: &["main.swift"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    entry_points: Names("main previews appShortcuts"),
    implicit: Names(
        "makeIterator makeAsyncIterator next wrappedValue projectedValue buildBlock buildEither buildOptional buildArray
         buildExpression buildFinalResult buildLimitedAvailability buildPartialBlock appendInterpolation appendLiteral
         dynamicallyCall CodingKeys",
    ),
    protocols: Names("description debugDescription hash encode id rawValue allCases"),
    plain_bases: Names(
        "AnyObject Sendable Equatable Hashable Comparable Codable Decodable Encodable Identifiable Error CaseIterable
         CustomStringConvertible CustomDebugStringConvertible ObservableObject String Int",
    ),
    plain_calls: Names("print debugPrint"),
    reflection: Names("Selector NSSelectorFromString NSClassFromString"),
    ..Hooks::UNDECLARED
};

fn package(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"\bPackage\(\s*name:\s*"([^"]+)""#, text)
}
