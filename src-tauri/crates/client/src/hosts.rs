//! One agent's connections to the hosts, which come and go with their browsers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tabrein_protocol::socket::ToHost;
use tabrein_settings::Home;
use tabrein_store::{Presence, Sessions};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use crate::connection::{Connection, locked};
use crate::{Agent, transport};

/// How long a browser that was there at the last call is given to come back.
const RECONNECT_GRACE: Duration = Duration::from_secs(3);
pub const POLL: Duration = Duration::from_millis(25);

pub type Host = Arc<Connection>;

pub struct Hosts {
    home: Home,
    agent: Agent,
    state: Mutex<State>,
    presence: std::sync::Mutex<Option<Presence>>,
}

#[derive(Default)]
struct State {
    open: BTreeMap<PathBuf, Host>,
    /// How many there were before one went, and until when it is waited for.
    expected: Option<(usize, Instant)>,
}

impl Hosts {
    pub fn new(home: &Home, agent: Agent) -> Self {
        Self { home: home.clone(), agent, state: Mutex::default(), presence: Default::default() }
    }

    /// Keeps the agent's session from ending. In a home that cannot be written, no session ends either.
    fn join_session(&self) {
        let mut presence = locked(&self.presence);
        if !presence.as_ref().is_some_and(Presence::holds) && self.home.state_dir().is_dir() {
            *presence = Sessions::new(&self.home).join(&self.agent.shown_name()).ok();
        }
    }

    pub fn note_call(&self) {
        self.join_session();
        locked(&self.presence).as_ref().inspect(|presence| presence.note_call());
    }

    /// The hosts that are there now, and whether one more is expected back.
    pub async fn now(&self) -> (Vec<Host>, bool) {
        let State { open, expected } = &mut *self.state.lock().await;
        self.join_session();
        let before = open.len();
        expected.take_if(|expected| expected.1 < Instant::now());
        open.retain(|_, connection| connection.is_open());
        if open.len() < before {
            *expected = Some((before.max(expected.map_or(0, |expected| expected.0)), Instant::now() + RECONNECT_GRACE));
        }
        for socket in transport::sockets(&self.home).unwrap_or_default() {
            if !open.contains_key(&socket)
                && let Ok(Some(connection)) = Connection::open(&socket).await
                && connection.tell(0, ToHost::Introduce(self.agent.clone())).is_ok()
            {
                open.insert(socket, Arc::new(connection));
            }
        }
        expected.take_if(|expected| expected.0 <= open.len());
        (open.values().cloned().collect(), expected.is_some())
    }

    /// The hosts, once none is expected back any more.
    pub async fn all(&self) -> Vec<Host> {
        loop {
            match self.now().await {
                (hosts, false) => return hosts,
                _ => sleep(POLL).await,
            }
        }
    }
}
