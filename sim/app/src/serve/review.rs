//! The review of a finished game, and trying one of its moves again.

use itertools::Itertools;
use maud::{Markup, html};
use salad_agents::{Sight, Turn};
use salad_base::{Error, Result, require};
use salad_engine::Move;
use salad_play::games::SimGame;
use salad_play::session::advice::advise;
use salad_play::session::judge::Judge;
use salad_play::session::review::Cause;
use salad_play::session::state::decide;
use salad_play::session::{Session, words};
use salad_runs::run::playtest::seating::Seating;

use super::frames::Shown;
use super::table::play_decision;
use crate::serve::board::Board;

/// Another way on from one point of a game. It is all in the page's address, so nothing is saved.
pub(super) struct Attempt {
    pub(super) game: usize,
    /// How many of the real moves stand.
    pub(super) after: usize,
    /// The moves of every seat since then.
    pub(super) made: Vec<Move>,
    /// The person's next decision. With none, `back` takes the last back.
    pub(super) steps: Vec<Move>,
    pub(super) back: bool,
}

pub(super) fn review<G: SimGame + Board>(
    shown: &Shown<'_, G>,
    seating: &Seating<G>,
    number: usize,
    moves: &[Move],
    stand_ins: &G::State,
) -> Result<Markup> {
    let Shown { game, seat, .. } = *shown;
    // The others' moves are only restored, so they need no players.
    let mut session =
        Session::new(game.clone(), Vec::new(), seating.start(number), |other| (other != seat).then_some(0));
    session.restore(moves)?;
    let judge = Judge::new(game, None, None)?;
    let review = session.review(seating.cell.level, &judge)?;
    let [own, stand_ins] = [session.state(), stand_ins].map(|end| game.score(end, seat));
    let errors = review
        .mistakes
        .iter()
        .filter_map(|own| if let Cause::Strategy { cost } = own.cause { Some(cost) } else { None });
    Ok(html! {
        p.status.urgent { (shown.status(session.state())) }
        p {
            "You had " (own) ", and " (seating.stand_in()) " had " (stand_ins) " with the same cards. "
            @match errors.reduce(|sum, cost| sum + cost) {
                Some(cost) => { "Without the errors below you could expect " ((G::MOVE_VALUE.cost)(cost)) ". The rest is smaller slips, and luck." }
                None => "No clear error of strategy explains any difference.",
            }
        }
        h2 { (words::review_heading(&review, &judge)) }
        @if review.mistakes.is_empty() { p { (words::NO_MISTAKES) } }
        @for mistake in &review.mistakes {
            @let state = &mistake.decision.state;
            section.panel {
                h3 { (match mistake.cause { Cause::Strategy { .. } => "An error", Cause::Knowledge => "A gap in knowledge", Cause::Luck { .. } => "Bad luck" }) }
                p.lines { (shown.named(&game.moment(state, shown.voice()))) "." }
                p { (words::mistake(game, mistake, shown.voice()).join(" ")) }
                a.button href=(format!("retry?game={number}&after={}", game.decisions(state))) { "Try this move again" }
            }
        }
    })
}

pub(super) fn retry<G: SimGame + Board>(
    shown: &Shown<'_, G>,
    start: G::State,
    real: &[Move],
    attempt: Attempt,
) -> Result<Markup> {
    let Shown { game, seat, .. } = *shown;
    let Attempt { game: number, mut after, mut made, steps, back } = attempt;
    let mut state = start;
    // With no move of its own to take back, it starts from the real move before.
    after = after.saturating_sub((back && made.is_empty()).into());
    real.iter().take(after).for_each(|&step| game.play_unchecked(&mut state, step));
    require!(game.turn(&state) == Some(seat), "that was not your move");
    let first = state.clone();
    made.truncate(made.len().saturating_sub(back.into()));
    made.iter()
        .try_for_each(|&step| game.play(&mut state, step))
        .map_err(|_| Error::bad_input("those moves are not legal"))?;

    let judge = Judge::new(game, None, None)?;
    let is_first = made.is_empty() && !steps.is_empty();
    let advice = is_first.then(|| advise(game, &first, &judge.of_game(), 0)).transpose()?;
    if !steps.is_empty() {
        require!(game.turn(&state) == Some(seat), "it is not your turn");
        play_decision(game, &mut state.clone(), &steps)?;
    }
    let mut others = judge.player(game);
    let mut own = steps.iter().copied();
    let mut told = Vec::new();
    while let Some(turn) = game.turn(&state) {
        let step = if turn == seat {
            own.next()
        } else {
            Some(decide(others.as_mut(), &Turn::new(game, &state, Sight::View))?)
        };
        let Some(step) = step else { break };
        let before = state.clone();
        game.play_unchecked(&mut state, step);
        told.extend(shown.told(game.narrate(&before, step, &state, shown.voice())));
        made.push(step);
    }
    let controls = html! {
        input type="hidden" name="game" value=(number);
        input type="hidden" name="after" value=(after);
        input type="hidden" name="made" value=(made.iter().map(|step| step.index()).join(" "));
        @if !made.is_empty() { p.actions { a href=(format!("retry?game={number}&after={after}")) { "Start from that move again" } } }
    };
    Ok(html! {
        p.aside { "The cards lie as they did. A bot plays the other seats, and nothing is saved." }
        @if !told.is_empty() { ul.log { @for line in &told { li { (line) } } } }
        form action="retry" { (shown.table(&state, true, &controls)) }
        @if let Some(advice) = advice { (shown.values(&first, &advice, &judge.of_game(), &steps)) }
    })
}
