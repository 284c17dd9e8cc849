//! Plays random games of `master` beside a slow, plain model of the rules, and checks that the two agree at every move.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use salad_engine::food::{Deck, Food};
use salad_engine::master::{self, Aim, Master, NextStart, Objective, Tie};
use salad_engine::{Deal, Game, Rng, Seat};

use crate::check_every_key;
use crate::food::{choose, tied_deck, value};

/// The index of the value that takes the objective, among values in the order of play.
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
        game.view(state, Seat::new(0)).slots(Seat::new(seat)).flatten().map(name).collect()
    };
    let mut hands: Vec<Vec<String>> = (0..players).map(|seat| held(&state, seat)).collect();
    let sizes: Vec<usize> = (0..players).map(|seat| rules.hand_size[seat % rules.hand_size.len()]).collect();
    assert_eq!(hands.iter().map(Vec::len).collect::<Vec<_>>(), sizes);
    let others =
        |seat| hands.iter().enumerate().filter(move |(other, _)| *other != seat).flat_map(|(_, hand)| hand.clone());
    let mut seen: Vec<BTreeSet<String>> = (0..players).map(|seat| others(seat).collect()).collect();
    let split = |cards: usize| [cards.div_ceil(2), cards / 2];
    let mut piles = split(deck.foods().len() - sizes.iter().sum::<usize>());
    let mut discards = 0;
    let mut left: Vec<Objective> =
        rules.objectives.iter().copied().filter(|objective| players > 2 || objective.aim != Aim::Second).collect();
    let mut to_play = rules.objectives_used.unwrap_or(left.len());
    let mut scores: Vec<i32> =
        (0..players).map(|seat| rules.head_start.get(seat).map_or(0, |&ahead| ahead as i32)).collect();

    let mut start = 0;
    loop {
        let order = |start| (start..start + players).map(|seat| seat % players);
        let offered: Vec<String> =
            game.view(&state, Seat::new(start)).offered().iter().map(Objective::to_string).collect();
        assert_eq!(offered.len(), to_play.min(rules.offered));
        to_play -= 1;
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
        let mut plays: Vec<String> = Vec::new();
        let before = hands.clone();
        for seat in order(start) {
            let view = game.view(&state, Seat::new(seat));
            let played = Seat::all(players).filter_map(|other| view.round().unwrap().play(other));
            let shown: BTreeSet<String> = played.clone().map(name).collect();
            assert_eq!(shown, plays.iter().filter(|_| !rules.simultaneous).cloned().collect());
            for other in 0..players {
                let held: BTreeSet<String> = view.slots(Seat::new(other)).flatten().map(name).collect();
                assert_eq!(held, if rules.simultaneous { &before } else { &hands }[other].iter().cloned().collect());
            }
            for food in
                Seat::all(players).flat_map(|other| view.slots(other)).flatten().chain(view.tops()).chain(played)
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
        let taker = winner(&values, objective, rules.tie).map(|place| (start + place) % players);
        taker.into_iter().for_each(|seat| scores[seat] += 1);
        assert_eq!(Seat::all(players).map(|seat| game.score(&state, seat)).collect::<Vec<_>>(), scores);
        if scores.contains(&(rules.win_at as i32)) || to_play == 0 {
            return assert_eq!(game.turn(&state), None);
        }

        let fewest = *scores.iter().min().unwrap();
        start = match (rules.next_start, taker) {
            (NextStart::Winner, Some(seat)) => seat,
            (NextStart::Trailing, _) => order(start + 1).find(|&seat| scores[seat] == fewest).unwrap(),
            _ => (start + 1) % players,
        };
        for seat in order(start) {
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

prop_compose! {
    fn any_rules()(
        win_at in prop_oneof![1_usize..=5, Just(12)],
        tie in select(Tie::ALL),
        talk: bool,
        objectives in prop::option::of(prop::collection::vec(select(Objective::all().collect::<Vec<_>>()), 0..20)),
        hand_size in prop_oneof![Just(vec![3]), prop::collection::vec(1_usize..=5, 1), prop::collection::vec(1_usize..=5, 5)],
        offered in 1_usize..=6,
        objectives_used in prop::option::of(1_usize..=12),
        next_start in select(NextStart::ALL),
        simultaneous: bool,
        head_start in prop::option::of(prop::collection::vec(0_usize..3, 5)),
    ) -> master::Rules {
        let mut rules = master::Rules::default();
        rules.win_at = win_at;
        rules.tie = tie;
        rules.talk = talk;
        rules.hand_size = hand_size;
        rules.offered = offered;
        rules.objectives_used = objectives_used;
        rules.next_start = next_start;
        rules.simultaneous = simultaneous;
        rules.head_start = head_start.into_iter().flatten().map(|ahead| ahead % win_at).collect();
        if let Some(objectives) = objectives {
            // Two players need at least one objective that is not a "second".
            rules.objectives.truncate(1);
            rules.objectives.extend(objectives);
        }
        rules
    }
}

#[test]
fn every_rule_key_matches_the_model() {
    check_every_key(400, any_rules(), (2_usize..=5, 0_usize..4, any::<u64>()), |rules, (players, deck, deal)| {
        let mut rules = rules.clone();
        rules.hand_size.truncate(players);
        rules.head_start.truncate(players);
        let in_play = rules.objectives.iter().filter(|objective| players > 2 || objective.aim != Aim::Second).count();
        rules.objectives_used = rules.objectives_used.map(|used| used.min(in_play));
        let dealt: usize = rules.hand_size.iter().cycle().take(players).sum();
        let decks = [Deck::default(), tied_deck(dealt + 2), tied_deck(30), tied_deck(128)];
        follow_master(&rules, players, &decks[deck], deal);
    });
}
