//! Serves one client's connection.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures_util::{SinkExt, StreamExt};
use tabrein_client::transport::Channel;
use tabrein_protocol::Code;
use tabrein_protocol::socket::{FromHost, Numbered, ToHost};
use tabrein_protocol::worker::{Announce, Detach};
use tokio::sync::mpsc;
use tokio::task::spawn_local;
use tokio_util::sync::CancellationToken;

use crate::agents::Agent;
use crate::call;
use crate::host::Host;

/// A client that has this many calls running, or as many answers unread, gets no more until some are done.
const MAX_IN_FLIGHT: usize = 64;

struct Session {
    host: Rc<Host>,
    agent: Option<Rc<Agent>>,
    answers: mpsc::Sender<Numbered<FromHost>>,
    calls: Rc<RefCell<HashMap<u64, CancellationToken>>>,
    ended: CancellationToken,
}

pub async fn serve(host: Rc<Host>, channel: Channel) {
    let (mut sink, mut stream) = channel.split::<bytes::Bytes>();
    let (answers, mut queue) = mpsc::channel(MAX_IN_FLIGHT);
    let mut session = Session { host, agent: None, answers, calls: Rc::default(), ended: CancellationToken::new() };
    let write = async {
        while let Some(answer) = queue.recv().await {
            let Ok(frame) = serde_json::to_vec(&answer) else { continue };
            if sink.send(frame.into()).await.is_err() {
                break;
            }
        }
    };
    let read = async {
        while let Some(Ok(frame)) = stream.next().await {
            let Ok(message) = serde_json::from_slice(&frame) else { break };
            session.take(message).await;
        }
    };
    tokio::select! { () = write => {}, () = read => {} }
    session.end().await;
}

impl Session {
    async fn take(&mut self, Numbered { id, body }: Numbered<ToHost>) {
        let (host, answers) = (self.host.clone(), self.answers.clone());
        let answer = async move |body| _ = answers.send(Numbered { id, body }).await;
        match body {
            ToHost::Introduce(agent) => {
                self.agent.get_or_insert_with(|| host.agents.join(&agent));
                host.changed();
            }
            ToHost::LongBatchEnded => {
                let agent = self.agent.as_ref().map_or("An agent", |agent| &agent.name);
                _ = host.link.send(Announce { text: format!("{agent} has finished a batch of steps.") }).await;
            }
            ToHost::Call { tool, args, planned } => {
                let has_room = self.calls.borrow().len() < MAX_IN_FLIGHT;
                let Some(agent) = self.agent.clone().filter(|_| has_room) else {
                    let cause = format!("more than {MAX_IN_FLIGHT} calls are running. Wait for some to finish.");
                    return answer(FromHost::Outcome(Err(Code::TooLarge.because(cause)))).await;
                };
                let (cancelled, calls) = (self.ended.child_token(), self.calls.clone());
                calls.borrow_mut().insert(id, cancelled.clone());
                spawn_local(async move {
                    answer(FromHost::Outcome(call::run(host, agent, &tool, args, planned, cancelled).await)).await;
                    calls.borrow_mut().remove(&id);
                });
            }
            ToHost::Cancel => self.calls.borrow().get(&id).into_iter().for_each(CancellationToken::cancel),
            ToHost::Owns { tab } => answer(FromHost::Owns(host.tabs.by_handle(&tab).is_some())).await,
            ToHost::Status => answer(FromHost::Status(host.status().await)).await,
            ToHost::SettingsChanged => {
                host.tell_extension().await;
                answer(FromHost::Status(host.status().await)).await;
            }
            ToHost::Watch => drop(spawn_local(self.ended.clone().run_until_cancelled_owned(async move {
                let mut changes = host.changes();
                loop {
                    answer(FromHost::Status(host.status().await)).await;
                    _ = changes.changed().await;
                }
            }))),
        }
    }

    async fn end(self) {
        self.ended.cancel();
        let Some(agent) = self.agent.filter(|agent| !agent.one_shot) else { return };
        self.host.agents.leave(&agent);
        let held = self.host.tabs.release_all(&agent);
        self.host.changed();
        for tab in held {
            _ = self.host.link.send(Detach { tab }).await;
        }
    }
}
