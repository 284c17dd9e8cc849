//! Turns a config into a plan: a run with every default filled in and every option checked.
//!
//! A plan is an [`Outline`] and a list of cells. A [`Cell`] is one setting of the run, with its game and its agents.

mod assets;
pub mod cell;
mod checks;
pub mod description;
mod draft;
pub mod entrant;
pub mod env_spec;
mod notices;
pub mod resolved;
mod schedule;

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use salad_agents::internal::compiled_once;
use salad_base::text::grouped;
use salad_base::toml::to_table;
use salad_base::{Result, require};
use salad_engine::food::{Deck, Profile};
use salad_play::games::SimGame;
use salad_tables::profiles;

use self::assets::AssetCache;
use self::cell::Cell;
use self::draft::Draft;
use self::entrant::{EntrantCache, entrants_of};
use self::resolved::Resolved;
use self::schedule::MAX_TABLES;
use crate::config::grid::{self, Variant};
use crate::config::{Command, Config};
use crate::migrate;

/// The part of a plan that has the same type for every game.
pub struct Outline {
    pub options: Resolved,
    /// Each deck, with its path in the run's folder.
    pub decks: Vec<(String, Deck)>,
    /// The profiles that came from files. A profile is a model of how some people guess the nutrients of foods.
    pub profiles: Vec<Profile>,
    /// The numbers of the deals to play. They start at 0, unless this is one part of a run that was split.
    pub deals: Range<u64>,
    /// The number of games in all cells together.
    pub games: u64,
    /// All that the user is told before the run starts. `options` has the notices that the run keeps.
    pub notices: Vec<String>,
}

impl Outline {
    /// Adds the versions, profiles and notices of the same run with other agents.
    pub fn extend(&mut self, other: Self) {
        let add = |own: &mut Vec<String>, more: &[String]| *own = own.iter().chain(more).unique().cloned().collect();
        add(&mut self.notices, &other.notices);
        add(&mut self.options.notices.setting, &other.options.notices.setting);
        self.extend_quietly(other);
    }

    /// Adds only the versions and the profiles, for a setting that may never be played.
    pub fn extend_quietly(&mut self, other: Self) {
        self.options.versions.extend(other.options.versions);
        let profiles = self.profiles.drain(..).chain(other.profiles);
        self.profiles = profiles.unique_by(|profile| profile.knowledge().to_string()).collect();
    }

    /// What the run's folder keeps beside its options: each path, and its content.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let decks = self.decks.iter().map(|(path, deck)| (path.clone(), salad_tables::decks::to_csv(deck)));
        let profiles = self.profile_contents().into_iter().map(|(name, text)| (profiles::saved_path(&name), text));
        decks.chain(profiles).collect()
    }

    /// The content of each profile's file, by the profile's name.
    pub fn profile_contents(&self) -> BTreeMap<String, Vec<u8>> {
        self.profiles.iter().map(|own| (own.knowledge().to_string(), profiles::to_toml(own).into_bytes())).collect()
    }
}

/// Settles and checks a config of the game `G`.
pub fn plan<G: SimGame>(config: &Config) -> Result<(Outline, Vec<Cell<G>>)> {
    let config = config.clone().with(migrate::allow_stored_models);
    compiled_once!(plan_as: fn(Config) -> Result<(Outline, Vec<Cell<G>>)>)(config)
}

/// The game and the agents of a config, for one game outside any run. Also gives the seed and the notices.
pub fn one_cell<G: SimGame>(config: &Config) -> Result<(Cell<G>, u64, Vec<String>)> {
    let mut config = config.clone().for_command(Command::Tournament)?;
    // The `run.toml` of a comparison may give the setting too.
    config.run.metric = None;
    config.run.margin = None;
    compiled_once!(one_cell_as: fn(Config) -> Result<(Cell<G>, u64, Vec<String>)>)(config)
}

/// The game with every option at its default.
pub fn usual_game<G: SimGame>() -> Result<G> {
    Ok(one_cell::<G>(&Config::tournament(G::NAME).seed(0))?.0.game)
}

fn plan_as<G: SimGame>(config: Config) -> Result<(Outline, Vec<Cell<G>>)> {
    let mut draft = Draft::new(&G::FACTS, AssetCache::new::<G>(), config)?;
    let mut known = EntrantCache::<G>::new();
    let variants = if draft.config.command() == Command::Solo {
        let (entrants, _) = entrants_of(&draft.config, &mut draft.assets, &mut known)?;
        draft.solo_variants(&entrants.iter().map(|own| (own.label.as_str(), own.knowledge.is_some())).collect_vec())?
    } else {
        grid::variants(&draft.config)?
    };
    let mut cells = Vec::new();
    let mut tables = 0;
    for variant in &variants {
        let cell = Cell::new(variant, &mut draft, &mut known)?;
        tables += cell.schedule.cycle();
        let most = grouped(MAX_TABLES);
        require!(tables <= MAX_TABLES, "the cells make over {most} tables of agents, which is the limit");
        cells.push(cell);
    }
    let has_talk = cells.iter().any(|cell| cell.game.has_talk());
    draft.notices.extend(notices::decimal_commas(&variants).chain(notices::idle_talk_options(&variants, has_talk)));
    draft.passing.extend(notices::restarted_bots(&cells));
    let rules = to_table(&draft.config.setting.rules.of::<G>()?);
    Ok((draft.into_outline(rules, &cells.iter().map(|cell| &cell.schedule).collect_vec())?, cells))
}

fn one_cell_as<G: SimGame>(config: Config) -> Result<(Cell<G>, u64, Vec<String>)> {
    let mut draft = Draft::new(&G::FACTS, AssetCache::new::<G>(), config)?;
    let variant = Variant { set: Vec::new(), config: draft.config.clone() };
    let cell = Cell::new(&variant, &mut draft, &mut EntrantCache::new())?;
    Ok((cell, draft.seed, draft.assets.notices.into_iter().chain(draft.notices).unique().collect()))
}
