//! A call's only way to the browser. Each command passes the gate again, so a pause stops a call half-way.

use std::cell::Cell;
use std::rc::Rc;

use tabrein_guard::Redactor;
use tabrein_guard::gate::{self, TabFacts};
use tabrein_protocol::script::ScriptCommand;
use tabrein_protocol::worker::{Attach, Inspect, Script, TabId, TabState, WorkerCommand};
use tabrein_protocol::{Access, Code, ToolError};
use tabrein_settings::{InputMode, Settings};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::agents::Agent;
use crate::fault::Outcome;
use crate::host::{Host, Rules};
use crate::tabs::Tab;

/// A call, whether or not it names a tab.
pub struct Caller {
    pub host: Rc<Host>,
    pub agent: Rc<Agent>,
    /// As they were when the call came. The gate reads them anew.
    pub rules: Rc<Rules>,
    pub access: Access,
    pub cancelled: CancellationToken,
    pub start: Instant,
    /// Something that a page may have noticed has been sent.
    pub acted: Cell<bool>,
}

impl Caller {
    fn check(&self, access: Access, tab: TabFacts<'_>) -> Result<(), ToolError> {
        if self.cancelled.is_cancelled() {
            return Err(Code::Timeout.because("the caller gave up on this call. Call again."));
        }
        gate::admit(&self.host.rules()?.settings, access, tab)
    }

    pub async fn send<C: WorkerCommand>(&self, command: C) -> Outcome<C::Output> {
        self.check(self.access, TabFacts::default())?;
        self.host.link.send(command).await
    }

    pub fn redactor(&self, full_urls: bool) -> Result<Redactor, ToolError> {
        gate::admit_full_urls(&self.rules.settings, full_urls)?;
        Ok(if full_urls { self.rules.redactor.with_full_urls() } else { self.rules.redactor.clone() })
    }

    pub async fn adopt(&self, ids: &[TabId]) -> Outcome<Vec<Rc<Tab>>> {
        self.host.tabs.adopt(&self.host.link, &self.host.home, ids).await
    }
}

/// A call at work in one tab.
pub struct Job<'a> {
    pub caller: &'a Caller,
    pub tab: Rc<Tab>,
    pub access: Access,
}

impl Job<'_> {
    pub fn id(&self) -> TabId {
        self.tab.id.get()
    }

    pub fn settings(&self) -> &Settings {
        &self.caller.rules.settings
    }

    pub fn redactor(&self) -> &Redactor {
        &self.caller.rules.redactor
    }

    pub fn check(&self) -> Result<(), ToolError> {
        let Caller { host, agent, .. } = self.caller;
        if host.tabs.is_excluded(self.id()) {
            return Err(ToolError::no_such_tab(&self.tab.handle));
        }
        let other = self.tab.holder().filter(|holder| holder.0 != agent.id);
        let opened_by_caller = self.tab.opener.borrow().as_ref() == Some(&agent.name);
        self.caller
            .check(self.access, TabFacts { held_by: other.as_ref().map(|holder| holder.1.as_str()), opened_by_caller })
    }

    pub fn take_lease(&self) {
        let is_new = !self.tab.is_held_by(&self.caller.agent);
        self.tab.lease_to(&self.caller.agent);
        if is_new && !self.caller.agent.one_shot {
            self.caller.host.changed();
        }
    }

    pub async fn send<C: WorkerCommand>(&self, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.caller.host.link.send(command).await
    }

    /// For a command that changes something: from here on, a lost answer is `outcome_unknown`.
    pub async fn act<C: WorkerCommand>(&self, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.caller.acted.set(true);
        self.caller.host.link.send(command).await
    }

    pub async fn script<C: ScriptCommand>(&self, document: &str, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.tidy(document, command).await
    }

    /// Takes back something that this call put into a page. That must happen even when the gate has closed since.
    pub async fn tidy<C: ScriptCommand>(&self, document: &str, command: C) -> Outcome<C::Output> {
        let (document, params) = (document.to_owned(), serde_json::json!(command));
        self.caller.host.link.send_for(Script { tab: self.id(), document, name: C::NAME.to_owned(), params }).await
    }

    pub async fn inspect(&self) -> Outcome<TabState> {
        self.send(Inspect { tab: self.id() }).await
    }

    /// Makes the tab run as if it were in front. False where the debugger is switched off or refused.
    pub async fn wake(&self) -> Outcome<bool> {
        Ok(self.settings().input == InputMode::Trusted && self.send(Attach { tab: self.id() }).await?)
    }
}
