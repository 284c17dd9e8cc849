//! `salad record`: agents' decisions as a data set.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use indicatif::{HumanBytes, ProgressBar};
use salad_base::Result;
use salad_base::count::parse_count;
use salad_base::text::{counted, json, printable};
use salad_runs::config::Config;
use salad_studies::record::Recorded;

use super::flags::{OUTPUT, RUN, RuleFlags, RunFlags, TableFlags, game_and_agents, given};
use super::{INTERRUPTED, Stop, note, print, tell};

#[derive(Debug, Args)]
pub(super) struct RecordArgs {
    /// The game (tricks, master or solo), then the agents. The last agent fills the seats that are left
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    /// Games to play, as in 500 or 2k [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    run: RunFlags,

    /// The safetensors file to make
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    out: PathBuf,

    /// What to keep of each position: observation (what the seat sees), features (the network's inputs), hidden (what
    /// the seat cannot see) or state
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "observation", help_heading = OUTPUT)]
    observe: Vec<String>,

    /// Print the counts as JSON
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

pub(super) fn record(asked: RecordArgs) -> Result<u8> {
    let config = game_and_agents(asked.rules.config()?, asked.words);
    let config = given(asked.run.apply(asked.table.apply(config)), asked.games, Config::games);
    let stop = Stop::listen_once();
    let mut bar = None;
    let mut told = 0;
    let recorded = salad_studies::record::record(&config, &asked.observe, &asked.out, &mut |so_far| {
        told = so_far.notices.len();
        bar.get_or_insert_with(|| begin(so_far)).set_position(so_far.games);
        if stop.heard() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    drop(bar);
    let recorded = recorded?;
    note(recorded.notices.iter().skip(told));
    let Recorded { out, games, planned, decisions, bytes, setting, .. } = &recorded;
    let [decisions, finished] = [counted(*decisions, "decision"), counted(*games, "game")];
    let words =
        format!("Recorded {decisions} from {finished}, {}, in {}\n{setting}\n", HumanBytes(*bytes), out.display());
    match asked.json || config.run.json {
        true => print(&json(&recorded))?,
        false if *games > 0 => print(&printable(&words))?,
        false => {}
    }
    Ok(if games < planned { INTERRUPTED } else { 0 })
}

/// Tells the user what is about to be recorded, and starts the progress bar.
fn begin(Recorded { notices, planned, seed, .. }: &Recorded) -> ProgressBar {
    note(notices);
    tell(&format!("Recording {} with seed {seed}", counted(*planned, "game")));
    ProgressBar::new(*planned)
}
