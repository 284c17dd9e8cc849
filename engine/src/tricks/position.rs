//! One hand of `tricks` in progress, and how a card changes it.

use std::hint::select_unpredictable;

use super::{Card, Cards, Hand, Pile, Rank, Tricks, TwinWins};
use crate::chance::Key;
use crate::{MAX_PLAYERS, Seat};

words! {
    /// What the seat to move is doing.
    #[non_exhaustive]
    #[derive(Default)]
    Phase, "phase" {
        /// Choosing a card to pass to its left.
        Slough = "slough",
        /// Playing to a trick.
        Trick = "trick",
        /// Adding a card to the layout.
        Solitaire = "solitaire",
        /// Nothing: the game has ended.
        #[default]
        Over = "over",
    }
}

/// The hand being played. The fields that every move touches come first, to share a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(super) struct Position {
    pub(super) legal: Cards,
    /// The suit led to this trick.
    pub(super) led: Cards,
    /// The cards in this trick.
    pub(super) trick: Cards,
    pub(super) played: Pile,
    pub(super) streams: Key,
    /// The points of the cards in this trick.
    pub(super) pot: i32,
    /// The card that is taking the trick, as [`strength`] ranks it.
    pub(super) best: u32,
    pub(super) phase: Phase,
    pub(super) turn: Seat,
    /// Which of the game's hands this is.
    pub(super) hand: u8,
    pub(super) decisions: u8,
    pub(super) plays: u8,
    pub(super) in_trick: u8,
    /// How many seats have gone out of the solitaire hand.
    pub(super) out: u8,
    pub(super) held: [Pile; MAX_PLAYERS],
    /// The cards that a seat has shown it does not hold, by failing to follow suit or by passing.
    pub(super) lacks: [Cards; MAX_PLAYERS],
    pub(super) sloughed: [Pile; MAX_PLAYERS],
    /// Last, to share a cache line with the state's totals.
    pub(super) points: [i32; MAX_PLAYERS],
}

/// Ranks the cards of a trick: by rank in the suit led, then by `order` between twins. The seat rides below.
#[inline(always)]
pub(super) fn strength(card: Card, led: Cards, order: u8, seat: Seat) -> u32 {
    let strength = (card.index() as u32 + 1) << 8 | u32::from(order) << 3 | seat.index() as u32;
    select_unpredictable(led.contains(card), strength, 0)
}

/// The cards that could join a solitaire layout: those with fewer copies on it than their inner neighbour.
#[inline(always)]
pub(super) fn playable(layout: Pile) -> Cards {
    const EIGHTS: u64 = Cards::of_rank(Rank::Eight).0;
    const UP_TO_EIGHT: u64 = EIGHTS | (EIGHTS - Cards::of_rank(Rank::Two).0);
    const FROM_EIGHT: u64 = EIGHTS | !UP_TO_EIGHT;
    let beside = |laid: u64| ((laid & FROM_EIGHT) << 1 | (laid & UP_TO_EIGHT) >> 1) & !laid;
    Cards(EIGHTS | beside(layout.once) | beside(layout.twice)) & Cards::DECK
}

impl Position {
    #[inline(always)]
    pub(super) fn slough(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let sloughed = &mut self.sloughed[self.turn.index()];
        *sloughed = sloughed.plus(card.into());
        if sloughed.len() == hand.slough {
            self.turn = self.turn.left(game.players);
            if !self.sloughed[self.turn.index()].is_empty() {
                return self.pass_sloughs(game, hand);
            }
        }
        self.legal = self.held[self.turn.index()].cards();
    }

    fn pass_sloughs(&mut self, game: &Tricks, hand: &Hand) {
        for seat in Seat::all(game.players) {
            let held = &mut self.held[seat.left(game.players).index()];
            *held = held.plus(self.sloughed[seat.index()]);
        }
        self.open_play(game, hand);
    }

    pub(super) fn open_play(&mut self, game: &Tricks, hand: &Hand) {
        if hand.is_solitaire() {
            self.phase = Phase::Solitaire;
            self.pass_until_playable(game, hand.first);
        } else {
            self.phase = Phase::Trick;
            self.turn = hand.first;
            self.legal = self.held[hand.first.index()].cards();
        }
    }

    /// The [`strength`] of a card that is played next, once a suit has been led.
    #[inline(always)]
    pub(super) fn strength(&self, game: &Tricks, card: Card) -> u32 {
        let order = if game.rules.twin_wins == TwinWins::Last { self.in_trick } else { 7 - self.in_trick };
        strength(card, self.led, order, self.turn)
    }

    #[inline(always)]
    pub(super) fn add_to_trick(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let seat = self.turn;
        if self.in_trick == 0 {
            self.led = Cards::of_suit(card.suit());
        }
        let must_follow = game.rules.must_follow_suit;
        self.lacks[seat.index()] |= select_unpredictable(must_follow & !self.led.contains(card), self.led, Cards::NONE);
        self.best = self.best.max(self.strength(game, card));
        self.pot += hand.card_points(card);
        self.trick |= card.into();
        self.in_trick += 1;

        if usize::from(self.in_trick) < game.players {
            self.turn = seat.left(game.players);
            let held = self.held[self.turn.index()].cards();
            let in_suit = held & self.led;
            self.legal = select_unpredictable(must_follow & !in_suit.is_empty(), in_suit, held);
        } else {
            self.turn = Seat::new(self.best as usize);
            self.legal = self.held[self.turn.index()].cards();
            self.points[self.turn.index()] +=
                self.pot + if self.legal.is_empty() { hand.last_trick } else { hand.trick };
            self.in_trick = 0;
            self.pot = 0;
            self.best = 0;
            self.led = Cards::NONE;
            self.trick = Cards::NONE;
        }
    }

    #[inline(always)]
    pub(super) fn add_to_layout(&mut self, game: &Tricks, hand: &Hand) {
        if self.held[self.turn.index()].is_empty() {
            self.points[self.turn.index()] = hand.place_points(self.out.into());
            self.out += 1;
            if usize::from(self.out) == game.players {
                self.legal = Cards::NONE;
                return;
            }
        }
        self.pass_until_playable(game, self.turn.left(game.players));
    }

    /// Someone can always play, because the rules refuse a deck with a broken row.
    #[inline(always)]
    fn pass_until_playable(&mut self, game: &Tricks, mut seat: Seat) {
        let playable = playable(self.played);
        while (self.held[seat.index()].cards() & playable).is_empty() {
            self.lacks[seat.index()] |= playable;
            seat = seat.left(game.players);
        }
        self.turn = seat;
        self.legal = self.held[seat.index()].cards() & playable;
    }
}
