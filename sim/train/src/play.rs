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

use crate::samples::{ChosenMove, Samples};

/// How far an advantage looks past the critic's next estimate: the lambda of generalised advantage estimation.
const LAMBDA: f32 = 0.8;

/// The size of the reward for one point in `tricks`.
const POINT: f32 = 0.01;

/// One decision, in the order made.
struct Step {
    head: usize,
    /// The decision's index among the samples of its head.
    decision: usize,
    /// The part of the game, such as one hand. A decision gets no credit for the rewards of a later part.
    part: usize,
    /// The critic's estimate.
    value: f32,
    /// All that the seat earned before its next decision.
    reward: f32,
    /// The index of the seat's next decision, if that is in the same part.
    next: Option<usize>,
}

/// Plays each of the environment's games once. Returns the samples by head. With a `teacher`, each sample also has
/// that search's value of every legal move. `opponent_handicap` is the handicap of each seat but the model's.
pub(crate) fn play<G: SimGame>(
    mut games: Environment<G>,
    model: &Model,
    mut teacher: Option<Search<G>>,
    goal: Goal,
    opponent_handicap: i32,
    rng: &mut Rng,
) -> Result<Vec<Samples>, Error> {
    let mut arrays = games.arrays();
    let mut evaluator = BatchEvaluator::new(games.game(), model);
    let players = games.game().players();
    games.reset(rng.next_u64(), arrays.view_mut())?;
    let mut samples = vec![Samples::default(); G::HEADS.len()];
    let mut steps = Vec::<Step>::new();
    // The index of each seat's latest step, by game and then by seat.
    let mut latest: Vec<Option<usize>> = vec![None; G::FACTS.training.batch_games * players];
    // What each seat has earned. The rewards leave handicaps out, but the places at the end count them.
    let mut totals = vec![-POINT * opponent_handicap as f32; latest.len()];
    for (totals, &own) in totals.chunks_mut(players).zip(&arrays.seats) {
        totals[usize::from(own)] = 0.0;
    }
    let mut live: Vec<usize> = (0..G::FACTS.training.batch_games).collect();
    let mut actions = vec![0; G::FACTS.training.batch_games];
    while !live.is_empty() {
        let masks = arrays.masks.as_slice().unwrap_or_default();
        // The environment starts a new game wherever one has finished. Nothing is learned from those extra games, so
        // every action starts as the first legal one.
        for (action, mask) in actions.iter_mut().zip(masks.chunks(games.game().actions())) {
            *action = mask.iter().position(|&legal| legal).unwrap_or(0);
        }
        let open = live.iter().filter_map(|&game| Some((game, games.view(game)?)));
        let open = open.filter(|(_, view)| view.legal().forced().is_none());
        evaluator.clear();
        open.clone().for_each(|(_, view)| evaluator.read(view));
        for ((game, view), evaluation) in open.zip(evaluator.evaluate(model)) {
            let samples = &mut samples[evaluation.head];
            let choice = choose(&evaluation, rng);
            actions[game] = evaluation.actions[choice.row].map_or(0, usize::from);
            let part = if goal == Goal::Points { G::reward_part(view) } else { 0 };
            let decision = samples.choices.len();
            let earlier = latest[game * players + view.seat().index()].replace(steps.len());
            if let Some(earlier) = earlier.filter(|&earlier| steps[earlier].part == part) {
                steps[earlier].next = Some(steps.len());
            }
            steps.push(Step {
                head: evaluation.head,
                decision,
                part,
                value: evaluation.value,
                reward: 0.0,
                next: None,
            });
            samples.inputs.copy_from(evaluation.batch, evaluation.decision);
            samples.choices.push(choice);
            if let Some(teacher) = &mut teacher {
                samples.worths.extend(worths(teacher, view, &evaluation, rng)?);
            }
        }
        games.step(&actions, arrays.view_mut())?;
        for &game in &live {
            let totals = &mut totals[game * players..][..players];
            let rewards = arrays.rewards.row(game);
            totals.iter_mut().zip(rewards).for_each(|(total, reward)| *total += reward);
            for (seat, step) in latest[game * players..][..players].iter().enumerate() {
                let Some(step) = *step else { continue };
                steps[step].reward += match goal {
                    Goal::Points => G::FACTS.training.reward_scale * rewards[seat],
                    _ if !arrays.done[game] => 0.0,
                    Goal::Win => share_of_place(totals, seat, f32::max),
                    _ => -share_of_place(totals, seat, f32::min),
                };
            }
        }
        live.retain(|&game| !arrays.done[game]);
    }
    look_back(&steps, &mut samples);
    samples.iter_mut().for_each(Samples::normalise);
    Ok(samples)
}

/// A seat's share of the first place or of the last, from all that each seat has earned.
fn share_of_place(totals: &[f32], seat: usize, extreme: fn(f32, f32) -> f32) -> f32 {
    let mark = totals.iter().copied().fold(totals[seat], extreme);
    // Totals within half a point are equal but for rounding errors.
    let shares = |total: &&f32| (**total - mark).abs() < POINT / 2.0;
    f32::from(shares(&&totals[seat])) / totals.iter().filter(shares).count() as f32
}

/// Draws a legal row, each as likely as the softmax of its score.
fn choose(evaluation: &Evaluation<'_>, rng: &mut Rng) -> ChosenMove {
    let legal = evaluation.scores.iter().copied().enumerate().filter(|&(row, _)| evaluation.actions[row].is_some());
    let top = legal.clone().map(|(_, score)| score).fold(f32::MIN, f32::max);
    let total: f32 = legal.clone().map(|(_, score)| libm::expf(score - top)).sum();
    let mut left = rng.unit() as f32 * total;
    let mut choice = ChosenMove::default();
    for (row, score) in legal {
        choice.row = row;
        choice.log_chance = score - top - libm::logf(total);
        left -= libm::expf(score - top);
        if left < 0.0 {
            break;
        }
    }
    choice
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

/// Fills in each choice's advantage (how much better things went than the critic expected) and outcome (what the critic
/// should have expected), from the end of the games backwards.
fn look_back(steps: &[Step], samples: &mut [Samples]) {
    let mut advantages = vec![0.0; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let ahead = step.next.map_or(0.0, |next| steps[next].value + LAMBDA * advantages[next]);
        advantages[index] = step.reward + ahead - step.value;
        let choice = &mut samples[step.head].choices[step.decision];
        choice.advantage = advantages[index];
        choice.outcome = step.reward + ahead;
    }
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

    #[test]
    fn advantages_are_those_of_the_formula() {
        let step = |decision, value, reward, next| Step { head: 0, decision, part: 0, value, reward, next };
        let steps = [step(0, 0.5, 1.0, Some(2)), step(1, 2.0, 0.0, None), step(2, 0.25, 3.0, None)];
        let mut samples = [Samples { choices: vec![ChosenMove::default(); 3], ..Samples::default() }];
        look_back(&steps, &mut samples);
        let found: Vec<_> = samples[0].choices.iter().map(|choice| (choice.advantage, choice.outcome)).collect();
        let first = 1.0 + (0.25 + LAMBDA * 2.75);
        assert_eq!(found, [(first - 0.5, first), (-2.0, 0.0), (2.75, 3.0)]);
    }
}
