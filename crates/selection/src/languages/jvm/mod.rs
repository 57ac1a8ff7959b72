//! Java, Kotlin and their kin: methods with an annotation, or JUnit 3's with a name.

mod gradle;
mod maven;

use super::{ANY, Habits, holds_test_classes};

pub(super) static HABITS: Habits = Habits {
    holds_tests: holds_test_classes,
    runners: &[&maven::RUNNER, &gradle::RUNNER],
    settings: &["pom.xml", "build.gradle*", "settings.gradle*", "gradle.properties"],
    reflection: &[("getMethod", 0), ("getMethods", 0), ("getDeclaredMethod", 0), ("getDeclaredMethods", 0)],
    loaders: &["forName", "loadClass"],
    spawners: &["ProcessBuilder"],
    ..ANY
};
