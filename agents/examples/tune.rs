//! Tunes the weights of the `tricks` heuristic for one kind of hand, and prints the new `weights.csv`.
//!
//! The heuristic plays itself under sampled rules. At some of its decisions, each legal card is played out in many
//! guesses at the hidden cards, which shows what each card would lose against the best one. An evolution strategy then
//! moves the weights towards cards that lose less: it tries pairs of opposite changes, and steps towards the better of
//! each pair. All this is repeated with the new weights. No other agent takes part.
//!
//! Usage: `cargo run --release --example tune -- avoiding|moon|prizes|trumps|free|free-trumps|solitaire|reversed [REPEATS] [SKIP]`.
//! `SKIP` passes over so many seeds, so that a second run meets new rules.

use std::error::Error;

use rayon::prelude::*;
use salad_agents::internal::{HandKind, Policy, Weights};
use salad_agents::{Agent, Sight, Turn};
use salad_engine::tricks::{Card, State, Taken, Tricks};
use salad_engine::{Deal, Game, Move, Rng, Worlds};

/// Rules that are sampled from lower seeds are kept for judging agents, and are never tuned on.
const FIRST_SEED: u64 = 1_000_000;

/// How many rule sets are studied, how many decisions in each, and in how many guesses at the hidden cards.
const GAMES: usize = 500;
const DECISIONS: usize = 768;
const WORLDS: usize = 32;

/// The evolution strategy takes so many steps, and tries so many pairs for each. A pair moves the weights by about
/// `FIRST_RATE` of their own steps at first, and by less and less afterwards.
const STEPS: usize = 600;
const PAIRS: usize = 128;
const FIRST_RATE: f32 = 0.05;

/// Decisions in one hand of one rule set.
struct Lesson {
    game: Tricks,
    states: Vec<State>,
    /// For each decision, what each card loses against the best card. The unit is what a random card loses on average.
    losses: Vec<[f32; 64]>,
}

/// The first hand of this kind in a sampled game, as a game of its own. Any trumps or rank is settled at random.
fn hand_of_kind(kind: HandKind, seed: u64) -> Option<Tricks> {
    let sampled = Tricks::sample(seed);
    let contracts: Vec<_> = sampled.contracts().filter(|hand| HandKind::of(&sampled, hand) == kind).collect();
    let hand = contracts.get(Rng::new(seed).below(contracts.len()))?;
    let mut rules = sampled.rules().clone();
    rules.hands[hand.place()].trumps = Some(hand.trumps().map(Into::into));
    rules.hands[hand.place()].layout_start = Some(hand.layout_start().into());
    Tricks::new(&rules, sampled.players()).ok()?.only_hands(&[hand.name()]).ok()
}

fn choices(game: &Tricks, policy: &mut Policy, states: &[State]) -> Vec<Move> {
    let turns: Vec<_> = states.iter().map(|state| Turn::new(game, state, Sight::View)).collect();
    let mut moves = vec![Move::default(); turns.len()];
    policy.decide(&turns, &mut moves).expect("the heuristic never fails");
    moves
}

/// What each legal card loses against the best one, in points above the table's mean. `None` if all cards are alike.
fn losses(game: &Tricks, policy: &Policy, state: &State, rng: &mut Rng) -> Option<[f32; 64]> {
    let view = game.view(state, game.turn(state)?);
    let cards: Vec<Option<Card>> = view.legal().iter().map(Card::of).collect();
    let mut sampler = view.worlds(rng).filter(|_| cards.len() > 1)?;
    let worlds: Vec<State> = (0..WORLDS).map(|_| sampler.draw(rng).clone()).collect();
    let mut taken = vec![Taken::default(); WORLDS * cards.len()];
    policy.play_out(game, &worlds.iter().collect::<Vec<_>>(), &cards, &mut taken);
    let above_mean = |taken: &Taken| {
        let points = view.this_hand().score(taken);
        points[view.seat().index()] as f32 - points.iter().sum::<i32>() as f32 / game.players() as f32
    };
    let totals: Vec<f32> = taken.chunks(WORLDS).map(|taken| taken.iter().map(above_mean).sum()).collect();
    let least = totals.iter().copied().fold(f32::MAX, f32::min);
    let mut losses = [0.0; 64];
    cards.iter().flatten().zip(&totals).for_each(|(card, total)| losses[card.index()] = total - least);
    totals.iter().any(|&total| total > least).then_some(losses)
}

impl Lesson {
    fn new(game: Tricks, weights: &Weights, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut policy = Policy::new(&game, weights);
        let mut found: Vec<(State, [f32; 64])> = Vec::new();
        for first in (0..4096).step_by(64) {
            let mut states: Vec<State> =
                (first..first + 64).map(|deal| game.start(Deal::new(seed, deal), &[])).collect();
            while game.turn(&states[0]).is_some() {
                for (step, state) in choices(&game, &mut policy, &states).into_iter().zip(&mut states) {
                    if rng.below(5) == 0 {
                        found.extend(losses(&game, &policy, state, &mut rng).map(|losses| (state.clone(), losses)));
                    }
                    game.play_unchecked(state, step);
                }
            }
            if found.len() >= DECISIONS {
                break;
            }
        }
        // The heuristic decides faster when the games that stand at the same point lie together.
        found.sort_by_key(|(state, _)| game.decisions(state));
        let at_random =
            |(state, losses): &(State, [f32; 64])| losses.iter().sum::<f32>() / game.legal(state).len() as f32;
        let unit = found.iter().map(at_random).sum::<f32>().max(1.0);
        let (states, losses) = found.into_iter().map(|(state, losses)| (state, losses.map(|loss| loss / unit))).unzip();
        Self { game, states, losses }
    }

    /// What the heuristic loses with these weights, as a share of what random cards lose.
    fn loss(&self, weights: &Weights) -> f32 {
        let moves = choices(&self.game, &mut Policy::new(&self.game, weights), &self.states);
        moves.iter().zip(&self.losses).map(|(step, losses)| losses[step.index()]).sum()
    }
}

/// Moves each weight of one group by its own step, times its `direction`, times `distance`.
fn moved(mut weights: Weights, kind: HandKind, group: usize, direction: &[f32], distance: f32) -> Weights {
    for ((value, step), direction) in weights.of_kind(kind).swap_remove(group).into_iter().zip(direction) {
        *value += distance * direction * step;
    }
    weights
}

fn improve(mut weights: Weights, kind: HandKind, lessons: &[Lesson], seed: u64) -> Weights {
    let sizes: Vec<usize> = weights.of_kind(kind).iter().map(Vec::len).collect();
    // Most hands read only one or two groups of weights. A change to any other group would only add noise.
    let matters = |&(lesson, group): &(&Lesson, usize)| {
        let changed = moved(weights.clone(), kind, group, &vec![1.0; sizes[group]], 1.0);
        (lesson.loss(&changed) - lesson.loss(&weights)).abs() > 0.003
    };
    let topics: Vec<(&Lesson, usize)> =
        lessons.iter().flat_map(|lesson| (0..sizes.len()).map(move |group| (lesson, group))).filter(matters).collect();
    for step in 0..STEPS {
        let trial = |pair: usize| {
            let mut rng = Rng::new(seed + (step * PAIRS + pair) as u64);
            let (lesson, group) = topics[rng.below(topics.len())];
            let direction: Vec<f32> =
                (0..sizes[group]).map(|_| [-1.0, 1.0, 0.0, 0.0, 0.0, 0.0][rng.below(6)]).collect();
            let [ahead, back] = [0.6, -0.6].map(|distance| moved(weights.clone(), kind, group, &direction, distance));
            (group, direction, lesson.loss(&back) - lesson.loss(&ahead))
        };
        let trials: Vec<(usize, Vec<f32>, f32)> = (0..PAIRS).into_par_iter().map(trial).collect();
        let spread = (trials.iter().map(|(.., gain)| gain * gain).sum::<f32>() / PAIRS as f32).sqrt().max(1e-6);
        let rate = FIRST_RATE * (1.02 - step as f32 / STEPS as f32);
        for (group, direction, gain) in &trials {
            weights = moved(weights, kind, *group, direction, rate * (gain / spread).clamp(-3.0, 3.0));
        }
    }
    weights
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let kind = match arguments.next().as_deref() {
        Some("avoiding") => HandKind::Avoiding,
        Some("moon") => HandKind::WithMoon,
        Some("prizes") => HandKind::Prizes,
        Some("trumps") => HandKind::Trumps,
        Some("free") => HandKind::Free,
        Some("free-trumps") => HandKind::FreeTrumps,
        Some("solitaire") => HandKind::Solitaire,
        Some("reversed") => HandKind::SolitaireReversed,
        _ => {
            return Err(
                "say which weights to tune: avoiding, moon, prizes, trumps, free, free-trumps, solitaire or reversed"
                    .into(),
            );
        }
    };
    let repeats: u64 = arguments.next().map_or(Ok(3), |repeats| repeats.parse())?;
    let mut weights = Weights::tuned().clone();
    let skip: u64 = arguments.next().map_or(Ok(0), |skip| skip.parse())?;
    let mut games = (FIRST_SEED + skip..).filter_map(|seed| Some((hand_of_kind(kind, seed)?, seed)));
    for repeat in 0..repeats {
        let fresh: Vec<(Tricks, u64)> = games.by_ref().take(GAMES).collect();
        let lessons: Vec<Lesson> =
            fresh.into_par_iter().map(|(game, seed)| Lesson::new(game, &weights, seed)).collect();
        let loss = |weights: &Weights| lessons.iter().map(|lesson| lesson.loss(weights)).sum::<f32>() / GAMES as f32;
        let before = loss(&weights);
        weights = improve(weights, kind, &lessons, repeat << 32);
        eprintln!(
            "The loss on fresh rules was {before:.4} of random play's, and tuning on them made it {:.4}.",
            loss(&weights)
        );
    }
    print!("{weights}");
    Ok(())
}
