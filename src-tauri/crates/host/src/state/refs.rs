//! Which element each ref names, and what each agent was last shown of it.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use tabrein_page::{Identity, Likeness, Mention, Page};
use tabrein_protocol::Ref;
use tabrein_protocol::model::NodeId;

use crate::browser::error::Outcome;
use crate::browser::link::Link;
use crate::browser::storage::{load, store};

/// Past this many refs in a tab, the older half go stale.
const MAX_REFS: usize = 100_000;

/// One series for all tabs, so that a ref used with the wrong tab names nothing.
#[derive(Default)]
pub struct RefNumbers {
    last: Cell<u64>,
    /// A later host starts above this, also after a restart of the browser.
    reserved: Cell<u64>,
}

impl RefNumbers {
    pub async fn restore(link: &Link) -> Outcome<Self> {
        let reserved = load(link, "refs", true).await?;
        Ok(Self { last: Cell::new(reserved), reserved: Cell::new(reserved) })
    }

    fn next(&self) -> Ref {
        self.last.update(|last| last + 1);
        Ref(self.last.get())
    }

    /// Must come between making refs and showing them.
    pub async fn reserve(&self, link: &Link) -> Outcome<()> {
        if self.last.get() > self.reserved.get() {
            let reserved = self.last.get() + 200;
            store(link, "refs", true, reserved).await?;
            self.reserved.set(reserved);
        }
        Ok(())
    }
}

struct Entry {
    /// As it was last shown to anyone.
    latest: Mention,
    shown: Vec<(u64, Identity)>,
}

#[derive(Default)]
pub struct Refs {
    top_document: Option<Arc<str>>,
    entries: HashMap<Ref, Entry>,
    by_element: HashMap<(Arc<str>, NodeId), Ref>,
    /// Each `tabrein call` is an agent of its own, with no memory of the last one's page.
    command_line_page: Option<Rc<Page>>,
}

impl Refs {
    /// Refs die with their document.
    pub fn follow(&mut self, top_document: &Arc<str>) {
        if self.top_document.as_ref() != Some(top_document) {
            *self = Self { top_document: Some(top_document.clone()), ..Self::default() };
        }
    }

    /// The ref under which to show an element. One that has come to stand for another record gets a new ref, so the
    /// old one can never reach that record.
    pub fn show(&mut self, mention: &Mention, agent: u64, numbers: &RefNumbers) -> Ref {
        let element = (mention.document.clone(), mention.node);
        let fits = |name: &Ref| {
            let known = &self.entries[name].latest.identity;
            known.is_bare() == mention.identity.is_bare() && known.likeness(&mention.identity) != Likeness::Other
        };
        let name = self.by_element.get(&element).copied().filter(fits).unwrap_or_else(|| numbers.next());
        if mention.past {
            return name;
        }
        self.by_element.insert(element, name);
        let entry = self.entries.entry(name).or_insert_with(|| Entry { latest: mention.clone(), shown: Vec::new() });
        entry.latest.identity = mention.identity.clone();
        entry.shown.retain(|shown| shown.0 != agent);
        entry.shown.push((agent, mention.identity.clone()));
        if self.entries.len() > MAX_REFS {
            let floor = numbers.last.get() - MAX_REFS as u64 / 2;
            self.entries.retain(|name, _| name.0 > floor);
            self.by_element.retain(|_, name| name.0 > floor);
        }
        name
    }

    /// The element as this agent was last shown it or, if it never was, as anyone was.
    pub fn recall(&self, name: Ref, agent: u64) -> Option<Mention> {
        let entry = self.entries.get(&name)?;
        let identity =
            entry.shown.iter().find(|shown| shown.0 == agent).map_or(&entry.latest.identity, |shown| &shown.1);
        Some(Mention { identity: identity.clone(), ..entry.latest.clone() })
    }

    pub fn show_to_command_line(&mut self, page: &Rc<Page>) {
        self.command_line_page = Some(page.clone());
    }

    pub fn page_shown_to_command_line(&self) -> Option<Rc<Page>> {
        self.command_line_page.clone()
    }

    pub fn forget_agent(&mut self, agent: u64) {
        self.entries.values_mut().for_each(|entry| entry.shown.retain(|shown| shown.0 != agent));
    }
}
