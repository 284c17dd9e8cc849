//! The web server of `salad serve`, at which people play in a browser.
//!
//! The *host* starts the server and opens tables. Each person gets a link with a secret *token* for their seat. The
//! server makes every page, and a small script only fetches each new picture of the table and shows it in time.

mod access;
mod address;
mod board;
mod connections;
mod fields;
mod frames;
mod host;
mod layout;
mod new_table;
mod quiz;
mod refusal;
mod review;
mod runs;
mod searches;
mod seat;
mod table;
mod tables;

use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::{Router, middleware};
use itertools::Itertools;
use salad_base::{Error, Result};

use self::address::Address;
use self::refusal::Refusal;
use self::tables::OpenTables;

/// In bytes: the largest ordinary request, and the largest form for a new table, which may hold a deck.
const MAX_BODY: usize = 16 << 10;
const MAX_UPLOAD: usize = 4 << 20;

/// What every request may use.
struct App {
    address: Address,
    tables: OpenTables,
}

pub(crate) struct Server {
    listener: TcpListener,
    app: Arc<App>,
    /// The tables that could not be opened again, and why.
    pub(crate) notices: Vec<String>,
}

impl Server {
    /// Takes the port, and opens the tables that were open when the server last stopped. The arguments are the flags of
    /// `salad serve`.
    pub(crate) fn new(host: &str, port: u16, name: Option<&str>, runs: &Path) -> Result<Self> {
        let refuse = |cause| Error::invalid(cause).within(format!("cannot listen on {host} port {port}"));
        let listener = TcpListener::bind((host, port)).map_err(refuse)?;
        let address = Address::new(listener.local_addr().map_err(refuse)?, host, name)?;
        let (tables, notices) = OpenTables::open(runs)?;
        Ok(Self { listener, app: Arc::new(App { address, tables }), notices })
    }

    /// The host's own link. A browser that opens it is given a cookie, and sent on to an address without the token.
    pub(crate) fn link(&self) -> String {
        format!("{}/h/{}/", self.app.address.routes()[0].origin, self.app.tables.host_token)
    }

    /// Says who can connect, and at which addresses if there is a choice.
    pub(crate) fn reach(&self) -> String {
        let address = &self.app.address;
        let routes = address.routes();
        if address.is_local() {
            return "Only this computer can connect. Phones need a network, and --host 0.0.0.0".to_owned();
        } else if let Some(origin) = address.secure_origin() {
            let port = address.port();
            return format!("Links begin with {origin}. Your tunnel or proxy must lead from there to port {port}");
        }
        let open = "Others on your network can connect. Nothing is encrypted, so use a network that you trust";
        if routes.len() == 1 {
            return open.to_owned();
        }
        format!(
            "{open}.\nThis computer has several addresses: {}. Links use the first. If phones cannot reach it, choose \
             another on the table's page, or give it as --name",
            routes.iter().join(", ")
        )
    }

    /// Serves until the program is stopped.
    pub(crate) fn run(self) -> Result<()> {
        // One thread is enough, since any work that takes time is given a thread of its own.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::failed)?;
        let served = runtime.block_on(async {
            self.app.tables.all().iter().for_each(|open| open.wake());
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            connections::serve(listener, router(self.app), connections::LIMITS).await;
            std::io::Result::Ok(())
        });
        served.map_err(Error::failed)
    }
}

fn router(app: Arc<App>) -> Router {
    let file = |kind: &'static str, text: &'static str| get(move || async move { ([(CONTENT_TYPE, kind)], text) });
    Router::new()
        .route("/table.css", file("text/css; charset=utf-8", include_str!("table.css")))
        .route("/table.js", file("text/javascript; charset=utf-8", include_str!("table.js")))
        .merge(host::routes())
        .merge(seat::routes())
        .fallback(async || Refusal::not_found())
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn_with_state(app.clone(), access::guard))
        .with_state(app)
}

/// Locks a mutex even if it is poisoned. A table's state is on disk, so a panic in one request need not close it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
