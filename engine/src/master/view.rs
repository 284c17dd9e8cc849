//! What one seat may know of a game of `master`.
//!
//! A seat sees the values of the other seats' foods, but only guesses its own. A *profile* is a model of how real
//! people guess, and a *claim* is a seat's advice on which food its left neighbour should play.

use std::fmt;

use super::state::{CardBySeat, EMPTY, Hands, RoundRecord, filled};
use super::{HAND, MAX_HAND, Master, Objective, Phase};
use crate::food::{Food, MAX_FOODS, Nutrient};
use crate::{Seat, View};

impl<'a> View<'a, Master> {
    #[inline(always)]
    fn food(self, card: u8) -> Food<'a> {
        Food { table: &self.game.table, shuffled: &self.state.shuffled, seat: self.seat, card }
    }

    #[inline(always)]
    fn in_slot(self, slot: u8) -> Option<Food<'a>> {
        filled(slot).map(|card| self.food(card))
    }

    #[inline(always)]
    fn all_slots(
        self,
        hands: &'a Hands,
        seat: Seat,
    ) -> impl ExactSizeIterator<Item = Option<Food<'a>>> + Clone + use<'a> {
        let hand = hands.get(seat.index()).map_or(&[][..], |hand| &hand[..self.game.hand_size(seat)]);
        hand.iter().map(move |&slot| self.in_slot(slot))
    }

    /// What the seat to move is choosing.
    #[inline(always)]
    pub fn phase(&self) -> Phase {
        self.state.phase
    }

    /// The seat that starts this round. During the draw, the one that starts the next.
    #[inline(always)]
    pub fn start(&self) -> Seat {
        self.state.start
    }

    /// The standard deviation of the error in a seat's guesses, or `None` if the seat has no guesses. Every seat knows
    /// how well the others know food.
    ///
    /// For a seat with a profile, this is the typical person's sigma.
    #[inline(always)]
    pub fn sigma(&self, seat: Seat) -> Option<f32> {
        self.state.shuffled.sigma(seat)
    }

    /// The standard deviation of the error in a seat's [estimates](Food::estimate) of each nutrient. For a seat without
    /// a profile, all four equal its [`sigma`](Self::sigma).
    #[inline(always)]
    pub fn nutrient_sigmas(&self, seat: Seat) -> Option<[f32; 4]> {
        self.state.shuffled.nutrient_sigmas(&self.game.table, seat)
    }

    /// The foods that a seat holds, by slot. A slot is empty from when its food is shown until the draw.
    #[inline(always)]
    pub fn slots(&self, seat: Seat) -> impl ExactSizeIterator<Item = Option<Food<'a>>> + Clone + use<'a> {
        self.all_slots(&self.state.hands, seat)
    }

    /// A seat's first three [`slots`](Self::slots). This is faster, for code that knows that no hand is larger.
    #[doc(hidden)]
    #[inline(always)]
    pub fn first_slots(&self, seat: Seat) -> [Option<Food<'a>>; HAND] {
        // The three slots are written out, because `array::map` does not always inline.
        let &[a, b, c, ..] = self.state.hands.get(seat.index()).unwrap_or(&[EMPTY; MAX_HAND]);
        [self.in_slot(a), self.in_slot(b), self.in_slot(c)]
    }

    /// The face-up objectives, by slot.
    #[inline(always)]
    pub fn offered(&self) -> &'a [Objective] {
        &self.state.offered
    }

    /// The current round, while the seats are making claims or playing foods.
    #[inline(always)]
    pub fn round(&self) -> Option<Round<'a>> {
        let record = self.state.rounds.last().filter(|_| matches!(self.phase(), Phase::Claim | Phase::Play))?;
        Some(Round { view: *self, record })
    }

    /// Every round whose objective has been chosen, in order.
    #[inline(always)]
    pub fn rounds(&self) -> impl ExactSizeIterator<Item = Round<'a>> + 'a + use<'a> {
        let view = *self;
        self.state.rounds.iter().map(move |record| Round { view, record })
    }

    /// The [`rounds`](Self::rounds) in which every seat has played.
    #[inline(always)]
    pub fn finished_rounds(&self) -> impl ExactSizeIterator<Item = Round<'a>> + 'a + use<'a> {
        self.rounds().take(self.rounds().len() - usize::from(self.round().is_some()))
    }

    /// How many copies of each objective are expected to be turned up yet, by [`Objective::index`]. If the rules leave
    /// some objectives out of the game, nobody knows which, and the numbers are then fractions.
    #[inline(always)]
    pub fn objectives_to_come(&self) -> [f32; Objective::COUNT] {
        let mut copies = [0.0; Objective::COUNT];
        self.game.objectives().iter().for_each(|objective| copies[objective.index()] += 1.0);
        for objective in self.rounds().map(Round::objective).chain(self.offered().iter().copied()) {
            copies[objective.index()] -= 1.0;
        }
        let turned = self.rounds().len() + self.offered().len();
        let face_down = self.game.objectives().len() - turned;
        let in_use = (self.game.objectives_used() - turned) as f32 / face_down.max(1) as f32;
        copies.iter_mut().for_each(|copies| *copies *= in_use);
        copies
    }

    /// The top food of each pile.
    #[inline(always)]
    pub fn tops(&self) -> [Food<'a>; 2] {
        let [first, second] = self.state.piles.tops();
        [self.food(first), self.food(second)]
    }

    /// How many foods each pile has.
    #[inline]
    pub fn piles(&self) -> [usize; 2] {
        [0, 1].map(|pile| self.state.piles.piles[pile].len())
    }

    /// How many of the foods that this seat has not seen have each of the nutrient's sorted, distinct values.
    #[inline]
    pub fn unseen(&self, nutrient: Nutrient) -> [u8; MAX_FOODS] {
        self.state.shuffled.unseen(&self.game.table, self.seat, nutrient, self.game.foods())
    }
}

/// One round so far, as a seat sees it now.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    view: View<'a, Master>,
    record: &'a RoundRecord,
}

impl<'a> Round<'a> {
    #[inline(always)]
    fn of(self, cards: &CardBySeat, seat: Seat) -> Option<Food<'a>> {
        cards.get(seat.index()).copied().flatten().map(|card| self.view.food(card))
    }

    /// The seat that chose the objective and played first.
    #[inline(always)]
    pub fn start(self) -> Seat {
        self.record.start
    }

    /// The objectives that the start seat could choose from.
    #[inline]
    pub fn offered(self) -> impl Iterator<Item = Objective> + 'a {
        self.record.offered.into_iter().flatten()
    }

    /// The objective that the start seat chose.
    #[inline(always)]
    pub fn objective(self) -> Objective {
        self.record.objective
    }

    /// The foods that a seat held when the round began.
    #[inline(always)]
    pub fn slots(self, seat: Seat) -> impl ExactSizeIterator<Item = Option<Food<'a>>> + Clone + use<'a> {
        self.view.all_slots(&self.record.hands, seat)
    }

    /// The food that a seat named as its left neighbour's best.
    #[inline(always)]
    pub fn claim(self, seat: Seat) -> Option<Food<'a>> {
        self.of(&self.record.claims, seat)
    }

    /// The slot of the food that a seat's right neighbour named for it.
    #[inline(always)]
    pub fn advised_slot(self, listener: Seat) -> Option<usize> {
        let named = self.claim(listener.right(self.view.players()))?;
        self.slots(listener).position(|food| food == Some(named))
    }

    /// The food that a seat played. Another seat's simultaneous play shows only once all have played.
    #[inline(always)]
    pub fn play(self, seat: Seat) -> Option<Food<'a>> {
        let View { game, state, seat: viewer } = self.view;
        let face_down = game.rules.simultaneous
            && seat != viewer
            && state.phase == Phase::Play
            && state.rounds.last().is_some_and(|last| std::ptr::eq(last, self.record));
        self.of(&self.record.plays, seat).filter(|_| !face_down)
    }

    /// The seat that drew first after the round, and started the next. Until then, this round's own start.
    #[inline]
    pub fn next_start(self) -> Seat {
        self.record.next_start
    }

    /// The seat that took the objective.
    #[inline]
    pub fn winner(self) -> Option<Seat> {
        self.record.winner
    }

    /// The food that a seat drew after the round.
    pub fn draw(self, seat: Seat) -> Option<Food<'a>> {
        self.of(&self.record.draws, seat)
    }
}

impl fmt::Debug for Round<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = Seat::all(self.view.players())
            .map(|seat| (self.slots(seat).collect::<Vec<_>>(), self.claim(seat), self.play(seat), self.draw(seat)));
        f.debug_struct("Round")
            .field("objective", &(self.start(), self.offered().collect::<Vec<_>>(), self.objective(), self.winner()))
            .field("seats", &seats.collect::<Vec<_>>())
            .finish()
    }
}

/// Shows all that the view holds: tests compare this text to show that nothing hidden gets in.
impl fmt::Debug for View<'_, Master> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = Seat::all(self.players())
            .map(|seat| (self.score(seat), self.sigma(seat), self.slots(seat).collect::<Vec<_>>()));
        f.debug_struct("View")
            .field("turn", &(self.seat, self.turn(), self.phase(), self.start(), self.legal()))
            .field("seats", &seats.collect::<Vec<_>>())
            .field("table", &(self.offered(), self.tops(), self.piles()))
            .field("rounds", &(self.round().is_some(), self.rounds().collect::<Vec<_>>()))
            .field("unseen", &Nutrient::ALL.iter().map(|&nutrient| self.unseen(nutrient)).collect::<Vec<_>>())
            .finish()
    }
}
