//! What the features work out once about a hand of tricks: its points by suit, and which cards its rules treat alike.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use salad_engine::View;
use salad_engine::tricks::{Card, Cards, Hand, Suit, Tricks};

use super::clues::ClueTables;
use crate::games::tricks::features::legal_cards::PointSums;

pub(super) struct HandTables {
    pub(super) sums: PointSums,
    pub(super) suits: [SuitPoints; 4],
    /// The cards that cost or win points.
    scoring: Cards,
    /// Those cards in sets of equal points, with the size of a card's points. The largest size comes first.
    pub(super) by_size: Vec<(Cards, f32)>,
    /// What a seat that cannot follow suit is expected to play: a card from the first of these sets of which it holds
    /// any, with that card's points. The rule `must_discard` settles the order, and after it the costliest card does.
    pub(super) discards: Vec<(Cards, f32)>,
    /// Every card that `must_discard` names.
    pub(super) must_discard: Cards,
    /// With two decks, whether a card is beaten by its twin, which is the same card from the other deck.
    pub(super) twin_beats: bool,
    /// What the other seats' choices suggest about their cards.
    pub(super) clues: ClueTables,
    /// For each card by its index, a bitboard of the cards of its suit that no rule tells from it.
    alike: [u64; 64],
}

/// The points of a suit's cards, as the points that most of them have and each rank's difference from that.
#[derive(Default)]
pub(super) struct SuitPoints {
    pub(super) usual: f32,
    /// By rank, the differences above 0 and the differences below 0.
    pub(super) dearer: [f32; 16],
    pub(super) cheaper: [f32; 16],
    /// The largest of the differences above 0, and whether there is any below 0.
    pub(super) dearest: f32,
    pub(super) has_cheaper: bool,
}

impl HandTables {
    pub(super) fn new(game: &Tricks, hand: &Hand) -> Self {
        let deck = game.deck().cards();
        let cards_that = |holds: &dyn Fn(Card) -> bool| {
            deck.iter().filter(|&card| holds(card)).fold(Cards::NONE, |cards, card| cards | card.into())
        };
        let mut values: Vec<i32> = deck.iter().map(|card| hand.card_points(card)).collect();
        values.sort_unstable_by_key(|&points| Reverse(points));
        values.dedup();
        let by_value = values.iter().map(|&value| (cards_that(&|card| hand.card_points(card) == value), value as f32));
        let by_value: Vec<(Cards, f32)> = by_value.collect();

        let mut by_size: Vec<_> = by_value.iter().map(|&(cards, points)| (cards, points.abs())).collect();
        by_size.retain(|&(_, size)| size > 0.0);
        by_size.sort_by(|first, second| second.1.total_cmp(&first.1));
        let mut discards = Vec::new();
        let mut listed = Cards::NONE;
        for &entry in hand.must_discard().iter().chain([&deck]) {
            discards.extend(by_value.iter().map(|&(cards, points)| (cards & entry & !listed, points)));
            listed |= entry;
        }
        discards.retain(|(cards, _)| !cards.is_empty());
        discards.truncate(discards.iter().rposition(|&(_, points)| points != 0.0).map_or(0, |last| last + 1));

        let mut alike = [0; 64];
        for card in deck.iter() {
            let same_suit = (deck & Cards::of_suit(card.suit())).iter();
            let same = same_suit.filter(|&other| hand.compiled().treats_alike(card, other));
            alike[card.index()] = same.fold(0, |cards, other| cards | 1 << other.index());
        }
        Self {
            sums: PointSums::new(hand),
            suits: std::array::from_fn(|suit| SuitPoints::new(hand, deck & Cards::of_suit(Suit::ALL[suit]))),
            scoring: cards_that(&|card| hand.card_points(card) != 0),
            by_size,
            discards,
            must_discard: hand.must_discard().iter().fold(Cards::NONE, |all, &entry| all | entry),
            twin_beats: game.deck().twins().iter().any(|card| hand.compiled().beats(card, card)),
            clues: ClueTables::new(game, hand),
            alike,
        }
    }

    /// Tells which of the seat's legal cards are equally good.
    #[inline(always)]
    pub(super) fn equals(&self, view: View<'_, Tricks>) -> Equals<'_> {
        let winners = view.winning().map_or(0, |play| view.this_hand().compiled().beaten_by[play.card.index()].bits());
        Equals {
            alike: &self.alike,
            legal: view.legal().bits() as u64,
            theirs: view.elsewhere().cards().bits(),
            winners,
        }
    }

    /// Whether nothing that is still to be taken costs or wins points.
    #[inline]
    pub(super) fn has_no_points_left(&self, view: View<'_, Tricks>) -> bool {
        let hand = view.this_hand();
        let tricks = view.game().hand_size();
        (view.unplayed().cards() & self.scoring).is_empty()
            && (tricks - view.held().len()..tricks).rev().all(|trick| hand.points_of_trick(trick) == 0)
            && view.trick().iter().all(|play| !self.scoring.contains(play.card))
    }
}

/// Bitboards of the seat's legal cards, of the other seats' cards, and of the cards that would beat the winning card.
#[derive(Clone, Copy)]
pub(super) struct Equals<'a> {
    alike: &'a [u64; 64],
    legal: u64,
    theirs: u64,
    winners: u64,
}

impl Equals<'_> {
    /// A bitboard of `card` and the higher legal cards that are just as good to play to the trick: the rules treat them
    /// alike, and no card that they could meet in a trick tells them apart.
    #[inline(always)]
    pub(super) fn of(self, card: Card) -> u64 {
        let own = 1_u64 << card.index();
        let from_card = own.wrapping_neg();
        let walls = (self.theirs | select_unpredictable(self.winners & own == 0, self.winners, 0)) & from_card;
        let below_wall = (walls & walls.wrapping_neg()).wrapping_sub(1);
        own | (self.legal & self.alike[card.index()] & from_card & below_wall)
    }
}

impl SuitPoints {
    fn new(hand: &Hand, cards: Cards) -> Self {
        let points = || cards.iter().map(|card| hand.card_points(card));
        let usual = points().max_by_key(|&own| (points().filter(|&other| other == own).count(), Reverse(own)));
        let mut suit = Self { usual: usual.unwrap_or(0) as f32, ..Self::default() };
        for card in cards.iter() {
            let difference = hand.card_points(card) as f32 - suit.usual;
            let side = if difference > 0.0 { &mut suit.dearer } else { &mut suit.cheaper };
            side[card.rank() as usize] = difference;
            suit.dearest = suit.dearest.max(difference);
            suit.has_cheaper |= difference < 0.0;
        }
        suit
    }
}
