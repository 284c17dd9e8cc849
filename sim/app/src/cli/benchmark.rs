//! `salad benchmark`: an agent's score on the frozen suite of rule sets.

use clap::Args;
use salad_base::Result;
use salad_base::text::json;
use salad_runs::config::Config;
use salad_studies::benchmark::SUITE;

use super::flags::{OUTPUT, RUN, given};
use super::progress::StageBar;
use super::{INTERRUPTED, Stop, print, tell};
use crate::report;

#[derive(Debug, Args)]
pub(super) struct BenchmarkArgs {
    /// The agent, or the file of a model
    agent: String,

    /// Play only this task, such as hearts or unseen-07; may be repeated [default: every task]
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = RUN)]
    task: Vec<String>,

    /// Threads to play on; it changes no result [default: all cores]
    #[arg(long, value_name = "T", help_heading = RUN, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Print the scores as JSON, in place of the table
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

pub(super) fn benchmark(asked: BenchmarkArgs) -> Result<u8> {
    let config = given(Config::default().agents([asked.agent]), asked.threads, Config::threads);
    let stop = Stop::listen_once();
    let bar = StageBar::new(&stop);
    let played = salad_studies::benchmark::benchmark(&config, &asked.task, &mut |stage| bar.show(stage));
    drop(bar);
    let Some(card) = played.or_else(|error| if stop.heard() { Ok(None) } else { Err(error) })? else {
        tell(&format!("Interrupted: there is no score on {SUITE} until every task has been played"));
        return Ok(INTERRUPTED);
    };
    print(&if asked.json { json(&card) } else { report::benchmark::document(&card).text() }).map(|()| 0)
}
