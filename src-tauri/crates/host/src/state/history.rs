//! What agents have done in this browser, and where each last worked. That quotes pages, so it is in memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use tabrein_protocol::Tool;
use tabrein_protocol::history::{HistoryEntry, Work};
use tokio::sync::Mutex;

use crate::state::agent::Agent;
use crate::state::shown::Privacy;
use crate::state::tab::Tab;

const MAX_ENTRIES: usize = 2000;

#[derive(Default)]
pub struct History {
    entries: RefCell<VecDeque<HistoryEntry>>,
    work: RefCell<Vec<Rc<LastWork>>>,
}

/// An agent's last call in a tab. It keeps neither of them alive.
pub struct LastWork {
    pub agent: Weak<Agent>,
    pub tab: Weak<Tab>,
    pub tool: &'static Tool,
    pub work: Work,
    /// Taken when it is first asked for, and again under other rules.
    pub picture: Mutex<Option<(Privacy, String)>>,
}

impl History {
    pub fn add(&self, entry: HistoryEntry) {
        let mut entries = self.entries.borrow_mut();
        entries.truncate(MAX_ENTRIES - 1);
        entries.push_front(entry);
    }

    pub fn entries(&self) -> Vec<HistoryEntry> {
        self.entries.borrow().iter().cloned().collect()
    }

    pub fn set_work(&self, last: Rc<LastWork>) {
        let mut work = self.work.borrow_mut();
        work.retain(|other| other.agent.strong_count() > 0 && !other.agent.ptr_eq(&last.agent));
        work.push(last);
    }

    pub fn work(&self) -> Vec<Rc<LastWork>> {
        self.work.borrow().clone()
    }

    pub fn forget(&self) {
        self.entries.take();
        self.work.take();
    }
}
