//! Turns an agent's text, such as `mc:worlds=64`, into an *entrant*: one distinct agent of a run, which may fill
//! several seats.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use salad_agents::internal::Tensor;
use salad_agents::{Model, ModelError, ModelErrorKind};
use salad_base::{Error, Result, Subject, require, text};
use salad_engine::Game;
use salad_engine::food::Knowledge;
use salad_engine::internal::unknown;
use salad_play::environment::check_tensor;
use salad_play::games::{SimGame, choices, for_game};
use salad_play::roster::{self, ANY_RULES, HANDICAP, Memory, ModelName, Resources};
use salad_play::spec::{Builder, Spec};

use super::assets::AssetCache;
use crate::config::Config;
use crate::migrate;

/// The longest list of agents.
const MAX_AGENTS: usize = 32;

/// Why a model cannot play a run's rules, if that is what the run was refused for.
pub fn unsuited_model(refusal: &Error) -> Option<String> {
    let cause = std::error::Error::source(refusal)?.downcast_ref::<ModelError>()?;
    (cause.kind() == ModelErrorKind::Unsuited).then(|| cause.to_string())
}

/// One of the agents in a run.
#[derive(Clone)]
pub struct Entrant<G: Game> {
    pub label: String,
    /// The agent as the user wrote it, such as `mc:worlds=64`.
    pub text: String,
    /// The agent's own knowledge of food, which overrides the run's.
    pub knowledge: Option<Knowledge>,
    /// The points that are added to the agent's total, in whichever seat it sits.
    pub handicap: Option<i32>,
    pub(crate) memory: Memory,
    /// The array that an outside bot asks to be sent.
    observes: Option<Tensor>,
    /// The models that must fit each game that the agent plays.
    models: Vec<Arc<Model>>,
    /// Whether the user lets those models play under rules that they were not trained for.
    any_rules: bool,
    /// Whether the agent's moves depend on how the heuristic plays.
    pub(super) uses_heuristic: bool,
    pub build: Builder<G>,
}

/// The entrants made so far, by their text. Settings that share an outside bot then share its process too.
pub(super) type EntrantCache<G> = BTreeMap<String, Entrant<G>>;

/// The entrants of the config's list of agents, and for each item of that list, the index of its entrant.
pub(super) fn entrants_of<G: SimGame>(
    config: &Config,
    assets: &mut AssetCache,
    known: &mut EntrantCache<G>,
) -> Result<(Vec<Entrant<G>>, Vec<u8>)> {
    let list = &config.lineup.agents;
    require!(list.len() <= MAX_AGENTS, "{} agents are listed, and the limit is {MAX_AGENTS}", list.len());
    let mut entrants = Vec::<Entrant<G>>::new();
    let texts = list.iter().unique().collect_vec();
    for &text in &texts {
        let entrant = known.get(text).cloned().map_or_else(|| Entrant::new(text, config, assets), Ok);
        let entrant = entrant.map_err(|error| error.about(Subject::Agent))?;
        known.insert(text.clone(), entrant.clone());
        let label = &entrant.label;
        require!(entrants.iter().all(|other| other.label != *label), "two different agents have the label {label:?}");
        entrants.push(entrant);
    }
    let numbers = list.iter().filter_map(|text| texts.iter().position(|other| *other == text));
    Ok((entrants, numbers.map(|number| number as u8).collect()))
}

/// An agent's name in results: its option `label`, or else its whole `text`.
pub fn label_of(text: &str) -> String {
    let label = Spec::parse(text).ok().and_then(|spec| spec.get("label"));
    text::printable(label.unwrap_or(text)).replace('\n', " ")
}

/// The model that `text` names: `learned` with any of its options, or else a file.
pub fn named_model<G: SimGame>(text: &str, config: &Config) -> Result<Arc<Model>> {
    load_model(text, config, AssetCache::new::<G>())
}

fn load_model(text: &str, config: &Config, mut assets: AssetCache) -> Result<Arc<Model>> {
    if text.split(':').next() != Some("learned") {
        return assets.model(ModelName::File(text), config);
    }
    let mut spec = Spec::parse(text)?;
    migrate::agent(&mut spec, text, config, None)?;
    let name = roster::model_name(&mut spec)?;
    spec.finish()?;
    assets.model(name, config)
}

/// Says what is wrong with an agent's text, whatever the table.
pub fn check_agent(game: &str, text: &str) -> Result<()> {
    for_game!(Some(game), G => Entrant::<G>::new(text, &Config::default(), &mut AssetCache::new::<G>()).map(drop))
}

impl<G: SimGame> Entrant<G> {
    fn new(text: &str, config: &Config, assets: &mut AssetCache) -> Result<Self> {
        let in_agent = |error: Error| error.within(format!("agent {text:?}"));
        let mut spec = Spec::parse(text).map_err(in_agent)?;
        spec.take("label", Ok)?;
        let label = label_of(text);
        let knowledge = spec.take("knowledge", |level| assets.own_knowledge(level, config)).map_err(in_agent)?;
        let handicap = spec.take(HANDICAP, roster::parse_handicap).map_err(in_agent)?;
        let observes = spec.get("observe").and_then(|name| name.parse().ok());
        let mut models = Vec::new();
        let mut any_rules = false;
        let mut uses_heuristic = false;
        let built_in = roster::built_in::<G>().into_iter().find(|agent| agent.name == spec.name);
        let current = built_in.as_ref().map(|agent| agent.version());
        let version = migrate::agent(&mut spec, &label, config, current).map_err(in_agent)?;
        let (build, version, memory) = match (config.lineup.defined.get(spec.name), built_in) {
            (Some(defined), _) => {
                let other_game = || Error::bad_input(format!("it was defined for another game than {}", G::NAME));
                (defined.downcast_ref::<Builder<G>>().cloned().ok_or_else(other_game), None, Memory::Everything)
            }
            (None, Some(agent)) => {
                let mut resources = Resources {
                    model: &mut |name| {
                        let model = assets.model(name, config)?;
                        models.extend((name != ModelName::SmallIfItFits).then(|| model.clone()));
                        Ok(model)
                    },
                    played: config.stored.is_played,
                    untrusted: config.lineup.file.as_deref().filter(|_| !config.lineup.allow_exec),
                    memory: Memory::None,
                    any_rules: false,
                    uses_heuristic: false,
                };
                let build = (agent.build)(&mut spec, &mut resources);
                any_rules = resources.any_rules;
                uses_heuristic = resources.uses_heuristic;
                (build, version, resources.memory)
            }
            (None, None) => {
                let names: Vec<&str> =
                    roster::names().into_iter().chain(config.lineup.defined.keys().map(String::as_str)).collect();
                return Err(Error::bad_input(unknown("agent", spec.name, &names)));
            }
        };
        let build = build.and_then(|build| choices::simplified(&mut spec, build)).map_err(in_agent)?;

        spec.finish().map_err(in_agent)?;
        assets.agent_versions.extend(version.map(|version| (label.clone(), version)));
        let text = text.to_owned();
        Ok(Self { label, text, knowledge, handicap, memory, observes, models, any_rules, uses_heuristic, build })
    }

    /// Refuses a game that one of the agent's models was not trained for. If the user or the config allows other rules,
    /// returns a notice of them instead.
    pub(super) fn check_models(&self, game: &G, config: &Config) -> Result<Option<String>> {
        let label = &self.label;
        if let Some(tensor) = self.observes {
            check_tensor(game, tensor)
                .map_err(|error| error.about(Subject::Agent).within(format!("agent {label:?}")))?;
        }
        let refuse = |cause| Error::invalid(cause).about(Subject::Model).within(format!("agent {label:?}"));
        self.models.iter().try_for_each(|model| model.check_playable(game)).map_err(refuse)?;
        let Err(unfit) = self.models.iter().try_for_each(|model| model.check(game)) else { return Ok(None) };
        if self.any_rules || config.stored.any_rules {
            return Ok(Some(format!("{label}: {unfit}")));
        }
        let fitting = match Model::large::<G>().is_ok_and(|large| large.check(game).is_ok()) {
            true => "plain learned, which was trained under them".to_owned(),
            false => format!(
                "mc or heuristic, which follow any rules, or train a model under them with `salad train {} --init learned`",
                G::NAME
            ),
        };
        Err(refuse(unfit)
            .and(format!(". Use {fitting}. To play this model anyway, give it the option {ANY_RULES}=true")))
    }
}
