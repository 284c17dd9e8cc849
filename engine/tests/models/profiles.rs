//! Checks that the guesses which a deal draws from a knowledge profile have the statistics that the profile states.

use salad_engine::food::{Deck, Guessing, Knowledge, Nutrient, Profile};
use salad_engine::master::{Master, Rules};
use salad_engine::{Deal, Game, Move, Rng, Seat, Worlds};

const NUTRIENT: Nutrient = Nutrient::Fiber;

/// The error in each seat's estimate of each pile's top food, by seat and then by pile.
type Errors = [[f64; 2]; 2];

fn game(guessing: &Guessing) -> (Master, [Knowledge; 2]) {
    let profile = Profile::new("club.toml", std::array::from_fn(|_| guessing.clone())).unwrap();
    let game = Master::new(&Rules::default(), 2, &Deck::default()).unwrap().with_profile(&profile).unwrap();
    (game, [profile.knowledge(); 2])
}

fn errors(guessing: &Guessing) -> Vec<Errors> {
    let (game, knowledge) = game(guessing);
    let deal = |number| {
        let state = game.start(Deal::new(1, number), &knowledge);
        [0, 1].map(|seat| {
            game.view(&state, Seat::new(seat)).tops().map(|top| {
                let level = (state.names().value(top, NUTRIENT) + game.scale(NUTRIENT).floor()).ln();
                f64::from(top.estimate(NUTRIENT).unwrap()) - level
            })
        })
    };
    (0..40_000).map(deal).collect()
}

fn mean(errors: &[Errors], figure: fn(Errors) -> f64) -> f64 {
    errors.iter().copied().map(figure).sum::<f64>() / errors.len() as f64
}

#[test]
fn two_people_share_an_error_about_a_food_and_one_person_keeps_a_bias() {
    let mut guessing = Guessing::new(0.5, 0.2);
    (guessing.bias, guessing.shared, guessing.bias_sd) = (1.0, 0.3, 0.4);
    let errors = errors(&guessing);
    let found: [fn(Errors) -> f64; 4] =
        [|e| e[0][0], |e| e[0][0] * e[1][0], |e| e[0][0] * e[0][1], |e| e[0][0] * e[1][1]];
    for (figure, expected) in found.into_iter().zip([0.0, 0.36, 0.64, 0.0]) {
        assert!((mean(&errors, figure) - expected).abs() < 0.03, "{} for {expected}", mean(&errors, figure));
    }
}

#[test]
fn a_view_gives_the_true_noise_of_its_estimates_and_the_typical_sigma() {
    let mut guessing = Guessing::new(0.8, 0.32);
    (guessing.centre, guessing.shared, guessing.slope_sd, guessing.bias_sd) = (Some(20.0), 0.24, 0.15, 0.3);
    guessing.spread_sd = 0.25;
    let (game, knowledge) = game(&guessing);
    let state = game.start(Deal::new(1, 0), &knowledge);
    let view = game.view(&state, Seat::new(0));
    let told = f64::from(view.nutrient_sigmas(Seat::new(1)).unwrap()[NUTRIENT as usize]);
    assert!((mean(&errors(&guessing), |e| e[0][0] * e[0][0]).sqrt() / told - 1.0).abs() < 0.02);
    assert_eq!((view.sigma(Seat::new(1)), knowledge[0].sigma()), (Some(0.5), Some(0.5)));
}

#[test]
fn a_world_has_the_nearest_value_for_a_guess_beyond_all() {
    let mut guessing = Guessing::new(1.0, 0.0);
    guessing.foods.insert("kale".to_owned(), 9.0);
    guessing.spread_sd = 2.0;
    let (game, knowledge) = game(&guessing);
    let holds_kale = |state: &_| {
        let first = game.view(state, Seat::new(0)).slots(Seat::new(0)).flatten().next().unwrap();
        salad_engine::master::State::names(state).of(first) == "Kale" && first.estimate(NUTRIENT) > Some(1000.0)
    };
    let state = (0..).map(|number| game.start(Deal::new(1, number), &knowledge)).find(holds_kale).unwrap();
    let mut rng = Rng::new(1);
    let mut worlds = game.view(&state, Seat::new(0)).worlds(&mut rng).unwrap();
    let drawn =
        game.view(worlds.draw(&mut rng), Seat::new(1)).slots(Seat::new(0)).flatten().next().unwrap().value(NUTRIENT);
    assert!(drawn > Some(8.0), "{drawn:?}");
}

#[test]
fn people_is_a_name_beside_the_six_levels() {
    let people: Knowledge = "people".parse().unwrap();
    assert!(people == Profile::people().knowledge() && people.is_profile() && !Knowledge::LEVELS.contains(&people));
    let assumed = Nutrient::ALL.iter().map(|&nutrient| Profile::people().nutrient(nutrient).assumed);
    assert_eq!(assumed.collect::<Vec<_>>(), [false, true, false, true]);
    assert!("club.toml".parse::<Knowledge>().is_err());
    assert_eq!(serde_json::from_str::<Knowledge>("\"club.toml\"").unwrap(), game(&Guessing::new(1.0, 1.0)).1[0]);
}

/// A state keeps the people in its seats from the first move on, and must forget them when the guesses are drawn again.
#[test]
fn a_state_that_has_kept_its_people_guesses_as_a_fresh_one_does() {
    let game = Master::new(&Rules::default(), 2, &Deck::default()).unwrap();
    let tops = |state: &_| [0, 1].map(|seat| game.view(state, Seat::new(seat)).tops().map(|top| top.estimates()));
    let mut fresh = game.start(Deal::new(1, 0), &[]);
    let mut used = fresh.clone();
    game.play(&mut used, Move::new(0)).unwrap();
    assert_eq!(tops(&used), tops(&fresh));

    let mut restarted = used.clone();
    game.restart(&mut restarted, Deal::new(1, 1), &[]);
    assert_eq!(tops(&restarted), tops(&game.start(Deal::new(1, 1), &[])));

    for state in [&mut used, &mut fresh] {
        game.reseat(state, Seat::new(0), Knowledge::default(), &mut Rng::new(2));
    }
    assert_eq!(tops(&used), tops(&fresh));
}
