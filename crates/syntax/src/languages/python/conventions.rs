//! How a Python project is laid out.

use toml::Value;

use crate::{Conventions, Hooks, Manifest, Names, Package, Typing};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[
        Manifest { file_name: "pyproject.toml", ecosystem: "python", read: pyproject },
        Manifest { file_name: "setup.py", ecosystem: "python", read: setup },
    ],
    entry_files: &["__main__.py", "manage.py", "wsgi.py", "asgi.py"],
    index_stems: &["__init__"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    typing: Typing::Duck,
    entry_points: Names("main test_* pytest_* load_tests"),
    implicit: Names("__*__ _missing_ _generate_next_value_ _ignore_ _order_ _fields_"),
    protocols: Names(
        "read readable readinto readline readlines write writable writelines flush close aclose seek seekable tell
         fileno isatty keys _repr_* _ipython_* _asdict",
    ),
    loaded: Names(
        "application app handler lambda_handler upgrade downgrade revision down_revision branch_labels depends_on
         setup urlpatterns app_name handler40* handler500",
    ),
    settings_files: Names("settings *_settings settings_* conf *.conf config *_config"),
    plain_bases: Names(
        "object ABC Generic Protocol NamedTuple TypedDict Exception *Error *Warning Enum IntEnum StrEnum Flag
         IntFlag str int float tuple",
    ),
    plain_calls: Names(
        "builtins typing json copy functools itertools collections dataclasses pickle print len repr str list tuple
         set dict sorted isinstance issubclass super id type hasattr cast append add extend insert setdefault
         getattr setattr assert*",
    ),
    scanners: Names("__subclasses__ __init_subclass__ issubclass metaclass getmembers"),
    reflection: Names("getattr hasattr globals import_module import_string methodcaller attrgetter"),
    member_lookups: Names("getattr(self, getattr(cls, getmembers( dir(self dir(cls"),
    file_lookups: Names("globals()[ globals().get( globals().items( globals().values( getattr(sys.modules"),
    ..Hooks::UNDECLARED
};

fn pyproject(_path: &str, text: &str) -> Option<Package> {
    let manifest = Value::Table(text.parse().ok()?);
    let tables = || manifest.get("project").into_iter().chain(manifest.get("tool").and_then(|tool| tool.get("poetry")));
    let scripts = tables().filter_map(|table| table.get("scripts")?.as_table()).flatten();
    Some(Package {
        name: tables().find_map(|table| table.get("name")?.as_str())?.into(),
        commands: scripts.filter_map(|(name, target)| Some((name.clone(), target.as_str()?.into()))).collect(),
    })
}

fn setup(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"(?m)(?:^|\bsetup\()[\s{]*"?name"?\s*[=:]\s*["']([^"'\n]+)"#, text)
}
