//! How a C or C++ project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "CMakeLists.txt", ecosystem: "cmake", read: cmake }],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    has_bare_initialisers: true,
    entry_points: Names(
        "main wmain _start WinMain wWinMain DllMain app_main setup loop LLVMFuzzer* Java_* JNI_On* PyInit_* Init_*
         luaopen_* *_Handler *_IRQHandler",
    ),
    implicit: Names(
        "__* begin end swap hash_value to_json from_json PrintTo AbslHashValue AbslStringify await_* promise_type
         get_return_object initial_suspend final_suspend return_void return_value yield_value unhandled_exception",
    ),
    protocols: Names(
        "cbegin cend rbegin rend size empty data push_back push_front insert get lock unlock try_lock allocate
         deallocate rebind what serialize parse format iterator const_iterator iterator_category pointer reference
         is_transparent type value *_type",
    ),
    private_hooks: Names("*"),
    reflection: Names("dlsym GetProcAddress"),
    ..Hooks::UNDECLARED
};

fn cmake(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r"(?mi)^project\(\s*([\w.-]+)", text)
}
