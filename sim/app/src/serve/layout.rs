//! What every page has.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

pub(super) type Page = Html<String>;

pub(super) fn page(title: &str, content: Markup) -> Page {
    bare(title, html! { main { h1 { (title) } (content) } })
}

/// The same, with a way back.
pub(super) fn inner_page(title: &str, (back, words): (&str, &str), content: Markup) -> Page {
    bare(title, html! { main { nav { a href=(back) { "‹ " (words) } } h1 { (title) } (content) } })
}

pub(super) fn bare(title: &str, body: Markup) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/table.css";
                script type="module" src="/table.js" {}
            }
            body { (body) }
        }
    };
    Html(page.into_string())
}
