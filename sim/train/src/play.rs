//! Plays one batch of games in the environment, and turns every decision into a sample to learn from.
//!
//! A model has one network, called a *head*, for each kind of decision. A head scores each legal move, and also
//! estimates the rewards still to come (as the *critic*).

use salad::Error;
use salad::agents::internal::{BatchEvaluator, Evaluation};
use salad::agents::{Goal, Model, Search};
use salad::engine::{Rng, View};
use salad::environment::Environment;
use salad::internal::SimGame;

use crate::credit::{Ledger, Step};
use crate::loss::softmax;
use crate::samples::{ChosenMove, Samples};

/// The size of the reward for one point in `tricks`.
const POINT: f32 = 0.01;

/// What the model is rewarded for.
#[derive(Clone, Copy)]
pub(crate) struct Rewarded {
    pub(crate) goal: Goal,
    /// The handicap of each seat but the model's, which counts in the places at the end.
    pub(crate) opponent_handicap: i32,
}

/// Plays each of the environment's games once, and replaces the `samples` of each head. With a `teacher`, each sample
/// also has that search's value of every legal move.
pub(crate) fn play<G: SimGame>(
    mut games: Environment<G>,
    model: &Model,
    mut teacher: Option<Search<G>>,
    Rewarded { goal, opponent_handicap }: Rewarded,
    samples: &mut [Samples],
    rng: &mut Rng,
) -> Result<(), Error> {
    let mut arrays = games.arrays();
    let mut evaluator = BatchEvaluator::new(games.game(), model);
    let (count, players) = arrays.rewards.dim();
    games.reset(rng.next_u64(), arrays.view_mut())?;
    samples.iter_mut().for_each(Samples::clear);
    let mut ledger = Ledger::new(count, players);
    // What each seat has earned. The rewards leave handicaps out, but the places at the end count them.
    let mut totals = vec![-POINT * opponent_handicap as f32; count * players];
    for (totals, &own) in totals.chunks_mut(players).zip(&arrays.seats) {
        totals[usize::from(own)] = 0.0;
    }
    let mut live: Vec<usize> = (0..count).collect();
    let mut actions = vec![0; count];
    while !live.is_empty() {
        let mut open = Vec::with_capacity(live.len());
        evaluator.clear();
        for (game, view) in live.iter().filter_map(|&game| Some((game, games.view(game)?))) {
            ledger.enter(game, G::reward_part(view).filter(|_| goal == Goal::Points));
            match evaluator.settled(view) {
                Some(step) => actions[game] = G::action(view, step),
                None => {
                    evaluator.read(view);
                    open.push((game, view));
                }
            }
        }
        for ((game, view), evaluation) in open.into_iter().zip(evaluator.evaluate(model)) {
            let Evaluation { head, value, repeats, .. } = evaluation;
            let samples = &mut samples[head];
            let first = samples.legal.len();
            samples.legal.extend(evaluation.actions.iter().map(Option::is_some));
            let (row, log_chance) = draw(evaluation.scores, &samples.legal[first..], rng);
            actions[game] = evaluation.actions[row].map_or(0, usize::from);

            let stake = if goal == Goal::Points { G::stake(view) } else { 1.0 };
            let step = Step { head, choice: samples.choices.len(), stake, value, continues: repeats };
            let decision = match ledger.add(game, view.seat().index(), step) {
                Some(earlier) if repeats && earlier.head == head => samples.choices[earlier.choice].decision,
                _ => samples.inputs.copy_from(evaluation.batch, evaluation.decision),
            };
            samples.choices.push(ChosenMove { decision, first, row, log_chance, ..ChosenMove::default() });
            if let Some(teacher) = &mut teacher {
                samples.worths.extend(worths(teacher, view, &evaluation, rng)?);
            }
        }
        games.step(&actions, arrays.view_mut())?;
        for &game in &live {
            let totals = &mut totals[game * players..][..players];
            let rewards = arrays.rewards.row(game);
            totals.iter_mut().zip(rewards).for_each(|(total, reward)| *total += reward);
            // In `tricks` a seat's points are measured against the table's mean. Otherwise a moon, which charges every
            // other seat, would be worth no more than taking nothing.
            let mean = if G::LOWEST_WINS { rewards.sum() / players as f32 } else { 0.0 };
            for seat in 0..players {
                let reward = match goal {
                    Goal::Points => G::FACTS.training.reward_scale * (rewards[seat] - mean),
                    _ if !arrays.done[game] => 0.0,
                    Goal::Win => share_of_place(totals, seat, f32::max),
                    _ => -share_of_place(totals, seat, f32::min),
                };
                ledger.pay(game, seat, reward);
            }
        }
        live.retain(|&game| !arrays.done[game]);
        // The environment starts a new game wherever one has finished. Nothing is learned from those extra games, so
        // they get their first legal action.
        for game in (0..count).filter(|game| live.binary_search(game).is_err()) {
            actions[game] = arrays.masks.row(game).iter().position(|&legal| legal).unwrap_or(0);
        }
    }
    ledger.settle(samples);
    samples.iter_mut().for_each(Samples::finish);
    Ok(())
}

/// A seat's share of the first place or of the last, from all that each seat has earned.
fn share_of_place(totals: &[f32], seat: usize, extreme: fn(f32, f32) -> f32) -> f32 {
    let mark = totals.iter().copied().fold(totals[seat], extreme);
    // Totals within half a point are equal but for rounding errors.
    let shares = |total: &&f32| (**total - mark).abs() < POINT / 2.0;
    f32::from(shares(&&totals[seat])) / totals.iter().filter(shares).count() as f32
}

/// Draws a legal row by the softmax of the scores. Returns the row and the logarithm of its probability.
fn draw(scores: &[f32], legal: &[bool], rng: &mut Rng) -> (usize, f32) {
    let mut left = rng.unit() as f32;
    let mut drawn = (0, 0.0);
    for (row, chance, log_chance) in softmax(scores, legal) {
        drawn = (row, log_chance);
        left -= chance;
        if left < 0.0 {
            break;
        }
    }
    drawn
}

/// The teacher's value of each row's move, less the mean value of the legal moves.
fn worths<G: SimGame>(
    teacher: &mut Search<G>,
    view: View<'_, G>,
    evaluation: &Evaluation<'_>,
    rng: &mut Rng,
) -> Result<impl Iterator<Item = f32>, Error> {
    let values = teacher.appraise(view, rng).map_err(Error::failed)?;
    let mean = values.iter().map(|(_, value)| value).sum::<f32>() / values.len() as f32;
    Ok(evaluation.actions.iter().map(move |action| {
        let found = values.iter().find(|(step, _)| Some(G::action(view, *step)) == action.map(usize::from));
        found.map_or(0.0, |(_, value)| value - mean)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_that_tie_share_a_place() {
        let totals = [-0.1 - 0.2, -0.3, -0.31, -2.0];
        assert_eq!([0, 1, 2, 3].map(|seat| share_of_place(&totals, seat, f32::max)), [0.5, 0.5, 0.0, 0.0]);
        assert_eq!([0, 1, 2, 3].map(|seat| share_of_place(&totals, seat, f32::min)), [0.0, 0.0, 0.0, 1.0]);
    }
}
