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

/// The hands that the declarer of deal `number` could pick, worked out from the rules and the log.
fn open_hands<'a>(rules: &'a toml::Value, deals: &[Value], number: usize) -> Vec<&'a str> {
    let is_own = |deal: &&Value| deal["declarer"] == deals[number]["declarer"];
    let hands = rules["hands"].as_array().unwrap().iter().map(|hand| {
        let name = hand["name"].as_str().unwrap();
        let count = |key: &str| hand.get(key).and_then(toml::Value::as_integer).map(|times| times as usize);
        let played = deals[..number].iter().filter(|deal| deal["name"] == name);
        match count("times_each") {
            Some(times) => (name, true, times - played.filter(is_own).count()),
            None => (name, false, count("times").unwrap_or(1) - played.count()),
        }
    });
    let owed: usize = hands.clone().filter(|(_, is_owed, _)| *is_owed).map(|(.., left)| left).sum();
    let has_spare_turn = deals[number..].iter().filter(is_own).count() > owed;
    hands.filter(|&(_, is_owed, left)| left > 0 && (is_owed || has_spare_turn)).map(|(name, ..)| name).collect()
}

impl Means {
    /// Adds a game of `tricks`, from its line of the log.
    fn add_tricks(&mut self, rules: &toml::Value, game: &Value) {
        let negated = |points: &[f64]| points.iter().map(|points| -points).collect::<Vec<_>>();
        let overlap = |a: &[f64], b: &[f64]| a.iter().zip(b).any(|(a, b)| a * b > 0.0);
        let mean = |points: &[f64]| points.iter().sum::<f64>() / points.len() as f64;
        let is_picked = rules["order"].as_str() == Some("choose");
        let listed = rules["hands"].as_array().unwrap();
        let end_at = rules["end_at"].as_integer().map(|total| total as f64);
        let deals = list(&game["hands"]);
        let finals = numbers(&game["scores"]);
        let wins = self.add_table(&finals, &negated(&finals));
        let handicaps = game.get("handicaps").map_or(vec![0.0; finals.len()], numbers);
        let taken: Vec<f64> = finals.iter().zip(&handicaps).map(|(total, handicap)| total - handicap).collect();
        let spread = taken.iter().map(|own| (own - mean(&taken)).powi(2)).sum();
        for (seat, loss) in leaders(&finals).iter().enumerate() {
            self.add("seat_losses", seat, loss - 1.0 / finals.len() as f64);
        }
        for hand in listed.iter().filter(|_| listed.len() > 1) {
            self.weigh("hand_spread", hand["name"].as_str().unwrap(), 0.0, spread);
        }

        // The totals before the first deal, and after each.
        let mut totals = vec![handicaps];
        for (number, deal) in deals.iter().enumerate() {
            let name = deal["name"].as_str().unwrap();
            let points = numbers(&deal["points"]);
            totals.push(totals[number].iter().zip(&points).map(|(total, own)| total + own).collect());
            self.add("declarer_points", name, points[deal["declarer"].as_u64().unwrap() as usize] - mean(&points));
            for (seat, own) in points.iter().map(|own| own - mean(&points)).enumerate() {
                if listed.len() > 1 {
                    self.weigh("hand_spread", name, own * (taken[seat] - mean(&taken)), 0.0);
                }
                for card in list(&deal["dealt"][seat]).iter().filter(|_| end_at.is_none() || number == 0) {
                    self.add("card_points", format!("{name} {}", card.as_str().unwrap()), own);
                }
            }
            let open = if is_picked { open_hands(rules, deals, number) } else { Vec::new() };
            for hand in open.iter().filter(|_| open.len() > 1) {
                self.add("hand_chosen", hand, *hand == name);
            }
        }
        assert_eq!(totals[deals.len()], finals);
        if deals.len() == 1 && end_at.is_none() {
            return;
        }

        let first = |deals: usize| leaders(&negated(&totals[deals]));
        let last = |deals: usize| leaders(&totals[deals]);
        let is_halfway = |end_at: f64, deals: usize| totals[deals].iter().any(|total| 2.0 * total >= end_at);
        let halfway = end_at.map_or(deals.len() / 2, |end_at| {
            (1..deals.len()).find(|&deals| is_halfway(end_at, deals)).unwrap_or(deals.len())
        });
        let stages = (1..deals.len()).map(|played| match is_picked {
            true => (format!("deal {played}"), played),
            false => (deals[played - 1]["name"].as_str().unwrap().to_owned(), played),
        });
        for (stage, played) in if end_at.is_some() { vec![("halfway".to_owned(), halfway)] } else { stages.collect() } {
            self.add(
                "leader_wins",
                stage,
                first(played).iter().zip(&wins).map(|(lead, win)| lead * win.ceil()).sum::<f64>(),
            );
        }
        self.add("comebacks", "", overlap(&wins, &last(halfway)) && !overlap(&first(halfway), &last(halfway)));
        self.add("last_hand_changes_winner", "", !overlap(&wins, &first(deals.len() - 1)));
        self.add("last_hand_changes_loser", "", !overlap(&leaders(&finals), &last(deals.len() - 1)));
        let alone: Vec<_> =
            (1..=deals.len()).filter_map(|deals| first(deals).iter().position(|&own| own == 1.0)).collect();
        self.add("lead_changes", "", alone.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64);
    }
}

/// Also checks that the run's files are the same without a log, when the fast path plays the hands out of order.
fn assert_tricks_agrees_with_its_log(sandbox: &Sandbox, table: &str) -> Value {
    println!("{table}");
    let summary = sandbox.summary(&format!("tournament tricks {table} --seed 1 --log log --out logged"));
    sandbox.exits(0, &format!("tournament tricks {table} --seed 1 --out fast"));
    sandbox.assert_same_runs("logged", "fast");
    let mut options: toml::Table = sandbox.read("logged/run.toml").parse().unwrap();
    // `--hand` plays the named hands once each, in the order of the list.
    if let Some(toml::Value::Array(kept)) = options.remove("hand") {
        options["rules"]["order"] = "listed".into();
        options["rules"]["hands"].as_array_mut().unwrap().retain(|hand| kept.contains(&hand["name"]));
    }
    let mut means = Means::default();
    sandbox.log("log").iter().for_each(|game| means.add_tricks(&options["rules"], game));
    // A figure with nothing to divide by is left out.
    means.0.retain(|_, (_, weight)| *weight > 0.0);
    means.assert_in(&summary, &["decisions", "result_from", "moons", "hands", "hand_limit"]);
    summary
}

#[test]
fn tricks_agrees_with_its_log() {
    for table in [
        "heuristic random --players 5 --games 300",
        "heuristic --players 8 --games 100",
        "heuristic:handicap=60 random --preset dealers-choice --players 6 --games 60",
        "heuristic:handicap=-30 random --preset hearts --games 40",
        "heuristic:handicap=40 random --preset barbu --games 20",
        "heuristic --preset king --games 20",
        "heuristic random --preset trex --games 20",
        "heuristic --preset barbu --hand trumps --hand solitaire --games 20",
        "heuristic --set declarer_keeps=3 --games 20",
    ] {
        assert_tricks_agrees_with_its_log(&Sandbox::new(), table);
    }
}

#[test]
fn tricks_agrees_with_its_log_under_sampled_rules() {
    use salad::engine::{Game, tricks::Tricks};
    for seed in 0..24 {
        let sandbox = Sandbox::new();
        let game = Tricks::sample(seed);
        let rules = toml::Table::from_iter([("rules".to_owned(), toml::Value::try_from(game.rules()).unwrap())]);
        sandbox.write("rules.toml", format!("players = {}\n{rules}", game.players()));
        let table = format!("random:handicap=-{seed} random --config rules.toml --games {}", 2 * game.players());
        assert_tricks_agrees_with_its_log(&sandbox, &table);
        sandbox.exits(0, "report fast");
        assert!(!["NaN", "inf "].iter().any(|word| sandbox.read("fast/report.html").contains(word)), "{seed}");
        assert_eq!(sandbox.summary("replay fast 1"), sandbox.summary("replay logged 1"), "{seed}");
    }
}

#[test]
fn moons_are_a_share_of_the_deals_that_could_have_one() {
    let sandbox = Sandbox::new();
    let hands =
        "hands = [{name='a', counts=['queens'], times=3, moon={shooter=0, others=9}}, {name='b', counts=['hearts']}]";
    sandbox.write("rules.toml", format!("[rules]\norder = 'choose'\npoints = {{queens=1, hearts=1}}\n{hands}"));
    let summary = assert_tricks_agrees_with_its_log(&sandbox, "random --config rules.toml --games 100");
    let games = sandbox.log("log");
    let deals = games.iter().flat_map(|game| list(&game["hands"]));
    let moons = deals.filter(|deal| deal["name"] == "a" && numbers(&deal["points"]).contains(&9.0)).count();
    assert!(moons > 0 && figure(&summary["balance"], "moons", "")["value"] == moons as f64 / 300.0);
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
