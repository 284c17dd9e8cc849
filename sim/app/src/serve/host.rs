//! The pages of the host, who started the server: the form for a new table, each table's links, and the stored runs.

use std::sync::Arc;

use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, Multipart, Query};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use maud::{Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;
use salad_base::{Error, Result};
use salad_engine::food::Deck;

use super::access::Host;
use super::fields::FormFields;
use super::layout::{WebPage, inner_page, page};
use super::new_table::{self, Upload};
use super::refusal::blocking;
use super::{App, MAX_UPLOAD, Refusal, quiz, runs};

const BACK: (&str, &str) = ("./", "Home");

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/h/{token}", get(async |host: Host| Redirect::to(&host.link(""))))
        .route("/h/{token}/", get(async |host: Host, Query(fields): Query<FormFields>| home(host, fields, None).await))
        .route("/h/{token}/open", post(open).layer(DefaultBodyLimit::max(MAX_UPLOAD)))
        .route("/h/{token}/table", get(table))
        .route("/h/{token}/close", post(close))
        .route("/h/{token}/report", get(report))
        .route("/h/{token}/game", get(game))
        .route("/h/{token}/quiz", get(ask_quiz).post(mark_quiz))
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
        Ok(name) => Redirect::to(&host.link(&format!("table?run={name}"))).into_response(),
        Err(Refusal { status, message }) => (status, home(host, fields, Some(message)).await?).into_response(),
    })
}

async fn table(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    blocking(move || {
        let links = app.tables.links_of(fields.get("run").unwrap_or_default());
        let table = &links.first().ok_or_else(Refusal::not_found)?.table;
        let info = table.info();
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
            div.invitations { @for link in &links {
                @let name = &info.labels[link.seat.index()];
                @let address = format!("{}/s/{}/", app.address.origin, link.token);
                section.panel {
                    h2 { (name) }
                    div.qr role="img" aria-label=(format!("A QR code of the link for {name}")) { (qr_code(&address)?) }
                    input readonly value=(address) aria-label=(format!("The link for {name}"));
                    p.actions { a.button.primary href=(format!("/s/{}/", link.token)) target="_blank" { "Sit down as " (name) } }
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

async fn close(host: Host, Form(fields): Form<FormFields>) -> Result<Redirect, Refusal> {
    let app = host.0.clone();
    blocking(move || Ok(app.tables.close(fields.get("run").unwrap_or_default())?)).await?;
    Ok(Redirect::to(&host.link("")))
}

async fn report(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    blocking(move || Ok(Html(crate::report::html(&runs::find(&app.tables.runs, &fields)?)?))).await
}

async fn game(Host(app): Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    let folder = runs::find(&app.tables.runs, &fields)?;
    let (title, content) = app.searches.run(None, move || runs::step(&folder, &fields)).await?;
    Ok(inner_page(&title, BACK, content))
}

async fn ask_quiz(_: Host, Query(fields): Query<FormFields>) -> Result<WebPage, Refusal> {
    Ok(inner_page(quiz::TITLE, BACK, quiz::questions(&Deck::default(), &fields)?))
}

async fn mark_quiz(Host(app): Host, Form(fields): Form<FormFields>) -> Result<WebPage, Refusal> {
    Ok(inner_page(quiz::TITLE, BACK, app.searches.run(None, move || quiz::mark(&Deck::default(), &fields)).await?))
}
