//! The steps of planning that are the same for every game. A *cell* is one setting of a run: a tournament has one, and
//! a sweep has one for each combination of its varied values.

use itertools::Itertools;
use salad_base::text::{counted, grouped};
use salad_base::{DECK, Result, fresh_seed, require};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;
use salad_play::games::Facts;
use salad_play::spec::with_option;
use salad_stats::duel::Duel;
use salad_tables::profiles::{self, KnowledgeSource};

use super::assets::AssetCache;
use super::checks::check_flags;
use super::resolved::{KeptNotices, Resolved};
use super::schedule::Schedule;
use super::{Outline, notices};
use crate::config::grid::{self, Axis, MAX_CELLS, Variant};
use crate::config::ladder::Ladder;
use crate::config::{Command, Config, Figures};

const DEFAULT_GAMES: u64 = 10_000;

/// The players that a solo run shows after the newcomer, when the user names neither agents nor knowledge.
const BETTER_PLAYERS: [&str; 4] =
    ["heuristic", "heuristic:knowledge=casual", "heuristic:knowledge=keen", "heuristic:knowledge=expert"];

/// A run that is being planned.
pub(super) struct Draft {
    facts: &'static Facts,
    /// The user's config, with the agents and the seed filled in.
    pub(super) config: Config,
    pub(super) seed: u64,
    duel: Option<Duel>,
    pub(super) assets: AssetCache,
    /// The notices about the setting, which the run keeps.
    pub(super) notices: Vec<String>,
    /// The notices that matter only now.
    pub(super) passing: Vec<String>,
}

impl Draft {
    pub(super) fn new(facts: &'static Facts, assets: AssetCache, mut config: Config) -> Result<Self> {
        check_flags(facts, &config)?;
        if config.command() == Command::Solo && config.lineup.agents.is_empty() && config.setting.knowledge.is_empty() {
            config = config.agents([facts.usual_agent].into_iter().chain(BETTER_PLAYERS));
            config.setting.knowledge.push(KnowledgeSource::default());
        }
        if config.lineup.agents.is_empty() {
            config.lineup.agents.push(facts.usual_agent.to_owned());
        }
        let seed = config.run.seed.map_or_else(fresh_seed, Ok)?;
        let mut passing = Vec::new();
        if config.run.seed.is_none() && config.run.shard.is_some_and(|shard| shard.parts > 1) {
            passing.push(format!("the other shards must have the same seed: give them --seed {seed}"));
        }
        let mut duel = None;
        if config.command() == Command::Compare {
            duel = Some(facts.duel(config.run.metric, config.run.margin)?);
            if let [first, second] = &mut config.lineup.agents[..]
                && first == second
            {
                *second = with_option(second, "label", "its twin")?;
            }
        }
        Ok(Self { facts, config: config.seed(seed), seed, duel, assets, notices: Vec::new(), passing })
    }

    /// The cells of `salad solo`: each level of knowledge with each nutrient. `agents` has each agent's label, and
    /// whether the agent has knowledge of its own.
    pub(super) fn solo_variants(&mut self, agents: &[(&str, bool)]) -> Result<Vec<Variant>> {
        let setting = &mut self.config.setting;
        let levels = Knowledge::LEVELS.iter().copied().filter(|_| agents.iter().any(|(_, has_own)| !has_own));
        let usual = [Knowledge::default()].into_iter().chain(levels).map(KnowledgeSource::BuiltIn).collect_vec();
        setting.knowledge = given_or(&setting.knowledge, &usual);
        setting.nutrients = given_or(&setting.nutrients, NutrientRule::ALL);
        if let Some((label, _)) = agents.iter().find(|(_, has_own)| *has_own && setting.knowledge.len() > 1) {
            self.notices.push(format!("{label} has its own knowledge, so it plays the same games at every level"));
        }
        let count = setting.knowledge.len().saturating_mul(setting.nutrients.len());
        require!(count <= MAX_CELLS, "the run has {count} cells, and the limit is {MAX_CELLS}");
        let config = &self.config;
        let cells = itertools::iproduct!(&config.setting.knowledge, &config.setting.nutrients);
        let configs = cells.map(|(level, &nutrient)| config.clone().sources([level.clone()]).nutrients([nutrient]));
        Ok(configs.map(|config| Variant { set: Vec::new(), config }).collect())
    }

    /// Each deck of the run, with its path in the run's folder.
    fn decks(&mut self) -> Result<Vec<(String, Deck)>> {
        let Self { config, assets, .. } = self;
        let Some(axis) = config.run.vary.iter().find(|axis| axis.key == "deck") else {
            return Ok(if self.facts.has_food { vec![(DECK.to_owned(), assets.deck(config)?.0)] } else { Vec::new() });
        };
        let read = |path: &String| Ok((grid::saved_deck(path), assets.deck(&config.clone().set("deck", path)?)?.0));
        axis.values.iter().map(read).collect()
    }

    /// Completes the plan, given the `rules` before any is varied, and who sits where in each cell.
    pub(super) fn into_outline(mut self, mut rules: toml::Table, schedules: &[&Schedule]) -> Result<Outline> {
        let decks = self.decks()?;
        let Self { facts, config, seed, duel, assets, mut notices, mut passing } = self;
        let mut about_size = Vec::new();
        let (deals, games) = size(&config, schedules, &mut about_size);
        let versions = assets.versions();
        let stored = config.stored.versions.iter().filter(|_| !config.stored.is_played);
        let changes = stored.flat_map(|stored| stored.changes(&versions));
        notices.extend(changes.map(|change| change + ", so the games will differ"));

        rules.remove("nutrient");
        let has_one_deck = facts.has_food && !config.varies("deck");
        let is_own_deck = has_one_deck && decks.iter().any(|(_, deck)| *deck != Deck::default());
        let command = config.command();
        let is_measured_sweep = command == Command::Sweep && config.run.figures != Some(Figures::None);
        let ladder = if is_measured_sweep { Ladder::named_or_usual(facts, &config) } else { config.run.ladder };
        let second_player = is_measured_sweep && config.has_second_player();
        let Config { setting, lineup, run, .. } = config;
        let knowledge = given_or(&setting.knowledge, &[KnowledgeSource::default()]);
        let nutrients = given_or(&setting.nutrients, &[NutrientRule::Choose]);
        let deck_name = setting.deck.name.clone().or(setting.deck.path.as_deref().map(profiles::name_of));
        let options = Resolved {
            command,
            game: facts.name,
            players: setting.seats().unwrap_or(facts.usual_players),
            games,
            seed,
            shard: run.shard,
            threads: notices::threads(run.threads, &mut passing),
            deck: has_one_deck.then_some(DECK),
            deck_name: deck_name.filter(|_| is_own_deck),
            knowledge: knowledge.iter().filter(|_| facts.has_food).map(KnowledgeSource::saved).collect(),
            nutrient: if facts.has_nutrient { nutrients } else { Vec::new() },
            vary: run.vary.iter().map(Axis::saved).collect(),
            no_csv: run.no_csv,
            figures: matches!(command, Command::Tournament | Command::Sweep).then(|| run.figures.unwrap_or_default()),
            ladder,
            second_player,
            duel,
            recipe: None,
            agents: lineup.agents,
            hand: setting.hands,
            rules,
            versions,
            notices: KeptNotices {
                setting: assets.notices.into_iter().chain(notices).unique().collect(),
                size: about_size,
            },
        };
        let deals = run.shard.map_or(0..deals, |shard| shard.of(deals));
        let games = schedules.iter().map(|cell| cell.games_in(deals.end) - cell.games_in(deals.start)).sum();
        let profiles = assets.profiles.into_values().filter(|own| !profiles::is_people(own.knowledge())).collect();
        let notices = [options.notices.all(), passing].concat();
        Ok(Outline { options, decks, profiles, deals, games, notices })
    }
}

/// How many deals every cell plays, and the count of games that asks for exactly that many. A deal is played once for
/// each *rotation* of the agents round the table.
fn size(config: &Config, schedules: &[&Schedule], notices: &mut Vec<String>) -> (u64, u64) {
    let asked = config.run.games.unwrap_or(DEFAULT_GAMES);
    // These commands count the games of each agent apart, so their count is one of deals.
    if matches!(config.command(), Command::Solo | Command::Train | Command::Playtest) {
        return (asked, asked);
    }
    let deals = schedules.iter().map(|cell| cell.deals_for(asked)).max().unwrap_or(0);
    let (fewest, most) = schedules.iter().map(|cell| cell.games_in(deals)).minmax().into_option().unwrap_or_default();
    if most > fewest {
        let [fewest, most] = [fewest, most].map(grouped);
        let deals = counted(deals, "deal");
        notices.push(format!("every cell plays the same {deals}, which makes {fewest} to {most} games"));
    } else if most != asked {
        notices.push(format!("playing {} games, not {}, to finish the last rotation", grouped(most), grouped(asked)));
    }
    if let Some(cycle) = schedules.iter().map(|cell| cell.cycle()).max().filter(|&cycle| deals < cycle) {
        let [deals, cycle] = [deals, cycle].map(grouped);
        notices.push(format!("only {deals} of the {cycle} possible tables will meet; play more games for all"));
    }
    (deals, fewest)
}

fn given_or<T: Clone>(given: &[T], default: &[T]) -> Vec<T> {
    if given.is_empty() { default } else { given }.to_vec()
}
