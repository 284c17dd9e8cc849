//! Settles and checks the options of `salad check`, before anything is played or written.

use itertools::Itertools;
use salad_base::{Result, fresh_seed, require};
use salad_engine::food::Deck;
use salad_play::games::{self, Facts};
use salad_play::roster::HANDICAP;
use salad_play::spec::Spec;
use salad_runs::config::{Command, Config, grid};
use salad_runs::plan::Outline;
use salad_runs::plan::entrant::{label_of, unsuited_model};
use salad_runs::run::Run;

use crate::competence::YARDSTICK;
use crate::experiment::{Plan, self_contained};

/// The most games that a fast player plays for one question.
const GAMES: u64 = 64_000;

const MAX_PANEL: usize = 16;

pub struct CheckJob {
    pub(super) facts: &'static Facts,
    /// The number of seats at each table to check, with the config of that table.
    pub(super) tables: Vec<(usize, Config)>,
    /// The agents that are asked to play, the fastest first.
    pub(super) panel: Vec<Player>,
    pub(super) rules: toml::Table,
    pub(super) deck: Option<Deck>,
    pub(super) games: u64,
    pub(super) seed: u64,
}

#[derive(Clone)]
pub(super) struct Player {
    pub(super) label: String,
    /// The agent as it is written on the command line.
    pub(super) spec: String,
    pub(super) speed: Speed,
}

/// How fast an agent plays. This decides how many games it gets, since a budget by the clock would give one seed
/// different verdicts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Speed {
    Fast,
    Network,
    Search,
}

impl Player {
    fn new(spec: &str) -> Result<Self> {
        let parsed = Spec::parse(spec)?;
        require!(
            parsed.get(HANDICAP).is_none(),
            "check gives each agent every seat, so a handicap would favour nobody; leave it out"
        );
        let speed = match parsed.name {
            "heuristic" | "naive" | "random" => Speed::Fast,
            "learned" => Speed::Network,
            _ => Speed::Search,
        };
        Ok(Self { label: label_of(spec), spec: spec.to_owned(), speed })
    }

    /// The plan of a tournament with this player in every seat, or else why the player's model cannot play the rules.
    pub(super) fn plan(&self, config: &Config) -> Result<Result<Outline, String>> {
        let config = config.clone().with(|config| config.lineup.agents = vec![self.spec.clone()]);
        match Run::in_memory(&config) {
            Ok(run) => Ok(Ok(run.into_outline())),
            Err(error) => unsuited_model(&error).map(Err).ok_or(error),
        }
    }
}

impl CheckJob {
    pub fn new(config: &Config) -> Result<(Self, Plan)> {
        require!(config.run.figures.is_none(), "check gathers its own figures; leave `figures` out");
        require!(
            config.run.vary.iter().all(|axis| axis.key == "players"),
            "check varies only the number of players; check each set of rules by itself"
        );
        let facts = config.game_name().map_or_else(|| Err(games::no_such_game(None)), games::facts)?;
        let seed = config.run.seed.map_or_else(fresh_seed, Ok)?;
        let games = config.run.games.unwrap_or(GAMES);
        let mut base = config.clone().for_command(Command::Check)?.games(games).seed(seed);
        let mut agents = std::mem::take(&mut base.lineup.agents);
        if agents.is_empty() {
            agents = ["heuristic", YARDSTICK, "learned", facts.newcomer].map(str::to_owned).into();
        }
        require!(agents.len() <= MAX_PANEL, "{} agents are listed, and the limit is {MAX_PANEL}", agents.len());
        let mut panel: Vec<Player> = agents.iter().map(|agent| Player::new(agent)).try_collect()?;
        if let Some(label) = panel.iter().map(|player| &player.label).duplicates().next() {
            return Err(salad_base::Error::bad_input(format!("the panel has {label} twice")));
        }
        panel.sort_by_key(|player| player.speed);

        // Competence is measured by these agents, whoever is on the panel.
        let plan_of = |agent: &str| Run::in_memory(&base.clone().agents([agent])).map(Run::into_outline);
        let mut outline = plan_of("random")?;
        outline.extend_quietly(plan_of(YARDSTICK)?);
        outline.extend_quietly(plan_of("heuristic")?);
        let mut tables = Vec::new();
        for variant in grid::variants(&base)? {
            let table = variant.config.grid(Vec::new());
            for player in &panel {
                player.plan(&table)?.into_iter().for_each(|other| outline.extend(other));
            }
            tables.push((table.setting.seats().unwrap_or(facts.usual_players), table));
        }
        let tables = tables.into_iter().map(|(seats, table)| (seats, self_contained(table, &outline))).collect();
        outline.options.agents = agents;
        let rules = outline.options.rules.clone();
        let deck = outline.decks.first().map(|(_, deck)| deck.clone());
        let plan = Plan { options: outline.options.to_table(), files: outline.files(), outline, outputs: &[] };
        Ok((Self { facts, tables, panel, rules, deck, games, seed }, plan))
    }
}
