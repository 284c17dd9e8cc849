//! Notices for rule keys of `tricks` that are valid but change nothing, since a user who sets one has likely made a
//! mistake.

use itertools::Itertools;
use salad_base::text::shell_line;
use salad_base::toml::to_table;
use salad_engine::internal::{SOLITAIRE, nearest};
use salad_engine::tricks::{Cards, Direction, Hand, HandRules, Moon, MustTrump, Order, Penalty, Rules, Tricks};

use super::narration::has_trumps;

/// The keys of a hand that are not about tricks, and so mean something in the solitaire hand.
const NOT_OF_TRICKS: [&str; 7] = ["name", "counts", "points", "slough", "times", "times_each", "layout_start"];

pub(super) fn of(game: &Tricks) -> Vec<String> {
    let rules = game.rules();
    rules.hands.iter().flat_map(in_hand).chain(uncounted(rules)).chain(idle_keys(game)).collect()
}

fn in_hand(hand: &HandRules) -> Vec<String> {
    let name = &hand.name;
    let mut notices = Vec::new();
    if name == SOLITAIRE {
        // Only the keys that are set are written out.
        let given = to_table(hand);
        let of_tricks = given.keys().filter(|key| !NOT_OF_TRICKS.contains(&key.as_str()));
        notices.extend(
            of_tricks.map(|key| format!("hands.{name}.{key} changes nothing, because that hand has no tricks")),
        );
    } else if hand.counts.is_empty() {
        let meant = nearest(name, &[SOLITAIRE]).map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
        notices.push(format!("the hand {name:?} counts nothing, so nobody scores in it{meant}"));
    }
    let uncounted = hand.points.keys().filter(|penalty| !hand.counts.contains(penalty));
    notices.extend(uncounted.map(|penalty| {
        format!("hands.{name}.points.{penalty} changes nothing, because that hand does not count {penalty}")
    }));
    notices
}

fn uncounted(rules: &Rules) -> impl Iterator<Item = String> {
    let counting = |penalty: Penalty| rules.hands.iter().filter(move |hand| hand.counts.contains(&penalty));
    // A user who lists other hands keeps the printed points without having asked for them.
    let printed = Rules::default().points;
    let changed = rules.points.iter().filter(move |&(penalty, points)| printed.get(penalty) != Some(points));
    let points = changed.filter_map(move |(&penalty, _)| {
        let why = match counting(penalty).count() {
            0 => format!("no hand counts {penalty}{}", way_to_count(rules, penalty).unwrap_or_default()),
            _ if counting(penalty).all(|hand| hand.points.contains_key(&penalty)) => {
                "each hand that counts it has its own".to_owned()
            }
            _ => return None,
        };
        Some(format!("points.{penalty} changes nothing, because {why}"))
    });
    let discards = rules.hands.iter().flat_map(|hand| hand.must_discard.iter().flatten()).chain(&rules.must_discard);
    let is_used = move |group: Penalty| counting(group).count() > 0 || discards.clone().any(|&entry| entry == group);
    let groups = rules.groups.keys().filter(move |&&name| !is_used(Penalty::Group(name)));
    points.chain(groups.map(|name| format!("groups.{name} changes nothing, because no hand counts {name}")))
}

/// A sentence with the flag that would make the first hand of tricks count a penalty.
fn way_to_count(rules: &Rules, penalty: Penalty) -> Option<String> {
    let hand = rules.hands.iter().find(|hand| !hand.counts.is_empty())?;
    let flag = format!("hands.{}.counts=[{},{penalty}]", hand.name, hand.counts.iter().format(","));
    Some(format!(". To count it in the hand {}, add {}", hand.name, shell_line(&["--set", &flag])))
}

/// A rule key, whether it is idle (set, but with nothing to act on), and the reason to give if it is.
type Idle = (&'static str, bool, &'static str);

const NO_MOON: &str = "a moon needs two cards or tricks that cost points";
const NO_SUIT: &str = "no suit is `unbroken`";
const NO_COST: &str = "no card that it covers costs points";
const NO_HAND: &str = "it covers no hand";
const ONCE: &str = "--hand plays a hand once";
const NO_PASS: &str = "`slough_to` is none";

fn idle_keys(game: &Tricks) -> Vec<String> {
    let rules = game.rules();
    let notices = |prefix: &str, keys: Vec<Idle>| -> Vec<String> {
        let idle = keys.into_iter().filter(|(_, idle, _)| *idle);
        idle.map(|(key, _, why)| format!("{prefix}{key} changes nothing, because {why}")).collect()
    };
    let is_unpicked = rules.order == Order::Choose && game.quotas().is_empty();
    let mut all = notices("", vec![("end_at", rules.end_at != game.end_at(), ONCE), ("order", is_unpicked, ONCE)]);
    // With `--hand`, an idle key is no surprise.
    if game.hands().len() == rules.hands.len() && all.is_empty() {
        all.extend(notices("", idle_in_game(game)));
        all.extend(idle_discards(game));
        if game.most_hands() > 1 && rules.declarer_keeps >= game.most_hands() {
            all.push(format!("under declarer_keeps = {}, seat 0 starts every hand of the game", rules.declarer_keeps));
        }
        for (hand, given) in game.hands().iter().zip(&rules.hands) {
            all.extend(notices(&format!("hands.{}.", given.name), idle_in_hand(game, hand, given)));
        }
    }
    if game.hands().iter().filter_map(Hand::moon).any(|moon| moon == Moon::default()) {
        all.push("a moon gives every seat 0 points, since `others` is 0 unless it is set".to_owned());
    }
    all
}

fn idle_in_game(game: &Tricks) -> Vec<Idle> {
    let rules = game.rules();
    let usual = Rules::default();
    let none = |holds: fn(&Hand) -> bool| !game.every_hand().iter().any(holds);
    let sloughs = rules.slough > 0 || rules.hands.iter().any(|hand| hand.slough.is_some_and(|slough| slough > 0));
    let passes = rules.slough_to.iter().any(|&direction| direction != Direction::None);
    // Whether no hand that leaves a key to the game is one in which the key acts.
    let covers_none = |is_own: fn(&HandRules) -> bool, acts: fn(&Hand) -> bool| {
        game.hands().iter().zip(&rules.hands).all(|(hand, given)| is_own(given) || !acts(hand))
    };
    let one_deal = game.most_hands() == 1;
    vec![
        ("trumps", rules.trumps.is_some() && covers_none(|given| given.trumps.is_some(), has_trumps), NO_HAND),
        (
            "must_trump",
            rules.must_trump != MustTrump::No && covers_none(|given| given.must_trump.is_some(), has_trumps),
            "no hand that it covers has `trumps`",
        ),
        (
            "must_discard",
            !rules.must_discard.is_empty()
                && covers_none(|given| given.must_discard.is_some(), |hand| !hand.is_solitaire()),
            NO_HAND,
        ),
        ("order", rules.order == Order::Choose && one_deal, "there is only one hand to pick"),
        ("declarer_keeps", rules.declarer_keeps > 1 && one_deal, "the game has only one hand"),
        ("moon", rules.moon.is_some() && none(|hand| hand.moon().is_some()), NO_MOON),
        ("broken_by", rules.broken_by != usual.broken_by && none(|hand| hand.unbroken().is_some()), NO_SUIT),
        ("safe_first_trick", rules.safe_first_trick && none(Hand::safe_first_trick), NO_COST),
        ("opening_lead", rules.opening_lead.is_some() && none(|hand| hand.opening_lead().is_some()), NO_HAND),
        ("unbroken", rules.unbroken.is_some() && none(|hand| hand.unbroken().is_some()), NO_HAND),
        (
            "layout_start",
            rules.layout_start != usual.layout_start
                && covers_none(|given| given.layout_start.is_some(), Hand::is_solitaire),
            if none(Hand::is_solitaire) { "there is no solitaire hand" } else { "the solitaire hand has its own" },
        ),
        ("slough_to", rules.slough_to != usual.slough_to && !sloughs, "`slough` is 0"),
        ("slough", ![0, usual.slough].contains(&rules.slough) && !passes, NO_PASS),
    ]
}

/// A notice for each entry of a `must_discard` that can never bind a seat.
fn idle_discards(game: &Tricks) -> Vec<String> {
    let rules = game.rules();
    let mut notices = Vec::new();
    for (hand, given) in game.hands().iter().zip(&rules.hands) {
        let prefix = if given.must_discard.is_some() { format!("hands.{}.", given.name) } else { String::new() };
        let mut earlier = Cards::NONE;
        for (entry, &cards) in
            given.must_discard.as_ref().unwrap_or(&rules.must_discard).iter().zip(hand.must_discard())
        {
            let in_deck = cards & game.deck().cards();
            let why =
                if in_deck.is_empty() { "the deck has no such card" } else { "earlier entries have all its cards" };
            let notice = format!("{entry} in {prefix}must_discard changes nothing, because {why}");
            if (in_deck & !earlier).is_empty() && !notices.contains(&notice) {
                notices.push(notice);
            }
            earlier |= cards;
        }
    }
    notices
}

fn idle_in_hand(game: &Tricks, hand: &Hand, given: &HandRules) -> Vec<Idle> {
    let tricks = !hand.is_solitaire();
    let never_sloughs = game.every_hand().iter().all(|repeat| repeat.name() != hand.name() || repeat.slough() == 0);
    vec![
        (
            "must_trump",
            tricks && given.must_trump.is_some_and(|rule| rule != MustTrump::No) && !has_trumps(hand),
            "that hand has no `trumps`",
        ),
        ("layout_start", tricks && given.layout_start.is_some(), "only the solitaire hand has rows"),
        ("moon", tricks && given.moon.flatten().is_some() && hand.moon().is_none(), NO_MOON),
        ("broken_by", tricks && given.broken_by.is_some() && hand.unbroken().is_none(), NO_SUIT),
        ("safe_first_trick", tricks && given.safe_first_trick == Some(true) && !hand.safe_first_trick(), NO_COST),
        ("slough", given.slough.is_some_and(|slough| slough > 0) && never_sloughs, NO_PASS),
    ]
}
