//! Compares the frequencies of sampled worlds with an enumeration of small endings.

use std::collections::BTreeMap;
use std::fmt::Debug;

use salad_engine::food::{Deck, FoodCard, Knowledge, Nutrient};
use salad_engine::master::{self, Master};
use salad_engine::solo::{self, NutrientRule, Solo};
use salad_engine::tricks::{self, Card, MustTrump, Phase, Rank, Suit, Tricks};
use salad_engine::{Deal, Game, Move, Rng, Seat, View, Worlds};

const DRAWS: usize = 6000;

/// Fails on any outcome that cannot happen, and on frequencies that chance cannot explain.
fn assert_frequencies<K: Ord + Debug>(weights: &BTreeMap<K, f64>, mut draw: impl FnMut() -> K) {
    let mut counts = BTreeMap::new();
    for _ in 0..DRAWS {
        let outcome = draw();
        assert!(weights.get(&outcome).is_some_and(|&weight| weight > 0.0), "{outcome:?} contradicts the view");
        *counts.entry(outcome).or_insert(0.0) += 1.0;
    }
    let total: f64 = weights.values().sum();
    for (outcome, weight) in weights {
        let expected = DRAWS as f64 * weight / total;
        let found = counts.get(outcome).copied().unwrap_or(0.0);
        assert!((found - expected).abs() < 5.5 * expected.sqrt() + 4.0, "{outcome:?}: {found}, not {expected:.0}");
    }
}

/// Whether a seat could have made its moves while holding `hand` now, judged from the plays alone.
fn could_hold(view: View<'_, Tricks>, seat: Seat, hand: &[Card]) -> bool {
    let plays = view.plays();
    let held_at = |time: usize| {
        plays[time..].iter().filter(|play| play.seat == seat).map(|play| play.card).chain(hand.iter().copied())
    };
    let copies = |card: Card| held_at(0).filter(|&held| held == card).count();
    let keeps_slough = seat != view.this_hand().slough_to(view.seat())
        || view.sloughed().iter().all(|card| copies(card) >= view.sloughed().copies(card));
    let follows = view.phase() != Phase::Trick
        || plays.iter().enumerate().filter(|(_, play)| play.seat == seat).all(|(time, play)| {
            let led = plays[time - time % view.players()].card.suit();
            play.card.suit() == led || held_at(time).all(|card| card.suit() != led)
        });
    let passes = view.passes().filter(|pass| pass.0 == seat).all(|(_, time)| {
        let lying =
            |card: Card, rank| plays[..time].iter().filter(|play| play.card == Card::new(card.suit(), rank)).count();
        let inner = |card: Card| {
            Rank::ALL[if card.rank() > Rank::Eight { card.rank() as usize - 1 } else { card.rank() as usize + 1 }]
        };
        held_at(time).all(|card| card.rank() != Rank::Eight && lying(card, card.rank()) >= lying(card, inner(card)))
    });
    let rules = view.game().rules();
    let costs = |card: Card| view.this_hand().card_points(card) > 0;
    let obeys = plays.iter().enumerate().filter(|(_, play)| play.seat == seat).all(|(time, play)| {
        let barred = |card: Card| Some(card.suit()) == rules.unbroken;
        let broken = plays[..time].iter().any(|play| barred(play.card));
        let led = plays[time - time % view.players()].card.suit();
        let preferred =
            |card: &Card| if time % view.players() == 0 { broken || !barred(*card) } else { card.suit() == led };
        let mut open: Vec<Card> = held_at(time).filter(preferred).collect();
        let trick = &plays[time - time % view.players()..time];
        let is_trump = |card: &Card| Some(card.suit()) == view.this_hand().trumps();
        let overtrumps = |card: &Card| trick.iter().all(|play| !is_trump(&play.card) || play.card < *card);
        let is_forced = |card: &Card| is_trump(card) && (rules.must_trump == MustTrump::Void || overtrumps(card));
        if !trick.is_empty() && rules.must_trump != MustTrump::No {
            let choices = if open.is_empty() { held_at(time).collect() } else { open.clone() };
            let forced: Vec<Card> = choices.into_iter().filter(is_forced).collect();
            open = if forced.is_empty() { open } else { forced };
        }
        for entry in view.this_hand().must_discard() {
            if open.is_empty() && !trick.is_empty() {
                open.extend(held_at(time).filter(|&card| entry.contains(card)));
            }
        }
        if open.is_empty() {
            open.extend(held_at(time));
        }
        let is_unsafe = rules.safe_first_trick && time < view.players() && costs(play.card);
        view.phase() != Phase::Trick || (open.contains(&play.card) && (!is_unsafe || open.into_iter().all(costs)))
    });
    keeps_slough && follows && passes && obeys
}

/// Every way to hand out the physical cards. Twins that the viewer passed on are one known card and one unknown.
fn enumerate(view: View<'_, Tricks>) -> BTreeMap<Vec<Vec<Card>>, f64> {
    fn deal(
        view: View<'_, Tricks>,
        cards: &[Card],
        hands: &mut Vec<Vec<Card>>,
        found: &mut BTreeMap<Vec<Vec<Card>>, f64>,
    ) {
        let others = Seat::all(view.players()).filter(|&seat| seat != view.seat());
        let Some((&card, rest)) = cards.split_first() else {
            if others.clone().all(|seat| could_hold(view, seat, &hands[seat.index()])) {
                let mut hands = hands.clone();
                hands.iter_mut().for_each(|hand| hand.sort());
                *found.entry(hands).or_default() += 1.0;
            }
            return;
        };
        for seat in others {
            if hands[seat.index()].len() < view.count(seat) {
                hands[seat.index()].push(card);
                deal(view, rest, hands, found);
                hands[seat.index()].pop();
            }
        }
    }
    let receiver = view.this_hand().slough_to(view.seat());
    let mut cards: Vec<Card> = view.elsewhere().iter().collect();
    let mut known: Vec<Card> = view.sloughed().iter().collect();
    let take =
        |cards: &mut Vec<Card>, card| cards.iter().position(|&other| other == card).map(|index| cards.remove(index));
    view.plays().iter().filter(|play| play.seat == receiver).for_each(|play| _ = take(&mut known, play.card));
    known.iter().for_each(|&card| _ = take(&mut cards, card));
    let mut hands = vec![Vec::new(); view.players()];
    let mut found = BTreeMap::new();
    hands[receiver.index()] = known;
    deal(view, &cards, &mut hands, &mut found);
    found
}

/// Twelve cards, of which most cost points or may not be led, so that seats often show what they hold.
fn rules_of_leading() -> tricks::Rules {
    let mut rules = tricks::Rules::default();
    let kept = |card: &Card| card.rank() >= if card.suit() == Suit::Hearts { Rank::Nine } else { Rank::King };
    rules.removed.insert(tricks::Players(3), tricks::Cards::DECK.iter().filter(|card| !kept(card)).collect());
    rules.hands.pop();
    rules.slough = 1;
    rules.slough_to = vec![tricks::Direction::Right];
    rules.safe_first_trick = true;
    rules.unbroken = Some(Suit::Hearts);
    rules.broken_by = tricks::BrokenBy::Suit;
    rules
}

#[test]
fn tricks_worlds_are_uniform_over_the_deals_that_fit() {
    let mut rng = Rng::new(8);
    for (players, hand, unseen) in [
        (4, "all", 8),
        (4, "solitaire", 7),
        (5, "all", 6),
        (6, "solitaire", 6),
        (8, "all", 6),
        (8, "solitaire", 6),
        (3, "all", 6),
        (3, "all", 5),
        (3, "no_hearts", 6),
        (4, "no_hearts", 8),
    ] {
        let mut rules = if players == 3 { rules_of_leading() } else { tricks::Rules::default() };
        // The two smallest tables also have trumps and forced cards, in a hand of their own.
        if hand == "no_hearts" {
            rules.trumps = Some(Suit::Spades.into());
            rules.must_trump = if players == 3 { MustTrump::Void } else { MustTrump::Over };
            rules.must_discard = ["KH", "aces", "hearts"].map(|entry| entry.parse().unwrap()).to_vec();
        }
        let game = Tricks::new(&rules, players).unwrap().only_hands(&[hand]).unwrap();
        let mut open = 0;
        for deal in 0..25 {
            let mut state = game.start(Deal::new(8, deal), &[]);
            let view = loop {
                if game.view(&state, game.turn(&state).unwrap()).elsewhere().len() <= unseen {
                    break game.view(&state, game.turn(&state).unwrap());
                }
                let step = game.legal(&state).choose(&mut rng).unwrap();
                game.play(&mut state, step).unwrap();
            };
            let deals = enumerate(view);
            open += usize::from(deals.len() > 2);
            let hands = |world: &tricks::State| -> Vec<Vec<Card>> {
                Seat::all(players)
                    .map(|seat| world.held(seat).iter().filter(|_| seat != view.seat()).collect())
                    .collect()
            };
            // A long run of one sampler, and the first world of many.
            let mut worlds = view.worlds(&mut rng).unwrap();
            assert_frequencies(&deals, || hands(worlds.draw(&mut rng)));
            if deal < 4 {
                assert_frequencies(&deals, || hands(view.worlds(&mut rng).unwrap().draw(&mut rng)));
            }
        }
        assert!(open >= 10, "most endings must leave something to sample");
    }
}

#[test]
fn a_fresh_deal_puts_each_hidden_card_in_each_hand_alike() {
    let game = Tricks::new(&tricks::Rules::default(), 4).unwrap();
    let state = game.start(Deal::new(1, 0), &[]);
    let mut rng = Rng::new(1);
    let view = game.view(&state, Seat::new(0));
    let mut worlds = view.worlds(&mut rng).unwrap();
    for card in view.elsewhere().iter() {
        let holder = |world: &tricks::State| Seat::all(4).position(|seat| world.held(seat).copies(card) == 1);
        assert_frequencies(&(1..4).map(|seat| (Some(seat), 1.0)).collect(), || holder(worlds.draw(&mut rng)));
    }
}

fn small_deck(calories: &[f64]) -> Deck {
    let card = |(food, &calorie): (usize, &f64)| {
        FoodCard::new(&format!("food {food}"), [calorie, food as f64, 1.0, 0.0]).unwrap()
    };
    Deck::new(calories.iter().enumerate().map(card).collect()).unwrap()
}

/// By Bayes's rule: the weight of each way to give different unseen values to the guessed foods.
fn posterior(guesses: &[Option<f32>], unseen: &[f64], floor: f64, sigma: f64) -> BTreeMap<Vec<u64>, f64> {
    let Some((guess, others)) = guesses.split_first() else { return [(Vec::new(), 1.0)].into() };
    let mut weights = BTreeMap::new();
    for (index, value) in unseen.iter().enumerate() {
        let likelihood = guess
            .map_or(1.0, |guess| (-((f64::from(guess) - (value + floor).ln()) / sigma.max(1e-4)).powi(2) / 2.0).exp());
        for (values, weight) in posterior(others, &[&unseen[..index], &unseen[index + 1..]].concat(), floor, sigma) {
            *weights.entry([vec![*value as u64], values].concat()).or_default() += likelihood * weight;
        }
    }
    weights
}

const CALORIES: [f64; 9] = [0.0, 10.0, 10.0, 14.0, 20.0, 30.0, 30.0, 45.0, 90.0];

#[test]
fn master_worlds_weigh_the_seats_own_guesses() {
    let game = Master::new(&master::Rules::default(), 2, &small_deck(&CALORIES)).unwrap();
    let me = Seat::new(0);
    let other = Seat::new(1);
    let mut rng = Rng::new(2);
    for (deal, &knowledge) in Knowledge::LEVELS.iter().enumerate() {
        let state = game.start(Deal::new(2, deal as u64), &[knowledge]);
        let view = game.view(&state, me);
        let mut unseen = CALORIES.to_vec();
        for food in view.slots(other).flatten() {
            unseen.remove(unseen.iter().position(|&value| Some(value) == food.value(Nutrient::Calorie)).unwrap());
        }
        let guesses: Vec<_> =
            view.slots(me).flatten().chain(view.tops()).map(|food| food.level(Nutrient::Calorie)).collect();
        let mut weights = BTreeMap::new();
        for (values, weight) in posterior(&guesses, &unseen, 2.5, knowledge.sigma().unwrap_or(1.0)) {
            *weights.entry(values[..3].to_vec()).or_default() += weight;
        }
        let mut worlds = view.worlds(&mut rng).unwrap();
        // The other seat sees what a world has dealt to this one.
        assert_frequencies(&weights, || {
            game.view(worlds.draw(&mut rng), other)
                .slots(me)
                .map(|food| food.unwrap().value(Nutrient::Calorie).unwrap() as u64)
                .collect::<Vec<_>>()
        });
        let [first, second] =
            [(); 2].map(|()| game.view(worlds.draw(&mut rng), other).slots(other).flatten().next().unwrap().levels());
        assert_ne!(first, second, "the other seat's guesses are drawn again");
    }
}

#[test]
fn solo_worlds_weigh_the_whole_hand_together() {
    let mut rules = solo::Rules::default();
    rules.nutrient = NutrientRule::Calorie;
    let game = Solo::new(&rules, &small_deck(&CALORIES)).unwrap();
    let me = Seat::new(0);
    let mut rng = Rng::new(3);
    for (deal, &knowledge) in Knowledge::LEVELS.iter().enumerate() {
        let state = game.start(Deal::new(3, deal as u64), &[knowledge]);
        let view = game.view(&state, me);
        let mut unseen = CALORIES.to_vec();
        unseen.remove(
            unseen.iter().position(|&value| Some(value) == view.starting_food().value(Nutrient::Calorie)).unwrap(),
        );
        let guesses: [_; 5] = std::array::from_fn(|slot| view.slot(slot).unwrap().level(Nutrient::Calorie));
        let mut weights = BTreeMap::new();
        for (values, weight) in posterior(&guesses, &unseen, 2.5, knowledge.sigma().unwrap_or(1.0)) {
            *weights.entry(vec![values[0], values[4]]).or_default() += weight;
        }
        let mut worlds = view.worlds(&mut rng).unwrap();
        let turn_over = |world: &solo::State, slot| {
            let mut world = world.clone();
            [slot, 0].into_iter().for_each(|step| game.play(&mut world, Move::new(step)).unwrap());
            game.view(&world, me).moves().next().unwrap().0.value(Nutrient::Calorie).unwrap() as u64
        };
        assert_frequencies(&weights, || {
            let world = worlds.draw(&mut rng);
            vec![turn_over(world, 0), turn_over(world, 4)]
        });
    }
}
