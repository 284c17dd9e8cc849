//! The part of `salad train` that needs no libtorch: what to train on, how a model is judged, and where it is kept.

mod commands;
mod exam;
mod recipe;
pub(crate) mod store;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_agents::Origin;
use salad_engine::food::Deck;

pub(crate) use self::recipe::Wishes;
pub use self::recipe::{Decks, Device, Method, Recipe};
pub use self::store::{Point, Store};
use crate::error::{Result, require};
use crate::folder::{self, Folder};
use crate::games::{Played, for_game};
use crate::setup::config::Out;
use crate::setup::lessons::Lessons;
use crate::setup::plan::{Outline, plan};
use crate::setup::resolved::first_difference;
use crate::setup::rules::to_table;
use crate::{Config, Error};

/// The options that change no weight, and those that a resumed run may change beside them.
const INCIDENTAL: [&str; 2] = ["threads", "device"];
const BUDGET: [&str; 2] = ["minutes", "steps"];

/// A training run with every option settled and checked. Nothing has been written yet.
pub struct Course {
    /// How to train.
    pub recipe: Recipe,
    /// What to train on.
    pub lessons: Lessons,
    /// What its models say of themselves.
    pub origin: Origin,
    config: Config,
    outline: Outline,
    /// By lesson, as they were read and sampled when the run was planned.
    decks: Vec<Option<Deck>>,
    model: PathBuf,
    resume: bool,
}

impl Course {
    /// The options file of the run that made a model.
    pub(crate) fn saved_options(model: &Path) -> Result<PathBuf> {
        let options = store::folder_of(model).join(folder::OPTIONS);
        require!(options.is_file(), "{} has no training to resume: there is no {}", model.display(), options.display());
        Ok(options)
    }

    pub(crate) fn new(mut config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
        let saved = model.as_deref().filter(|_| resume).map(Self::saved_options).transpose()?;
        if let Some(saved) = &saved {
            config.seed = config.seed.or(Config::load(saved)?.seed);
        }
        let course = for_game!(&config, G => Self::of::<G>(config.clone(), model, resume))?;
        match saved {
            Some(saved) => course.check_same(&saved)?,
            None => {
                let model = &course.model;
                let folder = store::folder_of(&course.model);
                require!(!model.is_dir(), "{} is a folder; --out names the model's file", model.display());
                require!(
                    model.symlink_metadata().is_err() && !folder.join(folder::OPTIONS).exists(),
                    "{} or its training run already exists, and is never overwritten; add --resume to go on with \
                     it, or choose another --out",
                    model.display()
                );
            }
        }
        Ok(course)
    }

    fn of<G: Played>(mut config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
        let recipe = config.wishes.settle(G::NAME, config.deck.is_some() || config.varies("deck"))?;
        let alone = recipe.opponent == recipe::SELF;
        config.agents = if alone { Vec::new() } else { vec![recipe.opponent.clone()] };
        config.games.get_or_insert(if G::HAS_FOOD { 16_000 } else { 2000 });
        let (mut outline, cells) = plan::<G>(&config)?;
        outline.options.agents.clear();
        outline.options.recipe = Some(recipe.clone());

        let mut origin = Origin::default();
        origin.players = cells.iter().map(|cell| cell.game.players()).sorted().dedup().collect();
        origin.rules = cells.iter().map(|cell| cell.game.rules_json()).unique().collect();
        origin.command = commands::train(&outline);
        let model = model.unwrap_or_else(|| Path::new(crate::cli::RUNS).join(folder::stamp(G::NAME) + ".safetensors"));
        let decks = cells.iter().map(|cell| cell.deck.clone()).collect();
        Ok(Self { recipe, lessons: Lessons::of(cells, alone)?, origin, config, outline, decks, model, resume })
    }

    /// Refuses to go on with a run under other options than it began with.
    fn check_same(&self, saved: &Path) -> Result<()> {
        let then = Self::new(Config::load(saved)?.allow_exec(), None, false)?;
        let [before, now] = [&then, self].map(|course| {
            let mut options = to_table(&course.outline.options);
            options.retain(|key, _| !INCIDENTAL.contains(&key) && !BUDGET.contains(&key));
            options
        });
        let changed = first_difference(&before, &now).or_else(|| first_difference(&now, &before));
        match changed.or((then.decks != self.decks).then(|| "deck".to_owned())) {
            Some(key) => Err(Error::bad_input(format!(
                "`{key}` is not as in {}; a resumed run can change only its budget, threads and device",
                saved.display()
            ))),
            None => Ok(()),
        }
    }

    /// The seed, whether given or drawn.
    pub fn seed(&self) -> u64 {
        self.outline.options.seed
    }

    /// How many threads to train on.
    pub fn threads(&self) -> usize {
        self.outline.options.threads
    }

    /// What the user should know before it starts.
    pub fn notices(&self) -> &[String] {
        &self.outline.notices
    }

    /// Claims the run's files, opens its checkpoint with `read` if it has one, and only then saves its options.
    pub fn begin<T, E: Display>(&self, read: impl Fn(&[u8]) -> Result<T, E>) -> Result<(Store, Option<T>)> {
        let path = store::folder_of(&self.model);
        let folder =
            if self.resume { Folder::open(path)? } else { Folder::create(&Out::At(path), "", &self.outline.decks)? };
        let store = Store { model: self.model.clone(), folder };
        let path = store.checkpoint();
        let refuse = |cause: &dyn Display| Error::bad_input(format!("cannot resume from {}: {cause}", path.display()));
        let bytes =
            (self.resume && path.exists()).then(|| std::fs::read(&path)).transpose().map_err(|cause| refuse(&cause))?;
        require!(
            bytes.is_some() || !self.model.exists(),
            "{} is missing, and starting again would overwrite {}",
            path.display(),
            self.model.display()
        );
        let checkpoint = bytes.map(|bytes| read(&bytes)).transpose().map_err(|cause| refuse(&cause))?;
        store.folder.save_options(&self.outline.options.to_table(), &self.outline.decks)?;
        Ok((store, checkpoint))
    }
}
