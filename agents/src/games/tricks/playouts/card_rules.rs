//! The kinds of decision in `tricks`, and the simple rules that pick a card, such as the one behind `lead=low`.
//!
//! Each rule is written for many games at once, one in each **lane** of a vector `V`. A single game uses one lane. Of
//! two cards that a rule likes equally, it picks the one of the lower suit, and then of the lower rank.

use fearless_simd::{Level, dispatch, i16x8, prelude::*};
use salad_engine::tricks::{Card, Cards, Hand, Phase, Tricks};
use salad_engine::{Move, View};

use crate::games::tricks::heuristic::CardChoice;
use crate::games::tricks::suits::{SuitPiles, Suits, among, in_every_lane, or_else};
use crate::lanes::Lanes;

/// A kind of decision in `tricks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Which card to pass on before play.
    Slough,
    /// Which card to start a trick with.
    Lead,
    /// Which card to play to a trick, for a seat that holds the suit led.
    Follow,
    /// Which card to play to a trick, for a seat that does not.
    Discard,
    /// Which card to lay in solitaire.
    Lay,
    /// Which hand the deal is to be.
    Pick,
    /// Which suit is to be trumps.
    Trumps,
    /// Which rank starts the rows of solitaire.
    LayoutStart,
}

impl Decision {
    /// How many kinds of decision choose a card. They come first.
    pub(crate) const OF_CARDS: usize = Self::Pick as usize;

    /// The decision that a seat must take now.
    #[inline]
    pub fn of(view: View<'_, Tricks>) -> Self {
        match (view.phase(), view.led()) {
            (Phase::Slough, _) => Self::Slough,
            (Phase::Trick, None) => Self::Lead,
            (Phase::Trick, Some(led)) if (view.held().cards() & Cards::of_suit(led)).is_empty() => Self::Discard,
            (Phase::Trick, _) => Self::Follow,
            (Phase::ChooseHand, _) => Self::Pick,
            (Phase::ChooseTrumps, _) => Self::Trumps,
            (Phase::ChooseRank, _) => Self::LayoutStart,
            _ => Self::Lay,
        }
    }
}

/// A simple rule that picks one of a seat's legal cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardRule {
    /// The lowest card.
    Low,
    /// The highest card.
    High,
    /// The highest card of the seat's shortest suit.
    Short,
    /// The highest card that loses the trick, or else the lowest card.
    Duck,
    /// The highest of the costliest cards that lose the trick, or else the lowest card. A trump that takes the trick is
    /// not got rid of, so it is played only when no other card may be.
    Costly,
    /// In solitaire, the card furthest from the start of its row.
    Outer,
    /// In solitaire, the card for which most of the seat's own cards have to wait.
    Own,
}

/// All that a rule looks at.
pub(super) struct Situation<'a, V> {
    pub(super) hand: &'a Hand,
    pub(super) held: &'a SuitPiles<V>,
    pub(super) legal: &'a Suits<V>,
    /// A set that has every card that is legal in any lane.
    pub(super) possible: Cards,
    /// The cards that would be taking the trick if they were played now.
    pub(super) winners: Suits<V>,
}

impl CardRule {
    /// The rule's card in one game.
    pub(crate) fn choose(self, view: View<'_, Tricks>) -> Move {
        let hand = view.this_hand();
        let possible = view.legal().iter().filter_map(Card::of).fold(Cards::NONE, |cards, card| cards | card.into());
        let winners = view.winning().map_or(Cards::DECK, |play| hand.compiled().beaten_by[play.card.index()]);
        dispatch!(Level::new(), simd => {
            let like = i16x8::splat(simd, 0);
            let held = &SuitPiles::in_every_lane(like, view.held());
            let legal = &in_every_lane(like, possible);
            let situation = Situation { hand, held, legal, possible, winners: in_every_lane(like, winners) };
            Move::new(self.choose_in_lanes(&situation).index()[0] as usize)
        })
    }

    /// The rule's card in each lane.
    #[inline(always)]
    pub(super) fn choose_in_lanes<V: Lanes>(self, situation: &Situation<'_, V>) -> CardChoice<V> {
        let Situation { hand, held, legal, possible, winners } = *situation;
        let zero = legal[0].all(0);
        let start = hand.layout_start() as u32;
        let mut losers = *legal;
        for (losers, winners) in losers.iter_mut().zip(winners) {
            *losers &= !winners;
        }
        if self == Self::Costly {
            losers = costliest(hand, possible, losers);
        }

        // A card's bit stands for its rank in most scores. Each score is even, since `offer` ignores the lowest bit.
        let mut choice = CardChoice::none(zero);
        for (index, &legal) in legal.iter().enumerate() {
            let suit = zero.all(index as i16);
            let [once, twice] = [held.once[index], held.twice[index]];
            match self {
                Self::Low => choice.offer(suit, legal.lowest(), zero - (legal.lowest() << 1)),
                Self::High => choice.offer(suit, legal.highest(), legal.highest() << 1),
                Self::Short => {
                    let length = once.count_bits() + twice.count_bits();
                    choice.offer(suit, legal.highest(), (legal.highest().rank() - (length << 4)) << 1);
                }
                Self::Duck | Self::Costly => {
                    choice.offer(suit, losers[index].highest(), losers[index].highest() << 1);
                    choice.offer(suit, legal.lowest(), zero - (legal.lowest() << 1));
                }
                Self::Outer => {
                    for card in [legal.lowest(), legal.highest()] {
                        choice.offer(suit, card, (card.rank() - start as i16).abs() << 1);
                    }
                }
                Self::Own => {
                    let mut rest = legal;
                    while rest.is_zero().any_false() {
                        let card = rest.lowest();
                        let above = card.simd_ge(1 << start).select(!(card + card - 1), zero);
                        let beyond = above | card.simd_le(1 << start).select(card - 1, zero);
                        choice.offer(suit, card, ((once & beyond).count_bits() + (twice & beyond).count_bits()) << 1);
                        rest ^= card;
                    }
                }
            }
        }
        choice
    }
}

/// In each lane, those of the `cards` that cost most. All of the `cards` must be among the `possible` ones.
#[inline(always)]
fn costliest<V: Lanes>(hand: &Hand, mut possible: Cards, cards: Suits<V>) -> Suits<V> {
    let mut found = cards;
    // Each round takes out the cheapest cards, so each later round's cards replace what has been found so far.
    while let Some(least) = possible.iter().map(|card| hand.card_points(card)).min() {
        let dearer = possible.iter().filter(|&card| hand.card_points(card) > least);
        possible = dearer.fold(Cards::NONE, |cards, card| cards | card.into());
        found = or_else(among(cards, possible), found);
    }
    found
}
