//! The quiz: which foods to ask one person about, and what their few answers say about their results in `solo`.
//!
//! The answers are fitted with a straight line against the true values, on a log scale. The person's sigma is the
//! spread around that line divided by its slope. A few answers leave the line uncertain, so the intervals come from
//! drawing many lines that could have produced them.

use itertools::Itertools;
use salad_agents::{Agent, Heuristic, Naive};
use salad_base::{Error, Result};
use salad_engine::Rng;
use salad_engine::food::{Guessing, Knowledge};
use salad_engine::solo::{Rules, Solo};
use salad_stats::interval::count_interval;
use salad_tables::decks::Guess;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::games::{Means, Scores, SoloTrial};
use super::grade::Grade;
use super::line::{GuessLine, Person};
use super::{Fit, Percentiles, Truth, centre, stored_error};

/// How many plausible lines are drawn for the interval of the sigma.
const DRAWS: usize = 2000;

/// The first `PLAYED_DRAWS` of those lines play `GAMES_A_DRAW` games each. The fitted line plays `GAMES`.
const PLAYED_DRAWS: usize = 120;
const GAMES_A_DRAW: u64 = 512;
const GAMES: u64 = 30_000;

/// The probability beyond each end of a 95% interval.
pub(super) const TAIL: f64 = 0.025;

/// The foods to ask about, in a random order. The deck is sorted by value and cut into `count` equal parts, and one
/// food is drawn from each part.
pub fn questions(truth: &Truth<'_>, count: usize, rng: &mut Rng) -> Vec<usize> {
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
pub struct SoloForecast {
    #[serde(flatten)]
    pub fit: Fit,
    /// The interval of the sigma. It is `None` if the answers lie exactly on a line, as when they are all the same.
    pub sigma_ci: Option<[f64; 2]>,
    #[serde(flatten)]
    pub grade: Grade,
    pub solo: Vec<ExpectedScore>,
}

/// What one agent would score in `solo` with the person's guesses, and the two ends of the interval.
#[derive(Serialize)]
pub struct ExpectedScore {
    pub agent: &'static str,
    pub mean: Means,
    pub low: Means,
    pub high: Means,
}

type Deals = std::ops::Range<u64>;
type MakeAgent = fn(&Solo) -> Box<dyn Agent<Solo>>;

pub(super) const AGENTS: [(&str, MakeAgent); 2] =
    [("naive", |_| Box::new(Naive)), ("heuristic", |game| Box::new(Heuristic::new(game)))];

impl SoloForecast {
    pub fn new(rules: &Rules, truth: &Truth<'_>, answers: &[Guess], seed: u64) -> Result<Self> {
        let answers = Answers::new(rules, truth, answers, seed)?;
        let solo: Vec<ExpectedScore> = AGENTS.into_iter().map(|agent| answers.expected(agent)).try_collect()?;
        let score_at = |&knowledge: &Knowledge| -> Result<f64> {
            let trial = SoloTrial { knowledge, ..answers.trial(answers.fit.figures.clone())? };
            Ok(answers.means(AGENTS[0].1, &trial, 0..GAMES)?.score)
        };
        let level_scores: Vec<f64> = Knowledge::LEVELS.iter().map(score_at).try_collect()?;
        let scores = [solo[0].low.score, solo[0].mean.score, solo[0].high.score];
        let sigma_ci = Some(sigma_interval(&answers.lines)).filter(|[low, high]| high - low > 1e-6);
        Ok(Self { sigma_ci, grade: Grade::new(&answers.person, scores, &level_scores)?, solo, fit: answers.fit })
    }
}

/// One person's answers, with the line that fits them best and many other lines that could have produced them.
pub(super) struct Answers<'a> {
    rules: &'a Rules,
    truth: &'a Truth<'a>,
    seed: u64,
    fit: Fit,
    centre: f64,
    person: Person,
    lines: Vec<GuessLine>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(rules: &'a Rules, truth: &'a Truth<'a>, answers: &[Guess], seed: u64) -> Result<Self> {
        let fit = Fit::new(truth, answers)?;
        let centre = centre(truth, answers);
        let person = Person::new(truth, centre, answers).ok_or_else(|| Error::failure("the answers have no line"))?;
        let lines = draw_lines(&person, DRAWS, &mut Rng::new(seed))?;
        Ok(Self { rules, truth, seed, fit, centre, person, lines })
    }

    fn trial(&self, figures: Guessing) -> Result<SoloTrial> {
        SoloTrial::new(self.rules, self.truth.deck, self.truth.nutrient, figures)
    }

    fn means(&self, make: MakeAgent, trial: &SoloTrial, deals: Deals) -> Result<Means> {
        let mut scores = Scores::default();
        trial.play(make(&trial.game).as_mut(), self.seed, deals, &mut scores)?;
        Ok(scores.means())
    }

    pub(super) fn play(&self, make: MakeAgent, figures: Guessing, deals: Deals) -> Result<Means> {
        self.means(make, &self.trial(figures)?, deals)
    }

    /// Draws a person who could have given these answers. A real person makes the same error about a food in every
    /// game, so each food that was not asked about gets a fixed error too.
    fn possible_person(&self, line: GuessLine, rng: &mut Rng) -> Guessing {
        let mut figures = self.person.alone(self.truth, self.centre, line);
        for food in 0..self.truth.deck.foods().len() {
            let error = figures.shared * Normal::standard().inverse_cdf(rng.unit().max(1e-9));
            figures.foods.entry(self.truth.name(food).to_owned()).or_insert(stored_error(error));
        }
        figures
    }

    /// The results that one agent would have with the person's guesses. The intervals come from playing as many
    /// [possible people](Self::possible_person). Each plays different deals, so the intervals also allow for the luck
    /// of the deals.
    pub(super) fn expected(&self, (agent, make): (&'static str, MakeAgent)) -> Result<ExpectedScore> {
        let mut rng = Rng::new(!self.seed);
        let play_drawn = |(&line, first): (&GuessLine, u64)| {
            self.play(make, self.possible_person(line, &mut rng), first..first + GAMES_A_DRAW)
        };
        let firsts = (0..).step_by(GAMES_A_DRAW as usize);
        let drawn: Vec<Means> = self.lines[..PLAYED_DRAWS].iter().zip(firsts).map(play_drawn).try_collect()?;
        let mean = self.play(make, self.fit.figures.clone(), 0..GAMES)?;
        let ends = |figure: &dyn Fn(&Means) -> f64| {
            let range = Percentiles::of(drawn.iter().map(figure), TAIL);
            [range.low.min(figure(&mean)), range.high.max(figure(&mean))]
        };
        // A title (the award for a range of scores) may be possible although it never came up in these games. So its
        // interval is widened to include the binomial interval of its count.
        let title_ends = |title: usize| {
            let [low, high] = ends(&|means| means.titles[title]);
            let games = (mean.titles[title] * GAMES as f64).round() as u64;
            count_interval(games, GAMES, 1).map_or([low, high], |[least, most]| [low.min(least), high.max(most)])
        };
        let [low, high] = [0, 1].map(|end| Means {
            score: ends(&|means| means.score)[end],
            titles: std::array::from_fn(|title| title_ends(title)[end]),
        });
        Ok(ExpectedScore { agent, mean, low, high })
    }
}

/// Draws lines from the Bayesian posterior of the person's line, under the usual flat prior.
pub(super) fn draw_lines(person: &Person, draws: usize, rng: &mut Rng) -> Result<Vec<GuessLine>> {
    let chi_squared = ChiSquared::new(person.freedom()).map_err(Error::failed)?;
    let mut share = || rng.unit().max(1e-9);
    let fitted = person.line;
    let draw = |_| {
        let spread = fitted.spread * (person.freedom() / chi_squared.inverse_cdf(share())).sqrt();
        let tilt = spread * Normal::standard().inverse_cdf(share()) / person.squares.sqrt();
        let lift = spread * Normal::standard().inverse_cdf(share()) / (person.points.len() as f64).sqrt();
        GuessLine { slope: fitted.slope + tilt, bias: fitted.bias + lift - tilt * person.middle, spread }
    };
    Ok((0..draws).map(draw).collect())
}

pub(super) fn sigma_interval(lines: &[GuessLine]) -> [f64; 2] {
    let range = Percentiles::of(lines.iter().map(|line| line.sigma()), TAIL);
    [range.low, range.high]
}
