use expect_test::expect;

use super::{answer, callers, flagged};
use crate::support::{Project, finish};

const CLIENT: &str = r#"class Client:
    """Talks to a server."""

    def __init__(self, url):
        self.url = url

    def send(self, message, *, retries=3):
        """Sends one message."""

def connect(url):
    return Client(url)
"#;
const APP: &str = "import wire
from boxes import wrap
class Cart:
    def total(self): ...
class Mailer:
    def send(self): ...
wire.connect('a').send('hello')
wrap(Cart()).open().total()
";
const STUB: &str = "from typing import Generic, TypeVar
T = TypeVar('T')
class Box(Generic[T]):
    def open(self) -> T: ...
def wrap(value: T) -> Box[T]: ...
";

fn with_site(site: &str) -> Project {
    let project = Project::new(&[("app.py", APP), (".gitignore", ".venv\n")]);
    for (path, text) in [
        ("wire/__init__.py", "from .client import Client, connect\n"),
        ("wire/client.py", CLIENT),
        ("wire/_fast.cpython-312-x86_64-linux-gnu.so", ""),
        ("python_wire-2.1.dist-info/RECORD", "wire/__init__.py,,\n"),
        ("boxes.py", "def wrap(value): return _compiled(value)\n"),
        ("boxes-stubs/__init__.pyi", STUB),
        ("lost-1.0.dist-info/RECORD", "lost/__init__.py,,\n"),
    ] {
        project.write(&format!("{site}/{path}"), text);
    }
    project
}

fn installed() -> Project {
    with_site(".venv/lib/python3.12/site-packages")
}

#[test]
fn types_flow_through_code_and_stubs_in_any_environment_of_the_root() {
    for project in [installed(), with_site("venv-win/Lib/site-packages")] {
        assert_eq!(["Mailer.send", "Cart.total", "wire.Client.send"].map(|it| callers(&project, it)), ["", "8", "7"]);
    }
}

#[test]
fn a_package_goes_by_its_module_or_its_distribution() {
    let project = installed();
    let questions: [&[&str]; 2] = [&["explore", "wire.Client"], &["trace", "python-wire"]];
    expect![[r#"

        ## class Client (.venv/lib/python3.12/site-packages/wire/client.py:1), in python-wire 2.1
         class Client
        > Talks to a server.
          def __init__(self, url)
          self.url = url
          def send(self, message, *, retries=3)
        no proven uses
        ----
        package wire: in python-wire 2.1; 2 proven uses of 2 symbols
        Client: def send(self, message, *, retries=3) — 1 use: app.py:7
        def connect(url) — 1 use: app.py:7
    "#]]
    .assert_eq(&questions.map(|words| answer(&project, words)).join("----\n"));
}

#[test]
fn a_new_use_of_what_the_installed_version_lacks_is_flagged() {
    let project = installed();
    project.commit_all();
    let added = "import wire
from wire import _fast, client
wire.conect('a')
wire.Client('a').flush()
wire.Client('a').url
if hasattr(wire, 'later'):
    wire.later()
";
    project.write("more.py", added);
    expect![[r#"
        [
            "3: is not in python-wire 2.1; did you mean connect?",
            "4?: is no member of Client in python-wire 2.1",
        ]
    "#]]
    .assert_debug_eq(&flagged(&project));
}

#[test]
fn a_half_installed_distribution_is_named() {
    let project = installed();
    project.write("other.py", "import lost\n");
    let status = answer(&project, &["status"]);
    assert!(
        status.contains("damaged library lost 1.0") && status.contains("site-packages/lost is missing"),
        "{status}"
    );
}

#[test]
fn an_active_environment_outside_the_root_needs_permission() {
    let project = with_site("../env/lib/python3.12/site-packages");
    let trace = || finish(project.command(&["trace", "wire.connect"]).env("VIRTUAL_ENV", project.beside("env")), "");
    assert!(trace().stderr.contains("rutter allow --libraries"));
    project.run(&["allow", "--libraries"]);
    assert!(trace().stdout.contains("in python-wire 2.1; 1 call site"));
}
