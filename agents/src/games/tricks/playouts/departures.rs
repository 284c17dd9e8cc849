//! Mistakes and simple rules for many games at once, one in each **lane** of a vector `V`.
//!
//! An agent's **departures** are the moves that it does not choose itself: its mistakes, and the decisions that it takes
//! at random or by a rule. The moves here are exactly those that [`Departures::imposed`] gives one game at a time.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Cards, Hand, Tricks};
use salad_engine::{Game, MAX_PLAYERS};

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
    /// The draws that settle whether a decision is a mistake, and the draws that then pick its card. `None` if no agent
    /// makes mistakes.
    pub(super) mistakes: Option<[Tops; 2]>,
}

impl<'a> DepartureLanes<'a> {
    #[inline(always)]
    pub(super) fn new(departing: &'a Departing<'a>) -> Self {
        let errs = departing.iter().any(|(_, departures)| departures.mistakes > 0.0);
        Self { departing, agents: [[0; _]; _], mistakes: errs.then(|| [Tops::new(), Tops::new()]) }
    }

    /// Notes who sits in each lane's game.
    pub(super) fn seat(&mut self, seats: &[Seats]) {
        for (seat, agents) in self.agents.iter_mut().enumerate() {
            agents.iter_mut().zip(seats).for_each(|(agent, seats)| *agent = seats.agents[seat].into());
        }
    }

    /// The departures of the agent with this number, if it has any.
    pub(super) fn of(&self, agent: u8) -> Option<&'a Departures<Tricks>> {
        self.departing.iter().find(|(number, _)| *number == agent).map(|(_, departures)| *departures)
    }

    /// Those of the `lanes` in which the decision is a mistake, judged by all the bits of the draw.
    #[cold]
    fn exact_mistakes(&self, draws: &Draws, lanes: u64, decisions: &[i16], agents: &[i16]) -> u64 {
        let errs = |&lane: &usize| {
            self.of(agents[lane] as u8).and_then(|own| own.mistake(draws.stream(lane, decisions[lane]))).is_some()
        };
        few_ones(lanes).filter(errs).fold(0, |lanes, lane| lanes | 1 << lane)
    }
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

/// A copy of what departures depend on. If code that is not inlined could see a hand's own lanes, the compiler would
/// keep less of them in registers, at every table.
struct Moment<'a, S: Simd, V: Lanes<S>> {
    game: &'a Tricks,
    hand: &'a Hand,
    due: Due<V>,
    leader: V,
    is_heuristic: V::Mask,
    held: SuitPiles<V>,
    trick: Trick<V>,
    /// The heuristic's card.
    usual: CardChoice<S, V>,
}

impl<S: Simd, V: Lanes<S>> HandLanes<'_, S, V> {
    /// Each lane's card at tables with departures, given the `usual` card that the heuristic would choose.
    #[inline(always)]
    pub(super) fn departing(
        &self,
        lanes: &DepartureLanes<'_>,
        draws: &Draws,
        due: Due<V>,
        usual: CardChoice<S, V>,
    ) -> CardChoice<S, V> {
        let Self { game, hand, leader, trick, .. } = *self;
        let (is_heuristic, held) = (self.is_heuristic(due.position), self.held[due.position]);
        Moment { game, hand, due, leader, is_heuristic, held, trick, usual }.choose(lanes, draws)
    }
}

impl<S: Simd, V: Lanes<S>> Moment<'_, S, V> {
    /// This is compiled apart, so that other tables do not pay for its size.
    #[inline(never)]
    fn choose(&self, lanes: &DepartureLanes<'_>, draws: &Draws) -> CardChoice<S, V> {
        self.leader.token().vectorize(
            #[inline(always)]
            || self.choose_inline(lanes, draws),
        )
    }

    #[inline(always)]
    fn choose_inline(&self, lanes: &DepartureLanes<'_>, draws: &Draws) -> CardChoice<S, V> {
        let Self { due, held, .. } = self;
        let mut choice = self.usual;
        let simd = self.leader.token();
        let zero = self.leader.all(0);
        let mut agent = zero;
        for (leader, seat) in (due.position..self.game.players()).chain(0..due.position).enumerate() {
            let agents = V::from_slice(simd, &lanes.agents[seat][..V::LEN]);
            agent = self.leader.simd_eq(leader as i16).select(agents, agent);
        }
        let nowhere = V::Mask::splat(simd, false);
        let discards =
            if due.kind == Decision::Follow { any(of_suit(held.once, self.trick.led)).is_zero() } else { nowhere };

        let mut at_random = !self.is_heuristic;
        // The chance of a mistake, in parts of 65,536 and rounded down.
        let mut chance = zero;
        for &(number, departures) in lanes.departing {
            let own = agent.simd_eq(i16::from(number));
            chance = own.select(zero.all((departures.mistakes * 65_536.0) as u16 as i16), chance);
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

        let mut errs = nowhere;
        let mut tops = if at_random.any_true() { draws.tops.at(simd, due.progress) } else { zero };
        if let Some([lucks, picks]) = &lanes.mistakes {
            let luck = lucks.at(simd, due.progress);
            errs = luck.cast_unsigned().simd_lt(chance.cast_unsigned());
            let unsettled = luck.simd_eq(chance).to_bitmask();
            if unsettled != 0 {
                let decisions = due.progress.decisions(simd);
                let exact = lanes.exact_mistakes(draws, unsettled, decisions.as_slice(), agent.as_slice());
                errs |= V::Mask::from_bitmask(simd, exact);
            }
            tops = errs.select(picks.at(simd, due.progress), tops);
        }
        if (at_random | errs).all_false() {
            return choice;
        }
        CardChoice::either(at_random | errs, draws.choose(tops, due.progress, errs, &due.legal), choice)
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
