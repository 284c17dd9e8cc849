//! The conformance suite's access to a state of `master`.

use super::{Master, Phase, State};
use crate::chance::Purpose;
use crate::conformance::Inspect;
use crate::{Deal, Rng, Seat};

impl Inspect for Master {
    fn check_cards(&self, state: &State) {
        let on_table = state.rounds.last().filter(|_| state.phase == Phase::Play).map(|round| round.plays);
        let mut cards: Vec<u8> =
            state.hands.iter().flatten().chain(on_table.iter().flatten()).flatten().copied().collect();
        cards.extend(state.piles.piles.iter().flatten().chain(&state.piles.discards));
        cards.sort();
        assert_eq!(cards, (0..self.foods() as u8).collect::<Vec<_>>());
        assert!(state.piles.piles.iter().all(|pile| !pile.is_empty()));

        let mut objectives: Vec<_> = state.rounds.iter().map(|round| round.objective).collect();
        objectives.extend(state.offered.iter().chain(&state.objectives));
        objectives.sort();
        assert_eq!(objectives, self.objectives);
    }

    fn cards(state: &State) -> String {
        format!("{:?}", state.names())
    }

    fn scramble(&self, state: &mut State, seat: Seat, rng: &mut Rng) {
        let played = state.rounds.last().and_then(|round| round.plays[seat.index()]);
        let named = state.showing(seat).map(|card| card.or(played));
        state.spread.scramble(&self.larder, seat, named, rng);
        state.piles.shuffle_buried(rng);
        rng.shuffle(&mut state.objectives);
        state.piles.reshuffle = Deal::imagined(rng).key(Purpose::Reshuffle);
        state.streams = Deal::imagined(rng).key(Purpose::Decisions);
    }
}
