//! Runs the tests that every game must pass on `master`: no card is lost, and no view shows what its seat cannot know.

use super::state::filled;
use super::{Master, NextStart, Phase, Rules, State};
use crate::chance::Purpose;
use crate::game::conformance::{Inspect, club, conform, small_deck};
use crate::{Deal, Game, Rng, Seat};

impl Inspect for Master {
    fn check_cards(&self, state: &State) {
        let shown = state.phase == Phase::Play && !self.rules.simultaneous;
        let on_table = state.rounds.last().filter(|_| shown).map(|round| round.plays);
        let held = state.hands.into_iter().flatten().map(filled);
        let mut cards: Vec<u8> = held.chain(on_table.into_iter().flatten()).flatten().collect();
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
        state.shuffled.scramble(&self.table, seat, named, rng);
        if let Some(round) = state.rounds.last_mut().filter(|_| self.rules.simultaneous && state.phase == Phase::Play) {
            for other in Seat::all(self.players).filter(|&other| other != seat) {
                let another = state.hands[other.index()][rng.below(self.hand_size(other))];
                round.plays[other.index()] = round.plays[other.index()].map(|_| another);
            }
        }
        // Until the discards are reshuffled, the piles hold consecutive card numbers, which reveal nothing. Only which
        // food each number stands for is secret, and that was scrambled above.
        if state.piles.reshuffled {
            state.piles.shuffle_buried(rng);
        }
        rng.shuffle(&mut state.objectives);
        state.piles.reshuffle = Deal::random(rng).key(Purpose::Reshuffle);
        state.streams = Deal::random(rng).key(Purpose::Decisions);
    }
}

#[test]
fn master_conforms() {
    for players in 2..=5 {
        for (talk, foods) in [(false, 60), (true, 60), (true, 3 * players + 2)] {
            let game = Master::new(&Rules { talk, ..Default::default() }, players, &small_deck(foods)).unwrap();
            conform(&game.clone().with_profile(&club()).unwrap(), 8, foods == 60, |state| {
                let scores: Vec<i32> = Seat::all(players).map(|seat| game.score(state, seat)).collect();
                assert_eq!(scores.iter().filter(|&&score| score >= 3).collect::<Vec<_>>(), [&3]);
                assert_eq!(scores.iter().sum::<i32>() as usize, game.view(state, Seat::new(0)).rounds().len());
            });
        }
    }
}

#[test]
fn master_conforms_under_house_rules() {
    for (hand_size, next_start) in [(vec![5, 1, 4], NextStart::Trailing), (vec![2], NextStart::Winner)] {
        let rules = Rules {
            talk: true,
            hand_size,
            offered: 6,
            objectives_used: Some(7),
            next_start,
            simultaneous: true,
            head_start: vec![0, 1, 0],
            ..Default::default()
        };
        let game = Master::new(&rules, 3, &small_deck(60)).unwrap();
        conform(&game, 12, true, |state| {
            let scores = Seat::all(3).map(|seat| game.score(state, seat) as usize);
            assert_eq!(scores.sum::<usize>(), 1 + game.view(state, Seat::new(0)).rounds().len());
        });
    }
}
