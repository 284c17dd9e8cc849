//! The two draw piles and the discards of `master`. A card is a number: its position in the first shuffle.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::Rng;
use crate::chance::StreamKey;
use crate::food::MAX_FOODS;

type Stack = ArrayVec<u8, MAX_FOODS>;

/// Neither pile is ever empty between draws, because a deck that is too small for that is refused.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Piles {
    /// The top of each pile is its last card.
    pub(super) piles: [Stack; 2],
    pub(super) discards: Stack,
    /// The seed of the next reshuffle.
    pub(super) reshuffle: StreamKey,
    /// Whether the discards have been reshuffled. Until then, no seat has seen the values of a card in either pile.
    pub(super) reshuffled: bool,
}

impl Piles {
    /// Copies `source` faster than `clone` does, which goes card by card.
    #[inline]
    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self { piles, discards, reshuffle, reshuffled } = source;
        self.piles.iter_mut().zip(piles).for_each(|(own, pile)| copy_list(own, pile));
        copy_list(&mut self.discards, discards);
        self.reshuffle = *reshuffle;
        self.reshuffled = *reshuffled;
    }

    /// Makes new piles from `cards`, given from the top down.
    #[inline]
    pub(super) fn lay_out(&mut self, cards: Range<u8>, reshuffle: StreamKey) {
        let middle = cards.start + cards.len().div_ceil(2) as u8;
        for (pile, cards) in self.piles.iter_mut().zip([cards.start..middle, middle..cards.end]) {
            *pile = Stack::from(std::array::from_fn(|place| cards.end.wrapping_sub(1 + place as u8)));
            pile.truncate(cards.len());
        }
        self.discards.clear();
        self.reshuffle = reshuffle;
        self.reshuffled = false;
    }

    #[inline(always)]
    pub(super) fn tops(&self) -> [u8; 2] {
        [*self.piles[0].last().unwrap_or(&0), *self.piles[1].last().unwrap_or(&0)]
    }

    #[inline(always)]
    pub(super) fn draw(&mut self, pile: usize) -> u8 {
        let card = self.piles[pile].pop().unwrap_or(0);
        if self.piles[pile].is_empty() {
            self.rebuild(1 - pile);
        }
        card
    }

    /// Splits the remaining pile in two. If it has only one card, the discards are shuffled in first.
    fn rebuild(&mut self, remaining: usize) {
        let mut cards = self.piles[remaining].take();
        if cards.len() == 1 {
            cards.extend(self.discards.take());
            self.reshuffle.branch(0).rng().shuffle(&mut cards);
            self.reshuffle = self.reshuffle.branch(1);
            self.reshuffled = true;
        }
        self.piles = split(&cards);
    }

    /// Shuffles the cards under the two tops. They are sorted first, so that the result cannot reveal their true order.
    pub(super) fn shuffle_buried(&mut self, rng: &mut Rng) {
        let buried = |pile: &Stack| pile.len() - 1;
        let set = self.piles.iter().flat_map(|pile| &pile[..buried(pile)]).fold(0_u128, |set, card| set | 1 << card);
        let mut cards: Stack = crate::cpu::ones(set).map(|card| card as u8).collect();
        rng.shuffle(&mut cards);
        let (first, second) = cards.split_at(buried(&self.piles[0]));
        self.piles[0][..first.len()].copy_from_slice(first);
        self.piles[1][..second.len()].copy_from_slice(second);
    }
}

/// Splits cards into two piles. The upper half, with any odd card, becomes the first pile.
fn split(cards: &[u8]) -> [Stack; 2] {
    let (lower, upper) = cards.split_at(cards.len() / 2);
    [upper, lower].map(|half| half.iter().copied().collect())
}

/// Makes `own` a copy of `source`, with one copy of the memory that is in use.
#[inline(always)]
pub(super) fn copy_list<T: Copy, const N: usize>(own: &mut ArrayVec<T, N>, source: &ArrayVec<T, N>) {
    own.clear();
    own.try_extend_from_slice(source).expect("the lists have the same capacity");
}
