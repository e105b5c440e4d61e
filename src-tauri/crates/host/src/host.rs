//! What one host knows, and how it keeps the extension and the watchers told.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use tabrein_protocol::worker::{Detach, Notice, Oversight, ShowState, SwitchName};
use tabrein_protocol::{AgentStatus, BrowserStatus, VERSION};
use tabrein_settings::{Home, SettingsFile, SiteMode};
use tabrein_store::{Activity, Answer, Consent, Secrets};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use crate::Installation;
use crate::agents::Agents;
use crate::fault::Fault;
use crate::link::{Link, ping};
use crate::records::Records;
use crate::refs::RefNumbers;
use crate::secrets::TypedSecrets;
use crate::tabs::Tabs;
use crate::upgrade::Mismatch;

/// An agent thinks between its calls, and counts as at work for this long after one.
const BUSY_AFTER_CALL: Duration = Duration::from_secs(5);

/// The browser profile at the other end of the link.
pub struct Browser {
    /// Random, and kept for the life of the profile.
    pub mark: String,
    /// Such as `Chromium 156`.
    pub brand: String,
    pub extension_version: String,
    pub installation: Box<dyn Installation>,
    pub mismatch: Option<Mismatch>,
}

pub struct Host {
    pub home: Home,
    pub link: Link,
    pub id: String,
    pub browser: Browser,
    /// Cancelled when this host makes way for a newer one.
    pub leaving: CancellationToken,
    pub settings_file: SettingsFile,
    pub consent: Consent,
    pub secrets: Secrets,
    pub typed: TypedSecrets,
    pub activity: Activity,
    /// Cancelled by a pause, so that a call that was waiting does not run after a quick resume.
    pub until_paused: RefCell<CancellationToken>,
    pub tabs: Tabs,
    pub agents: Agents,
    pub records: Records,
    pub ref_numbers: RefNumbers,
    calls: Cell<usize>,
    call_ended: Notify,
    busy_until: Cell<Instant>,
    changes: watch::Sender<()>,
}

impl Host {
    pub async fn new(home: Home, link: Link, browser: Browser) -> io::Result<Self> {
        let unreadable = |_: Fault| io::Error::other("the extension's storage cannot be read");
        let restored = tokio::try_join!(
            Tabs::restore(&link),
            Records::restore(&link),
            RefNumbers::restore(&link),
            TypedSecrets::restore(&link)
        );
        let (tabs, records, ref_numbers, typed) = match restored {
            // It will run no call, and only has to say why.
            Err(_) if browser.mismatch.as_ref().is_some_and(|mismatch| mismatch.fatal) => Default::default(),
            restored => restored.map_err(unreadable)?,
        };
        Ok(Self {
            id: format!("b{}", browser.mark.chars().filter(char::is_ascii_alphanumeric).take(4).collect::<String>()),
            settings_file: SettingsFile::new(&home),
            consent: Consent::new(&home),
            secrets: Secrets::new(&home),
            activity: Activity::new(&home),
            until_paused: RefCell::default(),
            typed,
            agents: Agents::default(),
            calls: Cell::new(0),
            busy_until: Cell::new(Instant::now()),
            changes: watch::Sender::new(()),
            call_ended: Notify::new(),
            leaving: CancellationToken::new(),
            home,
            link,
            browser,
            tabs,
            records,
            ref_numbers,
        })
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub async fn while_busy<T>(&self, work: impl Future<Output = T>) -> T {
        let was_busy = self.is_busy();
        self.calls.update(|calls| calls + 1);
        if !was_busy {
            self.changed();
        }
        let result = work.await;
        self.calls.update(|calls| calls - 1);
        self.busy_until.set(Instant::now() + BUSY_AFTER_CALL);
        self.call_ended.notify_waiters();
        result
    }

    /// Returns at a moment when no call is running.
    pub async fn without_calls(&self) {
        while self.calls.get() > 0 {
            self.call_ended.notified().await;
        }
    }

    fn is_busy(&self) -> bool {
        self.calls.get() > 0 || Instant::now() < self.busy_until.get()
    }

    pub async fn status(&self) -> BrowserStatus {
        let start = Instant::now();
        let echo = timeout(Duration::from_secs(2), self.link.send(ping())).await;
        let Browser { brand, extension_version, installation, mismatch, .. } = &self.browser;
        let agents = self.agents.connected().into_iter();
        BrowserStatus {
            id: self.id.clone(),
            name: installation.profile_name().map_or_else(|| brand.clone(), |name| format!("{name} ({brand})")),
            host_version: VERSION.to_owned(),
            extension_version: extension_version.clone(),
            own: installation.is_own_profile(),
            advice: mismatch.as_ref().map(|mismatch| mismatch.advice.clone()),
            round_trip_ms: matches!(echo, Ok(Ok(_))).then(|| start.elapsed().as_micros() as f64 / 1000.0),
            agents: agents
                .map(|agent| AgentStatus { name: agent.name.clone(), tabs: self.tabs.held_by(&agent) })
                .collect(),
            busy: self.is_busy(),
        }
    }

    /// Returns once the extension has the switches, and has let go of every tab if they say paused.
    pub async fn tell_extension(&self) {
        let settings = self.settings_file.load();
        let (paused, writes) = settings.as_ref().map_or((true, false), |settings| (settings.paused, settings.writes));
        if paused {
            self.until_paused.take().cancel();
            self.tabs.end_leases();
        }
        let agents = self.agents.connected().iter().map(|agent| agent.name.clone()).collect();
        let oversight = Oversight {
            driven: self.tabs.driven(),
            requests: self.consent.waiting().unwrap_or_default(),
            excluded: self.tabs.excluded(),
            only_shared: settings.as_ref().is_ok_and(|settings| settings.sites.mode == SiteMode::Shared),
        };
        let problem = settings.err().map(|error| error.to_string());
        _ = self.link.send(ShowState { paused, writes, agents, busy: self.is_busy(), problem, oversight }).await;
    }

    pub async fn keep_extension_told(self: Rc<Self>) {
        let mut changes = self.changes();
        loop {
            self.tell_extension().await;
            let idle_again = async {
                if !self.is_busy() {
                    std::future::pending::<()>().await;
                }
                while self.is_busy() {
                    sleep_until(self.busy_until.get().max(Instant::now() + Duration::from_millis(250))).await;
                }
            };
            let lease_ends = async {
                match self.tabs.next_lease_end() {
                    Some(end) => sleep_until(end).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = lease_ends => {}
                _ = changes.changed() => {}
                () = idle_again => {
                    self.changed();
                    changes.mark_unchanged();
                }
            }
        }
    }

    pub async fn take_notice(self: Rc<Self>, notice: Notice) {
        match notice {
            Notice::Hello { .. } => {}
            Notice::Answer { id, verdict, text } => {
                if let Err(error) = self.consent.answer(&id, Answer { verdict, text }) {
                    tracing::warn!(%error, "an answer could not be saved");
                }
                self.changed();
            }
            Notice::Exclude { tab, on } => {
                _ = self.tabs.set_excluded(&self.link, tab, on).await;
                if on {
                    _ = self.link.send(Detach { tab }).await;
                }
                self.changed();
            }
            Notice::TabClosed { tab } => self.tabs.forget(tab),
            Notice::TabReplaced { old, new } => _ = self.tabs.renumber(&self.link, old, new).await,
            Notice::Switch { name, on } => {
                let key = match name {
                    SwitchName::Paused => "paused",
                    SwitchName::Writes => "writes",
                };
                if let Err(error) = self.settings_file.set(key, on.into()) {
                    tracing::warn!(%error, key, "a switch could not be saved");
                }
                self.changed();
            }
        }
    }
}
