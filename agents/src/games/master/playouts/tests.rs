//! Checks that the vector playouts of `master` make the same moves as the agents do on the plain engine.

use salad_engine::food::{Deck, FoodCard, Knowledge, Profile};
use salad_engine::master::{Master, Phase, Rules, State, Tie};
use salad_engine::{Deal, Game, Move, Rng, Seat, View, Worlds};

use super::{can_play, play_games};
use crate::lanes::every_cpu;
use crate::search::Playouts;
use crate::simple::simplified::tests::departing;
use crate::{Agent, Naive, Playable, Random, Table, play};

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

/// Each agent that the lanes can be.
fn agents(game: &Master) -> [Box<dyn Agent<Master>>; 5] {
    let mut set = game.policy();
    (set.honesty, set.trust) = (Some(0.6), Some(0.8));
    [Box::new(game.policy()), Box::new(set), Box::new(Naive.trust(0.3)), Box::new(Naive), Box::new(Random)]
}

/// A simple rule that depends on the seat's guesses and on the game so far, and that is sometimes silent.
fn merit(view: View<'_, Master>, step: Move) -> f32 {
    let foods = view.slots(view.seat()).flatten().chain(view.tops());
    let food = foods.cycle().nth(step.index() + view.rounds().len());
    food.and_then(|food| food.estimates()).map_or(0.0, |levels| levels.iter().sum())
}

/// Checks that games end alike with and without the lanes, when `seat` picks the agent for each seat of each game.
fn check(game: &Master, agents: &mut [Box<dyn Agent<Master>>], rng: &mut Rng, seat: impl Fn(&mut Rng) -> usize) {
    let table = |deal| Table::new(start(game, deal, rng), &[(); 5].map(|()| seat(rng) as u8));
    let mut starts: Vec<_> = (0..40).map(table).collect();
    let begun = if game.rules().talk { 0 } else { rng.below(2 * game.players() + 2) };
    for table in &mut starts {
        (0..begun).for_each(|_| table.play(game, game.legal(&table.state).choose(rng).unwrap()).unwrap());
    }
    let finish = |mut tables: Vec<Table<Master>>, agents: &mut [_]| {
        // A table that records its moves takes no fast path.
        tables.iter_mut().for_each(Table::record);
        play(game, &mut tables, agents).unwrap();
        tables.iter().map(|table| format!("{:?}", game.view(&table.state, Seat::new(1)))).collect::<Vec<_>>()
    };
    let plain = finish(starts.clone(), agents);
    for cpu in every_cpu() {
        let mut tables = starts.clone();
        play_games(cpu, game, &agents.iter_mut().map(Agent::style).collect::<Vec<_>>(), &mut tables);
        assert!(tables.iter().filter(|table| game.decisions(&table.state) as usize > begun).count() >= 30);
        assert!(finish(tables, agents) == plain, "{cpu:?}, {} players, {:?}", game.players(), game.rules());
    }
}

#[test]
fn every_path_makes_the_moves_of_the_plain_engine() {
    let mut rng = Rng::new(4);
    for game in games() {
        assert!(can_play(&game));
        (0..3).for_each(|agent| check(&game, &mut agents(&game), &mut rng, |_| agent));
    }
}

#[test]
fn so_do_mixed_tables_with_mistakes_and_simple_rules() {
    assert_eq!(Phase::ALL, [Phase::Objective, Phase::Claim, Phase::Play, Phase::Draw, Phase::Over]);
    let mut rng = Rng::new(6);
    for game in games() {
        let departing = agents(&game).map(|agent| departing(agent, &mut rng, |view| view.phase() as usize, merit));
        let mut all: Vec<_> = agents(&game).into_iter().chain(departing).collect();
        check(&game, &mut all, &mut rng, |rng| rng.below(10));
    }
}

#[test]
fn random_ends_its_games_as_it_does_a_move_at_a_time() {
    let mut rng = Rng::new(7);
    for (deal, game) in (0..).zip(games()) {
        let table = Table::new(start(&game, deal, &mut rng), &[]);
        let mut tables = [table.clone(), table];
        tables[1].record();
        play(&game, &mut tables, &mut [Random]).unwrap();
        let [fast, plain] = tables.map(|table| format!("{:?}", game.view(&table.state, Seat::new(1))));
        assert_eq!(fast, plain);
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
