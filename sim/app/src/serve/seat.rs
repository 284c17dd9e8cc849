//! The pages and requests of a person in a seat. Their links are relative, so no page has a token in it.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use maud::html;
use salad_base::Error;
use salad_engine::food::Deck;

use super::access::Guest;
use super::fields::FormFields;
use super::layout::{WebPage, bare, inner_page};
use super::refusal::blocking;
use super::review::Attempt;
use super::table::{Action, ShownSoFar, Update};
use super::{App, Refusal, quiz};
use crate::report::rules_markup;

/// How long a request for news waits for some.
const PATIENCE: Duration = Duration::from_secs(20);

const BACK: (&str, &str) = ("./", "The table");

/// Each pace at which a person can watch the others' moves, and its factor on the pause after a move.
const PACES: [(&str, f32); 4] = [("normal", 1.0), ("slow", 1.7), ("fast", 0.4), ("instant", 0.0)];

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/s/{token}", get(async |guest: Guest| Redirect::to(&format!("/s/{}/", guest.link.token))))
        .route("/s/{token}/", get(table))
        .route("/s/{token}/updates", get(updates))
        .route("/s/{token}/moves", post(act))
        .route("/s/{token}/hint", post(hint))
        .route("/s/{token}/review", get(review))
        .route("/s/{token}/retry", get(retry))
        .route("/s/{token}/quiz", get(ask_quiz).post(mark_quiz))
}

async fn table(Guest { link, .. }: Guest) -> WebPage {
    // If the agents have failed, a reload tries them again.
    link.wake();
    let info = link.table.info();
    let title = format!("{}: {}", info.title, info.labels[link.seat.index()]);
    let body = html! {
        main.table {
            header.top {
                h1 { (title) }
                label { "Pace " select #pace { @for (name, factor) in PACES { option value=(factor) { (name) } } } }
            }
            p #problem .error role="alert" {}
            form #table method="post" action="moves" { noscript { p.error { "The table needs JavaScript." } } }
            div #hint aria-live="polite" {}
            aside {
                h2 { "So far" }
                ul #log .log {}
                details { summary { "How to play" } (rules_markup(&info.rules)) }
            }
            div #spoken .unseen aria-live="polite" {}
        }
    };
    bare(&title, body)
}

/// Answers once the table differs from what the browser has seen, or after a while with nothing new.
async fn updates(Guest { link, .. }: Guest, Query(seen): Query<ShownSoFar>) -> Result<Json<Option<Update>>, Refusal> {
    let mut revisions = link.table.revisions();
    if tokio::time::timeout(PATIENCE, revisions.wait_for(|&now| !seen.is_at(now))).await.is_err() {
        return Ok(Json(None));
    }
    blocking(move || Ok(Json(Some(link.table.update(link.seat, seen))))).await
}

async fn act(Guest { link, .. }: Guest, Form(fields): Form<FormFields>) -> Result<StatusCode, Refusal> {
    let version = fields.number("version")?.ok_or_else(|| Error::bad_input("a move needs the table's version"))?;
    let action = match (fields.all("next").next(), fields.all("back").next()) {
        (Some(_), _) => Action::NextGame,
        (_, Some(_)) => Action::Back,
        _ => Action::Moves(fields.moves("move")?),
    };
    // The agents are woken from this thread, which goes on even if the browser hangs up.
    blocking(move || link.table.act(link.seat, version, action).map(|()| link.wake())).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn hint(Guest { app, link }: Guest) -> Result<Html<String>, Refusal> {
    if !link.table.info().allows_hints {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "The host has not allowed hints at this table."));
    }
    let hint = app.searches.run(Some(link.searching.clone()), move || link.table.hint(link.seat)).await?;
    Ok(Html(hint.into_string()))
}

async fn review(Guest { app, link }: Guest, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let deal = fields.number("deal")?.unwrap_or(0);
    let review = app.searches.run(Some(link.searching.clone()), move || link.table.review(link.seat, deal)).await?;
    Ok(inner_page("Your game", BACK, review))
}

async fn retry(Guest { app, link }: Guest, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let deal = fields.number("deal")?.unwrap_or(0);
    let attempt = Attempt {
        deal,
        after: fields.number("after")?.unwrap_or(0),
        made: fields.moves("made")?,
        steps: fields.moves("move")?,
        back: fields.all("back").next().is_some(),
    };
    let table = app.searches.run(Some(link.searching.clone()), move || link.table.retry(link.seat, attempt)).await?;
    Ok(inner_page("Try it again", (&format!("review?deal={deal}"), "The review"), table))
}

/// The quiz tells foods' values, so it opens only between games.
async fn quiz_deck(Guest { link, .. }: &Guest) -> Result<Deck, Refusal> {
    let table = link.table.clone();
    blocking(move || match &table.info().deck {
        Some(_) if !table.is_between_games() => {
            Err(Refusal::new(StatusCode::CONFLICT, "The quiz opens when the game is over."))
        }
        deck => Ok(deck.clone().unwrap_or_default()),
    })
    .await
}

async fn ask_quiz(guest: Guest, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    Ok(inner_page(quiz::TITLE, BACK, quiz::questions(&quiz_deck(&guest).await?, &fields)?))
}

async fn mark_quiz(guest: Guest, Form(fields): Form<FormFields>) -> Result<WebPage, Refusal> {
    let deck = quiz_deck(&guest).await?;
    let marked = guest.app.searches.run(Some(guest.link.searching.clone()), move || quiz::mark(&deck, &fields));
    Ok(inner_page(quiz::TITLE, BACK, marked.await?))
}
