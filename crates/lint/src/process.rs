//! One child process: with no shell, few variables, and an end that takes its own children with it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

const POLL: Duration = Duration::from_millis(10);
const MOST_OUTPUT: u64 = 64 << 20;

/// What toolchains need to find themselves. Keys and tokens are among the rest.
#[rustfmt::skip]
const KEPT_VARIABLES: &[&str] = &[
    "HOME", "LANG", "LC_ALL", "TMPDIR", "USER", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
    "APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "ProgramFiles", "ProgramFiles(x86)", "SystemRoot", "TEMP", "TMP", "USERPROFILE",
    "CARGO_HOME", "CARGO_TARGET_DIR", "RUSTFLAGS", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN",
    "CC", "CGO_ENABLED", "CXX", "DEVELOPER_DIR", "PKG_CONFIG_PATH", "SDKROOT",
    "GOCACHE", "GOFLAGS", "GOMODCACHE", "GOPATH", "GOROOT", "GOTOOLCHAIN",
    "ASDF_DATA_DIR", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "VIRTUAL_ENV", "VOLTA_HOME",
];

pub(crate) struct Invocation {
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) input: String,
}

pub(crate) enum Ended {
    Exited(Output),
    /// By the deadline, or by cancellation.
    Stopped,
}

pub(crate) struct Output {
    pub(crate) succeeded: bool,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// The PATH without its relative folders, which would mean a different one in each project.
pub(crate) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

pub(crate) fn run(
    invocation: &Invocation,
    folder: &Path,
    deadline: Instant,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<Ended> {
    let must_stop = || Instant::now() >= deadline || is_cancelled();
    if must_stop() {
        return Ok(Ended::Stopped);
    }
    // Files, since a pipe stays open for as long as any grandchild holds it.
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(invocation.input.as_bytes())?;
    stdin.rewind()?;
    let mut command = Command::new(&invocation.program);
    command.args(&invocation.arguments).current_dir(folder);
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    command.env_clear().envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command.env("PATH", env::join_paths(search_path()).map_err(io::Error::other)?).env("NO_COLOR", "1");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut tree = Tree(command.spawn()?);
    loop {
        let status = tree.0.try_wait()?;
        if stdout.metadata()?.len() + stderr.metadata()?.len() > MOST_OUTPUT {
            return Err(io::Error::other(format!("its output is over the limit of {} MiB", MOST_OUTPUT >> 20)));
        } else if let Some(status) = status {
            drop(tree);
            return Ok(Ended::Exited(Output {
                succeeded: status.success(),
                stdout: text(stdout)?,
                stderr: text(stderr)?,
            }));
        } else if must_stop() {
            return Ok(Ended::Stopped);
        }
        thread::sleep(POLL);
    }
}

fn text(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A process and all that it starts, which end when this is dropped.
struct Tree(Child);

impl Drop for Tree {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: it takes no pointer. The group is the child's own, and its id is not reused while it has a member.
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL);
        }
        #[cfg(windows)]
        if let (Ok(None), Some(system)) = (self.0.try_wait(), env::var_os("SystemRoot")) {
            let taskkill = Path::new(&system).join("System32").join("taskkill.exe");
            let _ = Command::new(taskkill).args(["/T", "/F", "/PID", &self.0.id().to_string()]).output();
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
