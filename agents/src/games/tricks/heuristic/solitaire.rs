//! The heuristic's choices in the solitaire hand: which card to lay, and which to slough (pass on before play).
//!
//! Each suit is laid in a **row**, outwards from a starting rank, so a card **waits** for those between it and the
//! start. Each function chooses for many games at once, one in each lane of a vector `V`.

use fearless_simd::prelude::*;

use super::plan::HandPlan;
use super::{CardChoice, Seen};
use crate::lanes::{Lanes, SUIT};

/// The ranks of a row from its start downwards, and upwards.
#[cfg_attr(optimised, inline(always))]
fn sides(plan: &HandPlan) -> [i16; 2] {
    [2 * plan.start - 1, SUIT & !(plan.start - 1)]
}

/// Extends the row in which the seat's other cards have the longest wait, and blocks the rows that only others need.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn lay<V: Lanes>(plan: &HandPlan, seen: &Seen<V>, legal: &[V; 4]) -> CardChoice<V> {
    let [up_to_start, from_start] = sides(plan);
    let mut choice = CardChoice::none(legal[0]);
    for (suit, &legal) in legal.iter().enumerate() {
        let held = seen.held[suit];
        let elsewhere = seen.elsewhere[suit];
        let up = (legal & from_start).highest();
        let down = (legal & up_to_start).lowest();
        let above = !(up + up - 1);
        let below = down - 1;
        let upwards = side(plan, held & above, elsewhere & above, (held & above).fill_down(), up + up);
        let downwards = side(plan, held & below, elsewhere & below, !((held & below).lowest() - 1), down >> 1);
        // The first card of a row opens both sides at once.
        let both = upwards + downwards + legal.constant(&plan.solitaire.lay_eight);
        let apart = (up & down).is_zero();
        choice.offer(legal.all(suit as i16), up, apart.select(upwards, both));
        choice.offer(legal.all(suit as i16), down, apart.select(downwards, both));
    }
    choice
}

/// The worth of opening the cards further along a row. `reach` covers those up to the seat's furthest.
#[cfg_attr(optimised, inline(always))]
fn side<V: Lanes>(plan: &HandPlan, own: V, theirs: V, reach: V, next: V) -> V {
    let w = &plan.solitaire;
    let wait = (theirs & reach).count_bits();
    own.constant(&w.lay_any).if_any(own)
        + own.count_bits().times(&w.lay_own)
        + wait * (wait.times(&w.lay_wait_squared) + wait.constant(&w.lay_wait))
        + (theirs & !reach).count_bits().times(&w.lay_frees)
        + own.constant(&w.lay_next_theirs).if_any(theirs & next)
        + own.constant(&w.lay_next_own).if_any(own & next)
}

/// Passes on the card that would wait longest.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn slough<V: Lanes>(plan: &HandPlan, seen: &Seen<V>) -> CardChoice<V> {
    let [up_to_start, from_start] = sides(plan);
    let mut choice = CardChoice::none(seen.held[0]);
    for suit in 0..4 {
        let held = seen.held[suit];
        let elsewhere = seen.elsewhere[suit];
        let top = (held & from_start).highest();
        let bottom = (held & up_to_start).lowest();
        let up_to_top = (top - 1) & from_start;
        let down_to_bottom = !(bottom + bottom - 1) & up_to_start;
        let shared = [(held & up_to_top).fill_down(), !((held & down_to_bottom).lowest() - 1)];
        choice.offer(held.all(suit as i16), top, burden(plan, elsewhere, up_to_top, shared[0], !(top + top - 1)));
        choice.offer(held.all(suit as i16), bottom, burden(plan, elsewhere, down_to_bottom, shared[1], bottom - 1));
    }
    choice
}

/// How much of a burden a card is. `way` is the ranks from the start to the card, `shared` the ranks that another card
/// of the seat waits for too, and `beyond` the ranks that wait for this card.
#[cfg_attr(optimised, inline(always))]
fn burden<V: Lanes>(plan: &HandPlan, theirs: V, way: V, shared: V, beyond: V) -> V {
    let w = &plan.solitaire;
    way.count_bits().times(&w.shed_far)
        + (theirs & way).count_bits().times(&w.shed_wait)
        + (theirs & way & !shared).count_bits().times(&w.shed_alone)
        + (theirs & beyond).count_bits().times(&w.shed_blocks)
}
