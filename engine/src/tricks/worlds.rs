//! Deals the cards that a seat cannot see, uniformly over the deals that agree with its view. Each such
//! deal is a **world**, which a search can play out as if it were the real game.
//!
//! Dealing afresh and rejecting misfits can take millions of tries once seats have shown that they lack suits.
//! So the sampler finds one deal that fits, and keeps mixing it with steps that each leave the uniform distribution
//! unchanged.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::{Phase, Pile, Play, State, Tricks};
use crate::chance::Purpose;
use crate::{Deal, MAX_PLAYERS, Rng, Seat, View, cpu};

/// How many mixing steps come before the first world, so that no world depends on how the first fitting deal was found.
const WARM_UP: usize = 24;

/// Worlds for a seat of `tricks`. Each ends with the current hand.
///
/// During the slough, when seats choose cards to pass on, the other seats of a world have yet to choose. No seat sees
/// another's choice before making its own, so the order cannot matter.
#[derive(Clone, Debug)]
pub struct Worlds {
    world: State,
    others: ArrayVec<Other, MAX_PLAYERS>,
    /// Whether some seat has shown that it lacks one of the hidden cards.
    constrained: bool,
}

/// Another seat. Masks have a bit for each physical card: a second copy lies 64 bits above the first.
#[derive(Clone, Copy, Debug)]
struct Other {
    seat: Seat,
    /// The cards that the viewer passed to this seat, and has not seen it play.
    known: Pile,
    /// The seat's other cards in the current world, the cards that it could hold, and how many `hidden` must have.
    hidden: u128,
    allowed: u128,
    size: u32,
}

impl crate::game::sealed::Sealed for Worlds {}

impl crate::Worlds<Tricks> for Worlds {
    fn new(view: View<'_, Tricks>, rng: &mut Rng) -> Option<Self> {
        view.turn().filter(|&turn| turn == view.seat)?;
        let sloughing = view.phase() == Phase::Slough;
        let left = view.seat.left(view.players());
        let receiver = view.this_hand().slough_to(view.seat);
        let played_since = view.plays().iter().filter(|play| play.seat == receiver).map(|play| play.card).collect();
        let passed_on = view.sloughed().minus(played_since);
        let others = left.round(view.players()).take(view.players() - 1).map(|seat| {
            let known = if seat == receiver && !sloughing { passed_on } else { Pile::default() };
            let allowed = u128::from((!view.lacks(seat)).bits());
            Other {
                seat,
                known,
                hidden: 0,
                allowed: allowed << 64 | allowed,
                size: (view.count(seat) - known.len()) as u32,
            }
        });
        let unknown = view.elsewhere().minus(passed_on);
        let unknown = u128::from(unknown.twice) << 64 | u128::from(unknown.once);
        let mut worlds = Self { world: blank(view), others: others.collect(), constrained: false };
        worlds.constrained = worlds.others.iter().any(|other| other.size > 0 && unknown & !other.allowed != 0);

        for card in cpu::ones(unknown) {
            let mut tried = 0;
            let fits = |worlds: &Self, index: usize| worlds.others[index].allowed >> card & 1 == 1;
            let holder =
                (0..worlds.others.len()).find(|&index| fits(&worlds, index) && worlds.make_room(index, &mut tried))?;
            worlds.others[holder].hidden |= 1 << card;
        }
        dispatch!(Level::new(), simd => {
            for _ in 0..WARM_UP {
                worlds.mix(simd, rng);
            }
        });
        Some(worlds)
    }

    fn draw(&mut self, rng: &mut Rng) -> &State {
        dispatch!(Level::new(), simd => self.mix(simd, rng));
        for other in &self.others {
            let [first, second] =
                [other.hidden as u64, (other.hidden >> 64) as u64].map(|once| Pile { once, twice: 0 });
            self.world.position.held[other.seat.index()] = other.known.plus(first).plus(second);
        }
        self.world.position.streams = Deal::random(rng).key(Purpose::Decisions);
        &self.world
    }

    fn draw_whole(&mut self, view: View<'_, Tricks>, rng: &mut Rng) -> State {
        let mut world = self.draw(rng).clone();
        world.hands = view.game.most_hands() as u8;
        world.deal = Deal::random(rng);
        let hand = view.this_hand();
        let in_play = matches!(view.phase(), Phase::Trick | Phase::Solitaire);
        let unknown = |seat: &Seat| in_play && world.sloughed(*seat).is_empty();
        for seat in Seat::all(view.players()).filter(unknown).collect::<Vec<_>>() {
            // This seat's slough is unknown. Any cards that its receiver began the play with could have been it.
            let receiver = hand.slough_to(seat);
            let played = view.plays().iter().filter(|play| play.seat == receiver).map(|play| play.card);
            let mut cards: Vec<_> = world.held(receiver).iter().chain(played).collect();
            rng.shuffle(&mut cards);
            world.position.sloughed[seat.index()] = cards.into_iter().take(hand.slough).collect();
        }
        world
    }
}

/// The viewer's state with everything that it cannot see wiped.
fn blank(view: View<'_, Tricks>) -> State {
    let mut world = view.state.clone();
    world.end_with_this_hand();
    world.deal = Deal::default();
    world.history[view.plays().len()..].fill(Play::default());
    world.picks[view.picks().len()..].fill(0);
    let at = &mut world.position;
    at.sloughed = [Pile::default(); MAX_PLAYERS];
    at.sloughed[view.this_hand().slough_from(view.seat).index()] = view.received();
    at.sloughed[view.seat.index()] = view.sloughed();
    if view.phase() == Phase::Slough {
        at.decisions = view.sloughed().len() as u8;
    }
    world
}

impl Worlds {
    /// Makes room for a card with the seat at `index`, by handing cards along from seat to seat until one has a free
    /// place: an augmenting path, as in bipartite matching. `tried` has a bit for each seat already visited.
    fn make_room(&mut self, index: usize, tried: &mut u32) -> bool {
        if self.others[index].hidden.count_ones() < self.others[index].size {
            return true;
        }
        if *tried >> index & 1 == 1 {
            return false;
        }
        *tried |= 1 << index;
        for next in 0..self.others.len() {
            let movable = self.others[index].hidden & self.others[next].allowed;
            if movable != 0 && self.make_room(next, tried) {
                let card = 1 << movable.trailing_zeros();
                self.others[index].hidden ^= card;
                self.others[next].hidden ^= card;
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, rng: &mut Rng) {
        let count = self.others.len();
        if count < 2 {
            return;
        }
        for _ in 0..count / 2 {
            let offset = 1 + rng.below(count - 1);
            for first in 0..count {
                let second = first + offset;
                self.redeal_pair(simd, first, if second < count { second } else { second - count }, rng);
            }
        }
        if self.constrained && count >= 3 {
            for _ in 0..count {
                self.hand_round(simd, rng);
            }
        }
    }

    /// Pools the cards that either of two seats could hold, and deals them again.
    #[inline(always)]
    fn redeal_pair<S: Simd>(&mut self, simd: S, first: usize, second: usize, rng: &mut Rng) {
        let a = self.others[first];
        let b = self.others[second];
        let pool = (a.hidden & b.allowed) | (b.hidden & a.allowed);
        let wanted = (a.hidden & pool).count_ones();
        // A coin for each card, then random corrections: by symmetry every subset of that size is equally likely.
        let high = if pool >> 64 == 0 { 0 } else { rng.next_u64() };
        let mut share = pool & (u128::from(high) << 64 | u128::from(rng.next_u64()));
        let mut surplus = select_unpredictable(share.count_ones() > wanted, share, pool ^ share);
        for _ in 0..share.count_ones().abs_diff(wanted) {
            let card = cpu::pick(simd, surplus, rng);
            surplus ^= card;
            share ^= card;
        }
        self.others[first].hidden = (a.hidden & !pool) | share;
        self.others[second].hidden = (b.hidden & !pool) | (pool ^ share);
    }

    /// Has each seat of a random ring hand one card to the next. The Metropolis rule accepts the change with a chance
    /// that keeps all deals equally likely.
    ///
    /// Pairs alone cannot reach every deal: three seats may each share just one suit with each neighbour.
    #[inline(always)]
    fn hand_round<S: Simd>(&mut self, simd: S, rng: &mut Rng) {
        let mut ring = [0, 1, 2, 3, 4, 5, 6];
        rng.shuffle(&mut ring[..self.others.len()]);
        let length = 3 + rng.below(self.others.len() - 2);
        let link = |step: usize| (ring[step], ring[if step + 1 < length { step + 1 } else { 0 }]);

        let mut changes = [0_u128; MAX_PLAYERS];
        let mut ways_there = 1;
        let mut ways_back = 1;
        for (from, to) in (0..length).map(link) {
            let movable = self.others[from].hidden & self.others[to].allowed;
            if movable == 0 {
                return;
            }
            ways_there *= movable.count_ones() as usize;
            let card = cpu::pick(simd, movable, rng);
            changes[from] |= card;
            changes[to] |= card;
        }
        for (from, to) in (0..length).map(link) {
            ways_back *= ((self.others[to].hidden ^ changes[to]) & self.others[from].allowed).count_ones() as usize;
        }
        if rng.below(ways_back) < ways_there {
            for (other, change) in self.others.iter_mut().zip(changes) {
                other.hidden ^= change;
            }
        }
    }
}
