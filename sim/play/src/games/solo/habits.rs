//! The habits of a player of `solo`: for each kind of move, how often the player makes it when it has the choice.

use salad_engine::solo::{Phase, Solo, State};
use salad_engine::{Game, Move};

use super::choices::{distance, fit, held};
use crate::games::habits::{Habits, Notes, Topic};
use crate::games::narration::mover;

// The positions of the topics in `TOPICS`.
const NUTRIENTS: usize = 0;
const TACTICS: usize = 1;
const PLAYS: usize = 2;

pub(super) const TOPICS: &[Topic] = &[
    Topic { name: "nutrients", title: "Which nutrient it chooses", verb: "chooses", is_ranked: true },
    Topic { name: "tactics", title: "How it goes about a turn", verb: "will", is_ranked: false },
    Topic { name: "plays", title: "Which foods it plays most readily", verb: "plays", is_ranked: true },
];

impl Habits for Solo {
    fn habits(&self, state: &State, notes: &mut Notes) {
        let view = mover(self, state);
        let name = |step: Move| self.move_name(state, step);
        notes.about(TACTICS, None);
        match view.phase() {
            Phase::Nutrient => {
                notes.about(NUTRIENTS, None);
                notes.each(name);
            }
            Phase::Food => {
                notes.most("play the food that seems to have most", |step| held(view, step));
                notes.most("play the food that seems to have least", |step| -held(view, step));
                notes.most("play the food furthest from any in the row", |step| distance(view, step));
                notes.about(PLAYS, None);
                notes.each(name);
            }
            _ => {
                notes.most("put a food where its guess says", |step| fit(view, step));
                notes.sort("put a food at an end of the row", |step| [0, view.row().len()].contains(&step.index()));
            }
        }
    }
}
