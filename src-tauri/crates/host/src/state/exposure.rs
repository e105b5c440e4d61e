//! What the guard between sites keeps in memory. What must outlast the host is in the store's sessions.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;

use tabrein_guard::Location;
use tabrein_guard::cross_site::{FirstVisit, OwnTexts, ShownLinks};
use tabrein_protocol::model::Snapshot;
use tabrein_protocol::worker::TabId;
use tabrein_store::Session;

/// Past this many, all are forgotten, and the cookies that those sites have set count as sign-ins.
const MAX_FIRST_VISITS: usize = 5000;

#[derive(Default)]
pub struct Exposures {
    /// By the agent's name.
    agents: RefCell<HashMap<String, Exposure>>,
    /// By domain.
    first_visits: RefCell<HashMap<String, FirstVisit>>,
}

#[derive(Default)]
pub struct Exposure {
    pub links: ShownLinks,
    /// What it has read, and that has yet to be judged private or not.
    pub unjudged: Vec<Rc<SeenPage>>,
    /// What the store could not take.
    pub unsaved: Session,
    pub own_texts: OwnTexts,
    /// The end of all that it has typed, as an address can be typed in pieces.
    pub typed_tail: String,
}

pub struct SeenPage {
    pub tab: TabId,
    pub document: String,
    pub location: Location,
    /// It is the top frame of a tab that no agent opened.
    pub is_users: bool,
    pub snapshot: Option<Rc<Snapshot>>,
}

impl Exposures {
    pub fn of(&self, agent: &str) -> RefMut<'_, Exposure> {
        RefMut::map(self.agents.borrow_mut(), |agents| agents.entry(agent.to_owned()).or_default())
    }

    pub fn first_visits(&self) -> RefMut<'_, HashMap<String, FirstVisit>> {
        let mut visits = self.first_visits.borrow_mut();
        if visits.len() > MAX_FIRST_VISITS {
            visits.clear();
        }
        visits
    }
}
