//! Which foods to ask one person about, and what their few answers say.

use itertools::Itertools;
use salad_agents::{Agent, Heuristic, Naive};
use salad_engine::Rng;
use salad_engine::food::{Guessing, Knowledge};
use salad_engine::solo::{Rules, Solo};
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::games::{Means, Scores, Trial};
use super::grade::Grade;
use super::line::{Line, Person};
use super::{Fit, Range, Truth, centre};
use crate::base::{Error, Result};
use crate::decks::Guess;

/// How many lines that could lie behind the answers are drawn, for the interval of a sigma.
const DRAWS: usize = 2000;

/// The first so many play so many games each, all on the same deals. The fitted line plays more.
const PLAYED_DRAWS: usize = 120;
const GAMES_A_DRAW: u64 = 512;
const GAMES: u64 = 30_000;

pub(super) const TAIL: f64 = 0.025;

/// The foods to ask about, in a random order: one from each of so many equal parts of the deck, from least to most.
pub(crate) fn questions(truth: &Truth<'_>, count: usize, rng: &mut Rng) -> Vec<usize> {
    let by_value =
        |&a: &usize, &b: &usize| truth.value(a).total_cmp(&truth.value(b)).then(truth.name(a).cmp(truth.name(b)));
    let foods = (0..truth.deck.foods().len()).sorted_by(by_value).collect_vec();
    let parts = (0..=count).map(|part| part * foods.len() / count).tuple_windows();
    let mut asked = parts.map(|(from, to)| foods[from + rng.below(to - from)]).collect_vec();
    rng.shuffle(&mut asked);
    asked
}

/// What one person's answers about one nutrient say. Intervals are 95%, and allow for how few the answers are.
#[derive(Serialize)]
pub(crate) struct Outlook {
    #[serde(flatten)]
    pub(crate) fit: Fit,
    pub(crate) sigma_ci: [f64; 2],
    #[serde(flatten)]
    pub(crate) grade: Grade,
    pub(crate) solo: Vec<Expected>,
}

/// The solo games of one agent with the person's guesses.
#[derive(Serialize)]
pub(crate) struct Expected {
    pub(crate) agent: &'static str,
    pub(crate) mean: Means,
    pub(crate) low: Means,
    pub(crate) high: Means,
}

type MakeAgent = fn(&Solo) -> Box<dyn Agent<Solo>>;

const AGENTS: [(&str, MakeAgent); 2] =
    [("naive", |_| Box::new(Naive)), ("heuristic", |game| Box::new(Heuristic::new(game)))];

impl Outlook {
    pub(crate) fn new(rules: &Rules, truth: &Truth<'_>, answers: &[Guess], seed: u64) -> Result<Self> {
        let fit = Fit::new(truth, answers)?;
        let centre = centre(truth, answers);
        let person = Person::new(truth, centre, answers).ok_or_else(|| Error::failure("the answers have no line"))?;
        let lines = draw_lines(&person, DRAWS, &mut Rng::new(seed))?;
        let [low, high] = sigma_interval(&lines);

        let trial = |figures: Guessing| Trial::new(rules, truth.deck, truth.nutrient, figures);
        let means = |make: MakeAgent, trial: Trial, games: u64| -> Result<Means> {
            let mut scores = Scores::default();
            trial.play(make(&trial.game).as_mut(), seed, 0..games, &mut scores)?;
            Ok(scores.means())
        };
        let play = |make: MakeAgent, figures: Guessing, games: u64| means(make, trial(figures)?, games);
        let mut solo = Vec::new();
        for (agent, make) in AGENTS {
            let drawn =
                lines[..PLAYED_DRAWS].iter().map(|&line| play(make, person.alone(truth, centre, line), GAMES_A_DRAW));
            let drawn: Vec<Means> = drawn.collect::<Result<_>>()?;
            let same_deals = play(make, fit.figures.clone(), GAMES_A_DRAW)?;
            solo.push(Expected::new(agent, play(make, fit.figures.clone(), GAMES)?, same_deals, &drawn));
        }
        let score_at =
            |&level: &Knowledge| Ok(means(AGENTS[0].1, trial(fit.figures.clone())?.at_level(level), GAMES)?.score);
        let level_scores: Vec<f64> = Knowledge::LEVELS.iter().map(score_at).collect::<Result<_>>()?;
        let scores = [solo[0].low.score, solo[0].mean.score, solo[0].high.score];
        Ok(Self { sigma_ci: [low, high], grade: Grade::new(&person, scores, &level_scores)?, solo, fit })
    }
}

impl Expected {
    /// The `drawn` lines are measured against the fitted one on the `same_deals`, which takes out those deals' luck.
    fn new(agent: &'static str, mean: Means, same_deals: Means, drawn: &[Means]) -> Self {
        let ends = |figure: &dyn Fn(&Means) -> f64| {
            let range = Range::of(drawn.iter().map(|means| figure(means) - figure(&same_deals)), TAIL);
            [range.low.min(0.0), range.high.max(0.0)].map(|change| (figure(&mean) + change).max(0.0))
        };
        let [low, high] = [0, 1].map(|end| Means {
            score: ends(&|means| means.score)[end],
            titles: std::array::from_fn(|title| ends(&|means| means.titles[title])[end].min(1.0)),
        });
        Self { agent, mean, low, high }
    }
}

/// Draws from the posterior of a straight line, under the usual flat prior.
pub(super) fn draw_lines(person: &Person, draws: usize, rng: &mut Rng) -> Result<Vec<Line>> {
    let chi_squared = ChiSquared::new(person.freedom()).map_err(Error::failed)?;
    let mut share = || rng.unit().max(1e-9);
    let fitted = person.line;
    let draw = |_| {
        let spread = fitted.spread * (person.freedom() / chi_squared.inverse_cdf(share())).sqrt();
        let tilt = spread * Normal::standard().inverse_cdf(share()) / person.squares.sqrt();
        let lift = spread * Normal::standard().inverse_cdf(share()) / (person.points.len() as f64).sqrt();
        Line { slope: fitted.slope + tilt, bias: fitted.bias + lift - tilt * person.middle, spread }
    };
    Ok((0..draws).map(draw).collect())
}

pub(super) fn sigma_interval(lines: &[Line]) -> [f64; 2] {
    let range = Range::of(lines.iter().map(|line| line.sigma()), TAIL);
    [range.low, range.high]
}
