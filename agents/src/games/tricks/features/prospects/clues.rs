//! Adds up what the other seats' past choices suggest about their cards, with one vector lane for each rank of a suit.
//!
//! The [`Clue`]s are those that [`each_clue`](super::super::beliefs::evidence::each_clue) lists one at a time. Here, all
//! the clues that a play gives about its own suit take one lookup, and no branch that the CPU would have to guess.

use std::hint::select_unpredictable;

use fearless_simd::{i8x16, mask8x16, prelude::*, u8x16};
use salad_engine::tricks::{Card, Hand, Play, Tricks};
use salad_engine::{MAX_PLAYERS, View};

use crate::games::tricks::features::beliefs::evidence::{Clue, LOG_ODDS, LogOdds, costlier, higher_elsewhere};

/// The odds of the clues in a hand that wins more points than it costs, and in any other hand that [`LOG_ODDS`] was not
/// fitted to. They were fitted to the heuristic's play under 250 random rule sets, and then weakened by three tenths.
#[rustfmt::skip]
const WINNING_ODDS: LogOdds = [
    [1, -1, -2], [5, 5, 7], [1, -7, -14], [-8, -3, 2], [7, 5, 0], [-13, -5, -2], [-9, -10, -17],
    [1, 3, 3], [-23, -6, 1], [-2, 6, 4], [-3, -5, -16], [0, 3, 0], [0, -2, 0], [1, 0, 1],
    [-9, -8, -7], [-8, -7, -4], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0],
];
#[rustfmt::skip]
const MIXED_ODDS: LogOdds = [
    [-17, -8, -3], [-4, -2, 4], [3, 1, -3], [1, -3, -4], [5, 3, -3], [-19, -5, 1], [-7, -5, -16],
    [3, 2, -4], [-14, 3, -10], [-1, -4, -6], [-1, -4, -5], [-7, -7, 1], [-4, -3, 0], [-3, -2, -4],
    [0, 0, -3], [0, -2, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0],
];

/// The ways to part with a card. Each has a clue about the ranks of the card's suit that lie under both the card and the
/// winning card, between the two, and over both. A seat that does not follow the winning card has only its own to go by.
const WAYS: [[Option<Clue>; 3]; 6] = [
    [Some(Clue::UnderDuck), Some(Clue::Skipped), Some(Clue::OverWinner)],
    [Some(Clue::CouldDuck), Some(Clue::CouldWin), Some(Clue::OverWin)],
    [Some(Clue::LastCouldDuck), None, Some(Clue::LastOverWin)],
    [Some(Clue::UnderDiscard), None, Some(Clue::OverDiscard)],
    [Some(Clue::UnderLead), None, Some(Clue::OverLead)],
    [Some(Clue::UnderSlough), None, Some(Clue::OverSlough)],
];
const DISCARD: usize = 3;
const LEAD: usize = 4;
const SLOUGH: usize = 5;

/// For any two ranks, where each rank lies: 0 under both, 1 between them, 2 over both, and 3 at one of the two.
static SIDES: [[[u8; 16]; 16]; 16] = {
    let mut sides = [[[3; 16]; 16]; 16];
    let mut index = 0;
    while index < 16 * 16 * 16 {
        let (first, second, rank) = (index / 256, index / 16 % 16, index % 16);
        if rank != first && rank != second {
            sides[first][second][rank] = (rank > first) as u8 + (rank > second) as u8;
        }
        index += 1;
    }
    sides
};

/// For one seat and each suit, how much likelier the clues make each rank, in sixteenths of a doubling.
pub(super) type Evidence<S> = [i8x16<S>; 4];

/// What each clue says in one hand.
pub(super) struct ClueTables {
    odds: &'static LogOdds,
    /// By column of the odds and by one of the [`WAYS`], the odds on each of the [`SIDES`].
    by_side: [[[i8; 16]; WAYS.len()]; 3],
    /// For each card by its index, a bitboard of the cards that cost more points.
    costlier: [u64; 64],
}

impl ClueTables {
    pub(super) fn new(game: &Tricks, hand: &Hand) -> Self {
        // A seat that wants tricks plays its cards in another order than one that avoids them.
        let rules = hand.compiled();
        let odds = if hand.usual_total() < 0 {
            &WINNING_ODDS
        } else if hand.usual_total() == hand.cost() && rules.trumps.is_empty() && rules.must_follow {
            &LOG_ODDS
        } else {
            &MIXED_ODDS
        };
        let of = |clue: Option<&Option<Clue>>, column: usize| {
            clue.copied().flatten().map(|clue| odds[clue as usize][column])
        };
        let by_side = [0, 1, 2]
            .map(|column| WAYS.map(|clues| std::array::from_fn(|side| of(clues.get(side), column).unwrap_or(0))));
        let mut tables = Self { odds, by_side, costlier: [0; 64] };
        for card in game.deck().cards().iter() {
            tables.costlier[card.index()] = costlier(hand, hand.costly(), card);
        }
        tables
    }

    /// Adds the hand's clues to each seat's evidence. Only the evidence about other seats and hidden cards is of use.
    #[inline(always)]
    pub(super) fn weigh<S: Simd>(&self, view: View<'_, Tricks>, evidence: &mut [Evidence<S>; MAX_PLAYERS]) {
        let hand = view.this_hand();
        let free = 1 + usize::from(hand.costly().is_empty());
        let column = |cost: i32| select_unpredictable(cost > 0, 0, free);
        let usual = column(hand.trick_points());
        let giver = &mut evidence[hand.slough_from(view.seat()).index()];
        for card in view.received().cards().iter() {
            self.add_in_suit(giver, SLOUGH, usual, [card; 2]);
            self.add(giver, Clue::CostlierThanSlough, usual, self.costlier[card.index()]);
        }
        for trick in view.plays().chunks(view.players()) {
            let mut winner = trick[0].card;
            let mut cost = hand.trick_points() + hand.card_points(winner);
            self.add_in_suit(&mut evidence[trick[0].seat.index()], LEAD, usual, [winner; 2]);
            for (place, &Play { seat, card }) in (1..).zip(&trick[1..]) {
                let evidence = &mut evidence[seat.index()];
                // Trained models expect that the twin of the winning card never counts as winning.
                let wins = hand.compiled().beats(card, winner) & (card != winner);
                if card.suit() == winner.suit() {
                    let way = usize::from(wins) << usize::from(place + 1 == view.players());
                    self.add_in_suit(evidence, way, column(cost), [card, winner]);
                } else {
                    self.add_in_suit(evidence, DISCARD, column(cost), [card; 2]);
                    self.add(evidence, Clue::CostlierThanDiscard, column(cost), self.costlier[card.index()]);
                    self.add(evidence, Clue::HigherThanDiscard, column(cost), higher_elsewhere(card));
                }
                winner = select_unpredictable(wins, card, winner);
                cost += hand.card_points(card);
            }
        }
    }

    #[inline(always)]
    fn add_in_suit<S: Simd>(&self, evidence: &mut Evidence<S>, way: usize, column: usize, [card, other]: [Card; 2]) {
        let evidence = &mut evidence[card.index() / 16];
        let sides = u8x16::load_array_ref(evidence.simd, &SIDES[card.index() % 16][other.index() % 16]);
        let odds = i8x16::load_array_ref(evidence.simd, &self.by_side[column][way]);
        *evidence = evidence.saturating_add(odds.swizzle_dyn_within_blocks(sides));
    }

    /// Adds a clue about the cards of a bitboard.
    #[inline(always)]
    fn add<S: Simd>(&self, evidence: &mut Evidence<S>, clue: Clue, column: usize, cards: u64) {
        for (suit, evidence) in evidence.iter_mut().enumerate() {
            let more = evidence.saturating_add(self.odds[clue as usize][column]);
            *evidence = mask8x16::from_bitmask(more.simd, cards >> (16 * suit) & 0xFFFF).select(more, *evidence);
        }
    }
}
