//! What a seat's choices suggest about its other cards.
//!
//! To **duck** is to follow suit with a card that loses the trick. A seat that ducks under a queen with the 5 seldom
//! holds the 9, since it would rather have been rid of that. To **slough** is to pass a card on before a hand of
//! tricks, and to **shed** is to do so before the solitaire hand.

use salad_engine::tricks::{Card, Cards, Hand, Play, Tricks};
use salad_engine::{Seat, View};

/// A choice, with the other cards that it says something about. For example, `UnderLead` is about the lower cards of
/// the suit that a seat led, and `OverLead` about the higher ones.
#[derive(Clone, Copy)]
pub(crate) enum Clue {
    UnderLead,
    OverLead,
    UnderDuck,
    /// Between the card that ducked and the one that was winning.
    Skipped,
    OverWinner,
    /// The cards that would have ducked, when the seat beat the winning card with others still to play.
    CouldDuck,
    /// Between the card that was winning and the one that went over it.
    CouldWin,
    OverWin,
    /// The same as `CouldDuck` and `OverWin`, for the last seat of a trick.
    LastCouldDuck,
    LastOverWin,
    UnderDiscard,
    OverDiscard,
    CostlierThanDiscard,
    /// Higher cards of the other suits.
    HigherThanDiscard,
    UnderSlough,
    OverSlough,
    CostlierThanSlough,
    /// In solitaire, the rest of the row: towards its end, and the other way.
    BeyondLaid,
    BehindLaid,
    BeyondShed,
    BehindShed,
}

pub(crate) const CLUES: usize = Clue::BehindShed as usize + 1;

/// How much likelier a clue makes it that the seat holds each of its cards, in sixteenths of a doubling. The three
/// columns are for a trick that already costs points, a free trick in a hand where cards cost points, and any other
/// free trick.
pub(crate) type LogOdds = [[i8; 3]; CLUES];

/// Fitted by iterative scaling, on 4,000 games between four small models.
pub(crate) const LOG_ODDS: LogOdds = [
    [-26, -15, 5],   // UnderLead
    [-9, -11, 3],    // OverLead
    [13, 8, -1],     // UnderDuck
    [-8, -14, -11],  // Skipped
    [14, 9, -27],    // OverWinner
    [-25, -7, 20],   // CouldDuck
    [-13, -4, 9],    // CouldWin
    [4, 5, 15],      // OverWin
    [-20, 5, 13],    // LastCouldDuck
    [-1, 7, -3],     // LastOverWin
    [-9, -9, -1],    // UnderDiscard
    [-15, -15, -3],  // OverDiscard
    [-6, -5, 0],     // CostlierThanDiscard
    [0, 0, 6],       // HigherThanDiscard
    [-13, -14, -15], // UnderSlough
    [-12, -11, -13], // OverSlough
    [2, 3, 0],       // CostlierThanSlough
    [4, 0, 0],       // BeyondLaid
    [0, 0, 0],       // BehindLaid
    [7, 0, 0],       // BeyondShed
    [-3, 0, 0],      // BehindShed
];

/// Calls `found` with each clue of this hand, its column of [`LogOdds`], the seat, and a bitboard of the cards.
#[inline(always)]
pub(crate) fn each_clue(view: View<'_, Tricks>, mut found: impl FnMut(Clue, usize, Seat, u64)) {
    let hand = view.this_hand();
    let giver = hand.slough_from(view.seat());
    if hand.is_solitaire() {
        let start = view.this_hand().layout_start();
        let shed = view.received().cards().iter().map(|card| ([Clue::BeyondShed, Clue::BehindShed], giver, card));
        let laid = view.plays().iter().filter(|play| play.seat != view.seat());
        let laid = laid.map(|play| ([Clue::BeyondLaid, Clue::BehindLaid], play.seat, play.card));
        for ([beyond, behind], seat, card) in shed.chain(laid) {
            found(if card.rank() < start { behind } else { beyond }, 0, seat, over(card));
            found(if card.rank() > start { behind } else { beyond }, 0, seat, under(card));
        }
        return;
    }

    let column = |cost: i32| if cost > 0 { 0 } else { 1 + usize::from(hand.costly().is_empty()) };
    let costly = hand.costly() & view.elsewhere().cards();
    for card in view.received().cards().iter() {
        let column = column(hand.trick_points());
        found(Clue::UnderSlough, column, giver, under(card));
        found(Clue::OverSlough, column, giver, over(card));
        found(Clue::CostlierThanSlough, column, giver, costlier(hand, costly, card));
    }
    for trick in view.plays().chunks(view.players()) {
        let mut winner = trick[0].card;
        let mut cost = hand.trick_points();
        for (place, &Play { seat, card }) in trick.iter().enumerate() {
            let follows = card.suit() == winner.suit();
            // Trained models expect that the twin of the winning card never counts as winning.
            let wins = hand.compiled().beats(card, winner) && card != winner;
            let column = column(cost);
            if seat == view.seat() {
                // The viewer needs no clues about its own cards.
            } else if place == 0 {
                found(Clue::UnderLead, column, seat, under(card));
                found(Clue::OverLead, column, seat, over(card));
            } else if !follows {
                found(Clue::UnderDiscard, column, seat, under(card));
                found(Clue::OverDiscard, column, seat, over(card));
                found(Clue::CostlierThanDiscard, column, seat, costlier(hand, costly, card));
                found(Clue::HigherThanDiscard, column, seat, higher_elsewhere(card));
            } else if !wins {
                found(Clue::UnderDuck, column, seat, under(card));
                found(Clue::Skipped, column, seat, over(card) & under(winner));
                found(Clue::OverWinner, column, seat, over(winner));
            } else if place + 1 < view.players() {
                found(Clue::CouldDuck, column, seat, under(winner));
                found(Clue::CouldWin, column, seat, over(winner) & under(card));
                found(Clue::OverWin, column, seat, over(card));
            } else {
                found(Clue::LastCouldDuck, column, seat, under(winner));
                found(Clue::LastOverWin, column, seat, over(card));
            }
            winner = if wins { card } else { winner };
            cost += hand.card_points(card);
        }
    }
}

/// The lower cards of its suit.
#[inline(always)]
pub(super) fn under(card: Card) -> u64 {
    Cards::of_suit(card.suit()).bits() & ((1 << card.index()) - 1)
}

/// The higher cards of its suit.
#[inline(always)]
pub(super) fn over(card: Card) -> u64 {
    Cards::of_suit(card.suit()).bits() & (!1 << card.index())
}

#[inline(always)]
pub(crate) fn higher_elsewhere(card: Card) -> u64 {
    let ranks = over(card) >> (16 * card.suit() as u32);
    (ranks * 0x0001_0001_0001_0001) & !over(card)
}

#[inline(always)]
pub(crate) fn costlier(hand: &Hand, among: Cards, than: Card) -> u64 {
    let points = hand.card_points(than);
    among.iter().fold(0, |cards, card| cards | u64::from(hand.card_points(card) > points) << card.index())
}
