//! From an agent's text to something that can fill a seat.

use std::sync::Arc;

use salad_agents::{Agent, Goal, Heuristic, Learned, Model, Random, Search};
use salad_engine::Game;
use salad_engine::food::Knowledge;
use salad_engine::internal::unknown;

use super::config::Config;
use super::count::parse_count;
use super::shelf::Shelf;
use super::spec::Spec;
use crate::error::{Result, require};
use crate::games::Played;
use crate::{Error, bots, text};

/// The longest list of agents.
const MAX_AGENTS: usize = 32;

pub(crate) const BUILT_IN: [&str; 7] = ["random", "heuristic", "mc", "ismcts", "learned", "cheater", "exec"];

/// The largest budget of a search. A decision then takes seconds to minutes.
const MAX_BUDGET: u32 = 1_000_000;

/// Makes one thread's copy of an agent.
pub type Builder<G> = Arc<dyn Fn(&G) -> Box<dyn Agent<G>> + Send + Sync>;

/// One of the agents in a run.
#[derive(Clone)]
pub(crate) struct Entrant<G: Game> {
    pub(crate) label: String,
    /// Overrides the run's level.
    pub(crate) knowledge: Option<Knowledge>,
    pub(crate) version: Option<u32>,
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) build: Builder<G>,
}

/// The distinct agents of a list, and for each item of the list, which of them it is.
pub(super) fn roster<G: Played>(config: &Config, shelf: &mut Shelf<G>) -> Result<(Vec<Entrant<G>>, Vec<u8>)> {
    let list = &config.agents;
    require!(list.len() <= MAX_AGENTS, "{} agents are listed, and the limit is {MAX_AGENTS}", list.len());
    let mut entrants = Vec::<Entrant<G>>::new();
    let mut texts = Vec::new();
    let mut numbers = Vec::new();
    for text in list {
        let number = texts.iter().position(|other| *other == text).unwrap_or(texts.len());
        if number == texts.len() {
            let entrant = shelf.entrants.get(text).cloned().map_or_else(|| Entrant::new(text, config, shelf), Ok)?;
            shelf.entrants.insert(text.clone(), entrant.clone());
            let label = &entrant.label;
            require!(
                entrants.iter().all(|other| other.label != *label),
                "two different agents have the label {label:?}"
            );
            entrants.push(entrant);
            texts.push(text);
        }
        numbers.push(number as u8);
    }
    Ok((entrants, numbers))
}

impl<G: Played> Entrant<G> {
    fn new(text: &str, config: &Config, shelf: &mut Shelf<G>) -> Result<Self> {
        let in_agent = |error: Error| error.within(format!("agent {text:?}"));
        let spec = Spec::parse(text).map_err(in_agent)?;
        let names: Vec<&str> = BUILT_IN.into_iter().chain(config.defined.keys().map(String::as_str)).collect();
        require!(names.contains(&spec.name), "{}", unknown("agent", spec.name, &names));
        Self::with_options(text, spec, config, shelf).map_err(in_agent)
    }

    fn with_options(text: &str, mut spec: Spec<'_>, config: &Config, shelf: &mut Shelf<G>) -> Result<Self> {
        let label = text::printable(spec.take("label", Ok)?.unwrap_or(text)).replace('\n', " ");
        let knowledge = spec.take("knowledge", |level| Ok(level.parse()?))?;
        let mut model = None;
        let (build, version): (Builder<G>, _) = match (config.defined.get(spec.name), spec.name) {
            (Some(defined), _) => {
                let builder = defined.downcast_ref::<Builder<G>>().cloned();
                (
                    builder
                        .ok_or_else(|| Error::bad_input(format!("it was defined for another game than {}", G::NAME)))?,
                    None,
                )
            }
            (None, "random") => (Arc::new(|_| Box::new(Random)), Some(Random::VERSION)),
            (None, "heuristic") => (G::heuristic(&mut spec)?, Some(Heuristic::<G>::VERSION)),
            (None, "learned") if config.played => {
                spec.take("model", Ok)?;
                (Arc::new(|_| Box::new(Random)), None)
            }
            (None, "learned") => {
                let model = model.insert(shelf.model(spec.take("model", Ok)?, config)?).clone();
                (Arc::new(move |game| Box::new(Learned::unchecked(game, model.clone()))), Some(Learned::<G>::VERSION))
            }
            (None, "exec") => {
                if let Some(file) = config.agents_file.as_ref().filter(|_| !config.allow_exec) {
                    let file = file.display();
                    return Err(Error::bad_input(format!(
                        "{file} would start this program. If you trust it, add --allow-exec"
                    )));
                }
                (bots::builder(&mut spec, !config.played)?, None)
            }
            // The playouts are the heuristic's, so a new heuristic is a new search too.
            (None, _) => (search(&mut spec)?, Some(Search::<G>::VERSION + Heuristic::<G>::VERSION - 1)),
        };
        let build = G::handicap(&mut spec, build)?;
        spec.finish()?;
        Ok(Self { label, knowledge, version, model, build })
    }
}

/// `mc`, `ismcts` or `cheater`.
fn search<G: Played>(spec: &mut Spec<'_>) -> Result<Builder<G>> {
    let (new, key, usual): (fn(&G, u32) -> Search<G>, _, _) = match spec.name {
        "ismcts" => (Search::tree, "iterations", Search::<G>::ITERATIONS),
        "cheater" => (Search::cheater, "worlds", Search::<G>::WORLDS),
        _ => (Search::flat, "worlds", Search::<G>::WORLDS),
    };
    let budget = spec.take(key, parse_budget)?;
    let goal: Option<Goal> = spec.take("goal", |word| match word {
        "points" => Ok(Goal::Points),
        "win" => Ok(Goal::Win),
        "avoid_last" => Ok(Goal::AvoidLast),
        _ => Err(Error::bad_input(unknown("goal", word, &["points", "win", "avoid_last"]))),
    })?;
    require!(goal.is_none() || G::LOWEST_WINS, "goal is for tricks; {} has only one", G::NAME);
    Ok(Arc::new(move |game| Box::new(new(game, budget.unwrap_or(usual)).goal(game, goal.unwrap_or_default()))))
}

pub(crate) fn parse_budget(text: &str) -> Result<u32> {
    let budget = parse_count(text)?.try_into().ok().filter(|budget| (1..=MAX_BUDGET).contains(budget));
    budget.ok_or_else(|| Error::bad_input(format!("{text} is not from 1 to {}", text::grouped(MAX_BUDGET.into()))))
}
