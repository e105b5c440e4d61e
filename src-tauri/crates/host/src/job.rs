//! A call's only way to the browser. Each message passes the gate again, so a pause stops a call half-way.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tabrein_guard::gate::{self, TabFacts};
use tabrein_guard::{Location, Redactor};
use tabrein_protocol::script::ScriptCommand;
use tabrein_protocol::worker::{Attach, Failure, Inspect, Script, TabId, TabState, WorkerCommand};
use tabrein_protocol::{Access, Code, Raw, ToolError};
use tabrein_settings::{InputMode, Settings};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::agents::Agent;
use crate::fault::{Fault, Outcome};
use crate::host::Host;
use crate::rules::Rules;
use crate::secrets::Secret;
use crate::tabs::Tab;

/// A call, whether or not it names a tab.
pub struct Caller {
    pub host: Rc<Host>,
    pub agent: Rc<Agent>,
    /// As they were when the call came. The gate reads them anew.
    pub rules: Rc<Rules>,
    pub access: Access,
    /// Those that the call names.
    pub secrets: Vec<Secret>,
    /// It is a step of a batch that has been admitted whole.
    pub planned: bool,
    pub cancelled: CancellationToken,
    pub paused: CancellationToken,
    pub start: Instant,
    /// When the client's time for it began to run. For a step, that is when its batch began.
    pub began: Instant,
    /// Something that a page may have noticed has been sent.
    pub acted: Cell<bool>,
    /// For the activity log.
    pub site: RefCell<Option<String>>,
}

impl Caller {
    pub fn check(&self, access: Access, tab: TabFacts<'_>) -> Result<(), ToolError> {
        if self.paused.is_cancelled() {
            return Err(ToolError::paused());
        }
        if self.cancelled.is_cancelled() {
            // Only a repeat ever reads this, and a further one would get the same answer.
            return Err(Code::Timeout.because("the caller gave up on this call. Call again, with a new request_id."));
        }
        gate::admit(&self.host.rules(&self.agent)?.settings, access, tab)
    }

    /// Once the caller has given up, or the user has paused.
    pub async fn interrupted(&self) {
        tokio::select! { () = self.cancelled.cancelled() => {}, () = self.paused.cancelled() => {} }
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

    pub fn job(&self, handle: &str, access: Access) -> Result<Job<'_>, ToolError> {
        let tab = self.host.tabs.by_handle(handle).ok_or_else(|| ToolError::no_such_tab(handle))?;
        Ok(Job::new(self, tab, access))
    }
}

/// A call at work in one tab.
pub struct Job<'a> {
    pub caller: &'a Caller,
    pub tab: Rc<Tab>,
    pub access: Access,
    pub stopped: CancellationToken,
}

/// Shows the user that a write is running, until it is dropped.
pub struct Acting<'a>(&'a Job<'a>);

impl Drop for Acting<'_> {
    fn drop(&mut self) {
        self.0.tab.end_action();
        self.0.caller.host.changed();
    }
}

impl<'a> Job<'a> {
    pub fn new(caller: &'a Caller, tab: Rc<Tab>, access: Access) -> Self {
        let stopped = tab.until_stopped.borrow().clone();
        Self { caller, tab, access, stopped }
    }

    pub fn id(&self) -> TabId {
        self.tab.id.get()
    }

    pub fn settings(&self) -> &Settings {
        &self.caller.rules.settings
    }

    pub fn redactor(&self) -> &Redactor {
        &self.caller.rules.redactor
    }

    pub fn is_own_tab(&self) -> bool {
        self.tab.opener.borrow().as_ref() == Some(&self.caller.agent.name)
    }

    pub fn check(&self) -> Result<(), ToolError> {
        if self.stopped.is_cancelled() || self.caller.host.tabs.is_excluded(self.id()) {
            return Err(stopped());
        }
        let other = self.tab.holder().filter(|holder| holder.0 != self.caller.agent.id);
        let held_by = other.as_ref().map(|holder| holder.1.as_str());
        self.caller.check(self.access, TabFacts { held_by, opened_by_caller: self.is_own_tab() })
    }

    /// Takes the lease.
    pub fn acting(&'a self, tool: &'static str) -> Acting<'a> {
        self.tab.begin_action(&self.caller.agent, tool);
        self.caller.host.changed();
        Acting(self)
    }

    async fn unless_stopped<T>(&self, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
        tokio::select! {
            biased;
            outcome = work => self.screen(outcome),
            () = self.caller.paused.cancelled() => Err(ToolError::paused().into()),
            () = self.stopped.cancelled() => Err(stopped().into()),
        }
    }

    pub async fn send<C: WorkerCommand>(&self, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.unless_stopped(self.caller.host.link.send(command)).await
    }

    /// For a command that changes something: from here on, a lost answer is `outcome_unknown`.
    pub async fn act<C: WorkerCommand>(&self, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.caller.acted.set(true);
        self.screen(self.caller.host.link.send(command).await)
    }

    pub async fn script<C: ScriptCommand>(&self, document: &str, command: C) -> Outcome<C::Output> {
        self.check()?;
        self.tidy(document, command).await
    }

    /// Takes back something that this call put into a page. That must happen even when the gate has closed since.
    pub async fn tidy<C: ScriptCommand>(&self, document: &str, command: C) -> Outcome<C::Output> {
        let (document, name, params) = (document.to_owned(), C::NAME.to_owned(), serde_json::json!(command));
        self.screen(self.caller.host.link.send_as(Script { tab: self.id(), document, name, params }).await)
    }

    /// A dialog can come from any frame, or from where a redirect led.
    pub fn screen<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        match outcome {
            Err(Fault::Browser(Failure::Dialog(dialog))) => {
                Err(Failure::Dialog(self.caller.readable_part(dialog)).into())
            }
            outcome => outcome,
        }
    }

    pub async fn inspect(&self) -> Outcome<TabState> {
        let state = self.send(Inspect { tab: self.id() }).await?;
        self.note_site(&state.info.url);
        Ok(state)
    }

    pub fn note_site(&self, url: &Raw) {
        let mut site = self.caller.site.borrow_mut();
        *site = site.take().or_else(|| Location::of(url).site());
    }

    pub fn may_wake(&self) -> bool {
        self.settings().input == InputMode::Trusted
    }

    /// Makes the tab run as if it were in front. False where the debugger is switched off or refused.
    pub async fn wake(&self) -> Outcome<bool> {
        Ok(self.may_wake() && self.send(Attach { tab: self.id() }).await?)
    }

    /// For what only the debugger can do.
    pub async fn need_debugger(&self) -> Outcome<()> {
        if self.wake().await? { Ok(()) } else { Err(Failure::Detached.into()) }
    }
}

fn stopped() -> ToolError {
    Code::Denied.because("the work in this tab has been stopped, and the tab hidden. Tell the user where it stands.")
}
