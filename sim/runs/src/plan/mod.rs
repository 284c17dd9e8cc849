//! A run with every option settled and checked.

mod assets;
pub mod cell;
mod checks;
pub mod description;
pub mod entrant;
pub mod env_spec;
mod notices;
pub mod resolved;
mod schedule;

use std::ops::Range;

use itertools::Itertools;
use salad_base::text::{counted, grouped};
use salad_base::toml::to_table;
use salad_base::{DECK, Result, fresh_seed, require};
use salad_engine::food::{Deck, Knowledge, Profile};
use salad_engine::solo::NutrientRule;
use salad_play::games::SimGame;
use salad_play::spec::with_option;
use salad_tables::profiles::{self, Source};

use self::assets::AssetCache;
use self::cell::Cell;
use self::checks::{check_flags, check_game};
use self::entrant::entrants_of;
use self::resolved::{KeptNotices, Resolved};
use self::schedule::MAX_TABLES;
use crate::config::grid::{self, Axis, MAX_CELLS, Variant};
use crate::config::versions::Versions;
use crate::config::{Command, Config};
use crate::migrate;

const DEFAULT_GAMES: u64 = 10_000;

/// The players that a solo run shows after the newcomer, when the user names neither agents nor knowledge.
const BETTER_PLAYERS: [&str; 4] =
    ["heuristic", "heuristic:knowledge=casual", "heuristic:knowledge=keen", "heuristic:knowledge=expert"];

/// Everything but the cells, which is the same for any game.
pub struct Outline {
    pub options: Resolved,
    /// Each with its path in the run's folder.
    pub decks: Vec<(String, Deck)>,
    /// Those that came from files.
    pub profiles: Vec<Profile>,
    /// The whole run's, or its shard's.
    pub deals: Range<u64>,
    /// In all cells together.
    pub games: u64,
    /// All that the user is told before the run starts. `options` has the notices that the run keeps.
    pub notices: Vec<String>,
}

impl Outline {
    /// Takes in what the same run with other agents depends on.
    pub fn extend(&mut self, other: Self) {
        let add = |own: &mut Vec<String>, more: &[String]| *own = own.iter().chain(more).unique().cloned().collect();
        add(&mut self.notices, &other.notices);
        add(&mut self.options.notices.setting, &other.options.notices.setting);
        self.extend_quietly(other);
    }

    /// The same without its notices, for a setting that may never be played.
    pub fn extend_quietly(&mut self, other: Self) {
        self.options.versions.extend(other.options.versions);
        let profiles = self.profiles.drain(..).chain(other.profiles);
        self.profiles = profiles.unique_by(|profile| profile.knowledge().to_string()).collect();
    }

    /// What the run's folder keeps beside its options: each path, and its content.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let decks = self.decks.iter().map(|(path, deck)| (path.clone(), salad_tables::decks::to_csv(deck)));
        let profile = |profile: &Profile| {
            (profiles::saved_path(&profile.knowledge().to_string()), profiles::to_toml(profile).into_bytes())
        };
        decks.chain(self.profiles.iter().map(profile)).collect()
    }
}

pub fn plan<G: SimGame>(config: &Config) -> Result<(Outline, Vec<Cell<G>>)> {
    check_flags::<G>(config)?;
    let mut config = config.clone();
    let mut assets = AssetCache::<G>::new();
    migrate::allow_stored_models(&mut config);
    // The notices about the setting, which the run keeps, and those that matter only now.
    let mut notices = Vec::new();
    let mut passing = Vec::new();
    let drawn = config.seed.is_none();
    if config.command == Command::Solo && config.agents.is_empty() && config.knowledge.is_empty() {
        config = config.agents([G::FACTS.usual_agent].into_iter().chain(BETTER_PLAYERS)).sources([Source::default()]);
    }
    let seed = settle::<G>(&mut config)?;
    if drawn && config.shard.is_some_and(|shard| shard.parts > 1) {
        passing.push(format!("the other shards must have the same seed: give them --seed {seed}"));
    }
    let compares = config.command == Command::Compare;
    let duel = compares.then(|| G::FACTS.duel(config.metric, config.margin)).transpose()?;
    if compares
        && let [first, second] = &mut config.agents[..]
        && first == second
    {
        *second = with_option(second, "label", "its twin")?;
    }
    let variants = match config.command {
        Command::Solo => solo_variants::<G>(&mut config, &mut assets, &mut notices)?,
        _ => grid::variants(&config)?,
    };
    let mut tables = 0;
    let cells = variants.iter().map(|variant| {
        check_game::<G>(&variant.config)?;
        let cell = Cell::new(variant, seed, &mut assets, &mut notices)?;
        tables += cell.schedule.cycle();
        require!(
            tables <= MAX_TABLES,
            "the cells make over {} tables of agents, which is the limit",
            grouped(MAX_TABLES)
        );
        Ok(cell)
    });
    let cells: Vec<Cell<G>> = cells.collect::<Result<_>>()?;
    notices.extend(notices::decimal_commas(&variants).chain(notices::idle_talk_options(&variants, &cells)));
    passing.extend(notices::restarted_bots(&cells));
    let mut about_size = Vec::new();
    let (deals, games) = size(&config, &cells, &mut about_size);

    let entrants = cells.iter().flat_map(|cell| &cell.entrants);
    let agents = entrants.filter_map(|entrant| Some((entrant.label.clone(), entrant.version?))).collect();
    let hashes = assets.profiles.iter().map(|(name, profile)| (name.clone(), profiles::hash(profile))).collect();
    let versions = Versions { engine: salad_engine::VERSION, agents, models: assets.marks.clone(), profiles: hashes };
    let changes = config.saved_versions.iter().filter(|_| !config.played).flat_map(|saved| saved.changes(&versions));
    notices.extend(changes.map(|change| change + ", so the games will differ"));

    let mut decks = Vec::new();
    match config.vary.iter().find(|axis| axis.key == "deck") {
        Some(axis) => {
            for path in &axis.values {
                decks.push((grid::saved_deck(path), assets.deck(&config.clone().set("deck", path)?)?.0));
            }
        }
        None if G::FACTS.has_food => decks.push((DECK.to_owned(), assets.deck(&config)?.0)),
        None => {}
    }
    let mut rules = to_table(&config.rules.of::<G>()?);
    rules.remove("nutrient");
    let knowledge = given_or(&config.knowledge, &[Source::default()]);
    let is_own_deck = !config.varies("deck") && decks.iter().any(|(_, deck)| *deck != Deck::default());
    let deck_name = config.deck_name.clone().or(config.deck.as_deref().map(profiles::name_of)).filter(|_| is_own_deck);
    let options = Resolved {
        command: config.command,
        game: G::NAME,
        players: config.seats().unwrap_or(G::FACTS.usual_players),
        games,
        seed,
        shard: config.shard,
        threads: notices::threads(config.threads, &mut passing),
        deck: (G::FACTS.has_food && !config.varies("deck")).then_some(DECK),
        deck_name,
        knowledge: if G::FACTS.has_food { knowledge.iter().map(Source::saved).collect() } else { Vec::new() },
        nutrient: if G::FACTS.has_nutrient { given_or(&config.nutrients, &[NutrientRule::Choose]) } else { Vec::new() },
        vary: config.vary.iter().map(Axis::saved).collect(),
        no_csv: config.no_csv,
        figures: matches!(config.command, Command::Tournament | Command::Sweep)
            .then(|| config.figures.unwrap_or_default()),
        ladder: config.ladder,
        duel,
        recipe: None,
        agents: config.agents,
        hand: config.hands,
        rules,
        versions,
        notices: KeptNotices {
            setting: assets.notices.into_iter().chain(notices).unique().collect(),
            size: about_size,
        },
    };
    let deals = config.shard.map_or(0..deals, |shard| shard.of(deals));
    let games = cells.iter().map(|cell| cell.schedule.games_in(deals.end) - cell.schedule.games_in(deals.start)).sum();
    let profiles = assets.profiles.into_values().filter(|profile| !profiles::is_people(profile.knowledge())).collect();
    let notices = [options.notices.all(), passing].concat();
    Ok((Outline { options, decks, profiles, deals, games, notices }, cells))
}

/// The game and the agents of a config, for one game outside any run. Also gives the seed and the notices.
pub fn one_cell<G: SimGame>(config: &Config) -> Result<(Cell<G>, u64, Vec<String>)> {
    let mut config = Config { command: Command::Tournament, metric: None, margin: None, ..config.clone() };
    check_flags::<G>(&config).and(check_game::<G>(&config))?;
    let mut assets = AssetCache::new();
    let mut notices = Vec::new();
    let seed = settle::<G>(&mut config)?;
    let cell = Cell::new(&Variant { set: Vec::new(), config }, seed, &mut assets, &mut notices)?;
    Ok((cell, seed, assets.notices.into_iter().chain(notices).unique().collect()))
}

/// Fills in the agents and the seed, if the user left them out. Returns the seed.
fn settle<G: SimGame>(config: &mut Config) -> Result<u64> {
    if config.agents.is_empty() {
        config.agents.push(G::FACTS.usual_agent.to_owned());
    }
    let seed = config.seed.map_or_else(fresh_seed, Ok)?;
    config.seed = Some(seed);
    Ok(seed)
}

/// The cells of the `solo` command. Fills in its lists.
fn solo_variants<G: SimGame>(
    config: &mut Config,
    assets: &mut AssetCache<G>,
    notices: &mut Vec<String>,
) -> Result<Vec<Variant>> {
    let (entrants, _) = entrants_of::<G>(config, assets)?;
    if entrants.iter().any(|entrant| entrant.knowledge.is_none()) {
        let usual = [Knowledge::default()].into_iter().chain(Knowledge::LEVELS.iter().copied());
        config.knowledge = given_or(&config.knowledge, &usual.map(Source::BuiltIn).collect_vec());
    }
    config.knowledge = given_or(&config.knowledge, &[Source::default()]);
    config.nutrients = given_or(&config.nutrients, NutrientRule::ALL);
    if let Some(fixed) = entrants.iter().find(|entrant| config.knowledge.len() > 1 && entrant.knowledge.is_some()) {
        notices.push(format!("{} has its own knowledge, so it plays the same games at every level", fixed.label));
    }
    let count = config.knowledge.len().saturating_mul(config.nutrients.len());
    require!(count <= MAX_CELLS, "the run has {count} cells, and the limit is {MAX_CELLS}");
    let settings = itertools::iproduct!(&config.knowledge, &config.nutrients);
    let configs = settings.map(|(level, &nutrient)| config.clone().sources([level.clone()]).nutrients([nutrient]));
    Ok(configs.map(|config| Variant { set: Vec::new(), config }).collect())
}

/// How many deals every cell plays, and the count of games that asks for exactly those.
fn size<G: SimGame>(config: &Config, cells: &[Cell<G>], notices: &mut Vec<String>) -> (u64, u64) {
    let asked = config.games.unwrap_or(DEFAULT_GAMES);
    // These count games for each line of their results, and so for each agent.
    if matches!(config.command, Command::Solo | Command::Train | Command::Playtest) {
        return (asked, asked);
    }
    let deals = cells.iter().map(|cell| cell.schedule.deals_for(asked)).max().unwrap_or(0);
    let games = cells.iter().map(|cell| cell.schedule.games_in(deals));
    let (fewest, most) = games.minmax().into_option().unwrap_or_default();
    if most > fewest {
        let [fewest, most] = [fewest, most].map(grouped);
        notices.push(format!(
            "every cell plays the same {}, which makes {fewest} to {most} games",
            counted(deals, "deal")
        ));
    } else if most != asked {
        notices.push(format!("playing {} games, not {}, to finish the last rotation", grouped(most), grouped(asked)));
    }
    if let Some(cycle) = cells.iter().map(|cell| cell.schedule.cycle()).max().filter(|&cycle| deals < cycle) {
        let [deals, cycle] = [deals, cycle].map(grouped);
        notices.push(format!("only {deals} of the {cycle} possible tables will meet; play more games for all"));
    }
    (deals, fewest)
}

fn given_or<T: Clone>(given: &[T], default: &[T]) -> Vec<T> {
    if given.is_empty() { default } else { given }.to_vec()
}
