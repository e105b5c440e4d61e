//! The tabs that an agent watches, and the snapshots that wait for it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::state::shown::Privacy;

/// One agent's watches.
#[derive(Default)]
pub struct Watches(RefCell<Vec<Rc<Watch>>>);

pub struct Watch {
    pub tab: String,
    pub privacy: Privacy,
    pub snapshots: RefCell<VecDeque<String>>,
    pub dropped: Cell<usize>,
    /// Why it has ended.
    pub end: RefCell<Option<String>>,
    pub news: Notify,
    pub stop: CancellationToken,
}

impl Watches {
    pub fn get(&self, tab: &str) -> Option<Rc<Watch>> {
        self.0.borrow().iter().find(|watch| watch.tab == tab).cloned()
    }

    pub fn add(&self, watch: Rc<Watch>) {
        self.0.borrow_mut().push(watch);
    }

    /// Drops the watches whose tab is gone, and answers with how many are left.
    pub fn count_open(&self, is_open: impl Fn(&str) -> bool) -> usize {
        let mut watches = self.0.borrow_mut();
        watches.retain(|watch| is_open(&watch.tab));
        watches.len()
    }

    pub fn forget(&self, tab: &str) {
        self.get(tab).inspect(|watch| watch.stop.cancel());
        self.0.borrow_mut().retain(|watch| watch.tab != tab);
    }
}

impl Watch {
    /// What was seen goes with the right to see it.
    pub fn revoke(&self, why: &str) {
        self.snapshots.take();
        self.dropped.take();
        self.end.replace(Some(format!("{why}, and its snapshots are gone")));
        self.stop.cancel();
    }
}
