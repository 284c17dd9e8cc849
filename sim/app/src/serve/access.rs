//! Decides which requests are answered. A request must be for one of this server's own host names, must not come from
//! another site's page, and must have a secret token: a seat's in its path, or the host's in a cookie.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::address::Address;
use super::tables::Link;
use super::{App, MAX_BODY, MAX_UPLOAD, Refusal};

/// The Content-Security-Policy. Inline styles are allowed because reports have them. No page has an inline script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
    img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// Where the host's pages are. Their addresses have no token, so they are safe in a history and on a shared screen.
pub(super) const HOST_PAGES: &str = "/host/";

/// How long a browser keeps the host's cookie, in seconds.
const COOKIE_AGE: u32 = 30 * 24 * 60 * 60;

pub(super) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match check(&app.address, &request) {
        Ok(()) => next.run(request).await,
        Err(why) => Refusal::new(StatusCode::FORBIDDEN, why).into_response(),
    };
    if response.status() == StatusCode::PAYLOAD_TOO_LARGE {
        let limit =
            format!("That is too large. The limit is {} KB, or with a deck {} MB.", MAX_BODY >> 10, MAX_UPLOAD >> 20);
        response = Refusal::new(response.status(), limit).into_response();
    }
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        // A seat's address has a token in it, which other sites must not be sent.
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(address: &Address, request: &Request) -> Result<(), &'static str> {
    let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header("host").filter(|host| address.answers_to(host));
    let host = host.ok_or("This server does not answer to that name. Start it with --name to add one.")?;
    let is_own_origin = |origin: &str| address.is_own_origin(origin, host);
    // A person may get their link in a chat or an email. Following it is a request from another site, and must work.
    let follows_a_link = request.method() == Method::GET && header("sec-fetch-dest") == Some("document");
    let is_own_site = header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    let is_allowed = header("origin").is_none_or(is_own_origin) && (is_own_site || follows_a_link);
    is_allowed.then_some(()).ok_or("Requests from other sites are refused.")
}

/// Browsers share cookies between the ports of one machine, so each server's cookie is named for its port.
fn cookie_name(app: &App) -> String {
    format!("salad-host-{}", app.address.port())
}

/// Answers a request for `/h/TOKEN/PAGE`: gives the browser the host's cookie, and sends it on to that page.
pub(super) async fn admit_host(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Result<Response, Refusal> {
    let mut parts = uri.path_and_query().map_or("", |path| path.as_str()).splitn(4, '/').skip(2);
    let token = parts.next().filter(|token| app.tables.is_host(token)).ok_or_else(Refusal::not_found)?;
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_secure = app.address.is_secure(header("host")) || header("x-forwarded-proto") == "https";
    let cookie = format!(
        "{}={token}; Path={HOST_PAGES}; Max-Age={COOKIE_AGE}; HttpOnly; SameSite=Lax{}",
        cookie_name(&app),
        if is_secure { "; Secure" } else { "" }
    );
    let page = Redirect::temporary(&format!("{HOST_PAGES}{}", parts.next().unwrap_or_default()));
    Ok(([(header::SET_COOKIE, cookie)], page).into_response())
}

/// A request that has the host's cookie.
pub(super) struct Host(pub(super) Arc<App>);

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        let name = cookie_name(app);
        // Another program's cookie may have bytes that are not ASCII.
        let is_host = parts.headers.get_all(header::COOKIE).iter().any(|cookies| {
            let cookies = String::from_utf8_lossy(cookies.as_bytes());
            let mut cookies = cookies.split(';').filter_map(|cookie| cookie.trim().split_once('='));
            cookies.any(|(own, token)| own == name && app.tables.is_host(token))
        });
        let why =
            "These pages are the host's. To see them, open the link that salad serve printed, with cookies allowed.";
        is_host.then(|| Self(app.clone())).ok_or_else(|| Refusal::new(StatusCode::FORBIDDEN, why))
    }
}

/// A request that has a seat's token.
pub(super) struct Guest {
    pub(super) app: Arc<App>,
    pub(super) link: Arc<Link>,
}

impl FromRequestParts<Arc<App>> for Guest {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, &()).await;
        let link = path.ok().and_then(|Path(path)| app.tables.link(path.get("token")?));
        let link = link.ok_or_else(Refusal::not_found)?;
        Ok(Self { app: app.clone(), link })
    }
}
