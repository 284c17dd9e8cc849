//! Tests of the group `prospects`, on games of random play.

use std::collections::BTreeSet;

use salad_engine::tricks::{Rules, State};
use salad_engine::{Deal, Game, Rng, RuleSet, Seat};
use serde_json::{Value, json};

use super::*;
use crate::lanes::every_cpu;

/// A seed for each of some rule sets, with and without the sampler's rarer traits.
fn seeds() -> impl Iterator<Item = u64> {
    (0..12).chain(1000..1012)
}

/// The first positions of a game of random play.
fn positions(game: &Tricks, deal: u64) -> Vec<State> {
    let mut rng = Rng::new(deal);
    let next = |state: &State| {
        let mut next = state.clone();
        game.play(&mut next, game.legal(state).choose(&mut rng)?).unwrap();
        game.turn(&next).map(|_| next)
    };
    std::iter::successors(Some(game.start(Deal::new(1, deal), &[])), next).take(450).collect()
}

fn view<'a>(game: &'a Tricks, state: &'a State) -> View<'a, Tricks> {
    game.view(state, game.turn(state).unwrap())
}

fn rows(prospects: &Prospects, view: View<'_, Tricks>) -> FeatureBatch {
    let mut batches = vec![FeatureBatch::default(); WIDTHS.len()];
    let head = prospects.write(view, &mut batches);
    let mut batch = batches.swap_remove(head);
    batch.ends.push(batch.actions.len());
    assert_eq!(batch.features.len(), batch.actions.len() * (WIDTHS[head] - batch.shared.len()));
    batch
}

/// The default rules for four players, with these keys changed.
fn game_with(changes: &Value) -> Tricks {
    Tricks::new(&serde_json::from_value(changes.clone()).unwrap(), 4).unwrap()
}

/// Stored models read these exact numbers. The rows of a declarer include the heuristic's forecasts, so a change to the
/// heuristic's play fails this test too. The forecasts of this group must then keep the earlier heuristic.
#[test]
fn the_features_never_change() {
    let mut hash = 0_u64;
    for game in seeds().map(Tricks::sample) {
        let prospects = Prospects::new(&game);
        for state in positions(&game, 0) {
            for feature in rows(&prospects, view(&game, &state)).whole_rows().flatten().flatten() {
                hash = hash.wrapping_mul(1_000_003).wrapping_add(feature.to_bits().into());
            }
        }
    }
    assert_eq!(hash, 9_495_866_340_737_536_113);
}

#[test]
fn features_are_bounded_and_the_same_on_every_cpu() {
    for seed in seeds() {
        let game = Tricks::sample(seed);
        let mut prospects = Prospects::new(&game);
        for state in positions(&game, seed) {
            let view = view(&game, &state);
            let batch = rows(&prospects, view);
            let mut features = batch.shared.iter().chain(&batch.features);
            assert!(features.all(|feature| feature.abs() <= LIMIT) && stake(view) >= 1.0, "{seed}");
            for cpu in every_cpu() {
                prospects.cpu = cpu;
                assert_eq!(rows(&prospects, view), batch, "{seed} on {cpu:?}");
            }
        }
    }
}

/// Whether two games that get the same moves ever get other features. Once their legal moves differ, so do their rows,
/// so only the features that the rows share count then.
fn are_told_apart(games: [&Tricks; 2]) -> bool {
    let prospects = games.map(Prospects::new);
    let mut states = games.map(|game| game.start(Deal::new(1, 0), &[]));
    let mut rng = Rng::new(1);
    while let Some(step) = games[0].legal(&states[0]).choose(&mut rng) {
        let [first, second] = [0, 1].map(|game| rows(&prospects[game], view(games[game], &states[game])));
        if games[0].legal(&states[0]) != games[1].legal(&states[1]) {
            return first.shared != second.shared;
        } else if first != second {
            return true;
        }
        games.iter().zip(&mut states).for_each(|(game, state)| game.play(state, step).unwrap());
    }
    false
}

#[test]
fn every_rule_key_changes_some_feature() {
    let counting = |counts: Value| json!([{"name": "only", "counts": counts}]);
    let only = |penalty: &str| json!({"hands": counting(json!([penalty, "KS"])), "points": {"KS": 9, penalty: 5}});
    let twice = |key: &str| json!([{"name": "a", "counts": ["trick"], key: 2}, {"name": "b", "counts": ["kings"]}]);
    let red = json!({"hands": counting(json!(["red"])), "points": {"red": 1}, "groups": {"red": ["hearts"]}});
    // Each case has the rules to start from, a key, and its other value.
    let cases = [
        (json!({}), "slough", json!(2)),
        (json!({}), "slough_to", json!(["right"])),
        (json!({}), "slough_in_solitaire", json!(false)),
        (json!({}), "must_follow_suit", json!(false)),
        (json!({}), "trumps", json!("spades")),
        (json!({"trumps": "spades"}), "must_trump", json!("void")),
        (json!({"trumps": "spades", "must_trump": "void"}), "must_trump", json!("over")),
        (json!({}), "must_discard", json!(["queens"])),
        (json!({}), "last_trick_adds", json!(false)),
        (json!({"deck_count": {"4": 2}}), "twin_wins", json!("first")),
        (json!({}), "opening_lead", json!("2C")),
        (json!({}), "safe_first_trick", json!(true)),
        (json!({}), "unbroken", json!("hearts")),
        (json!({"unbroken": "hearts"}), "broken_by", json!("never")),
        (json!({"unbroken": "hearts"}), "broken_by", json!("suit")),
        (json!({}), "moon", json!({"others": 100})),
        (json!({"moon": {"others": 100}}), "moon", json!({"others": 120})),
        (json!({}), "layout_start", json!("J")),
        (json!({}), "order", json!("choose")),
        (json!({}), "declarer_keeps", json!(2)),
        (json!({}), "end_at", json!(300)),
        (json!({"end_at": 300}), "end_at", json!(400)),
        (json!({}), "hands", counting(json!(["trick"]))),
        (json!({"order": "choose", "hands": twice("times")}), "hands", twice("times_each")),
        (red, "groups", json!({"red": ["hearts", "diamonds"]})),
        (only("first_trick"), "points", json!({"KS": 9, "first_trick": 6})),
        (only("second_last_trick"), "points", json!({"KS": 9, "second_last_trick": 6})),
        (only("last_trick"), "points", json!({"KS": 9, "last_trick": -5})),
        (json!({}), "deck_count", json!({"4": 2})),
        (json!({}), "removed", json!({"4": ["2C", "2D", "2H", "2S"]})),
        (json!({"removed": {"4": []}}), "places", json!({"4": [-100, -50, 0, 50]})),
    ];
    let tried: BTreeSet<_> = cases.iter().map(|&(_, key, _)| key).collect();
    assert_eq!(tried, Rules::KEYS.iter().map(|&(key, _)| key).collect(), "a new key needs a feature, and a case here");
    for (rules, key, value) in cases {
        let mut changed = rules.clone();
        changed[key] = value;
        assert!(are_told_apart([&game_with(&rules), &game_with(&changed)]), "{key} in {changed}");
    }
}

#[test]
fn the_scale_of_points_changes_no_feature() {
    let rules = |scale: i32| {
        let points = [("trick", 1), ("hearts", 2), ("queens", -5), ("kings", 7), ("last_trick", 9)];
        let points: Value = points.into_iter().map(|(penalty, points)| (penalty, points * scale)).collect();
        let places = [-4, -1, 0, 3].map(|points| points * scale);
        json!({"points": points, "places": {"4": places}, "removed": {"4": []}, "moon": {"others": 30 * scale}})
    };
    assert!(!are_told_apart([&game_with(&rules(1)), &game_with(&rules(64))]));
}

#[test]
fn a_handicap_changes_the_standings() {
    let game = game_with(&json!({})).with_handicap(50).unwrap();
    let mut state = game.start(Deal::new(1, 0), &[]);
    let before = rows(&Prospects::new(&game), view(&game, &state)).shared;
    state.set_handicap(&game, Seat::new(2), 50).unwrap();
    assert_ne!(rows(&Prospects::new(&game), view(&game, &state)).shared, before);
}

#[test]
fn cards_that_share_a_row_end_the_hand_alike() {
    let mut rng = Rng::new(1);
    let mut pairs = 0;
    for game in seeds().map(Tricks::sample) {
        let prospects = Prospects::new(&game);
        for state in positions(&game, 0) {
            let start = view(&game, &state);
            let stand_ins = start.legal().iter().map(|step| [step, prospects.stand_in(start, step)]);
            for cards in stand_ins.filter(|[own, row]| own != row) {
                let mut states = [state.clone(), state.clone()];
                states.iter_mut().for_each(State::end_with_this_hand);
                // Each game goes on as the other does, but the seat has kept the other card of the two.
                let mut kept = Some([cards[1], cards[0]]);
                let mut steps = Some(cards);
                while let Some(both) = steps {
                    states.iter_mut().zip(both).for_each(|(state, step)| game.play(state, step).unwrap());
                    let is_own = game.turn(&states[0]) == Some(start.seat());
                    let step = game.legal(&states[0]).choose(&mut rng);
                    steps = step.map(|step| kept.take_if(|kept| is_own && kept[0] == step).unwrap_or([step; 2]));
                }
                assert!(
                    Seat::all(game.players()).all(|seat| game.score(&states[0], seat) == game.score(&states[1], seat))
                );
                pairs += 1;
            }
        }
    }
    assert!(pairs > 1000, "{pairs}");
}

#[test]
fn no_play_changes_a_hand_with_no_points_left() {
    let mut rng = Rng::new(1);
    let mut settled = 0;
    for game in seeds().map(Tricks::sample) {
        let prospects = Prospects::new(&game);
        for state in positions(&game, 0) {
            let view = view(&game, &state);
            if view.phase() == Phase::Trick && prospects.tables(view).has_no_points_left(view) {
                let [first, second] = [(); 2].map(|()| {
                    let mut state = state.clone();
                    state.end_with_this_hand();
                    while let Some(step) = game.legal(&state).choose(&mut rng) {
                        game.play(&mut state, step).unwrap();
                    }
                    Seat::all(game.players()).map(|seat| game.score(&state, seat)).collect::<Vec<_>>()
                });
                assert_eq!(first, second);
                settled += 1;
            }
        }
    }
    assert!(settled > 50, "{settled}");
}

#[test]
fn a_sure_winner_and_a_sure_loser_are_seen_as_such() {
    let mut seen = [0; 2];
    for game in seeds().map(Tricks::sample) {
        let prospects = Prospects::new(&game);
        for state in positions(&game, 1) {
            let view = view(&game, &state);
            if view.phase() != Phase::Trick || !view.trick().is_empty() {
                continue;
            }
            let tables = prospects.tables(view);
            for card in view.held().cards().iter() {
                let beating = view.this_hand().compiled().beaten_by[card.index()] & view.elsewhere().cards();
                let chance = dispatch!(Level::baseline(), simd => {
                    let mut chances = chances::Chances::empty();
                    chances.fill(simd, view, tables);
                    chances.of(card.suit() as usize).now.fought[card.rank() as usize]
                });
                if beating.is_empty() {
                    assert!(chance > 0.999, "{card} has {chance} in {view:?}");
                    seen[0] += 1;
                } else if !(beating & Cards::of_suit(card.suit())).is_empty() {
                    assert!(chance < 0.001, "{card} has {chance} in {view:?}");
                    seen[1] += 1;
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}
