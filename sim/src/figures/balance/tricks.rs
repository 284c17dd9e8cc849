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

/// The seats at one extreme of the totals, a bit for each.
#[inline(always)]
fn seats_at<const P: usize>(totals: [i32; P], extreme: fn(i32, i32) -> i32) -> u8 {
    let wanted = totals.into_iter().fold(totals[0], extreme);
    (0..P).fold(0, |seats, seat| seats | u8::from(totals[seat] == wanted) << seat)
}

/// Compiled for each number of players, so that its loops unroll and nothing branches on a score.
#[inline(always)]
fn count<const P: usize>(state: &State, hands: usize, outcome: &Outcome, counters: &mut [i128]) {
    let finals: [i32; P] = std::array::from_fn(|seat| outcome.score(Seat::new(seat)));
    let winners = seats_at(finals, i32::min);
    let all = finals.into_iter().map(i64::from).sum::<i64>();
    let from_par = finals.map(|total| P as i64 * i64::from(total) - all);
    let (whole, by_hand) = counters.split_at_mut(HANDS);
    let mut totals = [0; P];
    for (hand, [together, held]) in by_hand.as_chunks_mut().0.iter_mut().enumerate() {
        let points: [i32; P] = std::array::from_fn(|seat| state.hand_points(hand, Seat::new(seat)));
        totals = std::array::from_fn(|seat| totals[seat] + points[seat]);
        let first = seats_at(totals, i32::min);
        *together += i128::from((0..P).map(|seat| i64::from(points[seat]) * from_par[seat]).sum::<i64>());
        *held += i128::from(shares(first.count_ones() as usize) * i64::from((first & winners).count_ones()));
        if hand + 1 == hands / 2 {
            whole[COMEBACKS] += i128::from(winners & seats_at(totals, i32::max) & !first != 0);
        }
        if hand + 2 == hands {
            whole[NEW_WINNER] += i128::from(winners & first == 0);
            whole[NEW_LOSER] += i128::from(seats_at(finals, i32::max) & seats_at(totals, i32::max) == 0);
        }
    }
}

impl Balanced for Tricks {
    fn counters(&self) -> usize {
        HANDS + 2 * self.hands().len()
    }

    #[inline]
    fn count(&self, state: &State, outcome: &Outcome, counters: &mut [i128]) {
        let hands = self.hands().len();
        match self.players() {
            2 => count::<2>(state, hands, outcome, counters),
            3 => count::<3>(state, hands, outcome, counters),
            4 => count::<4>(state, hands, outcome, counters),
            5 => count::<5>(state, hands, outcome, counters),
            6 => count::<6>(state, hands, outcome, counters),
            7 => count::<7>(state, hands, outcome, counters),
            _ => count::<8>(state, hands, outcome, counters),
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
        let seats = Seat::all(self.players());
        let games = deal.tables.len() as u64;
        let mut dealt = self.start(deal.deal, &[]);
        for (hand, items) in items.chunks_mut(CARDS).enumerate() {
            let points = |seat: Seat| {
                deal.tables.iter().map(|table| i64::from(table.state.hand_points(hand, seat))).sum::<i64>()
            };
            let all: i64 = seats.clone().map(points).sum();
            let mut sums = [0; CARDS];
            for seat in seats.clone() {
                let held = dealt.held(seat);
                let from_par = self.players() as i64 * points(seat) - all;
                for copies in [held.cards(), held.twins()] {
                    copies.iter().for_each(|card| sums[card.index()] += from_par);
                }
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
            let tally = &items[card.index()];
            let players = self.players() as f64;
            let ci = tally.mean_interval(0, claims).filter(|_| tally.deals >= FEWEST_DEALS);
            let value = tally.mean(0)? / players;
            let ci = ci.map(|ends| ends.map(|end| end / players));
            Some(Figure { figure: "card_points".to_owned(), item: Some(format!("{name} {card}")), value, ci })
        };
        let hands = self.hands().iter().zip(items.chunks(CARDS));
        hands
            .flat_map(|(hand, items)| Cards::DECK.iter().filter_map(move |card| figure(hand.name(), card, items)))
            .collect()
    }
}
