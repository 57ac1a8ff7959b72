//! A file that is replaced stays as private as it was.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::{XattrFlags, getxattr, setxattr};
use serde_json::json;

use super::{checkpoint, read, shop};
use crate::support::Project;

const ACCESS_LIST: &str = "system.posix_acl_access";

/// What `setfacl -m u:4242:rw` leaves on a file of mode 0600: the owner, that user, the group, the mask and others.
fn one_more_user() -> Vec<u8> {
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 6, 4242), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    [2_u32.to_le_bytes().to_vec(), entries.map(entry).concat()].concat()
}

fn attribute(path: &Path, name: &str) -> Option<Vec<u8>> {
    let mut value = [0; 256];
    getxattr(path, name, &mut value[..]).ok().map(|length| value[..length].to_vec())
}

fn set(path: &Path, name: &str, value: &[u8]) {
    setxattr(path, name, value, XattrFlags::empty()).expect("the temporary folder's file system has ACLs");
}

#[test]
fn an_access_list_outlasts_edits_and_a_deletion_that_is_undone() {
    let (project, mut client) = shop();
    let (cart, pay) = (project.root().join("cart.py"), project.root().join("pay.py"));
    set(&cart, ACCESS_LIST, &one_more_user());
    set(&project.root(), "system.posix_acl_default", &one_more_user());
    fs::set_permissions(&pay, Permissions::from_mode(0o640)).unwrap();

    checkpoint(&mut client, json!([{"path": "cart.py", "content": "a = 1\n"}, {"path": "pay.py", "content": ""}]));
    assert_eq!((attribute(&cart, ACCESS_LIST), attribute(&pay, ACCESS_LIST)), (Some(one_more_user()), None));
    assert_eq!(pay.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let point = checkpoint(&mut client, json!([{"path": "cart.py", "delete": true}]));
    rustix::fs::removexattr(project.root(), "system.posix_acl_default").unwrap();
    client.json("restore", json!({"point_id": point}));
    assert_eq!(attribute(&cart, ACCESS_LIST), Some(one_more_user()));
}

#[test]
fn a_hosts_settings_keep_their_access_list() {
    let project = Project::new(&[(".mcp.json", "{}")]);
    let settings = project.root().join(".mcp.json");
    set(&settings, ACCESS_LIST, &one_more_user());
    project.run(&["init", "claude"]);
    assert_eq!(attribute(&settings, ACCESS_LIST), Some(one_more_user()));
}

/// `format-1.db` was written by the first release, when it deleted a `gone.sh` of mode 0750.
#[test]
fn a_point_in_the_first_format_is_restored() {
    let (project, _) = shop();
    project.write(".git/rutter/memory.db", include_bytes!("format-1.db"));
    project.run(&["restore", "1"]);
    assert_eq!(read(&project, "gone.sh"), b"echo gone\n");
    assert_eq!(project.root().join("gone.sh").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}
