//! Checks that the vector playouts of `master` make the same moves as the agents do on the plain engine.

use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
use salad_engine::master::{Master, Rules, State, Tie};
use salad_engine::{Deal, Game, Rng, Seat, Worlds};

use super::{Player, can_play, play_games};
use crate::agent::Seated;
use crate::lanes::every_cpu;
use crate::search::Playouts;
use crate::{Agent, Naive, Playable, Table, play};

/// The default rules at every table size; each tie rule on a small, coarse deck, where ties and reshuffles are common;
/// other values of the remaining keys that the playouts accept; and table talk at every table size.
fn games() -> Vec<Master> {
    let coarse = |food: u32| FoodCard::new(&food.to_string(), [2, 3, 5, 7].map(|size| f64::from(food % size))).unwrap();
    let coarse = Deck::new((0..30).map(coarse).collect()).unwrap();
    let usual = Deck::default();
    let mut games: Vec<_> = (2..=5).map(|players| Master::new(&Rules::default(), players, &usual).unwrap()).collect();
    for (&tie, players) in Tie::ALL.iter().zip([4, 2, 3]) {
        let mut rules = Rules::default();
        rules.tie = tie;
        games.push(Master::new(&rules, players, &coarse).unwrap());
        rules.offered = players - 1;
        rules.win_at = 4;
        rules.objectives_used = Some(7);
        rules.head_start = (0..players).map(|seat| seat % 2).collect();
        games.push(Master::new(&rules, players, &usual).unwrap());
    }
    for players in 2..=5 {
        let mut rules = Rules::default();
        rules.talk = true;
        games.push(Master::new(&rules, players, if players == 3 { &coarse } else { &usual }).unwrap());
    }
    games
}

fn start(game: &Master, deal: u64, rng: &mut Rng) -> State {
    let level = |_| Knowledge::LEVELS.get(rng.below(7)).copied().unwrap_or_else(|| Profile::people().knowledge());
    game.start(Deal::new(4, deal), &[(); 5].map(level))
}

/// Each agent that the lanes can be, as the lanes know it and as it plays one move at a time.
fn players(game: &Master) -> [(Player, Box<dyn Agent<Master>>); 3] {
    let mut set = game.policy();
    (set.honesty, set.trust) = (Some(0.6), Some(0.8));
    [
        (game.policy().as_player(), Box::new(game.policy())),
        (set.as_player(), Box::new(set)),
        (Player::Naive { trust: 0.3 }, Box::new(Naive.trust(0.3))),
    ]
}

#[test]
fn every_path_makes_the_moves_of_the_plain_engine() {
    let mut rng = Rng::new(4);
    for game in games() {
        assert!(can_play(&game));
        for (player, mut agent) in players(&game) {
            let mut starts: Vec<_> = (0..40).map(|deal| start(&game, deal, &mut rng)).collect();
            let begun = if game.rules().talk { 0 } else { rng.below(2 * game.players() + 2) };
            for state in &mut starts {
                (0..begun).for_each(|_| game.play(state, game.legal(state).choose(&mut rng).unwrap()).unwrap());
            }
            let mut finish = |states: Vec<State>| {
                // A table that records its moves takes no fast path.
                let mut tables: Vec<_> = states.into_iter().map(|state| Table::new(state, &[])).collect();
                tables.iter_mut().for_each(Table::record);
                play(&game, &mut tables, &mut [&mut agent]).unwrap();
                tables.iter().map(|table| format!("{:?}", game.view(&table.state, Seat::new(1)))).collect::<Vec<_>>()
            };
            let plain = finish(starts.clone());
            for cpu in every_cpu() {
                let mut states = starts.clone();
                let mut tables: Vec<_> = states.iter_mut().map(|state| Seated { state, random: 0 }).collect();
                play_games(cpu, &game, player, &mut tables);
                assert!(states.iter().filter(|state| game.decisions(state) as usize > begun).count() >= 10);
                assert!(finish(states) == plain, "{cpu:?}, {} players, {:?}", game.players(), game.rules());
            }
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
