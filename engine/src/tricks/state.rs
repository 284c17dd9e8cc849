//! A game of `tricks` in progress: its deals, its history and its score sheet.

use super::position::{Phase, Position};
use super::{Card, Cards, MAX_CARDS, MAX_HANDS, Pile, STOCK, Tricks};
use crate::chance::{Dice, Purpose};
use crate::{Deal, MAX_PLAYERS, Rng, Seat};

/// A card played, and by whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Who played it.
    pub seat: Seat,
    /// The card.
    pub card: Card,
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
    #[doc(hidden)]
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
        let hand = &game.hands[usize::from(at.hand)];
        let seat = at.turn;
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

    /// Ends the hand as if it had been played out for these points. For fast paths that play it elsewhere.
    #[doc(hidden)]
    pub fn settle_hand(&mut self, game: &Tricks, points: [i32; MAX_PLAYERS]) {
        let moves = game.players * (game.hand_size + game.hands[usize::from(self.position.hand)].slough);
        self.position.points = points;
        self.position.decisions = moves as u8;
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
            at.phase = Phase::Over;
            at.legal = Cards::NONE;
        }
    }
}

/// Each seat but the last draws its cards at random from what is left, and the last takes the rest.
#[inline(always)]
fn deal_cards(game: &Tricks, rng: &mut Rng, held: &mut [Pile; MAX_PLAYERS], add: impl Fn(Pile, Card) -> Pile) {
    let mut stock = game.stock;
    let mut left = game.deck.len();
    let mut rest = game.deck;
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
