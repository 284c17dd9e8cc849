//! The batched environment, against the engine played one game at a time.

use ndarray::{Array2, ShapeBuilder, s};
use salad::agents::{Agent, Heuristic, Playable, Sight, Turn};
use salad::engine::food::{Deck, Knowledge};
use salad::engine::master::{self, Master};
use salad::engine::solo::{self, Solo};
use salad::engine::tricks::{self, Tricks};
use salad::engine::{Deal, Encoded, Move, Rng, Seat};
use salad::environment::{Arrays, Environment};

const GAMES: usize = 70;
const SEED: u64 = 5;

fn tricks(players: usize) -> Tricks {
    Tricks::new(&tricks::Rules::default(), players).unwrap()
}

/// A short game in which the declarer picks the hand, and names the trumps and the rank that starts a solitaire row.
fn declared() -> Tricks {
    Tricks::new(&toml::from_str("order = 'choose'\ntrumps = 'choose'\nlayout_start = 'choose'").unwrap(), 4).unwrap()
}

fn master(players: usize) -> Master {
    let mut rules = master::Rules::default();
    rules.talk = true;
    Master::new(&rules, players, &Deck::default()).unwrap()
}

fn solo() -> Solo {
    Solo::new(&solo::Rules::default(), &Deck::default()).unwrap()
}

pub(crate) fn choose(arrays: &Arrays, rng: &mut Rng, actions: &mut [usize]) {
    for (action, mask) in actions.iter_mut().zip(arrays.masks.rows()) {
        let mut legal = mask.iter().enumerate().filter(|(_, legal)| **legal);
        *action = legal.nth(rng.below(legal.clone().count())).unwrap().0;
    }
}

pub(crate) fn observation<G: Encoded>(game: &G, state: &G::State, seat: Seat) -> Vec<f32> {
    let mut row = vec![f32::NAN; game.observation_size()];
    G::encode(game.view(state, seat), &mut row);
    row
}

/// Follows one game of an environment by hand. `result` is what a seat's rewards must add up to.
fn follow<G: Encoded + Playable>(game: &G, alone: bool, result: impl Fn(&G::State, Seat) -> f32) {
    let environment = Environment::new(game.clone(), GAMES).unwrap().knowledge(Knowledge::PERFECT);
    let mut environment = if alone { environment } else { environment.against(Heuristic::new) };
    let mut arrays = environment.arrays();
    let mut rng = Rng::new(1);
    let mut actions = [0; GAMES];
    let watched = GAMES - 2;
    environment.reset(SEED, arrays.view_mut()).unwrap();
    let mut heuristic = Heuristic::new(game);

    for episode in 0..3 {
        let deal = Deal::new(SEED, (episode * GAMES + watched) as u64);
        let mut state = game.start(deal, &[Knowledge::PERFECT; 8]);
        let own = Seat::new(deal.seating().below(game.players()));
        let mut rewards = vec![0.0; game.players()];
        let mut steps = 0;
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            let mut step = [Move::default()];
            if !alone && seat != own {
                heuristic.decide(&[Turn::new(game, &state, Sight::View)], &mut step).unwrap();
            } else if let Some(forced) = view.legal().forced().filter(|_| steps > 0) {
                step[0] = forced;
            } else {
                assert_eq!(
                    (usize::from(arrays.seats[watched]), arrays.done[watched]),
                    (seat.index(), steps == 0 && episode > 0)
                );
                assert_eq!(arrays.observations.row(watched).to_vec(), observation(game, &state, seat));
                let legal: Vec<bool> = (0..G::ACTIONS).map(|action| G::move_of(view, action).is_some()).collect();
                assert_eq!(
                    (arrays.masks.row(watched).to_vec(), legal.iter().filter(|legal| **legal).count()),
                    (legal, view.legal().len())
                );
                choose(&arrays, &mut rng, &mut actions);
                environment.step(&actions, arrays.view_mut()).unwrap();
                rewards.iter_mut().zip(arrays.rewards.row(watched)).for_each(|(sum, reward)| *sum += reward);
                step[0] = G::move_of(view, actions[watched]).unwrap();
                steps += 1;
            }
            game.play(&mut state, step[0]).unwrap();
        }
        assert!(arrays.done[watched]);
        for seat in Seat::all(game.players()) {
            assert!((rewards[seat.index()] - result(&state, seat)).abs() < 1e-4, "{rewards:?}");
            assert_eq!(
                arrays.final_observations.slice(s![watched, seat.index(), ..]).to_vec(),
                observation(game, &state, seat)
            );
        }
    }
}

#[test]
fn episodes_are_the_engines_games_and_rewards_add_up_to_results() {
    use salad::engine::Game;
    for alone in [true, false] {
        for game in [4, 5, 8].map(tricks).into_iter().chain([tricks(4).only_hands(&["solitaire"]).unwrap()]) {
            follow(&game, alone, |state, seat| game.score(state, seat) as f32 / -100.0);
        }
        for game in [2, 5].map(master) {
            follow(&game, alone, |state, seat| f32::from(game.score(state, seat) == 3));
        }
        follow(&solo(), alone, |state, seat| solo().score(state, seat) as f32);
    }
}

/// The arrays after some hundred steps, and how often the stepping thread touched the heap.
fn stepped<G: Encoded + Playable>(game: &G, threads: usize) -> (Arrays, u64) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut environment = Environment::new(game.clone(), 200).unwrap().against(Heuristic::new);
        let mut arrays = environment.arrays();
        let mut rng = Rng::new(1);
        let mut actions = [0; 200];
        let heap = allocation_counter::measure(|| {
            environment.reset(SEED, arrays.view_mut()).unwrap();
            for _ in 0..200 {
                choose(&arrays, &mut rng, &mut actions);
                environment.step(&actions, arrays.view_mut()).unwrap();
            }
        });
        (arrays, heap.count_total)
    })
}

#[test]
fn threads_change_nothing_and_steps_do_not_allocate() {
    fn check<G: Encoded + Playable>(game: &G) {
        let (one, allocations) = stepped(game, 1);
        let (three, _) = stepped(game, 3);
        assert!(one == three && one.final_observations.iter().any(|&number| number != 0.0));
        assert_eq!(allocations, 0, "{}", G::NAME);
    }
    check(&tricks(4));
    check(&declared());
    check(&master(3));
    check(&solo());
}

/// The heuristic, without its fast path.
struct Plain(Heuristic<Tricks>);

impl Agent<Tricks> for Plain {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), salad::agents::AgentError> {
        self.0.decide(turns, moves)
    }
}

#[test]
fn keeping_games_in_lanes_changes_nothing() {
    let mut beyond_lanes = tricks::Rules::default();
    beyond_lanes.points.insert(tricks::Penalty::Rank(tricks::Rank::King), 100_000);
    let beyond_lanes = Tricks::new(&beyond_lanes, 4).unwrap();
    // The first has more games than a shard.
    let all = [(tricks(4), 1100, 1), (tricks(8), 200, 2), (beyond_lanes, 100, 1), (declared(), 100, 1)];
    for (game, games, threads) in all {
        let new = || Environment::new(game.clone(), games).unwrap();
        let both = [new().against(Heuristic::new), new().against(|game| Plain(Heuristic::new(game)))];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [in_lanes, plain] = both.map(|mut environment| {
            let mut arrays = environment.arrays();
            let mut rng = Rng::new(1);
            let mut actions = vec![0; games];
            pool.install(|| {
                environment.reset(SEED, arrays.view_mut()).unwrap();
                for _ in 0..130 {
                    choose(&arrays, &mut rng, &mut actions);
                    environment.step(&actions, arrays.view_mut()).unwrap();
                }
            });
            arrays
        });
        assert!(in_lanes == plain && plain.final_observations.iter().any(|&number| number != 0.0));
    }
}

#[test]
fn a_refused_step_changes_nothing() {
    let [mut refused, mut untouched] = [(); 2].map(|()| Environment::new(tricks(4), GAMES).unwrap());
    let mut arrays = refused.arrays();
    let mut expected = refused.arrays();
    let mut actions = [0; GAMES];
    assert!(refused.step(&actions, arrays.view_mut()).unwrap_err().to_string().contains("needs a reset"));
    refused.reset(SEED, arrays.view_mut()).unwrap();
    untouched.reset(SEED, expected.view_mut()).unwrap();
    choose(&arrays, &mut Rng::new(1), &mut actions);

    let unheld = arrays.masks.row(69).iter().position(|legal| !legal).unwrap();
    for action in [unheld, 52, 64, usize::MAX] {
        let mut illegal = actions;
        illegal[69] = action;
        let message = refused.step(&illegal, arrays.view_mut()).unwrap_err().to_string();
        assert!(
            message.contains(&format!("action {action} in game 69 is not legal"))
                && message.contains(&actions[69].to_string())
        );
    }
    assert!(refused.step(&actions[1..], arrays.view_mut()).is_err());
    for (mut rewards, expected) in
        [(Array2::zeros((GAMES, 3)), "shape [70, 4]"), (Array2::zeros((GAMES, 4).f()), "row-major")]
    {
        let mut lent = arrays.view_mut();
        lent.rewards = rewards.view_mut();
        assert!(refused.step(&actions, lent).unwrap_err().to_string().contains(expected));
    }
    assert!(arrays == expected);
    refused.step(&actions, arrays.view_mut()).unwrap();
    untouched.step(&actions, expected.view_mut()).unwrap();
    assert!(arrays == expected && Environment::new(solo(), 0).is_err());
}

/// A page's table has a row for each part, with its length as `a`, `a P` or `a P - b` for `P` players.
fn assert_documented<G: Encoded>(game: &G) {
    let page = std::fs::read_to_string(format!("../docs/reference/encodings/{}.md", G::NAME)).unwrap();
    let heading = format!("## Version {}, with {} actions\n", game.encoding(), game.actions());
    let page = page.split_once(&heading).unwrap().1.split("\n## ").next().unwrap();
    let length = |text: &str| {
        let (product, less) = text.split_once(" - ").unwrap_or((text, "0"));
        let factors =
            product.split(' ').map(|factor| if factor == "P" { game.players() } else { factor.parse().unwrap() });
        factors.product::<usize>() - less.parse::<usize>().unwrap()
    };
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let parts: Vec<_> = rows.map(|(name, rest)| (name, length(rest.split(" | ").next().unwrap()))).collect();
    // The table of version 3 has only the parts that follow those of version 2.
    let earlier = if game.encoding() == 3 { game.layout_in(2) } else { Vec::new() };
    assert_eq!([earlier, parts].concat(), game.layout());
    let table = if game.encoding() == 1 { format!("for {} player", game.players()) } else { String::new() };
    assert!(page.contains(&format!(" {} {table}", game.observation_size())), "{}", game.observation_size());
}

#[test]
fn the_pages_give_the_true_shapes() {
    for version in [1, 2] {
        (4..=8).for_each(|players| assert_documented(&tricks(players).with_encoding(version).unwrap()));
        (2..=5).for_each(|players| assert_documented(&master(players).with_encoding(version).unwrap()));
        assert_documented(&solo().with_encoding(version).unwrap());
    }
    (4..=8).for_each(|players| assert_documented(&tricks(players).with_encoding(3).unwrap()));
}
