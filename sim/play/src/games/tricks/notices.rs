//! Notices for rule keys of `tricks` that are valid but change nothing, since a user who sets one has likely made a
//! mistake.

use salad_base::toml::to_table;
use salad_engine::internal::{SOLITAIRE, nearest};
use salad_engine::tricks::{Direction, Hand, HandRules, Moon, Penalty, Rules, Tricks};

pub(super) fn of(game: &Tricks) -> Vec<String> {
    let rules = game.rules();
    rules.hands.iter().flat_map(in_hand).chain(uncounted(rules)).chain(idle_keys(game)).collect()
}

fn in_hand(hand: &HandRules) -> Vec<String> {
    let name = &hand.name;
    let mut notices = Vec::new();
    if name == SOLITAIRE {
        // Only the keys that are set are written out, and all but these four are about tricks.
        let given = to_table(hand);
        let of_tricks = given.keys().filter(|key| !["name", "counts", "points", "slough"].contains(&key.as_str()));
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
    let points = rules.points.keys().filter_map(move |&penalty| {
        let why = match counting(penalty).count() {
            0 => format!("no hand counts {penalty}"),
            _ if counting(penalty).all(|hand| hand.points.contains_key(&penalty)) => {
                "each hand that counts it has its own".to_owned()
            }
            _ => return None,
        };
        Some(format!("points.{penalty} changes nothing, because {why}"))
    });
    let groups = rules.groups.keys().filter(move |&&name| counting(Penalty::Group(name)).count() == 0);
    points.chain(groups.map(|name| format!("groups.{name} changes nothing, because no hand counts {name}")))
}

/// A rule key, whether it is idle (set, but with nothing to act on), and the reason to give if it is.
type Idle = (&'static str, bool, &'static str);

const NO_MOON: &str = "a moon needs two cards or tricks that cost points";
const NO_SUIT: &str = "no suit is `unbroken`";
const NO_COST: &str = "no card that it covers costs points";
const NO_PASS: &str = "`slough_to` is none";

fn idle_keys(game: &Tricks) -> Vec<String> {
    let rules = game.rules();
    let notices = |prefix: &str, keys: Vec<Idle>| -> Vec<String> {
        let idle = keys.into_iter().filter(|(_, idle, _)| *idle);
        idle.map(|(key, _, why)| format!("{prefix}{key} changes nothing, because {why}")).collect()
    };
    let mut all = notices("", vec![("end_at", rules.end_at != game.end_at(), "--hand plays a hand once")]);
    // With `--hand`, an idle key is no surprise.
    if game.hands().len() == rules.hands.len() && rules.end_at == game.end_at() {
        all.extend(notices("", idle_in_game(game)));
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
    vec![
        ("moon", rules.moon.is_some() && none(|hand| hand.moon().is_some()), NO_MOON),
        ("broken_by", rules.broken_by != usual.broken_by && none(|hand| hand.unbroken().is_some()), NO_SUIT),
        ("safe_first_trick", rules.safe_first_trick && none(Hand::safe_first_trick), NO_COST),
        (
            "opening_lead",
            rules.opening_lead.is_some() && none(|hand| hand.opening_lead().is_some()),
            "it covers no hand",
        ),
        ("unbroken", rules.unbroken.is_some() && none(|hand| hand.unbroken().is_some()), "it covers no hand"),
        (
            "layout_start",
            rules.layout_start != usual.layout_start && none(Hand::is_solitaire),
            "there is no solitaire hand",
        ),
        ("slough_to", rules.slough_to != usual.slough_to && !sloughs, "`slough` is 0"),
        ("slough", ![0, usual.slough].contains(&rules.slough) && !passes, NO_PASS),
    ]
}

fn idle_in_hand(game: &Tricks, hand: &Hand, given: &HandRules) -> Vec<Idle> {
    let tricks = !hand.is_solitaire();
    let never_sloughs = game.every_hand().iter().all(|repeat| repeat.name() != hand.name() || repeat.slough() == 0);
    vec![
        ("moon", tricks && given.moon.flatten().is_some() && hand.moon().is_none(), NO_MOON),
        ("broken_by", tricks && given.broken_by.is_some() && hand.unbroken().is_none(), NO_SUIT),
        ("safe_first_trick", tricks && given.safe_first_trick == Some(true) && !hand.safe_first_trick(), NO_COST),
        ("slough", given.slough.is_some_and(|slough| slough > 0) && never_sloughs, NO_PASS),
    ]
}
