//! `salad strategy`: what an agent does, and what each kind of decision is worth to it.
//!
//! The agent's *habits* are how often it does certain things. The *price* of a kind of decision, such as what to lead,
//! is what one seat loses by taking that decision at random or by a simple rule.

pub mod summary;

use itertools::Itertools;
use salad_base::{Result, fresh_seed, require};
use salad_play::games::choices::Choices;
use salad_play::games::choices::RANDOM;
use salad_play::games::habits::CHOICE;
use salad_play::games::{self, Facts, for_game};
use salad_play::roster::HANDICAP;
use salad_play::spec::{Spec, with_option};
use salad_runs::config::{Command, Config, Figures};
use salad_runs::run::Run;
use salad_runs::store::{FIGURES, figures_csv};
use salad_stats::summary::{Figure, Metric};

use self::summary::{Price, Strategy};
use crate::experiment::{Experiment, Halt, Measurement, Plan, StudyResults, seed_of, self_contained};

const GAMES: u64 = 2000;

/// In a tournament that finds a price, one seat takes some decisions by a simple rule and the others play as usual.
/// These are their two labels.
const SIMPLE: &str = "simple";
const USUAL: &str = "usual";

pub struct StrategyJob {
    facts: &'static Facts,
    /// The config that each of its tournaments starts from.
    base: Config,
    agent: String,
    players: usize,
    seed: u64,
}

impl StrategyJob {
    pub fn new(config: &Config) -> Result<(Self, Plan)> {
        require!(config.lineup.agents.len() <= 1, "strategy describes one agent, not {}", config.lineup.agents.len());
        require!(config.run.figures.is_none(), "strategy gathers its own figures; leave `figures` out");
        let seed = config.run.seed.map_or_else(fresh_seed, Ok)?;
        let base = config.clone().for_command(Command::Strategy)?.games(config.run.games.unwrap_or(GAMES)).seed(seed);
        let outline = Run::in_memory(&base)?.into_outline();
        let agent = outline.options.agents[0].clone();
        require!(
            Spec::parse(&agent)?.get(HANDICAP).is_none(),
            "strategy gives the agent every seat, so a handicap would favour nobody; leave it out"
        );
        let facts = games::facts(outline.options.game)?;
        let job = Self { facts, base: self_contained(base, &outline), agent, players: outline.options.players, seed };
        Ok((job, Plan { options: outline.options.to_table(), files: outline.files(), outline, outputs: &[] }))
    }

    /// What it costs one seat to play as `changed`, among others that play as the agent does.
    fn price(&self, experiment: &mut Experiment<'_>, changed: &str, part: u64) -> Result<Figure, Halt> {
        let agents = vec![with_option(changed, "label", SIMPLE)?, with_option(&self.agent, "label", USUAL)?];
        let config = self.base.clone().with(|config| config.lineup.agents = agents).seed(seed_of(self.seed, part));
        let measured = experiment.measure(Run::in_memory(&config)?)?;
        experiment.advance();
        let pair = format!("{SIMPLE} against {USUAL}");
        // `par` is what the figure would be if the change cost nothing.
        let (figure, item, par, factor) = match self.facts.metric {
            Metric::Wins => ("win_rate", SIMPLE, 1.0 / self.players as f64, -1.0),
            // `lead` is the seat's points minus the other seats' mean. The factor converts that to the seat's points
            // minus the mean of the whole table.
            Metric::Points => ("lead", pair.as_str(), 0.0, 1.0 - 1.0 / self.players as f64),
            Metric::Score => ("lead", pair.as_str(), 0.0, -1.0),
        };
        let found = measured.find(figure, Some(item));
        let cost = |value: f64| factor * (value - par) + 0.0;
        let ci = found.and_then(|found| found.ci).map(|ends| ends.map(cost)).map(|[a, b]| [a.min(b), a.max(b)]);
        Ok(Figure { figure: "cost".to_owned(), item: None, value: found.map_or(0.0, |found| cost(found.value)), ci })
    }
}

/// Plays the job to its end, and saves its results.
pub fn strategy(job: &StrategyJob, mut experiment: Experiment<'_>) -> Result<StudyResults<Strategy>, Halt> {
    let strategy = describe(job, &mut experiment)?;
    Ok(experiment.finish(&[(FIGURES, figures_csv::list_to_csv(strategy.figures()))], strategy)?)
}

/// A kind of decision, such as `lead`, or one way to take it, such as `low`: its name as an agent's option, and the
/// same in words.
type NameAndWords = (&'static str, &'static str);

/// Each of a game's kinds of decision, with the ways to take it: at random, and then by each simple rule.
fn decisions<G: Choices>() -> Vec<(NameAndWords, Vec<NameAndWords>)> {
    let kinds = G::CHOICES.iter().map(|choice| {
        let rules = choice.rules.iter().map(|rule| (rule.name, rule.words));
        ((choice.name, choice.title), [(RANDOM, "at random")].into_iter().chain(rules).collect())
    });
    kinds.collect()
}

pub(crate) fn describe(job: &StrategyJob, experiment: &mut Experiment<'_>) -> Result<Strategy, Halt> {
    experiment.begin("Watching it play", 1);
    let Measurement { games, habits, .. } =
        experiment.measure(Run::in_memory(&job.base.clone().figures(Figures::All))?)?;
    let (came_up, habits): (Vec<_>, Vec<_>) = habits.into_iter().partition(|habit| habit.topic == CHOICE);
    let mut kinds = for_game!(Some(job.facts.name), G => Ok(decisions::<G>()))?;
    kinds.retain(|((name, _), _)| came_up.iter().any(|own| own.item == *name));

    experiment.begin("Pricing its decisions", kinds.iter().map(|(_, rules)| rules.len()).sum::<usize>() + 1);
    let mut prices = Vec::new();
    for ((name, title), rules) in kinds {
        for (rule, words) in rules {
            let agent = with_option(&job.agent, name, rule)?;
            let Figure { value: cost, ci, .. } = job.price(experiment, &agent, 1)?;
            let [decision, rule, question, answer] = [name, rule, title, words].map(str::to_owned);
            prices.push(Price { decision, rule, question, answer, agent, cost, ci });
        }
    }

    // Last comes the price of following the cheapest rule for every kind of decision at once. Those rules looked
    // cheapest partly by the luck of the deals above, so this price is measured on new deals.
    let cheapest = prices.chunk_by(|a, b| a.decision == b.decision).filter_map(Price::cheapest).collect_vec();
    let agent = cheapest
        .iter()
        .rev()
        .try_fold(job.agent.clone(), |agent, own| with_option(&agent, &own.decision, &own.rule))?;
    let Figure { value: cost, ci, .. } = job.price(experiment, &agent, 2)?;
    let [decision, rule, question, answer] =
        ["all", "cheapest", "every decision", "its cheapest rule"].map(str::to_owned);
    Ok(Strategy {
        game: job.facts.name.to_owned(),
        players: job.players,
        agent: job.agent.clone(),
        seed: job.seed,
        games,
        metric: job.facts.metric,
        habits,
        simple: Price { decision, rule, question, answer, agent, cost, ci },
        prices,
    })
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use salad_stats::coverage::{assert_covers, seeds, with_their_mean};

    use super::*;

    #[test]
    fn the_intervals_of_prices_and_habits_cover() {
        for config in [
            Config::tournament("tricks").hands(["no_queens"]),
            Config::tournament("master").players(2),
            Config::tournament("solo"),
        ] {
            let figures = |seed: u64| {
                let folder = tempfile::tempdir().unwrap();
                let config = config.clone().agents(["heuristic"]).games(120).threads(1).seed(seed).out(folder.path());
                let (job, plan) = StrategyJob::new(&config).unwrap();
                let mut watch = |_: &_| ControlFlow::Continue(());
                let experiment = Experiment::open(&config, &plan, None, &mut watch).unwrap();
                strategy(&job, experiment).ok().unwrap().results.figures()
            };
            // The cheapest rules differ from run to run, so their price has no one true value.
            let figures = seeds(30).flat_map(figures).filter(|own| own.item.as_deref() != Some("all=cheapest"));
            let by_name = figures.map(|own| ((own.figure, own.item), (own.value, own.ci))).into_group_map();
            for (kind, is_price) in [("prices", true), ("habits", false)] {
                let of_kind = by_name.iter().filter(|((figure, _), _)| (figure == "cost") == is_price);
                let samples = of_kind.flat_map(|(_, estimates)| with_their_mean(estimates)).collect_vec();
                assert_covers(&format!("{kind} in {}", config.game_name().unwrap()), &samples);
            }
        }
    }
}
