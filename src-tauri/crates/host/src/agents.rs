//! The agents that are connected, and what each has been shown.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tabrein_page::Page;
use tabrein_page::budget::Unsent;
use tabrein_protocol::script::Point;
use tabrein_protocol::{Code, ToolError, socket};
use tabrein_settings::{Redaction, Settings, Sites};
use tabrein_store::Grant;

use crate::rules::Rules;
use crate::tools::{Recording, Watches};

const MAX_NAME_CHARS: usize = 60;
const MAX_CURSORS: usize = 8;
/// An agent's last look is kept for this many tabs.
const MAX_LOOKS: usize = 8;

pub struct Agent {
    pub id: u64,
    pub name: String,
    pub one_shot: bool,
    pub policies: Vec<Value>,
    pub compact: bool,
    pub rules: RefCell<Option<Rc<Rules>>>,
    /// Sites that the user has allowed it for as long as it stays connected.
    pub grants: RefCell<Vec<Grant>>,
    pub watches: Watches,
    pub recording: RefCell<Option<Recording>>,
    /// When its calls of the last second came.
    calls: RefCell<VecDeque<Instant>>,
    cursors: RefCell<VecDeque<Rc<Cursor>>>,
    looks: RefCell<VecDeque<(String, Look)>>,
}

/// The rules by which a page was read. Under others, what was kept of it must not be shown.
#[derive(Clone, PartialEq)]
pub struct Privacy(Redaction, Sites);

impl Privacy {
    pub fn of(settings: &Settings) -> Self {
        Self(settings.redaction.clone(), settings.sites.clone())
    }
}

/// The rest of a reply that was too long.
pub struct Cursor {
    pub name: String,
    pub tab: String,
    pub document: Arc<str>,
    pub privacy: Privacy,
    pub header: String,
    pub lines: Unsent,
}

/// What an agent last saw of a tab.
#[derive(Clone, Default)]
pub struct Look {
    pub page: Option<(Rc<Page>, Privacy)>,
    pub shot: Option<Shot>,
    pub known: Option<Rc<crate::known::Known>>,
}

/// Ties a screenshot's pixels to the document.
#[derive(Clone)]
pub struct Shot {
    pub document: Arc<str>,
    pub origin: Point,
    /// Pixels of the picture to each CSS pixel.
    pub scale: f64,
    pub size: Point,
}

impl Agent {
    pub fn count_call(&self, per_second: u32) -> Result<(), ToolError> {
        let mut calls = self.calls.borrow_mut();
        calls.retain(|call| per_second > 0 && call.elapsed() < Duration::from_secs(1));
        if per_second > 0 && calls.len() >= per_second as usize {
            return Err(Code::RateLimited
                .because(format!("the user allows {per_second} calls a second. Wait a second, and call again.")));
        }
        calls.push_back(Instant::now());
        Ok(())
    }

    pub fn keep_cursor(&self, cursor: Cursor) {
        let mut cursors = self.cursors.borrow_mut();
        cursors.truncate(MAX_CURSORS - 1);
        cursors.push_front(Rc::new(cursor));
    }

    pub fn cursor(&self, name: &str) -> Option<Rc<Cursor>> {
        self.cursors.borrow().iter().find(|cursor| cursor.name == name).cloned()
    }

    pub fn look(&self, tab: &str) -> Look {
        self.looks.borrow().iter().find(|look| look.0 == tab).map(|look| look.1.clone()).unwrap_or_default()
    }

    pub fn note_look(&self, tab: &str, change: impl FnOnce(&mut Look)) {
        let mut look = self.look(tab);
        change(&mut look);
        let mut looks = self.looks.borrow_mut();
        looks.retain(|look| look.0 != tab);
        looks.truncate(MAX_LOOKS - 1);
        looks.push_front((tab.to_owned(), look));
    }

    pub fn forget(&self, tab: &str) {
        self.watches.forget(tab);
        self.looks.borrow_mut().retain(|look| look.0 != tab);
        self.cursors.borrow_mut().retain(|cursor| cursor.tab != tab);
    }
}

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
        let name: String = agent.name.chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
        let name = if name.trim().is_empty() { "agent".to_owned() } else { name };
        let mut one_shot = self.one_shot.borrow_mut();
        if let Some(known) =
            one_shot.iter().find(|known| agent.one_shot && known.name == name && known.policies == agent.policies)
        {
            return known.clone();
        }
        self.last_id.update(|id| id + 1);
        let (rules, grants, watches, recording, calls, cursors, looks) = Default::default();
        let (id, policies) = (self.last_id.get(), agent.policies.clone());
        let joined = Rc::new(Agent {
            id,
            name,
            one_shot: agent.one_shot,
            policies,
            compact: agent.compact,
            rules,
            grants,
            watches,
            recording,
            calls,
            cursors,
            looks,
        });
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

    pub fn next_cursor_name(&self) -> String {
        self.last_cursor.update(|number| number + 1);
        format!("c{}", self.last_cursor.get())
    }
}
