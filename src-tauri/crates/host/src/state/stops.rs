//! What the user has stopped and no disk would take. The extension keeps it in memory for the next host.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tabrein_protocol::socket::UnsavedStops;
use tabrein_protocol::worker::{ListIds, SwitchName, TabId};
use tabrein_settings::Home;
use tokio::sync::Mutex;

use crate::browser::error::Outcome;
use crate::browser::link::Link;
use crate::browser::storage::{load, store};
use crate::state::tabs::Tabs;

const KEY: &str = "stops";

#[derive(Default)]
pub struct Stops {
    kept: RefCell<Kept>,
    /// Held while a switch is passed on, so that a resume cannot overtake the pause that followed it.
    pub switching: Mutex<()>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Kept {
    switches: UnsavedStops,
    /// Hidden from agents, though the browser's profile could not be written.
    tabs: BTreeSet<TabId>,
}

impl Stops {
    /// Also takes over the switches that the other browsers hold, as this one may have been away when they were set.
    pub async fn restore(home: &Home, link: &Link, tabs: &Tabs) -> Outcome<Self> {
        let kept: Kept = load(link, KEY, false).await?;
        if !kept.tabs.is_empty() {
            for id in link.send(ListIds {}).await?.into_iter().filter(|id| kept.tabs.contains(id)) {
                _ = tabs.set_excluded(link, id, true).await;
            }
        }
        let (stops, elsewhere) = (Self { kept: kept.into(), ..Self::default() }, tabrein_client::discover(home).await);
        stops.change(link, |kept| kept.switches = kept.switches.or(UnsavedStops::among(&elsewhere.browsers))).await;
        Ok(stops)
    }

    pub fn switches(&self) -> UnsavedStops {
        self.kept.borrow().switches
    }

    pub async fn hold(&self, link: &Link, name: SwitchName, held: bool) {
        let change = |kept: &mut Kept| match name {
            SwitchName::Paused => kept.switches.paused = held,
            SwitchName::Writes => kept.switches.writes_off = held,
        };
        self.change(link, change).await;
    }

    pub async fn hold_tab(&self, link: &Link, id: TabId, held: bool) {
        self.change(link, |kept| _ = if held { kept.tabs.insert(id) } else { kept.tabs.remove(&id) }).await;
    }

    /// The change is in force before the first await.
    async fn change(&self, link: &Link, change: impl FnOnce(&mut Kept)) {
        let mut kept = self.kept.borrow().clone();
        change(&mut kept);
        if self.kept.replace(kept.clone()) != kept {
            _ = store(link, KEY, false, kept).await;
        }
    }
}
