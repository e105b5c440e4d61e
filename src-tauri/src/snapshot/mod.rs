//! Everything that the tray and the window show, at one moment.

mod rules;
mod store;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabrein_client::{Discovery, still_waiting};
use tabrein_protocol::socket::UnsavedStops;
use tabrein_protocol::{BrowserStatus, UserRequest};
use tabrein_settings::{Home, Settings, SettingsFile};
use tabrein_setup::{Build, ClientStatus, Setup};
use ts_rs::TS;

use self::rules::Rules;
pub use self::rules::{Choice, Limit, List};
use self::store::{Listing, StoreContents};
use crate::common::VERSION;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Snapshot {
    pub version: &'static str,
    pub state: State,
    /// The state in words.
    pub headline: &'static str,
    pub installed: bool,
    #[ts(type = "Record<Switch, boolean>")]
    pub switches: BTreeMap<Switch, bool>,
    pub rules: Rules,
    /// Approvals and questions that wait for the user, the oldest first.
    pub requests: Listing<UserRequest>,
    pub patterns: Vec<String>,
    /// Why the settings file cannot be read, in which case Tabrein acts as paused.
    pub settings_problem: Option<String>,
    pub browsers: Vec<Browser>,
    pub starts_at_login: bool,
    pub flags: RuntimeFlags,
    /// Gathered only while the window is open.
    pub details: Option<Details>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Disconnected,
    Ready,
    Working,
    Paused,
    Waiting,
}

/// The settings that are on or off, under their keys in the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub enum Switch {
    #[serde(rename = "paused")]
    Paused,
    #[serde(rename = "writes")]
    Writes,
    #[serde(rename = "browse_without_writes")]
    BrowseWithoutWrites,
    #[serde(rename = "guards.cross_site")]
    CrossSite,
    #[serde(rename = "elicitation")]
    Elicitation,
    #[serde(rename = "redaction.urls")]
    Urls,
    #[serde(rename = "redaction.allow_full_urls")]
    AllowFullUrls,
    #[serde(rename = "redaction.secrets")]
    Secrets,
    #[serde(rename = "redaction.cards")]
    Cards,
    #[serde(rename = "redaction.hidden_text")]
    HiddenText,
    #[serde(rename = "redaction.screenshots")]
    Screenshots,
    #[serde(rename = "redaction.emails")]
    Emails,
    #[serde(rename = "redaction.field_values")]
    FieldValues,
    #[serde(rename = "browser.fallback")]
    Fallback,
}

/// What the hosts last told. A snapshot asks no host, so that one that hangs holds nothing up.
pub struct Reports {
    pub discovery: Discovery,
    pub requests: Vec<UserRequest>,
}

/// What only the running app knows.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct RuntimeFlags {
    /// The wizard has installed, and no extension has connected since.
    pub awaiting_extension: bool,
    pub no_tray: bool,
    /// The keys that pause, if the system gave them to the app.
    pub shortcut: Option<&'static str>,
    /// A failure that had no place to show, such as that of a menu item.
    pub failure: Option<String>,
    /// How often the menu has asked for the requests. The window turns to them when this changes.
    pub requests_menu_clicks: u32,
}

/// One connected browser profile.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Browser {
    pub id: String,
    pub name: String,
    pub host_version: String,
    pub extension_version: String,
    pub round_trip_ms: Option<f64>,
    pub busy: bool,
    pub agents: Vec<Agent>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Agent {
    pub name: String,
    /// The tabs whose lease it holds.
    pub tabs: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Details {
    pub checks: Vec<Check>,
    pub clients: Vec<Client>,
    /// The browsers that the app can start.
    pub programs: Vec<&'static str>,
    pub extension_folder: String,
    pub narrow_build: bool,
    pub store: StoreContents,
}

/// One of the doctor's checks.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub detail: String,
    pub fix: Option<String>,
    pub fixable: bool,
}

/// An MCP client that Tabrein can configure.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Client {
    pub id: String,
    pub name: String,
    pub found: bool,
    pub connected: bool,
    pub files: Vec<String>,
    pub problem: Option<String>,
}

impl Snapshot {
    pub fn take(
        home: &Home,
        setup: &Setup,
        file: &SettingsFile,
        Reports { discovery, requests }: &Reports,
        flags: RuntimeFlags,
        starts_at_login: bool,
        with_details: bool,
    ) -> Snapshot {
        let (mut settings, settings_problem) = match file.load() {
            Ok(settings) => ((*settings).clone(), None),
            Err(error) => (Settings { paused: true, writes: false, ..Settings::default() }, Some(error.to_string())),
        };
        let unsaved = UnsavedStops::among(&discovery.browsers);
        (settings.paused, settings.writes) = unsaved.over(settings.paused, settings.writes);
        let installed = setup.is_installed();
        let requests = Listing::of(still_waiting(home, requests));
        let (state, headline) = match &discovery.browsers[..] {
            _ if settings_problem.is_some() => (State::Waiting, "Check the settings file"),
            _ if unsaved.paused => (State::Paused, "Paused, but not saved"),
            _ if settings.paused => (State::Paused, "Paused"),
            _ if !requests.items.is_empty() => (State::Waiting, "Waiting for you"),
            [] if !installed => (State::Waiting, "Waiting for set-up"),
            [] if flags.awaiting_extension => (State::Waiting, "Waiting for the extension"),
            [] => (State::Disconnected, "No browser connected"),
            browsers if browsers.iter().any(|browser| browser.busy) => (State::Working, "An agent is at work"),
            _ => (State::Ready, "Ready"),
        };
        Snapshot {
            version: VERSION,
            state,
            headline,
            installed,
            switches: switches(&settings),
            rules: Rules::of(&settings),
            requests,
            patterns: settings.redaction.patterns,
            settings_problem,
            browsers: discovery.browsers.iter().cloned().map(Browser::from).collect(),
            starts_at_login,
            flags,
            details: with_details.then(|| Details::gather(home, setup, discovery)),
        }
    }

    /// Whether it shows something that can end with no change to any file.
    pub fn may_lapse(&self) -> bool {
        !self.requests.items.is_empty() || self.details.as_ref().is_some_and(|it| it.store.has_grants_for_now())
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches.get(&switch) == Some(&true)
    }
}

impl Switch {
    pub fn key(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

fn switches(settings: &Settings) -> BTreeMap<Switch, bool> {
    let rules = &settings.redaction;
    BTreeMap::from([
        (Switch::Paused, settings.paused),
        (Switch::Writes, settings.writes),
        (Switch::BrowseWithoutWrites, settings.browse_without_writes),
        (Switch::CrossSite, settings.guards.cross_site),
        (Switch::Elicitation, settings.elicitation),
        (Switch::Urls, rules.urls),
        (Switch::AllowFullUrls, rules.allow_full_urls),
        (Switch::Secrets, rules.secrets),
        (Switch::Cards, rules.cards),
        (Switch::HiddenText, rules.hidden_text),
        (Switch::Screenshots, rules.screenshots),
        (Switch::Emails, rules.emails),
        (Switch::FieldValues, rules.field_values),
        (Switch::Fallback, settings.browser.fallback),
    ])
}

impl Details {
    fn gather(home: &Home, setup: &Setup, discovery: &Discovery) -> Details {
        let report = setup.diagnose(&discovery.browsers, &discovery.unreachable);
        Details {
            checks: report.checks.into_iter().map(Check::from).collect(),
            clients: setup.clients().into_iter().map(Client::from).collect(),
            programs: setup.browser_programs(),
            extension_folder: home.extension_dir().display().to_string(),
            narrow_build: setup.build() == Build::Narrow,
            store: StoreContents::gather(home),
        }
    }
}

impl From<BrowserStatus> for Browser {
    fn from(status: BrowserStatus) -> Browser {
        let BrowserStatus { id, name, host_version, extension_version, round_trip_ms, agents, busy, .. } = status;
        let agents = agents.into_iter().map(|agent| Agent { name: agent.name, tabs: agent.tabs }).collect();
        Browser { id, name, host_version, extension_version, round_trip_ms, busy, agents }
    }
}

impl From<tabrein_setup::Check> for Check {
    fn from(tabrein_setup::Check { name, ok, detail, fix, fixable }: tabrein_setup::Check) -> Check {
        Check { name: name.as_str(), ok, detail, fix, fixable }
    }
}

impl From<ClientStatus> for Client {
    fn from(ClientStatus { id, name, found, connected, files, problem, .. }: ClientStatus) -> Client {
        let files = files.iter().map(|file| file.display().to_string()).collect();
        Client { id: id.to_owned(), name: name.to_owned(), found, connected, files, problem }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_redaction_setting_has_a_switch_that_shows_it() {
        let defaults = json!(Settings::default());
        for (name, value) in defaults["redaction"].as_object().unwrap() {
            let Some(default) = value.as_bool() else { continue };
            let switch: Switch = serde_json::from_value(json!(format!("redaction.{name}"))).unwrap();
            let flipped: Settings = serde_json::from_value(json!({ "redaction": { name: !default } })).unwrap();
            assert_eq!(switches(&flipped)[&switch], !default, "{name}");
        }
    }
}
