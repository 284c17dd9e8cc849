//! The obvious changes to try against each flaw, from the smallest to the largest.
//!
//! A change is written with rule keys, as `--set` takes them. A change whose keys the game lacks is left out, so one list
//! serves every game. The caller passes over a change that cannot be played.

use itertools::Itertools;
use salad_base::text::{shell_line, toml_text};
use toml::{Table, Value};

use super::job::CheckJob;
use super::sampling::Estimate;
use super::topic::{
    DEAD_HAND, DEAD_OBJECTIVE, DECIDED_EARLY, DOMINANT_FOOD, DOMINANT_HAND, FEW_CHOICES, LUCK, SEATS, SIMPLE_STRATEGY,
    TIES, TITLES, Topic,
};

/// The name of the deck without its dominant foods, in the run's folder.
pub(super) const CURED_DECK: &str = "cured-deck";

/// The rule keys that say which game this is. Taking one back to its default would not be a small change.
const IDENTITY: [&str; 7] = ["hands", "points", "groups", "removed", "deck_count", "places", "objectives"];

/// The hands are not repeated to make a game of more than this many.
const MOST_HANDS: usize = 16;

/// What a hand's points are multiplied by, on top of the factor that would just bring the hand to its threshold.
const LIGHTER: [f64; 7] = [0.95, 0.85, 0.7, 0.5, 0.25, 0.1, 0.03];
const HEAVIER: [f64; 8] = [1.2, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// Rule keys, each with its new value.
    Rules(Vec<(String, String)>),
    /// The names of foods to take out of the deck.
    WithoutFoods(Vec<String>),
}

/// The flags that set these rule keys.
pub(super) fn flags(keys: &[(String, String)]) -> String {
    shell_line(&keys.iter().flat_map(|(key, value)| ["--set".to_owned(), format!("{key}={value}")]).collect_vec())
}

/// The changes to try against the flawed `items` of a topic, at a table of so many `seats`. `shown` has all that one
/// player shows under the unchanged rules.
pub(super) fn against(
    topic: &Topic,
    items: &[String],
    shown: &[Estimate],
    job: &CheckJob,
    seats: usize,
) -> Vec<Change> {
    let rules = RuleBook { rules: &job.rules, seats };
    let hands = |topic: &'static Topic| shown.iter().filter(move |own| own.topic.is(topic));
    let at_fault = |own: &&Estimate| own.item.as_ref().is_some_and(|item| items.contains(item));
    let house_rules =
        job.facts.house_rules(&job.rules).into_iter().filter(|(key, _)| !IDENTITY.contains(&key.as_str()));
    let printed = job.facts.completed(&Table::new());
    let undone = house_rules.filter_map(|(key, _)| Some(vec![(key.clone(), toml_text(printed.get(key)?))]));
    let more_choice =
        [rules.steps("hand_size", &[1, 2, 3]), rules.steps("offered", &[1, 2]), rules.steps("slough", &[1, 2, 3])];

    let own = match topic.name {
        name if name == DOMINANT_FOOD.name => return vec![Change::WithoutFoods(items.to_vec())],
        name if name == DOMINANT_HAND.name => vec![rules.reweighed(hands(&DOMINANT_HAND).filter(at_fault), &LIGHTER)],
        name if name == DEAD_HAND.name => vec![rules.reweighed(hands(&DEAD_HAND).filter(at_fault), &HEAVIER)],
        name if name == SEATS.name => vec![
            rules.values("next_start", &["left", "trailing", "winner"]),
            rules.values("simultaneous", &["true"]),
            rules.values("tie", &["latest", "nobody"]),
            rules.steps("win_at", &[1, -1]),
            rules.steps("offered", &[-1, -2]),
            rules.values("objectives_used", &["7", "6", "5", "4", "3"]),
            rules.values("opening_lead", &["2C", "3C"]),
            rules.steps("slough", &[1, 3]),
            rules.hands_repeated(&[2, seats]),
        ],
        name if name == LUCK.name => {
            [&more_choice[..], &[rules.steps("win_at", &[1, 2]), rules.hands_repeated(&[2, 4, 8])]].concat()
        }
        name if name == DECIDED_EARLY.name => vec![
            rules.values("next_start", &["trailing"]),
            rules.steps("win_at", &[1, 2]),
            rules.reweighed(hands(&DOMINANT_HAND).filter(|own| own.excess() > 0.0), &LIGHTER),
            rules.last_hand_heavier(),
        ],
        name if name == FEW_CHOICES.name => {
            [&more_choice[..], &[rules.values("must_follow_suit", &["false"])]].concat()
        }
        name if name == SIMPLE_STRATEGY.name => {
            [&more_choice[..], &[rules.values("talk", &["true"]), rules.values("trumps", &["choose"])]].concat()
        }
        name if name == TIES.name => vec![
            rules.steps("objectives_used", &[1, 2, 3]),
            rules.steps("win_at", &[-1, -2]),
            rules.uneven_points(),
            rules.hands_repeated(&[2, 4, 8, 16]),
        ],
        name if name == DEAD_OBJECTIVE.name => vec![rules.objectives_without(items)],
        name if name == TITLES.name => vec![rules.titles_moved()],
        _ => Vec::new(),
    };
    // A hand's weight has one obvious cure. Any other flaw may come from a house rule, so those are undone first.
    let undone = undone.filter(|_| topic.figure != DOMINANT_HAND.figure);
    undone.chain(own.into_iter().flatten()).filter(|keys| !keys.is_empty()).map(Change::Rules).unique().collect()
}

type Keys = Vec<(String, String)>;

/// The rules in force, with every key written out.
struct RuleBook<'a> {
    rules: &'a Table,
    seats: usize,
}

impl RuleBook<'_> {
    /// The key with each of these values but the one that it has.
    fn values(&self, key: &str, values: &[&str]) -> Vec<Keys> {
        let others = values.iter().filter(|&value| self.rules.get(key).is_some_and(|now| toml_text(now) != *value));
        others.map(|value| vec![(key.to_owned(), value.to_string())]).collect()
    }

    /// The key's number, with each of these steps added.
    fn steps(&self, key: &str, steps: &[i64]) -> Vec<Keys> {
        let now = self.rules.get(key).and_then(Value::as_integer);
        steps.iter().filter_map(|step| Some(vec![(key.to_owned(), (now? + step).to_string())])).collect()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.rules.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// The keys that give a hand other points. `change` gets each number of points that the hand can bring.
    fn repointed(&self, hand: &Value, change: impl Fn(i64) -> i64) -> Option<Keys> {
        let name = hand.get("name")?.as_str()?;
        let changed = |points: &Value| change(points.as_integer().unwrap_or(0));
        let penalties = hand.get("counts")?.as_array()?.iter().filter_map(Value::as_str).collect_vec();
        if penalties.is_empty() {
            let places = self.rules.get("places")?.get(self.seats.to_string())?.as_array()?;
            // One place may rightly bring no points, unless all of them do.
            let is_blank = places.iter().all(|points| points.as_integer() == Some(0));
            let places = places.iter().zip(0..).map(|(points, place)| match points.as_integer() {
                Some(0) => place * i64::from(is_blank) * changed(points),
                _ => changed(points),
            });
            return Some(vec![(format!("places.{}", self.seats), format!("[{}]", places.format(",")))]);
        }
        let points = |penalty: &str| {
            [hand.get("points"), self.rules.get("points")].into_iter().find_map(|own| own?.get(penalty))
        };
        let mut keys = match penalties[..] {
            [only] => vec![(format!("hands.{name}.points.{only}"), changed(points(only)?).to_string())],
            _ => {
                let entries = penalties.iter().filter_map(|own| Some(format!("{own}={}", changed(points(own)?))));
                vec![(format!("hands.{name}.points"), format!("{{{}}}", entries.format(",")))]
            }
        };
        if let Some(moon) = hand.get("moon").or(self.rules.get("moon")).and_then(Value::as_table) {
            let entries = moon.iter().filter(|(_, points)| points.as_integer() != Some(0));
            let entries = entries.map(|(who, points)| format!("{who}={}", changed(points)));
            keys.push((format!("hands.{name}.moon"), format!("{{{}}}", entries.format(","))));
        }
        Some(keys)
    }

    /// For each of the `steps`, the keys that carry these hands' shares of the spread across their threshold.
    fn reweighed<'a>(&self, hands: impl Iterator<Item = &'a Estimate> + Clone, steps: &[f64]) -> Vec<Keys> {
        let keys = |step: f64, own: &Estimate| {
            let hand = self
                .list("hands")
                .iter()
                .find(|hand| hand.get("name").and_then(Value::as_str) == own.item.as_deref())?;
            // A hand's part of the variance goes with the square of its points. A hand without points starts from 1.
            let odds = |share: f64| share / (1.0 - share);
            let share = if own.value == 0.0 { own.limit } else { own.value.clamp(own.limit / 100.0, 0.9999) };
            let factor = step * (odds(own.limit) / odds(share)).sqrt();
            self.repointed(hand, |points| scaled(if points == 0 && own.value == 0.0 { 1 } else { points }, factor))
        };
        steps.iter().map(|&step| hands.clone().filter_map(|own| keys(step, own)).flatten().collect()).collect()
    }

    fn last_hand_heavier(&self) -> Vec<Keys> {
        let heavier = |factor: f64| self.repointed(self.list("hands").last()?, |points| scaled(points, factor));
        HEAVIER.into_iter().filter_map(heavier).collect()
    }

    /// Totals tie less often when the hands' points are not all multiples of one number. This adds 1 to the points of
    /// the first hand, then also 2 to those of the second, and so on.
    fn uneven_points(&self) -> Vec<Keys> {
        let hands = self.list("hands").iter().zip(1..=4);
        let keys = hands.filter_map(|(hand, more)| self.repointed(hand, |points| points + more)).collect_vec();
        (1..=keys.len()).map(|count| keys[..count].concat()).collect()
    }

    /// The list of hands, so many times over.
    fn hands_repeated(&self, times: &[usize]) -> Vec<Keys> {
        let hands = self.list("hands");
        let repeated = |&times: &usize| {
            let all = (1..=times).cartesian_product(hands).filter_map(|(round, hand)| {
                let mut hand = hand.as_table()?.clone();
                let name = format!("{}_{round}", hand.get("name")?.as_str()?);
                hand.extend((round > 1).then(|| ("name".to_owned(), name.into())));
                Some(Value::from(hand))
            });
            vec![("hands".to_owned(), Value::from(all.collect_vec()).to_string())]
        };
        times.iter().filter(|&times| (1..=MOST_HANDS).contains(&(times * hands.len()))).map(repeated).collect()
    }

    fn objectives_without(&self, dead: &[String]) -> Vec<Keys> {
        let left = self.list("objectives").iter().filter(|own| !dead.contains(&toml_text(own)));
        vec![vec![("objectives".to_owned(), format!("[{}]", left.format(",")))]]
    }

    /// The scores at which the titles start, drawn in towards the first title's, or spread out from it.
    fn titles_moved(&self) -> Vec<Keys> {
        let starts = self.list("titles").iter().filter_map(Value::as_integer).collect_vec();
        let moved = |factor: f64| {
            let mut last = 0;
            let starts = starts.iter().map(|&start| {
                last = (starts[0] + ((start - starts[0]) as f64 * factor).round() as i64).max(last + 1);
                last
            });
            vec![("titles".to_owned(), format!("[{}]", starts.format(",")))]
        };
        [0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.2, 0.1, 0.0, 1.5, 2.0, 3.0].map(moved).into()
    }
}

/// Points times a factor, as a number that is easy to add up: whole, and above 20 a multiple of 5. Points other than 0
/// never become 0.
fn scaled(points: i64, factor: f64) -> i64 {
    let size = points.abs() as f64 * factor;
    let unit = if size > 20.0 { 5.0 } else { 1.0 };
    points.signum() * ((size / unit).round() * unit).max(1.0) as i64
}
