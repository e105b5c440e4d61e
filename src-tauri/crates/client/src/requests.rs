//! The requests that wait for the user, with what their hosts keep in memory.

use futures_util::future::join_all;
use tabrein_protocol::UserRequest;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_settings::Home;
use tabrein_store::{Consent, StoreError};

use crate::connection::{Connection, PROMPT};
use crate::transport;

/// The oldest first.
pub async fn waiting_requests(home: &Home) -> Result<Vec<UserRequest>, StoreError> {
    let consent = Consent::new(home);
    if consent.waiting(|_, stored| Some(stored.clone()))?.is_empty() {
        return Ok(Vec::new());
    }
    let lists = ask_each_host(home, || ToHost::Requests).await.into_iter();
    let known: Vec<_> = lists
        .flat_map(|answer| if let FromHost::Requests(requests) = answer { requests } else { Vec::new() })
        .collect();
    consent.waiting(|_, stored| known.iter().find(|whole| whole.id == stored.id).cloned())
}

/// Brings a request's tab to the front. False if it has none, or that has closed.
pub async fn show_request_tab(home: &Home, id: &str) -> bool {
    let answers = ask_each_host(home, || ToHost::ShowTab { request: id.to_owned() }).await;
    answers.iter().any(|answer| matches!(answer, FromHost::Knows(true)))
}

async fn ask_each_host(home: &Home, message: impl Fn() -> ToHost) -> Vec<FromHost> {
    let sockets = transport::sockets(home).unwrap_or_default();
    let answers = sockets.iter().map(|socket| {
        let message = message();
        async move { Connection::open(socket).await.ok()??.ask(message, PROMPT).await.ok() }
    });
    join_all(answers).await.into_iter().flatten().collect()
}
