//! One connection to one host, shared by any number of calls at once.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tabrein_protocol::BrowserStatus;
use tabrein_protocol::socket::{FromHost, MAX_REQUEST_BYTES, Numbered, ToHost};
use tabrein_settings::Timeouts;
use tokio::sync::{mpsc, oneshot};

use crate::transport::{self, silence};

/// How long a host may take over something that involves no page.
pub const PROMPT: Duration = Duration::from_secs(3);

/// `None` once the connection has closed.
type Waiting = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<FromHost>>>>>;

pub struct Connection {
    outgoing: mpsc::Sender<Bytes>,
    waiting: Waiting,
    last_id: AtomicU64,
    /// How many frames the host has sent.
    heard: Arc<AtomicU64>,
    browser: OnceLock<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Broken {
    TooLarge,
    /// The host never got the request.
    Unsent,
    /// The host went away, and may have acted first.
    Lost,
    /// The host has stopped, and may go on at any time.
    Silent,
    /// No answer came within the limit.
    Late,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    pub async fn open(socket: &Path) -> io::Result<Option<Self>> {
        let Some(channel) = transport::connect(socket).await? else { return Ok(None) };
        let (outgoing, mut queue) = mpsc::channel(256);
        let waiting: Waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let heard = Arc::new(AtomicU64::new(0));
        let (answers, frames) = (waiting.clone(), heard.clone());
        let (mut sink, mut stream) = channel.split();
        let write = async move {
            while let Some(frame) = queue.recv().await {
                if sink.send(frame).await.is_err() {
                    // Answers may still be on their way: the reader finds the end.
                    std::future::pending::<()>().await;
                }
            }
        };
        tokio::spawn(async move {
            let read = async {
                while let Some(Ok(frame)) = stream.next().await {
                    let Ok(Numbered { id, body }) = serde_json::from_slice(&frame) else { break };
                    frames.fetch_add(1, Ordering::Relaxed);
                    if let FromHost::Leaving = body {
                        for waiter in locked(&answers).take().into_iter().flat_map(HashMap::into_values) {
                            _ = waiter.send(FromHost::Leaving);
                        }
                    }
                    let waiter = locked(&answers).as_mut().and_then(|waiting| waiting.remove(&id));
                    if let Some(waiter) = waiter {
                        _ = waiter.send(body);
                    }
                }
            };
            tokio::select! { () = write => {}, () = read => {} }
            locked(&answers).take();
        });
        Ok(Some(Self { outgoing, waiting, last_id: AtomicU64::new(0), heard, browser: OnceLock::new() }))
    }

    pub fn is_open(&self) -> bool {
        locked(&self.waiting).is_some()
    }

    pub fn tell(&self, id: u64, body: ToHost) -> Result<(), Broken> {
        let frame = serde_json::to_vec(&Numbered { id, body }).map_err(|_| Broken::Unsent)?;
        if frame.len() > MAX_REQUEST_BYTES {
            return Err(Broken::TooLarge);
        }
        self.outgoing.try_send(frame.into()).map_err(|_| Broken::Unsent)
    }

    pub async fn ask(&self, body: ToHost, limit: Duration) -> Result<FromHost, Broken> {
        tokio::time::timeout(limit, self.ask_while_alive(body, Timeouts::get().host)).await.map_err(|_| Broken::Late)?
    }

    /// Waits for as long as the host answers pings. Dropping the future cancels the request in the host too.
    pub async fn ask_while_alive(&self, body: ToHost, patience: Duration) -> Result<FromHost, Broken> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, answer) = oneshot::channel();
        locked(&self.waiting).as_mut().ok_or(Broken::Unsent)?.insert(id, sender);
        let _cancel = CancelOnDrop(self, id);
        self.tell(id, body)?;
        let stopped = silence(patience, || self.heard.load(Ordering::Relaxed), || _ = self.tell(0, ToHost::Ping));
        tokio::select! {
            biased;
            answer = answer => match answer {
                Ok(FromHost::Leaving) => Err(Broken::Unsent),
                answer => answer.map_err(|_| Broken::Lost),
            },
            () = stopped => Err(Broken::Silent),
        }
    }

    pub async fn status(&self) -> Result<BrowserStatus, Broken> {
        match self.ask(ToHost::Status, PROMPT).await? {
            FromHost::Status(status) => Ok(status),
            _ => Err(Broken::Lost),
        }
    }

    /// The id of the host's browser, which is asked for only once.
    pub async fn browser(&self) -> Result<String, Broken> {
        if let Some(id) = self.browser.get() {
            return Ok(id.clone());
        }
        let id = self.status().await?.id;
        Ok(self.browser.get_or_init(|| id).clone())
    }
}

struct CancelOnDrop<'a>(&'a Connection, u64);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let unanswered = locked(&self.0.waiting).as_mut().and_then(|waiting| waiting.remove(&self.1));
        if unanswered.is_some() {
            _ = self.0.tell(self.1, ToHost::Cancel);
        }
    }
}
