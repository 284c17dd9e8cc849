//! What a learner gets from `tricks` under every preset and under rules drawn at random, with and without handicaps.

use salad::Config;
use salad::agents::{Heuristic, Sight, Turn};
use salad::engine::internal::Tensors;
use salad::engine::master::Master;
use salad::engine::tricks::{Declaration, State, Tricks};
use salad::engine::{Deal, Encoded, Game, Rng, Seat};
use salad::environment::Environment;
use salad::internal::{SimGame, decide};

use crate::environment::{choose, observation};

const GAMES: usize = 3;
const SEED: u64 = 9;

fn assert_inside(numbers: &[f32], game: &Tricks, bounds: &[[f32; 2]]) {
    assert_eq!(numbers.len(), bounds.len());
    if let Some(place) = numbers.iter().zip(bounds).position(|(number, [low, high])| !(low..=high).contains(&number)) {
        let part = game.layout().into_iter().find(|(name, _)| game.part(name).unwrap().contains(&place));
        panic!("{} in {part:?} is outside {:?}, under {:?}", numbers[place], bounds[place], game.rules());
    }
}

/// One game of an environment, played again with only the engine and the heuristic's plain moves.
struct Shadow {
    state: State,
    /// The caller's seat, or `None` if the caller plays every seat.
    own: Option<Seat>,
    rewards: Vec<f32>,
    steps: usize,
}

impl Shadow {
    fn new(game: &Tricks, number: usize, handicaps: Option<[i32; 2]>) -> Self {
        let deal = Deal::new(SEED, number as u64);
        let own = Seat::new(deal.seating().below(game.players()));
        let mut state = game.start(deal, &[]);
        for seat in Seat::all(game.players()) {
            state.set_handicap(game, seat, handicaps.unwrap_or_default()[usize::from(seat != own)]).unwrap();
        }
        Self { state, own: handicaps.map(|_| own), rewards: vec![0.0; game.players()], steps: 0 }
    }

    /// Makes the opponents' moves and the forced ones. Returns the seat that the caller must then decide for.
    fn play_to_caller(&mut self, game: &Tricks, heuristic: &mut Heuristic<Tricks>) -> Option<Seat> {
        loop {
            let seat = game.turn(&self.state)?;
            let step = match game.legal(&self.state).forced() {
                _ if self.own.is_some_and(|own| own != seat) => {
                    decide(heuristic, &Turn::new(game, &self.state, Sight::View)).unwrap()
                }
                Some(forced) if self.steps > 0 => forced,
                _ => return Some(seat),
            };
            game.play(&mut self.state, step).unwrap();
        }
    }
}

/// Plays one episode in each game of an environment, and holds every array to the game's shadow. With `handicaps`, which
/// are the caller's and the opponents', the heuristic has the other seats. Returns how often the caller declared.
fn follow(game: &Tricks, handicaps: Option<[i32; 2]>) -> usize {
    let mut environment = Environment::new(game.clone(), GAMES).unwrap();
    if let Some([own, others]) = handicaps {
        environment = environment.against(Heuristic::new).handicaps(own, others).unwrap();
    }
    let game = &environment.game().clone();
    let bounds = game.bounds(game.encoding());
    let mut heuristic = Heuristic::new(game);
    let mut arrays = environment.arrays();
    let mut rng = Rng::new(1);
    let mut actions = [0; GAMES];
    let mut declared = 0;
    let mut shadows: Vec<_> = (0..GAMES).map(|row| (row, Shadow::new(game, row, handicaps))).collect();
    environment.reset(SEED, arrays.view_mut()).unwrap();
    while !shadows.is_empty() {
        choose(&arrays, &mut rng, &mut actions);
        shadows.retain_mut(|(row, shadow)| {
            let row = *row;
            shadow.rewards.iter_mut().zip(arrays.rewards.row(row)).for_each(|(sum, reward)| *sum += reward);
            let to_move = shadow.play_to_caller(game, &mut heuristic);
            assert_eq!(arrays.done[row], to_move.is_none());
            let Some(seat) = to_move else {
                for seat in Seat::all(game.players()) {
                    let last = observation(game, &shadow.state, seat);
                    assert_eq!(arrays.final_observations.slice(ndarray::s![row, seat.index(), ..]).to_vec(), last);
                    assert_inside(&last, game, &bounds);
                    let points: i32 = (0..game.hands().len()).map(|hand| shadow.state.hand_points(hand, seat)).sum();
                    let earned = shadow.rewards[seat.index()];
                    let [least, most] = game.earned_bounds();
                    assert!((earned + points as f32 / 100.0).abs() < 1e-3, "{earned} for {points} points");
                    assert!((least - 1e-3..=most + 1e-3).contains(&earned), "{earned} is outside {least} to {most}");
                    assert_eq!(game.score(&shadow.state, seat), points + shadow.state.handicap(seat));
                }
                assert!(game.decisions(&shadow.state) as usize <= game.most_moves());
                return false;
            };
            let view = game.view(&shadow.state, seat);
            let seen = observation(game, &shadow.state, seat);
            assert_eq!(
                (usize::from(arrays.seats[row]), arrays.observations.row(row).to_vec()),
                (seat.index(), seen.clone())
            );
            assert_inside(&seen, game, &bounds);
            let legal: Vec<usize> = view.legal().iter().map(|step| Tricks::action(view, step)).collect();
            assert_eq!((0..game.actions()).filter(|&action| arrays.masks[[row, action]]).collect::<Vec<_>>(), legal);
            let step = Tricks::move_of(view, actions[row]).unwrap();
            declared += usize::from(Declaration::of(step).is_some());
            game.play(&mut shadow.state, step).unwrap();
            shadow.steps += 1;
            true
        });
        environment.step(&actions, arrays.view_mut()).unwrap();
    }
    declared
}

#[test]
fn episodes_under_every_preset_are_plain_play() {
    for name in Tricks::FACTS.presets.iter().map(|preset| preset.name) {
        let game = Config::tournament("tricks").preset(name).unwrap().env_spec::<Tricks>().unwrap().game;
        let is_new = ["dealers-choice", "barbu", "king", "trex"].contains(&name);
        assert_eq!((game.encoding(), game.actions()), if is_new { (3, 101) } else { (2, 52) }, "{name}");
        for handicaps in [None, Some([-300, 40])] {
            assert_eq!(follow(&game, handicaps) > 0, is_new, "{name}");
        }
    }
}

#[test]
fn episodes_under_sampled_rules_are_plain_play() {
    let mut declared = 0;
    for seed in 0..90 {
        let game = Tricks::sample(seed);
        let encoding = if seed % 2 == 0 { 3 } else { game.full_encoding() };
        let handicaps = [None, Some([0, 0]), Some([-70, 9])][seed as usize % 3];
        declared += follow(&game.with_encoding(encoding).unwrap(), handicaps);
    }
    assert!(declared > 60, "{declared}");
}

/// Each of these rule sets differs from another in one key, so a key that the observation left out would make two alike.
#[test]
fn every_rule_of_encoding_3_changes_the_observation() {
    let two_hands = |first: &str| {
        format!(
            "order = 'choose'\nhands = [{{ name = 'a', counts = ['trick'], {first} }}, {{ name = 'b', counts = ['kings'], times = 4 }}]"
        )
    };
    let solitaire = |start: &str| format!("hands = [{{ name = 'solitaire' }}]\nlayout_start = '{start}'");
    let simple = [
        "",
        "trumps = 'spades'",
        "trumps = 'hearts'",
        "trumps = 'choose'",
        "trumps = 'spades'\nmust_trump = 'void'",
        "trumps = 'spades'\nmust_trump = 'over'",
        "must_discard = ['KH']",
        "must_discard = ['KH', 'queens']",
        "must_discard = ['queens', 'KH']",
        "unbroken = 'hearts'\nbroken_by = 'suit'",
        "unbroken = 'hearts'\nbroken_by = 'never'",
        "declarer_keeps = 3",
        "order = 'choose'",
    ];
    let others = [
        solitaire("8"),
        solitaire("choose"),
        two_hands("times = 1"),
        two_hands("times = 4"),
        two_hands("times_each = 1"),
        two_hands("times = 1, trumps = 'spades'"),
        two_hands("times = 1, trumps = 'choose'"),
    ];
    let game = |rules: &str| Tricks::new(&toml::from_str(rules).unwrap(), 4).unwrap().with_encoding(3).unwrap();
    let at_start = |game: &Tricks, handicap: i32| {
        let mut state = game.start(Deal::new(SEED, 0), &[]);
        state.set_handicap(game, Seat::new(2), handicap).unwrap();
        observation(game, &state, Seat::new(0))
    };
    let all = simple.into_iter().chain(others.iter().map(String::as_str));
    let mut seen: Vec<_> = all.map(|rules| (rules, at_start(&game(rules), 0))).collect();
    seen.push(("a handicap", at_start(&game("").with_handicap(-50).unwrap(), -50)));
    for (place, (rules, numbers)) in seen.iter().enumerate() {
        for (other, theirs) in &seen[..place] {
            assert!(numbers != theirs, "{rules:?} looks like {other:?}");
        }
    }
}

#[test]
fn a_handicap_that_cannot_be_given_is_refused() {
    let hearts = Config::tournament("tricks").preset("hearts").unwrap().env_spec::<Tricks>().unwrap().game;
    let master = Config::tournament("master").env_spec::<Master>().unwrap().game;
    let new = || Environment::new(hearts.clone(), 1).unwrap();
    for (refusal, cause) in [
        (new().handicaps(-10, 0).err(), "call `against` first"),
        (new().against(Heuristic::new).handicaps(0, 100).err(), "would end the game at once"),
        (new().against(Heuristic::new).handicaps(i32::MIN, 0).err(), "is outside"),
        (Environment::new(master, 1).unwrap().against(Heuristic::new).handicaps(1, 0).err(), "is for tricks"),
    ] {
        assert!(refusal.unwrap().to_string().contains(cause), "{cause}");
    }
}
