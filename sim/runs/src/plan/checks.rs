//! Flags that make no sense, alone or together.

use salad_base::text::grouped;
use salad_base::{Result, require};
use salad_play::games::{Facts, those_that};
use salad_tables::decks::DeckOptions;

use crate::config::{Command, Config, Setting};

const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_THREADS: usize = 1024;

/// Refuses flags that are out of range, or that would do nothing in this command.
pub(super) fn check_flags(game: &Facts, config: &Config) -> Result<()> {
    use Command::{Check, Compare, Solo, Sweep, Tournament, Train, Tune};
    let Config { setting, lineup, run, .. } = config;
    let command = config.command();
    require!(
        run.games.is_none_or(|games| (1..=MAX_GAMES).contains(&games)),
        "--games must be from 1 to {}",
        grouped(MAX_GAMES)
    );
    require!(
        run.threads.is_none_or(|threads| (1..=MAX_THREADS).contains(&threads)),
        "--threads must be from 1 to {MAX_THREADS}"
    );
    require!(
        command == Compare || (run.metric.is_none() && run.margin.is_none()),
        "metric and margin are for `salad compare`"
    );
    require!(
        run.ladder.is_none() || matches!(command, Tournament | Sweep | Tune),
        "ladder is for a tournament, a sweep or `salad tune`"
    );
    require!(
        run.second_player.is_none() || matches!(command, Sweep | Tune),
        "second_player is for a sweep or `salad tune`"
    );
    require!(
        run.vary.is_empty() || matches!(command, Sweep | Train | Tune | Check),
        "the config has `vary`, which is for `salad sweep`"
    );
    require!(command != Sweep || !run.vary.is_empty(), "a sweep needs something to vary, as in --vary players=4,5,6");
    require!(command != Compare || lineup.agents.len() == 2, "compare takes two agents, not {}", lineup.agents.len());
    require!(
        run.shard.is_none() || !(matches!(command, Compare | Train) || command.is_experiment()),
        "only a tournament, a solo run or a sweep can be cut into shards"
    );
    if command == Solo {
        require!(game.has_nutrient, "the solo command plays solo, but the config is for {}", game.name);
    } else {
        require!(
            setting.knowledge.len() <= 1 && setting.nutrients.len() <= 1,
            "a tournament plays one knowledge level and one nutrient. Give each agent its own level, as in \
             heuristic:knowledge=keen, or use `salad solo`, which takes lists, or --vary"
        );
    }
    Ok(())
}

/// Refuses flags that would do nothing in this game.
pub(super) fn check_game(game: &Facts, setting: &Setting) -> Result<()> {
    let name = game.name;
    let food_games = those_that(|game| game.has_food);
    require!(
        game.has_hands || setting.hands.is_empty(),
        "--hand is for {}, not {name}",
        those_that(|game| game.has_hands)
    );
    require!(
        game.has_nutrient || setting.nutrients.is_empty(),
        "nutrient is a rule of {}, not of {name}",
        those_that(|game| game.has_nutrient)
    );
    require!(game.has_food || setting.deck.path.is_none(), "--deck is for {food_games}, not {name}");
    require!(
        setting.deck.path.is_some()
            || (setting.deck.reading == DeckOptions::default() && setting.deck.sample.is_none()),
        "--column, --unit, --sheet, --sample, --decimal, --encoding and --any-values say how to read a --deck, and \
         there is none"
    );
    require!(game.has_food || setting.knowledge.is_empty(), "--knowledge is for {food_games}, not {name}");
    Ok(())
}
