//! One tab: its lease, its write queue and its refs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tabrein_protocol::worker::{Driven, TabId};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::state::agent::Agent;
use crate::state::refs::Refs;

const LEASE: Duration = Duration::from_secs(60);

pub struct Tab {
    pub id: Cell<TabId>,
    pub handle: String,
    /// Writes take turns, in the order in which they came.
    pub queue: Arc<tokio::sync::Mutex<()>>,
    pub refs: RefCell<Refs>,
    /// The name of the agent that opened it.
    pub opener: RefCell<Option<String>>,
    /// Cancelled when the user stops the work here.
    pub until_stopped: RefCell<CancellationToken>,
    /// When a call last found that its page does not answer.
    pub hung: Cell<Option<Instant>>,
    /// The agent and the tool of the write that is running.
    doing: RefCell<Option<(String, &'static str)>>,
    lease: RefCell<Option<Lease>>,
    /// The connected agents that have made a call on it.
    visitors: RefCell<BTreeSet<u64>>,
}

struct Lease {
    agent: u64,
    name: String,
    until: Instant,
    actions: u32,
}

impl Tab {
    pub(super) fn new(id: TabId, handle: String, opener: Option<String>) -> Rc<Self> {
        let (queue, refs, hung, until_stopped, doing, lease, visitors) = Default::default();
        let (id, opener) = (Cell::new(id), RefCell::new(opener));
        Rc::new(Self { id, handle, queue, refs, opener, hung, until_stopped, doing, lease, visitors })
    }

    pub fn visit(&self, agent: &Agent) {
        if !agent.one_shot {
            self.visitors.borrow_mut().insert(agent.id);
        }
    }

    /// The id and name of the agent that holds the lease.
    pub fn holder(&self) -> Option<(u64, String)> {
        let lease = self.lease.borrow();
        lease.as_ref().filter(|lease| lease.until > Instant::now()).map(|lease| (lease.agent, lease.name.clone()))
    }

    pub fn is_held_by(&self, agent: &Agent) -> bool {
        self.holder().is_some_and(|holder| holder.0 == agent.id)
    }

    pub fn lease_to(&self, agent: &Agent) {
        let actions =
            self.lease.borrow().as_ref().filter(|lease| lease.agent == agent.id).map_or(0, |lease| lease.actions);
        let lease = Lease { agent: agent.id, name: agent.name.clone(), until: Instant::now() + LEASE, actions };
        self.lease.replace((!agent.one_shot).then_some(lease));
    }

    pub fn begin_action(&self, agent: &Agent, tool: &'static str) {
        self.visit(agent);
        self.lease_to(agent);
        self.doing.replace(Some((agent.name.clone(), tool)));
    }

    /// A lease that has ended meanwhile, by a pause or a stop, is not taken again.
    pub fn end_action(&self) {
        self.doing.take();
        if let Some(lease) = self.lease.borrow_mut().as_mut() {
            (lease.until, lease.actions) = (Instant::now() + LEASE, lease.actions + 1);
        }
    }

    pub fn end_lease(&self) {
        self.lease.take();
    }

    pub fn lease_end(&self) -> Option<Instant> {
        self.lease.borrow().as_ref().map(|lease| lease.until).filter(|&end| end > Instant::now())
    }

    /// What the panel shows, if an agent is acting here or holds the lease.
    pub fn driven(&self) -> Option<Driven> {
        let doing = self.doing.borrow().clone();
        let agent = doing.as_ref().map(|doing| doing.0.clone()).or_else(|| Some(self.holder()?.1))?;
        let actions = self.lease.borrow().as_ref().map_or(0, |lease| lease.actions);
        Some(Driven { tab: self.id.get(), agent, doing: doing.map(|doing| doing.1.to_owned()), actions })
    }

    /// For an agent that has left. True if the debugger was here for that agent, and no other has a use for it.
    pub fn release(&self, agent: &Agent) -> bool {
        self.refs.borrow_mut().forget_agent(agent.id);
        let (held, mut visitors) = (self.is_held_by(agent), self.visitors.borrow_mut());
        if held {
            self.end_lease();
        }
        let was_last = visitors.remove(&agent.id) && visitors.is_empty();
        held || was_last && self.doing.borrow().is_none()
    }
}
