//! Model files, and the agent that plays them.

use std::sync::Arc;

use salad_agents::internal::{BatchEvaluator, Format, Groups, Network};
use salad_agents::{Agent, Heuristic, Learned, Model, ModelError, Origin, Playable, Sight, Table, Turn, play};
use salad_engine::food::{Deck, FoodCard, Knowledge};
use salad_engine::master::{self, Master};
use salad_engine::solo::{self, Placement, Solo};
use salad_engine::tricks::{self, Tricks};
use salad_engine::{Deal, Game, Rng, Seat};

/// The model of the first release, which is a plain file of format 1.
fn first_model<G: Playable>() -> Result<Model, ModelError> {
    Model::from_bytes(&std::fs::read(format!("{}/models/{}.safetensors", env!("CARGO_MANIFEST_DIR"), G::NAME)).unwrap())
}

/// The small model of an earlier release, which knows only the default rules and reads the group `legal_cards`.
fn earlier_small_model() -> Model {
    Model::from_bytes(include_bytes!("../models/tricks-small-1.safetensors")).unwrap()
}

fn casual() -> Knowledge {
    "casual".parse().unwrap()
}

fn tricks(players: usize) -> Tricks {
    Tricks::new(&tricks::Rules::default(), players).unwrap()
}

fn master(players: usize, deck: &Deck) -> Master {
    let mut rules = master::Rules::default();
    rules.talk = true;
    Master::new(&rules, players, deck).unwrap()
}

/// The positions of some games of random play.
fn decisions<G: Playable>(game: &G, knowledge: Knowledge) -> Vec<G::State> {
    let mut found = Vec::new();
    let mut rng = Rng::new(1);
    for deal in 0.. {
        let mut state = game.start(Deal::new(3, deal), &[knowledge; 8]);
        while game.turn(&state).is_some() {
            found.push(state.clone());
            let step = game.legal(&state).choose(&mut rng).unwrap();
            game.play(&mut state, step).unwrap();
        }
        if found.len() > 400 {
            break;
        }
    }
    found
}

/// Every legal action has a row with a finite score, with the same bits in a batch of any size.
fn assert_scores_are_sound<G: Playable>(game: &G, knowledge: Knowledge) {
    for model in [first_model::<G>(), Model::small::<G>(), Model::large::<G>()] {
        assert_scores_of(&model.unwrap(), game, knowledge);
    }
}

fn assert_scores_of<G: Playable>(model: &Model, game: &G, knowledge: Knowledge) {
    let decisions = decisions(game, knowledge);
    let scores = |size: usize| {
        let mut evaluator = BatchEvaluator::new(game, model);
        let mut scores = Vec::new();
        for batch in decisions.chunks(size) {
            evaluator.clear();
            let views = batch.iter().map(|state| game.view(state, game.turn(state).unwrap()));
            views.clone().for_each(|view| evaluator.read(view));
            let has_row = |view, step| usize::from(evaluator.row_action(view, step)) == G::action(view, step);
            let rows = views.clone().map(|view| view.legal().iter().filter(|&step| has_row(view, step)).collect());
            let rows: Vec<Vec<_>> = rows.collect();
            for ((evaluation, view), expected) in evaluator.evaluate(model).zip(views).zip(rows) {
                let offered = evaluation.actions.iter().flatten().map(|&action| usize::from(action));
                let mut offered: Vec<_> = offered.map(|action| G::move_of(view, action).unwrap()).collect();
                offered.sort();
                assert_eq!(offered, expected);
                let mut features = evaluation.batch.shared.iter().chain(&evaluation.batch.features);
                assert!(features.all(|feature| feature.abs() < 50.0) && game.needs(evaluation.head));
                scores.extend(evaluation.scores.iter().map(|score| score.to_bits()));
            }
        }
        scores
    };
    let alone = scores(1);
    assert!([3, 64].into_iter().all(|size| scores(size) == alone), "{}", G::NAME);
}

#[test]
fn scores_are_sound_in_any_batch_and_under_any_rules() {
    for players in [4, 7, 8] {
        assert_scores_are_sound(&tricks(players), casual());
    }
    let mut wide = master::Rules::default();
    wide.talk = true;
    wide.hand_size = vec![5, 1, 2];
    wide.offered = 6;
    wide.simultaneous = true;
    assert_scores_are_sound(&Master::new(&wide, 3, &Deck::default()).unwrap(), casual());
    for hand_size in [2, 8] {
        let mut rules = solo::Rules::default();
        rules.hand_size = hand_size;
        assert_scores_are_sound(&Solo::new(&rules, &Deck::default()).unwrap(), casual());
    }
    let mut odd = tricks::Rules::default();
    odd.must_follow_suit = false;
    odd.points.values_mut().zip([0, -100_000, 7].into_iter().cycle()).for_each(|(points, value)| *points = value);
    assert_scores_are_sound(&Tricks::new(&odd, 4).unwrap(), casual());

    let alike = (0..17).map(|food| FoodCard::new(&food.to_string(), [0.0, 1.0, f64::from(food % 2), 1e-9]).unwrap());
    let mut ends = solo::Rules::default();
    ends.placement = Placement::Ends;
    ends.allow_equal = false;
    for deck in [Deck::default(), Deck::new(alike.collect()).unwrap()] {
        for knowledge in [Knowledge::BLIND, casual(), Knowledge::PERFECT] {
            [2, 5].into_iter().for_each(|players| assert_scores_are_sound(&master(players, &deck), knowledge));
            for rules in [&solo::Rules::default(), &ends] {
                assert_scores_are_sound(&Solo::new(rules, &deck).unwrap(), knowledge);
            }
        }
    }
}

/// A model of `tricks` with the newest features and random weights, which claims to have met random rules.
fn untrained() -> Model {
    let groups = Groups::newest::<Tricks>();
    let mut origin = Origin::default();
    (origin.groups, origin.players, origin.random_rules) = (groups.names(), (3..=8).collect(), true);
    let mut rng = Rng::new(4);
    let networks = (0..groups.heads()).map(|head| {
        let inputs = groups.inputs(head);
        let length = Network::shapes(inputs, 16).iter().map(|(_, shape)| shape.iter().product::<usize>()).sum();
        (Network { inputs, width: 16, weights: (0..length).map(|_| rng.unit() as f32 - 0.5).collect() }, 1)
    });
    Model::from_bytes(&Model::new::<Tricks>(Format::NEWEST, &origin, networks.collect()).to_bytes()).unwrap()
}

#[test]
fn shortcuts_change_no_move_and_advice_lists_every_move() {
    let model = Arc::new(untrained());
    for game in [tricks(4), tricks(8)].into_iter().chain((0..6).map(Tricks::sample)) {
        assert_scores_of(&model, &game, casual());
        let mut agents = [Learned::new(&game, model.clone()).unwrap()];
        // Two tables have each deal, as they do in a search.
        let start = |table: u64| game.start(Deal::new(2, table / 2), &[]);
        let mut tables: Vec<_> = (0..6).map(|table| Table::new(start(table), &[])).collect();
        play(&game, &mut tables, &mut agents).unwrap();

        let mut evaluator = BatchEvaluator::new(&game, &model);
        let mut state = start(5);
        let mut previous = Vec::new();
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            let settled = evaluator.settled(view);
            evaluator.clear();
            evaluator.read(view);
            let evaluation = evaluator.evaluate(&model).next().unwrap();
            assert_eq!(evaluation.repeats, view.phase() == tricks::Phase::Slough && !view.sloughed().is_empty());
            let features = [&evaluation.batch.shared[..], &evaluation.batch.features].concat();
            assert!(!evaluation.repeats || features == previous);
            previous = features;
            let best = salad_engine::Encoded::move_of(view, evaluation.best().unwrap()).unwrap();

            let mut values = agents[0].move_values(&Turn::new(&game, &state, Sight::View)).unwrap().unwrap();
            values.sort_by_key(|&(step, _)| step);
            assert!(values.iter().map(|&(step, _)| step).eq(view.legal().iter()));
            game.play(&mut state, settled.unwrap_or(best)).unwrap();
        }
        assert!(Seat::all(game.players()).all(|seat| game.score(&state, seat) == game.score(&tables[5].state, seat)));
    }
}

#[test]
fn a_model_of_random_rules_is_refused_only_beyond_them() {
    let model = untrained();
    assert!(model.origin().random_rules && !first_model::<Tricks>().unwrap().origin().random_rules);
    (0..100).chain(1000..1300).for_each(|seed| model.check(&Tricks::sample(seed)).unwrap());
    let short_deck: Vec<_> =
        "23456789".chars().flat_map(|rank| "CDHS".chars().map(move |suit| format!("{rank}{suit}"))).collect();
    for (key, rules) in [
        ("slough", serde_json::json!({"slough": 6})),
        ("moon", serde_json::json!({"moon": {"shooter": 50}})),
        ("places", serde_json::json!({"places": {"4": [0, -10, 10, 5]}, "removed": {"4": []}})),
        ("removed", serde_json::json!({"layout_start": "J", "removed": {"4": short_deck}})),
    ] {
        let game = Tricks::new(&serde_json::from_value(rules).unwrap(), 4).unwrap();
        let refusal = model.check(&game).unwrap_err().to_string();
        assert!(refusal.contains(&format!("(they change {key})")), "{refusal}");
    }
}

#[test]
fn an_older_model_keeps_its_heads_and_is_refused_under_newer_rules() {
    let model = first_model::<Tricks>().unwrap();
    assert_eq!([model.networks().len(), model.groups::<Tricks>().widened::<Tricks>().heads()], [5; 2]);
    let mut rules = tricks::Rules::default();
    rules.order = tricks::Order::Choose;
    let refusal = model.check_playable(&Tricks::new(&rules, 4).unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("cannot show these rules (they set order)"), "{refusal}");
}

#[derive(Clone, Copy)]
enum Size {
    First,
    Small,
    Large,
}

/// The mean score of `learned` in seat 0, against heuristics, and that of `heuristic` in its place.
fn means<G: Playable>(game: &G, size: Size, games: u64, knowledge: Knowledge) -> [f64; 2] {
    let model = match size {
        Size::First => first_model::<G>(),
        Size::Small => Model::small::<G>(),
        Size::Large => Model::large::<G>(),
    };
    let learned = Learned::new(game, Arc::new(model.unwrap())).unwrap();
    let mut agents: [Box<dyn Agent<G>>; 2] = [Box::new(Heuristic::new(game)), Box::new(learned)];
    [1, 0].map(|first| {
        let table = |deal| Table::new(game.start(Deal::new(99, deal), &[knowledge; 8]), &[first]);
        let mut tables: Vec<_> = (0..games).map(table).collect();
        play(game, &mut tables, &mut agents).unwrap();
        tables.iter().map(|table| f64::from(game.score(&table.state, Seat::new(0)))).sum::<f64>() / games as f64
    })
}

#[test]
fn the_embedded_models_play_well() {
    for (size, players, lead) in [
        (Size::First, 4, 20.0),
        (Size::Small, 4, 10.0),
        (Size::Small, 6, 10.0),
        (Size::Small, 8, 10.0),
        (Size::Large, 4, 40.0),
        (Size::Large, 8, 30.0),
    ] {
        let [learned, heuristic] = means(&tricks(players), size, 600, casual());
        assert!(learned < heuristic - lead, "{learned} {heuristic}");
    }
    for size in [Size::First, Size::Small, Size::Large] {
        let [learned, heuristic] = means(&master(4, &Deck::default()), size, 3000, casual());
        assert!(learned > heuristic, "{learned} {heuristic}");
        let solo = Solo::new(&solo::Rules::default(), &Deck::default()).unwrap();
        let [learned, heuristic] = means(&solo, size, 4000, casual());
        assert!(learned > heuristic - 0.15, "{learned} {heuristic}");
        assert_eq!(means(&solo, size, 20, Knowledge::PERFECT), [60.0; 2]);
    }
}

#[test]
fn the_model_of_solo_keeps_up_with_the_heuristic_where_the_choice_of_nutrient_matters_most() {
    let solo = Solo::new(&solo::Rules::default(), &Deck::default()).unwrap();
    let [learned, heuristic] = means(&solo, Size::Large, 3000, "expert".parse().unwrap());
    assert!(learned > heuristic - 0.2, "{learned} {heuristic}");
}

#[test]
fn the_embedded_models_take_under_five_megabytes() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models")).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((1..5_000_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_model_says_what_it_does_not_fit() {
    let model = first_model::<Tricks>().unwrap();
    assert_eq!((model.origin().game.as_str(), &model.origin().players[..]), ("tricks", &[4][..]));
    assert!(model.origin().command.starts_with("salad train tricks") && model.origin().rules[0]["slough"] == 3);
    assert!(model.check(&tricks(5)).unwrap_err().to_string().contains("trained for 4 players, not 5"));
    assert!(model.check(&master(4, &Deck::default())).unwrap_err().to_string().contains("plays tricks, not master"));
}

#[test]
fn a_model_plays_under_other_rules_only_when_asked_to() {
    let model = Arc::new(earlier_small_model());
    let mut rules = tricks::Rules::default();
    rules.slough = 1;
    let game = Tricks::new(&rules, 4).unwrap();
    let refusal = Learned::new(&game, model.clone()).err().unwrap().to_string();
    assert!(refusal.contains("never trained under these rules (they change slough)"), "{refusal}");
    assert!(Learned::under_any_rules(&game, model).is_ok());
}

/// The model with these groups of features, after a trip through a file.
fn with_groups(model: &Model, names: &[&str]) -> Model {
    let groups = Groups::named::<Tricks>(names);
    let networks = model.networks().iter().enumerate();
    let networks = networks.map(|(head, network)| (groups.adapt(head, network, &model.groups::<Tricks>()), 1));
    let mut origin = model.origin().clone();
    origin.groups = names.iter().map(|&name| name.to_owned()).collect();
    Model::from_bytes(&Model::new::<Tricks>(Format::NEWEST, &origin, networks.collect()).to_bytes()).unwrap()
}

#[test]
fn adding_or_leaving_out_a_group_of_features_needs_no_new_format() {
    let game = tricks(4);
    let states = decisions(&game, casual());
    let scores = |model: &Model| {
        model.check(&game).unwrap();
        let mut evaluator = BatchEvaluator::new(&game, model);
        states.iter().for_each(|state| evaluator.read(game.view(state, game.turn(state).unwrap())));
        evaluator.evaluate(model).flat_map(|evaluation| evaluation.scores.to_vec()).collect::<Vec<_>>()
    };
    let all = ["legal_cards", "house_rules", "beliefs"];
    let small = earlier_small_model();
    assert_eq!(small.origin().groups, all[..1]);
    assert_eq!(scores(&with_groups(&small, &all)), scores(&small));

    // No older file has beliefs without house rules. Leaving a group out must equal giving it weights of 0.
    let large = Model::from_bytes(include_bytes!("../models/tricks-large-1.safetensors")).unwrap();
    let fewer = with_groups(&large, &["legal_cards", "beliefs"]);
    assert!(fewer.format() == large.format() && fewer.networks()[0].inputs < large.networks()[0].inputs);
    assert_eq!(scores(&fewer), scores(&with_groups(&fewer, &all)));
    assert_ne!(scores(&fewer), scores(&large));
}

#[test]
fn groups_that_are_unknown_or_make_no_row_are_refused() {
    let small = earlier_small_model();
    for (names, expected) in [
        (&["legal_cards", "captures"][..], "the group of features \"captures\", which this salad lacks"),
        (&["beliefs"], "do not make up a row"),
        (&["held_cards", "beliefs"], "do not make up a row"),
        (&["legal_cards", "held_cards"], "do not make up a row"),
        (&["legal_cards", "legal_cards"], "do not make up a row"),
        (&["legal_cards", "beliefs", "house_rules"], "do not make up a row"),
    ] {
        let refusal = with_groups(&small, names).check(&tricks(4)).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{names:?}: {refusal}");
    }
}

#[test]
fn damage_is_found_and_never_panics() {
    assert_damage_is_found(first_model::<Solo>().unwrap());
    assert_damage_is_found(Model::from_bytes(include_bytes!("../models/solo-small-1.safetensors")).unwrap());
    assert_damage_is_found(Model::large::<Solo>().unwrap());
}

fn assert_damage_is_found(model: Model) {
    let bytes = model.to_bytes();
    let mut rng = Rng::new(5);
    assert_eq!(Model::from_bytes(&bytes).unwrap(), model);
    let header = 8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    for _ in 0..300 {
        assert!(Model::from_bytes(&bytes[..rng.below(bytes.len())]).is_err());
        for range in [0..header, header..bytes.len()] {
            let mut spoilt = bytes.clone();
            spoilt[range.start + rng.below(range.len())] ^= 1 << rng.below(8);
            // Only the words that describe a model can change unnoticed.
            assert!(Model::from_bytes(&spoilt).map_or(true, |read| read.networks() == model.networks()));
        }
    }
    let at = bytes.windows(9).position(|text| text == b"format\\\":").unwrap();
    let mut newer = bytes;
    newer[at + 9] = b'4';
    assert!(Model::from_bytes(&newer).unwrap_err().to_string().contains("update salad"));
}
