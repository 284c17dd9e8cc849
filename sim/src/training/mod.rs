//! The part of `salad train` that needs no libtorch: what to train on, how a model is judged, and where it is kept.

pub(crate) mod exam;
mod recipe;
pub(crate) mod store;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_agents::Origin;
use salad_engine::food::Deck;
use toml::Table;

pub use self::exam::Exam;
pub(crate) use self::recipe::Wishes;
pub use self::recipe::{Decks, Device, Method, Recipe};
pub use self::store::{Point, Store};
use crate::bots::request::Spoken;
use crate::error::{Result, require};
use crate::folder::{self, Folder};
use crate::games::for_game;
use crate::setup::config::Out;
use crate::setup::lessons::Lessons;
use crate::setup::plan::{Outline, plan};
use crate::setup::rules::to_table;
use crate::text::{shell_line, toml_text};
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
                let (model, folder) = (&course.model, store::folder_of(&course.model));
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

    fn of<G: Spoken>(mut config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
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
        origin.command = command::<G>(&outline);
        let model = model.unwrap_or_else(|| Path::new(crate::cli::RUNS).join(folder::stamp(G::NAME) + ".safetensors"));
        Ok(Self { recipe, lessons: Lessons::of(cells, alone)?, origin, config, outline, model, resume })
    }

    /// Refuses to go on with a run under other options than it began with.
    fn check_same(&self, saved: &Path) -> Result<()> {
        let then = Self::new(Config::load(saved)?.allow_exec(), None, false)?;
        let tables = [&then, self].map(|course| to_table(&course.outline.options));
        let mut keys =
            tables.iter().flat_map(Table::keys).filter(|key| !INCIDENTAL.iter().chain(&BUDGET).contains(&key.as_str()));
        let changed = keys.find(|key| tables[0].get(*key) != tables[1].get(*key)).map(String::as_str);
        match changed.or((then.outline.decks != self.outline.decks).then_some("deck")) {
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

    /// The name of the figure that [`examine`](Self::examine) gives.
    pub fn metric(&self) -> &'static str {
        exam::metric(self.outline.options.game)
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

/// A command that trains the same model, with nothing in it that depends on the machine or the place of a file.
fn command<G: Spoken>(outline: &Outline) -> String {
    let mut words = ["salad", "train", G::NAME].map(str::to_owned).to_vec();
    let skipped = ["command", "game", "deck", "no_csv", "rules", "versions"];
    for (key, value) in to_table(&outline.options) {
        if !skipped.iter().chain(&INCIDENTAL).contains(&key.as_str()) {
            for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                words.extend([format!("--{}", key.replace('_', "-")), toml_text(value)]);
            }
        }
    }
    if outline.options.deck.is_some() && outline.decks.iter().any(|(_, deck)| *deck != Deck::default()) {
        words.extend(["--deck", folder::DECK].map(str::to_owned));
    }
    let usual = to_table(&G::Rules::default());
    for (key, value) in outline.options.rules.iter().filter(|(key, value)| usual.get(*key) != Some(value)) {
        words.extend(["--set".to_owned(), format!("{key}={}", toml_text(value))]);
    }
    shell_line(&words)
}
