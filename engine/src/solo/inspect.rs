//! The conformance suite's access to a state of `solo`.

use super::{Solo, State};
use crate::chance::Purpose;
use crate::conformance::Inspect;
use crate::{Deal, Rng, Seat};

impl Inspect for Solo {
    fn check_cards(&self, state: &State) {
        let mut cards: Vec<u8> = state.hand.iter().flatten().chain(&state.row).copied().collect();
        cards.sort();
        assert_eq!(cards, (0..state.drawn as u8).collect::<Vec<_>>());
        assert!(state.drawn <= self.foods());
    }

    fn cards(state: &State) -> String {
        format!("{:?}", state.names())
    }

    fn scramble(&self, state: &mut State, seat: Seat, rng: &mut Rng) {
        state.spread.scramble(&self.larder, seat, state.hand, rng);
        state.streams = Deal::imagined(rng).key(Purpose::Decisions);
    }
}
