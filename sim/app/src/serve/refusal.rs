//! A refusal: an HTTP error, shown as a page that says why the request failed.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::html;
use salad_base::{Error, ErrorKind};
use salad_play::games::narration::capital;

use super::layout::page;

#[derive(Debug)]
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) message: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    /// A wrong token gets the same answer as a wrong path, so that the answer tells nothing about tokens.
    pub(super) fn not_found() -> Self {
        let why = "There is nothing at this link. The host may have closed its table, or made a new link for its seat.";
        Self::new(StatusCode::NOT_FOUND, why)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let is_input = error.kind() == ErrorKind::BadInput;
        let status = if is_input { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR };
        let message = error.to_string();
        // A message that starts with a key, such as `safe_first_trick`, is not given a capital letter.
        let starts_with_a_key = message.split(' ').next().is_some_and(|word| word.contains(['_', ':', '.']));
        Self::new(status, if starts_with_a_key { message } else { capital(&message) })
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, page("That did not work", html! { p.error role="alert" { (self.message) } })).into_response()
    }
}

/// Does work that may wait for a disk or a lock, without holding other requests up.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Error::failed)?
}
