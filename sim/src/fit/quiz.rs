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
use super::{Fit, Range, Truth, centre, stored_error};
use crate::base::{Error, Result};
use crate::decks::Guess;
use crate::stats::interval::count_interval;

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
    /// `None` if the answers lie exactly on a line, as one answer to every question does.
    pub(crate) sigma_ci: Option<[f64; 2]>,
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

pub(super) const AGENTS: [(&str, MakeAgent); 2] =
    [("naive", |_| Box::new(Naive)), ("heuristic", |game| Box::new(Heuristic::new(game)))];

impl Outlook {
    pub(crate) fn new(rules: &Rules, truth: &Truth<'_>, answers: &[Guess], seed: u64) -> Result<Self> {
        let answers = Answers::new(rules, truth, answers, seed)?;
        let solo: Vec<Expected> = AGENTS.into_iter().map(|agent| answers.expected(agent)).try_collect()?;
        let score_at = |&level: &Knowledge| -> Result<f64> {
            let trial = answers.trial(answers.fit.figures.clone())?.at_level(level);
            Ok(answers.means(AGENTS[0].1, &trial, GAMES)?.score)
        };
        let level_scores: Vec<f64> = Knowledge::LEVELS.iter().map(score_at).try_collect()?;
        let scores = [solo[0].low.score, solo[0].mean.score, solo[0].high.score];
        let sigma_ci = Some(sigma_interval(&answers.lines)).filter(|[low, high]| high - low > 1e-6);
        Ok(Self { sigma_ci, grade: Grade::new(&answers.person, scores, &level_scores)?, solo, fit: answers.fit })
    }
}

/// One person's answers, with the line that fits them and other lines that could lie behind them.
pub(super) struct Answers<'a> {
    rules: &'a Rules,
    truth: &'a Truth<'a>,
    seed: u64,
    fit: Fit,
    centre: f64,
    person: Person,
    lines: Vec<Line>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(rules: &'a Rules, truth: &'a Truth<'a>, answers: &[Guess], seed: u64) -> Result<Self> {
        let fit = Fit::new(truth, answers)?;
        let centre = centre(truth, answers);
        let person = Person::new(truth, centre, answers).ok_or_else(|| Error::failure("the answers have no line"))?;
        let lines = draw_lines(&person, DRAWS, &mut Rng::new(seed))?;
        Ok(Self { rules, truth, seed, fit, centre, person, lines })
    }

    fn trial(&self, figures: Guessing) -> Result<Trial> {
        Trial::new(self.rules, self.truth.deck, self.truth.nutrient, figures)
    }

    fn means(&self, make: MakeAgent, trial: &Trial, games: u64) -> Result<Means> {
        let mut scores = Scores::default();
        trial.play(make(&trial.game).as_mut(), self.seed, 0..games, &mut scores)?;
        Ok(scores.means())
    }

    pub(super) fn play(&self, make: MakeAgent, figures: Guessing, games: u64) -> Result<Means> {
        self.means(make, &self.trial(figures)?, games)
    }

    /// A person who could have given these answers. A real person keeps the same error for a food in every game, so
    /// the foods that were not asked about get errors of their own too.
    fn possible_person(&self, line: Line, rng: &mut Rng) -> Guessing {
        let mut figures = self.person.alone(self.truth, self.centre, line);
        for food in 0..self.truth.deck.foods().len() {
            let error = figures.shared * Normal::standard().inverse_cdf(rng.unit().max(1e-9));
            figures.foods.entry(self.truth.name(food).to_owned()).or_insert(stored_error(error));
        }
        figures
    }

    /// The possible people are measured against the fitted one on the same deals, which takes out those deals' luck.
    pub(super) fn expected(&self, (agent, make): (&'static str, MakeAgent)) -> Result<Expected> {
        let mut rng = Rng::new(!self.seed);
        let play_drawn = |&line: &Line| self.play(make, self.possible_person(line, &mut rng), GAMES_A_DRAW);
        let drawn: Vec<Means> = self.lines[..PLAYED_DRAWS].iter().map(play_drawn).try_collect()?;
        let same_deals = self.play(make, self.fit.figures.clone(), GAMES_A_DRAW)?;
        let mean = self.play(make, self.fit.figures.clone(), GAMES)?;
        let ends = |figure: &dyn Fn(&Means) -> f64| {
            let range = Range::of(drawn.iter().map(|means| figure(means) - figure(&same_deals)), TAIL);
            [range.low.min(0.0), range.high.max(0.0)].map(|change| (figure(&mean) + change).max(0.0))
        };
        // A title that never came up in these games may still be possible.
        let title_ends = |title: usize| {
            let [low, high] = ends(&|means| means.titles[title]);
            let games = (mean.titles[title] * GAMES as f64).round() as u64;
            count_interval(games, GAMES, 1).map_or([low, high], |[least, most]| [low.min(least), high.max(most)])
        };
        let [low, high] = [0, 1].map(|end| Means {
            score: ends(&|means| means.score)[end],
            titles: std::array::from_fn(|title| title_ends(title)[end].min(1.0)),
        });
        Ok(Expected { agent, mean, low, high })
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
