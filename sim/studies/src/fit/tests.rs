//! These tests make up guesses from known ("planted") figures, and check that a fit finds those figures again.

use salad_engine::master::{self, Master};
use salad_engine::solo::Rules;
use salad_engine::{Deal, Game, Rng, Seat};
use salad_stats::coverage::{assert_covers, seeds};
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

use super::quiz::SoloForecast;
use super::*;

fn normal(rng: &mut Rng) -> f64 {
    Normal::standard().inverse_cdf(rng.unit().max(1e-12))
}

/// Makes up the guesses of `people` who guess `each` foods, by the figures `plant`. Also returns the shared error of
/// each food. Those errors are adjusted so that they add no slope or bias.
fn planted(truth: &Truth<'_>, plant: &Guessing, people: usize, each: usize, rng: &mut Rng) -> (Vec<Guess>, Vec<f64>) {
    let logs = (0..60).map(|food| truth.log(truth.value(food))).collect_vec();
    let centre = logs.iter().mean();
    let raw = (0..60).map(|_| normal(rng)).collect_vec();
    let tilt = raw.iter().covariance(logs.iter()) / logs.iter().variance();
    let flat = raw.iter().zip(&logs).map(|(error, log)| error - raw.iter().mean() - tilt * (log - centre));
    let shared = flat.clone().map(|error| error * plant.shared / flat.clone().std_dev()).collect_vec();

    let mut guesses = Vec::new();
    for person in 0..people {
        let slope = plant.slope + plant.slope_sd * normal(rng);
        let bias = plant.bias + plant.bias_sd * normal(rng);
        let scale = (plant.spread_sd * normal(rng)).exp();
        let mut foods = (0..60).collect_vec();
        rng.shuffle(&mut foods);
        for &food in &foods[..each] {
            let log =
                centre + bias + slope * (logs[food] - centre) + scale * (shared[food] + plant.spread * normal(rng));
            // The value may be negative, so that the guesses follow exactly the model that the fit assumes.
            guesses.push(Guess { person, food, value: log.exp() - truth.floor });
        }
    }
    (guesses, shared)
}

fn assert_found(truth: &Truth<'_>, plant: &Guessing, shared: &[f64], guesses: &[Guess]) {
    let found = Fit::new(truth, guesses).unwrap().figures;
    let figures = |of: &Guessing| [of.slope, of.bias, of.spread, of.shared, of.slope_sd, of.bias_sd, of.spread_sd];
    for (planted, figure) in figures(plant).into_iter().zip(figures(&found)) {
        // The square root magnifies the noise in a variance that is near 0.
        let allowed = if planted == 0.0 { 0.07 } else { 0.04 };
        assert!((figure - planted).abs() < allowed, "planted {:?}, found {:?}", figures(plant), figures(&found));
    }
    let misses = (0..60).map(|food| found.foods[truth.name(food)] - shared[food]);
    assert!(misses.quadratic_mean() < 0.04);
}

#[test]
fn a_fit_finds_what_was_planted_whether_or_not_everyone_guessed_every_food() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Calorie);
    let mut varied = Guessing::new(0.6, 0.4);
    (varied.bias, varied.shared, varied.slope_sd, varied.bias_sd, varied.spread_sd) = (0.2, 0.3, 0.15, 0.35, 0.25);
    for (plant, people, each) in [(&varied, 600, 60), (&varied, 2000, 20), (&Guessing::new(1.0, 0.5), 600, 20)] {
        let (guesses, shared) = planted(&truth, plant, people, each, &mut Rng::new(5));
        assert_found(&truth, plant, &shared, &guesses);
    }
}

#[test]
fn a_fit_finds_the_profile_that_a_game_drew_its_people_from() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Protein);
    let mut plant = Guessing::new(0.7, 0.4);
    (plant.bias, plant.shared, plant.slope_sd, plant.bias_sd, plant.spread_sd) = (-0.2, 0.3, 0.12, 0.3, 0.2);
    let shared = planted(&truth, &plant, 0, 0, &mut Rng::new(3)).1;
    plant.foods = (0..60).map(|food| (truth.name(food).to_uppercase(), shared[food])).collect();
    let profile = salad_tables::profiles::completed("plant.toml", [(Nutrient::Protein, plant.clone())]).unwrap();
    let mut rules = master::Rules::default();
    rules.hand_size = vec![5];
    let game = Master::new(&rules, 5, &deck).unwrap().with_profile(&profile).unwrap();

    let mut guesses = Vec::new();
    for person in 0..4000 {
        let state = game.start(Deal::new(1, person as u64), &[profile.knowledge()]);
        let view = game.view(&state, Seat::new(0));
        for card in Seat::all(5).flat_map(|seat| view.slots(seat)).flatten() {
            let food = deck.foods().iter().position(|food| food.name == state.names().of(card)).unwrap();
            let log = f64::from(state.names().guesses(card).unwrap()[Nutrient::Protein as usize]);
            guesses.push(Guess { person, food, value: log.exp() - truth.floor });
        }
    }
    assert_found(&truth, &plant, &shared, &guesses);
}

#[test]
fn the_interval_of_a_quiz_holds_the_planted_sigma_and_narrows_with_more_answers() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Calorie);
    let mut rng = Rng::new(8);
    let mut intervals = |answers: usize| {
        let interval = |_| {
            let guesses = planted(&truth, &Guessing::new(0.8, 0.4), 1, answers, &mut rng).0;
            let person = Person::new(&truth, centre(&truth, &guesses), &guesses).unwrap();
            quiz::sigma_interval(&quiz::draw_lines(&person, 400, &mut rng).unwrap())
        };
        (0..200).map(interval).collect_vec()
    };
    let [few, many] = [12, 48].map(&mut intervals);
    for intervals in [&few, &many] {
        let holding = intervals.iter().filter(|[low, high]| (*low..*high).contains(&0.5)).count();
        assert!((180..=198).contains(&holding), "{holding} of 200");
    }
    let width = |intervals: &[[f64; 2]]| intervals.iter().map(|[low, high]| (high / low).ln()).mean();
    assert!(width(&many) < 0.6 * width(&few));
}

#[test]
fn one_person_keeps_their_very_guesses() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Fiber);
    let right = (0..60).map(|food| Guess { person: 0, food, value: truth.value(food) }).collect_vec();
    let outlook = SoloForecast::new(&Rules::default(), &truth, &right, 1).unwrap();
    assert_eq!((outlook.grade.level.to_string(), outlook.solo[1].mean.score), ("perfect".to_owned(), 60.0));
}

#[test]
fn the_intervals_of_a_quiz_hold_what_the_person_would_really_score() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Calorie);
    let rules = Rules::default();
    let (mut scores, mut titles) = (Vec::new(), Vec::new());
    for seed in seeds(20) {
        // The person has a guess for every food, and the quiz asks for twelve.
        let mut rng = Rng::new(seed);
        let mut guesses = planted(&truth, &Guessing::new(0.8, 0.4), 1, 60, &mut rng).0;
        guesses.sort_by_key(|guess| guess.food);
        let asked = quiz::questions(&truth, 12, &mut rng).into_iter();
        let answers = asked.map(|food| Guess { person: 0, food, value: guesses[food].value }).collect_vec();
        let quiz = quiz::Answers::new(&rules, &truth, &answers, seed).unwrap();
        let quiz::ExpectedScore { low, high, .. } = quiz.expected(quiz::AGENTS[1]).unwrap();
        let really = quiz.play(quiz::AGENTS[1].1, check::exactly(&truth, &guesses), 0..10_000).unwrap();
        scores.push((really.score, Some([low.score, high.score])));
        titles.extend((0..really.titles.len()).map(|at| (really.titles[at], Some([low.titles[at], high.titles[at]]))));
    }
    assert_covers("a quiz's mean score", &scores);
    assert_covers("a quiz's titles", &titles);
}

#[test]
fn one_answer_to_every_question_gives_no_interval_of_zero_width() {
    let deck = Deck::default();
    let truth = Truth::new(&deck, Nutrient::Calorie);
    let answers = (0..12).map(|food| Guess { person: 0, food, value: 100.0 }).collect_vec();
    let outlook = SoloForecast::new(&Rules::default(), &truth, &answers, 1).unwrap();
    assert_eq!(outlook.sigma_ci, None);
    for quiz::ExpectedScore { low, high, .. } in &outlook.solo {
        assert!(low.score < high.score && low.titles.iter().zip(high.titles).all(|(&low, high)| low < high));
    }
}
