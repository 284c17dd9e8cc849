//! Settles and checks the options of `salad tune`, before anything is written.
//!
//! A *goal* is a `--target` or a limit (`--keep`). A *candidate* is one value for each key of `--vary`. Each candidate
//! is played in every *setting*, which is one value for each key of `--across`.

use std::ops::ControlFlow;

use itertools::Itertools;
use salad_base::text::grouped;
use salad_base::{DECK, Error, Result, fresh_seed, require};
use salad_engine::Rng;
use salad_engine::food::{FoodCard, MAX_FOODS};
use salad_play::games;
use salad_play::games::figures::catalogue;
use salad_play::games::figures::ratings::SKILL;
use salad_runs::config::grid::{self, Axis};
use salad_runs::config::ladder::Ladder;
use salad_runs::config::tuning::TuneOptions;
use salad_runs::config::{Config, DeckNotices, Figures};
use salad_runs::migrate;
use salad_runs::plan::Outline;
use salad_runs::plan::entrant::label_of;
use salad_runs::run::Run;
use salad_stats::numbers::setting;
use salad_tables::decks;
use serde_json::json;

use super::goal::{BySetting, TuningGoal};
use super::handicaps::Handicapped;
use super::search::RANDOM_TRIES;
use super::space::{Candidate, Space};
use crate::experiment::{Measurement, Plan, self_contained};

pub const BEST: &str = "best.toml";
pub(super) const BEST_DECK: &str = "best-deck.csv";

const GAMES: u64 = 20_000;
const CHECK_GAMES: u64 = 4000;
const TOLERANCE: f64 = 0.01;
const CANDIDATES: u64 = 300;
const MAX_CANDIDATES: u64 = 20_000;
const MAX_SETTINGS: usize = 32;
const MAX_GOALS: usize = 64;

/// A *probe* is a tiny tournament that shows which figures the rules produce, so that a misspelt goal is refused early.
/// These are its numbers of games: a few, and more only if a goal's figure is still missing.
const PROBES: [u64; 2] = [16, 400];
const PROBED_CANDIDATES: usize = 8;

pub struct TuneJob {
    /// The config of the unchanged rules.
    pub(super) base: Config,
    pub(super) options: TuneOptions,
    pub(super) space: Space,
    /// The targets, and then the limits.
    pub(super) goals: Vec<TuningGoal>,
    pub(super) handicapped: Handicapped,
    pub(super) tolerance: f64,
    pub(super) candidates: usize,
    pub(super) games: u64,
    pub(super) check_games: u64,
    pub(super) seed: u64,
    /// The agents, from weak to strong, whose games measure skill on the fresh deals at the end.
    pub(super) ladder: Ladder,
}

impl TuneJob {
    pub fn new(config: &Config) -> Result<(Self, Plan)> {
        let mut base = config.clone().with(migrate::allow_stored_models);
        let mut options = base.job.tuning()?.clone();
        let facts = base.game_name().map_or_else(|| Err(games::no_such_game(None)), games::facts)?;
        if base.lineup.agents.is_empty() {
            base.lineup.agents.push(facts.usual_agent.to_owned());
        }
        let ladder = Ladder::named_or_usual(facts, config);
        base.run.ladder = ladder;
        let mut goals = check(&base, &options)?;
        let handicapped = Handicapped::new(&base.lineup.agents, base.run.vary.iter().chain(&options.across));
        goals.iter_mut().for_each(|goal| handicapped.resolve(goal));
        // If `--across` gives the numbers of players, the usual number is never played, and may not even suit the
        // rules.
        if options.across.iter().any(|axis| axis.key == "players") {
            let settings = grid::variants(&base.clone().grid(options.across.clone()))?;
            base.setting.players = settings[0].config.setting.players;
        }
        let seed = base.run.seed.map_or_else(fresh_seed, Ok)?;
        let games = base.run.games.unwrap_or(GAMES);
        base = base.seed(seed).games(games);
        // A second player cannot check a goal that names the first.
        let label = label_of(&base.lineup.agents[0]).to_lowercase();
        let names_agent = goals.iter().any(|goal| goal.item.as_ref().is_some_and(|item| item.starts_with(&label)));
        if options.check.is_empty() && base.has_second_player() && !names_agent {
            options.check = vec![facts.unlike(&base.lineup.agents[0]).to_owned()];
            options.check_games = Some(games);
        }
        if goals.iter().any(|goal| catalogue::is_itemised(&goal.figure)) {
            base.run.figures = Some(Figures::All);
        }
        let table = options.pick.map(|pick| table_for(&base, pick)).transpose()?.unwrap_or_default();
        if let Some(pick) = options.pick {
            base = base.sample(pick);
            base.setting.deck.notices = DeckNotices::OfTable;
        }

        let decks = base.run.vary.iter().filter(|axis| axis.key == "deck").cloned().collect();
        let mut outline = Run::in_memory(&base.clone().grid(decks))?.into_outline();
        let mut space = Space::new(&base.run.vary, table.clone(), options.pick.unwrap_or(0))?;
        space.unchanged = options.smallest_change.unwrap_or(!base.is_stored()).then(|| {
            let mut unchanged = json!(outline.options.rules);
            unchanged["players"] = outline.options.players.into();
            unchanged
        });
        let axes = base.run.vary.iter().map(Axis::saved).collect();
        let base = self_contained(base, &outline).grid(Vec::new()).with(|config| config.run.ladder = None);
        let games = outline.options.games;
        let mut job = Self {
            tolerance: options.tolerance.unwrap_or(TOLERANCE),
            candidates: options.candidates.unwrap_or(CANDIDATES) as usize,
            check_games: options.check_games.unwrap_or(CHECK_GAMES.min(games)),
            ladder: ladder.unwrap_or(Ladder::Quick),
            base,
            options,
            space,
            goals,
            handicapped,
            games,
            seed,
        };
        job.check_values(&mut outline)?;
        // `check_values` may have read more profiles of knowledge from files, so those are now put in memory too.
        job.base = self_contained(job.base, &outline);
        job.check_figures()?;

        outline.options.vary = axes;
        let mut files = outline.files();
        for (_, content) in files.iter_mut().filter(|(name, _)| name == DECK && !table.is_empty()) {
            *content = decks::foods_to_csv(&table);
        }
        let plan = Plan { options: job.saved(&outline), outline, files, outputs: &[BEST, BEST_DECK] };
        Ok((job, plan))
    }

    /// A tournament of these rules in each setting, with the setting's name.
    pub(super) fn runs(&self, config: Config, seed: u64, games: u64) -> Result<Vec<(Option<String>, Run)>> {
        let needs_skill = self.goals.iter().any(|goal| goal.figure == SKILL.about.name);
        let ladder = config.run.ladder.or(needs_skill.then_some(self.ladder));
        let config =
            config.seed(seed).games(games).grid(self.options.across.clone()).with(|config| config.run.ladder = ladder);
        let runs = grid::variants(&config)?.into_iter().map(|variant| {
            let set = variant.set.into_iter().map(|(key, value)| (key, json!(value))).collect();
            let name = (!self.options.across.is_empty()).then(|| setting(&set));
            Ok((name, Run::in_memory(&variant.config.grid(Vec::new()))?))
        });
        runs.collect()
    }

    /// The same config, with the agents of `--check`.
    pub(super) fn checking(&self, base: &Config) -> Config {
        base.clone().agents_from(self.options.check.clone(), self.options.check_file.clone())
    }

    /// Refuses a value of `--vary` that is badly written. A value that merely makes the rules unplayable is accepted,
    /// since it may be playable together with other keys' values.
    fn check_values(&self, outline: &mut Outline) -> Result<()> {
        let values = self.space.extremes().map(|(axis, value)| axis.apply(self.base.clone(), &value));
        let values: Vec<Result<Config>> = values.collect();
        let checked = values.iter().flatten().filter(|_| !self.options.check.is_empty());
        let checked = checked.map(|config| Ok(self.checking(config))).collect_vec();
        let mut add = |config: Config, games: u64| {
            let runs = self.runs(config, self.seed, games);
            runs.map(|runs| runs.into_iter().for_each(|(_, run)| outline.extend_quietly(run.into_outline())))
        };
        for config in values.into_iter().chain(checked) {
            let added = config.and_then(|config| add(config, self.games));
            added.or_else(|error| if error.is_unplayable() { Ok(()) } else { Err(error) })?;
        }
        add(self.base.clone(), self.games)?;
        if self.options.check.is_empty() { Ok(()) } else { add(self.checking(&self.base), self.check_games) }
    }

    /// Some candidates that can be played, or why the first cannot.
    fn playable(&self) -> Result<Vec<Config>> {
        let mut rng = Rng::new(self.seed);
        let drawn = || (0..RANDOM_TRIES).map(|_| self.space.random(&mut rng)).collect();
        let candidates: Vec<Candidate> = self.space.all(self.candidates).unwrap_or_else(drawn);
        let checked = candidates.iter().map(|candidate| {
            let config = self.space.config(&self.base, candidate)?;
            self.runs(config.clone(), self.seed, 1).map(|_| config)
        });
        let playable = checked.clone().flatten().take(PROBED_CANDIDATES).collect_vec();
        match checked.take(1).find_map(|config: Result<Config>| config.err()).filter(|_| playable.is_empty()) {
            Some(error) => Err(error.within("no candidate that was looked at can be played")),
            None => Ok(playable),
        }
    }

    /// Refuses a goal that names no figure of these games.
    fn check_figures(&self) -> Result<()> {
        let playable = self.playable()?;
        let probe = |config: &Config, games: u64| -> Result<BySetting> {
            let runs = self.runs(config.clone(), self.seed, games)?.into_iter();
            let played = runs.map(|(name, mut run)| {
                let measured = Measurement::of(&mut run, || ControlFlow::Continue(()))?;
                Ok(measured.map(|own| (name, self.handicapped.renamed(own, &run.labels()))))
            });
            played.filter_map(Result::transpose).collect()
        };
        // Refuses a goal that no probe of these configs has a figure for.
        let lacking = |goals: Vec<&TuningGoal>, configs: &[Config]| -> Result<()> {
            let mut left = goals;
            let mut fault = Ok(());
            for (config, games) in configs.iter().map(|config| (config, PROBES[0])).chain([(&configs[0], PROBES[1])]) {
                if !left.is_empty() {
                    let results = probe(config, games.min(self.games))?;
                    left.retain(|goal| goal.check(&results).is_err());
                    fault = left.iter().try_for_each(|goal| goal.check(&results));
                }
            }
            fault
        };
        lacking(self.goals.iter().collect(), &playable)?;
        lacking(self.goals.iter().filter(|goal| goal.is_relative()).collect(), std::slice::from_ref(&self.base))?;
        // A goal may name an agent, as in `win_rate.heuristic`, and the agents of `--check` may have other labels.
        let of_items = self.goals.iter().filter(|goal| goal.item.is_some() && !self.options.check.is_empty());
        let checking = playable.iter().map(|config| self.checking(config)).collect_vec();
        lacking(of_items.collect(), &checking).map_err(|error| error.within("with the agents of --check"))
    }

    /// The content of the job's `run.toml`.
    fn saved(&self, outline: &Outline) -> toml::Table {
        let TuneOptions { target, keep, pick, across, check, .. } = &self.options;
        let mut options = outline.options.to_table();
        let across = across.iter().map(Axis::saved).collect_vec();
        for (key, list) in [("target", target), ("keep", keep), ("across", &across), ("check", check)] {
            options.extend((!list.is_empty()).then(|| (key.to_owned(), list.clone().into())));
        }
        options.insert("tolerance".to_owned(), self.tolerance.into());
        options.insert("candidates".to_owned(), (self.candidates as i64).into());
        options.extend(self.space.unchanged.is_some().then(|| ("smallest_change".to_owned(), true.into())));
        options.extend(pick.map(|pick| ("pick".to_owned(), (pick as i64).into())));
        options.extend((!check.is_empty()).then(|| ("check_games".to_owned(), (self.check_games as i64).into())));
        options
    }
}

/// The goals, once the options are known to make sense together.
fn check(config: &Config, options: &TuneOptions) -> Result<Vec<TuningGoal>> {
    require!(!options.target.is_empty(), "a tuning needs something to aim for, as in --target seat_wins=0");
    require!(
        !config.run.vary.is_empty() || options.pick.is_some(),
        "a tuning needs something to change, as in --vary objectives_used=3..8 or --pick 60"
    );
    require!(options.target.len() + options.keep.len() <= MAX_GOALS, "the limit is {MAX_GOALS} targets and limits");
    require!(options.tolerance.is_none_or(|own| (1e-9..1e12).contains(&own)), "--tolerance must be a number above 0");
    require!(
        options.candidates.is_none_or(|own| (1..=MAX_CANDIDATES).contains(&own)),
        "--candidates must be from 1 to {}",
        grouped(MAX_CANDIDATES)
    );
    require!(options.check_games.is_none() || !options.check.is_empty(), "--check-games is for --check");
    require!(
        options.check.is_empty() || config.run.second_player != Some(false),
        "--check names a second player, so it does not go with --no-second-player"
    );
    require!(options.check_games != Some(0), "--check-games must be 1 or more");
    require!(config.run.figures.is_none(), "a tuning gathers the figures that its goals need; leave `figures` out");
    require!(
        options.across.iter().all(|axis| axis.key != "deck"),
        "--across cannot name a deck; tune each deck by itself"
    );
    if let Some(key) = config.run.vary.iter().chain(&options.across).flat_map(Axis::keys).duplicates().next() {
        return Err(Error::bad_input(format!("{key} is given twice, by --vary or --across")));
    }
    let varies_agents = config.run.vary.iter().flat_map(Axis::keys).any(|key| key.starts_with("agent"));
    let is_whole_agent = |key: &String| key.starts_with("agent") && key.split('.').count() == 2;
    require!(
        options.check.is_empty()
            || !(varies_agents || options.across.iter().flat_map(Axis::keys).any(|key| is_whole_agent(&key))),
        "--check replaces the agents, so neither --vary nor --across may choose them"
    );
    let settings = grid::variants(&config.clone().grid(options.across.clone()))?.len();
    require!(settings <= MAX_SETTINGS, "--across makes {settings} settings, and the limit is {MAX_SETTINGS}");
    let targets = options.target.iter().map(|text| TuningGoal::target(text));
    let goals: Vec<TuningGoal> =
        targets.chain(options.keep.iter().map(|text| TuningGoal::limit(text))).try_collect()?;
    require!(
        config.run.ladder != Some(Ladder::None) || goals.iter().all(|goal| goal.figure != SKILL.about.name),
        "a goal for skill needs a ladder"
    );
    for TuningGoal { figure, .. } in &goals {
        let is_cut_short = ["last_food", "wrong_pair"].contains(&figure.as_str());
        require!(!is_cut_short, "{figure} has only the ten commonest items, so it cannot be a goal");
    }
    Ok(goals)
}

/// The foods that `--pick` chooses from, sorted by name, so that the order of the rows changes nothing.
fn table_for(config: &Config, pick: usize) -> Result<Vec<FoodCard>> {
    require!(
        config.setting.deck.sample.is_none() && !config.varies("deck"),
        "--pick chooses the deck, so it goes with one whole --deck"
    );
    let path =
        config.setting.deck.path.as_ref().ok_or_else(|| Error::bad_input("--pick needs a --deck to choose from"))?;
    let foods = config.reading_of(path).read(path)?.foods().to_vec();
    let most = MAX_FOODS.min(foods.len() - 1);
    let fewest = decks::FEWEST_FOODS;
    require!(
        (fewest..=most).contains(&pick),
        "--pick must be from {fewest} to {most}, for a table of {} foods",
        foods.len()
    );
    Ok(foods.into_iter().sorted_by(|a, b| a.name.cmp(&b.name)).collect())
}
