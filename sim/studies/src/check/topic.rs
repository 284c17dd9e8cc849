//! The questions that `salad check` asks of a game. Each has one figure, and one threshold with its reason.

use salad_play::games::habits::FORCED;
use salad_play::games::narration::{capital, title};
use salad_stats::numbers::rate;
use salad_stats::summary::Interval;

pub struct Topic {
    /// The topic's name in `summary.json`.
    pub name: &'static str,
    /// What is true of a game that is sound on this topic.
    pub when_sound: &'static str,
    /// What the topic's figure measures. Every such figure is a share.
    pub measures: &'static str,
    /// When the game is flawed, in words, and why the line is drawn there.
    pub threshold: &'static str,
    pub reason: &'static str,
    pub(super) games: Games,
    pub(super) figure: &'static str,
    pub(super) flawed: Side,
    /// The threshold, given the figure's number of items.
    pub(super) limit: fn(f64) -> f64,
    /// How much the flaw matters at a real table, at its worst, and the value at which it is that bad.
    weight: f64,
    worst: f64,
    /// Says what is wrong, given the item's name and the value with its interval.
    sentence: fn(&str, &str) -> String,
}

/// The games that a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Games {
    /// The player has every seat.
    SelfPlay,
    /// The same, with a look at every move. That is slow, so there are fewer of these games.
    Watched,
    /// The player has one seat, and random players have the others.
    AgainstRandom,
    /// The player has one seat, and the others follow the best of the simple rules.
    AgainstSimple,
}

/// The side of its threshold on which a figure shows a flaw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Above,
    Below,
    /// Further from 0 than the threshold is.
    Outside,
}

pub const TOPICS: [&Topic; 11] = [
    &SEATS,
    &LUCK,
    &DECIDED_EARLY,
    &DOMINANT_HAND,
    &SIMPLE_STRATEGY,
    &FEW_CHOICES,
    &TIES,
    &DOMINANT_FOOD,
    &TITLES,
    &DEAD_HAND,
    &DEAD_OBJECTIVE,
];

pub(super) const SEATS: Topic = Topic {
    name: "seats",
    when_sound: "the seats are fair",
    measures: "a seat's wins, less an even share",
    threshold: "A seat wins over 2 games in 100 more, or fewer, than an even share.",
    reason: "Regular players come to notice an edge of that size, and to argue over the seats.",
    games: Games::SelfPlay,
    figure: "seat_wins",
    flawed: Side::Outside,
    limit: |_| 0.02,
    weight: 1.0,
    worst: 0.1,
    sentence: |seat, edge| match edge.starts_with('-') {
        true => {
            format!("{} is at a disadvantage: its wins, less an even share, are {edge} of the games.", capital(seat))
        }
        false => format!("{} is favoured: it wins {edge} of the games on top of an even share.", capital(seat)),
    },
};

pub(super) const LUCK: Topic = Topic {
    name: "luck",
    when_sound: "skill counts",
    measures: "games ahead of a random player",
    threshold: "No player finishes ahead of a random one in 60% of the games.",
    reason: "Pure luck gives 50%, and an evening's games cannot tell 60% from that.",
    games: Games::AgainstRandom,
    figure: "ahead_rate",
    flawed: Side::Below,
    limit: |_| 0.6,
    weight: 1.0,
    worst: 0.5,
    sentence: |_, share| {
        format!("Luck decides: a good player finishes ahead of a random one in only {share} of the games.")
    },
};

pub(super) const DECIDED_EARLY: Topic = Topic {
    name: "decided_early",
    when_sound: "the game stays open",
    measures: "wins of the leader at halfway",
    threshold: "The leader at halfway wins over 80% of the games.",
    reason: "Even between two players, two halves that count alike give only 75%.",
    games: Games::SelfPlay,
    figure: "halfway_leader_wins",
    flawed: Side::Above,
    limit: |_| 0.8,
    weight: 0.8,
    worst: 1.0,
    sentence: |_, share| format!("The game is decided early: the leader at halfway wins {share} of the games."),
};

pub(super) const DOMINANT_HAND: Topic = Topic {
    name: "dominant_hand",
    when_sound: "no hand dominates",
    measures: "a hand's share of the spread in scores",
    threshold: "A hand spreads the final scores over four times as much as the other hands do on average.",
    reason: "One bad deal of that hand then undoes good play in several others.",
    games: Games::SelfPlay,
    figure: "hand_spread",
    flawed: Side::Above,
    limit: |hands| 4.0 / (hands + 3.0),
    weight: 0.8,
    worst: 0.9,
    sentence: |hand, share| {
        format!("{hand} outweighs the other hands: it causes {share} of the spread in final scores.")
    },
};

pub(super) const SIMPLE_STRATEGY: Topic = Topic {
    name: "simple_strategy",
    when_sound: "no simple strategy is enough",
    measures: "games ahead of the best simple rules",
    threshold: "No player finishes ahead of the best simple rules in 53% of the games.",
    reason: "Whoever has been told those rules then has next to nothing left to learn.",
    games: Games::AgainstSimple,
    figure: "ahead_rate",
    flawed: Side::Below,
    limit: |_| 0.53,
    weight: 0.6,
    worst: 0.5,
    sentence: |_, share| {
        format!("A few simple rules are enough: a good player finishes ahead of them in only {share} of the games.")
    },
};

pub(super) const FEW_CHOICES: Topic = Topic {
    name: "few_choices",
    when_sound: "most moves are choices",
    measures: "moves that are forced",
    threshold: "Over half of all moves are the only legal one.",
    reason: "The players then spend more turns obeying than deciding.",
    games: Games::Watched,
    figure: FORCED,
    flawed: Side::Above,
    limit: |_| 0.5,
    weight: 0.7,
    worst: 0.8,
    sentence: |_, share| format!("The game plays itself: {share} of all moves are the only legal one."),
};

pub(super) const TIES: Topic = Topic {
    name: "ties",
    when_sound: "ties are rare",
    measures: "games with a shared win",
    threshold: "Over 15% of the games end in a shared win.",
    reason: "A tie is then no longer an event, but a part of most evenings.",
    games: Games::SelfPlay,
    figure: "ties",
    flawed: Side::Above,
    limit: |_| 0.15,
    weight: 0.7,
    worst: 0.5,
    sentence: |_, share| format!("Ties are common: {share} of the games end in a shared win."),
};

pub(super) const DOMINANT_FOOD: Topic = Topic {
    name: "dominant_food",
    when_sound: "no food dominates",
    measures: "wins that a dealt food adds",
    threshold: "A food adds over 15 wins in 100 games to the seat that is dealt it.",
    reason: "That is about as much as a free objective gives.",
    games: Games::SelfPlay,
    figure: "food_wins",
    flawed: Side::Above,
    limit: |_| 0.15,
    weight: 0.5,
    worst: 0.3,
    sentence: |food, share| {
        format!("{food} is too strong: the seat that is dealt it wins {share} of the games on top of an even share.")
    },
};

pub(super) const TITLES: Topic = Topic {
    name: "titles",
    when_sound: "every title can be earned",
    measures: "games that earn a title",
    threshold: "A title above the lowest is earned in under 1 game in 500.",
    reason: "Even a keen player will then never see that title.",
    games: Games::SelfPlay,
    figure: "title",
    flawed: Side::Below,
    limit: |_| 0.002,
    weight: 0.5,
    worst: 0.0,
    sentence: |title, share| format!("Hardly anyone earns the title {title}: it comes in {share} of the games."),
};

pub(super) const DEAD_HAND: Topic = Topic {
    name: "dead_hand",
    when_sound: "every hand counts",
    flawed: Side::Below,
    threshold: "A hand has under a tenth of an even share of the spread in final scores.",
    reason: "It takes as long to play as the others, and almost never changes who wins.",
    limit: |hands| 0.1 / hands,
    weight: 0.3,
    worst: 0.0,
    sentence: |hand, share| format!("{hand} hardly counts: it causes {share} of the spread in final scores."),
    ..DOMINANT_HAND
};

pub(super) const DEAD_OBJECTIVE: Topic = Topic {
    name: "dead_objective",
    when_sound: "every objective is worth choosing",
    measures: "how often an objective is chosen or won, whichever is rarer",
    threshold: "An objective is chosen under 5% of the times that it lies face up, or its chooser wins it under 5% of the times.",
    reason: "It then only takes the place of a real choice.",
    games: Games::SelfPlay,
    figure: "objective_chosen",
    flawed: Side::Below,
    limit: |_| 0.05,
    weight: 0.3,
    worst: 0.0,
    sentence: |objective, share| {
        format!(
            "The objective {objective} is hardly ever chosen, or hardly ever won by the seat that chooses it. The rarer \
             of the two happens {share} of the time."
        )
    },
};

impl Topic {
    /// The words that go before the threshold to say when the game is flawed, as in "under 60%".
    pub fn flawed_side(&self) -> &'static str {
        match self.flawed {
            Side::Above => "over ",
            Side::Below => "under ",
            Side::Outside => "beyond ±",
        }
    }

    /// `None` for a topic that a later version wrote.
    pub fn named(name: &str) -> Option<&'static Self> {
        TOPICS.into_iter().find(|topic| topic.name == name)
    }

    /// An item as a reader would call it, such as "seat 2" or "No Kings".
    pub fn item_name(&self, item: &str) -> String {
        match self.figure {
            own if own == SEATS.figure => format!("seat {item}"),
            own if own == DOMINANT_HAND.figure => title(item),
            _ => item.to_owned(),
        }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.name == other.name
    }

    /// Whether the topic asks what good play can achieve. One player who achieves enough then clears the game, and a
    /// weaker player's failure says nothing about the game.
    pub(super) fn is_about_best_play(&self) -> bool {
        matches!(self.games, Games::AgainstRandom | Games::AgainstSimple)
    }

    /// Whether the figure is a difference or a covariance, and not a share of some events.
    pub(super) fn can_be_negative(&self) -> bool {
        [SEATS.figure, DOMINANT_HAND.figure, DOMINANT_FOOD.figure].contains(&self.figure)
    }

    /// How far a value lies beyond the threshold `limit`. The result is below 0 for a sound value.
    pub(super) fn excess(&self, value: f64, limit: f64) -> f64 {
        match self.flawed {
            Side::Above => value - limit,
            Side::Below => limit - value,
            Side::Outside => value.abs() - limit,
        }
    }

    /// Whether every value of an interval is beyond the threshold.
    pub(super) fn is_beyond(&self, [low, high]: Interval, limit: f64) -> bool {
        let spans_zero = self.flawed == Side::Outside && low * high < 0.0;
        self.excess(low, limit) > 0.0 && self.excess(high, limit) > 0.0 && !spans_zero
    }

    /// How much a flaw of this size matters at a real table, from 0 to 1. A flaw that is just past its threshold
    /// matters a third as much as the same flaw at its worst.
    pub(super) fn harm(&self, value: f64, limit: f64) -> f64 {
        let part = (self.excess(value, limit) / self.excess(self.worst, limit)).clamp(0.0, 1.0);
        self.weight * (1.0 + 2.0 * part) / 3.0
    }

    /// The sentence that says what is wrong with an item.
    pub(super) fn describe(&self, item: Option<&str>, value: f64, ci: Option<Interval>) -> String {
        let item = item.map(|item| self.item_name(item)).unwrap_or_default();
        (self.sentence)(&item, rate(Some(value), ci).join(" ").trim_end())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_every_threshold_and_its_reason() {
        let manual = std::fs::read_to_string("../../docs/reference/check.md").unwrap();
        for topic in super::TOPICS {
            let row = format!("| `{}` | {} | {} |", topic.name, topic.threshold, topic.reason);
            assert!(manual.contains(&row), "docs/reference/check.md lacks {row}");
        }
    }
}
