//! Dart: the `_test.dart` files of a package. A title may be put together as it runs, so each file is run whole.

use super::{ANY, Habits};
use crate::runner::{Batch, Runner, Target, Words, words};
use crate::suite::is_marked;

pub(super) static HABITS: Habits = Habits {
    is_test: is_marked,
    holds_tests: |view, file| view.path(file).ends_with("_test.dart"),
    runners: &[&FLUTTER, &DART],
    settings: &["pubspec.yaml", "pubspec.lock", "dart_test.yaml", "flutter_test_config.dart"],
    spawners: &["Process"],
    ..ANY
};

const PUBSPEC: &str = "pubspec.yaml";

static FLUTTER: Runner = Runner {
    name: "flutter test",
    folder: |project, file| project.nearest(file, &[PUBSPEC]).filter(|it| project.says(it, PUBSPEC, "sdk: flutter")),
    commands: |batch| commands("flutter test", batch),
};

static DART: Runner = Runner {
    name: "dart test",
    folder: |project, file| project.nearest(file, &[PUBSPEC]),
    commands: |batch| commands("dart test", batch),
};

fn commands(start: &str, batch: &Batch<'_>) -> Vec<Words> {
    vec![words(start, batch.targets.iter().map(Target::argument))]
}
