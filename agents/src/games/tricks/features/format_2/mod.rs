//! The features of a model of format 2: a row for each legal card, straight from the bitboards.

mod holding;
mod solitaire;
mod trick;

use fearless_simd::{Level, dispatch};
use salad_engine::View;
use salad_engine::tricks::{Phase, Tricks};

pub(super) use self::holding::Points;
use super::{FOLLOW, Further, LAY, LEAD, SHED, SLOUGH};
use crate::learned::FeatureBatch;

/// The features in a row, for tricks and for solitaire.
pub(super) const INPUTS: [usize; 2] = [trick::INPUTS, solitaire::INPUTS];

pub(super) fn read(view: View<'_, Tricks>, points: &Points, further: Further, batches: &mut [FeatureBatch]) -> usize {
    let head = match view.phase() {
        Phase::Slough if view.this_hand().is_solitaire() => SHED,
        Phase::Slough => SLOUGH,
        Phase::Solitaire => LAY,
        _ if view.trick().is_empty() => LEAD,
        _ => FOLLOW,
    };
    let batch = &mut batches[head];
    // Counting bits is one instruction only in code compiled for the CPU. No result depends on which.
    dispatch!(Level::new(), simd => match head {
        SHED | LAY => solitaire::read(simd, view, further, batch),
        _ => trick::read(simd, view, points, further, batch),
    });
    head
}
