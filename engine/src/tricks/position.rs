//! One hand of `tricks` in progress, and how a card changes it.

use std::hint::select_unpredictable;

use super::{Card, Cards, Hand, Pile, Play, Tricks, TwinWins};
use crate::chance::Key;
use crate::{MAX_PLAYERS, Seat};

words! {
    /// What the seat to move is doing.
    #[non_exhaustive]
    #[derive(Default)]
    Phase, "phase" {
        /// Choosing a card to pass on.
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
    /// Which of the game's cycle of hands this is.
    pub(super) hand: u8,
    /// The same hand's place among those that are listed.
    pub(super) place: u8,
    pub(super) decisions: u8,
    pub(super) plays: u8,
    pub(super) in_trick: u8,
    /// How many seats have gone out of the solitaire hand.
    pub(super) out: u8,
    pub(super) held: [Pile; MAX_PLAYERS],
    /// The cards that a seat has shown it does not hold.
    pub(super) lacks: [Cards; MAX_PLAYERS],
    pub(super) sloughed: [Pile; MAX_PLAYERS],
    /// A bit for each seat that has taken something that costs points. It is not kept up in a plain hand.
    pub(super) takers: u8,
    /// Last, to share a cache line with the state's totals.
    pub(super) points: [i32; MAX_PLAYERS],
}

/// Ranks the cards of a trick: by rank in the suit led, then by `order` between twins. The seat rides below.
#[inline(always)]
pub(super) fn strength(card: Card, led: Cards, order: u8, seat: Seat) -> u32 {
    let strength = (card.index() as u32 + 1) << 8 | u32::from(order) << 3 | seat.index() as u32;
    select_unpredictable(led.contains(card), strength, 0)
}

/// The `order` of a card that has so many before it in its trick.
#[inline(always)]
fn twin_order(game: &Tricks, before: u8) -> u8 {
    before ^ if game.rules.twin_wins == TwinWins::Last { 0 } else { 7 }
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
            let held = &mut self.held[hand.slough_to(seat).index()];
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
            if !hand.is_plain {
                self.restrict_first_lead(game, hand);
            }
        }
    }

    /// Of two holders of the opening lead, the first from the hand's first seat leads it.
    fn restrict_first_lead(&mut self, game: &Tricks, hand: &Hand) {
        let Some(card) = hand.opening_lead else { return self.restrict(game, hand) };
        while !self.held[self.turn.index()].cards().contains(card) {
            self.lacks[self.turn.index()] |= card.into();
            self.turn = self.turn.left(game.players);
        }
        self.legal = card.into();
    }

    /// Takes from the legal cards those that may not be led yet, and then those that are kept from the first trick.
    #[inline(always)]
    fn restrict(&mut self, game: &Tricks, hand: &Hand) {
        if self.in_trick == 0 && (self.played.cards() & hand.breakers).is_empty() {
            self.legal = self.legal.avoiding(hand.unbroken);
        }
        if usize::from(self.plays) < game.players {
            self.legal = self.legal.avoiding(hand.unsafe_at_first);
        }
    }

    /// [`add_to_trick`](Self::add_to_trick), in a hand that is not plain.
    pub(super) fn add_under_house_rules(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let number = game.hand_size - 1 - self.held[self.turn.index()].len();
        self.lacks[self.turn.index()] |= self.ruled_out(game, hand, card);
        let cards_cost = !((self.trick | card.into()) & hand.costly).is_empty();
        self.add_to_trick(game, hand, card);
        if self.in_trick == 0 {
            let cost = hand.points_of_trick(number);
            self.points[self.turn.index()] += cost - if self.legal.is_empty() { hand.last_trick } else { hand.trick };
            self.takers |= u8::from(cards_cost || cost > 0) << self.turn.index();
        }
        self.restrict(game, hand);
    }

    /// The cards that the seat would have had to play in place of `card`, had it held any. `card` is already played.
    pub(super) fn ruled_out(&self, game: &Tricks, hand: &Hand, card: Card) -> Cards {
        if self.plays == 1 && hand.opening_lead.is_some() {
            return Cards::NONE;
        }
        let leads_unbroken = self.in_trick == 0 && (self.played.minus(card.into()).cards() & hand.breakers).is_empty();
        let preferred = match self.in_trick {
            0 if leads_unbroken => !hand.unbroken,
            1.. if game.rules.must_follow_suit => self.led,
            _ => Cards::DECK,
        };
        let (passed_over, open) =
            if preferred.contains(card) { (Cards::NONE, preferred) } else { (preferred, Cards::DECK) };
        let unsafe_play = usize::from(self.plays) <= game.players && hand.unsafe_at_first.contains(card);
        passed_over | if unsafe_play { open & !hand.unsafe_at_first } else { Cards::NONE }
    }

    /// The [`strength`] of a card that is played next, once a suit has been led.
    #[inline(always)]
    pub(super) fn strength(&self, game: &Tricks, card: Card) -> u32 {
        strength(card, self.led, twin_order(game, self.in_trick), self.turn)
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

    /// Plays several cards of one deck in a plain hand. The trick stays in registers, and the hands change once.
    #[inline(always)]
    pub(super) fn add_all_to_tricks(
        &mut self,
        game: &Tricks,
        hand: &Hand,
        cards: impl Iterator<Item = Card>,
        history: &mut [Play],
    ) {
        let Self { mut led, mut trick, mut pot, mut turn, .. } = *self;
        let mut plays = usize::from(self.plays);
        let mut trick_ends = plays + game.players - usize::from(self.in_trick);
        let mut taker = Seat::new(self.best as usize);
        let binding = if game.rules.must_follow_suit { Cards::DECK } else { Cards::NONE };
        for card in cards {
            history[plays] = Play { seat: turn, card };
            plays += 1;
            led = select_unpredictable(led.is_empty(), Cards::of_suit(card.suit()), led);
            let in_suit = led & card.into();
            self.lacks[turn.index()] |= select_unpredictable(in_suit.is_empty(), led & binding, Cards::NONE);
            taker = select_unpredictable(in_suit.bits() > (trick & led).bits(), turn, taker);
            pot += hand.card_points(card);
            trick |= card.into();
            turn = turn.left(game.players);
            if plays == trick_ends {
                self.played.once |= trick.bits();
                let is_last = self.played.once == game.deck.once;
                self.points[taker.index()] += pot + if is_last { hand.last_trick } else { hand.trick };
                (led, trick, pot, turn) = (Cards::NONE, Cards::NONE, 0, taker);
                trick_ends += game.players;
            }
        }

        self.played.once |= trick.bits();
        for held in &mut self.held[..game.players] {
            held.once &= !self.played.once;
        }
        let held = self.held[turn.index()].cards();
        let in_suit = held & led & binding;
        self.legal = select_unpredictable(in_suit.is_empty(), held, in_suit);
        self.in_trick = (plays + game.players - trick_ends) as u8;
        let winning = Card::at(((trick & led).bits() | 1).ilog2() as usize);
        let before = self.in_trick.wrapping_sub(turn.after(taker, game.players) as u8);
        self.best = strength(winning, led, twin_order(game, before), taker);
        self.decisions += plays as u8 - self.plays;
        (self.led, self.trick, self.pot, self.turn, self.plays) = (led, trick, pot, turn, plays as u8);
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
        let playable = game.layout.playable(self.played);
        while (self.held[seat.index()].cards() & playable).is_empty() {
            self.lacks[seat.index()] |= playable;
            seat = seat.left(game.players);
        }
        self.turn = seat;
        self.legal = self.held[seat.index()].cards() & playable;
    }
}
