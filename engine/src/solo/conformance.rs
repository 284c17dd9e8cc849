//! Runs the tests that every game must pass on `solo`: no card is lost, and no view shows what the player cannot know.

use super::{Placement, Rules, Solo, State};
use crate::chance::Purpose;
use crate::game::conformance::{Inspect, club, conform, small_deck};
use crate::{Deal, Game, Rng, Seat};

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
        state.shuffled.scramble(&self.table, seat, state.hand, rng);
        state.streams = Deal::random(rng).key(Purpose::Decisions);
    }
}

#[test]
fn solo_conforms() {
    for (foods, hand_size) in [(6, 5), (7, 5), (60, 5), (2, 1), (10, 8), (60, 8)] {
        for &placement in Placement::ALL {
            let game = Solo::new(&Rules { placement, hand_size, ..Default::default() }, &small_deck(foods)).unwrap();
            conform(&game.clone().with_profile(&club()).unwrap(), 100, foods == 60, |state| {
                assert!((1..=foods as i32).contains(&game.score(state, Seat::new(0))))
            });
        }
    }
}
