//! What a search needs to know about each game.

use std::hash::{Hash, Hasher};

use arrayvec::ArrayVec;
use salad_engine::master::{self, Master};
use salad_engine::solo::Solo;
use salad_engine::tricks::{self, Card, Cards, Tricks};
use salad_engine::{Encoded, Game, Move, Moves, Seat, View};

use super::Goal;
use super::judge::{Judge, ROUND};
use super::luck::Luck;
use super::race::Trust;
use super::stakes::Stakes;
use crate::Playable;
use crate::playouts::Points;

/// The search's side of [`Playable`].
#[doc(hidden)]
pub trait Searchable: Game {
    /// The default budgets.
    const USUAL_WORLDS: u32;
    const USUAL_ITERATIONS: u32;

    /// The food heuristics are rough, and a small lead over them is worth taking.
    const TRUST: Trust = Trust { convincing: 0.5, hopeless: 2.0 };

    /// What [`value`](Self::value) needs to know of the goal.
    type Stakes: Default + Send;

    fn stakes(&self, _: Goal) -> Self::Stakes {
        Self::Stakes::default()
    }

    /// The legal moves, less those that another of them stands for. `usual` is always among them.
    fn distinct_moves(view: View<'_, Self>, _usual: Move) -> Moves {
        view.legal()
    }

    /// A true state, cut off where a sampled world would end.
    fn horizon(state: Self::State) -> Self::State {
        state
    }

    /// What a finished world is worth to the seat that searches from `root`. Higher is better.
    fn value(root: View<'_, Self>, stakes: &Self::Stakes, end: &Self::State) -> f32;

    /// Remembers what this decision's playouts have shown of [`luck`](Self::luck).
    type Luck: Default + Send;

    /// The part of a playout's value that is known to average zero over sampled worlds.
    fn luck(_: &mut Judge<Self>, _: &Self, _start: &Self::State, _end: &Self::State) -> f32
    where
        Self: Playable,
    {
        0.0
    }

    /// Feeds `digest` the part of a view that tells a tree's nodes apart.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher);

    /// A faster way to do [`Judge::finish`], where the game has one. Returns whether it did.
    fn finish_quickly(
        _: &mut Judge<Self>,
        _root: View<'_, Self>,
        _worlds: &[Self::State],
        _openings: &[Option<Move>],
        _values: &mut [f32],
    ) -> bool
    where
        Self: Playable,
    {
        false
    }
}

impl Searchable for Tricks {
    const USUAL_WORLDS: u32 = 192;
    const USUAL_ITERATIONS: u32 = 1024;

    /// This heuristic is tuned, and usually right. Set by play against it.
    const TRUST: Trust = Trust { convincing: 1.25, hopeless: 0.5 };

    type Stakes = Stakes;
    type Luck = ();

    fn stakes(&self, goal: Goal) -> Stakes {
        Stakes::new(self, goal)
    }

    /// Cards of equal cost are one move when no card that could come between them is still in play. In the slough
    /// that is not quite so, but it saves work on the dearest decisions.
    fn distinct_moves(view: View<'_, Self>, usual: Move) -> Moves {
        if view.this_hand().is_solitaire() {
            return view.legal();
        }
        let rivals = view.elsewhere().cards() | view.winning().map_or(Cards::NONE, |play| play.card.into());
        let touch = |low: Card, high: Card| {
            let span = (2 << high.index()) - (1 << low.index());
            low.suit() == high.suit()
                && rivals.bits() & span == 0
                && view.this_hand().card_points(low) == view.this_hand().card_points(high)
        };
        let cards: ArrayVec<Card, 52> = view.legal().iter().filter_map(Card::of).collect();
        let runs = cards.chunk_by(|&low, &high| touch(low, high));
        runs.map(|run| if run.iter().any(|&card| usual == card.into()) { usual } else { run[0].into() }).collect()
    }

    fn horizon(mut state: tricks::State) -> tricks::State {
        state.end_with_this_hand();
        state
    }

    fn value(root: View<'_, Self>, stakes: &Stakes, end: &tricks::State) -> f32 {
        stakes.value(root, &std::array::from_fn(|seat| end.hand_points(root.hand_index(), Seat::new(seat))))
    }

    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        (view.held(), view.played(), view.trick().len(), view.winning().map(|play| (play.card, play.seat)))
            .hash(digest);
    }

    fn finish_quickly(
        judge: &mut Judge<Self>,
        root: View<'_, Self>,
        worlds: &[tricks::State],
        openings: &[Option<Move>],
        values: &mut [f32],
    ) -> bool {
        let game = root.game();
        if !judge.policy.fits_lanes(root.hand_index()) || worlds.iter().any(|world| game.turn(world).is_none()) {
            return false;
        }
        let openings: ArrayVec<Option<Card>, 52> = openings.iter().map(|step| step.and_then(Card::of)).collect();
        judge.points.resize(values.len(), Points::default());
        judge.policy.play_out(game, &worlds.iter().collect::<ArrayVec<_, ROUND>>(), &openings, &mut judge.points);
        for (value, points) in values.iter_mut().zip(&judge.points) {
            *value = judge.stakes.value(root, points);
        }
        true
    }
}

impl Searchable for Master {
    const USUAL_WORLDS: u32 = 256;
    const USUAL_ITERATIONS: u32 = 768;

    type Stakes = Goal;
    type Luck = ();

    fn stakes(&self, goal: Goal) -> Goal {
        goal
    }

    /// The share of the win, and a little for each objective: that tells more of a move than the win alone does.
    fn value(root: View<'_, Self>, goal: &Goal, end: &master::State) -> f32 {
        let end = root.game().view(end, root.seat());
        let objectives = if *goal == Goal::Win { 0 } else { end.score(root.seat()) };
        Self::earned(end) + objectives as f32 / root.game().rules().win_at as f32
    }

    /// Guesses never repeat, so they stay out of the key. They reach it through the heuristic's advice.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        (view.phase(), view.offered(), view.round().map(master::Round::objective)).hash(digest);
        for seat in Seat::all(view.players()) {
            (view.score(seat), view.hand(seat).map(|food| food.is_some())).hash(digest);
        }
    }
}

impl Searchable for Solo {
    const USUAL_WORLDS: u32 = 256;
    const USUAL_ITERATIONS: u32 = 1024;

    type Stakes = ();
    type Luck = Luck;

    fn luck(judge: &mut Judge<Self>, game: &Self, start: &Self::State, end: &Self::State) -> f32 {
        judge.luck.of(game, &mut judge.policy, start, end)
    }

    fn value(root: View<'_, Self>, (): &(), end: &Self::State) -> f32 {
        root.game().score(end, root.seat()) as f32
    }

    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        view.chosen().hash(digest);
        view.row().for_each(|food| view.nutrient().and_then(|nutrient| food.place(nutrient)).hash(digest));
    }
}
