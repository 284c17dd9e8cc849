//! Each balance figure, against the same figure worked out from the move log.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Sandbox, figure};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(|number| number.as_f64().unwrap()).collect()
}

/// Means by figure and item.
#[derive(Default)]
struct Means(BTreeMap<(&'static str, String), (f64, f64)>);

impl Means {
    fn add(&mut self, name: &'static str, item: impl ToString, value: impl Into<f64>) {
        self.weigh(name, item, value.into(), 1.0);
    }

    fn weigh(&mut self, name: &'static str, item: impl ToString, value: f64, weight: f64) {
        let sums = self.0.entry((name, item.to_string())).or_default();
        *sums = (sums.0 + value, sums.1 + weight);
    }

    fn assert_in(&self, summary: &Value, but: &[&str]) {
        for ((name, item), (sum, count)) in &self.0 {
            let found = figure(&summary["balance"], name, item)["value"].as_f64().unwrap();
            assert!((found - sum / count).abs() < 1e-9, "{name} {item}: {found}, not {}", sum / count);
        }
        let others =
            list(&summary["balance"]).iter().filter(|figure| !but.contains(&figure["figure"].as_str().unwrap()));
        assert_eq!(others.count(), self.0.len());
    }

    /// `merits` are the scores, negated in a game that the lowest wins. Returns each seat's share of the win.
    fn add_table(&mut self, scores: &[f64], merits: &[f64]) -> Vec<f64> {
        let mut sorted = merits.to_vec();
        let players = scores.len() as f64;
        let wins = leaders(merits);
        sorted.sort_by(|a, b| b.total_cmp(a));
        self.add("ties", "", sorted[0] == sorted[1]);
        self.add("winning_margin", "", sorted[0] - sorted[1]);
        for (seat, score) in scores.iter().enumerate() {
            self.add("seat_wins", seat, wins[seat] - 1.0 / players);
            self.add("seat_score", seat, score - scores.iter().sum::<f64>() / players);
        }
        wins
    }
}

/// Each seat's share of the lead.
fn leaders(merits: &[f64]) -> Vec<f64> {
    let leads: Vec<f64> = merits.iter().map(|own| f64::from(merits.iter().all(|other| other <= own))).collect();
    leads.iter().map(|lead| lead / leads.iter().sum::<f64>()).collect()
}

#[test]
fn tricks_agrees_with_its_log() {
    for table in ["heuristic random --players 5", "heuristic --players 8"] {
        let sandbox = Sandbox::new();
        let mut means = Means::default();
        let summary = sandbox.summary(&format!("tournament tricks {table} --games 300 --seed 1 --log log"));
        let negated = |points: &[f64]| points.iter().map(|points| -points).collect::<Vec<_>>();
        let overlap = |a: &[f64], b: &[f64]| a.iter().zip(b).any(|(a, b)| a * b > 0.0);
        for game in sandbox.log("log") {
            let finals = numbers(&game["scores"]);
            let wins = means.add_table(&finals, &negated(&finals));
            let players = finals.len() as f64;
            let mut totals = vec![0.0; finals.len()];
            let par = finals.iter().sum::<f64>() / players;
            for (index, hand) in list(&game["hands"]).iter().enumerate() {
                let name = hand["name"].as_str().unwrap();
                let points = numbers(&hand["points"]);
                let mean = points.iter().sum::<f64>() / players;
                for (seat, own) in points.iter().enumerate() {
                    totals[seat] += own;
                    means.weigh("hand_spread", name, (own - mean) * (finals[seat] - par), (finals[seat] - par).powi(2));
                    for card in list(&hand["dealt"][seat]) {
                        means.add("card_points", format!("{name} {}", card.as_str().unwrap()), own - mean);
                    }
                }
                let first = leaders(&negated(&totals));
                let last = leaders(&totals);
                if index < 6 {
                    means.add(
                        "leader_wins",
                        name,
                        first.iter().zip(&wins).map(|(lead, win)| lead * win.ceil()).sum::<f64>(),
                    );
                }
                if index == 2 {
                    means.add("comebacks", "", overlap(&wins, &last));
                }
                if index == 5 {
                    means.add("last_hand_changes_winner", "", !overlap(&wins, &first));
                    means.add("last_hand_changes_loser", "", !overlap(&leaders(&finals), &last));
                }
            }
        }
        means.assert_in(&summary, &["decisions", "result_from", "lead_changes"]);
    }
}

#[test]
fn master_agrees_with_its_log() {
    let sandbox = Sandbox::new();
    let mut means = Means::default();
    let line =
        "tournament master heuristic random --players 3 --set talk=true --deck $ROOT/configs/decks/foods-with-meat.csv";
    let summary = sandbox.summary(&format!("{line} --games 600 --seed 1 --log log --out run"));
    let foods: Vec<crate::Row> =
        csv::Reader::from_path(sandbox.path("run/deck.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let seat = |entry: &Value| entry[0].as_u64().unwrap() as usize;
    for game in sandbox.log("log") {
        let wins = means.add_table(&numbers(&game["scores"]), &numbers(&game["scores"]));
        let mut hands: Vec<Vec<Value>> = list(&game["dealt"]).iter().map(|hand| list(hand).to_vec()).collect();
        for (hand, win) in hands.iter().zip(wins) {
            hand.iter().for_each(|food| means.add("food_wins", text(food), win - 1.0 / 3.0));
        }
        means.add("rounds", "", list(&game["rounds"]).len() as f64);
        for round in list(&game["rounds"]) {
            let objective = text(&round["objective"]);
            let plays = list(&round["plays"]);
            let (aim, nutrient) = objective.split_once(' ').unwrap();
            let value =
                |name: &Value| crate::number(foods.iter().find(|food| *name == food["name"]).unwrap(), nutrient);
            let played = |seat: &Value| &plays.iter().find(|play| play[0] == *seat).unwrap()[1];
            let equals = plays.iter().filter(|play| value(&play[1]) == value(played(&round["winner"])));
            means.add("ties_decide", "", equals.count() > 1);
            means.add("objective_takes", &objective, round["winner"] == plays[0][0]);
            list(&round["offered"])
                .iter()
                .for_each(|offered| means.add("objective_chosen", text(offered), *offered == objective));
            for (place, play) in plays.iter().enumerate() {
                means.add("place_takes", place, round["winner"] == play[0]);
                means.add("food_takes", text(&play[1]), round["winner"] == play[0]);
            }
            for claim in list(&round["claims"]).iter().filter(|_| aim != "second") {
                let listener = (seat(claim) + 1) % 3;
                let sign = if aim == "most" { 1.0 } else { -1.0 };
                let lie = || hands[listener].iter().any(|food| sign * value(food) > sign * value(&claim[1]));
                let kind = if claim[1].is_null() { "silence" } else { ["truth", "lie"][usize::from(lie())] };
                ["truth", "lie", "silence"].into_iter().for_each(|other| means.add("claims", other, other == kind));
                means.add("listener_took", kind, round["winner"] == listener);
                if kind != "silence" {
                    means.add("listener_played", kind, *played(&listener.into()) == claim[1]);
                }
            }
            plays.iter().for_each(|play| hands[seat(play)].retain(|food| *food != play[1]));
            list(&round["draws"]).iter().for_each(|draw| hands[seat(draw)].push(draw[1].clone()));
        }
    }
    // `ratings.rs` checks the figures about the lead against the log, and `talk.rs` tests what claims cause.
    let caused = ["agent_claims", "listener_follows", "listener_takes", "speaker_takes"];
    means.assert_in(&summary, &[["decisions", "result_from", "lead_changes", "comebacks"], caused].concat());
}

#[test]
fn solo_names_the_foods_that_end_its_games() {
    let sandbox = Sandbox::new();
    let cell = &sandbox.summary("solo --knowledge keen --nutrient fiber --games 500 --seed 1 --log log")["cells"][0];
    let ended = |food: &Value| {
        sandbox.log("log").iter().filter(|game| list(&game["moves"]).last().unwrap()[0] == *food).count()
    };
    let foods = list(&cell["last_foods"]);
    assert!(foods.len() == 10 && foods.iter().all(|food| food["games"] == ended(&food["name"])));
    // An event that never came up in 500 games still has an interval. Its exact upper end is 1 - 0.025^(1/500).
    let never = list(&cell["titles"]).iter().find(|title| title["games"] == 0).unwrap();
    assert!((numbers(&never["rate_ci"])[1] - 0.007_350_6).abs() < 1e-6);
    let perfect = sandbox.summary("solo heuristic --knowledge perfect --nutrient fiber --games 20");
    assert!(list(&perfect["cells"][0]["last_foods"]).is_empty());
}

#[test]
fn pairs_agree_with_the_log() {
    for table in ["tricks", "master --players 2"] {
        let sandbox = Sandbox::new();
        let agents = "heuristic random heuristic:label=twin random random:label=other";
        let summary = sandbox.summary(&format!("tournament {table} {agents} --games 400 --seed 1 --log log"));
        assert_eq!(list(&summary["head_to_head"]).len(), 6);
        for pair in list(&summary["head_to_head"]) {
            let mut leads = Vec::new();
            for game in sandbox.log("log") {
                let scores = |agent: &Value| {
                    let seats = list(&game["agents"]).iter().zip(numbers(&game["scores"]));
                    seats.filter(|(label, _)| *label == agent).map(|(_, score)| score).collect::<Vec<_>>()
                };
                leads.extend(
                    scores(&pair["agent"])
                        .iter()
                        .flat_map(|own| scores(&pair["other"]).into_iter().map(move |other| own - other)),
                );
            }
            let mean =
                |figure: &dyn Fn(f64) -> f64| leads.iter().copied().map(figure).sum::<f64>() / leads.len() as f64;
            let ahead = mean(&|lead| if lead == 0.0 { 0.5 } else { f64::from((lead < 0.0) == (table == "tricks")) });
            assert!((pair["difference"].as_f64().unwrap() - mean(&|lead| lead)).abs() < 1e-9);
            assert!((pair["ahead_rate"].as_f64().unwrap() - ahead).abs() < 1e-9);
        }
    }
}

#[test]
fn results_come_from_the_deal_alone_when_the_players_are_alike() {
    let sandbox = Sandbox::new();
    let shares = |agents: &str| {
        let summary = sandbox.summary(&format!("tournament tricks {agents} --games 2000 --seed 1"));
        ["deal", "player", "rest"]
            .map(|source| figure(&summary["balance"], "result_from", source)["value"].as_f64().unwrap())
    };
    let [deal, player, rest] = shares("heuristic heuristic:label=twin");
    let unlike = shares("heuristic random");
    assert!((deal - 1.0).abs() < 1e-9 && player.abs() < 1e-9 && rest.abs() < 1e-9);
    assert!(unlike[1] > 0.5 && unlike[0] < 0.2, "{unlike:?}");
}

#[test]
fn the_level_of_figures_changes_no_game() {
    let sandbox = Sandbox::new();
    let [none, sampled, all] = ["none", "sampled", "all"]
        .map(|level| sandbox.summary(&format!("tournament tricks --games 6000 --seed 1 --no-csv --figures {level}")));
    assert!(none["balance"].is_null() && none["seats"] == all["seats"] && sampled["seats"] == all["seats"]);
    let width = |summary: &Value| {
        numbers(&figure(&summary["balance"], "card_points", "all AS")["ci"]).into_iter().reduce(|low, high| high - low)
    };
    assert!(width(&all) < width(&sampled));
}
