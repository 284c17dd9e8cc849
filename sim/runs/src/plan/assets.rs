//! The decks, profiles, models and agents of a run. Each is made once, however many cells use it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salad_agents::{Model, Playable};
use salad_base::text::sha256;
use salad_base::{Error, Result, Subject, require};
use salad_engine::food::{Deck, Knowledge, Profile};
use salad_play::roster::ModelName;
use salad_tables::decks::{self, Serving};
use salad_tables::profiles::{self, Source};

use super::entrant::Entrant;
use crate::config::Config;
use crate::config::versions::ModelMark;
use crate::migrate::RETIRED_MODEL;

const MAX_MODEL_BYTES: u64 = 256 << 20;

pub(super) struct AssetCache<G: Playable> {
    /// By their text. Cells that share an outside bot then share its process too.
    pub(super) entrants: BTreeMap<String, Entrant<G>>,
    decks: BTreeMap<Option<PathBuf>, (Deck, Serving)>,
    /// By name, with `people` if any seat has it.
    pub(super) profiles: BTreeMap<String, Profile>,
    profile_files: BTreeMap<PathBuf, Knowledge>,
    /// Both by the path as the user wrote it.
    models: BTreeMap<String, Arc<Model>>,
    /// What was left out of the decks, converted or guessed.
    pub(super) notices: Vec<String>,
    pub(super) marks: BTreeMap<String, ModelMark>,
}

impl<G: Playable> AssetCache<G> {
    pub(super) fn new() -> Self {
        Self {
            entrants: BTreeMap::new(),
            decks: BTreeMap::new(),
            profiles: BTreeMap::new(),
            profile_files: BTreeMap::new(),
            models: BTreeMap::new(),
            marks: BTreeMap::new(),
            notices: Vec::new(),
        }
    }

    pub(super) fn deck(&mut self, config: &Config) -> Result<(Deck, Serving)> {
        if !self.decks.contains_key(&config.deck) {
            let usual = || Ok((Deck::default(), Serving::Hundred, Vec::new()));
            let read = |path| read_deck(path, config);
            let (deck, serving, notices) = config.deck.as_deref().map_or_else(usual, read)?;
            self.notices.extend(notices);
            self.decks.insert(config.deck.clone(), (deck, serving));
        }
        Ok(self.decks[&config.deck].clone())
    }

    pub(super) fn knowledge(&mut self, source: &Source, config: &Config) -> Result<Knowledge> {
        let path = match source {
            Source::File(path) => path,
            Source::BuiltIn(knowledge) => {
                if knowledge.is_profile() {
                    self.profiles.insert(knowledge.to_string(), Profile::people());
                }
                return Ok(*knowledge);
            }
        };
        if let Some(&knowledge) = self.profile_files.get(path) {
            return Ok(knowledge);
        }
        let name = source.name();
        let profile = match config.profile_contents.get(&name) {
            Some(content) => profiles::parse(&name, content).map_err(|error| error.within(path.display()))?,
            None => profiles::read(path)?,
        };
        let kept = self.profiles.entry(name.clone()).or_insert_with(|| profile.clone());
        require!(*kept == profile, "two different profiles have the name {name}; rename one");
        Ok(*self.profile_files.entry(path.clone()).or_insert(profile.knowledge()))
    }

    /// The knowledge of an agent's option. A path in a config is relative to it, and a saved run has its own copy.
    pub(super) fn own_knowledge(&mut self, written: &str, config: &Config) -> Result<Knowledge> {
        let mut source: Source = written.parse()?;
        if let Some(folder) = config.agents_file.as_deref().and_then(Path::parent) {
            if config.saved_versions.as_ref().is_some_and(|saved| saved.profiles.contains_key(&source.name())) {
                source = source.saved().parse()?;
            }
            source = source.under(folder);
        }
        self.knowledge(&source, config)
    }

    pub(super) fn model(&mut self, model: ModelName<'_>, config: &Config) -> Result<Arc<Model>> {
        let (name, written, embedded) = match model {
            ModelName::Large => ("(embedded)", None, G::EMBEDDED.large),
            ModelName::Small | ModelName::SmallIfItFits => ("(embedded, small)", None, G::EMBEDDED.small),
            ModelName::File(RETIRED_MODEL) => (RETIRED_MODEL, None, G::EMBEDDED.retired),
            ModelName::File(path) => (path, Some(path), &[][..]),
        };
        if let Some(model) = self.models.get(name) {
            return Ok(model.clone());
        }
        let path = written.map(|written| locate(written, config));
        let file = config
            .model_files
            .get(name)
            .or(path.as_ref())
            .map(|path| salad_base::files::read(path, "model", MAX_MODEL_BYTES))
            .transpose()?;
        // A stored run keeps the embedded model that it began with, whatever its name now stands for.
        let began_with = config.saved_versions.as_ref().and_then(|saved| saved.models.get(name)).and_then(|mark| {
            [G::EMBEDDED.retired, G::EMBEDDED.small, G::EMBEDDED.large]
                .into_iter()
                .find(|bytes| sha256(bytes) == mark.sha256)
        });
        let bytes = file.as_deref().or(began_with).unwrap_or(embedded);
        let model = Arc::new(Model::from_bytes(bytes).map_err(|cause| Error::invalid(cause).about(Subject::Model))?);
        let mark = ModelMark {
            sha256: sha256(bytes),
            path: path.map(|path| std::path::absolute(&path).unwrap_or(path).display().to_string()),
        };
        self.marks.insert(name.to_owned(), mark);
        self.models.insert(name.to_owned(), model.clone());
        Ok(model)
    }
}

/// The deck of a run, and what the user should know of how it was read.
fn read_deck(path: &Path, config: &Config) -> Result<(Deck, Serving, Vec<String>)> {
    let in_file = |error: Error| error.within(path.display());
    let mut reading = match &config.deck_content {
        Some(content) => decks::parse(content, &config.reading).map_err(in_file)?,
        None => config.reading_of(path).read(path)?,
    };
    if let Some(size) = config.sample {
        reading.sample(size, config.seed.unwrap_or_default())?;
    }
    // A stored run's copy goes by the name of the user's own file.
    let name = config.deck_name.clone().unwrap_or_else(|| path.display().to_string());
    let notices = reading.notices().into_iter().map(|note| format!("{name}: {note}"));
    let deck = reading.deck().map_err(in_file)?;
    let serving = if deck == Deck::default() { Serving::Hundred } else { reading.serving() };
    Ok((deck, serving, notices.collect()))
}

/// A path in a config is relative to the config. A saved run knows where its models were, and if one has gone
/// from there, it may have moved along with the run.
fn locate(written: &str, config: &Config) -> PathBuf {
    let Some(file) = &config.agents_file else { return written.into() };
    let beside = file.parent().unwrap_or(Path::new("")).join(written);
    let saved = config.saved_versions.as_ref().and_then(|saved| saved.models.get(written)?.path.as_ref());
    saved.map(PathBuf::from).filter(|saved| saved.exists() || !beside.exists()).unwrap_or(beside)
}
