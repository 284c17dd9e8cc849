//! Rows of a layer's inputs in 16-bit integers, with or without their zeros.
//!
//! ReLU turns off about three fifths of the hidden units. A zero adds nothing to a weighted sum, so a layer that skips
//! the zeros gives exactly the same sums for much less work.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x32, mask16x32, u8x16, u16x8, u16x32};

/// Numbers are handled in **blocks** of this many.
pub(super) const BLOCK: usize = 32;

/// Whether a network that works out so many blocks of units at once skips zeros. With only one block, finding the zeros
/// costs as much as multiplying them.
pub(super) const fn skips_zeros(blocks: usize) -> bool {
    blocks > 1
}

/// For each set of 8 lanes, given as a bit for each lane, the byte shuffle that moves those lanes to the front.
static TO_FRONT: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut index = 0_usize;
    while index < 256 * 16 {
        let (lanes, byte) = (index / 16, index % 16);
        let before = (lanes & ((1 << (byte / 2)) - 1)).count_ones() as usize;
        shuffles[lanes][2 * before + byte % 2] = byte as u8;
        index += 1;
    }
    shuffles
};

/// The memory of some rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    /// The rows, end to end. A row with an odd count of numbers ends with an extra 0.
    numbers: Vec<i16>,
    /// If zeros are skipped, the place of each number in its row.
    places: Vec<u16>,
    /// Where each row ends in those two lists.
    ends: Vec<usize>,
}

/// One row's numbers and their places, two at a time.
pub(super) type Row<'a> = (&'a [[i16; 2]], &'a [[u16; 2]]);

/// Fills some [`Rows`] for a network that works out `SWEEP` blocks of units at once.
pub(super) struct RowWriter<'a, const SWEEP: usize> {
    numbers: &'a mut [i16],
    places: &'a mut [u16],
    ends: std::slice::IterMut<'a, usize>,
    length: usize,
}

impl Rows {
    /// Forgets the rows, and makes room for `count` new rows of up to `most` numbers.
    #[inline(always)]
    pub(super) fn rewrite<const SWEEP: usize>(&mut self, count: usize, most: usize) -> RowWriter<'_, SWEEP> {
        let room = count * (most + 1) + BLOCK;
        if self.numbers.len() < room {
            self.numbers.resize(room, 0);
            self.places.resize(room, 0);
        }
        self.ends.resize(count, 0);
        let (numbers, places) = (&mut self.numbers[..room], &mut self.places[..room]);
        RowWriter { numbers, places, ends: self.ends.iter_mut(), length: 0 }
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        let (numbers, places) = (self.numbers.as_chunks().0, self.places[..self.numbers.len()].as_chunks().0);
        let mut start = 0;
        self.ends.iter().map(move |end| {
            let own = std::mem::replace(&mut start, end / 2)..end / 2;
            (&numbers[own.clone()], &places[own])
        })
    }
}

impl<const SWEEP: usize> RowWriter<'_, SWEEP> {
    /// Adds the first `count` numbers of a block to the current row, in which they have the places from `first` on.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, numbers: i16x32<S>, first: usize, count: usize) {
        let simd = numbers.simd;
        let to_numbers = &mut self.numbers[self.length..][..BLOCK];
        let to_places = &mut self.places[self.length..][..BLOCK];
        if !skips_zeros(SWEEP) {
            numbers.store_slice(to_numbers);
            self.length += count;
            return;
        }
        let kept = !numbers.simd_eq(0).to_bitmask() & ((1 << count) - 1);
        self.length += kept.count_ones() as usize;
        if S::i16s::LEN == BLOCK {
            // Only a CPU whose registers hold a whole block has an instruction for this.
            let kept = mask16x32::from_bitmask(simd, kept);
            numbers.compress(kept).store_slice(to_numbers);
            (u16x32::from_fn(simd, |lane| lane as u16) + first as u16).compress(kept).store_slice(to_places);
            return;
        }
        let mut at = 0;
        for (quarter, numbers) in quarters(numbers).into_iter().enumerate() {
            let kept = (kept >> (8 * quarter)) as u8;
            let shuffle = u8x16::load_array_ref(simd, &TO_FRONT[usize::from(kept)]);
            numbers.swizzle_dyn_within_blocks(shuffle).store_slice(&mut to_numbers[at..][..8]);
            // A lane's upper byte is at twice the lane's number, plus 1.
            let lanes = shuffle.bitcast::<u16x8<S>>() >> 9;
            (lanes + (first + 8 * quarter) as u16).store_slice(&mut to_places[at..][..8]);
            at += kept.count_ones() as usize;
        }
    }

    #[inline(always)]
    pub(super) fn end_row(&mut self) {
        self.numbers[self.length] = 0;
        if skips_zeros(SWEEP) {
            self.places[self.length] = 0;
        }
        self.length += self.length % 2;
        *self.ends.next().expect("there is room for the row") = self.length;
    }
}

/// A block's numbers, eight at a time.
#[inline(always)]
pub(super) fn quarters<S: Simd>(numbers: i16x32<S>) -> [i16x8<S>; 4] {
    let (low, high) = numbers.split();
    let ((first, second), (third, fourth)) = (low.split(), high.split());
    [first, second, third, fourth]
}
