//! The balance figures of `tricks`.

use salad_engine::tricks::{Card, Cards, State, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use super::{Balanced, Readings};
use crate::figures::outcome::{Outcome, WHOLE_WIN, shares};
use crate::figures::summary::Figure;
use crate::figures::tally::Tally;
use crate::figures::totals::Rotations;

const COMEBACKS: usize = 0;
const NEW_WINNER: usize = 1;
const NEW_LOSER: usize = 2;
/// Then two for each hand: how its points go with the final totals, and how often the leader after it wins.
const HANDS: usize = 3;

/// A hand's points are so skewed that in fewer deals, the intervals of hundreds of cards would not hold together.
const FEWEST_DEALS: u64 = 1000;

/// Room for every card of a hand, by its index.
const CARDS: usize = 64;

/// The seats with the lowest total and those with the highest, a bit for each.
#[inline]
fn extremes(totals: &[i32]) -> (u8, u8) {
    let (low, high) = totals.iter().fold((i32::MAX, i32::MIN), |(low, high), &total| (low.min(total), high.max(total)));
    let seats = |wanted: i32| totals.iter().rev().fold(0, |seats, &total| seats << 1 | u8::from(total == wanted));
    (seats(low), seats(high))
}

impl Balanced for Tricks {
    fn counters(&self) -> usize {
        HANDS + 2 * self.hands().len()
    }

    #[inline]
    fn count(&self, state: &State, outcome: &Outcome, counters: &mut [i128]) {
        let (players, hands) = (self.players().min(MAX_PLAYERS), self.hands().len());
        let finals: [i32; MAX_PLAYERS] = std::array::from_fn(|seat| outcome.score(Seat::new(seat)));
        let (winners, losers) = extremes(&finals[..players]);
        let all: i64 = finals.iter().copied().map(i64::from).sum();
        let from_par = finals.map(|total| players as i64 * i64::from(total) - all);
        let mut totals = [0; MAX_PLAYERS];
        for hand in 0..hands {
            let mut together = 0;
            for (seat, (total, from_par)) in totals.iter_mut().zip(from_par).enumerate().take(players) {
                let points = state.hand_points(hand, Seat::new(seat));
                *total += points;
                together += i64::from(points) * from_par;
            }
            let (first, last) = extremes(&totals[..players]);
            counters[HANDS + 2 * hand] += i128::from(together);
            counters[HANDS + 2 * hand + 1] +=
                i128::from(shares(first.count_ones() as usize) * i64::from((first & winners).count_ones()));
            if hand + 1 == hands / 2 {
                counters[COMEBACKS] += i128::from(winners & last & !first != 0);
            }
            if hand + 2 == hands {
                counters[NEW_WINNER] += i128::from(winners & first == 0);
                counters[NEW_LOSER] += i128::from(losers & last == 0);
            }
        }
    }

    fn read(&self, counters: &[f64], games: f64, readings: &mut Readings) {
        let hands = self.hands().iter().zip(counters[HANDS..].as_chunks::<2>().0);
        if hands.len() < 2 {
            return;
        }
        readings.rate("comebacks", None, counters[COMEBACKS], games);
        readings.rate("last_hand_changes_winner", None, counters[NEW_WINNER], games);
        readings.rate("last_hand_changes_loser", None, counters[NEW_LOSER], games);
        let spread: f64 = hands.clone().map(|(_, [together, _])| together).sum();
        for (hand, [together, _]) in hands.clone() {
            readings.mean("hand_spread", Some(hand.name()), together / spread);
        }
        for (hand, [_, held]) in hands.take(self.hands().len() - 1) {
            readings.rate("leader_wins", Some(hand.name()), held / WHOLE_WIN as f64, games);
        }
    }

    /// A card's holder's points in the hand, less the table's mean, times the number of players.
    fn count_items(&self, deal: &Rotations<'_, Self>, items: &mut Vec<Tally>) {
        items.resize(CARDS * self.hands().len(), Tally::default());
        let (seats, games) = (Seat::all(self.players()), deal.tables.len() as u64);
        let mut dealt = self.start(deal.deal, &[]);
        for (hand, items) in items.chunks_mut(CARDS).enumerate() {
            let points = |seat: Seat| {
                deal.tables.iter().map(|table| i64::from(table.state.hand_points(hand, seat))).sum::<i64>()
            };
            let (all, mut sums): (i64, _) = (seats.clone().map(points).sum(), [0; CARDS]);
            for seat in seats.clone() {
                let (held, from_par) = (dealt.held(seat), self.players() as i64 * points(seat) - all);
                held.cards().iter().chain(held.twins().iter()).for_each(|card| sums[card.index()] += from_par);
            }
            for card in self.deck().cards().iter() {
                items[card.index()].add_deal(games * self.deck().copies(card) as u64, &[sums[card.index()]]);
            }
            dealt.settle_hand(self, [0; MAX_PLAYERS]);
        }
    }

    fn read_items(&self, items: &[Tally], _: &[String]) -> Vec<Figure> {
        let claims = self.hands().len() * self.deck().cards().len();
        let figure = |name: &str, card: Card, items: &[Tally]| {
            let (tally, players) = (&items[card.index()], self.players() as f64);
            let ci = tally.mean_interval(0, claims).filter(|_| tally.deals >= FEWEST_DEALS);
            let (value, ci) = (tally.mean(0)? / players, ci.map(|ends| ends.map(|end| end / players)));
            Some(Figure { figure: "card_points".to_owned(), item: Some(format!("{name} {card}")), value, ci })
        };
        let hands = self.hands().iter().zip(items.chunks(CARDS));
        hands
            .flat_map(|(hand, items)| Cards::DECK.iter().filter_map(move |card| figure(hand.name(), card, items)))
            .collect()
    }
}
