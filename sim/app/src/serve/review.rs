//! Two pages about a finished game: the review of a person's mistakes, and a table at which to try a move again.

use itertools::Itertools;
use maud::{Markup, html};
use salad_base::{Error, Result, require};
use salad_engine::Move;
use salad_play::games::SimGame;
use salad_play::session::judge::Judge;
use salad_play::session::review::Diagnosis;
use salad_play::session::{Player, Session, words};
use salad_runs::run::playtest::seating::Participants;

use super::frames::Presenter;
use crate::serve::board::Board;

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

/// `stand_ins` is the last state of the same deal as played by the stand-in, the agent that people are compared with.
pub(super) fn review<G: SimGame + Board>(
    presenter: &Presenter<'_, G>,
    participants: &Participants<G>,
    deal: usize,
    session: &Session<G>,
    stand_ins: &G::State,
) -> Result<Markup> {
    let Presenter { game, seat, .. } = *presenter;
    let judge = Judge::new(game, None, None)?;
    let review = session.review(seat, participants.cell.level, &judge)?;
    let [own, stand_ins] = [session.state(), stand_ins].map(|end| game.score(end, seat));
    let errors = review
        .mistakes
        .iter()
        .filter_map(|own| if let Diagnosis::Strategy { cost } = own.cause { Some(cost) } else { None });
    Ok(html! {
        p.status.urgent { (presenter.status(session.state())) }
        p {
            "You had " (own) ", and " (participants.stand_in()) " had " (stand_ins) " with the same cards. "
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
                h3 { (match mistake.cause { Diagnosis::Strategy { .. } => "An error", Diagnosis::Knowledge => "A gap in knowledge", Diagnosis::Luck { .. } => "Bad luck" }) }
                p.lines { (presenter.named(&game.moment(state, presenter.voice()))) "." }
                p { (presenter.titled(words::mistake(game, mistake, presenter.voice()).join(" "))) }
                a.button href=(format!("retry?deal={deal}&after={}", game.decisions(state))) { "Try this move again" }
            }
        }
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
    let judge = judge.of_game();
    let advice = (made.is_empty() && !steps.is_empty()).then(|| session.hint(&judge)).transpose()?;
    let values = advice.map(|advice| presenter.values(session.state(), &advice, &judge, &steps));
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
    Ok(html! {
        p.aside { "The cards lie as they did. A bot plays the other seats, and nothing is saved." }
        @if !told.is_empty() { ul.log { @for line in &told { li { (line) } } } }
        form action="retry" { (presenter.table(&state, true, &controls)) }
        @if let Some(values) = values { (values) }
    })
}
