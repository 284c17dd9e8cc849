//! `salad serve`: starts the web server at which people play in a browser, and prints the host's link.

use std::path::PathBuf;

use clap::Args;
use salad_base::{RUNS, Result};

use super::{Stop, note, print, tell};
use crate::serve::Server;

#[derive(Debug, Args)]
pub(super) struct ServeArgs {
    /// The address to listen on; 0.0.0.0 lets phones on your network in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,

    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7252, allow_negative_numbers = true)]
    port: u16,

    /// What to put in the links and to answer to: a host name such as laptop.local, or the whole address of a tunnel,
    /// such as https://salad.example.org
    #[arg(long, value_name = "NAME")]
    name: Option<String>,

    /// The folder in which tables are saved, and whose runs the host's page lists
    #[arg(long, value_name = "DIR", default_value = RUNS)]
    runs: PathBuf,
}

pub(super) fn serve(ServeArgs { host, port, name, runs }: ServeArgs) -> Result<u8> {
    // Ctrl-C can stop the server at once, since a move is saved before its request is answered.
    Stop::at_once();
    let server = Server::new(&host, port, name.as_deref(), &runs)?;
    note(&server.notices);
    print(&format!("{}\n", server.link()))?;
    tell("Open that link to start a table, and keep it to yourself. Ctrl-C stops; tables go on after a restart.");
    tell(&server.reach());
    server.run().map(|()| 0)
}
