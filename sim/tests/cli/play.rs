//! A person at the table.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::Sandbox;
use crate::bad_input::assert_refused;

/// Runs to the end of the input or of the game, which must be clean. Returns the transcript.
pub(crate) fn transcript(mut command: Command, input: &[u8]) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The game may end before the input does.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn play(sandbox: &Sandbox, line: &str, input: &str) -> String {
    let mut command = sandbox.command(&format!("play {line}"));
    command.env_remove("CLICOLOR_FORCE");
    transcript(command, input.as_bytes())
}

fn first_moves() -> String {
    "1\n".repeat(400)
}

fn cards(text: &str) -> BTreeSet<&str> {
    let is_card = |word: &&str| matches!(word.as_bytes(), [rank, suit] if b"23456789TJQKA".contains(rank) && b"CDHS".contains(suit));
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(is_card).collect()
}

/// What followed each line of input.
pub(crate) fn replies(transcript: &str) -> Vec<&str> {
    transcript.split("\n> ").skip(1).map(|turn| turn.split_once('\n').unwrap().1).collect()
}

#[test]
fn every_game_plays_to_its_end_under_any_rules() {
    let sandbox = Sandbox::new();
    for (line, ending) in [
        ("tricks mc:worlds=4", " with "),
        ("tricks learned cheater:worlds=2 ismcts:iterations=8 --hand all --seat 3", " with "),
        ("tricks random --players 8 --hand no_hearts --hand solitaire --set twin_wins=first", " with "),
        ("tricks --players 7 --set slough=7 --set must_follow_suit=false", " with "),
        ("--config $ROOT/configs/canadian.toml --players 3", " with "),
        ("tricks --set 'hands=[{name=\"idle\"}]'", "The game is a draw."),
        ("master learned --players 5 --set talk=true --seat 4", "with 3 objectives."),
        ("master --players 2 --set tie=nobody --set win_at=20 --deck $ROOT/configs/decks/foods-with-meat.csv", " win"),
        ("solo mc:worlds=4 random --knowledge blind", "On the same deal, random scores"),
        ("solo --nutrient fiber --set placement=ends --set count_start=false", "You score "),
    ] {
        let told = play(&sandbox, &format!("{line} --seed 5 --worlds 8"), &first_moves());
        let (game, _) = told.split_once("\nReview of your").unwrap_or_else(|| panic!("{line}\n{told}"));
        assert!(game.trim_end().rsplit("\n\n").next().unwrap().contains(ending), "{line}\n{told}");
        assert!(!told.contains("You leave") && !told.contains("Try again"), "{line}\n{told}");
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn the_score_sheet_is_that_of_the_same_moves_in_a_tournament() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks heuristic --games 1 --seed 9 --log log");
    let game = &sandbox.log("log")[0];
    let mut told = String::new();
    let mut input = String::new();
    for hand in game["hands"].as_array().unwrap() {
        for own in hand["moves"].as_array().unwrap().iter().filter(|step| step[0] == 2) {
            told += &format!("{}\n", own[1].as_str().unwrap());
        }
    }
    // Forced cards are played for the person, so each answer waits until it is known how many to skip.
    let mut own = told.lines();
    loop {
        let so_far = play(&sandbox, "tricks --seat 2 --seed 9 --worlds 1", &input);
        if !so_far.contains("You leave") {
            let total = so_far.lines().rfind(|line| line.starts_with("total")).unwrap();
            let total: Vec<i64> = total.split_whitespace().skip(1).map(|points| points.parse().unwrap()).collect();
            return assert_eq!(serde_json::json!(total), game["scores"]);
        }
        let forced = replies(&so_far).iter().rev().nth(1).map_or(0, |reply| reply.matches("Your only move").count());
        input += &format!("{}\n", own.nth(forced).unwrap());
    }
}

#[test]
fn no_card_is_shown_before_the_person_may_know_it() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks heuristic --games 1 --seed 4 --log log");
    let told = play(&sandbox, "tricks --seat 1 --seed 4 --worlds 8", &"hint\ntable\nscore\n1\n".repeat(120));
    let hands = told.split("\nReview").next().unwrap().split("\nHand ").skip(1);
    for (told, hand) in hands.zip(sandbox.log("log")[0]["hands"].as_array().unwrap()) {
        let dealt = hand["dealt"][1].to_string();
        let mut known = cards(&dealt);
        assert_eq!(cards(told.split("\n> ").next().unwrap()), known);
        for line in told.lines() {
            if line.starts_with("Trick ") || line.starts_with("You receive") || line.contains(" lays ") {
                known.extend(cards(line));
            }
            assert!(cards(line).is_subset(&known), "{line}");
        }
        assert_eq!((told.matches("You receive").count(), told.matches("sloughs").count(), known.len()), (1, 0, 52));
    }
}

#[test]
fn no_value_is_shown_before_the_person_may_know_it() {
    let sandbox = Sandbox::new();
    // Every value of food 17 has the digits 9017 in it.
    let rows = (10..50).map(|food| format!("food{food},90{food},90{food}.1,90{food}.2,90{food}.3\n"));
    sandbox.write("deck.csv", format!("name,calorie,protein,carbohydrate,fiber\n{}", rows.collect::<String>()));
    let valued = |text: &str| (10..50).filter(|food| text.contains(&format!("90{food}"))).collect::<BTreeSet<_>>();
    let named = |text: &str| (10..50).filter(|food| text.contains(&format!("food{food}"))).collect::<BTreeSet<_>>();
    for (game, reveals, visible) in [("master --set talk=true --seat 2", "Yours was", 9), ("solo", "You put", 1)] {
        let told = play(
            &sandbox,
            &format!("{game} --deck deck.csv --any-values --seed 3 --worlds 8"),
            &"hint\n1\n".repeat(80),
        );
        let opening = told.split("\n> ").next().unwrap();
        assert_eq!((valued(opening).len(), named(opening).len()), (visible, visible + 5));
        let mut hidden = &named(opening) - &valued(opening);
        for line in told.lines().take_while(|line| !line.starts_with("Review of")) {
            if line.starts_with(reveals) || line.starts_with("Seat") && line.contains(" draws ") {
                hidden = &hidden - &named(line.split(" rather than").next().unwrap());
            } else if line.starts_with("pile of") || line.starts_with("Hand:") {
                hidden.extend(named(line));
            }
            assert!(valued(line).is_disjoint(&hidden), "{line}\n{told}");
        }
        assert!(told.contains(reveals));
    }
}

#[test]
fn cards_are_taken_as_people_type_them_and_nonsense_asks_again() {
    let sandbox = Sandbox::new();
    // Seat 0 is dealt 5C TC KC 7D KD TH QH KH 3S 6S 8S TS QS.
    let line = "tricks --seed 1 --worlds 8";
    for typed in ["qh 10c ks\nqh 10c QS", " QH,tc,  Q♠ \r", "2 7 13", "13.\n7)\nTc", "\u{feff}qs\n\n10♣ qH"] {
        assert!(play(&sandbox, line, &format!("{typed}\n")).contains("You slough TC QH QS to seat 1."), "{typed}");
    }
    let long = "7".repeat(100_000);
    let refusals = [
        ("zz", "not a card"),
        ("2c", "You hold no 2C"),
        ("qh qh", "only one QH"),
        ("0", "from 1 to 13"),
        ("14", "from 1 to 13"),
        (&long, "from 1 to 13"),
        ("-1", "not a card"),
        ("1 2 3 4", "Choose 3 cards"),
        (",", "Choose 3 cards"),
        ("\x1b[2J é", "not a card"),
        ("1 2 3", "You slough"),
        ("7d kd", "Choose 1 card."),
        ("7d", "Trick 1"),
        ("kd", "must follow suit, with one of your hearts"),
        ("10H", "Trick 2"),
    ];
    let told = play(&sandbox, line, &refusals.map(|(typed, _)| format!("{typed}\n")).concat());
    for (reply, (typed, expected)) in replies(&told).into_iter().zip(refusals) {
        assert!(reply.lines().next().unwrap().contains(expected), "{typed}: {reply}");
    }
    assert!(!told.contains('\x1b') && told.contains("You leave the game."));
    assert!(play(&sandbox, "tricks --seed 2 --seat 2 --hand solitaire", "3c 4d 6d\n3s\n").contains("does not fit"));
    assert!(transcript(sandbox.command("play solo"), b"\xff\xfe\0\nquit\n1\n").contains("not on the list"));
}

#[test]
fn foods_are_taken_by_the_start_of_their_name() {
    let sandbox = Sandbox::new();
    let names = ["Pea", "Pear", "Peach", "Crème brûlée", "Brussels sprouts", "7 Up \x1b[2J"];
    let rows = names.iter().enumerate().map(|(place, name)| format!("{name},{place},1,1,1\n"));
    sandbox.write("deck.csv", format!("name,calorie,protein,carbohydrate,fiber\n{}", rows.collect::<String>()));
    let line = |seed: u64| format!("solo --deck deck.csv --nutrient calorie --worlds 8 --seed {seed}");
    let starting_with = |name: &str| {
        (0..100).map(line).find(|line| play(&sandbox, line, "").contains(&format!("calorie: {name} ("))).unwrap()
    };
    let most = starting_with("Peach");
    let last = starting_with("Pea");
    for (line, typed, expected) in [
        (&most, "pea", "Place Pea:"),
        (&most, "PEAR", "Place Pear:"),
        (&most, "creme b", "Place Crème brûlée:"),
        (&most, "sprou", "Place Brussels sprouts:"),
        (&most, "br", "Place Brussels sprouts:"),
        (&most, "7 u", "Place 7 Up \\u{1b}[2J:"),
        (&most, "7", "from 1 to 5"),
        (&most, "peach", "not on the list"),
        (&most, "!", "not on the list"),
        (&most, "pear\nleft", "You put Pear (1 kcal) left of Peach (2 kcal). It fits."),
        (&most, "pear\nr", "You put Pear (1 kcal) right of Peach (2 kcal). It does not fit."),
        (&last, "pea", "That could be Pea"),
    ] {
        let told = play(&sandbox, line, &format!("{typed}\n"));
        assert!(told.contains(expected) && !told.contains('\x1b'), "{typed}\n{told}");
    }
}

#[test]
fn commands_answer_and_change_nothing() {
    let sandbox = Sandbox::new();
    let line = "tricks --seed 1 --set points.kings=77 --hand no_kings --worlds 64";
    let told = play(&sandbox, line, "HELP\nrules\nscore\nhint\ntable\nquit\n1\n");
    let [help, rules, score, hint, table, quit] = replies(&told)[..] else { panic!("{told}") };
    assert!(help.contains("qh") && rules.contains("kings 77 each") && score.contains("total"));
    assert!(told.split("\n> ").next().unwrap().ends_with(table) && quit == "You leave the game.\n");
    let values: Vec<f64> =
        hint.lines().skip(1).map(|line| line.split_whitespace().next().unwrap().parse().unwrap()).collect();
    assert!(cards(hint) == cards(table) && values.is_sorted() && values[0] >= 0.0 && values[0] < values[12]);

    let ending = |input: &str| play(&sandbox, line, input).rsplit("\n> ").next().unwrap().to_owned();
    assert_eq!(ending(&"hint\nrules\n1\n".repeat(20)), ending(&first_moves()));
}

#[test]
fn only_what_has_shown_nothing_can_be_taken_back() {
    let sandbox = Sandbox::new();
    let ending = |line: &str, input: &str| replies(&play(&sandbox, line, input)).pop().unwrap().to_owned();
    let tricks = "tricks --seed 1 --worlds 64";
    let solo = "solo --seed 1 --nutrient calorie --worlds 64";
    assert_eq!(ending(tricks, "qh\nkh\nback\n3s 6s\n8s\nback\n"), ending(tricks, "3s 6s 8s\n"));
    assert_eq!(ending(solo, "beet\nback\nback\nq\nsesame\nleft\n"), ending(solo, "sesame\nleft\n"));
    assert!(play(&sandbox, solo, "beet\nright\nback\n").contains("cannot be taken back"));
    assert!(!play(&sandbox, "master --seed 2", "1\nq\nh\n").contains("You play"));
}

#[test]
fn the_rules_told_are_those_played() {
    let sandbox = Sandbox::new();
    for (line, expected, absent) in [
        ("tricks --hand all", "the last trick 75 more", "solitaire"),
        ("tricks --hand all --set last_trick_adds=false", "the last trick 75 in place of 5", "more"),
        ("--config $ROOT/configs/canadian.toml", "the king of spades 100", "slough"),
        ("master --players 2 --set win_at=8", "run out", "Second"),
        ("master --set talk=true", "may lie", "run out"),
        ("solo --set count_start=false", "from  0  You know nothing", "from  1 "),
    ] {
        let told = play(&sandbox, &format!("{line} --seed 1"), "rules\n");
        assert!(replies(&told)[0].contains(expected) && !replies(&told)[0].contains(absent), "{told}");
    }
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::new();
    let coloured = |variables: &[(&str, &str)]| {
        let mut command = sandbox.command("play tricks --seed 1");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied());
        transcript(command, b"")
    };
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]).contains("\x1b[31mQH"));
    assert!(
        !coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b') && !coloured(&[]).contains('\x1b')
    );
}

fn review(line: &str, input: &str) -> String {
    let sandbox = Sandbox::new();
    let rows = [("Kale", 50), ("Pear", 52), ("Plum", 54), ("Leaf", 2), ("Nuts", 600), ("Oil", 900), ("Fig", 51)];
    let rows = rows.map(|(name, value)| format!("{name},{value},1,1,1\n")).concat();
    sandbox.write("deck.csv", format!("name,kcal per serving,protein,carbohydrate,fiber\n{rows}"));
    sandbox.write("me.toml", "[calorie]\nslope = 1\nspread = 0.02");
    play(&sandbox, line, input)
}

#[test]
fn a_review_never_blames_a_person_for_knowing_more_than_the_model() {
    let told = review("solo --seed 3 --nutrient fiber", "1\n2\n1\n3\nquit\n");
    assert!(told.contains("Values are per 100 g.") && told.contains("You put Pear (3.1 g) right of Carrot (2.8 g)"));
    assert!(told.contains("none that was clearly costly"), "{told}");
    // Tomato has 18 and the row starts at 32, but most foods have more.
    let told = review("solo --seed 1 --nutrient calorie --knowledge blind", "tomato\nleft\n");
    assert!(told.contains("none that was clearly costly"), "{told}");
}

#[test]
fn a_review_tells_strategy_from_knowledge_and_from_luck() {
    // The row starts with Strawberry, at 32 calories. Sesame Seeds have 573, Beet 44 and Tomato 18.
    let solo = "solo --seed 1 --nutrient calorie";
    for (flags, input, expected) in [
        (
            "",
            "sesame\nleft\n",
            "Better was right of Strawberry (32 kcal).\n   A gap in knowledge. In truth: Sesame Seeds (573",
        ),
        ("", "beet\nright\nchia\nbetween\n", "more foods in the row.\n   An error of strategy"),
        ("--knowledge blind", "tomato\nright\n", "Bad luck: 100% of players"),
        ("--knowledge novice", "beet\nleft\n", "Bad luck"),
        ("--knowledge me.toml", "beet\nleft\n", "In truth: Beet (44 kcal).\nIt takes your knowledge to be me.toml.\n"),
        ("--knowledge me.toml", "beet\nleft\n", "A gap in knowledge"),
    ] {
        let told = review(&format!("{solo} {flags}"), input);
        assert!(told.contains(expected), "{told}");
    }
}

#[test]
fn a_food_that_was_risky_only_by_its_hidden_value_is_no_error() {
    let line = |seed: u64| format!("solo --deck deck.csv --nutrient calorie --knowledge keen --seed {seed}");
    let told = (0..40)
        .map(|seed| review(&line(seed), "plum\nleft\n"))
        .find(|told| told.contains("left of Pear (52 kcal). It does not"));
    let told = told.unwrap();
    assert!(told.contains("Values are per serving.") && told.contains("Bad luck"), "{told}");
    assert!(!told.contains("An error"), "{told}");
}

#[test]
fn a_slough_is_reviewed_whole_in_whatever_order_it_was_typed() {
    let reviews = ["3s 6s 8s\n", "8s\n3s\n6s\n"].map(|typed| {
        let told = play(&Sandbox::new(), "tricks --seed 1 --worlds 256", typed);
        told.split_once("Review of your 1 decision,").unwrap().1.to_owned()
    });
    assert!(reviews[0] == reviews[1] && reviews[0].contains("You chose 3S 6S 8S. Better was "), "{reviews:?}");
}

#[test]
fn a_table_that_cannot_be_set_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "game = 'tricks'\nagents = ['exec:cmd=sh']");
    for (line, expected) in [
        ("play", "name a game"),
        ("play trick", "did you mean \"tricks\""),
        ("play tricks mcc", "did you mean \"mc\""),
        ("play tricks --seat 4", "last seat is 3"),
        ("play master mc mc --players 2", "has 1 seat beside yours"),
        ("play tricks --knowledge keen", "for master and solo"),
        ("play solo --worlds 0", "from 1 to"),
        ("play --config c.toml", "--allow-exec"),
    ] {
        assert_refused(&sandbox, line, expected);
    }
}
