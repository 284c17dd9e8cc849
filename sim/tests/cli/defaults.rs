//! With no flags, the food games are played as real people would play them. Every result names its players and rules.

use crate::Sandbox;

#[test]
fn a_newcomer_who_knows_what_people_do_plays_every_food_game() {
    let sandbox = Sandbox::new();
    for command in [
        "tournament master",
        "tournament solo",
        "sweep master --vary players=2,3 --ladder none",
        "strategy solo",
        "tune solo --vary titles.4=17,21 --target mean=4 --ladder none",
    ] {
        let summary = |flags: &str| sandbox.summary(&format!("{command} {flags} --games 8 --seed 1"));
        assert_eq!(summary(""), summary("naive --knowledge people"), "{command}");
        assert_ne!(summary(""), summary("naive --knowledge casual"), "{command}");
        assert_ne!(summary(""), summary("heuristic"), "{command}");
    }
    assert_eq!(sandbox.summary("tournament tricks --games 1")["agents"][0]["agent"], "heuristic");
}

#[test]
fn bare_solo_leads_with_the_newcomer_and_the_rulebooks_chart() {
    let sandbox = Sandbox::new();
    let (text, _) = sandbox.exits(0, "solo --games 2000 --seed 1 --out run");
    let summary: serde_json::Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let cells = summary["cells"].as_array().unwrap();
    assert_eq!(["agent", "knowledge", "nutrient"].map(|key| &cells[0][key]), ["naive", "people", "choose"]);
    let means: Vec<f64> = cells[..5].iter().map(|cell| cell["mean"].as_f64().unwrap()).collect();
    assert!((means[0] - 3.6).abs() < 0.15 && means.is_sorted(), "{means:?}");

    let first_section = text.split("\n\n").nth(2).unwrap();
    assert!(first_section.starts_with("Titles: naive") && first_section.contains("A newcomer"), "{text}");
    let chart: Vec<&str> = first_section.lines().skip(2).take(6).collect();
    let scores = chart.iter().map(|line| line.split_whitespace().next().unwrap());
    assert!(scores.eq(["1", "2-5", "6-10", "11-15", "16-20", "21+"]), "{text}");
    let titles = cells[0]["titles"].as_array().unwrap();
    let lover_or_higher: f64 = titles[2..].iter().map(|title| title["rate"].as_f64().unwrap()).sum();
    assert!(
        chart[2].contains("Salad Lover") && chart[2].contains(&format!("{:.1}%", 100.0 * lover_or_higher)),
        "{text}"
    );

    let (text, _) = sandbox.exits(0, "solo --games 20 --set titles=[2,3,7,9,12] --set count_start=false");
    assert!(["\n0-1 ", "\n2 ", "\n3-6 ", "\n12+ "].iter().all(|scores| text.contains(scores)), "{text}");
}

#[test]
fn every_result_and_its_report_say_who_played_under_which_setting() {
    let sandbox = Sandbox::new();
    let meat = "--deck $ROOT/configs/decks/foods-with-meat.csv";
    for (number, (command, line)) in [
        ("tournament tricks heuristic random", "Players: heuristic, random, at a table of 4. Rules: as printed."),
        (
            "tournament tricks --preset canadian --players 3 --set hands.all.slough=1 --set points.KS=50 --hand all",
            "Players: heuristic, at a table of 3. Rules: the preset canadian, but for hands.all.slough=1, points.KS=50. \
             Hands: all.",
        ),
        (
            &format!("compare master naive:knowledge=keen,label=ann naive --set talk=true {meat}"),
            "Players: ann (knowledge keen), naive, at a table of 4. Knowledge: people, unless a player has its own. \
             Deck: foods-with-meat.csv. Rules: as printed, but for talk=true.",
        ),
        (
            "solo --knowledge keen --nutrient fiber",
            "Players: naive. Knowledge: keen. Deck: built-in. Rules: as printed, but for nutrient=fiber.",
        ),
        (
            "sweep master --vary players=2,3 --vary knowledge=keen,people --ladder none",
            "Players: naive. Knowledge: varied. Deck: built-in. Rules: as printed. Varied: players=2,3; \
             knowledge=keen,people.",
        ),
        (
            &format!("tune solo {meat} --vary hand_size=4,5 --target mean=4 --ladder none"),
            "Players: naive. Knowledge: people. Deck: foods-with-meat.csv. Rules: before tuning, as printed. Varied: \
             hand_size=4,5.",
        ),
        ("strategy solo", "Players: naive. Knowledge: people. Deck: built-in. Rules: as printed."),
    ]
    .into_iter()
    .enumerate()
    {
        let (text, _) = sandbox.exits(0, &format!("{command} --games 8 --out {number}"));
        assert!(text.lines().any(|own| own == line), "{command}\n{text}");
        sandbox.exits(0, &format!("report {number}"));
        assert!(sandbox.read(&format!("{number}/report.html")).contains(line), "{command}");
        assert!(sandbox.exits(0, &format!("resume {number} --json")).1.contains(line), "{command}");
    }
}
