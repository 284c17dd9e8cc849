//! Decides which requests are answered. A request must be for one of this server's own host names, must not come from
//! another site's page, and must have the secret token of the host or of a seat in its path.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use salad_base::{Error, Result};

use super::tables::Link;
use super::{App, MAX_BODY, MAX_UPLOAD, Refusal, ServerOptions};

/// The Content-Security-Policy. Inline styles are allowed because reports have them. No page has an inline script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
    img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub(super) struct Address {
    /// What links begin with, such as `http://192.168.1.5:7252`.
    pub(super) origin: String,
    bound: IpAddr,
    /// The host names that the server answers to, in lower case.
    names: Vec<String>,
}

impl Address {
    pub(super) fn new(bound: SocketAddr, options: &ServerOptions) -> Result<Self> {
        let parse = |name: &String| name.parse::<Authority>().ok().filter(|_| !name.contains('@'));
        let refuse =
            |name: &String| Error::bad_input(format!("--name {name} is not a host name, such as laptop.local"));
        let name = options.name.as_ref().map(|name| parse(name).ok_or_else(|| refuse(name))).transpose()?;
        let ip = if bound.ip().is_unspecified() { own_address() } else { bound.ip() };
        let origin = match &name {
            Some(name) => format!("http://{}:{}", name.host(), name.port_u16().unwrap_or(bound.port())),
            None => format!("http://{}", SocketAddr::new(ip, bound.port())),
        };
        let names = ["localhost", &options.host].into_iter().chain(name.iter().map(Authority::host));
        Ok(Self { origin, bound: bound.ip(), names: names.map(str::to_lowercase).collect() })
    }

    /// Whether only this machine can reach the server.
    pub(super) fn is_local(&self) -> bool {
        self.bound.is_loopback()
    }

    /// Checks a `Host` header. Another site can point a name of its own at this machine (DNS rebinding), so names must
    /// be known. It cannot do that with an IP address.
    fn answers_to(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let is_own = |ip: IpAddr| ip == self.bound || self.bound.is_unspecified();
        self.names.contains(&authority.host().to_lowercase())
            || authority.host().trim_matches(['[', ']']).parse().is_ok_and(is_own)
    }
}

/// The address of this machine that a phone on the same network is likeliest to reach.
fn own_address() -> IpAddr {
    let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(if_addrs::Interface::is_oper_up);
    let home_first = |ip: &IpAddr| !ip.to_string().starts_with("192.168.");
    let found =
        all.map(|interface| interface.ip()).filter(|ip| ip.is_ipv4() && !ip.is_loopback()).min_by_key(home_first);
    found.unwrap_or(IpAddr::from([127, 0, 0, 1]))
}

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
        // A page's address has a token in it, which other sites must not be sent.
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
    let is_own_origin = |origin: &str| origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host));
    // A person may get their link in a chat or an email. Following it is a request from another site, and must work.
    let follows_a_link = request.method() == Method::GET && header("sec-fetch-dest") == Some("document");
    let is_own_site = header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    let is_allowed = header("origin").is_none_or(is_own_origin) && (is_own_site || follows_a_link);
    is_allowed.then_some(()).ok_or("Requests from other sites are refused.")
}

async fn token(parts: &mut Parts) -> String {
    let path = Path::<HashMap<String, String>>::from_request_parts(parts, &()).await;
    path.ok().and_then(|Path(mut path)| path.remove("token")).unwrap_or_default()
}

/// A request that has the host's token.
pub(super) struct Host(pub(super) Arc<App>);

impl Host {
    /// The path of one of the host's pages.
    pub(super) fn link(&self, page: &str) -> String {
        format!("/h/{}/{page}", self.0.tables.host_token())
    }
}

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        app.tables.is_host(&token(parts).await).then(|| Self(app.clone())).ok_or_else(Refusal::not_found)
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
        let link = app.tables.link(&token(parts).await).ok_or_else(Refusal::not_found)?;
        Ok(Self { app: app.clone(), link })
    }
}
