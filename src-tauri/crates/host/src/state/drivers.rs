//! For each tab, who last acted in it, so that a page load there can be judged whenever it comes.

use std::cell::{RefCell, RefMut};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tabrein_guard::Location;
use tabrein_guard::cross_site::Cause;
use tabrein_protocol::worker::TabId;

use crate::state::rules::Rules;

#[derive(Default)]
pub struct Drivers(RefCell<HashMap<TabId, Driver>>);

#[derive(Clone, Default)]
pub struct Driver {
    /// Its name, and its rules as they were then.
    pub agent: Option<(String, Rc<Rules>)>,
    /// An agent that had seen a private page has typed here, or made up the address, and has followed no link since.
    pub holds_own_content: bool,
    pub cause: Cause,
    /// The domains that links have taken an agent to here. The user did not open those, even if the tab is theirs.
    pub linked: HashSet<String>,
    pub held: Option<HeldLoad>,
}

/// A page load that was not sent.
#[derive(Clone)]
pub struct HeldLoad {
    pub location: Location,
    pub is_blocked: bool,
    pub way: Way,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    SameTab,
    NewTab,
    /// A frame's load, or a form's, which only the page can start again.
    ByPage,
}

impl Drivers {
    /// What was typed in `open` under an earlier host is not known.
    pub fn in_doubt_of(open: impl Iterator<Item = TabId>) -> Self {
        Self(RefCell::new(open.map(|tab| (tab, Driver { holds_own_content: true, ..Driver::default() })).collect()))
    }

    pub fn of(&self, tab: TabId) -> RefMut<'_, Driver> {
        RefMut::map(self.0.borrow_mut(), |drivers| drivers.entry(tab).or_default())
    }

    pub fn forget(&self, tab: TabId) {
        self.0.borrow_mut().remove(&tab);
    }

    pub fn renumber(&self, old: TabId, new: TabId) {
        let driver = self.0.borrow_mut().remove(&old);
        self.0.borrow_mut().extend(driver.map(|driver| (new, driver)));
    }
}
