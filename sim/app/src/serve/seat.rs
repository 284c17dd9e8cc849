//! The pages and requests of a person in a seat. Their links are relative, so no page has a token in it.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Query;
use axum::http::StatusCode;
use axum::http::header::REFRESH;
use axum::response::{Html, IntoResponse, Redirect, Response};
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
use super::searches::{self, BRIEF};
use super::table::{Action, ShownSoFar, Update};
use super::{App, Refusal, quiz};
use crate::document::rules_markup;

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
                a href="#rules" { "Rules" }
                label { "Pace " select #pace { @for (name, factor) in PACES { option value=(factor) { (name) } } } }
            }
            p #problem .error role="alert" {}
            form #table method="post" action="moves" { noscript { p.error { "The table needs JavaScript." } } }
            div #hint aria-live="polite" {}
            aside {
                h2 { "So far" }
                ul #log .log {}
                h2 #rules { "How to play" }
                (rules_markup(&info.rules))
                p { a href="#" { "Back to the table" } }
            }
            div #spoken .unseen aria-live="polite" {}
        }
    };
    bare(&title, body)
}

/// Answers once the table differs from what the browser has seen, or after a while with nothing new.
async fn updates(Guest { app, link }: Guest, Query(seen): Query<ShownSoFar>) -> Result<Json<Option<Update>>, Refusal> {
    let mut revisions = link.table.revisions();
    let has_news = tokio::time::timeout(PATIENCE, revisions.wait_for(|&now| !seen.is_at(now))).await.is_ok();
    // The host may have ended the link while this request waited.
    app.tables.link(&link.token).ok_or_else(Refusal::not_found)?;
    if !has_news {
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

async fn hint(Guest { link, .. }: Guest) -> Result<Html<String>, Refusal> {
    if !link.table.info().allows_hints {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "The host has not allowed hints at this table."));
    }
    let hint = searches::run(Some(link.searching.clone()), BRIEF, move || link.table.hint(link.seat)).await?;
    Ok(Html(hint.into_string()))
}

/// While the game is still being judged, the page shows the review so far, and loads itself again.
async fn review(Guest { link, .. }: Guest, Query(fields): Query<FormFields>) -> Result<Response, Refusal> {
    let deal = fields.number("deal")?.unwrap_or(0);
    // If judging has failed, this tries it again.
    link.wake();
    let review = searches::run(Some(link.searching.clone()), BRIEF, move || link.table.review(link.seat, deal));
    let (review, is_judged) = review.await?;
    Ok(((!is_judged).then_some([(REFRESH, "1")]), inner_page("Your game", BACK, review)).into_response())
}

async fn retry(Guest { link, .. }: Guest, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let deal = fields.number("deal")?.unwrap_or(0);
    let attempt = Attempt {
        deal,
        after: fields.number("after")?.unwrap_or(0),
        made: fields.moves("made")?,
        steps: fields.moves("move")?,
        back: fields.all("back").next().is_some(),
    };
    let table = searches::run(Some(link.searching.clone()), BRIEF, move || link.table.retry(link.seat, attempt));
    Ok(inner_page("Try it again", (&format!("review?deal={deal}"), "The review"), table.await?))
}

/// The quiz tells foods' values, so it opens only between games.
async fn quiz_deck(Guest { link, .. }: &Guest) -> Result<Deck, Refusal> {
    let (table, seat) = (link.table.clone(), link.seat);
    blocking(move || match &table.info().deck {
        Some(_) if !table.is_between_games(seat) => {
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
    let marked = searches::run(Some(guest.link.searching.clone()), BRIEF, move || quiz::mark(&deck, &fields));
    Ok(inner_page(quiz::TITLE, BACK, marked.await?))
}
