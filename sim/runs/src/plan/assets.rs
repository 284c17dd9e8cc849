//! Loads the decks, profiles and models of a run. Each is read once, however many of the run's settings use it.
//!
//! A profile is a model of how some people guess the nutrients of foods. A model is a trained network.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use salad_agents::internal::Embedded;
use salad_agents::{Model, Playable};
use salad_base::text::sha256;
use salad_base::{Error, Result, Subject, require};
use salad_engine::food::{Deck, Knowledge, Profile};
use salad_play::roster::ModelName;
use salad_tables::decks::{self, Serving};
use salad_tables::profiles::{self, KnowledgeSource};

use crate::config::versions::{ModelMark, Versions};
use crate::config::{Config, DeckNotices};
use crate::migrate::RETIRED_MODEL;

const MAX_MODEL_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub(super) struct AssetCache {
    embedded: Embedded,
    decks: BTreeMap<Option<PathBuf>, (Deck, Serving)>,
    /// The profiles, by name. The built-in profile `people` is among them if any seat has it.
    pub(super) profiles: BTreeMap<String, Profile>,
    profile_files: BTreeMap<PathBuf, Knowledge>,
    /// Each model and its hash, by the path as the user wrote it.
    models: BTreeMap<String, (Arc<Model>, ModelMark)>,
    /// The behaviour version of each agent so far, by its label.
    pub(super) agent_versions: BTreeMap<String, u32>,
    /// What the rules of the run add to the version of each agent that relies on the heuristic, by its label.
    pub(super) revisions: BTreeMap<String, u32>,
    /// What was left out of the decks, converted or guessed.
    pub(super) notices: Vec<String>,
}

impl AssetCache {
    pub(super) fn new<G: Playable>() -> Self {
        Self { embedded: G::EMBEDDED, ..Self::default() }
    }

    /// The versions of all that has been loaded.
    pub(super) fn versions(&self) -> Versions {
        let revised =
            |(label, version): (&String, &u32)| (label.clone(), version + self.revisions.get(label).unwrap_or(&0));
        Versions {
            engine: salad_engine::VERSION,
            agents: self.agent_versions.iter().map(revised).collect(),
            models: self.models.iter().map(|(name, (_, mark))| (name.clone(), mark.clone())).collect(),
            profiles: self.profiles.iter().map(|(name, profile)| (name.clone(), profiles::hash(profile))).collect(),
        }
    }

    pub(super) fn deck(&mut self, config: &Config) -> Result<(Deck, Serving)> {
        if !self.decks.contains_key(&config.setting.deck.path) {
            let usual = || Ok((Deck::default(), Serving::Hundred, Vec::new()));
            let read = |path| read_deck(path, config);
            let (deck, serving, notices) = config.setting.deck.path.as_deref().map_or_else(usual, read)?;
            self.notices.extend(notices);
            self.decks.insert(config.setting.deck.path.clone(), (deck, serving));
        }
        Ok(self.decks[&config.setting.deck.path].clone())
    }

    pub(super) fn knowledge(&mut self, source: &KnowledgeSource, config: &Config) -> Result<Knowledge> {
        let path = match source {
            KnowledgeSource::File(path) => path,
            KnowledgeSource::BuiltIn(knowledge) => {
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
        let profile = match config.setting.profile_contents.get(&name) {
            Some(content) => profiles::parse(&name, content).map_err(|error| error.within(path.display()))?,
            None => profiles::read(path)?,
        };
        let kept = self.profiles.entry(name.clone()).or_insert_with(|| profile.clone());
        require!(*kept == profile, "two different profiles have the name {name}; rename one");
        Ok(*self.profile_files.entry(path.clone()).or_insert(profile.knowledge()))
    }

    /// The knowledge of an agent's option. A path in a config is relative to it, and a saved run has its own copy.
    pub(super) fn own_knowledge(&mut self, written: &str, config: &Config) -> Result<Knowledge> {
        let mut source: KnowledgeSource = written.parse()?;
        if let Some(folder) = config.lineup.file.as_deref().and_then(Path::parent) {
            if config.stored.versions.as_ref().is_some_and(|saved| saved.profiles.contains_key(&source.name())) {
                source = source.saved().parse()?;
            }
            source = source.under(folder);
        }
        self.knowledge(&source, config)
    }

    pub(super) fn model(&mut self, model: ModelName<'_>, config: &Config) -> Result<Arc<Model>> {
        let Embedded { large, small, retired } = self.embedded;
        let (name, written, embedded) = match model {
            ModelName::Large => ("(embedded)", None, large),
            ModelName::Small | ModelName::SmallIfItFits => ("(embedded, small)", None, small),
            ModelName::File(RETIRED_MODEL) => (RETIRED_MODEL, None, retired[0]),
            ModelName::File(path) => (path, Some(path), &[][..]),
        };
        if let Some((model, _)) = self.models.get(name) {
            return Ok(model.clone());
        }
        let path = written.map(|written| locate(written, config));
        let source = config.lineup.model_files.get(name).or(path.as_ref());
        let file = source.map(|path| salad_base::files::read(path, "model", MAX_MODEL_BYTES)).transpose()?;
        // A stored run keeps the embedded model that it began with, whatever its name now stands for.
        let stored = config.stored.versions.as_ref().and_then(|saved| saved.models.get(name));
        let began_with = stored.and_then(|mark| retired.iter().copied().find(|bytes| sha256(bytes) == mark.sha256));
        let bytes = file.as_deref().or(began_with).unwrap_or(embedded);
        let model = Arc::new(Model::from_bytes(bytes).map_err(|cause| Error::invalid(cause).about(Subject::Model))?);
        let mark = ModelMark {
            sha256: sha256(bytes),
            path: path.map(|path| std::path::absolute(&path).unwrap_or(path).display().to_string()),
        };
        self.models.insert(name.to_owned(), (model.clone(), mark));
        Ok(model)
    }
}

/// The deck of a run, and what the user should know of how it was read.
fn read_deck(path: &Path, config: &Config) -> Result<(Deck, Serving, Vec<String>)> {
    let in_file = |error: Error| error.within(path.display());
    let source = &config.setting.deck;
    let mut reading = match &source.content {
        Some(content) => decks::parse(content, &source.reading).map_err(in_file)?,
        None => config.reading_of(path).read(path)?,
    };
    let of_table = reading.notices();
    if let Some(size) = source.sample {
        reading.sample(size, config.run.seed.unwrap_or_default())?;
    }
    // A stored run's copy goes by the name of the user's own file.
    let name = source.name.clone().unwrap_or_else(|| path.display().to_string());
    let notices = match source.notices {
        DeckNotices::All => reading.notices(),
        DeckNotices::OfTable => of_table,
        DeckNotices::None => Vec::new(),
    };
    let notices = notices.into_iter().map(|note| format!("{name}: {note}"));
    let deck = reading.deck().map_err(in_file)?;
    let serving = if deck == Deck::default() { Serving::Hundred } else { reading.report.serving() };
    Ok((deck, serving, notices.collect()))
}

/// Finds a model's file. A path in a config is relative to the config. A stored run knows where its models were, and
/// a model that has gone from there may have moved along with the run.
fn locate(written: &str, config: &Config) -> PathBuf {
    let Some(file) = &config.lineup.file else { return written.into() };
    let beside = file.parent().unwrap_or(Path::new("")).join(written);
    let saved = config.stored.versions.as_ref().and_then(|saved| saved.models.get(written)?.path.as_ref());
    saved.map(PathBuf::from).filter(|saved| saved.exists() || !beside.exists()).unwrap_or(beside)
}
