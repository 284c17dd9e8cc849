//! Mistakes and simple rules for many games at once, one in each **lane** of a vector `V`.
//!
//! An agent's **departures** are the moves that it does not choose itself: its mistakes, and the decisions that it takes
//! at random or by a rule. The moves here are exactly those that [`Departures::imposed`] gives one game at a time.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Cards, Hand, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Rng};

use super::card_rules::{Decision, Situation};
use super::hand::HandLanes;
use super::random::{Draws, Progress, Tops};
use super::{MAX_AGENTS, Seats};
use crate::games::tricks::heuristic::CardChoice;
use crate::games::tricks::heuristic::trick::Trick;
use crate::games::tricks::suits::{SuitPiles, Suits, any, in_every_lane, of_suit};
use crate::lanes::{Lanes, MAX_LANES};
use crate::simple::simplified::{Departures, Way};

/// The agents that have departures, each with its number.
pub(super) type Departing<'a> = ArrayVec<(u8, &'a Departures<Tricks>), MAX_AGENTS>;

/// Who departs from the usual moves in each lane, and the random numbers for their mistakes.
pub(super) struct DepartureLanes<'a> {
    departing: &'a Departing<'a>,
    /// By seat, then lane: the number of the agent.
    agents: [[i16; MAX_LANES]; MAX_PLAYERS],
    /// Whether any agent takes some kind of decision at random or by a rule.
    pub(super) has_rules: bool,
    /// For each decision, the seats that would make a mistake in it, and the draw that then picks the card. `None` if no
    /// agent makes mistakes.
    pub(super) mistakes: Option<[Tops; 2]>,
}

impl<'a> DepartureLanes<'a> {
    #[inline(always)]
    pub(super) fn new(departing: &'a Departing<'a>) -> Self {
        let errs = departing.iter().any(|(_, departures)| departures.mistakes > 0.0);
        let has_rules = departing.iter().flat_map(|(_, own)| &own.ways).any(|way| !matches!(way, Way::Chosen));
        Self { departing, agents: [[0; _]; _], has_rules, mistakes: errs.then(|| [Tops::new(), Tops::new()]) }
    }

    /// Notes who sits in each lane's game. [`Draws::fill`] has left a draw for each of the `decisions` in the first
    /// table of `mistakes`. This replaces the draw with the seats for which it means a mistake, twice round the table.
    #[inline(never)]
    pub(super) fn seat<S: Simd>(&mut self, simd: S, seats: &[Seats], players: usize, draws: &Draws, decisions: usize) {
        for (seat, agents) in self.agents[..players].iter_mut().enumerate() {
            agents.iter_mut().zip(seats).for_each(|(agent, seats)| *agent = seats.agents[seat].into());
        }
        simd.vectorize(
            #[inline(always)]
            || self.find_erring::<S::i16s>(simd, players, draws, decisions),
        );
    }

    #[inline(always)]
    fn find_erring<V: Lanes>(&mut self, simd: V::Cpu, players: usize, draws: &Draws, decisions: usize) {
        let Self { departing, agents, mistakes: Some([lucks, _]), .. } = self else { return };
        // By seat: the chance of a mistake, and the seat's two bits. A chance is rounded down to parts of 65,536. Chances
        // and draws have their top bit flipped, so that they can be compared as signed numbers.
        let mut seats = [[V::splat(simd, i16::MIN); 2]; MAX_PLAYERS];
        for (seat, ([chance, bits], agents)) in seats[..players].iter_mut().zip(&*agents).enumerate() {
            for &(number, departures) in *departing {
                let own = chance.all((departures.mistakes * 65_536.0) as u16 as i16 ^ i16::MIN);
                *chance = V::from_slice(simd, &agents[..V::LEN]).simd_eq(i16::from(number)).select(own, *chance);
            }
            *bits = bits.all((1 | 1 << players) << seat);
        }
        for (decision, row) in lucks.0[..decisions].iter_mut().enumerate() {
            let luck = V::from_slice(simd, &row[..V::LEN]) ^ i16::MIN;
            let mut erring = luck.all(0);
            let mut unsettled = V::Mask::splat(simd, false);
            for &[chance, bits] in &seats[..players] {
                erring |= luck.simd_lt(chance).select(bits, luck.all(0));
                unsettled |= luck.simd_eq(chance);
            }
            erring.store_slice(&mut row[..V::LEN]);
            for lane in few_ones(unsettled.to_bitmask()) {
                row[lane] = erring_exactly(departing, &agents[..players], lane, &draws.stream(lane, decision as i16));
            }
        }
    }

    /// The departures of the agent with this number, if it has any.
    pub(super) fn of(&self, agent: u8) -> Option<&'a Departures<Tricks>> {
        self.departing.iter().find(|(number, _)| *number == agent).map(|(_, departures)| *departures)
    }
}

/// The seats of one lane that would make a mistake in the decision with this `stream`, judged by all the bits of the draw.
#[cold]
fn erring_exactly(departing: &Departing<'_>, agents: &[[i16; MAX_LANES]], lane: usize, stream: &Rng) -> i16 {
    let errs = |agent: i16| {
        departing.iter().any(|&(number, own)| i16::from(number) == agent && own.mistake(stream.clone()).is_some())
    };
    let seats = agents.iter().rfold(0, |seats, agents| seats << 1 | i16::from(errs(agents[lane])));
    seats | seats << agents.len()
}

/// A decision that is due in every lane.
#[derive(Clone, Copy)]
pub(super) struct Due<V> {
    /// [`Decision::Follow`] also stands for a discard, since that differs from lane to lane.
    pub(super) kind: Decision,
    /// The seat to move, counted from the leader.
    pub(super) position: usize,
    pub(super) progress: Progress<V>,
    pub(super) legal: Suits<V>,
}

/// A card for each lane, and the lanes that play at random instead.
type Ruling<V> = (CardChoice<V>, <V as SimdBase<<V as Lanes>::Cpu>>::Mask);

/// A copy of what the simple rules depend on. If code that is not inlined could see a hand's own lanes, the compiler would
/// keep less of them in registers, at every table.
struct Moment<'a, V: Lanes> {
    game: &'a Tricks,
    hand: &'a Hand,
    due: Due<V>,
    leader: V,
    held: SuitPiles<V>,
    trick: Trick<V>,
    /// The heuristic's card, and the lanes in which `random` holds the seat.
    usual: Ruling<V>,
}

impl<V: Lanes> HandLanes<'_, V> {
    /// Changes the `usual` moves in the lanes whose agents take this kind of decision at random or by a rule.
    #[inline(always)]
    pub(super) fn by_rules(&self, lanes: &DepartureLanes<'_>, due: Due<V>, usual: Ruling<V>) -> Ruling<V> {
        let Self { game, hand, leader, trick, .. } = *self;
        Moment { game, hand, due, leader, held: self.held[due.position], trick, usual }.choose(lanes)
    }
}

impl<V: Lanes> Moment<'_, V> {
    /// This is compiled apart, so that other tables do not pay for its size.
    #[inline(never)]
    fn choose(&self, lanes: &DepartureLanes<'_>) -> Ruling<V> {
        self.leader.token().vectorize(
            #[inline(always)]
            || self.choose_inline(lanes),
        )
    }

    #[inline(always)]
    fn choose_inline(&self, lanes: &DepartureLanes<'_>) -> Ruling<V> {
        let Self { due, held, .. } = self;
        let (mut choice, mut at_random) = self.usual;
        let simd = self.leader.token();
        let mut agent = self.leader.all(0);
        for (leader, seat) in (due.position..self.game.players()).chain(0..due.position).enumerate() {
            let agents = V::from_slice(simd, &lanes.agents[seat][..V::LEN]);
            agent = self.leader.simd_eq(leader as i16).select(agents, agent);
        }
        let nowhere = V::Mask::splat(simd, false);
        let discards =
            if due.kind == Decision::Follow { any(of_suit(held.once, self.trick.led)).is_zero() } else { nowhere };

        for &(number, departures) in lanes.departing {
            let own = agent.simd_eq(i16::from(number));
            for (kind, applies) in [(due.kind, own & !discards), (Decision::Discard, own & discards)] {
                match departures.ways.get(kind as usize) {
                    Some(Way::Random) => at_random |= applies,
                    Some(Way::Card(rule)) if applies.any_true() => {
                        let (hand, legal, winners) = (self.hand, &due.legal, self.winners(due.kind));
                        let situation = Situation { hand, held, legal, possible: self.game.deck().cards(), winners };
                        choice = CardChoice::either(applies, rule.choose_in_lanes(&situation), choice);
                        at_random &= !applies;
                    }
                    // An agent that picks cards by a merit never comes to the lanes.
                    Some(Way::Chosen | Way::Card(_) | Way::Merit(_)) | None => {}
                }
            }
        }
        (choice, at_random)
    }

    /// The cards that would be taking the trick if they were played now.
    #[inline(always)]
    fn winners(&self, kind: Decision) -> Suits<V> {
        let mut winners = in_every_lane(self.leader, Cards::DECK);
        if kind == Decision::Follow {
            for (suit, winners) in winners.iter_mut().enumerate() {
                *winners = self.trick.winning_ranks(suit, self.hand.trumps().map(|trumps| trumps as usize));
            }
        }
        winners
    }
}
