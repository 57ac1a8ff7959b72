//! A user and a mount namespace of the test's own, with a small disk in them.
//!
//! That takes no privilege, and what is changed in there reaches no other process.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Holds the user namespace that the test was started in.
const OUTSIDE: &str = "RUTTER_TEST_OUTSIDE";

pub(super) struct Sandbox {
    disk: PathBuf,
}

fn user_namespace() -> Option<PathBuf> {
    fs::read_link("/proc/self/ns/user").ok()
}

fn mount(words: &[&str], disk: &Path) {
    let done = Command::new("mount").arg("--no-mtab").args(words).arg(disk).output().unwrap();
    assert!(done.status.success(), "mount {words:?}: {done:?}");
}

/// Runs `body` in a sandbox, by starting the test `name` again. Where there can be none, it runs without, and says so.
pub(super) fn run(name: &str, body: impl FnOnce(Option<Sandbox>)) {
    if let Some(outside) = env::var_os(OUTSIDE) {
        // The machine's own namespace maps every user, and its limits are everyone's.
        let maps_one_user = fs::read_to_string("/proc/self/uid_map").unwrap().split_whitespace().last() == Some("1");
        assert!(maps_one_user && user_namespace().unwrap() != outside);
        let disk = env::temp_dir();
        mount(&["-t", "tmpfs", "-o", "size=64m", "disk"], &disk);
        return body(Some(Sandbox { disk }));
    }
    let disk = tempfile::tempdir().unwrap();
    let inside = |program: &Path| {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount"]).arg(program).env("TMPDIR", disk.path());
        command
    };
    let trial = inside("mount".as_ref()).args(["--no-mtab", "-t", "tmpfs", "disk"]).arg(disk.path()).output();
    let Some(outside) = user_namespace().filter(|_| trial.is_ok_and(|it| it.status.success())) else {
        // Past the capture, so that it is seen although the test passes.
        let _ = writeln!(io::stderr(), "SKIPPED: full and read-only disks and watch limits need user namespaces");
        return body(None);
    };
    let done = inside(&env::current_exe().unwrap()).args([name, "--nocapture"]).env(OUTSIDE, outside).output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout);
    print!("{said}{}", String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success() && said.contains(" 1 passed"));
}

impl Sandbox {
    /// Leaves no more than `room` bytes, until the file that it gives is dropped.
    pub(super) fn fill_disk(&self, room: u64) -> fs::File {
        let mut ballast = tempfile::tempfile_in(&self.disk).unwrap();
        let full = io::copy(&mut io::repeat(0), &mut ballast).unwrap_err();
        assert_eq!(full.kind(), io::ErrorKind::StorageFull);
        ballast.set_len(ballast.metadata().unwrap().len() - room).unwrap();
        ballast
    }

    /// The system refuses while any file on the disk is open for writing.
    pub(super) fn set_read_only(&self, is_on: bool) {
        mount(&["-o", if is_on { "remount,bind,ro" } else { "remount,bind,rw" }], &self.disk);
    }

    /// Sets this namespace's limit on inotify's `watches` or `instances`.
    pub(super) fn limit_inotify(&self, what: &str, most: u32) {
        fs::write(format!("/proc/sys/user/max_inotify_{what}"), most.to_string()).unwrap();
    }
}
