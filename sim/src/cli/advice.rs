//! Hints, `--explain` and reviews, in words.

use itertools::Itertools;
use salad_engine::Move;
use salad_engine::food::Knowledge;

use crate::base::text::grouped;
use crate::games::SimGame;
use crate::games::narration::{Lines, Voice, counted, mover};
use crate::session::advice::{Advice, Reason};
use crate::session::coach::Decision;
use crate::session::judge::Judge;
use crate::session::review::{Cause, Mistake, Review};
use crate::stats::numbers::{estimate, rate};
use crate::stats::summary::Metric;

/// What the values are.
pub(super) fn legend<G: SimGame>(judge: &Judge) -> String {
    format!("{}, by {judge} over {} worlds", G::MOVE_VALUE.name, grouped(judge.worlds().into()))
}

/// A line for each move, with its interval if that is wanted.
pub(super) fn hint<G: SimGame>(
    game: &G,
    state: &G::State,
    advice: &[Advice],
    judge: &Judge,
    voice: Voice,
    intervals: bool,
) -> Lines {
    let numbers = |own: &Advice| {
        let sign = if G::LOWEST_WINS { -1.0 } else { 1.0 };
        let value = Some(sign * f64::from(own.value));
        let ci = own.ci.map(|[low, high]| if G::LOWEST_WINS { [-high, -low] } else { [low, high] });
        let [value, ci] = if G::FACTS.metric == Metric::Wins { rate(value, ci) } else { estimate(value, ci, 1) };
        if intervals { format!("{value:>8} {ci:<16}") } else { format!("{:>8}", (G::MOVE_VALUE.shown)(own.value)) }
    };
    let width = |step: Move| game.option(state, step, Voice { colour: false, ..voice }).chars().count();
    let widest = advice.iter().map(|own| width(own.step)).max().unwrap_or(0);
    let lines = advice.iter().enumerate().map(|(place, own)| {
        let reason = own.reason.as_ref().map(|own| reason(own, place == 0)).unwrap_or_default();
        let option = game.option(state, own.step, voice) + &" ".repeat(widest - width(own.step));
        format!("{}  {option}  {reason}", numbers(own)).trim_end().to_owned()
    });
    [format!("The {}, best first:", legend::<G>(judge))].into_iter().chain(lines).collect()
}

pub(super) fn reason(Reason { event, share, other_share, .. }: &Reason, is_best: bool) -> String {
    let other = if is_best { "worst" } else { "best" };
    format!("{event} {:.0}% of the time, against {:.0}% for the {other}", 100.0 * share, 100.0 * other_share)
}

/// What a hint in a food game rests on.
pub(super) fn caveat<G: SimGame>(level: Knowledge) -> Option<String> {
    G::FACTS.has_food.then(|| match level.sigma() {
        Some(0.0) => format!("With knowledge {level}, mc knows every food by its name."),
        _ => format!("mc guesses the values that you have not seen, with knowledge {level}. You may know better."),
    })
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
