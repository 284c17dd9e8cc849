//! What a search needs to know about `tricks`.
//!
//! A search guesses the hidden cards many times. Each guess is a **world**, which it plays to the end of the current
//! hand, once for each of the **openings**: the moves that it is comparing. When the move is the pick of a hand, the
//! search also counts what each pick leaves for the later deals.

use std::hash::{Hash, Hasher};

use arrayvec::ArrayVec;
use salad_engine::tricks::{self, Card, Cards, Phase, Taken, Tricks};
use salad_engine::{Game, Move, Moves, Seat, View};

use super::utility::Utility;
use crate::search::{Goal, Playouts, ROUND, Search, Searchable, Trust};

impl Search<Tricks> {
    /// The same search, except that it picks whichever hand is best for the deal that it holds, with no thought for the
    /// later deals. It is for measuring what that thought is worth.
    #[doc(hidden)]
    pub fn for_this_deal_alone(mut self) -> Self {
        self.playouts.policy = self.playouts.policy.for_this_deal_alone();
        self
    }
}

impl Searchable for Tricks {
    const USUAL_WORLDS: u32 = 192;
    const USUAL_ITERATIONS: u32 = 1024;

    /// How much evidence the search needs to overrule the heuristic. This game's heuristic is tuned and usually right,
    /// and these values were set by playing against it.
    const TRUST: Trust = Trust { convincing: 1.25, hopeless: 0.5 };

    type Utility = Utility;
    type Scratch = Vec<Taken>;

    fn utility(&self, goal: Goal) -> Utility {
        Utility::new(self, goal)
    }

    /// Cards of equal cost are one move when no card that could come between them is still in play. That is not
    /// quite so when cards are being passed on before play, but it saves work on those decisions, which are the
    /// slowest.
    fn distinct_moves(view: View<'_, Self>, usual: Move) -> Moves {
        if view.this_hand().is_solitaire() || view.phase().is_declaring() {
            return view.legal();
        }
        let rivals = view.elsewhere().cards() | view.winning().map_or(Cards::NONE, |play| play.card.into());
        let hand = view.this_hand();
        let touch = |low: Card, high: Card| {
            let span = (2 << high.index()) - (1 << low.index());
            low.suit() == high.suit() && rivals.bits() & span == 0 && hand.compiled().treats_alike(low, high)
        };
        let cards: ArrayVec<Card, 52> = view.legal().iter().filter_map(Card::of).collect();
        let runs = cards.chunk_by(|&low, &high| touch(low, high));
        runs.map(|run| if run.iter().any(|&card| usual == card.into()) { usual } else { run[0].into() }).collect()
    }

    fn start_decision(playouts: &mut Playouts<Self>, root: View<'_, Self>) {
        if let Some(declarer) = playouts.policy.declarer.as_ref().filter(|_| root.phase() == Phase::ChooseHand) {
            playouts.utility.later = declarer.later_results(root);
        }
    }

    fn horizon(mut state: tricks::State) -> tricks::State {
        state.end_with_this_hand();
        state
    }

    fn value(root: View<'_, Self>, utility: &Utility, end: &tricks::State) -> f32 {
        let game = root.game();
        let in_hand = |seat: Seat| game.score(end, seat) - root.score(seat) + root.points()[seat.index()];
        let hand = game.view(end, root.seat()).this_hand();
        utility.value(root, hand, &std::array::from_fn(|seat| in_hand(Seat::new(seat))))
    }

    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        (view.held(), view.played(), view.trick().len(), view.winning().map(|play| (play.card, play.seat)))
            .hash(digest);
        if view.game().has_declarations() {
            view.this_hand().contract().hash(digest);
        }
        if view.this_hand().moon().is_some() {
            view.takers().hash(digest);
        }
    }

    fn finish_quickly(
        playouts: &mut Playouts<Self>,
        root: View<'_, Self>,
        worlds: &[tricks::State],
        openings: &[Option<Move>],
        values: &mut [f32],
    ) -> bool {
        let game = root.game();
        if !playouts.policy.fits_lanes(root.this_hand()) || worlds.iter().any(|world| game.turn(world).is_none()) {
            return false;
        }
        let openings: ArrayVec<Option<Card>, 52> = openings.iter().map(|step| step.and_then(Card::of)).collect();
        playouts.scratch.resize(values.len(), Taken::default());
        let worlds: ArrayVec<_, ROUND> = worlds.iter().collect();
        playouts.policy.play_out(game, &worlds, &openings, &mut playouts.scratch);
        for (value, taken) in values.iter_mut().zip(&playouts.scratch) {
            *value = playouts.utility.value(root, root.this_hand(), &root.this_hand().score(taken));
        }
        true
    }
}
