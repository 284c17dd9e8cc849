//! The group of features `legal_cards`: a row of numbers for each legal card, computed straight from the view's
//! bitboards. Trained models depend on these exact numbers.

pub(super) mod holding;
pub(super) mod solitaire;
pub(super) mod trick;

use fearless_simd::{Level, dispatch};
use salad_engine::View;
use salad_engine::tricks::Tricks;

pub(super) use self::holding::PointSums;
use super::{Further, LAY, SHED, head_of};
use crate::learned::FeatureBatch;

/// How many features a row has in a hand of tricks, and in the solitaire hand.
pub(super) const INPUTS: [usize; 2] = [trick::INPUTS, solitaire::INPUTS];

/// Adds a decision's rows to the batch of its head, the network for that kind of decision. Returns the head's number.
pub(super) fn read(
    view: View<'_, Tricks>,
    points: &PointSums,
    further: Further,
    batches: &mut [FeatureBatch],
) -> usize {
    let head = head_of(view);
    let batch = &mut batches[head];
    // Counting bits is one instruction only in code compiled for the CPU. Every CPU gives the same results.
    dispatch!(Level::new(), simd => match head {
        SHED | LAY => solitaire::read(simd, view, further, batch),
        _ => trick::read(simd, view, points, further, batch),
    });
    head
}
