//! The pages of the host, who started the server: the form for a new table, each table's links, and the stored runs.

use std::sync::Arc;

use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, Multipart, Query};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Form, Router};
use maud::{Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;
use salad_base::{Error, Result};
use salad_engine::food::Deck;

use super::access::{HOST_PAGES, Host, admit_host};
use super::fields::FormFields;
use super::layout::{WebPage, inner_page, page};
use super::new_table::{self, Upload};
use super::refusal::blocking;
use super::searches::{self, BRIEF, LONG};
use super::{App, MAX_UPLOAD, Refusal, quiz, runs};

const BACK: (&str, &str) = ("./", "Home");

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/h/{token}", any(admit_host))
        .route("/h/{token}/", any(admit_host))
        .route("/h/{token}/{*page}", any(admit_host))
        .route("/host", get(Redirect::to(HOST_PAGES)))
        .route("/host/", get(async |host: Host, Query(fields): Query<FormFields>| home(host, fields, None).await))
        .route("/host/open", post(open).layer(DefaultBodyLimit::max(MAX_UPLOAD)))
        .route("/host/table", get(table))
        .route("/host/seat", post(change_seat))
        .route("/host/close", post(close))
        .route("/host/report", get(report))
        .route("/host/game", get(game))
        .route("/host/quiz", get(ask_quiz).post(mark_quiz))
}

/// The host's first page. `fault` is why the form for a new table was refused, if it was.
async fn home(Host(app): Host, fields: FormFields, fault: Option<String>) -> Result<WebPage, Refusal> {
    blocking(move || {
        let links = app.tables.all();
        let tables = links.chunk_by(|a, b| Arc::ptr_eq(&a.table, &b.table)).map(|links| &links[0].table);
        let content = html! {
            @if !links.is_empty() {
                h2 { "Open tables" }
                ul.list { @for table in tables {
                    @let info = table.info();
                    li {
                        a href=(format!("table?run={}", info.name)) { (info.title) ": " (info.labels.join(", ")) }
                        small { (table.progress()) }
                    }
                } }
            }
            section.panel {
                h2 { "A new table" }
                @if let Some(fault) = fault { p.error role="alert" { (fault) } }
                (new_table::form(&fields)?)
            }
            p { a href="quiz" { (quiz::TITLE) } }
            h2 { "Runs" }
            (runs::list(&app.tables.runs)?)
        };
        Ok(page("salad", content))
    })
    .await
}

async fn read_form(mut form: Multipart) -> Result<(FormFields, Option<Upload>), MultipartError> {
    let mut fields = FormFields::default();
    let mut deck = None;
    while let Some(field) = form.next_field().await? {
        match (field.name().unwrap_or_default().to_owned(), field.file_name().map(str::to_owned)) {
            (_, Some(file)) => deck = Some((file, field.bytes().await?.to_vec())).filter(|(file, _)| !file.is_empty()),
            (name, None) => fields.0.push((name, field.text().await?)),
        }
    }
    Ok((fields, deck))
}

async fn open(host: Host, form: Multipart) -> Result<Response, Refusal> {
    let (fields, deck) = read_form(form).await.map_err(|error| Refusal::new(error.status(), error.body_text()))?;
    let app = host.0.clone();
    let (fields, made) = blocking(move || {
        let made = new_table::config(&fields, deck)
            .and_then(|config| app.tables.create(config, fields.get("hints").is_some()));
        made.iter().flat_map(|name| app.tables.links_of(name)).take(1).for_each(|link| link.wake());
        Ok((fields, made))
    })
    .await?;
    Ok(match made.map_err(Refusal::from) {
        Ok(name) => to_table(&name, 0).into_response(),
        Err(Refusal { status, message }) => (status, home(host, fields, Some(message)).await?).into_response(),
    })
}

/// `route` is the index of the address that the table's links should have.
fn to_table(name: &str, route: usize) -> Redirect {
    Redirect::to(&format!("{HOST_PAGES}table?run={name}&address={route}"))
}

async fn table(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    blocking(move || {
        let links = app.tables.links_of(fields.get("run").unwrap_or_default());
        let table = &links.first().ok_or_else(Refusal::not_found)?.table;
        let info = table.info();
        let routes = app.address.routes();
        let route = fields.number("address")?.filter(|&route: &usize| route < routes.len()).unwrap_or(0);
        let content = html! {
            p { (info.labels.join(", ")) ". " (table.progress()) "." }
            @for (name, points) in info.labels.iter().zip(&info.handicaps).filter(|(_, points)| **points != 0) {
                p { (name) " has a handicap, and starts each game with " (points) " points." }
            }
            @for notice in &info.notices { p.aside { "Note: " (notice) "." } }
            p { "Give each person their own link. Whoever has it can play that seat." }
            @if app.address.is_local() {
                p.aside { "These links work only on this computer. For phones on your network, start with " code { "salad serve --host 0.0.0.0" } "; the table will still be here." }
            }
            @if routes.len() > 1 {
                p { "This computer has several addresses. If a phone cannot open its link, choose the address on the phone's network." }
                nav.tabs aria-label="The address in the links" { @for (place, own) in routes.iter().enumerate() {
                    a href=(format!("table?run={}&address={place}", info.name)) aria-current=[(place == route).then_some("page")] { (own) }
                } }
            }
            div.invitations { @for link in &links {
                @let name = &info.labels[link.seat.index()];
                @let address = format!("{}/s/{}/", routes[route].origin, link.token);
                @let is_away = table.is_away(link.seat);
                section.panel {
                    h2 { (name) @if is_away { " " span.tag { "a bot is playing" } } }
                    div.qr role="img" aria-label=(format!("A QR code of the link for {name}")) { (qr_code(&address)?) }
                    input readonly value=(address) aria-label=(format!("The link for {name}"));
                    p.actions { a.button.primary href=(format!("/s/{}/", link.token)) target="_blank" { "Sit down as " (name) } }
                    form.actions method="post" action="seat" {
                        input type="hidden" name="run" value=(info.name);
                        input type="hidden" name="seat" value=(link.seat);
                        input type="hidden" name="address" value=(route);
                        @if is_away { button name="change" value="person" { "Give the seat back" } }
                        @else { button name="change" value="bot" { "Let a bot play" } }
                        button name="change" value="link" data-confirm=(format!("Make a new link for {name}? The old one will stop working.")) { "New link" }
                    }
                }
            } }
            form.actions method="post" action="close" {
                a.button href=(format!("report?run={}", info.name)) { "Results so far" }
                button name="run" value=(info.name) data-confirm="Close the table? Its links will stop working, and its finished games stay as a run." { "Close the table" }
            }
        };
        Ok(inner_page(info.title, BACK, content))
    })
    .await
}

fn qr_code(address: &str) -> Result<Markup> {
    let picture = QrCode::new(address).map_err(Error::failed)?.render::<svg::Color<'_>>().build();
    // An SVG within a page needs no XML declaration.
    Ok(PreEscaped(picture[picture.find("<svg").unwrap_or(0)..].to_owned()))
}

/// Hands a person's seat to a bot, gives it back, or makes a new link for it.
async fn change_seat(Host(app): Host, Form(fields): Form<FormFields>) -> Result<Redirect, Refusal> {
    blocking(move || {
        let (seat, route) = (fields.number("seat")?, fields.number("address")?.unwrap_or(0));
        let mut links = app.tables.links_of(fields.get("run").unwrap_or_default()).into_iter();
        let link = links.find(|link| Some(link.seat.index()) == seat).ok_or_else(Refusal::not_found)?;
        match fields.get("change") {
            Some("link") => app.tables.renew(&link)?,
            Some(sitter @ ("bot" | "person")) => link.table.set_away(link.seat, sitter == "bot")?,
            _ => return Err(Error::bad_input("the change to a seat must be bot, person or link").into()),
        }
        link.wake();
        Ok(to_table(&link.table.info().name, route))
    })
    .await
}

async fn close(Host(app): Host, Form(fields): Form<FormFields>) -> Result<Redirect, Refusal> {
    blocking(move || Ok(app.tables.close(fields.get("run").unwrap_or_default())?)).await?;
    Ok(Redirect::to(HOST_PAGES))
}

async fn report(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let folder = runs::find(&app.tables.runs, &fields)?;
    // A playtest may have games that are still to be judged.
    searches::run(None, LONG, move || crate::report::of_folder(&folder)?.html().map(Html)).await
}

async fn game(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let folder = runs::find(&app.tables.runs, &fields)?;
    let (title, content) = searches::run(None, LONG, move || runs::step(&folder, &fields)).await?;
    Ok(inner_page(&title, BACK, content))
}

async fn ask_quiz(_: Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    Ok(inner_page(quiz::TITLE, BACK, quiz::questions(&Deck::default(), &fields)?))
}

async fn mark_quiz(_: Host, Form(fields): Form<FormFields>) -> Result<WebPage, Refusal> {
    let marked = searches::run(None, BRIEF, move || quiz::mark(&Deck::default(), &fields));
    Ok(inner_page(quiz::TITLE, BACK, marked.await?))
}
