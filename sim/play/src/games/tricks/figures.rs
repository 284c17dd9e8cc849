//! The balance figures of `tricks`: statistics for a game's designer, such as how often the last hand changes the
//! winner.
//!
//! Each figure names its integer counters, adds to them after every game, and reads its value from their totals. Under
//! the rule `end_at`, the hands repeat until a total reaches it. A moon is a hand in which one seat takes all the
//! points.

use std::collections::HashMap;

use salad_engine::tricks::{Card, Cards, MAX_PLAYED, State, Taken, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};
use salad_stats::outcome::{Outcome, WHOLE_WIN, shares};
use salad_stats::tally::Tally;

use super::symmetry;
use crate::games::MAX_HANDS;
use crate::games::figures::{
    About, BalanceFigures, Counted, Item, ItemGroup, ItemLayout, Itemised, Rotations, Sentence, Spot, each, lead, one,
};
use crate::games::narration::title;

/// With fewer deals, a card's cost gets no confidence interval. A hand's points are so skewed that the intervals of
/// hundreds of cards would not all hold at once as often as they claim.
const FEWEST_DEALS: u64 = 1000;

/// Room for every card of a hand, by its index.
const CARDS: usize = 64;

impl BalanceFigures for Tricks {
    type Finished = CourseOfGame;

    const FIGURES: &'static [TricksFigure] =
        &[COMEBACKS, NEW_WINNER, NEW_LOSER, HAND_SPREAD, LEADER_WINS, HANDS, HAND_LIMIT, MOONS, LEAD_CHANGES];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[CARD_POINTS];

    #[inline]
    fn with_finished(&self, state: &State, outcome: &Outcome, count: impl FnOnce(&CourseOfGame)) {
        let mut standings = CourseOfGame::new(self, state);
        match self.players() {
            2 => standings.fill::<2>(state, outcome),
            3 => standings.fill::<3>(state, outcome),
            4 => standings.fill::<4>(state, outcome),
            5 => standings.fill::<5>(state, outcome),
            6 => standings.fill::<6>(state, outcome),
            7 => standings.fill::<7>(state, outcome),
            _ => standings.fill::<MAX_PLAYERS>(state, outcome),
        }
        count(&standings);
    }

    fn pools(&self) -> HashMap<String, ItemGroup> {
        let pools = self.hands().iter().flat_map(|hand| {
            Cards::DECK.iter().map(move |card| {
                let line = symmetry::suits_like(self, hand, card.suit());
                (format!("{} {card}", hand.name()), ItemGroup { name: symmetry::cards_like(self, hand, card), line })
            })
        });
        pools.collect()
    }
}

/// How a game stood at each stage. A set of seats has a bit for each.
///
/// A stage is the end of a hand. Under `end_at` there are three: halfway, before the last hand, and the end.
pub struct CourseOfGame {
    hands: usize,
    stages: usize,
    halfway: usize,
    /// Under `end_at`, the total that ends the game.
    end_at: Option<i32>,
    /// Whether a total reached `end_at`, rather than the game being cut off at the limit on hands.
    reached: bool,
    played: usize,
    moons: usize,
    lead_changes: u8,
    leaders: [u8; MAX_HANDS],
    last: [u8; MAX_HANDS],
    /// For each hand, the sum over seats of its points times how far the seat's final total is above the mean, times
    /// the number of players.
    covariance: [i64; MAX_HANDS],
}

impl CourseOfGame {
    #[inline(always)]
    fn new(game: &Tricks, state: &State) -> Self {
        let hands = game.hands().len();
        let end_at = game.end_at();
        Self {
            hands,
            stages: if end_at.is_some() { 3 } else { hands },
            halfway: if end_at.is_some() { 0 } else { (hands / 2).saturating_sub(1) },
            end_at,
            reached: true,
            played: state.hands_played(),
            moons: state.moons(),
            lead_changes: 0,
            leaders: [0; MAX_HANDS],
            last: [0; MAX_HANDS],
            covariance: [0; MAX_HANDS],
        }
    }

    /// Compiled for each number of players, so that its loops unroll and nothing branches on a score.
    #[inline(always)]
    fn fill<const P: usize>(&mut self, state: &State, outcome: &Outcome) {
        let finals: [i64; P] = std::array::from_fn(|seat| outcome.score(Seat::new(seat)).into());
        let all: i64 = finals.iter().sum();
        let from_par = finals.map(|total| P as i64 * total - all);
        let mut totals = [0; P];
        for hand in 0..self.hands.min(MAX_HANDS) {
            let points: [i32; P] = std::array::from_fn(|seat| state.hand_points(hand, Seat::new(seat)));
            totals = std::array::from_fn(|seat| totals[seat] + points[seat]);
            self.leaders[hand] = seats_at(totals, i32::min);
            self.last[hand] = seats_at(totals, i32::max);
            self.covariance[hand] = (0..P).map(|seat| i64::from(points[seat]) * from_par[seat]).sum();
        }
        self.lead_changes = lead::changes(self.leaders.into_iter().take(self.hands));
        if let Some(end_at) = self.end_at {
            let past = state.past_totals();
            self.lead_changes = past.lead_changes;
            let seated = |totals: [i32; MAX_PLAYERS]| std::array::from_fn(|seat| totals[seat]);
            let stages: [[i32; P]; 3] = [past.halfway.map_or(totals, seated), seated(past.before_last_hand), totals];
            for (stage, totals) in stages.into_iter().enumerate() {
                self.leaders[stage] = seats_at(totals, i32::min);
                self.last[stage] = seats_at(totals, i32::max);
            }
            self.reached = totals.iter().any(|&total| total >= end_at);
        }
    }

    fn winners(&self) -> u8 {
        self.leaders[self.stages - 1]
    }
}

/// A bit for each seat with the lowest total or the highest, as `extreme` is `i32::min` or `i32::max`.
#[inline(always)]
fn seats_at<const P: usize>(totals: [i32; P], extreme: fn(i32, i32) -> i32) -> u8 {
    let wanted = totals.into_iter().fold(totals[0], extreme);
    (0..P).fold(0, |seats, seat| seats | u8::from(totals[seat] == wanted) << seat)
}

type TricksFigure = Counted<Tricks, CourseOfGame>;

/// A game of one hand has no standings before its end.
fn if_several_hands(game: &Tricks, counters: Vec<String>) -> Vec<String> {
    only_if(game.hands().len() > 1 || game.end_at().is_some(), counters)
}

fn only_if(applies: bool, counters: Vec<String>) -> Vec<String> {
    if applies { counters } else { Vec::new() }
}

/// The stages at which a leader is counted.
fn stage_names(game: &Tricks) -> Vec<&str> {
    let before_last = &game.hands()[..game.hands().len() - 1];
    if game.end_at().is_some() { vec!["halfway"] } else { before_last.iter().map(|hand| hand.name()).collect() }
}

const COMEBACKS: TricksFigure = TricksFigure {
    about: lead::COMEBACKS,
    counters: |game| if_several_hands(game, one("comebacks")),
    count: |_, game, counters| {
        let halfway = game.halfway;
        counters[0] += i128::from(lead::is_comeback(game.winners(), game.last[halfway], game.leaders[halfway]));
    },
    read: |_, counts, readings| readings.rate(None, counts.get("comebacks"), counts.get("games")),
};

const LEAD_CHANGES: TricksFigure = TricksFigure {
    about: lead::LEAD_CHANGES,
    counters: |game| if_several_hands(game, one("lead_changes")),
    count: |_, game, counters| counters[0] += i128::from(game.lead_changes),
    read: |_, counts, readings| readings.mean(None, counts.get("lead_changes") / counts.get("games")),
};

const NEW_WINNER: TricksFigure = TricksFigure {
    about: About::share("last_hand_changes_winner", "The last hand changes the winner")
        .in_sweeps(7)
        .direction("Higher keeps the game open for longer, but makes the earlier hands count for less."),
    counters: |game| if_several_hands(game, one("new_winner")),
    count: |_, game, counters| counters[0] += i128::from(game.winners() & game.leaders[game.stages - 2] == 0),
    read: |_, counts, readings| readings.rate(None, counts.get("new_winner"), counts.get("games")),
};

const NEW_LOSER: TricksFigure = TricksFigure {
    about: About::share("last_hand_changes_loser", "The last hand changes the loser")
        .in_sweeps(8)
        .direction("Higher gives the player in last place more hope, but makes the earlier hands count for less."),
    counters: |game| if_several_hands(game, one("new_loser")),
    count: |_, game, counters| counters[0] += i128::from(game.last[game.stages - 1] & game.last[game.stages - 2] == 0),
    read: |_, counts, readings| readings.rate(None, counts.get("new_loser"), counts.get("games")),
};

const HAND_SPREAD: TricksFigure = TricksFigure {
    about: About::share("hand_spread", "Each hand's share of the spread in final scores")
        .in_sweeps(10)
        .direction("The nearer the shares are to equal, the more evenly the hands count.")
        .items(title)
        .chart(
            Some("share of the variance"),
            ItemLayout::Rows,
            Sentence::Greatest { lead: "The hand that does most to spread the final scores", gloss: "" },
        ),
    counters: |game| only_if(game.hands().len() > 1, each(&["hand_spread"], 0..game.hands().len())),
    count: |_, game, counters| {
        counters.iter_mut().zip(&game.covariance).for_each(|(counter, &hand)| *counter += i128::from(hand));
    },
    read: |game, counts, readings| {
        let spread: f64 = (0..game.hands().len()).map(|hand| counts.of("hand_spread", hand)).sum();
        for (number, hand) in game.hands().iter().enumerate() {
            readings.mean(Some(hand.name()), counts.of("hand_spread", number) / spread);
        }
    },
};

const LEADER_WINS: TricksFigure = TricksFigure {
    about: About::share("leader_wins", "How often the leader after each hand wins")
        .items(|hand| if hand == "halfway" { "at halfway".to_owned() } else { format!("after {}", title(hand)) })
        .chart(
            Some("share of games"),
            ItemLayout::Rows,
            Sentence::Against {
                par: |results| 1.0 / results.players as f64,
                words: [
                    "The leader clearly wins more than an even share",
                    "The leader clearly wins less than an even share",
                    "No lead clearly helps.",
                ],
            },
        ),
    counters: |game| each(&["leader_wins"], 0..stage_names(game).len()),
    count: |_, game, counters| {
        let winners = game.winners();
        for (counter, leaders) in counters.iter_mut().zip(&game.leaders) {
            *counter += i128::from(shares(leaders.count_ones() as usize) * i64::from((leaders & winners).count_ones()));
        }
    },
    read: |game, counts, readings| {
        for (number, stage) in stage_names(game).into_iter().enumerate() {
            readings.rate(Some(stage), counts.of("leader_wins", number) / WHOLE_WIN as f64, counts.get("games"));
        }
    },
};

const HANDS: TricksFigure = TricksFigure {
    about: About::mean("hands", "Hands in a game").in_sweeps(12).direction("Higher means a longer game."),
    counters: |game| only_if(game.end_at().is_some(), one("hands")),
    count: |_, game, counters| counters[0] += game.played as i128,
    read: |_, counts, readings| readings.mean(None, counts.get("hands") / counts.get("games")),
};

const HAND_LIMIT: TricksFigure = TricksFigure {
    about: About::share("hand_limit", "Games cut off at the limit on hands"),
    counters: |game| only_if(game.end_at().is_some(), one("hand_limit")),
    count: |_, game, counters| counters[0] += i128::from(game.played == MAX_PLAYED && !game.reached),
    read: |_, counts, readings| readings.rate(None, counts.get("hand_limit"), counts.get("games")),
};

const MOONS: TricksFigure = TricksFigure {
    about: About::share("moons", "Hands that end in a moon")
        .in_sweeps(13)
        .direction("Higher means that a moon is easier to shoot."),
    counters: |game| {
        only_if(
            game.hands().iter().any(|hand| hand.moon().is_some()),
            ["moons", "moon_hands"].map(str::to_owned).into(),
        )
    },
    count: |rules, game, counters| {
        counters[0] += game.moons as i128;
        counters[1] +=
            rules.hands().iter().cycle().take(game.played).filter(|hand| hand.moon().is_some()).count() as i128;
    },
    read: |_, counts, readings| readings.rate(None, counts.get("moons"), counts.get("moon_hands")),
};

/// Under `end_at` only the first hand's cards are weighed, since a state keeps no later hand apart from its repeats.
fn hands_weighed(game: &Tricks) -> usize {
    if game.end_at().is_some() { 1 } else { game.hands().len() }
}

const CARD_POINTS: Itemised<Tricks> = Itemised {
    about: About::mean("card_points", "What a dealt card costs").chart(
        Some("points, against the mean"),
        ItemLayout::Panels {
            along: "rank",
            ticks: &["2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A"],
            unit: "points",
            locate: |item| {
                let (hand, name) = item.rsplit_once(' ')?;
                let card: Card = name.parse().ok()?;
                Some(Spot { panel: hand, line: card.suit().name(), tick: card.rank() as usize, name })
            },
        },
        Sentence::Against { par: |_| 0.0, words: ["Clearly costly", "Clearly helpful", "No card clearly matters."] },
    ),
    count: count_cards,
    read: read_cards,
};

/// For each card of each hand, tallies how many more points than the table's mean the seat that was dealt it took. The
/// tally is multiplied by the number of players to keep it whole. `deal` holds the games that were played from one
/// deal.
fn count_cards(game: &Tricks, deal: &Rotations<'_, Tricks>, items: &mut Vec<Tally>) {
    items.resize(CARDS * hands_weighed(game), Tally::default());
    let seats = Seat::all(game.players());
    let games = deal.tables.len() as u64;
    let mut dealt = game.start(deal.deal, &[]);
    for (hand, items) in items.chunks_mut(CARDS).enumerate() {
        let in_game = |state: &State, seat: Seat| match game.end_at() {
            Some(_) => state.past_totals().after_first_hand[seat.index()],
            None => state.hand_points(hand, seat),
        };
        let points = |seat: Seat| deal.tables.iter().map(|table| i64::from(in_game(&table.state, seat))).sum::<i64>();
        let all: i64 = seats.clone().map(points).sum();
        let mut sums = [0; CARDS];
        for seat in seats.clone() {
            let held = dealt.held(seat);
            let from_par = game.players() as i64 * points(seat) - all;
            for copies in [held.cards(), held.twins()] {
                copies.iter().for_each(|card| sums[card.index()] += from_par);
            }
        }
        for card in game.deck().cards().iter() {
            items[card.index()]
                .add_deal_without_extremes(games * game.deck().copies(card) as u64, &[sums[card.index()]]);
        }
        dealt.settle_hand(game, &Taken::default());
    }
}

fn read_cards(game: &Tricks, items: &[Tally], _: &[String]) -> Vec<Item> {
    let claims = hands_weighed(game) * game.deck().cards().len();
    let players = game.players() as f64;
    let item = |hand: &str, card: Card, tally: &Tally| {
        let ci = tally.mean_interval(0, claims).filter(|_| tally.deals >= FEWEST_DEALS);
        Some((format!("{hand} {card}"), tally.mean(0)? / players, ci.map(|ends| ends.map(|end| end / players))))
    };
    let hands = game.hands().iter().zip(items.chunks(CARDS));
    hands
        .flat_map(|(hand, items)| {
            Cards::DECK.iter().filter_map(move |card| item(hand.name(), card, &items[card.index()]))
        })
        .collect()
}
