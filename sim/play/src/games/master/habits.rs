//! The habits of a player of `master`: for each kind of move, how often the player makes it when it has the choice.

use salad_engine::master::{Master, Phase, SILENT, State};
use salad_engine::{Game, Move};

use super::choices::{edge, is_told, named, played};
use crate::games::habits::{Habits, Notes, Topic};
use crate::games::narration::mover;

// The positions of the topics in `TOPICS`.
const OBJECTIVES: usize = 0;
const TACTICS: usize = 1;
const PLAYS: usize = 2;
const DRAWS: usize = 3;

pub(super) const TOPICS: &[Topic] = &[
    Topic { name: "objectives", title: "Which objectives it chooses", verb: "chooses", is_ranked: true },
    Topic { name: "tactics", title: "How it goes about a round", verb: "will", is_ranked: false },
    Topic { name: "plays", title: "Which foods it plays most readily", verb: "plays", is_ranked: true },
    Topic { name: "draws", title: "Which foods it draws", verb: "draws", is_ranked: true },
];

impl Habits for Master {
    fn habits(&self, state: &State, notes: &mut Notes) {
        let view = mover(self, state);
        let name = |step: Move| self.move_name(state, step);
        notes.about(TACTICS, None);
        match view.phase() {
            Phase::Objective => {
                notes.most("choose where it seems furthest ahead", |step| edge(view, view.offered()[step.index()]));
                notes.about(OBJECTIVES, None);
                notes.each(name);
            }
            Phase::Claim => {
                let best = view.legal().iter().filter_map(|step| named(view, step)).reduce(f32::max);
                notes.sort("tell the truth", |step| named(view, step) == best);
                notes.sort("lie", |step| step != SILENT && named(view, step) != best);
                notes.sort("stay silent", |step| step == SILENT);
            }
            Phase::Play => {
                let objective = view.round().map(|round| round.objective());
                let item = match objective.is_some_and(|objective| edge(view, objective) > 0.0) {
                    true => "play its best food, when that seems ahead",
                    false => "play its best food, when that seems behind",
                };
                notes.most(item, |step| played(view, step));
                notes.sort("play what it was told to", |step| is_told(view, step));
                notes.about(PLAYS, None);
                notes.each(name);
            }
            _ => {
                notes.about(DRAWS, None);
                notes.each(|step| Some(state.names().of(*view.tops().get(step.index())?).to_owned()));
            }
        }
    }
}
