//! `salad compare` and `salad sweep`.

use serde_json::json;

use crate::{Sandbox, figure, number};

#[test]
fn a_comparison_stops_once_it_knows() {
    let sandbox = Sandbox::new();
    for (game, metric, sign) in
        [("tricks", "points", 1.0), ("master --players 3", "wins", -1.0), ("solo", "score", -1.0)]
    {
        let found = sandbox.summary(&format!("compare {game} random heuristic --seed 1"));
        assert_eq!([&found["verdict"], &found["stronger"], &found["metric"]], ["stronger", "heuristic", metric]);
        assert!(found["games"].as_u64().unwrap() < 1000 && sign * found["difference"].as_f64().unwrap() > 0.0);
    }
    let alike = sandbox.summary("compare tricks heuristic heuristic --seed 1");
    assert!(alike["verdict"] == "equivalent" && alike["stronger"].is_null() && alike["difference"] == 0.0);
    assert!(alike["difference_ci"][1].as_f64().unwrap() > 1.0 && alike["margin"] == 2.0);
    let short = sandbox.summary("compare tricks heuristic heuristic --games 100 --margin 0");
    assert!(short["verdict"] == "undecided" && short["games"] == 100);
}

#[test]
fn a_comparison_mirrors_each_deal_and_stops_alike_on_any_threads() {
    let sandbox = Sandbox::new();
    let line = "compare master heuristic heuristic:knowledge=keen --players 5 --seed 1";
    let found = sandbox.summary(&format!("{line} --threads 1 --out one"));
    assert_eq!(sandbox.summary(&format!("{line} --threads 3 --out three")), found);
    let rows = sandbox.rows("one");
    assert!(rows == sandbox.rows("three") && found["verdict"] == "stronger" && found["games"] == rows.len() / 5);
    let mut lead = 0.0;
    for deal in rows.chunks(10) {
        assert!(
            (0..5)
                .all(|seat| deal[seat]["agent"] != deal[5 + seat]["agent"]
                    && deal[seat]["deal"] == deal[5 + seat]["deal"])
        );
        lead += deal
            .iter()
            .map(|row| number(row, "win") * if row["agent"] == "heuristic" { 1.0 } else { -1.0 })
            .sum::<f64>();
    }
    assert!((found["difference"].as_f64().unwrap() - lead / (rows.len() / 2) as f64).abs() < 1e-9);
}

#[test]
fn a_sweeps_cells_are_tournaments_on_the_same_deals() {
    let sandbox = Sandbox::new();
    let sweep = sandbox.summary(
        "sweep tricks heuristic random --vary points.kings=25,50 --vary players=4,5 --games 2000 --seed 1 --out run",
    );
    assert_eq!(sweep["cells"][1]["set"], json!({"points.kings": 25, "players": 5}));
    let plain = sandbox.summary("tournament tricks heuristic random --players 5 --games 2500 --seed 1");
    assert!(sweep["cells"][3]["agents"] == plain["agents"] && sweep["cells"][3]["seats"] == plain["seats"]);
    assert_eq!(sandbox.summary("sweep --config run/run.toml"), sweep);

    let rows = sandbox.rows("run");
    let by_deal = |cell: &str| {
        let own: Vec<f64> = rows
            .iter()
            .filter(|row| row["cell"] == cell && row["agent"] == "heuristic")
            .map(|row| number(row, "score"))
            .collect();
        own.chunks(4).map(|deal| deal.iter().sum::<f64>() / 4.0).collect::<Vec<_>>()
    };
    let apart: Vec<f64> = by_deal("2").iter().zip(by_deal("0")).map(|(own, first)| own - first).collect();
    let mean = apart.iter().sum::<f64>() / 500.0;
    let error = (apart.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / 499.0 / 500.0).sqrt();
    let found = figure(&sweep["cells"][2]["differences"], "mean", "heuristic");
    let reach = found["ci"][1].as_f64().unwrap() - mean;
    assert!(
        (found["value"].as_f64().unwrap() - mean).abs() < 1e-9 && (1.4..2.7).contains(&(reach / error)),
        "{reach} {error}"
    );

    let tidy: Vec<crate::Row> =
        csv::Reader::from_path(sandbox.path("run/figures.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    let row =
        tidy.iter().find(|row| [&row["cell"], &row["figure"], &row["item"]] == ["2", "mean", "heuristic"]).unwrap();
    assert!(row["points.kings"] == "50" && (number(row, "difference") - mean).abs() < 1e-9);
}

#[test]
fn a_sweep_varies_agents_decks_and_hands() {
    let sandbox = Sandbox::new();
    let agents = sandbox.summary("sweep solo mc --vary agent.0.worlds=2,4 --vary knowledge=0.3,keen --games 4");
    assert_eq!(agents["cells"][2]["set"], json!({"agent.0.worlds": 4, "knowledge": "0.3"}));
    assert_eq!(agents["cells"][2]["agents"][0]["agent"], "mc:worlds=4");

    let slough =
        sandbox.summary("sweep tricks heuristic heuristic --vary agent.0.slough=chosen,random --games 2000 --seed 1");
    assert!(
        figure(&slough["cells"][1]["differences"], "mean", "heuristic:slough=random")["ci"][0].as_f64().unwrap() > 0.0
    );

    let shifted = sandbox.summary(
        "sweep tricks heuristic:label=a heuristic random --vary agent.0=heuristic:label=a,heuristic --games 40",
    );
    assert_eq!(figure(&shifted["cells"][1]["differences"], "mean", "random")["value"], 0.0);
    sandbox.write("c.toml", "game = 'master'\nvary = ['players=2,3', 'talk=false,true']\ngames = 2");
    assert_eq!(sandbox.summary("sweep --config c.toml --players 5")["cells"][1]["set"], json!({"talk": true}));

    let decks = "deck=$ROOT/engine/data/foods.csv,$ROOT/configs/decks/foods-with-meat.csv";
    let decks =
        sandbox.summary(&format!("sweep master --vary {decks} --vary agent.0=random,heuristic --games 50 --out decks"));
    assert_eq!(decks["cells"][3]["set"], json!({"deck": "foods-with-meat", "agent.0": "heuristic"}));
    assert_eq!(sandbox.summary("sweep --config decks/run.toml"), decks);
    sandbox.write("own/decks/a.csv", sandbox.read("decks/decks/foods.csv"));
    assert!(
        sandbox.exits(2, "sweep master --vary deck=own/decks/a.csv --out own").1.contains("already holds decks/a.csv")
    );

    let hands = r#"hands=[{name="a",counts=["trick"]}],[{name="b",counts=["kings"]},{name="a",counts=["trick"]}]"#;
    sandbox.exits(0, &format!("sweep tricks --vary '{hands}' --games 1 --out hands"));
    let rows = sandbox.rows("hands");
    assert!(rows[0]["hand_b"].is_empty() && rows[4..].iter().map(|row| number(row, "hand_b")).sum::<f64>() == 200.0);
}

#[test]
fn a_variant_sets_several_keys_under_one_name() {
    let sandbox = Sandbox::new();
    let variants = r#"variant={name="printed"},{name="five",players=5,points.kings=80},{preset="three-players"}"#;
    let sweep = sandbox.summary(&format!("sweep tricks heuristic --vary '{variants}' --games 30 --seed 1 --out run"));
    assert_eq!(sweep["cells"][1]["set"], json!({"variant": "five"}));
    for (cell, flags) in ["", "--players 5 --set points.kings=80", "--preset three-players"].iter().enumerate() {
        let plain = sandbox.summary(&format!("tournament tricks heuristic {flags} --games 30 --seed 1"));
        assert_eq!(sweep["cells"][cell]["seats"], plain["seats"], "{flags}");
    }
    assert_eq!(sandbox.summary("sweep --config run/run.toml"), sweep);

    for (variant, expected) in [
        ("five", "is not a table of keys"),
        ("{name=5}", "is not a table of keys"),
        ("{slouhg=2}", "did you mean \"slough\""),
        (r#"{preset="harts"}"#, "did you mean \"hearts\""),
        (r#"{deck="mine.csv"}"#, "cannot name a file"),
    ] {
        let (_, stderr) = sandbox.exits(2, &format!("sweep tricks --vary 'variant={variant}'"));
        assert!(stderr.contains(expected), "{variant}: {stderr}");
    }
}
