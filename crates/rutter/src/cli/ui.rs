//! `rutter ui`.

use std::net::{Ipv4Addr, TcpListener};

use clap::{Arg, ArgMatches, Command, value_parser};
use rutter_workspace::{Error, Options, Result, Workspace};

use super::terminal::Terminal;
use super::{Builtin, mcp, root_argument, root_flag, roots};
use crate::http::{self, Guard, Site, token};

pub(super) const COMMAND: Builtin = Builtin { name: "ui", define, run };

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_bytes!(concat!("../../ui/page", $path)))),*] };
}

const PAGE: &[(&str, &[u8])] = embed![
    "/api.js",
    "/base.css",
    "/dom.js",
    "/icon.svg",
    "/index.html",
    "/main.js",
    "/map/chart.js",
    "/map/paint.js",
    "/map/regions.js",
    "/map/view.js",
    "/parts.js",
    "/place.js",
    "/vendor/LICENSE-d3",
    "/vendor/d3.min.js",
    "/views.css",
    "/views/call-graph.js",
    "/views/changes.js",
    "/views/file.js",
    "/views/health.js",
    "/views/links.js",
    "/views/notes.js",
    "/views/reviews.js",
    "/views/routes.js",
    "/views/search.js",
    "/views/source.js",
    "/views/symbol.js",
];

fn define(command: Command) -> Command {
    let port = Arg::new("port").long("port").value_name("N").help("The port; 0 takes a free one");
    command.about("Show the map, changes, notes and reviews in a browser").args([
        root_argument(),
        root_flag(),
        port.value_parser(value_parser!(u16)).default_value("0"),
    ])
}

fn run(matches: &ArgMatches) -> Result<()> {
    let terminal = Terminal::open();
    let workspace = Workspace::new(
        rutter_tools::registry(),
        Options {
            roots: roots(matches),
            read_only: true,
            watch: true,
            index_timeout: Some(mcp::INDEX_TIMEOUT),
            ..Options::default()
        },
    );
    let roots = workspace.roots()?;
    let [root] = &roots[..] else {
        return Err(Error::usage(format!("the page shows one project; name one of {}", roots.join(", "))));
    };
    let port = *matches.get_one::<u16>("port").expect("it has a default");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| Error::failed(format!("cannot listen on port {port}: {error}; choose another --port")))?;
    let token = token::random()?;
    // A browser sends the fragment to no server.
    let address = format!("http://{}/#token={token}", listener.local_addr()?);
    let greeting = format!("Open this address to see {root}. Ctrl-C stops the server.\n{address}");
    let site = Site { workspace, structured: false, guard: Guard { token, hosts: Vec::new() }, files: PAGE };
    Ok(http::serve(listener, site, || drop(terminal.print(&greeting)))?)
}
