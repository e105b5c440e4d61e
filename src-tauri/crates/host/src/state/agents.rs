//! The agents that are connected.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use tabrein_protocol::socket;

use crate::state::agent::Agent;

#[derive(Default)]
pub struct Agents {
    /// Each lives as long as its connection.
    connected: RefCell<Vec<Weak<Agent>>>,
    /// It lives on between connections, so that its refs and cursors do.
    one_shot: RefCell<VecDeque<Rc<Agent>>>,
    last_id: Cell<u64>,
    last_cursor: Cell<u64>,
}

impl Agents {
    pub fn join(&self, agent: &socket::Agent) -> Rc<Agent> {
        let name = agent.shown_name();
        let mut one_shot = self.one_shot.borrow_mut();
        if let Some(known) =
            one_shot.iter().find(|known| agent.one_shot && known.name == name && known.policies == agent.policies)
        {
            return known.clone();
        }
        self.last_id.update(|id| id + 1);
        let joined = Rc::new(Agent::new(self.last_id.get(), name, agent));
        if agent.one_shot {
            one_shot.truncate(7);
            one_shot.push_front(joined.clone());
        } else {
            self.connected.borrow_mut().push(Rc::downgrade(&joined));
        }
        joined
    }

    pub fn leave(&self, agent: &Agent) {
        self.connected.borrow_mut().retain(|other| other.upgrade().is_some_and(|other| other.id != agent.id));
    }

    pub fn connected(&self) -> Vec<Rc<Agent>> {
        self.connected.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Also those of `tabrein call`, which have no connection between their calls.
    pub fn all(&self) -> Vec<Rc<Agent>> {
        self.connected().into_iter().chain(self.one_shot.borrow().iter().cloned()).collect()
    }

    pub fn next_cursor_name(&self) -> String {
        self.last_cursor.update(|number| number + 1);
        format!("c{}", self.last_cursor.get())
    }
}
