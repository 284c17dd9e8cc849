//! A game of `tricks` in progress, and how a card changes it.

use std::hint::select_unpredictable;

use super::{Card, Cards, Hand, MAX_CARDS, MAX_HANDS, Pile, STOCK, Tricks, TwinWins};
use crate::chance::{Dice, Key, Purpose};
use crate::{Deal, MAX_PLAYERS, Rng, Seat};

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

/// A card played, and by whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Who played it.
    pub seat: Seat,
    /// The card.
    pub card: Card,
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
    /// The card that is taking the trick, as [`claim`] ranks it.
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

/// A game of `tricks` in progress, with every hidden card.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct State {
    pub(super) position: Position,
    /// The points and decisions of the finished hands.
    pub(super) totals: [i32; MAX_PLAYERS],
    pub(super) decisions: u32,
    /// How many of the game's hands this state plays. A sampled world stops after the current one.
    pub(super) hands: u8,
    pub(super) deal: Deal,
    pub(super) history: [Play; MAX_CARDS],
    pub(super) sheet: [[i32; MAX_PLAYERS]; MAX_HANDS],
}

impl State {
    #[inline]
    pub(super) fn new(game: &Tricks, deal: Deal) -> Self {
        let mut state = Self {
            position: Position::default(),
            history: [Play::default(); MAX_CARDS],
            deal,
            hands: game.hands.len() as u8,
            decisions: 0,
            totals: [0; MAX_PLAYERS],
            sheet: [[0; MAX_PLAYERS]; MAX_HANDS],
        };
        state.deal_hand(game, 0);
        state
    }

    /// The cards that `seat` holds now, without those it has chosen to slough.
    #[inline(always)]
    pub fn held(&self, seat: Seat) -> Pile {
        self.position.held[seat.index()]
    }

    /// The cards that `seat` has sloughed in this hand.
    #[inline(always)]
    pub fn sloughed(&self, seat: Seat) -> Pile {
        self.position.sloughed[seat.index()]
    }

    /// The points that `seat` took in a finished hand, by its place in [`Tricks::hands`]; otherwise 0.
    #[inline(always)]
    pub fn hand_points(&self, hand: usize, seat: Seat) -> i32 {
        self.sheet.get(hand).map_or(0, |points| points[seat.index()])
    }

    /// Makes the game end with the hand now being played, as a sampled world does.
    pub fn end_with_this_hand(&mut self) {
        self.hands = self.position.hand + 1;
    }

    fn deal_hand(&mut self, game: &Tricks, index: u8) {
        let hand = &game.hands[usize::from(index)];
        let streams = self.deal.key(Purpose::Decisions).branch(hand.number as u64);
        self.position = Position { hand: index, turn: hand.first, streams, ..Position::default() };
        let mut rng = self.deal.key(Purpose::Shuffle).branch(hand.number as u64).rng();
        if game.deck.twice == 0 {
            deal_cards(game, &mut rng, &mut self.position.held, |pile, card| (pile.cards() | card.into()).into());
        } else {
            deal_cards(game, &mut rng, &mut self.position.held, |pile, card| pile.plus(card.into()));
        }
        if hand.slough > 0 {
            self.position.phase = Phase::Slough;
            self.position.legal = self.held(hand.first).cards();
        } else {
            self.position.open_play(game, hand);
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, game: &Tricks, card: Card) {
        let at = &mut self.position;
        let (hand, seat) = (&game.hands[usize::from(at.hand)], at.turn);
        at.held[seat.index()] = at.held[seat.index()].minus(card.into());
        at.decisions += 1;
        if at.phase == Phase::Slough {
            return at.slough(game, hand, card);
        }
        self.history[usize::from(at.plays)] = Play { seat, card };
        at.plays += 1;
        at.played = at.played.plus(card.into());
        if at.phase == Phase::Trick {
            at.add_to_trick(game, hand, card)
        } else {
            at.add_to_layout(game, hand)
        }
        if at.legal.is_empty() {
            self.end_hand(game);
        }
    }

    /// Ends the hand as if it had been played out for these points. A door for fast paths that play it elsewhere.
    #[doc(hidden)]
    pub fn settle_hand(&mut self, game: &Tricks, points: [i32; MAX_PLAYERS]) {
        let moves = game.players * (game.hand_size + game.hands[usize::from(self.position.hand)].slough);
        (self.position.points, self.position.decisions) = (points, moves as u8);
        self.end_hand(game);
    }

    fn end_hand(&mut self, game: &Tricks) {
        let at = &mut self.position;
        let points = std::mem::take(&mut at.points);
        self.sheet[usize::from(at.hand)] = points;
        for (total, points) in self.totals.iter_mut().zip(points) {
            *total += points;
        }
        self.decisions += u32::from(std::mem::take(&mut at.decisions));
        let next = at.hand + 1;
        if next < self.hands {
            self.deal_hand(game, next);
        } else {
            (at.phase, at.legal) = (Phase::Over, Cards::NONE);
        }
    }
}

/// Each seat but the last draws its cards at random from what is left, and the last takes the rest.
#[inline(always)]
fn deal_cards(game: &Tricks, rng: &mut Rng, held: &mut [Pile; MAX_PLAYERS], add: impl Fn(Pile, Card) -> Pile) {
    let (mut stock, mut left, mut rest) = (game.stock, game.deck.len(), game.deck);
    let mut dice = Dice::new(rng);
    for held in &mut held[..game.players - 1] {
        *held = (0..game.hand_size).fold(Pile::default(), |pile, _| {
            let index = dice.roll(left) % STOCK;
            left -= 1;
            let last = stock[left % STOCK];
            add(pile, std::mem::replace(&mut stock[index], last))
        });
        rest = rest.minus(*held);
    }
    held[game.players - 1] = rest;
}

/// Ranks the cards of a trick: by rank in the suit led, then by `order` between twins. The seat rides below.
#[inline(always)]
pub(super) fn claim(card: Card, led: Cards, order: u8, seat: Seat) -> u32 {
    let claim = (card.index() as u32 + 1) << 8 | u32::from(order) << 3 | seat.index() as u32;
    select_unpredictable(led.contains(card), claim, 0)
}

/// The cards that could join a solitaire layout: those with fewer copies on it than their inner neighbour.
#[inline(always)]
pub(super) fn playable(layout: Pile) -> Cards {
    const EIGHTS: u64 = Cards::of_rank(Card::EIGHT).0;
    const UP_TO_EIGHT: u64 = EIGHTS | (EIGHTS - Cards::of_rank(0).0);
    const FROM_EIGHT: u64 = EIGHTS | !UP_TO_EIGHT;
    let beside = |laid: u64| ((laid & FROM_EIGHT) << 1 | (laid & UP_TO_EIGHT) >> 1) & !laid;
    Cards(EIGHTS | beside(layout.once) | beside(layout.twice)) & Cards::DECK
}

impl Position {
    #[inline(always)]
    fn slough(&mut self, game: &Tricks, hand: &Hand, card: Card) {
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

    fn open_play(&mut self, game: &Tricks, hand: &Hand) {
        if hand.is_solitaire() {
            self.phase = Phase::Solitaire;
            self.pass_until_playable(game, hand.first);
        } else {
            (self.phase, self.turn) = (Phase::Trick, hand.first);
            self.legal = self.held[hand.first.index()].cards();
        }
    }

    /// The [`claim`] of a card that is played next, once a suit has been led.
    #[inline(always)]
    pub(super) fn claim(&self, game: &Tricks, card: Card) -> u32 {
        let order = if game.rules.twin_wins == TwinWins::Last { self.in_trick } else { 7 - self.in_trick };
        claim(card, self.led, order, self.turn)
    }

    #[inline(always)]
    fn add_to_trick(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let seat = self.turn;
        if self.in_trick == 0 {
            self.led = Cards::of_suit(card.suit());
        }
        let must_follow = game.rules.must_follow_suit;
        self.lacks[seat.index()] |= select_unpredictable(must_follow & !self.led.contains(card), self.led, Cards::NONE);
        self.best = self.best.max(self.claim(game, card));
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
            (self.in_trick, self.pot, self.best, self.led, self.trick) = (0, 0, 0, Cards::NONE, Cards::NONE);
        }
    }

    #[inline(always)]
    fn add_to_layout(&mut self, game: &Tricks, hand: &Hand) {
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
