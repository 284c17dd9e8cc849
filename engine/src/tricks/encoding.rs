//! `tricks` for a network. `docs/encodings/tricks.md` says what each part means.

use std::hint::select_unpredictable;

use super::{Card, Cards, Phase, Pile, Tricks};
use crate::encoding::Fields;
use crate::{Encoded, Move, Seat, View};

const RANKS: usize = 13;

/// Points are given in hundreds, which keeps a hand's reward near 1.
const POINT: f32 = 0.01;

/// The bits of each byte, as numbers and as flags.
static NUMBERS: [[f32; 8]; 256] = spell_out([0.0, 1.0]);
static FLAGS: [[bool; 8]; 256] = spell_out([false, true]);

const fn spell_out<T: Copy>(bits: [T; 2]) -> [[T; 8]; 256] {
    let (mut table, mut index) = ([[bits[0]; 8]; 256], 0);
    while index < 256 * 8 {
        table[index / 8][index % 8] = bits[(index / 8) >> (index % 8) & 1];
        index += 1;
    }
    table
}

/// A hand's card points as an observation has them.
pub(super) fn card_points(cards: &[i32; 64]) -> [f32; Tricks::ACTIONS] {
    std::array::from_fn(|action| POINT * cards[action / RANKS * 16 + action % RANKS] as f32)
}

impl Encoded for Tricks {
    const ENCODING: u32 = 1;
    const ACTIONS: usize = 4 * RANKS;

    #[inline(always)]
    fn action(_: View<'_, Self>, step: Move) -> usize {
        step.index() / 16 * RANKS + step.index() % 16
    }

    #[inline(always)]
    fn step(view: View<'_, Self>, action: usize) -> Option<Move> {
        let step = Move::new(action.min(Self::ACTIONS) / RANKS * 16 + action % RANKS);
        view.legal().contains(step).then_some(step)
    }

    #[inline(always)]
    fn earned(view: View<'_, Self>) -> f32 {
        -POINT * view.score(view.seat()) as f32
    }

    #[inline(always)]
    fn describe(view: View<'_, Self>, fields: &mut impl Fields) {
        let (hand, players, card) = (view.hand(), view.players(), 1.0 / small(view.game().hand_size()));
        // Games in a batch stand at different points of a trick, so nothing here branches on that.
        let (at, history) = (&view.state.position, &view.state.history);
        let (in_trick, led) = (usize::from(at.in_trick), at.in_trick > 0);
        pile(fields, "held", view.held());
        pile(fields, "elsewhere", view.elsewhere());
        plane(fields, "sloughed", view.sloughed().cards() & view.elsewhere().cards());
        let trick = fields.part("trick", Self::ACTIONS);
        let back = |back: usize| {
            let card = history[usize::from(at.plays).saturating_sub(back) % history.len()].card;
            select_unpredictable(back <= in_trick, card.into(), Cards::NONE)
        };
        write(trick, (1..players).fold(Cards::NONE, |cards, plays| cards | back(plays)), &NUMBERS);
        let winning = Card::at((at.best as usize >> 8).saturating_sub(1));
        trick[Self::action(view, winning.into())] = 2.0 * f32::from(led);
        let mut seat = view.seat();
        for numbers in fields.part("lacks", 8 * (players - 1)).as_chunks_mut().0 {
            seat = seat.left(players);
            *numbers = NUMBERS[sides(view.lacks(seat) & view.elsewhere().cards())];
        }
        fields.numbers("card_points", hand.encoded_cards);

        let to_slough = if view.phase() == Phase::Slough { hand.slough() - view.sloughed().len() } else { 0 };
        let later = view.game().hands().len() - 1 - view.hand_index();
        let phase = view.phase();
        fields.numbers(
            "phase",
            [phase == Phase::Slough, phase == Phase::Trick, phase == Phase::Solitaire].map(f32::from),
        );
        fields.numbers("solitaire", [f32::from(hand.is_solitaire())]);
        let stakes = [hand.trick_points(), hand.last_trick_points(), view.pot(), hand.place_points(at.out.into())];
        fields.numbers("stakes", stakes.map(|points| POINT * points as f32));
        fields.numbers("progress", [small(to_slough) * card, small(later) / small(view.game().hands().len())]);
        let (mut seat, winner) = (view.seat(), Seat::new(at.best as usize));
        for numbers in fields.part("seats", 5 * players).as_chunks_mut().0 {
            let played = at.turn.after(seat, players).wrapping_sub(1) < in_trick;
            let [played, winning, first] = [played, led & (seat == winner), seat == hand.first()].map(f32::from);
            *numbers = [played, winning, first, small(view.count(seat)) * card, POINT * view.score(seat) as f32];
            seat = seat.left(players);
        }
    }

    #[inline(always)]
    fn mask(view: View<'_, Self>, mask: &mut [bool]) {
        write(&mut mask[..Self::ACTIONS], Cards(view.legal().bits() as u64), &FLAGS);
    }
}

/// A count as a number. Most CPUs convert a signed integer much faster.
#[inline(always)]
fn small(count: usize) -> f32 {
    count as i32 as f32
}

/// Two bits a suit: whether the set has a card from the 8 down, and one from the 8 up.
#[inline(always)]
fn sides(cards: Cards) -> usize {
    const SEVEN_RANKS: u64 = 0x007F_007F_007F_007F;
    let bytes = (cards.bits() & SEVEN_RANKS) | (cards.bits() >> Card::EIGHT & SEVEN_RANKS) << 8;
    // The sum carries into the top bit of each byte that is not zero, and the product gathers those bits.
    let tops = (bytes + 0x7F7F_7F7F_7F7F_7F7F) & 0x8080_8080_8080_8080;
    ((tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
}

/// A 1 for each card of the set.
#[inline(always)]
fn plane(fields: &mut impl Fields, name: &'static str, cards: Cards) {
    write(fields.part(name, Tricks::ACTIONS), cards, &NUMBERS);
}

/// How many copies there are of each card.
#[inline(always)]
fn pile(fields: &mut impl Fields, name: &'static str, pile: Pile) {
    let numbers = fields.part(name, Tricks::ACTIONS);
    write(numbers, pile.cards(), &NUMBERS);
    pile.twins().iter().for_each(|card: Card| numbers[card.suit() as usize * RANKS + card.rank()] = 2.0);
}

/// Two copies of eight numbers cover a suit's thirteen, with an overlap.
#[inline(always)]
fn write<T: Copy>(numbers: &mut [T], cards: Cards, bits: &[[T; 8]; 256]) {
    for (suit, numbers) in numbers.chunks_exact_mut(RANKS).enumerate() {
        let ranks = cards.bits() >> (16 * suit);
        numbers[..8].copy_from_slice(&bits[usize::from(ranks as u8)]);
        numbers[RANKS - 8..].copy_from_slice(&bits[usize::from((ranks >> (RANKS - 8)) as u8)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_those_of_the_cards() {
        let own = |card: Card| {
            let (down, up) = (card.rank() <= Card::EIGHT, card.rank() >= Card::EIGHT);
            (usize::from(down) | usize::from(up) << 1) << (2 * card.suit() as usize)
        };
        for (a, b) in Cards::DECK.iter().flat_map(|a| Cards::DECK.iter().map(move |b| (a, b))) {
            assert_eq!(sides(Cards::from(a) | b.into()), own(a) | own(b));
        }
        assert_eq!((sides(Cards::NONE), sides(Cards::DECK)), (0, 255));
    }
}
