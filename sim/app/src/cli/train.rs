//! `salad train`. The trainer is a program of its own, because libtorch slows the start of any that links it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command as Process;

use clap::{Args, Parser};
use salad_base::count::parse_count;
use salad_base::{Error, Result, require};
use salad_runs::config::keywords::from_keywords;
use salad_runs::config::training::TrainOptions;
use salad_runs::config::{Config, Out};
use salad_studies::training::TrainPlan;

use super::args::{Cli, Subcommands};
use super::flags::{GridFlags, OUTPUT, RUN, RuleFlags, RunFlags, TableFlags, given};

const TRAINER: &str = "salad-train";

#[derive(Debug, Args)]
pub(super) struct TrainArgs {
    /// tricks, master or solo
    game: Option<String>,

    #[command(flatten)]
    training: TrainOptions,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    grid: GridFlags,

    /// Games in each evaluation [default: 2000 in tricks, else 16000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = RUN, allow_negative_numbers = true)]
    games: Option<u64>,

    #[command(flatten)]
    run: RunFlags,

    /// Where to save the best model; its learning curve and checkpoint go in a folder beside it [default: a new file under results/runs]
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Continue training this model, or the one that --out names. --minutes and --steps are then the new totals
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    resume: Option<Option<PathBuf>>,
}

impl TrainArgs {
    fn plan(mut self) -> Result<TrainPlan> {
        let resume = self.resume.is_some();
        if let (Some(Some(resumed)), Some(out)) = (&self.resume, &self.out) {
            require!(resumed == out, "--resume keeps the model where it is, so leave --out out");
        }
        let out = self.resume.flatten().or(self.out);
        require!(out.is_some() || !resume, "name the model to go on with: --resume FILE");
        let saved = out.as_deref().filter(|_| resume).map(TrainPlan::saved_options).transpose()?;
        self.rules.config = self.rules.config.or(saved);

        let mut config = self.rules.config()?;
        config = given(self.grid.apply(self.table.apply(config))?, self.game.as_deref(), Config::game);
        config = given(self.run.apply(config), self.games, Config::games);
        if !self.training.opponent.is_empty() {
            config.lineup.file = None;
        }
        let options = config.job.training()?;
        *options = self.training.over(options.clone());
        TrainPlan::new(config, out, resume)
    }
}

/// The trainer's plan, from the arguments that follow `salad train`. Exits if they cannot be parsed.
///
/// Python's `saladsim.train` gives its keywords as JSON instead: `--keywords JSON`, and then `--resume` if it resumes.
pub fn train_plan(arguments: impl IntoIterator<Item = OsString>) -> Result<TrainPlan> {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if let [flag, keywords, rest @ ..] = &arguments[..]
        && flag == "--keywords"
    {
        let mut config = from_keywords(&keywords.to_string_lossy(), None)?;
        let out = if let Some(Out::At(model)) = config.run.out.take() { Some(model) } else { None };
        return TrainPlan::new(config, out, rest == ["--resume"]);
    }
    match Cli::parse_from(["salad".into(), "train".into()].into_iter().chain(arguments)).command {
        Subcommands::Train(arguments) => arguments.plan(),
        _ => Err(Error::failure("the arguments are not those of salad train")),
    }
}

/// Checks the arguments, and hands them to the trainer: the one beside this program, or else on the `PATH`.
pub(super) fn start_trainer(parsed: TrainArgs, arguments: &[OsString]) -> Result<u8> {
    parsed.plan()?;
    let beside = std::env::current_exe().ok().and_then(|own| which::which(own.with_file_name(TRAINER)).ok());
    let trainer = beside
        .or_else(|| which::which(TRAINER).ok())
        .ok_or_else(|| Error::failure(include_str!("help/no_trainer.txt").trim_end()))?;
    let mut process = Process::new(&trainer);
    process.args(arguments);
    // Becoming the trainer leaves one process to stop, so that a kill never leaves it running.
    #[cfg(unix)]
    let status: std::io::Result<std::process::ExitStatus> = Err(std::os::unix::process::CommandExt::exec(&mut process));
    #[cfg(not(unix))]
    let status = {
        // Ctrl-C reaches both programs. This one must outlive it, to wait while the trainer saves its work.
        super::Stop::listen();
        process.status()
    };
    let status = status.map_err(|cause| Error::failed(cause).within(format!("cannot start {}", trainer.display())))?;
    Ok(status.code().map_or(1, |code| code as u8))
}
