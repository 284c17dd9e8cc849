//! Holds both food games equal to plain models of their rules, made of names and numbers.

use std::collections::BTreeSet;

use salad_engine::food::{Deck, Food, FoodCard, Knowledge, Nutrient};
use salad_engine::master::{self, Aim, Master, Objective, Tie};
use salad_engine::solo::{self, NutrientRule, Placement, Solo};
use salad_engine::{Deal, Game, Move, Rng, Seat, Worlds};

/// Few distinct values, so that ties decide many rounds.
fn tied_deck(foods: usize) -> Deck {
    let mut rng = Rng::new(4);
    Deck::new(
        (0..foods)
            .map(|food| FoodCard::new(&format!("food {food}"), [(); 4].map(|()| rng.below(5) as f64)).unwrap())
            .collect(),
    )
    .unwrap()
}

fn value(deck: &Deck, name: &str, nutrient: Nutrient) -> f64 {
    deck.foods().iter().find(|food| food.name == name).unwrap().value(nutrient)
}

/// Makes a random move, which must be one of `names`.
fn choose<G: Game>(game: &G, state: &mut G::State, seat: usize, names: &[String], rng: &mut Rng) -> String {
    assert_eq!(game.turn(state), Some(Seat::new(seat)));
    let offered: Vec<(String, Move)> =
        game.legal(state).iter().map(|step| (game.move_name(state, step).unwrap(), step)).collect();
    assert_eq!(offered.iter().map(|(name, _)| name).collect::<BTreeSet<_>>(), names.iter().collect());
    let (name, step) = offered[rng.below(offered.len())].clone();
    game.play(state, step).unwrap();
    name
}

fn winner(values: &[f64], objective: Objective, tie: Tie) -> Option<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    if tie == Tie::Latest {
        order.reverse();
    }
    order.sort_by(|&a, &b| {
        if objective.aim == Aim::Least { values[a].total_cmp(&values[b]) } else { values[b].total_cmp(&values[a]) }
    });
    let winner = order[usize::from(objective.aim == Aim::Second)];
    (tie != Tie::Nobody || values.iter().filter(|&&value| value == values[winner]).count() == 1).then_some(winner)
}

fn follow_master(rules: &master::Rules, players: usize, deck: &Deck, deal: u64) {
    let game = Master::new(rules, players, deck).unwrap();
    let mut state = game.start(Deal::new(2, deal), &[]);
    let mut rng = Rng::new(deal);
    let names = state.names();
    let name = |food: Food<'_>| names.of(food).to_owned();
    let held = |state: &master::State, seat| {
        game.view(state, Seat::new(0)).hand(Seat::new(seat)).into_iter().flatten().map(name).collect()
    };
    let mut hands: Vec<Vec<String>> = (0..players).map(|seat| held(&state, seat)).collect();
    let others =
        |seat| hands.iter().enumerate().filter(move |(other, _)| *other != seat).flat_map(|(_, hand)| hand.clone());
    let mut seen: Vec<BTreeSet<String>> = (0..players).map(|seat| others(seat).collect()).collect();
    let split = |cards: usize| [cards.div_ceil(2), cards / 2];
    let mut piles = split(deck.foods().len() - 3 * players);
    let mut discards = 0;
    let mut left: Vec<Objective> =
        rules.objectives.iter().copied().filter(|objective| players > 2 || objective.aim != Aim::Second).collect();
    let mut scores = vec![0; players];

    for start in (0..).map(|round| round % players) {
        let order = |start| (start..start + players).map(|seat| seat % players);
        let offered: Vec<String> =
            game.view(&state, Seat::new(start)).offered().iter().map(Objective::to_string).collect();
        assert_eq!(offered.len(), left.len().min(3));
        let objective: Objective = choose(&game, &mut state, start, &offered, &mut rng).parse().unwrap();
        left.remove(left.iter().position(|&other| other == objective).unwrap());
        for seat in order(start).filter(|_| rules.talk) {
            choose(
                &game,
                &mut state,
                seat,
                &[&hands[(seat + 1) % players][..], &["silent".to_owned()]].concat(),
                &mut rng,
            );
        }
        let mut plays = Vec::new();
        for seat in order(start) {
            let view = game.view(&state, Seat::new(seat));
            let played = Seat::all(players).filter_map(|other| view.round().unwrap().play(other));
            for food in Seat::all(players).flat_map(|other| view.hand(other)).flatten().chain(view.tops()).chain(played)
            {
                let known =
                    seen[seat].contains(names.of(food)).then(|| value(deck, names.of(food), objective.nutrient));
                assert_eq!(food.value(objective.nutrient), known);
            }
            plays.push(choose(&game, &mut state, seat, &hands[seat], &mut rng));
            hands[seat].retain(|food| !plays.contains(food));
        }
        seen.iter_mut().for_each(|seen| seen.extend(plays.clone()));
        discards += players;
        let values: Vec<f64> = plays.iter().map(|food| value(deck, food, objective.nutrient)).collect();
        winner(&values, objective, rules.tie).into_iter().for_each(|place| scores[(start + place) % players] += 1);
        assert_eq!(Seat::all(players).map(|seat| game.score(&state, seat)).collect::<Vec<_>>(), scores);
        if scores.contains(&(rules.win_at as i32)) || left.is_empty() {
            return assert_eq!(game.turn(&state), None);
        }

        for seat in order(start + 1) {
            let view = game.view(&state, Seat::new(seat));
            assert_eq!(view.piles(), piles);
            let tops = view.tops().map(name);
            let pile: usize =
                choose(&game, &mut state, seat, &["0".to_owned(), "1".to_owned()], &mut rng).parse().unwrap();
            hands[seat].push(tops[pile].clone());
            (0..players).filter(|&other| other != seat).for_each(|other| seen[other].extend([tops[pile].clone()]));
            piles[pile] -= 1;
            let now = game.view(&state, Seat::new(seat)).tops().map(name);
            let other = piles[1 - pile];
            match (piles[pile], other) {
                (0, 1) => piles = split(1 + std::mem::take(&mut discards)),
                (0, _) => {
                    piles = split(other);
                    assert_eq!(now[0], tops[1 - pile], "the upper half becomes the first pile");
                }
                _ => assert_eq!(now[1 - pile], tops[1 - pile]),
            }
        }
    }
}

#[test]
fn master_matches_the_model() {
    for players in 2..=5 {
        for (deal, &tie) in (0..90).zip(Tie::ALL.iter().cycle()) {
            let mut rules = master::Rules::default();
            rules.tie = tie;
            rules.talk = deal % 2 == 0;
            rules.win_at = [3, 3, 1, 12, 5][deal as usize % 5];
            let deck = [Deck::default(), tied_deck(3 * players + 2), tied_deck(25), tied_deck(128)];
            follow_master(&rules, players, &deck[deal as usize / 7 % 4], deal);
        }
    }
}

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
        let hand: Vec<Food<'_>> = game.view(&state, player).hand().into_iter().flatten().collect();
        assert!(
            hand.len() == (deck.foods().len() - row.len()).min(5)
                && hand.iter().all(|food| food.value(nutrient).is_none())
        );
        let hand: Vec<String> = hand.into_iter().map(|food| names.of(food).to_owned()).collect();
        let food = value(deck, &choose(&game, &mut state, 0, &hand, &mut rng), nutrient);
        let gaps: Vec<usize> =
            (0..=row.len()).filter(|&gap| rules.placement == Placement::Anywhere || gap % row.len() == 0).collect();
        assert_eq!(game.legal(&state).iter().map(Move::index).collect::<Vec<_>>(), gaps);
        // Mostly the right gap, so that long rows are tested too.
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
    row.len()
}

#[test]
fn solo_matches_the_model() {
    let decks = [Deck::default(), tied_deck(6), tied_deck(128)];
    let longest = (0..2400).map(|deal| {
        let mut rules = solo::Rules::default();
        rules.count_start = deal % 2 == 0;
        rules.allow_equal = deal / 2 % 2 == 0;
        rules.placement = Placement::ALL[deal / 4 % 2];
        rules.nutrient = NutrientRule::ALL[deal % 5];
        follow_solo(&rules, &decks[deal % 3], deal as u64)
    });
    assert_eq!(longest.max(), Some(128));
}

#[test]
fn guesses_follow_the_knowledge_model() {
    let deck = Deck::default();
    let game = Master::new(&master::Rules::default(), 3, &deck).unwrap();
    let knowledge = [Knowledge::new(0.3).unwrap(), Knowledge::default(), Knowledge::BLIND];
    // A tenth of each nutrient's median, worked out apart from the engine.
    let floors = [7.35, 0.249, 1.2515, 0.25];
    let mut errors: Vec<[f64; 8]> = Vec::new();
    for deal in 0..20_000 {
        let state = game.start(Deal::new(6, deal), &knowledge);
        let top = |seat| game.view(&state, Seat::new(seat)).tops()[0];
        assert_eq!(top(2).levels(), None);
        errors.push(std::array::from_fn(|index| {
            let seat = index / 4;
            let n = index % 4;
            let truth = (value(&deck, state.names().of(top(seat)), Nutrient::ALL[n]) + floors[n]).ln();
            (f64::from(top(seat).levels().unwrap()[n]) - truth) / knowledge[seat].sigma().unwrap()
        }));
    }
    let mean = |of: &dyn Fn(&[f64; 8]) -> f64| errors.iter().map(of).sum::<f64>() / errors.len() as f64;
    for a in 0..8 {
        assert!(mean(&|e| e[a]).abs() < 0.03 && (mean(&|e| e[a].powi(4)) - 3.0).abs() < 0.3);
        for b in 0..8 {
            assert!((mean(&|e| e[a] * e[b]) - f64::from(a == b)).abs() < 0.04, "{a} with {b}");
        }
    }
}

#[test]
fn the_order_of_a_decks_rows_changes_nothing() {
    let reversed = Deck::new(Deck::default().foods().iter().rev().cloned().collect()).unwrap();
    let [first, second] = [Deck::default(), reversed].map(|deck| {
        let game = Master::new(&master::Rules::default(), 4, &deck).unwrap();
        let mut state = game.start(Deal::new(1, 0), &[]);
        game.finish_at_random(&mut state);
        format!("{:?}", game.view(&state, Seat::new(1)))
    });
    assert_eq!(first, second);
}

#[test]
fn no_way_leads_from_a_view_to_the_names() {
    let game = Master::new(&master::Rules::default(), 4, &Deck::default()).unwrap();
    let me = Seat::new(0);
    let mut rng = Rng::new(1);
    let right = (0..600).filter(|&deal| {
        let state = game.start(Deal::new(1, deal), &[]);
        let view = game.view(&state, me);
        let doors =
            [view.worlds(&mut rng).unwrap().draw(&mut rng).names(), view.game().start(Deal::default(), &[]).names()];
        let food = view.hand(me)[0].unwrap();
        doors.iter().any(|door| door.of(food) == state.names().of(food))
    });
    assert!(right.count() < 50, "two blind guesses among 60 foods are right about 20 times in 600");
    assert!(!format!("{game:?}").contains("Kale"));
}
