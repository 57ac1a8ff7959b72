//! `rutter serve`.

use std::net::TcpListener;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use rutter_workspace::{Error, Options, Result, Workspace};

use super::terminal::{self, Terminal};
use super::{Builtin, mcp};
use crate::http::{self, Guard, Site, token};

pub(super) const COMMAND: Builtin = Builtin { name: "serve", define, run };

fn define(command: Command) -> Command {
    let flag = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    mcp::with_arguments(command).about("Serve MCP and REST over HTTP, for several agents at once").args([
        flag("host", "ADDRESS", "The address to listen on").default_value("127.0.0.1"),
        flag("port", "N", "The port; 0 takes a free one").value_parser(value_parser!(u16)).default_value("7878"),
        flag(
            "token-file",
            "FILE",
            "Holds the bearer token, and is made if missing [default: RUTTER_TOKEN, else a file in the data folder]",
        )
        .value_parser(value_parser!(PathBuf)),
        flag("allow-host", "NAME", "A name by which clients call the server, besides localhost and addresses")
            .action(ArgAction::Append),
    ])
}

fn run(matches: &ArgMatches) -> Result<()> {
    let terminal = Terminal::open();
    let workspace = Workspace::new(rutter_tools::registry(), Options { shared: true, ..mcp::options(matches) });
    // No client can name a root later, so a server without one is of no use.
    let roots = workspace.roots()?.join(", ");
    let (token, source) = find_token(matches)?;
    let host = matches.get_one::<String>("host").expect("it has a default").trim_matches(['[', ']']);
    let port = *matches.get_one::<u16>("port").expect("it has a default");
    let listener = TcpListener::bind((host, port)).map_err(|error| {
        Error::failed(format!("cannot listen on {host}, port {port}: {error}; choose another --host or --port"))
    })?;
    let address = listener.local_addr()?;
    if !address.ip().is_loopback() {
        terminal::report(format_args!("warning: other machines can connect, and nothing is encrypted"));
    }
    let allowed = matches.get_many::<String>("allow-host").into_iter().flatten().map(String::as_str);
    let hosts = allowed.chain([host]).map(|name| name.split_once(':').map_or(name, |(name, _port)| name).into());
    let guard = Guard { token, hosts: hosts.collect() };
    let site = Site { workspace, structured: matches.get_flag("structured"), guard, files: &[] };
    let greeting = format!(
        "MCP    http://{address}/mcp\nREST   http://{address}/api/tools/NAME, described by /openapi.json\n\
         Token  in {source}\nRoots  {roots}"
    );
    Ok(http::serve(listener, site, || drop(terminal.print(&greeting)))?)
}

/// The token, and where the user finds it.
fn find_token(matches: &ArgMatches) -> Result<(String, String)> {
    let variable = std::env::var("RUTTER_TOKEN").ok().filter(|token| !token.is_empty());
    let file = match (matches.get_one::<PathBuf>("token-file"), variable) {
        (Some(file), _) => file.clone(),
        (None, Some(token)) => return Ok((token::checked(&token, "RUTTER_TOKEN")?, "RUTTER_TOKEN".into())),
        (None, None) => rutter_repo::user_data_dir()
            .ok_or_else(|| Error::failed("there is no home folder to keep a token in; set RUTTER_TOKEN"))?
            .join("token"),
    };
    Ok((token::load_or_create(&file)?, file.display().to_string()))
}
