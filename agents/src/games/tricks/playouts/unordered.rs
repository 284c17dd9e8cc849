//! Plays whole games whose declarers name the hands, the trumps or the ranks, without leaving lanes empty.
//!
//! All the lanes of a vector must play the same **contract**: a hand together with its trumps or its starting rank. But
//! at any one deal, the games of a batch are in many different contracts. No agent in the lanes looks at the score, and no
//! deal depends on an earlier one. So each game makes its declarations and goes straight on to its next deal.
//! The hand waits in a pool until enough hands of its contract have gathered, and its points are added then.

use arrayvec::ArrayVec;
use salad_engine::internal::StreamKey;
use salad_engine::tricks::{Hand, Pile, State, Taken, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use super::{Occupied, Playing, Seats, Starts};
use crate::BATCH;
use crate::lanes::MAX_LANES;

/// How many hands can wait.
const POOL: usize = 512;

/// A hand that has been dealt and declared, and has had no other move.
#[derive(Clone, Copy)]
pub(super) struct Dealt<'a> {
    pub(super) hand: &'a Hand,
    /// The seat to move, and the cards of each seat from that one on.
    pub(super) mover: Seat,
    pub(super) held: [Pile; MAX_PLAYERS],
    pub(super) streams: StreamKey,
    /// The game's place in the batch.
    table: u8,
}

/// Plays games to their ends. Each must be over or at the start of a hand, and the lanes must fit every contract.
pub(super) fn play_games<'a>(game: &'a Tricks, playing: &mut Playing<'_, '_>, tables: &mut [Occupied<'_>]) {
    let mut pool = ArrayVec::<Dealt<'a>, POOL>::new();
    loop {
        let before = pool.len();
        for (index, table) in tables.iter_mut().enumerate() {
            playing.declare(game, table);
            let Some(mover) = game.turn(table.state) else { continue };
            let mut held = [Pile::default(); MAX_PLAYERS];
            for (held, seat) in held.iter_mut().zip(mover.round(game.players())) {
                *held = table.state.held(seat);
            }
            let hand = table.state.hand(game);
            pool.push(Dealt { hand, mover, held, streams: table.state.streams(), table: index as u8 });
        }
        if pool.len() == before {
            return play_groups(game, playing, &mut pool, 1, tables);
        }
        let nothing = Taken::default();
        let live = tables.iter_mut().filter(|table| game.turn(table.state).is_some());
        State::settle_hands(game, live.map(|table| (&mut *table.state, &nothing)));
        // Full groups are played first. Smaller groups follow only while the next deals would not fit.
        for least in [MAX_LANES, MAX_LANES / 2, 1] {
            if pool.remaining_capacity() < BATCH {
                play_groups(game, playing, &mut pool, least, tables);
            }
        }
    }
}

/// Plays each group of at least `least` hands that can share the lanes, and takes those hands out of the pool.
fn play_groups(
    game: &Tricks,
    playing: &mut Playing<'_, '_>,
    pool: &mut ArrayVec<Dealt<'_>, POOL>,
    least: usize,
    tables: &mut [Occupied<'_>],
) {
    // Each entry is a hand's group times `POOL`, plus the hand's index.
    let entry = |(index, dealt): (usize, &Dealt<'_>)| (super::group_of(dealt.hand) * POOL + index) as u32;
    let mut order: ArrayVec<u32, POOL> = pool.iter().enumerate().map(entry).collect();
    order.sort_unstable();
    let mut played = [false; POOL];
    let groups = order.chunk_by(|a, b| a / POOL as u32 == b / POOL as u32);
    for group in groups.flat_map(|group| group.chunks(MAX_LANES)).filter(|group| group.len() >= least) {
        let indices = group.iter().map(|&entry| entry as usize % POOL);
        let hands: ArrayVec<&Dealt<'_>, MAX_LANES> = indices.clone().map(|index| &pool[index]).collect();
        let seats: ArrayVec<Seats, MAX_LANES> =
            hands.iter().map(|dealt| tables[usize::from(dealt.table)].seats).collect();
        let mut taken = [Taken::default(); MAX_LANES];
        playing.play_out(game, hands[0].hand, Starts::Dealt(&hands), &seats, &mut taken);
        for (dealt, taken) in hands.iter().zip(&taken) {
            tables[usize::from(dealt.table)].state.settle_late(dealt.hand, taken);
        }
        indices.for_each(|index| played[index] = true);
    }
    let mut played = played.into_iter();
    pool.retain(|_| played.next() == Some(false));
}
