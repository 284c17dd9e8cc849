//! Picking a hand, naming trumps and naming a rank, as a person, a simple rule and an outside bot do them.

use serde_json::Value;

use crate::Sandbox;
use crate::play::{play, replies};

const BARBU: &str = "--preset barbu --seed 1 --worlds 4";

/// Types each line in turn, and checks that its reply has the words beside it.
fn assert_replies(line: &str, exchanges: &[(&str, &str)]) {
    let told =
        play(&Sandbox::new(), line, &exchanges.iter().map(|(typed, _)| format!("{typed}\n")).collect::<String>());
    assert!(replies(&told).len() > exchanges.len(), "{told}");
    for (reply, (typed, expected)) in replies(&told).into_iter().zip(exchanges) {
        assert!(reply.contains(expected), "{typed}: {reply}");
    }
}

#[test]
fn declarations_are_taken_as_people_type_them_and_can_be_taken_back() {
    let back = |question| ("back", question);
    assert_replies(
        BARBU,
        &[
            ("back", "cannot be taken back"),
            ("no", "That could be no_tricks, or no_hearts"),
            ("8", "from 1 to 7"),
            ("hint", "points above the table's mean to expect from this deal and the later deals"),
            ("No Last", "You pick no_last_two: the second last trick 10, the last trick 20."),
            back("Pick the hand:"),
            ("TRU", "tricks -5 each (to be won)"),
            ("x", "not a suit"),
            ("q", "Type quit"),
            ("h", "You name hearts as trumps."),
            back("Name the trumps:"),
            ("♠", "Spades are trumps."),
            back("Name the trumps:"),
            ("2", "diamonds as trumps"),
            back("Name the trumps:"),
            back("Pick the hand:"),
            ("7", " 7) sevens"),
            ("h", "Type a rank"),
            ("15", "not a rank"),
            ("f", "not a rank"),
        ],
    );
    for (typed, rank) in
        [("7", "sevens"), ("10", "tens"), ("t", "tens"), ("Q", "queens"), ("1", "aces"), ("Six", "sixes")]
    {
        assert_replies(BARBU, &[("sol", "solitaire"), (typed, &format!("You start the rows from the {rank}."))]);
    }
    assert_replies(BARBU, &[("1", "Lead:"), ("1", "Trick 1"), ("back", "cannot be taken back")]);
    let five = "tricks --players 5 --hand solitaire --set layout_start=choose --seed 1 --worlds 1 --seat 1";
    assert_replies(five, &[("2", "cannot start from the twos"), ("3", "Slough 3 cards")]);
}

#[test]
fn a_hand_that_is_used_up_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let told = play(&sandbox, "--preset king --seed 1 --worlds 1", &"no_queens\n1\n".repeat(150));
    assert!(told.contains("The table has already played no_queens twice"), "{told}");
    let told = play(&sandbox, "--preset trex --seed 1 --worlds 1", &"No King\n1\n".repeat(30));
    assert!(told.contains("You have already picked no_king once"), "{told}");
}

#[test]
fn a_person_plays_each_preset_to_its_end_and_hears_every_pick() {
    let sandbox = Sandbox::new();
    for (preset, deals, expected) in [
        ("dealers-choice", 7, "You receive"),
        ("barbu", 28, "must beat"),
        ("king", 20, "You cannot follow suit, so you must discard a "),
        ("trex", 20, "The rows start from the jacks."),
    ] {
        let told = play(&sandbox, &format!("--preset {preset} --seed 3 --worlds 1 --seat 1"), &"1\n".repeat(400));
        let picks = told.lines().filter(|line| line.starts_with("You pick ") || line.contains(" picks "));
        assert_eq!([picks.count(), told.matches(&format!(" of {deals}, for ")).count()], [deals; 2]);
        assert!(told.contains(expected) && told.contains("\nReview of your") && !told.contains("Try again"), "{told}");
        // The rows of the last score sheet add up to its totals.
        let sheet = told.rsplit("\nhand ").next().unwrap().split("\n\n").next().unwrap().lines().skip(1);
        let own: Vec<i32> = sheet.map(|row| row.split_whitespace().nth_back(2).unwrap().parse().unwrap()).collect();
        assert_eq!(own.iter().sum::<i32>(), 2 * own.last().unwrap(), "{told}");
    }
}

#[test]
fn the_name_of_a_hand_cannot_reorder_the_screen() {
    let sandbox = Sandbox::new();
    let hands = r#"[{ name = "a\u202Eb", counts = ["trick"], times = 2 }, { name = "quit", counts = ["trick"] }]"#;
    sandbox.write("c.toml", format!("game = 'tricks'\n[rules]\norder = 'choose'\nhands = {hands}"));
    let told = play(&sandbox, "--config c.toml --seed 1 --worlds 2", &format!("rules\nhint\n{}", "1\n".repeat(60)));
    sandbox.exits(0, "tournament --config c.toml --games 1 --out run");
    for told in [told, sandbox.exits(0, "replay run 0 --explain --worlds 1").0] {
        assert!(told.contains("a\\u{202e}b x2") && !told.contains('\u{202e}'), "{told}");
    }
}

#[test]
fn advice_on_a_pick_says_what_its_values_are() {
    let sandbox = Sandbox::new();
    let position = include_str!("../../../configs/positions/barbu.toml");
    let advise = |text: &str| {
        sandbox.write("p.toml", text);
        sandbox.summary("advise p.toml --worlds 256")
    };
    let pick = advise(position);
    assert!(pick["value"].as_str().unwrap().contains("later deals") && pick["moves"].as_array().unwrap().len() == 5);
    assert_eq!(pick["moves"][0]["move"], "trumps");
    assert!(pick["moves"][0]["reason"].as_str().unwrap().contains("in this deal"), "{pick}");
    for text in ["'No Queens, Solitaire'", "'no_queens solitaire'"] {
        assert_eq!(advise(&position.replace(r#"["no_queens", "solitaire"]"#, text)), pick);
    }
    let trumps = advise(&format!("{position}hand = 'trumps'"));
    assert!(trumps["moves"][0]["move"] == "spades" && trumps["moves"][0]["value"].as_f64() < Some(-30.0), "{trumps}");
    assert!(trumps["moves"][0]["reason"].as_str().unwrap().starts_with("wins more than "), "{trumps}");

    for (more, expected) in [
        ("hand = 'no_queens'", "no longer open"),
        ("hand = 'trumps'\ntrumps = 'stars'", "trumps: \"stars\" is not a suit"),
        ("hand = 'trumps'\nplays = '2C 3C 4C 5C'", "give trumps"),
        ("hand = 'no_king'\ntrumps = 'H'", "do not allow hearts"),
        ("layout_start = 15", "layout_start: \"15\" is not a rank"),
    ] {
        sandbox.write("p.toml", format!("{position}{more}"));
        assert!(sandbox.refuses("advise p.toml").contains(expected), "{more}");
    }
}

#[test]
fn simple_rules_declare_and_follow_the_suit_led() {
    let sandbox = Sandbox::new();
    let agent = "random:pick=first,trumps=long,layout_start=near,follow=low,discard=high";
    sandbox.exits(
        0,
        &format!("tournament --preset barbu {agent} --set hands.trumps.must_trump=no --games 3 --seed 1 --log log"),
    );
    let cards = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    let rank = |card: &&String| "23456789TJQKA".find(&card[..1]);
    for game in sandbox.log("log") {
        for hand in game["hands"].as_array().unwrap().iter().skip(5).step_by(7) {
            let mut held = [0, 1, 2, 3].map(|seat| cards(&hand["dealt"][seat]));
            let own = &held[hand["declarer"].as_u64().unwrap() as usize];
            let length = |suit: &str| own.iter().filter(|card| card.ends_with(suit)).count();
            let named = hand["trumps"].as_str().unwrap()[..1].to_uppercase();
            assert_eq!(Some(length(&named)), ["C", "D", "H", "S"].map(length).into_iter().max());
            let moves: Vec<(usize, String)> = serde_json::from_value(hand["moves"].clone()).unwrap();
            for (place, (seat, card)) in moves.iter().enumerate() {
                let lowest = held[*seat].iter().filter(|own| own[1..] == moves[place / 4 * 4].1[1..]).min_by_key(rank);
                let due = lowest.or(held[*seat].iter().max_by_key(rank)).unwrap();
                assert!(place % 4 == 0 || rank(&card) == rank(&due), "{card} in {hand}");
                held[*seat].retain(|own| own != card);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn an_outside_bot_declares_in_words_and_is_told_what_was_declared() {
    use serde_json::json;

    let sandbox = Sandbox::new();
    let line = "random --games 4 --seed 1 --threads 1";
    for preset in ["dealers-choice", "barbu", "king", "trex"] {
        let bot = format!("'exec:shared=true,cmd=sh -c \"tee {preset} | python3 $ROOT/sim/examples/bot.py\"'");
        let summary = sandbox.summary(&format!("tournament --preset {preset} {bot} {line}"));
        assert!(summary["agents"][0]["mean"].as_f64() < summary["agents"][1]["mean"].as_f64(), "{preset}");
    }
    let requests = sandbox.log("barbu");
    let first = |phase: &str| requests.iter().find(|request| request["view"]["phase"] == phase).unwrap();
    assert_eq!(first("choose_hand")["legal"], first("choose_hand")["view"]["hands"]);
    assert_eq!(first("choose_trumps")["legal"], json!(["clubs", "diamonds", "hearts", "spades"]));
    let request = first("choose_rank");
    let seat = request["seat"].as_u64().unwrap() as usize;
    assert_eq!((&request["legal"][8], &request["view"]["layout_start"]), (&json!("T"), &Value::Null));
    assert_eq!(request["view"]["picks_left"][seat], json!(vec![0; 7]));
    for view in requests.iter().map(|request| &request["view"]).filter(|view| view["phase"] == "trick") {
        assert_eq!(view["trumps"].is_string(), view["hand"] == "trumps");
        assert_eq!(view["picks"].as_array().unwrap().last(), Some(&view["hand"]));
        assert_eq!(view["declarer"], view["hand_number"].as_u64().unwrap() / 7);
        let led = view["led"].as_str().map(|suit| suit[..1].to_uppercase());
        assert_eq!(led.as_deref(), view["trick"][0].as_str().map(|card| &card[1..]));
    }
}
