//! Once the rules and the agents are built, a game never touches the heap.

use salad_agents::internal::{CardRule, Decision, Departures, Simplified, Way};
use salad_agents::{Agent, Heuristic, Learned, Model, Naive, Playable, Random, Table, play};
use salad_engine::food::{Deck, Profile};
use salad_engine::master::{self, Master};
use salad_engine::solo::{self, Solo};
use salad_engine::tricks::{self, Tricks};
use salad_engine::{Deal, Game, Rng, Seat, Worlds};

fn assert_no_allocation<G: Playable>(game: &G) {
    let mut agents: [Box<dyn Agent<G>>; 2] = [Box::new(Random), Box::new(Heuristic::new(game))];
    let mut tables = Vec::with_capacity(100);
    for seats in [[0; 8], [1; 8], [0, 1, 1, 0, 1, 0, 0, 1]] {
        let heap = allocation_counter::measure(|| {
            tables.clear();
            tables.extend((0..100).map(|deal| Table::new(game.start(Deal::new(1, deal), &[]), &seats)));
            let mut rng = Rng::new(1);
            game.view(&tables[0].state, Seat::new(0)).worlds(&mut rng).unwrap().draw(&mut rng);
            play(game, &mut tables, &mut agents).unwrap();
        });
        assert!(tables.iter().all(|table| game.turn(&table.state).is_none()));
        assert_eq!(heap.count_total, 0, "{} with seats {seats:?}", G::NAME);
    }
}

fn assert_none_under_a_profile<G: Playable>(game: &G)
where
    Naive: Agent<G>,
{
    let mut agents: [Box<dyn Agent<G>>; 2] = [Box::new(Naive), Box::new(Heuristic::new(game))];
    let people = [Profile::people().knowledge(); 5];
    let heap = allocation_counter::measure(|| {
        for deal in 0..100 {
            let mut tables = [Table::new(game.start(Deal::new(1, deal), &people), &[deal as u8 % 2, 1, 0, 1])];
            play(game, &mut tables, &mut agents).unwrap();
        }
    });
    assert_eq!(heap.count_total, 0, "{}", G::NAME);
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
}

#[test]
fn no_game_allocates() {
    (4..=8).for_each(|players| assert_no_allocation(&Tricks::new(&tricks::Rules::default(), players).unwrap()));
    for talk in [false, true] {
        let mut rules = master::Rules::default();
        rules.talk = talk;
        (2..=5).for_each(|players| assert_no_allocation(&Master::new(&rules, players, &Deck::default()).unwrap()));
    }
    assert_no_allocation(&Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
}

#[test]
fn nor_does_one_under_sampled_rules() {
    let games: Vec<Tricks> = (0..12).map(Tricks::sample).collect();
    assert!(games.iter().any(|game| !game.quotas().is_empty()));
    games.iter().for_each(assert_no_allocation);
}

#[test]
fn nor_does_one_with_mistakes_and_simple_rules() {
    for game in (0..4).map(Tricks::sample) {
        let ways = vec![Way::Random, Way::Card(CardRule::Low), Way::Chosen, Way::Card(CardRule::Costly)];
        let departures = Departures { mistakes: 0.2, ways, kind: |view| Decision::of(view) as usize };
        let mut agents = [Simplified { agent: Box::new(Heuristic::new(&game)), departures }];
        let mut tables = [Table::new(game.start(Deal::new(1, 0), &[]), &[])];
        assert_eq!(allocation_counter::measure(|| play(&game, &mut tables, &mut agents).unwrap()).count_total, 0);
    }
}

#[test]
fn nor_does_a_food_game_with_them() {
    fn check<G: Playable>(game: &G) {
        let departures = Departures { mistakes: 0.2, ways: vec![Way::Merit(|_, _| 0.0); 4], kind: |_| 0 };
        let mut agents = [Simplified { agent: Box::new(Heuristic::new(game)), departures }];
        let mut tables = [0, 1, 2, 3].map(|deal| Table::new(game.start(Deal::new(1, deal), &[]), &[]));
        assert_eq!(allocation_counter::measure(|| play(game, &mut tables, &mut agents).unwrap()).count_total, 0);
    }
    check(&Master::new(&master::Rules::default(), 4, &Deck::default()).unwrap());
    check(&Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
}

#[test]
fn nor_does_one_under_house_rules() {
    let mut rules = tricks::Rules::default();
    rules.unbroken = Some(tricks::Suit::Hearts);
    rules.moon = Some(tricks::Moon::new(0, 100));
    rules.end_at = Some(600);
    assert_no_allocation(&Tricks::new(&rules, 4).unwrap());
    let mut rules = master::Rules::default();
    rules.hand_size = vec![5, 1, 4];
    rules.offered = 6;
    rules.simultaneous = true;
    assert_no_allocation(&Master::new(&rules, 3, &Deck::default()).unwrap());
}

/// Its buffers grow to fit the largest batch, so the same games are played twice.
#[test]
fn nor_does_a_model_of_integers_once_it_has_met_a_batch() {
    let game = Tricks::new(&tricks::Rules::default(), 4).unwrap();
    let mut agents = [Learned::new(&game, Model::small::<Tricks>().unwrap().into()).unwrap()];
    let [first, second] = [(); 2].map(|()| {
        let mut tables: Vec<_> = (0..64).map(|deal| Table::new(game.start(Deal::new(1, deal), &[]), &[])).collect();
        allocation_counter::measure(|| play(&game, &mut tables, &mut agents).unwrap()).count_total
    });
    assert!(first < 256 && second == 0, "{first}, then {second}");
}

#[test]
fn nor_does_one_under_a_profile() {
    assert_none_under_a_profile(&Master::new(&master::Rules::default(), 4, &Deck::default()).unwrap());
    assert_none_under_a_profile(&Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
}
