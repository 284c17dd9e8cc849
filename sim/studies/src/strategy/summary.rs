//! An account of a strategy, as its `summary.json` has it, and in words.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::choices::RANDOM;
use salad_play::games::habits::Topic;
use salad_play::games::narration::{capital, title};
use salad_stats::evidence::{Evidence, Question};
use salad_stats::numbers::shown;
use salad_stats::summary::habit::Habit;
use salad_stats::summary::{Figure, Interval, Metric};
use serde::{Deserialize, Serialize};

/// A habit is spoken of only after so many occasions.
const FEWEST_OCCASIONS: u64 = 30;

/// In fewer, a price can lack an interval by chance.
const FEWEST_GAMES: u64 = 40;

/// How many of a ranked topic's items are shown: in each of several hands, and otherwise.
const SHOWN_BY_HAND: usize = 4;
const SHOWN: usize = 12;

#[derive(Debug, Serialize, Deserialize)]
pub struct Strategy {
    pub game: String,
    pub players: usize,
    pub agent: String,
    pub seed: u64,
    /// For the habits, and for each price.
    pub games: u64,
    /// What the costs count.
    pub metric: Metric,
    pub habits: Vec<Habit>,
    pub prices: Vec<Price>,
    /// The cheapest rule for every kind of decision at once.
    pub simple: Price,
}

/// What one seat loses by taking a kind of decision at random or by a simple rule.
#[derive(Debug, Serialize, Deserialize)]
pub struct Price {
    /// The agent's option, and its value.
    pub decision: String,
    pub rule: String,
    /// The same in words.
    pub question: String,
    pub answer: String,
    /// The player, as any command takes it.
    pub agent: String,
    /// Below 0 if the rule does better than the agent.
    pub cost: f64,
    pub ci: Option<Interval>,
}

impl Price {
    pub fn cheapest(prices: &[Self]) -> Option<&Self> {
        prices.iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn option(&self) -> String {
        format!("{}={}", self.decision, self.rule)
    }
}

pub fn hand_name(habit: &Habit) -> Option<String> {
    habit.hand.as_deref().map(title)
}

pub fn habit_sentence(habit: &Habit, topic: &Topic) -> String {
    let place = hand_name(habit).map_or("It".to_owned(), |hand| format!("In {hand} it"));
    let [rate, by_chance] = [habit.rate, habit.by_chance].map(|share| format!("{:.0}%", 100.0 * share));
    format!(
        "{place} {} {}: {rate} of the time, which clearly differs from the {by_chance} of chance.",
        topic.verb, habit.item
    )
}

impl Strategy {
    pub fn is_share(&self) -> bool {
        self.metric == Metric::Wins
    }

    /// What the costs count, as a heading.
    pub fn axis(&self) -> &'static str {
        match self.metric {
            Metric::Points => "more points a game",
            Metric::Wins => "share of the wins lost",
            Metric::Score => "score lost",
        }
    }

    /// The same, after a number.
    fn unit(&self) -> &'static str {
        match self.metric {
            Metric::Points => "points a game",
            Metric::Wins => "of the wins",
            Metric::Score => "in score",
        }
    }

    pub fn cost(&self, price: &Price) -> [String; 2] {
        shown(self.is_share(), price.cost, price.ci)
    }

    /// A topic's habits that came up often enough, hand by hand.
    pub fn habits_of(&self, topic: &Topic) -> Vec<Vec<&Habit>> {
        let own = self.habits.iter().filter(|own| own.topic == topic.name && own.occasions >= FEWEST_OCCASIONS);
        let hands = own.collect_vec().chunk_by(|a, b| a.hand == b.hand).map(<[_]>::to_vec).collect_vec();
        let most = if hands.len() > 1 { SHOWN_BY_HAND } else { SHOWN };
        let commonest = |habits: Vec<_>| {
            habits.into_iter().sorted_by(|a: &&Habit, b| b.rate.total_cmp(&a.rate)).take(most).collect()
        };
        if topic.is_ranked { hands.into_iter().map(commonest).collect() } else { hands }
    }

    /// A header, and a row for each hand or else for each habit.
    pub fn habits_table(&self, topic: &Topic) -> Vec<Vec<String>> {
        let hands = self.habits_of(topic);
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let items = hands.iter().flatten().map(|habit| habit.item.clone()).sorted().dedup().collect_vec();
        let name = |habits: &[&Habit]| hand_name(habits[0]).unwrap_or_default();
        let (header, rows): (Vec<String>, Vec<Vec<String>>) = match &hands[..] {
            [only] => {
                let row = |own: &&Habit| vec![own.item.clone(), percent(own.rate), percent(own.by_chance)];
                (vec!["how often".to_owned(), "by chance".to_owned()], only.iter().map(row).collect())
            }
            _ if topic.is_ranked => {
                let list = |habits: &[&Habit]| {
                    habits.iter().map(|own| format!("{} {}", own.item, percent(own.rate))).join(", ")
                };
                (vec!["commonest".to_owned()], hands.iter().map(|habits| vec![name(habits), list(habits)]).collect())
            }
            _ => {
                let row = |habits: &Vec<&Habit>| {
                    let rate = |item: &String| {
                        habits.iter().find(|own| own.item == *item).map_or("-".to_owned(), |own| percent(own.rate))
                    };
                    [name(habits)].into_iter().chain(items.iter().map(rate)).collect()
                };
                (items.clone(), hands.iter().map(row).collect())
            }
        };
        [[vec![String::new()], header].concat()].into_iter().chain(rows).collect()
    }

    pub fn prices_table(&self) -> Vec<Vec<String>> {
        let row = |price: &Price| {
            let [cost, ci] = self.cost(price);
            vec![price.option(), cost, ci, format!("{}: {}", capital(&price.question), price.answer)]
        };
        let header = ["option", "cost", "", "meaning"].map(str::to_owned).into();
        [header].into_iter().chain(self.prices.iter().map(row)).collect()
    }

    /// The two questions that share the page's allowance for error: which rules cost anything, and which habits differ
    /// from chance. The terminal prints the same findings as the page.
    pub fn questions(&self) -> [Question; 2] {
        // A price comes from deals that are played once for each seat.
        let evidence = Evidence::new(self.games / self.players.max(2) as u64, 2);
        [evidence.ask("prices", self.prices.len() + 1), evidence.ask("habits", self.habits.len())]
    }

    pub fn findings(&self) -> Vec<String> {
        let cost = |price: &Price| format!("{} {}", self.cost(price).join(" ").trim_end(), self.unit());
        if self.games < FEWEST_GAMES {
            return vec!["The games are too few to say what any decision is worth.".to_owned()];
        }
        let [question, _] = self.questions();
        let side = |price: &Price| question.side(price.cost, price.ci, 0.0);
        let at_random = self.prices.iter().filter(|price| price.rule == RANDOM && side(price) > 0.0);
        let mut findings = Vec::from_iter(at_random.max_by(|a, b| a.cost.total_cmp(&b.cost)).map(|price| {
            format!(
                "Of its decisions, {} clearly matters, and cost the most when taken at random: {}.",
                price.question,
                cost(price)
            )
        }));
        for prices in self.prices.chunk_by(|a, b| a.decision == b.decision) {
            let Some(price) = Price::cheapest(prices) else { continue };
            let rule = format!("{}: \"{}\"", capital(&price.question), price.answer);
            findings.extend(match (side(price), price.ci) {
                (..0.0, _) => Some(format!("{rule} clearly does better than the agent, at a cost of {}.", cost(price))),
                (0.0, Some(_)) => Some(format!("{rule} has no clear cost, at {}.", cost(price))),
                (_, None) if price.cost == 0.0 => Some(format!("{rule} gives the same results as the agent.")),
                _ => None,
            });
        }
        let verdict = match side(&self.simple) {
            ..0.0 => "so a simple strategy clearly beats this agent",
            0.0 => "so a simple strategy may be as good as this agent",
            _ => "so that simple strategy is clearly worse than the agent",
        };
        findings.push(format!("The cheapest rule for every decision at once costs {}, {verdict}.", cost(&self.simple)));
        findings
    }

    pub fn method(&self) -> String {
        let table = if self.players > 1 {
            "one seat loses by that change, among others that do not make it"
        } else {
            "that change loses"
        };
        format!(
            "Habits are from {} with {} in every seat, seed {}. They count only the times when it had the choice.\n\
             A cost is what {table}, over as many games.",
            counted(self.games, "game"),
            self.agent,
            self.seed
        )
    }

    /// For `figures.csv`.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let habits = self.habits.iter().map(|own| {
            let item = own.hand.iter().chain([&own.item]).join(": ");
            Figure { figure: own.topic.clone(), item: Some(item), value: own.rate, ci: own.rate_ci }
        });
        let prices = self.prices.iter().chain([&self.simple]);
        let costs = prices.map(|own| Figure {
            figure: "cost".to_owned(),
            item: Some(own.option()),
            value: own.cost,
            ci: own.ci,
        });
        costs.chain(habits).collect()
    }
}
