//! Checks that the vector playouts of `solo` make the same moves as the agents do on the plain engine.

use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
use salad_engine::solo::Rules;
use salad_engine::{Deal, Rng};

use super::*;
use crate::lanes::every_cpu;
use crate::{Naive, Table, play};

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

            for is_naive in [false, true].into_iter().filter(|&is_naive| is_naive || hand_size != 3) {
                // A table that records its moves takes no fast path.
                let mut plain: Vec<_> = starts.iter().map(|state| Table::new(state.clone(), &[])).collect();
                plain.iter_mut().for_each(Table::record);
                match is_naive {
                    true => play(&game, &mut plain, &mut [Naive]).unwrap(),
                    false => play(&game, &mut plain, &mut [SoloPolicy::default()]).unwrap(),
                }
                let plain: Vec<_> = plain.iter().map(|table| seen(&table.state)).collect();
                let views = starts.iter().map(|state| game.view(state, PLAYER));
                let declined = views.filter(|view| view.sigma().is_none() || view.chosen().is_some()).count();
                let most_unfinished = if is_naive { declined } else { 4 * (FEWEST - 1) };
                for cpu in every_cpu() {
                    let mut states = starts.clone();
                    let mut tables: Vec<_> = states.iter_mut().map(|state| Seated { state, random: 0 }).collect();
                    tables.chunks_mut(BATCH).for_each(|tables| match is_naive {
                        true => play_naive(cpu, &game, tables),
                        false => play_heuristic(cpu, &mut SoloPolicy::default(), &game, tables),
                    });
                    let over = states.iter().zip(&plain).filter(|(state, _)| game.turn(state).is_none());
                    assert!(over.clone().count() + most_unfinished >= states.len());
                    assert!(over.clone().all(|(state, plain)| seen(state) == *plain), "{cpu:?}, {is_naive}, {rules:?}");
                }
            }
        }
    }
}
