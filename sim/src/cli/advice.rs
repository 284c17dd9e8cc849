//! Hints, `--explain` and reviews, in words.

use itertools::Itertools;
use salad_engine::Move;

use crate::base::text::grouped;
use crate::games::SimGame;
use crate::games::narration::{Lines, Voice, counted, mover};
use crate::session::coach::Decision;
use crate::session::judge::Judge;
use crate::session::review::{Cause, Mistake, Review};

/// What the values are.
pub(super) fn legend<G: SimGame>(judge: &Judge) -> String {
    format!("{}, by {judge} over {} worlds", G::MOVE_VALUE.name, grouped(judge.worlds().into()))
}

pub(super) fn hint<G: SimGame>(
    game: &G,
    state: &G::State,
    values: &[(Move, f32)],
    judge: &Judge,
    voice: Voice,
) -> Lines {
    let line = |&(step, value)| format!("{:>8}  {}", (G::MOVE_VALUE.shown)(value), game.option(state, step, voice));
    [format!("The {}, best first:", legend::<G>(judge))].into_iter().chain(values.iter().map(line)).collect()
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

pub(super) fn review<G: SimGame>(game: &G, review: &Review<G>, judge: &Judge, voice: Voice) -> Lines {
    let count = counted(review.decisions, "decision");
    let basis = if G::FACTS.has_food { "what you could see and the foods' true values" } else { "what you could see" };
    let mut lines = vec![voice.bold(format!("Review of your {count}, by {judge}, from {basis}"))];
    for (place, Mistake { decision: Decision { state, steps }, better, cause }) in review.mistakes.iter().enumerate() {
        let [own, better] =
            [steps, better].map(|steps| steps.iter().sorted().map(|&step| game.option(state, step, voice)).join(" "));
        lines.push(format!("{}. {}", place + 1, game.moment(state, voice)));
        let truth = game.true_values(state);
        match *cause {
            Cause::Strategy { cost } => {
                lines.push(format!("   You chose {own}. Better was {better}, for {}.", (G::MOVE_VALUE.cost)(cost)));
                let why = "   An error of strategy: it takes no more knowledge of food to avoid it.";
                lines.extend(G::FACTS.has_food.then(|| why.to_owned()));
            }
            Cause::Knowledge => lines.extend([
                format!("   You chose {own}. Better was {better}."),
                format!("   A gap in knowledge. In truth: {truth}."),
            ]),
            Cause::Luck { share } => lines.extend([
                format!("   You chose {own}. As it turned out, better was {better}."),
                format!("   Bad luck: {:.0}% of players with your knowledge would do the same.", 100.0 * share),
                format!("   In truth: {truth}."),
            ]),
        }
    }
    if review.mistakes.is_empty() {
        lines.push("It finds none that was clearly costly.".to_owned());
    }
    lines
}
