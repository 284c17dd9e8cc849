//! Dealing a hand: each seat but the last draws its cards at random from what is left, and the last takes the rest.
//!
//! The **stock** is an array of the cards not yet dealt. A draw takes the card at a random place, and moves the stock's
//! last card into the gap. [`deal_in_lanes`] makes the same deals for several games at once, one in each **lane** of
//! the CPU's vector registers.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, prelude::*, u64x8};

use super::{Card, Pile, STOCK, Tricks};
use crate::chance::{Dice, StreamKey};
use crate::{MAX_PLAYERS, Rng};

/// How many games are dealt at once.
pub(super) const LANES: usize = 8;

/// The cards of one deck.
const MOST: usize = 52;

pub(super) fn deal(game: &Tricks, rng: &mut Rng, held: &mut [Pile; MAX_PLAYERS]) {
    if game.deck.twice == 0 {
        deal_with(game, rng, held, |pile, card| (pile.cards() | card.into()).into());
    } else {
        deal_with(game, rng, held, |pile, card| pile.plus(card.into()));
    }
}

#[inline(always)]
fn deal_with(game: &Tricks, rng: &mut Rng, held: &mut [Pile; MAX_PLAYERS], add: impl Fn(Pile, Card) -> Pile) {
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

/// Makes the deal that [`deal`] would make with each of the `keys`, for a game with one deck. Returns a bitboard of cards
/// for each seat, and within that for each lane.
///
/// Lanes cannot swap the cards of a stock. So this undoes the draws, from the last to the first, and tracks which seat
/// each place of the stock ends up with. Seats are numbered backwards from the last, and each of the three bits of
/// that number has a mask of places.
pub(super) fn deal_in_lanes(cpu: Level, game: &Tricks, keys: &[StreamKey]) -> [[u64; LANES]; MAX_PLAYERS] {
    let cards = game.deck.len().min(MOST);
    let rolls = cards - game.hand_size;
    let mut draws = [[0; LANES]; MOST.div_ceil(Dice::ROLLS)];
    let mut held = [[0; LANES]; MAX_PLAYERS];
    dispatch!(cpu, simd => {
        for (lane, key) in (0..LANES).zip(keys) {
            let mut rng = key.rng();
            draws[..rolls.div_ceil(Dice::ROLLS)].iter_mut().for_each(|draws| draws[lane] = rng.next_u64());
        }
        let mut places = ArrayVec::new();
        roll(simd, &draws[..rolls.div_ceil(Dice::ROLLS)], cards, &mut places);
        let owners = owners(game, &places[..rolls]);
        for (back, held) in held[..game.players].iter_mut().rev().enumerate() {
            let mut own = u64x8::splat(simd, game.deck.once);
            for (bit, &owners) in owners.iter().enumerate() {
                own &= if back >> bit & 1 == 1 { owners } else { !owners };
            }
            own.store_array(held);
        }
    });
    held
}

/// Finds the places that [`Dice`] would roll, each as a mask with one bit. It multiplies 32-bit halves, which every
/// CPU can do in vectors.
#[inline(always)]
fn roll<S: Simd>(simd: S, draws: &[[u64; LANES]], cards: usize, places: &mut ArrayVec<u64x8<S>, MOST>) {
    const HALF: u64 = u32::MAX as u64;
    let one = u64x8::splat(simd, 1);
    let mut sides = u64x8::splat(simd, cards as u64);
    for draws in draws {
        let mut low = u64x8::load_array_ref(simd, draws);
        let mut high = low >> 32;
        for _ in 0..Dice::ROLLS {
            low = (low & HALF) * (sides & HALF);
            high = (high & HALF) * (sides & HALF) + (low >> 32);
            places.push(one << ((high >> 32) & 63));
            sides -= 1;
        }
    }
}

/// Returns three bitboards. The first holds the cards of the seats whose backward number has bit 0 set, and so on.
#[inline(always)]
fn owners<S: Simd>(game: &Tricks, places: &[u64x8<S>]) -> [u64x8<S>; 3] {
    let zero = u64x8::splat(places[0].token(), 0);
    let mut owners = [zero; 3];
    let mut last = 1_u64 << game.hand_size;
    for (back, places) in (1_usize..).zip(places.rchunks(game.hand_size)) {
        for &place in places.iter().rev() {
            for (bit, owners) in owners.iter_mut().enumerate() {
                if back >> bit != 0 {
                    let moved = (*owners & place).simd_eq(0).select(*owners, *owners | last);
                    *owners = if back >> bit & 1 == 1 { moved | place } else { moved & !place };
                }
            }
            last <<= 1;
        }
    }

    // The stock is the deck in order, so each run of its cards is a run of places.
    let mut cards = [zero; 3];
    let mut rest = game.deck.once;
    while rest != 0 {
        let run = rest & !(rest + (rest & rest.wrapping_neg()));
        let shift = run.trailing_zeros() - (game.deck.once ^ rest).count_ones();
        for (cards, owners) in cards.iter_mut().zip(owners) {
            *cards |= (owners << shift) & run;
        }
        rest ^= run;
    }
    cards
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tricks::{Players, Rules};

    #[test]
    fn lanes_deal_what_the_stock_does() {
        let mut rules = Rules::default();
        for (players, removed) in [(2, &["2C", "AS"][..]), (3, &["9D"]), (8, &["3C", "7H", "8H", "AC"])] {
            rules.removed.insert(Players(players), removed.iter().map(|card| card.parse().unwrap()).collect());
            rules.places.insert(Players(players), vec![0; players]);
            rules.deck_count.insert(Players(players), 1);
        }
        rules.hands.truncate(1);
        for players in 2..=MAX_PLAYERS {
            let game = Tricks::new(&rules, players).unwrap();
            for (first, cpu) in (0..400).step_by(LANES).zip([Level::new(), Level::baseline()].into_iter().cycle()) {
                let keys: [_; LANES] = std::array::from_fn(|lane| StreamKey::default().branch((first + lane) as u64));
                let dealt = deal_in_lanes(cpu, &game, &keys);
                for (lane, key) in keys.into_iter().enumerate() {
                    let mut held = [Pile::default(); MAX_PLAYERS];
                    deal(&game, &mut key.rng(), &mut held);
                    assert_eq!(dealt.map(|seat| seat[lane]), held.map(|pile| pile.once), "{players} players");
                }
            }
        }
    }
}
