//! The tabs that agents know of: their handles and windows, and which the user has hidden.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::rc::Rc;

use tabrein_protocol::Code;
use tabrein_protocol::worker::{Driven, JustRead, ListIds, TabId};
use tabrein_settings::{Home, create_private_dir, lock_file, write_atomic};
use tabrein_store::now;
use tokio::time::Instant;

use crate::browser::error::Outcome;
use crate::browser::link::Link;
use crate::browser::storage::{load, store};
use crate::state::agent::Agent;
use crate::state::drivers::Drivers;
use crate::state::tab::Tab;

/// Numbers are taken from the shared counter this many at a time, since each taking syncs a file.
const HANDLE_BATCH: u64 = 10;

#[derive(Default)]
pub struct Tabs {
    pub drivers: Drivers,
    known: RefCell<BTreeMap<TabId, Rc<Tab>>>,
    excluded: RefCell<BTreeSet<TabId>>,
    spare_numbers: RefCell<Range<u64>>,
    /// Chrome's long numbers for the windows, in the order in which agents first saw them.
    windows: RefCell<Vec<i32>>,
    /// How many changes there have been to what is stored, and how many of them are stored.
    changes: Cell<(u64, u64)>,
}

/// For each tab its handle and its opener, and then the windows.
type Stored = (BTreeMap<TabId, (String, Option<String>)>, Vec<i32>);

impl Tabs {
    /// Tabs that were closed while no host ran are left out.
    pub async fn restore(link: &Link, home: &Home) -> Outcome<Self> {
        let ((handles, windows), mut excluded, open): (Stored, BTreeSet<TabId>, _) =
            tokio::try_join!(load(link, "tabs", false), load(link, "excluded", true), link.send(ListIds {}))?;
        // A purge takes the counter, and the browser keeps its handles.
        if let Some(last) = handles.values().filter_map(|(handle, _)| handle.strip_prefix('t')?.parse().ok()).max() {
            _ = take_numbers(home, last, 0);
        }
        let open: BTreeSet<TabId> = open.into_iter().collect();
        excluded.retain(|id| open.contains(id));
        let known = handles.into_iter().filter(|(id, _)| open.contains(id));
        Ok(Self {
            known: RefCell::new(known.map(|(id, (handle, opener))| (id, Tab::new(id, handle, opener))).collect()),
            excluded: RefCell::new(excluded),
            windows: RefCell::new(windows),
            ..Self::default()
        })
    }

    /// Must come before a handle or a window's number is shown.
    pub async fn save(&self, link: &Link) -> Outcome<()> {
        let (made, stored) = self.changes.get();
        if made == stored {
            return Ok(());
        }
        let entry = |(&id, tab): (&TabId, &Rc<Tab>)| (id, (tab.handle.clone(), tab.opener.borrow().clone()));
        let all: Stored = (self.known.borrow().iter().map(entry).collect(), self.windows.borrow().clone());
        store(link, "tabs", false, all).await?;
        self.changes.update(|(now, stored)| (now, stored.max(made)));
        Ok(())
    }

    fn note_change(&self) {
        self.changes.update(|(made, stored)| (made + 1, stored));
    }

    pub fn note_opener(&self, tab: &Tab, agent: &Agent) {
        tab.opener.replace(Some(agent.name.clone()));
        self.note_change();
    }

    /// A window keeps its number when others close.
    pub fn window_number(&self, window: i32) -> usize {
        let mut windows = self.windows.borrow_mut();
        windows.iter().position(|&known| known == window).map(|index| index + 1).unwrap_or_else(|| {
            windows.push(window);
            self.note_change();
            windows.len()
        })
    }

    pub fn window(&self, number: usize) -> Option<i32> {
        self.windows.borrow().get(number.checked_sub(1)?).copied()
    }

    pub fn by_handle(&self, handle: &str) -> Option<Rc<Tab>> {
        self.known.borrow().values().find(|tab| tab.handle == handle && !self.is_excluded(tab.id.get())).cloned()
    }

    pub fn by_id(&self, id: TabId) -> Option<Rc<Tab>> {
        self.known.borrow().get(&id).cloned()
    }

    pub fn is_excluded(&self, id: TabId) -> bool {
        self.excluded.borrow().contains(&id)
    }

    /// The tabs with these ids, each given a handle if it has none. A handle is stored before anyone sees it.
    pub async fn adopt(&self, link: &Link, home: &Home, ids: &[TabId]) -> Outcome<Vec<Rc<Tab>>> {
        let new = ids.iter().filter(|id| !self.known.borrow().contains_key(id)).count() as u64;
        if self.spare_numbers.borrow().clone().count() < new as usize {
            let numbers = take_numbers(home, 0, new.max(HANDLE_BATCH)).map_err(|error| {
                let folder = home.state_dir().display().to_string();
                Code::Internal.because(format!("{folder} cannot be written: {error}. Ask the user to check the disk."))
            })?;
            self.spare_numbers.replace(numbers);
        }
        let adopt = |&id: &TabId| {
            let fresh =
                || Tab::new(id, format!("t{}", self.spare_numbers.borrow_mut().next().unwrap_or_default()), None);
            self.known.borrow_mut().entry(id).or_insert_with(fresh).clone()
        };
        let tabs = ids.iter().map(adopt).collect();
        if new > 0 {
            self.note_change();
        }
        self.save(link).await?;
        Ok(tabs)
    }

    pub async fn set_excluded(&self, link: &Link, id: TabId, on: bool) -> Outcome<()> {
        _ = if on { self.excluded.borrow_mut().insert(id) } else { self.excluded.borrow_mut().remove(&id) };
        if let Some(tab) = self.known.borrow().get(&id).filter(|_| on) {
            tab.until_stopped.take().cancel();
            tab.end_use();
        }
        store(link, "excluded", true, self.excluded()).await
    }

    pub fn excluded(&self) -> Vec<TabId> {
        self.excluded.borrow().iter().copied().collect()
    }

    pub fn driven(&self) -> Vec<Driven> {
        self.unless_hidden(Tab::driven)
    }

    pub fn just_read(&self) -> Vec<JustRead> {
        self.unless_hidden(Tab::just_read)
    }

    fn unless_hidden<T>(&self, shown: impl Fn(&Tab) -> Option<T>) -> Vec<T> {
        let known = self.known.borrow();
        known.values().filter(|tab| !self.is_excluded(tab.id.get())).filter_map(|tab| shown(tab)).collect()
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.known.borrow().values().filter_map(|tab| tab.next_expiry()).min()
    }

    pub fn end_use(&self, id: TabId) {
        if let Some(tab) = self.known.borrow().get(&id) {
            tab.end_use();
        }
    }

    pub fn end_all_use(&self) {
        self.known.borrow().values().for_each(|tab| tab.end_use());
    }

    pub fn forget(&self, id: TabId) {
        self.known.borrow_mut().remove(&id);
        self.excluded.borrow_mut().remove(&id);
        self.drivers.forget(id);
    }

    pub async fn renumber(&self, link: &Link, old: TabId, new: TabId) -> Outcome<()> {
        let tab = self.known.borrow_mut().remove(&old);
        if let Some(tab) = tab {
            tab.id.set(new);
            self.known.borrow_mut().insert(new, tab);
        }
        self.drivers.renumber(old, new);
        if self.is_excluded(old) {
            self.set_excluded(link, new, true).await?;
        }
        self.note_change();
        self.save(link).await
    }

    pub fn held_by(&self, agent: &Agent) -> Vec<String> {
        self.known.borrow().values().filter(|tab| tab.is_held_by(agent)).map(|tab| tab.handle.clone()).collect()
    }

    /// Ends an agent's leases, and answers with the tabs that no other agent has a use for the debugger in.
    pub fn release_all(&self, agent: &Agent) -> Vec<TabId> {
        self.known.borrow().values().filter(|tab| tab.release(agent)).map(|tab| tab.id.get()).collect()
    }
}

/// Handles come from one counter for all profiles, so none is ever used twice.
fn take_numbers(home: &Home, above: u64, count: u64) -> io::Result<Range<u64>> {
    create_private_dir(&home.state_dir())?;
    let _lock = lock_file(&home.state_dir().join("next-tab.lock"))?;
    let counter = home.state_dir().join("next-tab");
    let next = match std::fs::read_to_string(&counter) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => 1,
        // Where the count is lost, the time is above any number that it can have reached.
        text => text?.trim().parse().unwrap_or_else(|_| now()),
    };
    let first = next.max(above + 1);
    if first + count > next {
        write_atomic(&counter, (first + count).to_string().as_bytes())?;
    }
    Ok(first..first + count)
}
