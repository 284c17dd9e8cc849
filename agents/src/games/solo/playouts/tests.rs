//! Checks that the vector playouts of `solo` make the same moves as the agents do on the plain engine.

use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
use salad_engine::solo::Rules;
use salad_engine::{Deal, Rng};

use super::*;
use crate::lanes::every_cpu;
use crate::simple::simplified::tests::departing;
use crate::{Agent, Naive, Random, play};

/// A simple rule that depends on the player's guesses and on the game so far.
fn merit(view: View<'_, Solo>, step: Move) -> f32 {
    let food = view.slots().flatten().chain(view.row()).cycle().nth(step.index() + view.row().len());
    food.and_then(|food| food.estimates()).map_or(0.0, |levels| levels.iter().sum())
}

#[test]
fn every_path_makes_the_moves_of_the_plain_engine() {
    let mut rng = Rng::new(3);
    let coarse = |food: u32| FoodCard::new(&food.to_string(), [2, 5, 9, 30].map(|size| f64::from(food % size)));
    let coarse = Deck::new((0..14).map(|food| coarse(food).unwrap()).collect()).unwrap();
    for deck in [Deck::default(), coarse] {
        for (allow_equal, hand_size) in [(true, 5), (false, 5), (true, 1), (false, 8), (true, 3)] {
            let mut rules = Rules::default();
            rules.allow_equal = allow_equal;
            rules.hand_size = hand_size;
            rules.placement = if hand_size == 3 { Placement::Ends } else { Placement::Anywhere };
            let game = Solo::new(&rules, &deck).unwrap();
            let mut start = |deal| {
                let level = Knowledge::LEVELS.get(rng.below(7)).copied();
                let mut state =
                    game.start(Deal::new(3, deal), &[level.unwrap_or_else(|| Profile::people().knowledge())]);
                for _ in 0..rng.below(4) {
                    let step = game.legal(&state).choose(&mut rng).unwrap();
                    game.play(&mut state, step).unwrap();
                }
                state
            };
            let starts: Vec<State> = (0..200).map(&mut start).collect();
            let seen = |state: &State| (format!("{:?}", game.view(state, PLAYER)), game.decisions(state));

            let finish = |states: &[State], is_plain: bool, agent: &mut dyn Agent<Solo>| -> Vec<_> {
                let mut tables: Vec<_> = states.iter().map(|state| Table::new(state.clone(), &[])).collect();
                // A table that records its moves takes no fast path.
                tables.iter_mut().filter(|_| is_plain).for_each(Table::record);
                play(&game, &mut tables, &mut [agent]).unwrap();
                tables.iter().map(|table| seen(&table.state)).collect()
            };
            assert_eq!(finish(&starts, false, &mut Random), finish(&starts, true, &mut Random));

            let kinds = [(false, false), (false, true), (true, false), (true, true)];
            for (is_naive, departs) in kinds.into_iter().filter(|&(is_naive, _)| is_naive || hand_size != 3) {
                let mut agent: Box<dyn Agent<Solo>> =
                    if is_naive { Box::new(Naive) } else { Box::new(SoloPolicy::default()) };
                if departs {
                    agent = departing(agent, &mut rng, |view| view.phase() as usize, merit);
                }
                let plain = finish(&starts, true, &mut agent);
                let views = starts.iter().map(|state| game.view(state, PLAYER));
                let declined =
                    views.filter(|view| (departs && view.sigma().is_none()) || view.chosen().is_some()).count();
                let most_unfinished = if is_naive { declined } else { 4 * (FEWEST - 1) };
                for cpu in every_cpu() {
                    let mut states = starts.clone();
                    for states in states.chunks_mut(BATCH) {
                        play_games(cpu, &game, &mut agent.style().unwrap(), &mut states.iter_mut().collect());
                    }
                    assert!(states.iter().filter(|state| game.turn(state).is_some()).count() <= most_unfinished);
                    assert!(finish(&states, true, &mut agent) == plain, "{cpu:?}, {is_naive}, {departs}, {rules:?}");
                }
            }
        }
    }
}
