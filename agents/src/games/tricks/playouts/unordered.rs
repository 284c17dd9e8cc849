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
    /// The game's place in the batch, and how many deals came before this one in the game.
    table: u8,
    number: u8,
}

/// The hands that wait. A hand is large, so it stays in one slot until it has been played.
#[derive(Default)]
struct WaitingHands<'a> {
    slots: ArrayVec<Dealt<'a>, POOL>,
    /// The slots whose hands have been played.
    free: ArrayVec<u16, POOL>,
    /// For each hand that waits, its group times `POOL`, plus its slot.
    entries: ArrayVec<u32, POOL>,
}

/// Plays games to their ends. Each must be over or at the start of a hand, and the lanes must fit every contract.
pub(super) fn play_games(game: &Tricks, playing: &mut Playing<'_, '_>, tables: &mut [Occupied<'_>]) {
    let mut pool = WaitingHands::default();
    loop {
        let before = pool.entries.len();
        for (index, table) in tables.iter_mut().enumerate() {
            playing.declare(game, table);
            pool.add(game, table.state, index as u8);
        }
        if pool.entries.len() == before {
            return pool.play_groups(game, playing, 1, tables);
        }
        let nothing = Taken::default();
        let live = tables.iter_mut().filter(|table| game.turn(table.state).is_some());
        State::settle_hands(game, live.map(|table| (&mut *table.state, &nothing)));
        // Full groups are played first. Smaller groups follow only while the next deals would not fit.
        for least in [MAX_LANES, MAX_LANES / 2, 1] {
            if pool.entries.remaining_capacity() < BATCH {
                pool.play_groups(game, playing, least, tables);
            }
        }
    }
}

impl<'a> WaitingHands<'a> {
    /// Adds the hand of the game at this `table`, unless the game is over.
    #[inline]
    fn add(&mut self, game: &'a Tricks, state: &State, table: u8) {
        let Some(mover) = game.turn(state) else { return };
        let (hand, streams) = (state.hand(game), state.streams());
        let slot = self.free.pop().map_or(self.slots.len(), usize::from);
        if slot == self.slots.len() {
            self.slots.push(Dealt { hand, mover, held: Default::default(), streams, table, number: 0 });
        }
        let dealt = &mut self.slots[slot];
        (dealt.hand, dealt.mover, dealt.streams, dealt.table) = (hand, mover, streams, table);
        dealt.number = state.hands_played() as u8;
        for (held, seat) in dealt.held.iter_mut().zip(mover.round(game.players())) {
            *held = state.held(seat);
        }
        self.entries.push((super::group_of(hand) * POOL + slot) as u32);
    }

    /// Plays each group of at least `least` hands that can share the lanes, and frees the slots of those hands.
    fn play_groups(&mut self, game: &Tricks, playing: &mut Playing<'_, '_>, least: usize, tables: &mut [Occupied<'_>]) {
        self.entries.sort_unstable();
        let mut unplayed = ArrayVec::new();
        let groups = self.entries.chunk_by(|a, b| a / POOL as u32 == b / POOL as u32);
        for group in groups.flat_map(|group| group.chunks(MAX_LANES)) {
            if group.len() < least {
                unplayed.extend(group.iter().copied());
                continue;
            }
            let slots = group.iter().map(|&entry| entry as usize % POOL);
            let hands: ArrayVec<&Dealt<'_>, MAX_LANES> = slots.clone().map(|slot| &self.slots[slot]).collect();
            let seats: ArrayVec<Seats, MAX_LANES> =
                hands.iter().map(|dealt| tables[usize::from(dealt.table)].seats).collect();
            let mut taken = [Taken::default(); MAX_LANES];
            playing.play_out(game, hands[0].hand, Starts::Dealt(&hands), &seats, &mut taken);
            for (dealt, taken) in hands.iter().zip(&taken) {
                let Occupied { state, points_by_deal, .. } = &mut tables[usize::from(dealt.table)];
                state.settle_late(dealt.hand, taken);
                if let Some(points) = points_by_deal {
                    points.resize(state.hands_played(), [0; MAX_PLAYERS]);
                    points[usize::from(dealt.number)] = dealt.hand.score(taken);
                }
            }
            self.free.extend(slots.map(|slot| slot as u16));
        }
        self.entries = unplayed;
    }
}
