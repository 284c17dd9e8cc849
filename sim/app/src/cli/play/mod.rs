//! `salad play`: a person plays one game in the terminal. With `--out`, the game is saved as a playtest, which is a run
//! with people in it.

mod terminal;

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use salad_base::text::shell_line;
use salad_base::{Result, require};
use salad_engine::{Deal, Seat};
use salad_play::games::narration::counted;
use salad_play::games::{SimGame, for_game};
use salad_play::roster::parse_handicap;
use salad_play::session::judge::Judge;
use salad_runs::config::Config;
use salad_runs::migrate;
use salad_runs::plan::one_cell;
use salad_runs::run::playtest::Playtest;
use salad_runs::run::playtest::seating::{self, Sitter};
use salad_runs::store::OPTIONS;

use self::terminal::{Occasion, Terminal};
use super::flags::{self, CoachFlags, GAME, OUTPUT, RUN, RuleFlags, TableFlags, game_and_agents, given};
use super::{Stop, note, screen, tell};

#[derive(Debug, Args)]
pub(super) struct PlayArgs {
    /// The game (tricks, master or solo), then the agents from your left; the last fills the seats that remain. In
    /// solo, they play the same deal after you [default: heuristic in tricks, else naive]
    #[arg(value_name = "GAME AGENT")]
    words: Vec<String>,

    /// Your seat, from 0
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = GAME, allow_negative_numbers = true)]
    seat: usize,

    /// In tricks, points that your total starts from, as in -100; the lowest total wins. An agent takes the option
    /// handicap=POINTS
    #[arg(long, value_name = "POINTS", value_parser = parse_handicap, help_heading = GAME, allow_negative_numbers = true)]
    handicap: Option<i32>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    rules: RuleFlags,

    /// The same seed deals the same game: deal 0 of a run with that seed [default: a fresh one, printed]
    #[arg(long, value_name = "S", help_heading = RUN, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Let exec agents that come from a config file start their programs
    #[arg(long, help_heading = RUN)]
    allow_exec: bool,

    #[command(flatten)]
    coach: CoachFlags,

    /// Save each move in this folder, as a run. The same command then goes on with the game, or deals the next
    #[arg(long, value_name = "DIR", help_heading = OUTPUT)]
    out: Option<PathBuf>,

    /// Your name in that run [default: person]
    #[arg(long, value_name = "NAME", requires = "out", help_heading = OUTPUT)]
    name: Option<String>,
}

pub(super) fn play(asked: PlayArgs) -> Result<u8> {
    let mut config = game_and_agents(asked.rules.config()?, asked.words);
    config = given(asked.table.apply(config), asked.seed, Config::seed);
    config.lineup.allow_exec = asked.allow_exec;
    let saved = asked.out.as_deref().map(|out| (out, asked.name.as_deref().unwrap_or("person")));
    for_game!(config.game_name(), G => play_as::<G>(&config, asked.seat, asked.handicap, &asked.coach, saved))
}

/// `saved` is the folder for the moves, and the name of the person.
fn play_as<G: SimGame>(
    config: &Config,
    seat: usize,
    handicap: Option<i32>,
    coach: &CoachFlags,
    saved: Option<(&Path, &str)>,
) -> Result<u8> {
    require!(
        config.setting.knowledge.len() <= 1 && config.setting.nutrients.len() <= 1 && config.run.vary.is_empty(),
        "one game has one setting. An agent may have its own knowledge, as in mc:knowledge=keen"
    );
    let stored = saved.filter(|(out, _)| out.join(OPTIONS).exists()).map(|(out, _)| Config::of_run(out)).transpose()?;
    let mut config = config.clone();
    let stand_in = stored.as_ref().and_then(|stored| migrate::playtest(&mut config, stored));
    let handicap = handicap.or_else(|| seating::handicap_in(stored.as_ref()?, seat));
    let (mut cell, seed, notices) = one_cell::<G>(&config)?;
    if let Some(points) = handicap {
        cell.game = cell.game.with_handicap(points)?;
    }
    let players = cell.game.players();
    let listed = cell.listed.len();
    require!(seat < players, "--seat {seat} is not at the table, whose last seat is {}", players - 1);
    require!(
        players == 1 || listed < players,
        "{listed} agents are listed, but a table of {players} has {} beside yours",
        counted(players - 1, "seat")
    );
    let judge = coach.judge(&cell.game)?;
    note(notices);
    Stop::at_once();
    // The agents sit from the person's left, and the last fills the seats that remain.
    let place = |other: Seat| Some(other.after(Seat::new(seat), players).checked_sub(1)?.min(listed - 1));
    let Some((out, name)) = saved else {
        let entrants = Seat::all(players).map(|seat| Some(usize::from(cell.listed[place(seat)?]))).collect_vec();
        let knowledge = entrants.iter().map(|own| own.map_or(cell.level, |entrant| cell.knowledge[entrant]));
        let mut start = cell.game.start(Deal::new(seed, 0), &knowledge.collect_vec());
        for (seat, entrant) in Seat::all(players).zip(&entrants) {
            let points = entrant.map_or(handicap, |entrant| cell.entrants[entrant].handicap);
            cell.game.give_handicap(&mut start, seat, points.unwrap_or(0));
        }
        let session = cell.session(start, |seat| entrants[seat.index()]);
        let rivals = if players == 1 { cell.listed.iter().copied().unique().collect() } else { Vec::new() };
        let occasion = Occasion { seed, deal: 0, entrants, rivals };
        return screen::status(Terminal::new(&cell, occasion, session, judge, None).play());
    };
    let agents = flags::listed(config.lineup.agents.clone()).unwrap_or(vec![G::FACTS.usual_agent.to_owned()]);
    let person = || Sitter::Person { name: name.to_owned(), handicap };
    let sitter = |seat: Seat| place(seat).map_or_else(person, |place| Sitter::Agent(agents[place].clone()));
    let rivals = if players == 1 { agents.clone() } else { stand_in.into_iter().collect() };
    let config = seating::config::<G>(config.clone().out(out), Seat::all(players).map(sitter).collect(), rivals)?;
    play_saved::<G>(config, out, judge)
}

/// Goes on with the playtest's unfinished game, or else deals its next.
fn play_saved<G: SimGame>(config: Config, out: &Path, judge: Judge) -> Result<u8> {
    let mut playtest = match out.join(OPTIONS).exists() {
        true => Playtest::<G>::open(out, &config)?,
        false => Playtest::create(&config)?,
    };
    note(playtest.damage());
    playtest.play_stand_in()?;
    if playtest.is_finished() {
        playtest.deal_next()?;
    }
    let participants = playtest.participants.clone();
    let cell = &participants.cell;
    let players = cell.game.players();
    let deal = playtest.deal();
    let session = participants.session(deal).after(playtest.moves(deal))?;
    let occasion = Occasion {
        seed: participants.seed,
        deal: deal as u64,
        entrants: Seat::all(players).map(|seat| participants.agent(seat)).collect(),
        rivals: if players == 1 { cell.listed[1..].iter().copied().unique().collect() } else { Vec::new() },
    };
    let status = screen::status(Terminal::new(cell, occasion, session, judge, Some(&mut playtest)).play())?;
    let report = shell_line(&["salad", "report", &out.to_string_lossy()]);
    tell(&match playtest.is_finished() {
        true => format!("\nThe same command deals the next game. For the results: {report}"),
        false => "\nThe game is saved, and the same command goes on with it".to_owned(),
    });
    Ok(status)
}
