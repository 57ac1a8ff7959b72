//! How a Go project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package, Typing};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "go.mod", ecosystem: "go", read: module }],
    index_stems: &["doc"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    typing: Typing::Structural,
    has_bare_initialisers: true,
    entry_points: Names("main init"),
    implicit: Names(""),
    protocols: Names(
        "String GoString Format Error Unwrap Is As Len Less Swap Push Pop Marshal* Unmarshal* AppendText
         AppendBinary GobEncode GobDecode IsZero Scan Value Set Get IsBoolFlag Read ReadAt ReadFrom ReadByte
         ReadRune ReadDir ReadFile UnreadByte UnreadRune Write WriteAt WriteTo WriteByte WriteString WriteHeader
         Header Close Seek Flush Hijack ServeHTTP RoundTrip Timeout Temporary LogValue Lock Unlock Deadline Done
         Err Open Stat Name Size Mode ModTime IsDir Sys",
    ),
    plain_bases: Names("Mutex RWMutex error"),
    plain_calls: Names(
        "fmt errors sort slices maps strings bytes sync time context encoding json xml log len cap append make new
         copy delete panic print println",
    ),
    reflection: Names("MethodByName FieldByName"),
    member_lookups: Names("MethodByName( NumMethod("),
    ..Hooks::UNDECLARED
};

fn module(_path: &str, text: &str) -> Option<Package> {
    super::module_settings(text).iter().find(|(key, _)| key == "module").map(|(_, path)| Package::named(path))
}
