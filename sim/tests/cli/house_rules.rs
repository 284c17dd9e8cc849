//! Each house rule, through every part of the command line.

use crate::bad_input::assert_refused;
use crate::formats::stored;
use crate::play::play;
use crate::{Sandbox, figure, number};

/// Between them, these change every key that the printed games leave alone.
const HOUSES: [&str; 6] = [
    "tricks --preset hearts --set end_at=30 --set broken_by=suit",
    "tricks --set slough_to=right --set layout_start=J --set deck_count.4=2 --set moon.others=50 --hand no_queens --hand solitaire",
    "tricks --set 'groups.red=[\"hearts\",\"diamonds\"]' --set 'points={red=1,first_trick=9,second_last_trick=-9}' \
     --set 'hands=[{name=\"a\",counts=[\"red\",\"first_trick\",\"second_last_trick\"],slough=1}]' --set safe_first_trick=true",
    "master --players 3 --set hand_size=[5,1,2] --set offered=6 --set talk=true --set next_start=trailing --set head_start=[0,1,0]",
    "master --players 2 --set simultaneous=true --set objectives_used=4 --set next_start=winner --set offered=1",
    "solo --set hand_size=8 --set titles=[1,2,3,4,5]",
];

#[test]
fn every_agent_plays_them_and_every_game_replays() {
    let sandbox = Sandbox::new();
    let searches = ["mc:worlds=4", "ismcts:iterations=16", "cheater:worlds=2"];
    let bot = cfg!(unix).then_some("'exec:cmd=python3 $ROOT/sim/examples/bot.py'");
    for (house, rules) in HOUSES.iter().enumerate() {
        for (number, agent) in
            ["heuristic", "learned:any_rules=true"].into_iter().chain(searches).chain(bot).enumerate()
        {
            let run = format!("{house}-{number}");
            let notices = sandbox
                .exits(0, &format!("tournament {rules} {agent} random --games 2 --seed 1 --out {run} --log {run}/log"))
                .1;
            // In `tricks`, `learned` was trained on random rules.
            let is_unfit = agent.starts_with("learned") && !rules.starts_with("tricks");
            assert_eq!(notices.contains("never trained under these rules"), is_unfit, "{rules}: {notices}");
            let line = sandbox.exits(0, &format!("replay {run} 1 --json")).0;
            assert_eq!(
                serde_json::from_str::<serde_json::Value>(&line).unwrap(),
                sandbox.log(&format!("{run}/log"))[1]
            );
        }
        sandbox.exits(0, &format!("replay {house}-0 1 --explain --worlds 4"));
        sandbox.exits(0, &format!("report {house}-0"));
        let grown = sandbox.summary(&format!("resume {house}-0 --games 24"));
        assert_eq!(grown, sandbox.summary(&format!("tournament {rules} heuristic random --games 24 --seed 1")));
        let transcript =
            play(&sandbox, &format!("{rules} --worlds 4 --seed 1"), &format!("rules\nhint\n{}", "1\n".repeat(400)));
        assert!(
            [" win", " score "].iter().any(|ending| transcript.rsplit("\n> ").next().unwrap().contains(ending)),
            "{transcript}"
        );
    }
}

#[test]
fn the_heuristic_clearly_beats_random_under_each() {
    let sandbox = Sandbox::new();
    for rules in HOUSES {
        let verdict = sandbox.summary(&format!("compare {rules} heuristic random --games 4k --seed 2"));
        assert_eq!(verdict["stronger"], "heuristic", "{rules}");
    }
}

#[test]
fn a_hand_has_its_own_keys() {
    let sandbox = Sandbox::new();
    let sweep = sandbox.summary("sweep tricks random --vary hands.all.points.kings=50,20 --games 8 --seed 1 --out run");
    let means = [0, 1].map(|cell| sweep["cells"][cell]["agents"][0]["mean"].as_f64().unwrap());
    assert_eq!(means, [885.0 / 4.0, (885.0 - 4.0 * 30.0) / 4.0]);

    sandbox.exits(0, "tournament --preset canadian-12 --set hands.all.moon.shooter=-5 --set hands.no_red.moon=none --games 1 --out moon");
    let saved: toml::Table = sandbox.read("moon/run.toml").parse().unwrap();
    let hands = &saved["rules"]["hands"];
    assert_eq!(hands[11]["moon"].to_string(), "{ shooter = -5, others = 100 }");
    assert_eq!((hands[0]["moon"].as_str(), hands[1].get("moon")), (Some("none"), None));
}

#[test]
fn a_sweep_turns_a_key_on_and_off() {
    let sandbox = Sandbox::new();
    let sweep = sandbox.summary(
        "sweep tricks heuristic --vary end_at=none,600 --vary moon.others=0,99 --games 100 --seed 1 --out run",
    );
    sandbox.exits(0, "report run");
    assert!(figure(&sweep["cells"][2]["balance"], "hands", "")["value"].as_f64().unwrap() > 7.0);
    assert!(sandbox.rows("run").iter().filter(|row| row["cell"] == "0").all(|row| number(row, "hands") == 7.0));
}

#[test]
fn titles_follow_their_key() {
    let sandbox = Sandbox::new();
    let solo =
        sandbox.summary("solo --set titles=[1,2,3,4,5] --knowledge casual --nutrient fiber --games 200 --out run");
    let rows = sandbox.rows("run");
    assert!(rows.iter().all(|row| (row["achievement"] == "Ultimate Salad Master") == (number(row, "score") >= 5.0)));
    let ultimate = rows.iter().filter(|row| number(row, "score") >= 5.0).count();
    assert_eq!(solo["cells"][0]["achievements"]["Ultimate Salad Master"], ultimate);
}

#[test]
fn a_person_is_told_the_rules_and_why_a_card_is_barred() {
    let sandbox = Sandbox::new();
    let rules = sandbox.exits(0, "rules hearts").0;
    for told in [
        "to its right, then across",
        "two of clubs leads",
        "hearts may not be led",
        "each other seat 26",
        "100 or more",
    ] {
        assert!(rules.to_lowercase().contains(told), "{told}\n{rules}");
    }
    for (preset, told) in [
        ("barbu", "played over 28 hands"),
        ("barbu", "passes left after every 7 hands"),
        ("barbu", "Every seat must pick each hand once."),
        ("barbu", "In no_hearts, no_king, hearts may not be led unless the leader holds nothing else."),
        ("barbu", "hearts 2 each, the ace of hearts 4 more"),
        ("barbu", "In solitaire, the declarer names a rank."),
        ("king", "Every seat must pick trumps twice."),
        ("king", "must discard the king of hearts, or else a heart"),
        ("king", "In trumps, a seat that cannot follow suit must play a trump"),
        ("trex", "a jack starts a row"),
        ("dealers-choice", "The table plays each hand once"),
    ] {
        assert!(sandbox.exits(0, &format!("rules {preset}")).0.contains(told), "{told}");
    }
    let hearts = "2h\n3h\n4h\n5h\n6h\n7h\n8h\n9h\nth\njh\nqh\nkh\nah\n1\n".repeat(60);
    let said: String = (1..=6)
        .map(|seed| play(&sandbox, &format!("--preset hearts --set end_at=40 --worlds 2 --seed {seed}"), &hearts))
        .collect();
    for why in ["cannot be played to the first trick", "You cannot lead hearts until", "You must follow suit"] {
        assert!(said.contains(why), "{why}");
    }
}

#[test]
fn a_person_sees_no_simultaneous_play_before_their_own() {
    let said = play(&Sandbox::new(), "master --players 3 --seat 2 --set simultaneous=true --worlds 2 --seed 1", "1\n");
    let (before, after) = said.split_once("\n> ").unwrap();
    assert!(before.matches("plays a food face down").count() == 2 && !before.contains("played\n"), "{before}");
    assert_eq!(after.matches(" shows ").count(), 2, "{after}");
}

#[test]
fn the_flags_that_messages_suggest_work_even_without_their_quotes() {
    let sandbox = Sandbox::new();
    let line = "tournament --preset hearts --players 5 --games 5 --seed 1 --set points.JD=-10";
    // The sandbox takes these quotes away, as a shell does.
    let line = format!(r#"{line} --set removed.5=["2D","2S"] --set slough_to=["left","right","none"]"#);
    let said = sandbox.exits(0, &format!("{line} --out uncounted")).1;
    let flag = said.split_once("To count it in the hand hearts, add ").unwrap().1.lines().next().unwrap();
    assert!(!sandbox.exits(0, &format!("{line} {flag} --out counted")).1.contains("changes nothing"));
    assert_ne!(sandbox.rows("counted"), sandbox.rows("uncounted"));
}

#[test]
fn rules_that_cannot_be_played_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    for (rules, expected) in [
        ("tricks --players 3", "Set removed.3 to the cards to leave out, such as [\"2C\"]. Also, places.3"),
        (
            "tricks --set 'hands.all.counts=[\"aces\",\"first_trick\"]'",
            "set points.aces. Also, hands: \"all\" counts first_trick",
        ),
        ("tricks --set 'hands.all.counts=[\"red\"]'", "unknown penalty \"red\""),
        ("tricks --set hands.al.slough=1", "did you mean \"all\""),
        ("tricks --set hands.all=1", "as in hands.all.KEY"),
        ("tricks --set hands.all.end_at=1", "unknown key \"end_at\""),
        ("tricks --set hands.all.slough=14", "hands.all.slough: 14 is more than"),
        ("tricks --set 'groups.hearts=[\"QS\"]'", "is a penalty already"),
        ("tricks --set 'groups.a=[\"trick\"]'", "not a suit, a rank or a card"),
        ("tricks --set groups.a=[]", "list some"),
        ("tricks --set slough_to=across --players 5", "no seat is across"),
        ("tricks --set slough_to=[]", "list 1 to 200"),
        ("tricks --set slough_to=up", "unknown direction"),
        ("tricks --set opening_lead=2C --players 5", "nobody can lead 2C"),
        ("tricks --set unbroken=heart", "did you mean \"hearts\""),
        ("tricks --set moon=26", "a table such as { shooter = 0, others = 26 }"),
        ("tricks --set moon.other=26", "did you mean \"others\""),
        ("tricks --set moon.others=200000", "is outside"),
        ("tricks --set layout_start=1", "is not a rank"),
        ("tricks --set layout_start=2 --players 5", "can never reach"),
        ("tricks --set end_at=0", "above 0"),
        ("tricks --set end_at=soon", "a whole number of points, or \"none\""),
        ("tricks --set end_at=1000000", "no total can reach"),
        ("tricks --preset hearts --set points.hearts=-1 --set points.QS=0", "no total can reach"),
        (
            "tricks --set end_at=9 --set points.trick=100000 --set points.hearts=100000 --set deck_count.4=2 --preset hearts \
          --set 'hands.hearts.counts=[\"trick\",\"hearts\"]'",
            "too many to count",
        ),
        (
            "tricks --preset hearts --set 'hands.hearts.counts=[\"hearts\",\"QS\",\"trick\"]' --set points.trick=-20 --set moon=none",
            "no total can reach",
        ),
        ("tricks --preset hearts --players 5", "such as [\"2D\",\"2S\"]. Also, slough_to: no seat is across"),
        ("tricks --set deck_count.8=1 --players 8", "with deck_count.8 = 1"),
        ("tricks --set deck_count.4=3", "1 or 2 decks"),
        ("tricks --set preset=hearts", "--preset"),
        ("master --set hand_size=6", "must be 1 to 5"),
        ("master --set hand_size=[3,3]", "one for each of 4 seats"),
        ("master --set offered=0", "must be 1 to 6"),
        ("master --set objectives_used=9 --players 2", "must be 1 to 8"),
        ("master --set head_start=[3,0,0,0]", "would have won already"),
        ("master --set head_start=1", "each of 4 seats"),
        ("solo --set hand_size=9", "must be 1 to 8"),
        ("solo --set titles=[1,2]", "list 5 scores"),
        ("solo --set titles=[2,6,6,7,8]", "above the one before"),
    ] {
        assert_refused(&sandbox, &format!("tournament {rules}"), expected);
    }
}

#[test]
fn a_key_that_changes_nothing_gets_a_notice() {
    let sandbox = Sandbox::new();
    for (rules, expected) in [
        ("--set broken_by=suit", "broken_by"),
        ("--set 'groups.red=[\"hearts\"]'", "groups.red"),
        ("--set hands.no_hearts.points.kings=1", "hands.no_hearts.points.kings"),
        ("--set hands.solitaire.unbroken=hearts", "hands.solitaire.unbroken"),
        ("--set hands.last_trick.moon.others=9", "hands.last_trick.moon"),
        ("--set hands.no_kings.broken_by=suit", "hands.no_kings.broken_by"),
        ("--set hands.no_tricks.safe_first_trick=true", "hands.no_tricks.safe_first_trick"),
        ("--set 'slough_to=[\"left\",\"none\"]' --set hands.no_hearts.slough=5", "hands.no_hearts.slough"),
        ("--set points.kings=7 --set hands.no_kings.points.kings=1 --set hands.all.points.kings=1", "points.kings"),
        ("--preset hearts --hand hearts", "end_at"),
        ("--preset canadian --set slough_to=right", "slough_to"),
        ("--preset hearts --set layout_start=7", "layout_start"),
        ("--preset barbu --set layout_start=7", "note: layout_start"),
        ("--set hands.no_kings.layout_start=7", "hands.no_kings.layout_start"),
        ("--set must_trump=void", "must_trump"),
        ("--preset barbu --set must_trump=void", "note: must_trump"),
        ("--set hands.all.must_trump=over", "hands.all.must_trump"),
        ("--set hands.solitaire.trumps=choose", "hands.solitaire.trumps"),
        ("--set 'hands=[{name=\"solitaire\"}]' --set trumps=spades", "note: trumps"),
        ("--set 'hands=[{name=\"solitaire\"}]' --set must_discard=queens", "note: must_discard"),
        ("--players 6 --set must_discard=twos", "twos in must_discard"),
        ("--set 'hands.all.must_discard=[\"hearts\",\"KH\"]'", "KH in hands.all.must_discard"),
        ("--preset hearts --set end_at=none --set order=choose", "order"),
        ("--preset hearts --set end_at=none --set declarer_keeps=2", "declarer_keeps"),
        ("--preset barbu --hand trumps", "order"),
    ] {
        let notices = sandbox.exits(0, &format!("tournament tricks {rules} --games 1")).1;
        assert!(notices.contains(&format!("{expected} changes nothing")), "{rules}: {notices}");
    }
    let notices = |rules: &str| sandbox.exits(0, &format!("tournament tricks {rules} --games 4")).1;
    assert!(notices("--set declarer_keeps=7").contains("seat 0 starts every hand"));
    let in_use =
        "--set 'groups.red=[\"hearts\"]' --set must_discard=red --set hands.all.trumps=choose --set must_trump=over";
    assert!(!notices(in_use).contains("changes nothing"));
}

#[test]
fn a_run_from_before_a_key_existed_keeps_its_default() {
    let sandbox = stored();
    let folder = sandbox.path("tricks");
    for (key, value) in [("moon.others", "26"), ("deck_count.4", "2")] {
        let changed = salad::Config::of_run(&folder).unwrap().set(key, value).unwrap();
        let refusal = salad::Run::resume(&folder, changed).err().unwrap().to_string();
        assert!(refusal.contains("is not what it began with"), "{refusal}");
    }
    sandbox
        .exits(0, "tournament master random --players 2 --knowledge casual --games 4 --seed 1 --shard 2/2 --out new");
    let merged = |line| crate::formats::shorter_sides(sandbox.summary(line));
    assert_eq!(merged("merge shard-1 new"), merged("merge shard-1 shard-2"));
    // The first model's file lacks those keys too.
    sandbox.exits(0, "tournament tricks learned:model=$ROOT/agents/models/tricks.safetensors --games 1");
}
