//! The part of `salad train` that needs no libtorch: what to train on, how a model is judged, and where it is kept.
//!
//! A *setting* is one combination of the values of `--vary`, and the model trains in all of them.

mod commands;
mod curve;
mod evaluation;
pub mod files;
mod random_rules;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use salad_agents::internal::{Format, Groups};
use salad_agents::{Model, Origin};
use salad_base::{Cause, Error, Result, Subject, require};
use salad_engine::food::Deck;
use salad_play::environment::RandomRules;
use salad_play::games::{Facts, SimGame, for_game};
use salad_runs::config::training::{INIT, Named, Recipe, SELF};
use salad_runs::config::{Config, Out};
use salad_runs::migrate;
use salad_runs::plan::description::describe;
use salad_runs::plan::entrant::named_model;
use salad_runs::plan::env_spec::EnvSpec;
use salad_runs::plan::{Outline, plan};
use salad_runs::store::{self, Folder, NewRun, changed_option};

pub use self::curve::{Point, RoundStats};
pub use self::files::Store;

/// The options that change no weight of the model. A resumed run may change these options, and also the `BUDGET`
/// options, which limit how long it trains.
const INCIDENTAL: [&str; 4] = ["threads", "device", "deck_name", "notices"];
const BUDGET: [&str; 2] = ["minutes", "steps"];

/// The newest encoding that a model records. Later rules are told apart by its groups of features instead.
const MODEL_ENCODING: u32 = 2;

/// A training run with every option settled and checked. Nothing has been written yet.
pub struct TrainPlan {
    /// How to train.
    pub recipe: Recipe,
    /// A record of what the run trains on and how, which is stored in every model that the run saves.
    pub origin: Origin,
    /// The model that training starts from, if `--init` names one.
    pub init: Option<Arc<Model>>,
    /// Whether the `init` model can already play every setting, and so is a baseline for the new model to beat.
    pub init_plays: bool,
    /// A `Vec` of [`EnvSpec`] for the run's game, sorted by setting and then by opponent. Each item holds the rules,
    /// the knowledge of food and the opponent of one training environment.
    specs: Box<dyn Any + Send + Sync>,
    facts: &'static Facts,
    config: Config,
    outline: Outline,
    /// Each setting's deck, as it was read and sampled when the run was planned.
    decks: Vec<Option<Deck>>,
    model: PathBuf,
    resume: bool,
}

impl TrainPlan {
    /// The options file of the run that made a model.
    pub fn saved_options(model: &Path) -> Result<PathBuf> {
        let options = files::folder_of(model).join(store::OPTIONS);
        require!(options.is_file(), "{} has no training to resume: there is no {}", model.display(), options.display());
        Ok(options)
    }

    pub fn new(mut config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
        let saved = model.as_deref().filter(|_| resume).map(Self::saved_options).transpose()?;
        if let Some(saved) = &saved {
            migrate::training(&mut config, &Config::load(saved)?)?;
        }
        require!(
            resume || config.job.training()?.model_format != Some(1),
            "new models are no longer trained in format 1; take model_format out of the config"
        );
        let mut plan = Self::settle(config, model, resume)?;
        match saved {
            Some(saved) => {
                plan.check_same(&saved)?;
                plan.outline.options.go_on_from(&store::saved_options(&files::folder_of(&plan.model))?);
            }
            None => {
                let model = &plan.model;
                let folder = files::folder_of(&plan.model);
                require!(!model.is_dir(), "{} is a folder; --out names the model's file", model.display());
                require!(
                    model.symlink_metadata().is_err() && !folder.join(store::OPTIONS).exists(),
                    "{} or its training run already exists, and is never overwritten; add --resume to go on with \
                     it, or choose another --out",
                    model.display()
                );
            }
        }
        Ok(plan)
    }

    fn settle(config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
        let mut plan = for_game!(config.game_name(), G => Self::of::<G>(config.clone(), model, resume))?;
        plan.origin.command = commands::train(plan.facts, &plan.outline);
        plan.check_evaluation()?;
        Ok(plan)
    }

    fn of<G: SimGame>(mut config: Config, model: Option<PathBuf>, resume: bool) -> Result<Self> {
        let has_deck = config.setting.deck.path.is_some() || config.varies("deck");
        let training = config.job.training()?;
        let init = training.init.as_ref().map(starting_model::<G>).transpose()?;
        if let Some(init) = &init {
            training.match_model(init.networks()[0].width, init.format() as u32)?;
        }
        let recipe = training.settle(&G::FACTS, has_deck)?;
        if recipe.random_rules {
            config = random_rules::with_usual_settings::<G>(config)?;
        }
        config.run.games.get_or_insert(G::FACTS.training.evaluation_games);
        let against = |opponent: &String| {
            let agents = if opponent == SELF { Vec::new() } else { vec![opponent.clone()] };
            config.clone().agents_from(agents, config.lineup.file.clone())
        };
        for opponent in recipe.opponent.iter().unique().filter(|&opponent| recipe.random_rules && opponent != SELF) {
            random_rules::check_opponent::<G>(&against(opponent))?;
        }
        let first = against(&recipe.opponent[0]);
        let (mut outline, cells) = plan::<G>(&first)?;
        // If the user gave no seed, `plan` has just drawn one. The other opponents are planned with the same seed,
        // because the seed decides which foods are sampled from a large deck.
        let seed = outline.options.seed;
        outline.options.agents.clear();
        outline.options.recipe = Some(recipe.clone());

        let mut origin = init.as_ref().map(|init| init.origin().clone()).unwrap_or_default();
        let games = || cells.iter().map(|cell| &cell.game);
        // A game that `--hand` has cut down keeps the encoding of the whole game, even if its own hands need less.
        origin.encoding = games().map(|game| game.encoding().min(MODEL_ENCODING)).fold(origin.encoding, u32::max);
        let format = recipe.format();
        let groups = match &init {
            Some(init) if format == Format::NEWEST => init.groups::<G>().widened::<G>(),
            _ => format.groups::<G>(origin.encoding),
        };
        games().try_for_each(|game| groups.check_rules(game)).map_err(Error::invalid)?;
        require!(
            !recipe.random_rules || groups == Groups::newest::<G>(),
            "--random-rules needs a model whose features show every rule, and this one reads older features; start \
             from --init learned, or from nothing"
        );
        origin.groups = groups.names();
        let random_players = recipe.random_rules.then(RandomRules::<G>::table_sizes).into_iter().flatten();
        origin.players = games().map(G::players).chain(random_players).chain(origin.players).sorted().dedup().collect();
        origin.rules = games().map(|game| serde_json::json!(game.rules())).chain(origin.rules).unique().collect();
        let init_plays = init.as_ref().is_some_and(|init| games().all(|game| init.check_playable(game).is_ok()))
            && (origin.random_rules || !recipe.random_rules);
        origin.random_rules |= recipe.random_rules;
        let model = model.unwrap_or_else(|| Path::new(salad_base::RUNS).join(store::stamp(G::NAME) + ".safetensors"));
        let decks = cells.iter().map(|cell| cell.deck.clone()).collect();

        let mut by_opponent = vec![cells];
        for opponent in &recipe.opponent[1..] {
            let (own, cells) = plan::<G>(&against(opponent).seed(seed))?;
            outline.extend(own);
            by_opponent.push(cells);
        }
        let mut specs = Vec::new();
        for (cells, opponent) in by_opponent.into_iter().zip(&recipe.opponent) {
            for (setting, cell) in cells.into_iter().enumerate() {
                specs.push((setting, EnvSpec::of(cell, opponent == SELF)?));
            }
        }
        // A round of training uses consecutive items of this list. Sorting by setting puts the different opponents next
        // to each other, so that a round meets every opponent.
        let specs = specs.into_iter().sorted_by_key(|(setting, _)| *setting).map(|(_, spec)| spec).collect_vec();

        let specs = Box::new(specs);
        let facts = &G::FACTS;
        Ok(Self { recipe, origin, init, init_plays, specs, facts, config: first, outline, decks, model, resume })
    }

    /// Refuses to resume a run under other options than it began with. A second plan is made from the `saved` options,
    /// so that the decks and the starting model can be compared too. An option that is added counts as a change.
    fn check_same(&self, saved: &Path) -> Result<()> {
        let stored = Config::load(saved)?.allow_exec();
        let mut config = stored.clone();
        migrate::training(&mut config, &stored)?;
        let then = Self::settle(config, None, false)?;
        let [before, now] = [&then, self].map(|plan| plan.outline.options.to_table());
        let may_change = [&INCIDENTAL[..], &BUDGET].concat();
        let changed = changed_option(&before, &now, &may_change).or_else(|| changed_option(&now, &before, &may_change));
        let files = [("deck", then.decks != self.decks), ("init", then.init != self.init)];
        match changed.or(files.iter().find(|(_, differs)| *differs).map(|(key, _)| (*key).to_owned())) {
            Some(key) => Err(Error::bad_input(format!(
                "`{key}` is not as in {}; a resumed run can change only its budget, threads and device",
                saved.display()
            ))),
            None => Ok(()),
        }
    }

    /// The name of the game that the model learns.
    pub fn game(&self) -> &'static str {
        self.facts.name
    }

    /// The environments to train in. The list is empty if `G` is not the run's game.
    pub fn specs<G: SimGame>(&self) -> &[EnvSpec<G>] {
        self.specs.downcast_ref::<Vec<EnvSpec<G>>>().map_or(&[], Vec::as_slice)
    }

    /// The seed, whether given or drawn.
    pub fn seed(&self) -> u64 {
        self.outline.options.seed
    }

    /// How many threads to train on.
    pub fn threads(&self) -> usize {
        self.outline.options.threads
    }

    /// One line that gives the model's opponents, the seats' knowledge of food, the deck and the changed rules.
    pub fn setting(&self) -> String {
        describe(&self.outline.options.to_table())
    }

    /// What the user should know before training starts.
    pub fn notices(&self) -> &[String] {
        &self.outline.notices
    }

    /// Creates or reopens the run's folder, and locks it. A resumed run parses its checkpoint, if it has one, with
    /// `read`, and saves its options only after that has succeeded.
    pub fn begin<T>(&self, read: impl Fn(&[u8]) -> Result<T, Cause>) -> Result<(Store, Option<T>)> {
        let path = files::folder_of(&self.model);
        let options = self.outline.options.to_table();
        let mut inputs = self.outline.files();
        inputs.extend(self.init.iter().map(|init| (INIT.to_owned(), init.to_bytes())));
        let model = self.model.clone();
        if !self.resume {
            require!(!model.exists(), "{} has appeared, and a model is never overwritten", model.display());
            let run = NewRun { options: &options, inputs: &inputs, outputs: &[] };
            return Ok((Store { model, folder: Folder::create(&Out::At(path), &run, &mut |_| Ok(()))? }, None));
        }
        let (folder, _) = Folder::reopen(&path, &options, &[&INCIDENTAL[..], &BUDGET, &["versions"]].concat())?;
        let mut store = Store { model, folder };
        let path = store.checkpoint();
        let refuse = |cause: Cause| {
            Error::invalid(cause).within(format!("cannot resume from {}", path.display())).about(Subject::Run)
        };
        let bytes = path.exists().then(|| std::fs::read(&path)).transpose().map_err(|cause| refuse(cause.into()))?;
        require!(
            bytes.is_some() || !self.model.exists(),
            "{} is missing, and starting again would overwrite {}",
            path.display(),
            self.model.display()
        );
        let checkpoint = bytes.map(|bytes| read(&bytes)).transpose().map_err(refuse)?;
        store.folder.save_options(&options, &inputs)?;
        Ok((store, checkpoint))
    }
}

fn starting_model<G: SimGame>(init: &Named) -> Result<Arc<Model>> {
    let config = Config::tournament(G::NAME).agents_from(Vec::new(), init.file.clone());
    let checked = named_model::<G>(&init.text, &config).and_then(|model| {
        model.check_shape::<G>().map_err(|cause| Error::invalid(cause).about(Subject::Model))?;
        Ok(model)
    });
    checked.map_err(|error| error.within(format!("--init {}", init.text)))
}
