//! What the user's app asks of every host: what agents have done and are doing, and the browser's permissions.

use futures_util::future::join_all;
use tabrein_protocol::history::{HistoryEntry, Work};
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_protocol::toolbox::Permission;
use tabrein_settings::Home;
use tokio::time::Duration;

use crate::connection::{Connection, PROMPT};
use crate::transport;

/// Over the host's own limit for a picture.
const WORK_LIMIT: Duration = Duration::from_secs(10);

/// In no order. Those of a host that does not answer are left out.
pub async fn remembered_history(home: &Home) -> Vec<HistoryEntry> {
    let entries = |answer| if let Some(FromHost::History(entries)) = answer { entries } else { Vec::new() };
    ask_hosts(home, || ToHost::History, PROMPT).await.into_iter().flat_map(entries).collect()
}

/// False if a host does not answer.
pub async fn forget_history(home: &Home) -> bool {
    ask_hosts(home, || ToHost::ForgetHistory, PROMPT).await.iter().all(|answer| matches!(answer, Some(FromHost::Pong)))
}

pub async fn current_work(home: &Home) -> Vec<Work> {
    let work = |answer| if let Some(FromHost::Work(work)) = answer { work } else { Vec::new() };
    ask_hosts(home, || ToHost::Work, WORK_LIMIT).await.into_iter().flat_map(work).collect()
}

/// Each browser that lacks the permission brings up the page that asks for it. False if no browser answers.
pub async fn offer_permission(home: &Home, name: Permission) -> bool {
    let answers = ask_hosts(home, || ToHost::OfferPermission { name }, PROMPT).await;
    answers.iter().any(|answer| matches!(answer, Some(FromHost::Knows(true))))
}

/// For each host that runs, its answer if it gives one.
async fn ask_hosts(home: &Home, message: impl Fn() -> ToHost, limit: Duration) -> Vec<Option<FromHost>> {
    let (sockets, message) = (transport::sockets(home).unwrap_or_default(), &message);
    let answers = sockets.iter().map(|socket| async move {
        let Ok(connection) = Connection::open(socket).await.transpose()? else { return Some(None) };
        Some(connection.ask(message(), limit).await.ok())
    });
    join_all(answers.collect::<Vec<_>>()).await.into_iter().flatten().collect()
}
