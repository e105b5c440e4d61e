//! Waits for what an action started: navigations, requests, timers and animations.

use std::mem::take;
use std::sync::Arc;

use tabrein_protocol::editing::Copied;
use tabrein_protocol::worker::{Settle, Settled};

use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;

pub struct Settler<'a> {
    context: &'a TabContext<'a>,
    /// The documents whose activity the worker has been noting since the last wait.
    watched: Vec<Arc<str>>,
    /// What the last wait found, with all that happened during the earlier ones.
    settled: Settled,
}

impl<'a> Settler<'a> {
    pub fn new(context: &'a TabContext<'a>) -> Self {
        Self { context, watched: Vec::new(), settled: Settled::default() }
    }

    pub fn is_watching(&self) -> bool {
        !self.watched.is_empty()
    }

    pub async fn watch(&mut self, wanted: [&Arc<str>; 2]) -> Outcome<()> {
        let mut documents = Vec::new();
        for document in wanted {
            if !self.watched.contains(document) {
                self.watched.push(document.clone());
                documents.push(document.to_string());
            }
        }
        if documents.is_empty() {
            return Ok(());
        }
        self.context.begin(documents).await
    }

    pub async fn settle(&mut self) -> Outcome<()> {
        self.watched.clear();
        let settled = self.context.send(Settle { tab: self.context.tab_id() }).await?;
        self.settled = merged(take(&mut self.settled), settled);
        Ok(())
    }

    /// What was last copied during the waits so far, with the document that it was copied in.
    pub fn take_copied(&mut self) -> Option<(String, Copied)> {
        self.settled.copied.take()
    }

    /// The last wait, if anything was done since the one before.
    pub async fn finish(&mut self) -> Outcome<Settled> {
        if self.is_watching() {
            self.settle().await?;
        }
        Ok(take(&mut self.settled))
    }
}

fn merged(mut earlier: Settled, mut later: Settled) -> Settled {
    // How a load ended stands until another has ended.
    if later.status.is_none() && later.load_error.is_none() && !later.stalled {
        (later.status, later.load_error, later.stalled) = (earlier.status, earlier.load_error, earlier.stalled);
    }
    earlier.opened.append(&mut later.opened);
    earlier.events.append(&mut later.events);
    earlier.private.append(&mut later.private);
    Settled {
        opened: earlier.opened,
        events: earlier.events,
        private: earlier.private,
        wants_file: later.wants_file || earlier.wants_file,
        copied: later.copied.or(earlier.copied),
        held: later.held.or(earlier.held),
        tab: later.tab.or(earlier.tab),
        ..later
    }
}
