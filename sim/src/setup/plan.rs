//! A run with every option settled and checked.

use salad_agents::Sight;
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;

use super::config::{Command, Config, Versions};
use super::entrant::{Entrant, roster};
use super::file::Resolved;
use super::schedule::Schedule;
use crate::Error;
use crate::bots::request::Spoken;
use crate::error::{Result, require};
use crate::games::{Played, Setting};
use crate::text::grouped;

const DEFAULT_GAMES: u64 = 10_000;
const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_THREADS: usize = 1024;
const MAX_CELLS: usize = 1000;

/// One setting of a run: a game, and who plays it.
pub(crate) struct Cell<G: Played> {
    pub(crate) game: G,
    pub(crate) entrants: Vec<Entrant<G>>,
    /// By entrant.
    pub(crate) knowledge: Vec<Knowledge>,
    pub(crate) sights: Vec<Sight>,
    pub(crate) schedule: Schedule,
}

/// Everything but the cells, which is the same for any game.
pub(crate) struct Outline {
    pub(crate) options: Resolved,
    pub(crate) deck: Option<Deck>,
    pub(crate) deals: u64,
    /// In all cells together.
    pub(crate) games: u64,
    pub(crate) notices: Vec<String>,
}

pub(crate) fn plan<G: Spoken>(config: &Config) -> Result<(Outline, Vec<Cell<G>>)> {
    check_flags::<G>(config)?;
    let grid = config.command == Command::Solo;
    let players = config.players.unwrap_or(G::USUAL_PLAYERS);
    let seed = config.seed.map_or_else(fresh_seed, Ok)?;
    let agents = if config.agents.is_empty() { vec!["heuristic".to_owned()] } else { config.agents.clone() };
    let (entrants, list) = roster::<G>(&agents, config)?;
    let rules: G::Rules = config.rules.apply(if G::HAS_FOOD { &["deck"] } else { &[] })?;
    let deck = G::HAS_FOOD
        .then(|| config.deck.as_deref().map_or_else(|| Ok(Deck::default()), super::deck::read))
        .transpose()?;

    let all_levels = grid && entrants.iter().any(|entrant| entrant.knowledge.is_none());
    let knowledge =
        given_or(&config.knowledge, if all_levels { Knowledge::LEVELS.to_vec() } else { vec![Knowledge::default()] });
    let nutrients =
        given_or(&config.nutrients, if grid { NutrientRule::ALL.to_vec() } else { vec![NutrientRule::Choose] });
    let count = knowledge.len().saturating_mul(nutrients.len());
    require!(count <= MAX_CELLS, "the run has {count} cells, and the limit is {MAX_CELLS}");

    let mut cells = Vec::new();
    for (&level, &nutrient) in itertools::iproduct!(&knowledge, &nutrients) {
        let setting = Setting { players, hands: &config.hands, deck: deck.as_ref(), nutrient };
        let game = G::set_up(&rules, &setting).map_err(|error| config.rules.blame(error))?;
        cells.push(Cell {
            knowledge: entrants.iter().map(|entrant| entrant.knowledge.unwrap_or(level)).collect(),
            sights: entrants.iter().map(|entrant| (entrant.build)(&game).sight()).collect(),
            schedule: Schedule::new(&list, players, seed)?,
            entrants: entrants.clone(),
            game,
        });
    }

    let mut notices = G::notices(&rules);
    let (asked, schedule) = (config.games.unwrap_or(DEFAULT_GAMES), &cells[0].schedule);
    // The `solo` command counts games for each line of its results, and so for each agent.
    let deals = if grid { asked } else { schedule.deals_for(asked) };
    let games = if grid { asked } else { schedule.games_in(deals) };
    if games != asked {
        notices.push(format!("playing {} games, not {}, to finish the last rotation", grouped(games), grouped(asked)));
    }
    if deals < schedule.cycle() {
        notices.push(format!(
            "only {} of the {} possible tables will meet; play more games for all",
            grouped(deals),
            grouped(schedule.cycle())
        ));
    }
    if !G::HAS_FOOD && entrants.iter().any(|entrant| entrant.knowledge.is_some()) {
        notices.push(format!("knowledge changes nothing in {}", G::NAME));
    }
    if let Some(fixed) = entrants.iter().find(|entrant| knowledge.len() > 1 && entrant.knowledge.is_some()) {
        notices.push(format!("{} has its own knowledge, so it plays the same games at every level", fixed.label));
    }
    let versions = entrants.iter().filter_map(|entrant| Some((entrant.label.clone(), entrant.version?))).collect();
    let versions = Versions { engine: salad_engine::VERSION, agents: versions };
    notices.extend(config.saved_versions.iter().flat_map(|saved| changes(saved, &versions)));

    let mut rules = super::rules::to_table(&rules);
    rules.remove("nutrient");
    let options = Resolved {
        command: config.command,
        game: G::NAME,
        agents,
        players,
        games,
        seed,
        threads: config.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)),
        hand: config.hands.clone(),
        deck: G::HAS_FOOD.then_some(crate::folder::DECK),
        knowledge: if G::HAS_FOOD { knowledge } else { Vec::new() },
        nutrient: if G::NAME == "solo" { nutrients } else { Vec::new() },
        no_csv: config.no_csv,
        rules,
        versions,
    };
    let games = cells.iter().map(|cell| cell.schedule.games_in(deals)).sum();
    Ok((Outline { options, deck, deals, games, notices }, cells))
}

/// Refuses flags that are out of range, or that would do nothing in this game.
fn check_flags<G: Played>(config: &Config) -> Result<()> {
    let game = G::NAME;
    require!(
        config.games.is_none_or(|games| (1..=MAX_GAMES).contains(&games)),
        "--games must be from 1 to {}",
        grouped(MAX_GAMES)
    );
    require!(
        config.threads.is_none_or(|threads| (1..=MAX_THREADS).contains(&threads)),
        "--threads must be from 1 to {MAX_THREADS}"
    );
    require!(game == "tricks" || config.hands.is_empty(), "--hand is for tricks, not {game}");
    require!(game == "solo" || config.nutrients.is_empty(), "nutrient is a rule of solo, not of {game}");
    require!(G::HAS_FOOD || config.deck.is_none(), "--deck is for master and solo, not {game}");
    require!(G::HAS_FOOD || config.knowledge.is_empty(), "--knowledge is for master and solo, not {game}");
    match config.command {
        Command::Solo => {
            require!(game == "solo", "the solo command plays solo, but the config is for {game}");
        }
        Command::Tournament => {
            require!(
                config.knowledge.len() <= 1 && config.nutrients.len() <= 1,
                "a tournament plays one knowledge level and one nutrient. Give each agent its own level, as in \
                 heuristic:knowledge=keen, or use `salad solo`, which takes lists"
            );
        }
    }
    Ok(())
}

fn given_or<T: Clone>(given: &[T], default: Vec<T>) -> Vec<T> {
    if given.is_empty() { default } else { given.to_vec() }
}

/// Below 2^53, so that it survives JSON readers and spreadsheets that hold numbers as floats.
fn fresh_seed() -> Result<u64> {
    Ok(getrandom::u64().map_err(|cause| Error::failure(format!("cannot draw a seed ({cause}); give --seed")))? >> 11)
}

/// What would now play differently from a saved run.
fn changes(saved: &Versions, now: &Versions) -> Vec<String> {
    let agents = saved.agents.iter().filter_map(|(label, &then)| Some((label.as_str(), then, *now.agents.get(label)?)));
    let changed =
        [("the engine", saved.engine, now.engine)].into_iter().chain(agents).filter(|(_, then, now)| then != now);
    changed
        .map(|(what, then, now)| format!("{what} was at version {then} and is now at {now}, so the games will differ"))
        .collect()
}
