//! The requests that wait for the user, with what their hosts keep in memory.

use std::path::Path;

use futures_util::future::join_all;
use tabrein_messages::t;
use tabrein_protocol::UserRequest;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_settings::Home;
use tabrein_store::{Consent, StoreError};

use crate::connection::{Connection, PROMPT};
use crate::{Client, transport};

impl Client {
    /// Those of this agent's that wait, the oldest first.
    pub async fn requests(&self) -> Vec<UserRequest> {
        if none_waits(&self.home) {
            return Vec::new();
        }
        let (hosts, name) = (self.hosts.now().await.0, self.agent.shown_name());
        let answers = join_all(hosts.iter().map(|host| host.ask(ToHost::Requests, PROMPT))).await;
        let told = answers.into_iter().flatten().filter_map(requests_in).flatten();
        still_waiting(&self.home, &told.collect::<Vec<_>>())
            .map_or_else(|_| Vec::new(), |all| all.into_iter().filter(|request| request.agent == name).collect())
    }
}

/// The oldest first. Those of a host that does not answer are left out.
pub async fn waiting_requests(home: &Home) -> Result<Vec<UserRequest>, StoreError> {
    let sockets = transport::sockets(home).unwrap_or_default();
    let lists = join_all(sockets.iter().map(|socket| requests_of_host(home, socket))).await;
    still_waiting(home, &lists.into_iter().flatten().flatten().collect::<Vec<_>>())
}

/// Those of the host behind one of [`transport::sockets`]. `None` if it does not answer.
pub async fn requests_of_host(home: &Home, socket: &Path) -> Option<Vec<UserRequest>> {
    if none_waits(home) {
        return Some(Vec::new());
    }
    requests_in(ask_host(socket, ToHost::Requests).await?)
}

/// Of the requests that hosts have told of, those that wait now, the oldest first. It asks no host.
pub fn still_waiting(home: &Home, told: &[UserRequest]) -> Result<Vec<UserRequest>, StoreError> {
    Consent::new(home).waiting(|_, stored| told.iter().find(|whole| whole.id == stored.id).cloned())
}

/// Brings a request's tab to the front. The error is a sentence for the user.
pub async fn show_request_tab(home: &Home, id: &str) -> Result<(), String> {
    let sockets = transport::sockets(home).unwrap_or_default();
    let answers = join_all(sockets.iter().map(|socket| ask_host(socket, ToHost::ShowTab { request: id.to_owned() })));
    match answers.await.iter().any(|answer| matches!(answer, Some(FromHost::Knows(true)))) {
        true => Ok(()),
        false => Err(t!("store-no-tab-to-show")),
    }
}

fn none_waits(home: &Home) -> bool {
    Consent::new(home).waiting_ids().unwrap_or_default().is_empty()
}

fn requests_in(answer: FromHost) -> Option<Vec<UserRequest>> {
    if let FromHost::Requests(requests) = answer { Some(requests) } else { None }
}

async fn ask_host(socket: &Path, message: ToHost) -> Option<FromHost> {
    Connection::open(socket).await.ok()??.ask(message, PROMPT).await.ok()
}
