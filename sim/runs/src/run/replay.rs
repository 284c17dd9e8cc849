//! Finds one game of a stored run again: in the run's move log, or else by playing the game once more.

use std::ops::Range;
use std::path::{Path, PathBuf};

use salad_agents::internal::compiled_once;
use salad_agents::{Agent, AgentError, Random, Sight, Table, Turn};
use salad_base::text::grouped;
use salad_base::{Error, ErrorKind, Result, Subject, require};
use salad_engine::food::{Deck, Knowledge, Nutrient};
use salad_engine::{Deal, Game, Move, Seat};
use salad_play::games::SimGame;
use salad_play::roster;
use salad_play::spec::Spec;
use salad_stats::outcome::Outcome;
use serde_json::Value;

use super::playtest::{self, seating::Participants};
use crate::config::{Command, Config};
use crate::executor::cells::{Cells, check_plain};
use crate::executor::rows::{self, Rows};
use crate::executor::worker::log_line;
use crate::plan::cell::Cell;
use crate::plan::{Outline, plan};
use crate::store::checkpoint::Checkpoint;
use crate::store::lines::{first_line, lines_of_game};
use crate::store::{self, Folder, GAMES, OPTIONS, fingerprint};

/// One game of a stored run, with every move.
#[derive(Clone, Debug)]
pub struct Replay<G: Game> {
    game: G,
    start: G::State,
    moves: Vec<Move>,
    agents: Vec<String>,
    notices: Vec<String>,
    #[doc(hidden)]
    pub about: AboutGame,
}

/// What `salad replay` shows of a game beside its moves.
#[derive(Clone, Debug)]
pub struct AboutGame {
    /// The number of the game's deal.
    pub deal: u64,
    /// What each seat knows about food.
    pub knowledge: Vec<Knowledge>,
    /// The rules that are not the defaults, and any other varied keys.
    pub setting: Vec<(String, toml::Value)>,
    /// The game as a line of the move log, whether or not the run kept one.
    pub line: Value,
}

impl<G: Game> Replay<G> {
    /// Finds game `number` in the run's log, or else plays it once more, and checks it against `games.csv`.
    ///
    /// `config` is [`Config::of_run`], with whatever its agents need. If it names a [`log`](Config::log), that log is
    /// read instead of the one that the run remembers.
    ///
    /// # Errors
    ///
    /// If the run is of another game, lacks this one, has been changed, or has an agent that now plays differently.
    pub fn open(run: impl AsRef<Path>, config: &Config, number: u64) -> Result<Self, Error> {
        let run = run.as_ref();
        let found = match config.game_name() == Some(G::NAME) {
            true => compiled_once!(find: fn(&Path, &Config, u64) -> Result<Replay<G>>)(run, config, number),
            false => Err(Error::bad_input(format!("{} is not a run of {}", run.display(), G::NAME))),
        };
        found.map_err(|error| error.about(Subject::Run))
    }

    /// The game's rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game as it was dealt.
    pub fn start(&self) -> &G::State {
        &self.start
    }

    /// Every move from the start, including those that were the only legal one.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The label of the agent in each seat.
    pub fn agents(&self) -> &[String] {
        &self.agents
    }

    /// What the user should know, such as that the result could not be checked.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}

fn find<G: SimGame>(run: &Path, config: &Config, number: u64) -> Result<Replay<G>> {
    if config.command() == Command::Playtest {
        return in_playtest(run, config, number);
    }
    check_plain(config)?;
    let (outline, cells) = plan::<G>(&without_agents::<G>(config))?;
    let mut notices = Vec::new();
    let checkpoint = Folder::unlocked(run).checkpoint().unwrap_or_else(|error| {
        notices.push(format!("the run's checkpoint cannot be read, so nothing says where its log is ({error})"));
        None
    });
    let options = fingerprint(&store::saved_options(run)?, &outline.decks);
    let changed = format!("cannot replay {}: its {OPTIONS} or its deck has been changed since it began", run.display());
    let unchanged = checkpoint.as_ref().is_none_or(|checkpoint| checkpoint.options == options);
    require!(unchanged || outline.decks.iter().any(|(_, deck)| may_be_rounded(deck)), "{changed}");
    let mut units = cells.units(&outline.deals);
    units.end = checkpoint.as_ref().map_or(units.end, Checkpoint::next_unit);
    let (deal, cell, rotation) = locate(&cells, units, number)?;

    let logged = logged(run, config, checkpoint.as_ref(), number, &mut notices)?;
    let is_logged = logged.is_some();
    let mut agents = match &logged {
        Some((_, line)) => cells[cell].entrants.iter().map(|_| Box::new(Logged(line.clone())) as _).collect(),
        None => {
            let again = |error: Error| error.within(format!("game {number} is in no log, and cannot be played again"));
            let (now, playable) = plan::<G>(config).map_err(again)?;
            let changes = config.stored.versions.iter().flat_map(|saved| saved.changes(&now.options.versions));
            changes.take(1).try_for_each(|change| Err(again(Error::bad_input(change))))?;
            playable[cell].agents()
        }
    };

    let chosen = &cells[cell];
    let dealt = Deal::new(outline.options.seed, deal);
    let seats = chosen.schedule.seats(&chosen.schedule.order(deal, dealt), rotation);
    let start = chosen.start(dealt, &seats);
    let mut tables = [Table::new(start.clone(), &seats)];
    tables[0].record();
    let played = salad_agents::play(&chosen.game, &mut tables, &mut agents);
    let [table] = tables;
    let line = played.map(|()| log_line(chosen, dealt, number, &table));
    let line = match logged {
        Some((_, logged)) if line.as_ref().is_ok_and(|line| agrees(line, &logged)) => logged,
        Some((path, _)) => {
            return Err(Error::bad_input(format!("game {number} in {} is not a game of this run", path.display())));
        }
        None => line.map_err(|fault| chosen.failure(number, &table.state, fault))?,
    };

    let mut rows = rows::header(&cells);
    let outcome = Outcome::new(&chosen.game, &table.state);
    Rows::of(&cells)[cell].write(&mut rows, &chosen.game, [number, deal], &table, &outcome);
    let unchecked = store::games::check(&run.join(GAMES), number, &rows)?;
    if !unchanged {
        // Only the game's own record can show that a rounded deck is the run's.
        require!(unchecked.is_none() || is_logged, "{changed}");
        notices.push("the deck has been saved again with fewer digits, but this game comes out as it did".to_owned());
    }
    notices.extend(unchecked);
    let rules = changed_rules::<G>(&outline).into_iter().filter(|(key, _)| !config.varies(key));
    let setting = rules.chain(chosen.set.clone()).collect();
    let seated = seats.iter().map(|&entrant| usize::from(entrant));
    Ok(Replay {
        game: chosen.game.clone(),
        start,
        moves: table.moves().to_vec(),
        agents: seated.clone().map(|entrant| chosen.entrants[entrant].label.clone()).collect(),
        notices,
        about: AboutGame { deal, knowledge: seated.map(|entrant| chosen.knowledge[entrant]).collect(), setting, line },
    })
}

/// The preset, or else the rules that are not the defaults.
fn changed_rules<G: SimGame>(outline: &Outline) -> Vec<(String, toml::Value)> {
    let rules = &outline.options.rules;
    let changed = G::FACTS.house_rules(rules).into_iter().map(|(key, value)| (key.clone(), value.clone()));
    G::FACTS.preset_of(rules).map_or_else(|| changed.collect(), |name| vec![("preset".to_owned(), name.into())])
}

/// Finds a game of a playtest (a run with people in it) in its file of moves. An unfinished game is not shown.
fn in_playtest<G: SimGame>(run: &Path, config: &Config, number: u64) -> Result<Replay<G>> {
    require!(config.run.log.is_none(), "a playtest has its own moves, so --log is not for it");
    let (participants, outline) = Participants::<G>::new(&without_agents::<G>(config).games(1))?;
    let Participants { cell, .. } = &participants;
    let file = playtest::read_moves(run, &outline)?;
    let game = usize::try_from(number).unwrap_or(usize::MAX);
    let table = file.games.get(game).map(|moves| participants.table(game, moves)).transpose()?;
    let table = table.filter(|table| cell.game.turn(&table.state).is_none());
    if table.is_none() {
        playtest::check_whole(run, &participants, &file)?;
    }
    let table =
        table.ok_or_else(|| Error::bad_input(format!("the playtest has no finished game {}", grouped(number))))?;
    Ok(Replay {
        game: cell.game.clone(),
        start: participants.start(game),
        moves: table.moves().to_vec(),
        agents: participants.labels(game),
        notices: Vec::new(),
        about: AboutGame {
            deal: number / 2,
            knowledge: Seat::all(cell.game.players()).map(|seat| cell.knowledge[table.agent(seat)]).collect(),
            setting: changed_rules::<G>(&outline),
            line: log_line(cell, participants.deal(game), number, &table),
        },
    })
}

/// Whether a deck has numbers of about 15 digits. A spreadsheet keeps that many, so saving it may have rounded them.
fn may_be_rounded(deck: &Deck) -> bool {
    let values = deck.foods().iter().flat_map(|food| Nutrient::ALL.iter().map(|&nutrient| food.value(nutrient)));
    values
        .map(|value| format!("{value:e}"))
        .any(|text| text.find('e').is_some_and(|digits| (14..=16).contains(&digits)))
}

/// The run's config, changed so that it can be planned without any model, outside program or agent of the user's own.
pub(super) fn without_agents<G: SimGame>(config: &Config) -> Config {
    let varied = config.run.vary.iter().filter(|axis| axis.key.starts_with("agent.")).flat_map(|axis| &axis.values);
    let names = config.lineup.agents.iter().chain(varied).filter_map(|agent| Some(Spec::parse(agent).ok()?.name));
    let own = names.filter(|name| !roster::names().contains(name));
    let played = config.clone().allow_exec().with(|config| config.stored.is_played = true);
    own.fold(played, |config, name| config.define(name, |_: &G| Random))
}

/// A game's deal, its cell (which of the run's settings it has) and its rotation (which of the deal's seatings).
/// A unit is one deal in one cell, and `units` are those that have been played.
fn locate<G: SimGame>(cells: &Vec<Cell<G>>, units: Range<u64>, number: u64) -> Result<(u64, usize, usize)> {
    let games = cells.games_before(units.start)..cells.games_before(units.end);
    require!(!games.is_empty(), "the run has played no games yet");
    let [first, last] = [games.start, games.end - 1].map(grouped);
    require!(games.contains(&number), "the run has games {first} to {last}, and no game {}", grouped(number));
    let unit = cells.unit_of(number, units);
    Ok((unit / cells.count(), (unit % cells.count()) as usize, (number - cells.games_before(unit)) as usize))
}

/// The path of the move log and the game's line in it, if the run has a log that can be read.
fn logged(
    run: &Path,
    config: &Config,
    checkpoint: Option<&Checkpoint>,
    number: u64,
    notices: &mut Vec<String>,
) -> Result<Option<(PathBuf, Value)>> {
    let read = |path: &Path| {
        let line = lines_of_game(path, 0, number).map_err(|cause| Error::cannot_read(path, cause))?;
        let line = serde_json::from_slice(&line).map_err(|cause| {
            Error::bad_input(format!("{} has no line for game {number}, as salad writes them", path.display()))
                .because(cause)
        })?;
        Ok::<_, Error>((path.to_owned(), line))
    };
    if let Some(path) = &config.run.log {
        return read(path).map(Some).map_err(|error| error.with_kind(ErrorKind::BadInput));
    }
    let Some(mark) = checkpoint.and_then(|checkpoint| checkpoint.log.as_ref()) else { return Ok(None) };
    let path = run.join(&mark.path);
    let own =
        !salad_base::files::is_device(&path) && first_line(&path).is_some_and(|line| Some(line) == mark.first_line);
    let found =
        if own { read(&path) } else { Err(Error::bad_input(format!("{} is no longer the run's log", path.display()))) };
    Ok(found.map_err(|why| notices.push(format!("{why}, so the game is played again"))).ok())
}

/// Plays every seat as a line of the log says.
struct Logged(Value);

impl<G: SimGame> Agent<G> for Logged {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            let logged = turn.true_state().and_then(|state| turn.view().game().logged_move(state, &self.0));
            *step = logged.ok_or_else(|| AgentError::new(0, "the log has no such move"))?;
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        Sight::Everything
    }
}

/// Whether a line has all that a logged one does. A later version may write more.
fn agrees(line: &Value, logged: &Value) -> bool {
    match (line, logged) {
        (Value::Object(_), Value::Object(logged)) => logged.iter().all(|(key, logged)| agrees(&line[key], logged)),
        (Value::Array(line), Value::Array(logged)) => {
            line.len() == logged.len() && line.iter().zip(logged).all(|(line, logged)| agrees(line, logged))
        }
        _ => line == logged,
    }
}
