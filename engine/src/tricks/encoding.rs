//! `tricks` as numbers for a neural network: its actions, its rewards, and version 1 of its observations.
//!
//! An observation is a seat's view as a row of floats, made of named parts. An action is a card's number from 0 to 51,
//! or else a declaration: the naming of a hand, of the trumps or of a rank.
//! `docs/reference/encodings/tricks.md` says what each part means. Trained models depend on these exact numbers.

use std::hint::select_unpredictable;

use super::declaration::FIRST_MOVE;
use super::{Card, Cards, Declaration, Hand, MustTrump, Phase, Pile, Rank, Tricks};
use crate::encoding::{Fields, in_force, observations};
use crate::{Encoded, Move, View};

pub(super) const RANKS: usize = 13;

/// Points are given in hundreds, which keeps a hand's reward near 1.
pub(super) const POINT: f32 = 0.01;

/// For each byte, its eight bits as floats and as booleans.
static NUMBERS: Aligned = Aligned(spell_out([0.0, 1.0]));
static FLAGS: [[bool; 8]; 256] = spell_out([false, true]);

/// The alignment keeps each entry within one cache line.
#[repr(align(32))]
struct Aligned([[f32; 8]; 256]);

#[inline(always)]
fn numbers_of(bits: usize) -> &'static [f32; 8] {
    &NUMBERS.0[bits % 256]
}

const fn spell_out<T: Copy>(bits: [T; 2]) -> [[T; 8]; 256] {
    let mut table = [[bits[0]; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = bits[(index / 8) >> (index % 8) & 1];
        index += 1;
    }
    table
}

/// A hand's card points as an observation holds them: by action, and in hundreds.
pub(super) fn card_points(cards: &[i32; 64]) -> [f32; Tricks::ACTIONS] {
    std::array::from_fn(|action| POINT * cards[action / RANKS * 16 + action % RANKS] as f32)
}

impl Encoded for Tricks {
    const ACTIONS: usize = 4 * RANKS;
    const ACTIONS_2: usize = Self::ACTIONS;
    const ACTIONS_3: usize = Self::ACTIONS + Declaration::COUNT;
    const NEWEST_ENCODING: u32 = 3;

    #[inline(always)]
    fn encoding(&self) -> u32 {
        self.encoding
    }

    fn set_encoding(&mut self, version: u32) {
        self.encoding = version;
    }

    fn beyond_encoding_1(&self) -> Vec<&'static str> {
        let any = |holds: &dyn Fn(&Hand) -> bool| self.every_hand().iter().any(holds);
        let mut keys = in_force([
            ("slough_to", any(&|hand| hand.slough > 0 && hand.slough_step != 1)),
            ("opening_lead", any(&|hand| hand.opening_lead().is_some())),
            ("moon", any(&|hand| hand.moon().is_some())),
            ("first_trick", any(&|hand| hand.compiled.trick_points.first_extra != 0)),
            ("second_last_trick", any(&|hand| hand.compiled.trick_points.second_last_extra != 0)),
            ("layout_start", any(&|hand| hand.layout_start() != Rank::Eight)),
            ("end_at", self.end_at.is_some()),
        ]);
        // Version 1 shows no bar, such as the one on leading an unbroken suit.
        let bars = self.hands().iter().flat_map(|hand| &hand.compiled.bars).map(|bar| bar.key);
        for key in bars.chain(self.beyond_encoding_2()) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    fn beyond_encoding_2(&self) -> Vec<&'static str> {
        let any = |holds: &dyn Fn(&Hand) -> bool| self.hands().iter().any(holds);
        let is_declared = |hand: &Hand| !hand.declarations.is_empty();
        in_force([
            ("order", !self.quotas().is_empty()),
            ("trumps", any(&|hand| hand.trumps().is_some() || (is_declared(hand) && !hand.is_solitaire()))),
            ("must_trump", any(&|hand| hand.must_trump() != MustTrump::No)),
            ("must_discard", any(&|hand| !hand.must_discard().is_empty())),
            ("broken_by", any(&|hand| hand.unbroken().is_some() && hand.breakers.is_empty())),
            ("layout_start", any(&|hand| is_declared(hand) && hand.is_solitaire())),
        ])
    }

    #[inline(always)]
    fn action(_: View<'_, Self>, step: Move) -> usize {
        let index = step.index();
        if index < FIRST_MOVE { index / 16 * RANKS + index % 16 } else { index - FIRST_MOVE + Self::ACTIONS }
    }

    #[inline(always)]
    fn move_of(view: View<'_, Self>, action: usize) -> Option<Move> {
        Some(move_of(action)).filter(|&step| view.legal().contains(step))
    }

    #[inline(always)]
    fn earned(view: View<'_, Self>) -> f32 {
        -POINT * (view.score(view.seat()) - view.handicap(view.seat())) as f32
    }

    observations!(Tricks, describe, super::encoding_2::describe, super::encoding_3::describe);

    #[inline(always)]
    fn mask(view: View<'_, Self>, mask: &mut [bool]) {
        let legal = view.legal().bits() as u64;
        // Each suit is written as two overlapping blocks of eight. Blocks that lay end to end would compile to a
        // gather instruction, which is slower.
        for (suit, flags) in mask[..Self::ACTIONS].chunks_exact_mut(RANKS).enumerate() {
            let ranks = legal >> (16 * suit);
            flags[..8].copy_from_slice(&FLAGS[usize::from(ranks as u8)]);
            flags[RANKS - 8..].copy_from_slice(&FLAGS[usize::from((ranks >> (RANKS - 8)) as u8)]);
        }
        if view.game().encoding > 2 {
            let declarations = (view.legal().bits() >> FIRST_MOVE) as u64;
            for (bit, flag) in mask[Self::ACTIONS..Self::ACTIONS_3].iter_mut().enumerate() {
                *flag = declarations >> bit & 1 == 1;
            }
        }
    }
}

/// The move that an action stands for, whether or not it is legal.
#[inline(always)]
pub(super) fn move_of(action: usize) -> Move {
    match action.checked_sub(Tricks::ACTIONS) {
        None => Move::new(action / RANKS * 16 + action % RANKS),
        Some(declaration) => Move::new(declaration.saturating_add(FIRST_MOVE)),
    }
}

#[inline(always)]
fn describe(view: View<'_, Tricks>, fields: &mut impl Fields) {
    // Four players are usual, so they get a copy of the code in which the loops over seats are unrolled.
    if view.players() == 4 { describe_for(view, fields, 4) } else { describe_for(view, fields, view.players()) }
}

/// Writes version 1. The games of a batch stand at different points of a trick, so a branch on that point would be
/// mispredicted often, and there is none.
#[inline(always)]
fn describe_for(view: View<'_, Tricks>, fields: &mut impl Fields, players: usize) {
    let at = &view.state.position;
    let hand = view.this_hand();
    let phase = view.phase();
    let in_trick = usize::from(at.in_trick);
    let led = at.in_trick > 0;
    let card = 1.0 / small(view.game().hand_size());
    let held = view.held();
    let elsewhere = view.elsewhere();
    let sloughed = view.sloughed();
    pile(fields, "held", held);
    pile(fields, "elsewhere", elsewhere);
    plane(fields, "sloughed", sloughed.cards() & elsewhere.cards());
    plane(fields, "trick", at.trick)[Tricks::action(view, at.winning.card.into())] = 2.0 * numbers_of(led.into())[0];
    for (numbers, steps) in fields.part("lacks", 8 * (players - 1)).as_chunks_mut().0.iter_mut().zip(1..) {
        *numbers = *numbers_of(sides(view.lacks(view.seat().clockwise(steps, players)) & elsewhere.cards()));
    }
    fields.numbers("card_points", hand.encoded_cards);

    let sloughing = phase == Phase::Slough;
    let to_slough = select_unpredictable(sloughing, hand.slough().wrapping_sub(sloughed.len()), 0);
    let later = view.game().hands().len() - 1 - view.hand_index();
    // A table gives the flags, since the compiler would branch on them.
    fields.part("phase", 3).copy_from_slice(&numbers_of(1 << phase as u32)[..3]);
    fields.numbers("solitaire", [numbers_of(hand.is_solitaire().into())[0]]);
    let stakes = [hand.trick_points(), hand.last_trick_points(), view.pot(), hand.place_points(at.out.into())];
    fields.numbers("stakes", stakes.map(|points| POINT * points as f32));
    fields.numbers("progress", [small(to_slough) * card, small(later) / small(view.game().hands().len())]);

    let twice_round = ((1 << in_trick) - 1) << (at.turn.index() + players - in_trick);
    let played = numbers_of((twice_round | twice_round >> players) & ((1 << players) - 1));
    let winning = numbers_of(usize::from(led) << at.winning.seat.index());
    let first = numbers_of(1 << hand.first().index());
    for (numbers, steps) in fields.part("seats", 5 * players).as_chunks_mut().0.iter_mut().zip(0..) {
        let seat = view.seat().clockwise(steps, players);
        let count = select_unpredictable(sloughing, view.game().hand_size(), view.state.held(seat).len());
        let [played, winning, first] = [played[seat.index()], winning[seat.index()], first[seat.index()]];
        *numbers = [played, winning, first, small(count) * card, POINT * view.score(seat) as f32];
    }
}

/// A small count as a float. It goes through `i32`, because most CPUs convert a signed integer much faster.
#[inline(always)]
fn small(count: usize) -> f32 {
    count as i32 as f32
}

/// Two bits a suit: whether the set has a card from the 8 down, and one from the 8 up.
#[inline(always)]
fn sides(cards: Cards) -> usize {
    const SEVEN_RANKS: u64 = 0x007F_007F_007F_007F;
    let bytes = (cards.bits() & SEVEN_RANKS) | (cards.bits() >> Rank::Eight as u32 & SEVEN_RANKS) << 8;
    // The sum carries into the top bit of each byte that is not zero, and the product gathers those bits.
    let tops = (bytes + 0x7F7F_7F7F_7F7F_7F7F) & 0x8080_8080_8080_8080;
    ((tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
}

/// Writes a part of 52 numbers, with a 1 for each card of the set.
#[inline(always)]
pub(super) fn plane<'a>(fields: &'a mut impl Fields, name: &'static str, cards: Cards) -> &'a mut [f32] {
    let numbers = fields.part(name, Tricks::ACTIONS);
    for (suit, numbers) in numbers.chunks_exact_mut(RANKS).enumerate() {
        let ranks = (cards.bits() >> (16 * suit)) as usize;
        numbers[..8].copy_from_slice(numbers_of(ranks));
        numbers[RANKS - 8..].copy_from_slice(numbers_of(ranks >> (RANKS - 8)));
    }
    numbers
}

/// Writes a part of 52 numbers, which say how many copies of each card the pile holds.
#[inline(always)]
pub(super) fn pile(fields: &mut impl Fields, name: &'static str, pile: Pile) {
    let numbers = plane(fields, name, pile.cards());
    pile.twins().iter().for_each(|card: Card| numbers[card.suit() as usize * RANKS + card.rank() as usize] = 2.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_those_of_the_cards() {
        let own = |card: Card| {
            let down = card.rank() <= Rank::Eight;
            let up = card.rank() >= Rank::Eight;
            (usize::from(down) | usize::from(up) << 1) << (2 * card.suit() as usize)
        };
        for (a, b) in Cards::DECK.iter().flat_map(|a| Cards::DECK.iter().map(move |b| (a, b))) {
            assert_eq!(sides(Cards::from(a) | b.into()), own(a) | own(b));
        }
        assert_eq!((sides(Cards::NONE), sides(Cards::DECK)), (0, 255));
    }
}
