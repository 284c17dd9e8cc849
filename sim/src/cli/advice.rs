//! Hints, `--explain` and reviews, in words.

use itertools::Itertools;
use salad_engine::Move;

use crate::base::text::grouped;
use crate::games::SimGame;
use crate::games::narration::{Lines, Voice, counted, mover};
use crate::session::coach::{Decision, Mistake, Review};

/// What the values are.
pub(super) fn legend<G: SimGame>(worlds: u32) -> String {
    format!("{}, by mc over {} worlds", G::MOVE_VALUE.name, grouped(worlds.into()))
}

pub(super) fn hint<G: SimGame>(game: &G, state: &G::State, values: &[(Move, f32)], worlds: u32, voice: Voice) -> Lines {
    let line = |&(step, value)| format!("{:>8}  {}", (G::MOVE_VALUE.shown)(value), game.option(state, step, voice));
    [format!("The {}, best first:", legend::<G>(worlds))].into_iter().chain(values.iter().map(line)).collect()
}

/// One line, with the move that was made in brackets.
pub(super) fn explanation<G: SimGame>(
    game: &G,
    state: &G::State,
    values: &[(Move, f32)],
    made: Move,
    voice: Voice,
) -> String {
    let mut values = values.iter().map(|&(step, value)| {
        let entry = format!("{} {}", game.option(state, step, voice), (G::MOVE_VALUE.shown)(value));
        if step == made { format!("[{entry}]") } else { entry }
    });
    let seat = voice.seat(mover(game, state).seat());
    format!("    {seat}: {}", values.join(if G::MOVES_A_LINE == 1 { " | " } else { "  " }))
}

pub(super) fn review<G: SimGame>(game: &G, review: &Review<G>, voice: Voice) -> Lines {
    let count = counted(review.decisions, "decision");
    let mut lines = vec![voice.bold(format!("Review of your {count}, by mc, from what you could see"))];
    for (place, Mistake { decision: Decision { state, steps }, better, cost }) in review.mistakes.iter().enumerate() {
        let [own, better] =
            [steps, better].map(|steps| steps.iter().sorted().map(|&step| game.option(state, step, voice)).join(" "));
        lines.push(format!("{}. {}", place + 1, game.moment(state, voice)));
        lines.push(format!("   You chose {own}. Better was {better}, for {}.", (G::MOVE_VALUE.cost)(*cost)));
    }
    if review.mistakes.is_empty() {
        lines.push("It finds none that was clearly costly.".to_owned());
    }
    lines
}
