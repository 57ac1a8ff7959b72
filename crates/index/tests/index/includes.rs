//! What a header's new include costs the files that reach it.

use crate::project::{Project, assert_same, dump, view};

#[test]
fn files_whose_edges_stay_follow_a_new_include_without_being_stored_again() {
    let project = Project::new(&[
        ("base.h", "int unused;\n"),
        ("middle.h", "int other;\n"),
        ("one.h", "static int size(void) { return 1; }\n"),
        ("two.h", "static int size(void) { return 2; }\n"),
        ("main.c", "#include \"base.h\"\nint main(void) { return size(); }\n"),
    ]);
    let index = project.index(false);
    let before = view(&index);
    let main = before.file("main.c").unwrap();

    project.write("base.h", "#include \"middle.h\"\nint unused;\n");
    let after = view(&index);
    assert_ne!(after.resolution(main).lookups, before.resolution(main).lookups);
    assert_eq!(after.differences(&before), [after.file("base.h").unwrap()]);

    // Only the lookups that it has just gained lead from this edit to `main.c`, also in the next process.
    drop(index);
    project.write("middle.h", "#include \"two.h\"\nint other;\n");
    let last = view(&project.index(false));
    assert_eq!(last.references(last.definitions("size")[1]).len(), 1);
    assert_same(&dump(&last), &project.fresh(), "after two includes");
}
