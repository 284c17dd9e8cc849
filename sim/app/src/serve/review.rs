//! Two pages about a finished game: the review of a person's decisions, and a table at which to try a move again.

use itertools::Itertools;
use maud::{Markup, html};
use salad_base::{Error, Result, require};
use salad_engine::Move;
use salad_engine::food::Knowledge;
use salad_play::games::SimGame;
use salad_play::session::diagnosis::{Diagnosis, Lesson};
use salad_play::session::judge::Judge;
use salad_play::session::review::Review;
use salad_play::session::{Player, Session, words};

use super::frames::Presenter;
use crate::serve::board::{Board, Viewer};

/// Another way to play on from one point of a finished game. All of it is in the page's address, so nothing is saved.
pub(super) struct Attempt {
    pub(super) deal: usize,
    /// How many of the real game's moves are kept.
    pub(super) after: usize,
    /// The moves of every seat since then.
    pub(super) made: Vec<Move>,
    /// The person's next decision, if they have made one.
    pub(super) steps: Vec<Move>,
    /// Whether the person takes the last move back.
    pub(super) back: bool,
}

/// The page for a game that is still being judged. `so_far` is the review of its first decisions, once that has begun.
pub(super) fn unfinished<G: SimGame>(so_far: Option<&Review>) -> Markup {
    html! {
        p.status role="status" { "Your game is still being judged. The review will appear here by itself." }
        @if let Some(review) = so_far { h2 { "So far" } p { (words::totals::<G>(review).join(" ")) } }
    }
}

pub(super) fn review<G: SimGame + Board>(
    presenter: &Presenter<'_, G>,
    deal: usize,
    session: &Session<G>,
    review: &Review,
    knowledge: Knowledge,
) -> Result<Markup> {
    let Presenter { game, seat, .. } = *presenter;
    let (lessons, are_all) = session.lessons(seat, review, knowledge, &Judge::new(game, None, None)?)?;
    let (errors, others): (Vec<_>, Vec<_>) = lessons.iter().partition(|lesson| lesson.cause == Diagnosis::Strategy);
    let panel = |lesson: &Lesson<G>| {
        let state = &lesson.decision.state;
        html! {
            section.panel {
                p.lines { (presenter.named(&game.moment(state, presenter.voice()))) "." }
                p { b { (presenter.titled(words::lesson(game, lesson, presenter.voice()).join(" "))) } }
                a.button href=(format!("retry?deal={deal}&after={}", game.decisions(state))) { "Try this move again" }
            }
        }
    };
    Ok(html! {
        p.status.urgent { (presenter.status(session.state(), presenter.viewer())) }
        p { (words::totals::<G>(review).join(" ")) }
        p.aside {
            @if G::FACTS.has_food {
                "The best move is that of a player who knows every food by its name. A decision is called an error only if no belief about the foods would explain it."
            } @else {
                "Each decision was judged only by what you could see at the time, so cards that fell badly cost you nothing here."
            }
            " A loss that is too small to be sure of is not listed."
        }
        h2 { "Errors" }
        @if errors.is_empty() && are_all { p { "You made no clear error." } }
        @for lesson in errors { (panel(lesson)) }
        @if !others.is_empty() { h2 { "Costly, but only through what you could not see" } }
        @for lesson in others { (panel(lesson)) }
        @if !are_all { p.aside { "Time ran out before the smaller losses could be explained. Reload to try again." } }
    })
}

pub(super) fn retry<G: SimGame + Board>(
    presenter: &Presenter<'_, G>,
    real: &Session<G>,
    attempt: Attempt,
) -> Result<Markup> {
    let Presenter { game, seat, .. } = *presenter;
    let Attempt { deal, mut after, mut made, steps, back } = attempt;
    // If the attempt has no move of its own to take back, the last real move goes instead.
    if back && made.pop().is_none() {
        after = after.saturating_sub(1);
    }
    let kept = &real.moves()[..after.min(real.moves().len())];
    let judge = Judge::new(game, None, None)?;
    let bot = Player { name: "the bot".to_owned(), agent: judge.player(game) };
    let session = Session::new(game.clone(), vec![bot], real.start().clone(), |other| (other != seat).then_some(0));
    let session = session.after(kept)?;
    require!(session.turn() == Some(seat), "that was not your move");
    let mut session = session.after(&made).map_err(|_| Error::bad_input("those moves are not legal"))?;

    // The attempt's first decision is shown with the value of every move that the person could have made.
    let advise = || judge.of_game().best_in_time(|judge| session.advice(judge));
    let advice = (made.is_empty() && !steps.is_empty()).then(advise).transpose()?;
    let values = advice.map(|(advice, judge)| presenter.values(session.state(), &advice, &judge, &steps));
    let mut state = session.state().clone();
    if !steps.is_empty() {
        session.play_decision(seat, &steps)?;
    }
    session.play_agents()?;
    let mut told = Vec::new();
    for &step in &session.moves()[kept.len() + made.len()..] {
        let before = state.clone();
        game.play_unchecked(&mut state, step);
        told.extend(presenter.told(game.narrate(&before, step, &state, presenter.voice())));
    }
    let made = &session.moves()[kept.len()..];
    let controls = html! {
        input type="hidden" name="deal" value=(deal);
        input type="hidden" name="after" value=(after);
        input type="hidden" name="made" value=(made.iter().map(|step| step.index()).join(" "));
        @if !made.is_empty() { p.actions { a href=(format!("retry?deal={deal}&after={after}")) { "Start from that move again" } } }
    };
    let viewer = Viewer { may_move: session.turn().is_some(), ..presenter.viewer() };
    Ok(html! {
        p.aside { "The cards lie as they did. A bot plays the other seats, and nothing is saved." }
        @if !told.is_empty() { ul.log { @for line in &told { li { (line) } } } }
        form #retry action="retry" { (presenter.table(&state, viewer, &controls)) }
        @if let Some(values) = values { (values) }
    })
}
