//! Plays one player's games for a question until the question is settled, or the player's budget is spent.
//!
//! A *look* is a tournament after which the sampling may stop. Each look has four times the games of the one before.
//! Every interval is widened to allow for all the tables, topics, items, players and looks of the verdict.

use itertools::Itertools;
use salad_base::Result;
use salad_play::games::habits::CHOICE;
use salad_play::spec::with_option;
use salad_runs::config::{Command, Config, Figures, Job};
use salad_runs::run::Run;
use salad_stats::evidence::Evidence;
use salad_stats::summary::{Figure, Interval};

use super::job::{CheckJob, Player, Speed};
use super::topic::{DEAD_OBJECTIVE, Games, TITLES, TOPICS, Topic};
use crate::experiment::{Experiment, Halt, Measurement};
use crate::strategy::{self, StrategyJob};

/// The games of each look, as a part of the budget.
const LOOKS: [u64; 3] = [16, 4, 1];

/// With fewer games than this, intervals are too rough to stop by, and a figure may be the same in all by chance.
const FEWEST_GAMES: u64 = 60;

/// The parts of a fast player's budget that a network and a search get.
const NETWORK_PART: u64 = 8;
const SEARCH_PART: u64 = 64;

/// The parts of a budget that go to watching every move, and to pricing each simple rule.
const WATCHED_PART: u64 = 16;
const PRICING_PART: u64 = 32;

/// A game with more moves than this gives the slow players fewer games, in proportion. A move in a food game takes them
/// far longer than a card does.
const USUAL_MOVES: f64 = 500.0;
const USUAL_MOVES_WITH_FOOD: f64 = 20.0;

/// One item of one topic, as one player's games show it.
#[derive(Clone)]
pub(super) struct Estimate {
    pub(super) topic: &'static Topic,
    pub(super) item: Option<String>,
    pub(super) value: f64,
    /// The widened interval.
    pub(super) ci: Option<Interval>,
    pub(super) limit: f64,
    /// Whether the ordinary 95% interval lies beyond the threshold. That is too little for a finding, but too much to
    /// call the game sound.
    pub(super) is_suspect: bool,
}

impl Estimate {
    pub(super) fn excess(&self) -> f64 {
        self.topic.excess(self.value, self.limit)
    }

    pub(super) fn is_flawed(&self) -> bool {
        self.ci.is_some_and(|ci| self.topic.is_beyond(ci, self.limit))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.ci.is_some_and(|ends| ends.iter().all(|&end| self.topic.excess(end, self.limit) <= 0.0))
    }

    pub(super) fn is_settled(&self) -> bool {
        self.is_flawed() || self.is_sound()
    }
}

/// One set of rules at one table, on one series of deals.
#[derive(Clone)]
pub(super) struct Sampler<'a> {
    pub(super) job: &'a CheckJob,
    pub(super) config: Config,
    pub(super) seats: usize,
    /// What the slow players' budgets are divided by.
    pub(super) thrift: f64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        job: &'a CheckJob,
        seats: usize,
        config: Config,
        experiment: &mut Experiment<'_>,
    ) -> Result<Self, Halt> {
        let probe = experiment.measure(Run::in_memory(&config.clone().agents(["heuristic"]).games(FEWEST_GAMES))?)?;
        let moves = probe.find("decisions", None).map_or(0.0, |moves| moves.value);
        let usual = if job.facts.has_food { USUAL_MOVES_WITH_FOOD } else { USUAL_MOVES };
        Ok(Self { job, config, seats, thrift: (moves / usual).max(1.0) })
    }

    /// The most games that a player of this speed plays for one question.
    pub(super) fn budget(&self, speed: Speed) -> u64 {
        let part = match speed {
            Speed::Fast => return self.job.games,
            Speed::Network => NETWORK_PART,
            Speed::Search => SEARCH_PART,
        };
        ((self.job.games / part) as f64 / self.thrift) as u64
    }

    /// The estimates of every topic that these `games` answer, from the first look at which they are `enough`, or else
    /// from the last. Also returns that look's other figures.
    pub(super) fn sample(
        &self,
        experiment: &mut Experiment<'_>,
        player: &Player,
        games: Games,
        enough: impl Fn(&[Estimate]) -> bool,
    ) -> Result<(Vec<Estimate>, Measurement), Halt> {
        let mut config = self.config.clone();
        let mut budget = self.budget(player.speed);
        config.lineup.agents = vec![player.spec.clone()];
        match games {
            // Only the food games have a topic that needs a figure for each card.
            Games::SelfPlay => config.run.figures = self.job.facts.has_food.then_some(Figures::All),
            Games::Watched => {
                config.job = Job::Plain(Command::Strategy);
                config.run.figures = Some(Figures::All);
                budget /= WATCHED_PART;
            }
            Games::AgainstRandom => config.lineup.agents = against(player, "random")?,
            Games::AgainstSimple => config.lineup.agents = against(player, &self.simple_strategy(experiment)?)?,
        }
        let mut found = (Vec::new(), Measurement::default());
        for size in looks(budget) {
            let measured = experiment.measure(Run::in_memory(&config.clone().games(size))?)?;
            let topics = TOPICS.into_iter().filter(|topic| topic.games == games);
            found = (topics.flat_map(|topic| self.estimates(topic, &measured)).collect(), measured);
            if enough(&found.0) {
                break;
            }
        }
        Ok(found)
    }

    /// The agent that takes every kind of decision by the simple rule that costs `heuristic` least.
    pub(super) fn simple_strategy(&self, experiment: &mut Experiment<'_>) -> Result<String, Halt> {
        let config = self.config.clone().agents(["heuristic"]).games((self.job.games / PRICING_PART).max(1));
        let (job, _) = StrategyJob::new(&config)?;
        experiment.aside(|experiment| Ok(strategy::describe(&job, experiment)?.simple.agent))
    }

    fn estimates(&self, topic: &'static Topic, measured: &Measurement) -> Vec<Estimate> {
        let figures = figures(topic, measured);
        let deals = measured.games / if topic.is_about_best_play() { self.seats.max(2) as u64 } else { 1 };
        let tests = figures.len() * self.job.panel.len() * LOOKS.len();
        // The intervals of a figure's items already hold together, except for those of titles.
        let joint = if topic.is(&TITLES) { 1 } else { figures.len() };
        let question = Evidence::new(deals, TOPICS.len() * self.job.tables.len()).ask_joint(topic.name, tests, joint);
        let limit = (topic.limit)(figures.len() as f64);
        let estimates = figures.into_iter().map(|Figure { item, value, ci, .. }| {
            let ci = ci.or((measured.games >= FEWEST_GAMES).then_some([value; 2]));
            // Widening must not carry a share past 0% or 100%.
            let lowest = if topic.can_be_negative() { -1.0 } else { 0.0 };
            let widened =
                question.plausible(value, ci).map(|[low, high]| [low.max(value.min(lowest)), high.min(value.max(1.0))]);
            let is_suspect = ci.is_some_and(|ci| topic.is_beyond(ci, limit));
            Estimate { topic, item, value, ci: widened, limit, is_suspect }
        });
        estimates.collect()
    }
}

/// The number of games at each look, for this budget.
pub(super) fn looks(budget: u64) -> Vec<u64> {
    let sizes = LOOKS.into_iter().filter(|part| *part == 1 || budget / part >= FEWEST_GAMES);
    sizes.map(|part| (budget / part).max(1)).collect()
}

/// The agents of a table at which the player has one seat, and the `rival` has the others.
fn against(player: &Player, rival: &str) -> Result<Vec<String>> {
    Ok(vec![player.spec.clone(), with_option(rival, "label", "the rival")?])
}

/// A topic's figure for each of its items.
fn figures(topic: &Topic, measured: &Measurement) -> Vec<Figure> {
    let own = measured.figures.iter().filter(|own| own.figure == topic.figure).cloned();
    match topic.games {
        // A title's item begins with the agent's label. The lowest title marks a failure, so it may well be rare.
        Games::SelfPlay if topic.is(&TITLES) => {
            let title = |item: String| item.rsplit(": ").next().map(str::to_owned);
            own.skip(1).map(|own| Figure { item: own.item.and_then(title), ..own }).collect()
        }
        // A player may go on choosing an objective that nobody can win, so the rarer of the two events counts.
        Games::SelfPlay if topic.is(&DEAD_OBJECTIVE) => {
            let rarer = |chosen: Figure| {
                let won = measured.find("objective_takes", chosen.item.as_deref());
                won.filter(|won| won.value < chosen.value).cloned().unwrap_or(chosen)
            };
            own.map(rarer).collect()
        }
        Games::SelfPlay => own.collect(),
        Games::Watched => {
            let habits = measured.habits.iter().filter(|habit| habit.topic == CHOICE && habit.item == topic.figure);
            habits
                .map(|own| Figure { figure: own.item.clone(), item: None, value: own.rate, ci: own.rate_ci })
                .collect_vec()
        }
        Games::AgainstRandom | Games::AgainstSimple => own.map(|own| Figure { item: None, ..own }).collect(),
    }
}
