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
    pub cause: Cause,
    /// The domains that links have taken an agent to here. The user did not open those, even if the tab is theirs.
    pub linked: HashSet<String>,
    /// Where the link that is being followed has led so far. That page may redirect in its turn.
    pub link_end: Option<Location>,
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
