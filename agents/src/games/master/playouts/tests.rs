//! Checks that the vector playouts of `master` make the same moves as the heuristic does on the plain engine.

use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
use salad_engine::master::{Master, Rules, State, Tie};
use salad_engine::{Deal, Game, Rng, Seat, Worlds};

use crate::lanes::every_cpu;
use crate::search::Playouts;
use crate::{Agent, Playable, Table, play};

/// The default rules at every table size; each tie rule on a small, coarse deck, where ties and reshuffles are common;
/// and other values of the remaining keys that the playouts accept.
fn games() -> Vec<Master> {
    let coarse = |food: u32| FoodCard::new(&food.to_string(), [2, 3, 5, 7].map(|size| f64::from(food % size))).unwrap();
    let coarse = Deck::new((0..30).map(coarse).collect()).unwrap();
    let mut games: Vec<_> =
        (2..=5).map(|players| Master::new(&Rules::default(), players, &Deck::default()).unwrap()).collect();
    for (&tie, players) in Tie::ALL.iter().zip([4, 2, 3]) {
        let mut rules = Rules::default();
        rules.tie = tie;
        games.push(Master::new(&rules, players, &coarse).unwrap());
        rules.offered = players - 1;
        rules.win_at = 4;
        rules.objectives_used = Some(7);
        rules.head_start = (0..players).map(|seat| seat % 2).collect();
        games.push(Master::new(&rules, players, &Deck::default()).unwrap());
    }
    games
}

fn start(game: &Master, deal: u64, rng: &mut Rng) -> State {
    let level = |_| Knowledge::LEVELS.get(rng.below(7)).copied().unwrap_or_else(|| Profile::people().knowledge());
    game.start(Deal::new(4, deal), &[(); 5].map(level))
}

#[test]
fn every_path_makes_the_moves_of_the_plain_engine() {
    let mut rng = Rng::new(4);
    for game in games() {
        for cpu in every_cpu() {
            let mut policy = game.policy();
            assert!(policy.lanes.replace(cpu).is_some());
            let mut fast: Vec<_> = (0..40).map(|deal| Table::new(start(&game, deal, &mut rng), &[])).collect();
            let begun = rng.below(2 * game.players() + 2);
            for Table { state, .. } in &mut fast {
                (0..begun).for_each(|_| game.play(state, game.legal(state).choose(&mut rng).unwrap()).unwrap());
            }
            // A table that records its moves takes no fast path.
            let mut plain = fast.clone();
            plain.iter_mut().for_each(Table::record);
            let [fast, plain] = [fast, plain].map(|mut tables| {
                play(&game, &mut tables, &mut [&mut policy as &mut dyn Agent<Master>]).unwrap();
                tables.iter().map(|table| format!("{:?}", game.view(&table.state, Seat::new(1)))).collect::<Vec<_>>()
            });
            assert!(fast == plain, "{cpu:?}, {} players, {:?}", game.players(), game.rules());
        }
    }
}

#[test]
fn a_search_values_its_worlds_as_the_plain_engine_does() {
    let mut rng = Rng::new(5);
    for game in games() {
        let mut state = start(&game, 0, &mut rng);
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            let mut sampler = view.worlds(&mut rng).unwrap();
            let worlds: Vec<State> = (0..19).map(|_| sampler.draw(&mut rng).clone()).collect();
            let moves: Vec<_> = view.legal().iter().collect();
            let [fast, plain] = [true, false].map(|in_lanes| {
                let mut playouts = Playouts::new(&game);
                playouts.policy.lanes = playouts.policy.lanes.filter(|_| in_lanes);
                let mut values = vec![f32::NAN; worlds.len() * moves.len()];
                playouts.weigh(view, &worlds, &moves, &mut values).unwrap();
                values
            });
            assert_eq!(fast, plain);
            game.play(&mut state, moves[rng.below(moves.len())]).unwrap();
        }
    }
}
