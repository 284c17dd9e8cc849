//! The HTML that surrounds every page of the server.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

pub(super) type WebPage = Html<String>;

pub(super) fn page(title: &str, content: Markup) -> WebPage {
    bare(title, html! { main { h1 { (title) } (content) } })
}

/// A page with a link back, which is given as its address and its words.
pub(super) fn inner_page(title: &str, (back, words): (&str, &str), content: Markup) -> WebPage {
    bare(title, html! { main { nav { a href=(back) { "‹ " (words) } } h1 { (title) } (content) } })
}

/// A page whose body is all the caller's own, without even a heading.
pub(super) fn bare(title: &str, body: Markup) -> WebPage {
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
