//! Flags that make no sense, alone or together.

use salad_base::text::grouped;
use salad_base::{Result, require};
use salad_play::games::{SimGame, those_that};
use salad_tables::decks::DeckOptions;

use crate::config::training::TrainOptions;
use crate::config::tuning::TuneOptions;
use crate::config::{Command, Config};

const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_THREADS: usize = 1024;

/// Refuses flags that are out of range, or that would do nothing in this command.
pub(super) fn check_flags<G: SimGame>(config: &Config) -> Result<()> {
    require!(
        config.games.is_none_or(|games| (1..=MAX_GAMES).contains(&games)),
        "--games must be from 1 to {}",
        grouped(MAX_GAMES)
    );
    require!(
        config.threads.is_none_or(|threads| (1..=MAX_THREADS).contains(&threads)),
        "--threads must be from 1 to {MAX_THREADS}"
    );
    let trains = config.command == Command::Train;
    require!(trains || config.training == TrainOptions::default(), "the config has keys that only `salad train` takes");
    let sweeps = config.command == Command::Sweep;
    let compares = config.command == Command::Compare;
    require!(
        config.people.is_empty() || config.command == Command::Playtest,
        "the config is a playtest's, and has people in it"
    );
    let tunes = config.command == Command::Tune;
    require!(config.tuning == TuneOptions::default(), "the config has keys that only `salad tune` takes");
    require!(
        config.ladder.is_none() || sweeps || tunes || config.command == Command::Tournament,
        "ladder is for a tournament, a sweep or `salad tune`"
    );
    require!(trains || sweeps || tunes || config.vary.is_empty(), "the config has `vary`, which is for `salad sweep`");
    require!(!sweeps || !config.vary.is_empty(), "a sweep needs something to vary, as in --vary players=4,5,6");
    require!(
        compares || config.metric.is_none() && config.margin.is_none(),
        "metric and margin are for `salad compare`"
    );
    require!(!compares || config.agents.len() == 2, "compare takes two agents, not {}", config.agents.len());
    require!(
        config.shard.is_none() || !(compares || trains || tunes || config.command == Command::Strategy),
        "only a tournament, a solo run or a sweep can be cut into shards"
    );
    if config.command == Command::Solo {
        require!(G::FACTS.has_nutrient, "the solo command plays solo, but the config is for {}", G::NAME);
    } else {
        require!(
            config.knowledge.len() <= 1 && config.nutrients.len() <= 1,
            "a tournament plays one knowledge level and one nutrient. Give each agent its own level, as in \
             heuristic:knowledge=keen, or use `salad solo`, which takes lists, or --vary"
        );
    }
    Ok(())
}

/// Refuses flags that would do nothing in this game.
pub(super) fn check_game<G: SimGame>(config: &Config) -> Result<()> {
    let game = G::NAME;
    let food_games = those_that(|game| game.has_food);
    require!(
        G::FACTS.has_hands || config.hands.is_empty(),
        "--hand is for {}, not {game}",
        those_that(|game| game.has_hands)
    );
    require!(
        G::FACTS.has_nutrient || config.nutrients.is_empty(),
        "nutrient is a rule of {}, not of {game}",
        those_that(|game| game.has_nutrient)
    );
    require!(G::FACTS.has_food || config.deck.is_none(), "--deck is for {food_games}, not {game}");
    require!(
        config.deck.is_some() || (config.reading == DeckOptions::default() && config.sample.is_none()),
        "--column, --unit, --sheet, --sample, --decimal, --encoding and --any-values say how to read a --deck, and \
         there is none"
    );
    require!(G::FACTS.has_food || config.knowledge.is_empty(), "--knowledge is for {food_games}, not {game}");
    Ok(())
}
