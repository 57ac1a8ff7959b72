//! How a PHP project is laid out.

use serde_json::Value;

use crate::{Conventions, Hooks, Manifest, Names, Package, Typing};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "composer.json", ecosystem: "composer", read: composer }],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    typing: Typing::Duck,
    protocols: Names(
        "jsonSerialize getIterator count offset* current key next rewind valid stream_* boot* initialize* handle",
    ),
    accessors: Names("get* set* is* has*"),
    plain_bases: Names("stdClass *Exception Error Stringable JsonSerializable Countable"),
    scanners: Names("is_subclass_of isSubclassOf implementsInterface class_implements get_declared_classes"),
    scanned: Names("*Policy *Listener *Observer *Controller *Subscriber"),
    reflection: Names(
        "method_exists function_exists class_exists is_callable call_user_func call_user_func_array constant
         ReflectionClass ReflectionMethod",
    ),
    member_lookups: Names("$this->$ $this->{ [$this, get_class_methods( getConstants("),
    ..Hooks::UNDECLARED
};

fn composer(_path: &str, text: &str) -> Option<Package> {
    Some(Package::named(serde_json::from_str::<Value>(text).ok()?["name"].as_str()?))
}
