//! How a C or C++ project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "CMakeLists.txt", ecosystem: "cmake", read: cmake }],
    ..Conventions::NONE
};

fn cmake(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r"(?mi)^project\(\s*([\w.-]+)", text)
}
