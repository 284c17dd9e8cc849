//! Counts an agent's *habits* for `salad strategy`: how often it does something, such as lead its lowest card, when it
//! could. They come from replaying each game's moves.

use std::collections::BTreeMap;

use salad_engine::Seat;
use salad_play::games::SimGame;
use salad_play::games::figures::Rotations;
use salad_play::games::habits::{CHOICE, HabitKey, Notes};
use salad_stats::summary::habit::Habit;
use salad_stats::tally::Tally;

use crate::plan::cell::Cell;

/// The two sums of a tally, in the order of [`Notes`]: how often the agent did it, and how often random play would
/// have.
const DONE: usize = 0;
const BY_CHANCE: usize = 1;

#[derive(Clone, Debug, Default)]
pub(super) struct HabitTallies(BTreeMap<HabitKey, Tally>);

impl HabitTallies {
    pub(super) fn add_deal<G: SimGame>(&mut self, cell: &Cell<G>, deal: &Rotations<'_, G>) {
        let game = &cell.game;
        let mut notes = Notes::default();
        for table in deal.tables {
            let seats: Vec<u8> = Seat::all(game.players()).map(|seat| table.agent(seat) as u8).collect();
            let mut state = cell.start(deal.deal, &seats);
            for &step in table.moves() {
                notes.take(game, &state, step);
                game.play_unchecked(&mut state, step);
            }
        }
        for (key, (occasions, sums)) in notes.into_counts() {
            self.0.entry(key).or_default().add_deal_without_extremes(occasions, &sums);
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, tally)| self.0.entry(key.clone()).or_default().absorb(tally));
    }

    pub(super) fn read<G: SimGame>(&self, game: &G) -> Vec<Habit> {
        let hands = game.hand_names();
        let habits = self.0.iter().filter_map(|(key, tally)| {
            Some(Habit {
                topic: key.topic.map_or(CHOICE, |topic| G::FACTS.topics[topic].name).to_owned(),
                hand: key.hand.filter(|_| hands.len() > 1).map(|hand| hands[hand].clone()),
                item: key.item.to_string(),
                occasions: tally.n,
                rate: tally.rate(DONE)?,
                rate_ci: tally.rate_interval(DONE, 1),
                by_chance: tally.rate(BY_CHANCE)?,
            })
        });
        habits.collect()
    }
}
