//! `tricks` for a network. `docs/encodings/tricks.md` says what each part means.

use super::{Card, Cards, Phase, Pile, Tricks};
use crate::encoding::Fields;
use crate::{Encoded, Move, Seat, View};

const RANKS: usize = 13;

/// Points are given in hundreds, which keeps a hand's reward near 1.
const POINT: f32 = 0.01;

/// The bits of each byte, as numbers.
static BITS: [[f32; 8]; 256] = {
    let (mut bits, mut index) = ([[0.0; 8]; 256], 0);
    while index < 256 * 8 {
        bits[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as f32;
        index += 1;
    }
    bits
};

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
        let (hand, players, size) = (view.hand(), view.players(), view.game().hand_size() as f32);
        let winning = view.winning();
        pile(fields, "held", view.held());
        pile(fields, "elsewhere", view.elsewhere());
        plane(fields, "sloughed", view.sloughed().cards() & view.elsewhere().cards());
        plane(fields, "trick", view.trick().iter().fold(Cards::NONE, |cards, play| cards | play.card.into()));
        plane(fields, "winning", winning.map_or(Cards::NONE, |play| play.card.into()));
        plane(fields, "playable", view.playable());
        for seat in view.seat().round(players).skip(1) {
            plane(fields, "lacks", view.lacks(seat) & view.elsewhere().cards());
        }
        for (numbers, points) in
            fields.part("card_points", Self::ACTIONS).chunks_exact_mut(RANKS).zip(hand.cards.chunks_exact(16))
        {
            for rank in 0..RANKS {
                numbers[rank] = POINT * points[rank] as f32;
            }
        }

        let out = Seat::all(players).filter(|&seat| hand.is_solitaire() && view.count(seat) == 0).count();
        let to_slough = if view.phase() == Phase::Slough { hand.slough() - view.sloughed().len() } else { 0 };
        let later = view.game().hands().len() - 1 - view.hand_index();
        fields.one_of("phase", 3, Some(view.phase() as usize));
        fields.numbers("solitaire", [f32::from(hand.is_solitaire())]);
        let stakes = [hand.trick_points(), hand.last_trick_points(), view.pot(), hand.place_points(out)];
        fields.numbers("stakes", stakes.map(|points| POINT * points as f32));
        fields.numbers("progress", [to_slough as f32 / size, later as f32 / view.game().hands().len() as f32]);
        fields.one_of("position", players, Some(view.trick().len()));
        fields.by_seat("winner", view, |seat| f32::from(winning.is_some_and(|play| play.seat == seat)));
        fields.by_seat("first", view, |seat| f32::from(seat == hand.first()));
        fields.by_seat("counts", view, |seat| view.count(seat) as f32 / size);
        fields.by_seat("scores", view, |seat| POINT * view.score(seat) as f32);
    }
}

/// A 1 for each card of the set.
#[inline(always)]
fn plane(fields: &mut impl Fields, name: &'static str, cards: Cards) {
    write(fields.part(name, Tricks::ACTIONS), cards);
}

/// How many copies there are of each card.
#[inline(always)]
fn pile(fields: &mut impl Fields, name: &'static str, pile: Pile) {
    let numbers = fields.part(name, Tricks::ACTIONS);
    write(numbers, pile.cards());
    pile.twins().iter().for_each(|card: Card| numbers[card.suit() as usize * RANKS + card.rank()] = 2.0);
}

/// Two copies of eight numbers cover a suit's thirteen, with an overlap.
#[inline(always)]
fn write(numbers: &mut [f32], cards: Cards) {
    for (suit, numbers) in numbers.chunks_exact_mut(RANKS).enumerate() {
        let ranks = cards.bits() >> (16 * suit);
        numbers[..8].copy_from_slice(&BITS[usize::from(ranks as u8)]);
        numbers[RANKS - 8..].copy_from_slice(&BITS[usize::from((ranks >> (RANKS - 8)) as u8)]);
    }
}
