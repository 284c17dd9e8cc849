//! Plays random games of `solo` beside a slow, plain model of the rules, and checks that the two agree at every move.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use salad_engine::food::{Deck, Food, Nutrient};
use salad_engine::solo::{self, Achievement, NutrientRule, Placement, Solo};
use salad_engine::{Deal, Game, Move, Rng, Seat};

use crate::check_every_key;
use crate::food::{choose, tied_deck, value};

/// Plays one game, and returns the length of its row.
fn follow_solo(rules: &solo::Rules, deck: &Deck, deal: u64) -> usize {
    let game = Solo::new(rules, deck).unwrap();
    let mut state = game.start(Deal::new(3, deal), &[]);
    let mut rng = Rng::new(deal);
    let player = Seat::new(0);
    let names = state.names();
    let nutrients: Vec<String> = Nutrient::ALL.iter().map(Nutrient::to_string).collect();
    let nutrient =
        rules.nutrient.fixed().unwrap_or_else(|| choose(&game, &mut state, 0, &nutrients, &mut rng).parse().unwrap());
    let mut row = vec![value(deck, names.of(game.view(&state, player).starting_food()), nutrient)];
    let ascends =
        |row: &[f64]| row.windows(2).all(|pair| pair[0] < pair[1] || (rules.allow_equal && pair[0] == pair[1]));

    while row.len() < deck.foods().len() {
        let hand: Vec<Food<'_>> = game.view(&state, player).slots().flatten().collect();
        assert!(
            hand.len() == (deck.foods().len() - row.len()).min(rules.hand_size)
                && hand.iter().all(|food| food.value(nutrient).is_none())
        );
        let hand: Vec<String> = hand.into_iter().map(|food| names.of(food).to_owned()).collect();
        let food = value(deck, &choose(&game, &mut state, 0, &hand, &mut rng), nutrient);
        let gaps: Vec<usize> =
            (0..=row.len()).filter(|&gap| rules.placement == Placement::Anywhere || gap % row.len() == 0).collect();
        assert_eq!(game.legal(&state).iter().map(Move::index).collect::<Vec<_>>(), gaps);
        // The gap is usually the right one, so that long rows are tested too.
        let right = row.partition_point(|&other| other < food);
        let gap = if gaps.contains(&right) && rng.below(40) > 0 { right } else { gaps[rng.below(gaps.len())] };
        game.play(&mut state, Move::new(gap)).unwrap();
        row.insert(gap, food);
        if !ascends(&row) {
            row.remove(gap);
            break;
        }
    }
    assert_eq!(
        (game.turn(&state), game.score(&state, player)),
        (None, row.len() as i32 - i32::from(!rules.count_start))
    );
    let score = game.score(&state, player);
    let reached = rules.titles.iter().filter(|&&from| score >= from).count();
    assert_eq!(game.achievement(score), Achievement::ALL[reached]);
    row.len()
}

prop_compose! {
    fn any_rules()(
        count_start: bool,
        placement in select(Placement::ALL),
        allow_equal: bool,
        nutrient in select(NutrientRule::ALL),
        hand_size in 1_usize..=8,
        titles in prop::collection::btree_set(1..30, 5),
    ) -> solo::Rules {
        let mut rules = solo::Rules::default();
        rules.count_start = count_start;
        rules.placement = placement;
        rules.allow_equal = allow_equal;
        rules.nutrient = nutrient;
        rules.hand_size = hand_size;
        rules.titles = titles.into_iter().collect();
        rules
    }
}

#[test]
fn every_rule_key_matches_the_model() {
    let decks = [Deck::default(), tied_deck(9), tied_deck(128)];
    let longest = Cell::new(0);
    check_every_key(2400, any_rules(), (0_usize..3, any::<u64>()), |rules, (deck, deal)| {
        longest.set(longest.get().max(follow_solo(rules, &decks[deck], deal)));
    });
    assert_eq!(longest.get(), 128);
}
