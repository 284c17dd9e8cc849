//! Puts hints, reviews and the values of `salad replay --explain` into words.

use itertools::Itertools;
use salad_base::text::grouped;
use salad_engine::Move;
use salad_engine::food::Knowledge;
use salad_stats::numbers::{column, number};
use salad_stats::summary::Metric;

use super::advice::{Advice, Reason};
use super::diagnosis::{Diagnosis, Lesson};
use super::judge::Judge;
use super::review::{Decision, Review, accuracy};
use crate::games::SimGame;
use crate::games::narration::{Lines, Voice, counted, mover};

/// Says which search found the values of moves. `name` is what those values measure.
pub fn legend(name: &str, judge: &Judge) -> String {
    format!("{name}, from {} endings simulated by {}", grouped(judge.worlds().into()), judge.policy())
}

/// A heading, and a line for each move. `intervals` adds each value's confidence interval.
pub fn hint<G: SimGame>(
    game: &G,
    state: &G::State,
    advice: &[Advice],
    judge: &Judge,
    voice: Voice,
    intervals: bool,
) -> Lines {
    let estimates = advice.iter().map(|own| match G::LOWEST_WINS {
        true => (-f64::from(own.value), own.ci.map(|[low, high]| [-high, -low])),
        false => (f64::from(own.value), own.ci),
    });
    let estimates = column(G::FACTS.metric == Metric::Wins, estimates);
    let numbers = |own: &Advice, [value, ci]: &[String; 2]| {
        if intervals { format!("{value:>8} {ci:<16}") } else { format!("{:>8}", (G::MOVE_VALUE.shown)(own.value)) }
    };
    let width = |step: Move| game.option(state, step, Voice { colour: false, ..voice }).chars().count();
    let widest = advice.iter().map(|own| width(own.step)).max().unwrap_or(0);
    let lines = advice.iter().enumerate().map(|(place, own)| {
        let reason = own.reason.as_ref().map(|own| reason(own, place == 0)).unwrap_or_default();
        let option = game.option(state, own.step, voice) + &" ".repeat(widest - width(own.step));
        format!("{}  {option}  {reason}", numbers(own, &estimates[place])).trim_end().to_owned()
    });
    [format!("The {}, best first:", legend(game.value_name(state), judge))].into_iter().chain(lines).collect()
}

pub fn reason(Reason { event, share, other_share, .. }: &Reason, is_best: bool) -> String {
    let other = if is_best { "worst" } else { "best" };
    format!("{event} {:.0}% of the time, against {:.0}% for the {other}", 100.0 * share, 100.0 * other_share)
}

/// In a food game, says what a hint rests on.
pub fn hint_caveat<G: SimGame>() -> Option<&'static str> {
    G::FACTS.has_food.then_some(
        "A hint goes only by the values that you have seen. It takes every other food for any food of the deck, so \
         trust what you know of a food by its name.",
    )
}

/// In a food game, says how well the search behind advice knows the foods.
pub fn caveat<G: SimGame>(level: Knowledge) -> Option<String> {
    G::FACTS.has_food.then(|| match level.sigma() {
        Some(0.0) => format!("With knowledge {level}, mc knows every food by its name."),
        _ => format!("mc guesses the values that you have not seen, with knowledge {level}. You may know better."),
    })
}

/// One line that gives every move's value. The move that was `made` is in brackets.
pub fn explanation<G: SimGame>(game: &G, state: &G::State, values: &[(Move, f32)], made: Move, voice: Voice) -> String {
    let mut values = values.iter().map(|&(step, value)| {
        let entry = format!("{} {}", game.option(state, step, voice), (G::MOVE_VALUE.shown)(value));
        if step == made { format!("[{entry}]") } else { entry }
    });
    let seat = voice.seat(mover(game, state).seat());
    format!("    {seat}: {}", values.join(if G::MOVES_A_LINE == 1 { " | " } else { "  " }))
}

pub fn review<G: SimGame>(game: &G, review: &Review, lessons: &[Lesson<G>], voice: Voice) -> Lines {
    let basis = if G::FACTS.has_food { "what you could see and the foods' true values" } else { "what you could see" };
    let decisions = counted(review.decisions.len(), "decision");
    let mut lines = vec![voice.bold(format!("Review of your {decisions}, from {basis}"))];
    lines.extend(totals::<G>(review));
    for (place, own) in lessons.iter().enumerate() {
        lines.push(format!("{}. {}", place + 1, game.moment(&own.decision.state, voice)));
        lines.extend(lesson(game, own, voice).into_iter().map(|line| format!("   {line}")));
    }
    lines.extend(
        lessons.is_empty().then(|| "Of your decisions, the review finds none that was clearly costly.".to_owned()),
    );
    lines
}

/// What a person's decisions lost in all, and which decisions do not count. A playtest's report has the same figures.
pub fn totals<G: SimGame>(review: &Review) -> Lines {
    let unaided = review.unaided().count();
    let hinted = review.decisions.len() - unaided;
    let lost = (G::MOVE_VALUE.amount)(review.lost());
    let sentences = [
        (unaided > 0).then(|| format!("Against the best moves, your {} lost {lost}.", counted(unaided, "decision"))),
        accuracy(review.unaided(), |own| own.lapse).map(|accuracy| {
            format!("Your accuracy was {}, where the best moves get 100 and random moves 0.", number(Some(accuracy), 0))
        }),
        (hinted > 0).then(|| format!("That leaves out {} that you made after a hint.", counted(hinted, "decision"))),
        (review.by_bot > 0).then(|| format!("A bot made {} in your seat.", counted(review.by_bot, "other decision"))),
    ];
    sentences.into_iter().flatten().collect()
}

/// What was chosen, what was better, and why.
pub fn lesson<G: SimGame>(game: &G, lesson: &Lesson<G>, voice: Voice) -> Lines {
    let Lesson { decision: Decision { state, steps }, better, loss, is_hinted, cause } = lesson;
    let [own, better] =
        [steps, better].map(|steps| steps.iter().sorted().map(|&step| game.option(state, step, voice)).join(" "));
    let chose = format!("{} chose {own}.", if *is_hinted { "After a hint, you" } else { "You" });
    let truth = game.true_values(state);
    match *cause {
        Diagnosis::Strategy => {
            let choice = format!("{chose} Better was {better}, for {}.", (G::MOVE_VALUE.cost)(*loss));
            let why = "An error of strategy: it takes no more knowledge of food to avoid it.";
            [choice].into_iter().chain(G::FACTS.has_food.then(|| why.to_owned())).collect()
        }
        Diagnosis::Knowledge => {
            vec![format!("{chose} Better was {better}."), format!("A gap in knowledge. In truth: {truth}.")]
        }
        Diagnosis::Luck { share } => vec![
            format!("{chose} As it turned out, better was {better}."),
            format!("Bad luck: {:.0}% of players with your knowledge would do the same.", 100.0 * share),
            format!("In truth: {truth}."),
        ],
    }
}
