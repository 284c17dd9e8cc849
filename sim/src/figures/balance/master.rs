//! The balance figures of `master`.

use salad_engine::food::{Food, MAX_FOODS};
use salad_engine::master::{Aim, Master, Objective, Round, State};
use salad_engine::{Game, Seat};

use super::{Balanced, Readings};
use crate::figures::outcome::{Outcome, shares};
use crate::figures::summary::Figure;
use crate::figures::tally::Tally;
use crate::figures::totals::Rotations;

const ROUNDS: usize = 0;
const TIED: usize = 1;
/// For each objective: how often it was face up, was chosen, and went to the seat that chose it.
const OBJECTIVES: usize = 2;
/// For each place in the order of play: the objectives that it took.
const PLACES: usize = OBJECTIVES + 3 * 12;
/// For each kind of claim: how often it was made, the listener took the objective, and played the food named.
const CLAIMS: usize = PLACES + 5;

const KINDS: [&str; 3] = ["truth", "lie", "silence"];

fn place_of(objective: Objective) -> usize {
    OBJECTIVES + 3 * (4 * objective.aim as usize + objective.nutrient as usize)
}

impl Balanced for Master {
    fn counters(&self) -> usize {
        CLAIMS + if self.rules().talk { 3 * KINDS.len() } else { 0 }
    }

    #[inline]
    fn count(&self, state: &State, _: &Outcome, counters: &mut [i128]) {
        let players = self.players();
        let seats = Seat::all(self.players());
        for round in self.view(state, Seat::new(0)).rounds() {
            let objective = round.objective();
            let winner = round.winner();
            let place = |seat: Seat| round.play(seat)?.place(objective.nutrient);
            let equals =
                winner.map(place).map(|deciding| seats.clone().filter(|&seat| place(seat) == deciding).count());
            counters[ROUNDS] += 1;
            counters[TIED] += i128::from(equals != Some(1));
            round.offered().for_each(|offered| counters[place_of(offered)] += 1);
            counters[place_of(objective) + 1] += 1;
            counters[place_of(objective) + 2] += i128::from(winner == Some(round.start()));
            if let Some(winner) = winner {
                counters[PLACES + winner.after(round.start(), players)] += 1;
            }
        }
        for speaker in seats.filter(|_| self.rules().talk) {
            // Which food is best for a second most is a matter of opinion.
            for round in self.view(state, speaker).rounds().filter(|round| round.objective().aim != Aim::Second) {
                count_claim(round, speaker, speaker.left(players), &mut counters[CLAIMS..]);
            }
        }
    }

    fn read(&self, counters: &[f64], games: f64, readings: &mut Readings) {
        let rounds = counters[ROUNDS];
        readings.mean("rounds", None, rounds / games);
        readings.rate("ties_decide", None, counters[TIED], rounds);
        for place in 0..self.players() {
            readings.rate("place_takes", Some(&place.to_string()), counters[PLACES + place], rounds);
        }
        for (figure, events) in [("objective_takes", 2), ("objective_chosen", 1)] {
            for objective in Objective::all() {
                let counts = &counters[place_of(objective)..];
                readings.rate(figure, Some(&objective.to_string()), counts[events], counts[events - 1]);
            }
        }
        let kinds = KINDS.iter().copied().map(Some).zip(counters[CLAIMS..].as_chunks::<3>().0);
        let all: f64 = kinds.clone().map(|(_, [made, ..])| made).sum();
        kinds.clone().for_each(|(kind, &[made, ..])| readings.rate("claims", kind, made, all));
        kinds.clone().for_each(|(kind, &[made, taken, _])| readings.rate("listener_takes", kind, taken, made));
        kinds.take(2).for_each(|(kind, &[made, _, followed])| readings.rate("listener_follows", kind, followed, made));
    }

    /// Two tallies for each food: the wins of the seat that was dealt it, and what its plays took.
    fn count_items(&self, deal: &Rotations<'_, Self>, items: &mut Vec<Tally>) {
        items.resize(2 * self.foods(), Tally::default());
        let players = self.players();
        let mut sums = [(0, 0); 2 * MAX_FOODS];
        for (table, outcome) in deal.games() {
            let names = table.state.names();
            let mut add = |food: Food<'_>, tally: usize, result: i64| {
                let (n, y) = &mut sums[2 * names.place(food) + tally];
                *n = *n + 1;
                *y = *y + result;
            };
            for (number, round) in self.view(&table.state, Seat::new(0)).rounds().enumerate() {
                for seat in Seat::all(players) {
                    let won = shares(outcome.first_among(seat));
                    if number == 0 {
                        round.hand(seat).into_iter().flatten().for_each(|food| add(food, 0, won));
                    }
                    if let Some(food) = round.play(seat) {
                        add(food, 1, shares(usize::from(round.winner() == Some(seat))));
                    }
                }
            }
        }
        items.iter_mut().zip(sums).filter(|(_, (n, _))| *n > 0).for_each(|(tally, (n, y))| tally.add_deal(n, &[y]));
    }

    fn read_items(&self, items: &[Tally], foods: &[String]) -> Vec<Figure> {
        let figures = [("food_wins", 1.0 / self.players() as f64), ("food_takes", 0.0)].into_iter().enumerate();
        let figures = figures.flat_map(|(place, (figure, par))| {
            foods.iter().zip(items.as_chunks::<2>().0).filter_map(move |(name, tallies)| {
                let ci = tallies[place].rate_interval(0, foods.len()).map(|ends| ends.map(|end| end - par));
                Some(Figure {
                    figure: figure.to_owned(),
                    item: Some(name.clone()),
                    value: tallies[place].rate(0)? - par,
                    ci,
                })
            })
        });
        figures.collect()
    }
}

/// `round` is as the speaker sees it.
fn count_claim(round: Round<'_>, speaker: Seat, listener: Seat, counters: &mut [i128]) {
    let Objective { aim, nutrient } = round.objective();
    let merit = |food: Food<'_>| food.place(nutrient).map(|place| if aim == Aim::Least { !place } else { place });
    let best = round.hand(listener).into_iter().flatten().filter_map(merit).max();
    let named = round.claim(speaker);
    let kind = 3 * named.map_or(2, |named| usize::from(merit(named) != best));
    counters[kind] += 1;
    counters[kind + 1] += i128::from(round.winner() == Some(listener));
    counters[kind + 2] += i128::from(round.play(listener) == named);
}
