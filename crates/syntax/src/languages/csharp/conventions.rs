//! How a C# project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: ".csproj", ecosystem: "dotnet", read: project }],
    entry_files: &["Program.cs"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    entry_points: Names("Main Program Startup"),
    implicit: Names(
        "GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current Deconstruct GetAwaiter GetResult
         IsCompleted GetPinnableReference Dispose DisposeAsync PrintMembers",
    ),
    protocols: Names(
        "Add Slice Length Count Select SelectMany Where Invoke InvokeAsync Configure ConfigureServices
         ConfigureContainer CreateHostBuilder CreateWebHostBuilder BindAsync TryParse ShouldSerialize*",
    ),
    plain_bases: Names(
        "object Object Exception *Exception EventArgs Attribute IDisposable IAsyncDisposable IEquatable IComparable
         byte short int long uint ulong",
    ),
    private_hooks: Names("Awake Start Update FixedUpdate LateUpdate Reset On* Page_* Application_* Session_*"),
    scanners: Names(
        "IsAssignableFrom IsAssignableTo IsSubclassOf AssignableTo GetInterfaces GetTypes GetExportedTypes
         RegisterAssemblyTypes AsClosedTypesOf",
    ),
    scanned: Names("*Controller *ViewComponent *Module *Installer"),
    reflection: Names("GetMethod GetProperty GetField GetType InvokeMember"),
    member_lookups: Names("GetMethod( GetMethods( GetFields( GetProperties("),
    ..Hooks::UNDECLARED
};

/// A project is named after its file.
fn project(path: &str, _text: &str) -> Option<Package> {
    path.rsplit('/').next()?.strip_suffix(".csproj").map(Package::named)
}
