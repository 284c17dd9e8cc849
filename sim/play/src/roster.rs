//! The list of built-in agents. Their names, help, shell completions and options all come from this list.

use std::path::Path;
use std::sync::Arc;

use salad_agents::internal::compiled_once;
use salad_agents::{Goal, Learned, Model, Random, Search};
use salad_base::count::parse_count;
use salad_base::text::grouped;
use salad_base::{Error, Result, require};
use salad_engine::internal::unknown;

use crate::bots;
use crate::games::{SimGame, each_game, those_that};
use crate::spec::{Builder, OptionHelp, Spec};

/// The largest budget of a search, in worlds (guesses at the hidden cards) or in iterations. A decision then takes
/// seconds to minutes.
const MAX_BUDGET: u32 = 1_000_000;

/// The option that plays a model under rules that it was never trained for.
pub const ANY_RULES: &str = "any_rules";

/// The option of any agent that adds points to its total.
pub const HANDICAP: &str = "handicap";

const GOALS: [(&str, Goal); 3] = [("points", Goal::Points), ("win", Goal::Win), ("avoid_last", Goal::AvoidLast)];

/// The default budgets of a search whose games are played out by a network, which is far slower than the heuristic.
const NETWORK_WORLDS: u32 = 160;
const NETWORK_ITERATIONS: u32 = 256;

pub struct BuiltIn<G: SimGame> {
    pub name: &'static str,
    pub help: &'static str,
    pub options: Vec<OptionHelp>,
    pub build: Build<G>,
}

/// Takes an agent's options from the spec, and returns what makes copies of the agent.
type Build<G> = fn(&mut Spec<'_>, &mut Resources<'_>) -> Result<Builder<G>>;

/// What building an agent may need besides its options, and what the building reports back.
pub struct Resources<'a> {
    /// Loads a model.
    pub model: &'a mut dyn FnMut(ModelName<'_>) -> Result<Arc<Model>>,
    /// Whether the games have all been played, so that no model or program need be at hand.
    pub played: bool,
    /// The config file that named the agent, unless the user trusts that file to start programs.
    pub untrusted: Option<&'a Path>,
    /// What the agent could remember. The agent's builder sets this.
    pub memory: Memory,
    /// Whether the agent's models may play under rules that they were not trained for. The builder sets this too.
    pub any_rules: bool,
    /// Whether the agent's moves depend on how the heuristic plays. The builder sets this too.
    pub uses_heuristic: bool,
}

/// Which model `learned` plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelName<'a> {
    Large,
    Small,
    /// The small model, for an agent that can do without it under rules that it was not trained for.
    SmallIfItFits,
    /// A path as the user wrote it.
    File(&'a str),
}

/// What an agent could keep from one decision to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Nothing.
    None,
    /// What one seat has seen of a deal, as a person would. Each seat needs a process of its own.
    OwnSeat,
    /// Anything that it is shown, in any seat. The results say so beside the agent's name.
    Everything,
}

/// The built-in agents of a game.
pub fn built_in<G: SimGame>() -> Vec<BuiltIn<G>> {
    compiled_once!(list_built_in: fn() -> Vec<BuiltIn<G>>)()
}

fn list_built_in<G: SimGame>() -> Vec<BuiltIn<G>> {
    let agent = |name, help, options, build: Build<G>| BuiltIn { name, help, options, build };
    let any_rules = OptionHelp::new(ANY_RULES, false, "lets a model play under rules that it was never trained for");
    let of_search = |budget: OptionHelp| {
        let goal = OptionHelp::new("goal", "points", "tricks: points, win or avoid_last");
        let policies = "who plays on: heuristic, or with a smaller budget, learned or a model's file";
        vec![budget, goal, OptionHelp::new("policy", "heuristic", policies), any_rules.clone()]
    };
    let flat =
        of_search(OptionHelp::new("worlds", Search::<G>::WORLDS, "the most sampled worlds that a move is tried in"));
    let tree = of_search(OptionHelp::new("iterations", Search::<G>::ITERATIONS, "playouts for each decision"));
    let of_model = vec![
        OptionHelp::new("model", "embedded", "a file from salad train"),
        OptionHelp::new("size", "large", "small is for millions of games"),
        any_rules,
    ];
    vec![
        agent("random", "any legal move", Vec::new(), |_, _| Ok(Arc::new(|_| Box::new(Random)))),
        agent("naive", "in the food games, a newcomer who takes every guess at face value", G::naive_options(), naive),
        agent("heuristic", "fast rules of thumb", G::heuristic_options(), |spec, resources| {
            resources.uses_heuristic = true;
            G::heuristic(spec)
        }),
        agent("mc", "flat Monte Carlo search", flat.clone(), |spec, resources| {
            search(spec, resources, Search::flat, "worlds", [Search::<G>::WORLDS, NETWORK_WORLDS])
        }),
        agent("ismcts", "information-set tree search", tree, |spec, resources| {
            search(spec, resources, Search::tree, "iterations", [Search::<G>::ITERATIONS, NETWORK_ITERATIONS])
        }),
        agent(
            "learned",
            "a trained network: one that comes with salad, or model=FILE from salad train",
            of_model,
            learned,
        ),
        agent("cheater", "mc on the true state, to show what hidden information is worth", flat, |spec, resources| {
            search(spec, resources, Search::cheater, "worlds", [Search::<G>::WORLDS, NETWORK_WORLDS])
        }),
        agent(bots::NAME, "a program of your own, as in \"exec:cmd=python3 bot.py\"", bots::options(), exec),
    ]
}

/// Each agent's name and help, which are the same in every game.
pub fn listing() -> Vec<(&'static str, &'static str)> {
    let [first, ..] = each_game!(G => built_in::<G>().iter().map(|agent| (agent.name, agent.help)).collect());
    first
}

pub fn names() -> Vec<&'static str> {
    listing().into_iter().map(|(name, _)| name).collect()
}

impl<G: SimGame> BuiltIn<G> {
    /// The agent's behaviour version in this game. It is raised whenever a change makes the agent choose other moves.
    pub fn version(&self) -> u32 {
        let raised = G::FACTS.agent_versions.iter().find(|(agent, _)| *agent == self.name);
        raised.map_or(1, |(_, version)| *version)
    }
}

fn naive<G: SimGame>(spec: &mut Spec<'_>, _: &mut Resources<'_>) -> Result<Builder<G>> {
    let games = those_that(|game| game.has_food);
    G::naive(spec)?.ok_or_else(|| Error::bad_input(format!("naive plays {games}, and not {}", G::NAME)))
}

/// Builds one of the searches. `key` is the name of its budget, whose default depends on whether a network plays on.
fn search<G: SimGame>(
    spec: &mut Spec<'_>,
    resources: &mut Resources<'_>,
    new: fn(&G, u32) -> Search<G>,
    key: &'static str,
    [usual, with_network]: [u32; 2],
) -> Result<Builder<G>> {
    let budget = spec.take(key, parse_budget)?;
    let goal = spec.take("goal", |word| {
        let found = GOALS.iter().find(|(name, _)| *name == word).map(|(_, goal)| *goal);
        found.ok_or_else(|| Error::bad_input(unknown("goal", word, &GOALS.map(|(name, _)| name))))
    })?;
    let with_goals = those_that(|game| game.lowest_wins());
    require!(goal.is_none() || G::LOWEST_WINS, "goal is for {with_goals}; {} has only one", G::NAME);
    let network = spec.take("policy", Ok)?.filter(|&policy| policy != "heuristic");
    resources.any_rules = spec.flag(ANY_RULES)?;
    require!(network.is_some() || !resources.any_rules, "{ANY_RULES} is for a search whose policy is a model");
    // A search for wins or against losses asks the heuristic how much the later hands can swing.
    resources.uses_heuristic = network.is_none() || goal.is_some_and(|goal| goal != Goal::Points);
    let mut load = |name| (resources.model)(name).map_err(|error| error.within("policy"));
    let models = match network.filter(|_| !resources.played) {
        None => None,
        Some("learned") => Some((load(ModelName::Large)?, load(ModelName::SmallIfItFits)?)),
        Some(path) => Some((load(ModelName::File(path))?, load(ModelName::File(path))?)),
    };
    let budget = budget.unwrap_or(if models.is_some() { with_network } else { usual });
    Ok(Arc::new(move |game| {
        let search = new(game, budget).goal(game, goal.unwrap_or_default());
        Box::new(match models.clone() {
            // A stored run may have the small model of an earlier release, which cannot see house rules.
            Some((starts, plays_on)) if plays_on.understands(game) => search.with_models(game, starts, plays_on),
            Some((starts, _)) => search.with_models(game, starts.clone(), starts),
            None => search,
        })
    }))
}

fn learned<G: SimGame>(spec: &mut Spec<'_>, resources: &mut Resources<'_>) -> Result<Builder<G>> {
    let name = model_name(spec)?;
    resources.any_rules = spec.flag(ANY_RULES)?;
    if resources.played {
        // The agent will make no move, so its model need not be loaded.
        return Ok(Arc::new(|_| Box::new(Random)));
    }
    let model = (resources.model)(name)?;
    Ok(Arc::new(move |game| Box::new(Learned::unchecked(game, model.clone()))))
}

/// Takes the options of `learned`.
pub fn model_name<'a>(spec: &mut Spec<'a>) -> Result<ModelName<'a>> {
    let path = spec.take("model", Ok)?;
    let size = spec.take("size", |word| match word {
        "large" => Ok(ModelName::Large),
        "small" => Ok(ModelName::Small),
        _ => Err(Error::bad_input(unknown("size", word, &["large", "small"]))),
    })?;
    require!(path.is_none() || size.is_none(), "size chooses among the embedded models, so it does not go with model");
    Ok(path.map(ModelName::File).or(size).unwrap_or(ModelName::Large))
}

fn exec<G: SimGame>(spec: &mut Spec<'_>, resources: &mut Resources<'_>) -> Result<Builder<G>> {
    if let Some(file) = resources.untrusted.map(Path::display) {
        return Err(Error::bad_input(format!("{file} would start this program. If you trust it, add --allow-exec")));
    }
    let shared = spec.flag("shared")?;
    resources.memory = if shared { Memory::Everything } else { Memory::OwnSeat };
    bots::builder(spec, shared, !resources.played)
}

/// Reads a handicap, which is a whole number of points of either sign. The game sets its limits.
pub fn parse_handicap(text: &str) -> Result<i32> {
    let refusal = || Error::bad_input(format!("{text:?} is not a whole number of points, or is too large"));
    text.trim().parse::<i32>().map_err(|cause| refusal().because(cause))
}

pub fn parse_budget(text: &str) -> Result<u32> {
    let budget = parse_count(text)?.try_into().ok().filter(|budget| (1..=MAX_BUDGET).contains(budget));
    budget.ok_or_else(|| Error::bad_input(format!("{text} is not from 1 to {}", grouped(MAX_BUDGET.into()))))
}
