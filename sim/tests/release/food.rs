//! The engine's food games.

use salad_engine::food::{Deck, Food, FoodCard, Knowledge, MAX_FOODS, Nutrient};
use salad_engine::master::{self, Aim, Master, Objective, Tie};
use salad_engine::solo::{self, Achievement, NutrientRule, Placement, Solo};
use salad_engine::{Deal, Encoded, Error, Game, Move, Rng, Seat, Worlds};

use crate::{advance, assert_near, digest, encoded_game, finish, scores, words};

fn talking() -> Master {
    let mut rules = master::Rules::default();
    rules.talk = true;
    Master::new(&rules, 3, &Deck::default()).unwrap()
}

/// Each nutrient but fiber rises with the food's number.
fn own_deck(foods: u8) -> Result<Deck, Error> {
    let food = |number: f64| FoodCard::new(&format!("food {number}"), [10.0 * number, number, 2.0 * number, 1.0]);
    Deck::new((1..=foods).map(f64::from).map(food).collect::<Result<_, _>>()?)
}

#[test]
fn decks_hold_foods() -> Result<(), Error> {
    let deck = Deck::default();
    assert_eq!(deck.foods().len(), 60);
    assert_near(deck.foods().iter().map(|food| food.value(Nutrient::Protein)).sum::<f64>(), 311.84);
    assert_eq!(words(Nutrient::ALL), "calorie protein carbohydrate fiber");

    let deck = own_deck(8)?;
    let FoodCard { name, calorie, protein, carbohydrate, fiber, .. } = &deck.foods()[2];
    assert_eq!(name, "food 3");
    assert_eq!([*calorie, *protein, *carbohydrate, *fiber], [30.0, 3.0, 6.0, 1.0]);
    assert!(FoodCard::new("debt", [-1.0; 4]).is_err());
    assert!(Master::new(&master::Rules::default(), 3, &deck).is_err());

    let game = Solo::new(&solo::Rules::default(), &deck)?;
    assert_eq!(game.foods(), 8);
    assert_eq!(game.scale(Nutrient::Fiber).copies(), [8]);
    let scale = game.scale(Nutrient::Protein);
    assert_eq!(scale.values(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    assert_near(scale.floor(), 0.45);
    assert_eq!(digest(0, scale.levels()), 2934079985);
    assert_eq!(digest(0, &<[f32; 2]>::from(scale.moments())), 45669);
    Ok(())
}

#[test]
fn knowledge_is_a_level_or_a_sigma() -> Result<(), Error> {
    assert_eq!(words(Knowledge::LEVELS), "blind novice casual keen expert perfect");
    assert_eq!(Knowledge::default().sigma(), Some(0.5));
    assert_eq!("keen".parse::<Knowledge>()?.sigma(), Some(0.25));
    assert_eq!(Knowledge::new(0.3)?.to_string(), "0.3");
    assert_eq!(Knowledge::BLIND.sigma(), None);
    assert_eq!(Knowledge::PERFECT.sigma(), Some(0.0));
    assert!(Knowledge::new(-1.0).is_err());
    Ok(())
}

#[test]
fn master_shows_the_values_of_other_seats_only() {
    let game = talking();
    let state = game.start(Deal::new(7, 0), &[Knowledge::default(), Knowledge::BLIND]);
    let view = game.view(&state, Seat::new(0));
    assert_eq!(view.phase(), master::Phase::Objective);
    assert_eq!(view.start(), Seat::new(0));
    assert_eq!(view.sigma(Seat::new(0)), Some(0.5));
    assert_eq!(view.sigma(Seat::new(1)), None);
    assert_eq!(words(view.offered()), "most fiber most calorie most carbohydrate");
    assert_eq!(view.piles(), [26, 25]);
    assert_eq!(view.tops().map(|food| state.names().of(food)), ["Edamame", "Cucumber"]);
    assert!(view.round().is_none());
    let unseen: [u8; MAX_FOODS] = view.unseen(Nutrient::Fiber);
    assert_eq!(unseen.iter().sum::<u8>(), 54);

    let own: [Option<Food<'_>>; master::HAND] = view.hand(Seat::new(0));
    let own = own[0].unwrap();
    assert_eq!(state.names().of(own), "Watermelon");
    assert!(!own.is_seen());
    assert_eq!(own.value(Nutrient::Calorie), None);
    assert_eq!(own.seen_levels(), None);
    assert_eq!(digest(0, &own.levels().unwrap()), 92344449);

    let other = view.hand(Seat::new(1))[0].unwrap();
    assert_ne!(other, own);
    assert_eq!(other.value(Nutrient::Calorie), Some(258.0));
    assert_eq!(other.place(Nutrient::Calorie), Some(41));
    assert_eq!(other.level(Nutrient::Calorie), other.seen_levels().map(|levels| levels[0]));
}

#[test]
fn master_keeps_its_rounds() -> Result<(), Error> {
    let game = talking();
    let mut state = game.start(Deal::new(7, 0), &[]);
    game.play(&mut state, Move::new(1))?;
    assert_eq!(game.move_name(&state, master::SILENT).as_deref(), Some("silent"));
    game.play(&mut state, master::SILENT)?;
    finish(&game, &mut state);
    assert_eq!(scores(&game, &state), [2, 3, 1]);

    let view = game.view(&state, Seat::new(0));
    let name = |food: Option<Food<'_>>| food.map(|food| state.names().of(food).to_owned());
    assert_eq!(view.phase(), master::Phase::Over);
    assert_eq!(words(view.rounds().filter_map(|round| round.winner())), "1 2 0 0 1 1");
    let round = view.rounds().next().unwrap();
    assert_eq!(round.start(), Seat::new(0));
    assert_eq!(round.offered().nth(1), Some(round.objective()));
    assert_eq!(round.claim(Seat::new(0)), None);
    assert_eq!(name(round.claim(Seat::new(1))).as_deref(), None);
    assert_eq!(name(round.play(Seat::new(2))).as_deref(), Some("Green Peas"));
    assert_eq!(name(round.draw(Seat::new(2))).as_deref(), Some("Edamame"));
    assert!(round.hand(Seat::new(2)).contains(&round.play(Seat::new(2))));
    Ok(())
}

#[test]
fn master_takes_house_rules() -> Result<(), Error> {
    let mut rules = master::Rules::default();
    rules.win_at = 4;
    rules.tie = Tie::Nobody;
    rules.objectives = Objective::all().filter(|objective| objective.aim != Aim::Least).collect();
    let game = Master::new(&rules, 2, &own_deck(9)?)?;
    assert_eq!(game.rules(), &rules);
    assert_eq!(game.foods(), 9);
    assert_eq!(game.scale(Nutrient::Fiber).values(), [1.0]);
    assert_eq!(game.objectives().last(), Some(&Objective { aim: Aim::Most, nutrient: Nutrient::Fiber }));
    assert_eq!(game.objectives()[0], "most calorie".parse()?);
    let mut state = game.start(Deal::new(7, 0), &[]);
    finish(&game, &mut state);
    assert_eq!(scores(&game, &state), [3, 0]);
    Ok(())
}

#[test]
fn solo_is_won_with_perfect_knowledge() -> Result<(), Error> {
    let game = Solo::new(&solo::Rules::default(), &own_deck(12)?)?;
    let mut state = game.start(Deal::new(7, 0), &[Knowledge::PERFECT]);
    let seat = Seat::new(0);
    let level = |food: Food<'_>| food.level(Nutrient::Protein).unwrap();
    assert_eq!(game.view(&state, seat).phase(), solo::Phase::Nutrient);
    game.play(&mut state, Move::new(Nutrient::Protein as usize))?;
    while game.turn(&state).is_some() {
        let view = game.view(&state, seat);
        let hand: [Option<Food<'_>>; solo::HAND] = view.hand();
        let step = match view.chosen() {
            None => hand.iter().position(Option::is_some).unwrap(),
            Some(slot) => view.row().filter(|&food| level(food) < level(hand[slot].unwrap())).count(),
        };
        game.play(&mut state, Move::new(step))?;
    }
    let view = game.view(&state, seat);
    assert_eq!(view.score(seat), 12);
    assert_eq!(view.nutrient(), Some(Nutrient::Protein));
    assert_eq!(view.sigma(), Some(0.0));
    assert_eq!(view.pile(), 0);
    assert_eq!(view.unseen(Nutrient::Protein), [0; MAX_FOODS]);
    assert_eq!(state.names().of(view.starting_food()), "food 11");
    assert_eq!(words(view.moves().map(|(_, gap)| gap)), "0 1 1 0 0 4 2 8 0 4 2");
    Ok(())
}

#[test]
fn solo_takes_house_rules() -> Result<(), Error> {
    let mut rules = solo::Rules::default();
    rules.count_start = false;
    rules.placement = Placement::Ends;
    rules.allow_equal = false;
    rules.nutrient = NutrientRule::Fiber;
    assert_eq!(rules.nutrient.fixed(), Some(Nutrient::Fiber));
    let game = Solo::new(&rules, &Deck::default())?;
    assert_eq!(game.rules(), &rules);
    let score = |deal| {
        let mut state = game.start(Deal::new(7, deal), &[]);
        finish(&game, &mut state);
        game.score(&state, Seat::new(0))
    };
    assert_eq!(words((0..12).map(score)), "0 1 0 2 0 0 0 0 1 2 1 0");
    Ok(())
}

#[test]
fn scores_earn_titles() {
    use Achievement::{Expert, Lover, Master, Newbie, Nothing, Ultimate};
    assert_eq!([1, 2, 6, 11, 16, 21].map(Achievement::of), [Nothing, Newbie, Lover, Expert, Master, Ultimate]);
    assert_eq!([0, 5, 10, 15, 20, 60].map(Achievement::of), Achievement::ALL);
    assert_eq!(Ultimate.to_string(), "Ultimate Salad Master");
}

/// The observation of the seat to move is the same in a world as in the true state.
fn assert_worlds_agree<G: Encoded>(game: &G) {
    let mut state = game.start(Deal::new(7, 0), &[]);
    advance(game, &mut state, 2);
    let seat = game.turn(&state).unwrap();
    let observe = |state: &G::State| {
        let mut row = vec![0.0; game.observation_size()];
        G::encode(game.view(state, seat), &mut row);
        row
    };
    let mut rng = Rng::new(1);
    let mut worlds = game.view(&state, seat).worlds(&mut rng).unwrap();
    let mut world = worlds.draw(&mut rng).clone();
    assert_eq!(observe(&world), observe(&state));
    finish(game, &mut world);
    assert_eq!(game.turn(&world), None);
}

#[test]
fn worlds_agree_with_the_view_and_can_be_played_on() {
    assert_worlds_agree(&talking());
    assert_worlds_agree(&Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
}

#[test]
fn the_encodings_mean_what_they_did() {
    let game = talking();
    assert_eq!(game.observation_size(), 147);
    assert_eq!(encoded_game(&game, game.start(Deal::new(7, 0), &[])), 2410969049);
    let game = Solo::new(&solo::Rules::default(), &Deck::default()).unwrap();
    assert_eq!(game.observation_size(), 642);
    assert_eq!(encoded_game(&game, game.start(Deal::new(7, 0), &[])), 2490964874);
}
