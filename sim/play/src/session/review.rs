//! Judges one person's game by their decisions: what each lost against the best move, given what their seat knew.
//!
//! The review that the person reads and the verdict of a playtest are both made from one [`Review`], so they agree.
//!
//! In the food games a seat reads the names of foods whose values it has not seen, and knowing a food by its name is
//! the skill of the game. So there the best move is that of a player who knows every food that is named. The order of
//! the piles stays hidden from that player too.

use std::ops::Range;

use itertools::Itertools;
use salad_agents::Agent;
use salad_base::Result;
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Worlds};
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::asking::game_over;
use super::coach::{Coach, choice_of, reseated};
use super::judge::Judge;
use crate::games::SimGame;
use crate::games::narration::mover;

/// So many of the decisions that seem costliest get a closer look, in so many fresh samples of worlds (guesses at the
/// hidden cards). A loss is clear if it is `CLEAR` standard errors above zero.
const CANDIDATES: usize = 8;
const SAMPLES: u64 = 8;
const CLEAR: f64 = 3.0;

/// A decision of several moves has too many choices to try them all, so this many stand for random play.
const RANDOM_CHOICES: usize = 4;

/// A loss of this many times a negligible one is half a lapse. In Salad that is 10 points.
const HALF_A_LAPSE: f32 = 20.0;

/// The moves that a player chose together (one card to play, or three to pass), and the state before them.
#[derive(Clone)]
pub struct Decision<G: SimGame> {
    pub state: G::State,
    pub steps: Vec<Move>,
}

/// The help that a person had in one game. A place is a number of moves that had been made in the game.
#[derive(Clone, Debug, Default)]
pub struct Help {
    /// The places at which the person asked for a hint, each for their next decision.
    pub hints: Vec<usize>,
    /// The places of the moves that a bot made for an absent person.
    pub by_bot: Vec<usize>,
}

/// An agent of known strength. It is asked for its own move at each of the person's decisions.
pub struct KnownPlayer<G: SimGame> {
    pub name: String,
    pub agent: Box<dyn Agent<G>>,
    pub knowledge: Knowledge,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// The name of each known player.
    pub known: Vec<String>,
    /// The person's own decisions, in order.
    pub decisions: Vec<JudgedDecision>,
    /// How many more decisions a bot made in the person's seat.
    pub by_bot: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedDecision {
    /// How many of the game's moves came before the decision.
    pub after: usize,
    pub is_hinted: bool,
    /// The engine's numbers for the best moves.
    pub best: Vec<usize>,
    /// What the person's moves lost against the best moves. The estimate is right on average, and so may be a little
    /// below zero.
    pub loss: f32,
    /// Whether a closer look has shown that the loss is more than the noise of the search.
    pub is_costly: bool,
    /// How grave the loss is, from 0 up to 1. The other lapses are the mean of a random choice, and that of each known
    /// player's choice.
    pub lapse: f32,
    pub random_lapse: f32,
    pub known_lapses: Vec<f32>,
}

/// How grave a loss is: 0 for none, and nearly 1 for a huge one. Among plain losses, a few blunders would drown all the
/// other decisions, and players could be told apart only after more games.
fn lapse<G: SimGame>(loss: f32) -> f32 {
    loss.max(0.0) / (loss.max(0.0) + HALF_A_LAPSE * G::MOVE_VALUE.negligible)
}

impl Review {
    /// The decisions that the person made without a hint. Only those count towards a verdict.
    pub fn unaided(&self) -> impl Iterator<Item = &JudgedDecision> + Clone {
        self.decisions.iter().filter(|decision| !decision.is_hinted)
    }

    /// What the decisions without a hint lost in all.
    pub fn lost(&self) -> f32 {
        self.unaided().map(|decision| decision.loss).sum::<f32>().max(0.0)
    }
}

/// A player's *accuracy* over some decisions: 100 for the best moves, and 0 for random ones. `lapse` gives that player's
/// lapse in a decision. There is no accuracy if the choices made no difference.
pub fn accuracy<'a>(
    decisions: impl Iterator<Item = &'a JudgedDecision>,
    lapse: impl Fn(&JudgedDecision) -> f32,
) -> Option<f64> {
    let (own, at_random) = decisions.fold((0.0, 0.0), |(own, at_random), decision| {
        (own + f64::from(lapse(decision)), at_random + f64::from(decision.random_lapse))
    });
    (at_random > 0.0).then(|| 100.0 * (1.0 - own / at_random))
}

/// What a review is made from.
pub(super) struct Case<'a, G: SimGame> {
    pub(super) game: &'a G,
    /// Each decision of the seat, with its place among the game's moves.
    pub(super) decisions: Vec<(Range<usize>, Decision<G>)>,
    pub(super) help: &'a Help,
    pub(super) judge: &'a Judge,
    pub(super) known: &'a mut [KnownPlayer<G>],
    /// Is shown the review so far after each decision.
    pub(super) watch: &'a mut dyn FnMut(&Review),
}

/// The choices that are compared at one decision.
struct Choices<G: SimGame> {
    state: G::State,
    own: Vec<Move>,
    best: Vec<Move>,
    known: Vec<Vec<Move>>,
    random: Vec<Vec<Move>>,
}

impl<G: SimGame> Choices<G> {
    fn new(game: &G, decision: &Decision<G>, coach: &mut Coach<'_, G>, known: &mut [KnownPlayer<G>]) -> Result<Self> {
        let count = decision.steps.len();
        let mut rng = Rng::new(u64::MAX - u64::from(game.decisions(&decision.state)));
        // All the rest works on a made-up state that the seat could not tell from the real one. So nothing that was
        // hidden can reach a review, not even as the seed of an agent's random numbers.
        let informed = reseated(game, &decision.state, Knowledge::PERFECT, &mut rng);
        let view = mover(game, &informed);
        let state = view.worlds(&mut rng).ok_or_else(game_over)?.draw_whole(view, &mut rng);
        let known = known.iter_mut().map(|KnownPlayer { agent, knowledge, .. }| {
            choice_of(game, agent.as_mut(), &reseated(game, &state, *knowledge, &mut rng), count)
        });
        let known = known.collect::<Result<_>>()?;
        let at_random = |_| {
            let mut state = state.clone();
            let steps = (0..count).filter_map(|_| {
                game.legal(&state).choose(&mut rng).inspect(|&step| game.play_unchecked(&mut state, step))
            });
            steps.sorted().collect()
        };
        let random = match count {
            1 => game.legal(&state).iter().map(|step| vec![step]).collect(),
            _ => (0..RANDOM_CHOICES).map(at_random).collect(),
        };
        let own = decision.steps.iter().copied().sorted().collect();
        Ok(Self { best: coach.best(&state, count)?, state, own, known, random })
    }

    /// What each choice loses in one sample of worlds: first the person's, then the known players', then the random.
    fn losses(&self, coach: &mut Coach<'_, G>, sample: u64) -> Result<Vec<f32>> {
        let all = [&self.best, &self.own].into_iter().chain(&self.known).chain(&self.random);
        let values = coach.compare(&self.state, &all.map(Vec::as_slice).collect_vec(), sample)?;
        Ok(values[1..].iter().map(|value| values[0] - value).collect())
    }

    fn judged(&self, after: usize, is_hinted: bool, losses: &[f32]) -> JudgedDecision {
        let lapses = losses.iter().map(|&loss| lapse::<G>(loss)).collect_vec();
        let (known, random) = lapses[1..].split_at(self.known.len());
        JudgedDecision {
            after,
            is_hinted,
            best: self.best.iter().map(|step| step.index()).collect(),
            loss: losses[0],
            is_costly: false,
            lapse: lapses[0],
            random_lapse: random.iter().sum::<f32>() / random.len() as f32,
            known_lapses: known.to_vec(),
        }
    }
}

pub(super) fn review<G: SimGame>(Case { game, decisions, help, judge, known, watch }: Case<'_, G>) -> Result<Review> {
    let mut coach = Coach::new(game, judge);
    let mut quick = Coach::new(game, &judge.with_worlds(judge.worlds().div_ceil(2)));
    let mut review = Review { known: known.iter().map(|player| player.name.clone()).collect(), ..Review::default() };
    let mut candidates = Vec::new();
    let mut since = 0;
    for (places, decision) in &decisions {
        let is_hinted = help.hints.iter().any(|hint| (since..places.end).contains(hint));
        since = places.end;
        if help.by_bot.contains(&places.start) {
            review.by_bot += 1;
            continue;
        }
        let choices = Choices::new(game, decision, &mut coach, known)?;
        review.decisions.push(choices.judged(places.start, is_hinted, &choices.losses(&mut coach, 0)?));
        watch(&review);
        // The worst of many noisy losses is mostly noise. So the sample that picks the candidates for a closer look is
        // used for nothing else.
        if choices.own != choices.best {
            let values = quick.compare(&choices.state, &[&choices.best, &choices.own], SAMPLES + 1)?;
            candidates.push((values[0] - values[1], review.decisions.len() - 1, choices));
        }
    }
    candidates.retain(|(loss, ..)| *loss >= G::MOVE_VALUE.negligible);
    for (_, place, choices) in candidates.iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).take(CANDIDATES) {
        let samples: Vec<Vec<f32>> = (1..=SAMPLES).map(|sample| choices.losses(&mut quick, sample)).try_collect()?;
        let of_choice = |choice: usize| samples.iter().map(move |losses| f64::from(losses[choice]));
        let means = (0..samples[0].len()).map(|choice| of_choice(choice).mean() as f32).collect_vec();
        let error = of_choice(0).std_dev() / (SAMPLES as f64).sqrt();
        let is_costly = f64::from(means[0]) > CLEAR * error && means[0] >= G::MOVE_VALUE.negligible;
        let judged = &mut review.decisions[*place];
        *judged = JudgedDecision { is_costly, ..choices.judged(judged.after, judged.is_hinted, &means) };
    }
    Ok(review)
}
