use expect_test::expect;

use super::{answer, callers};
use crate::support::Project;

const LOCK: &str = "GEM\n  specs:\n    wire_io (1.2.0)\n      other (>= 1)\n";
const APP: &str = "class Mailer\n  def deliver; end\nend\nWireIO.connect('a').deliver\n";
const CLIENT: &str = "module WireIO\n  class Client\n    include Sending\n  end\nend\n";
const SENDING: &str =
    "module WireIO\n  module Sending\n    # Delivers it.\n    def deliver(now = false)\n    end\n  end\nend\n";

fn with_gems(folder: &str) -> Project {
    let project = Project::new(&[
        ("Gemfile", "gem 'wire_io'\n"),
        ("Gemfile.lock", LOCK),
        ("app.rb", APP),
        (".gitignore", "vendor\n"),
    ]);
    project.git("init -q");
    for version in ["1.2.0", "1.3.0"] {
        let top = "module WireIO\n  def self.connect(url)\n    Client.new\n  end\nend\n";
        for (path, text) in [("wire_io.rb", top), ("wire_io/client.rb", CLIENT), ("wire_io/sending.rb", SENDING)] {
            project.write(&format!("{folder}/gems/wire_io-{version}/lib/{path}"), text);
        }
    }
    project
}

#[test]
fn types_flow_through_the_locked_version_of_a_gem() {
    let outside = with_gems("../home/.rbenv/versions/3.3.1/lib/ruby/gems/3.3.0");
    assert_eq!(callers(&outside, "Mailer.deliver"), "4?");
    outside.run(&["allow", "--libraries"]);
    let bundled = with_gems("vendor/bundle/ruby/3.3.0");
    assert_eq!([&outside, &bundled].map(|project| callers(project, "Mailer.deliver")), [""; 2]);
    expect![[r#"

        ## method WireIO.Sending.deliver (vendor/bundle/ruby/3.3.0/gems/wire_io-1.2.0/lib/wire_io/sending.rb:4), in wire_io 1.2.0
         def deliver(now = false)
        > Delivers it.
        1 use: app.rb:4
    "#]].assert_eq(&answer(&bundled, &["explore", "WireIO::Client#deliver"]));
}
