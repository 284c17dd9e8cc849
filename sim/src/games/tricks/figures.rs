//! The balance figures of `tricks`.

use salad_engine::tricks::{Card, Cards, State, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use crate::games::MAX_HANDS;
use crate::games::figures::{
    About, BalanceFigures, Counted, Item, ItemLayout, Itemised, Rotations, Sentence, Spot, each, one,
};
use crate::stats::outcome::{Outcome, WHOLE_WIN, shares};
use crate::stats::tally::Tally;

/// A hand's points are so skewed that in fewer deals, the intervals of hundreds of cards would not hold together.
const FEWEST_DEALS: u64 = 1000;

/// Room for every card of a hand, by its index.
const CARDS: usize = 64;

impl BalanceFigures for Tricks {
    type Finished = Standings;

    const FIGURES: &'static [Figure] = &[COMEBACKS, NEW_WINNER, NEW_LOSER, HAND_SPREAD, LEADER_WINS];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[CARD_POINTS];

    #[inline]
    fn with_finished(&self, state: &State, outcome: &Outcome, count: impl FnOnce(&Standings)) {
        let mut standings = Standings { hands: self.hands().len(), ..Standings::EMPTY };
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

    fn format_1_counters(&self) -> Vec<String> {
        let first = ["comebacks", "new_winner", "new_loser"].map(str::to_owned);
        [first.into(), each(&["hand_spread", "leader_wins"], 0..self.hands().len())].concat()
    }

    const FORMAT_1_ITEMS: &'static [&'static str] = &["card_points"];
}

/// How a game stood after each hand. A set of seats has a bit for each.
pub(crate) struct Standings {
    hands: usize,
    leaders: [u8; MAX_HANDS],
    last: [u8; MAX_HANDS],
    /// How the hand's points go with the final totals.
    covariance: [i64; MAX_HANDS],
}

impl Standings {
    const EMPTY: Self = Self { hands: 0, leaders: [0; MAX_HANDS], last: [0; MAX_HANDS], covariance: [0; MAX_HANDS] };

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
    }

    fn winners(&self) -> u8 {
        self.leaders[self.hands - 1]
    }
}

/// The seats at one extreme of the totals.
#[inline(always)]
fn seats_at<const P: usize>(totals: [i32; P], extreme: fn(i32, i32) -> i32) -> u8 {
    let wanted = totals.into_iter().fold(totals[0], extreme);
    (0..P).fold(0, |seats, seat| seats | u8::from(totals[seat] == wanted) << seat)
}

type Figure = Counted<Tricks, Standings>;

/// A game of one hand has no standings before its end.
fn if_several_hands(game: &Tricks, counters: Vec<String>) -> Vec<String> {
    if game.hands().len() > 1 { counters } else { Vec::new() }
}

const COMEBACKS: Figure = Figure {
    about: About::share("comebacks", "The winner was last at halfway").in_sweeps(6),
    counters: |game| if_several_hands(game, one("comebacks")),
    count: |_, game, counters| {
        let halfway = game.hands / 2 - 1;
        counters[0] += i128::from(game.winners() & game.last[halfway] & !game.leaders[halfway] != 0);
    },
    read: |_, counts, readings| readings.rate(None, counts.get("comebacks"), counts.get("games")),
};

const NEW_WINNER: Figure = Figure {
    about: About::share("last_hand_changes_winner", "The last hand changes the winner").in_sweeps(7),
    counters: |game| if_several_hands(game, one("new_winner")),
    count: |_, game, counters| counters[0] += i128::from(game.winners() & game.leaders[game.hands - 2] == 0),
    read: |_, counts, readings| readings.rate(None, counts.get("new_winner"), counts.get("games")),
};

const NEW_LOSER: Figure = Figure {
    about: About::share("last_hand_changes_loser", "The last hand changes the loser").in_sweeps(8),
    counters: |game| if_several_hands(game, one("new_loser")),
    count: |_, game, counters| counters[0] += i128::from(game.last[game.hands - 1] & game.last[game.hands - 2] == 0),
    read: |_, counts, readings| readings.rate(None, counts.get("new_loser"), counts.get("games")),
};

const HAND_SPREAD: Figure = Figure {
    about: About::share("hand_spread", "Each hand's share of the spread in final scores").in_sweeps(10).chart(
        Some("share of the variance"),
        ItemLayout::Rows,
        Sentence::Greatest { lead: "The hand that does most to spread the final scores", gloss: "" },
    ),
    counters: |game| if_several_hands(game, each(&["hand_spread"], 0..game.hands().len())),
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

const LEADER_WINS: Figure = Figure {
    about: About::share("leader_wins", "How often the leader after each hand wins")
        .items(|hand| format!("after {hand}"))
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
    counters: |game| each(&["leader_wins"], 0..game.hands().len() - 1),
    count: |_, game, counters| {
        let winners = game.winners();
        for (counter, leaders) in counters.iter_mut().zip(&game.leaders) {
            *counter += i128::from(shares(leaders.count_ones() as usize) * i64::from((leaders & winners).count_ones()));
        }
    },
    read: |game, counts, readings| {
        for (number, hand) in game.hands().iter().enumerate() {
            readings.rate(Some(hand.name()), counts.of("leader_wins", number) / WHOLE_WIN as f64, counts.get("games"));
        }
    },
};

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

/// A card's holder's points in the hand, less the table's mean, times the number of players.
fn count_cards(game: &Tricks, deal: &Rotations<'_, Tricks>, items: &mut Vec<Tally>) {
    items.resize(CARDS * game.hands().len(), Tally::default());
    let seats = Seat::all(game.players());
    let games = deal.tables.len() as u64;
    let mut dealt = game.start(deal.deal, &[]);
    for (hand, items) in items.chunks_mut(CARDS).enumerate() {
        let points =
            |seat: Seat| deal.tables.iter().map(|table| i64::from(table.state.hand_points(hand, seat))).sum::<i64>();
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
            items[card.index()].add_deal(games * game.deck().copies(card) as u64, &[sums[card.index()]]);
        }
        dealt.settle_hand(game, [0; MAX_PLAYERS]);
    }
}

fn read_cards(game: &Tricks, items: &[Tally], _: &[String]) -> Vec<Item> {
    let claims = game.hands().len() * game.deck().cards().len();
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
