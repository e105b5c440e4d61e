//! The settings that say where agents may go and when they must ask, as the window shows and changes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabrein_protocol::{Access, CATALOGUE};
use tabrein_settings::{Approvals, Folder, InputMode, Settings, SiteGlob, SiteMode};
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::Result;
use crate::actions::change;
use crate::shell::Shell;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Rules {
    #[ts(type = r#""all" | "ask" | "listed" | "shared""#)]
    mode: SiteMode,
    #[ts(type = r#""auto" | "plan" | "manual""#)]
    approvals: Approvals,
    #[ts(type = r#""trusted" | "dom""#)]
    input: InputMode,
    #[ts(type = "Record<List, Array<string>>")]
    lists: BTreeMap<List, Vec<String>>,
    #[ts(type = "Record<Limit, number>")]
    limits: BTreeMap<Limit, usize>,
    /// What the window offers for `protected`, which may hold other names too.
    protectable: Vec<&'static str>,
    opt_in: Vec<OptIn>,
}

/// A tool that is off until the user switches it on.
#[derive(Clone, Debug, Serialize, TS)]
pub struct OptIn {
    name: &'static str,
    risk: &'static str,
}

/// The settings that take one of a few words.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub enum Choice {
    #[serde(rename = "sites.mode")]
    Mode,
    #[serde(rename = "approvals")]
    Approvals,
    #[serde(rename = "input")]
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub enum List {
    #[serde(rename = "sites.read")]
    Read,
    #[serde(rename = "sites.write")]
    Write,
    #[serde(rename = "sites.blocked")]
    Blocked,
    #[serde(rename = "sites.passwords")]
    Passwords,
    #[serde(rename = "protected")]
    Protected,
    #[serde(rename = "tools")]
    Tools,
    #[serde(rename = "files.upload_roots")]
    Uploads,
    #[serde(rename = "files.download_roots")]
    Downloads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub enum Limit {
    #[serde(rename = "limits.calls_per_second")]
    CallsPerSecond,
    #[serde(rename = "limits.reply_tokens")]
    ReplyTokens,
}

impl Rules {
    pub fn of(settings: &Settings) -> Rules {
        let lists = [
            List::Read,
            List::Write,
            List::Blocked,
            List::Passwords,
            List::Protected,
            List::Tools,
            List::Uploads,
            List::Downloads,
        ];
        // A batch does nothing itself: its steps ask.
        let weighty =
            CATALOGUE.iter().filter(|tool| (tool.access.writes() || tool.is_opt_in()) && tool.access != Access::Steps);
        Rules {
            mode: settings.sites.mode,
            approvals: settings.approvals,
            input: settings.input,
            lists: lists.map(|list| (list, list.entries(settings))).into(),
            limits: BTreeMap::from([
                (Limit::CallsPerSecond, settings.limits.calls_per_second as usize),
                (Limit::ReplyTokens, settings.limits.reply_tokens),
            ]),
            protectable: weighty.filter(|tool| settings.offers(tool)).map(|tool| tool.name).chain(["secret"]).collect(),
            opt_in: CATALOGUE.iter().filter_map(|tool| Some(OptIn { name: tool.name, risk: tool.risk? })).collect(),
        }
    }
}

impl List {
    fn entries(self, settings: &Settings) -> Vec<String> {
        let sites = match self {
            List::Read => &settings.sites.read,
            List::Write => &settings.sites.write,
            List::Blocked => &settings.sites.blocked,
            List::Passwords => &settings.sites.passwords,
            List::Protected => return settings.protected.clone(),
            List::Tools => return settings.tools.clone(),
            List::Uploads => return settings.files.upload_roots.iter().map(ToString::to_string).collect(),
            List::Downloads => return settings.files.download_roots.iter().map(ToString::to_string).collect(),
        };
        sites.iter().map(ToString::to_string).collect()
    }
}

pub async fn choose(app: AppHandle, key: Choice, value: String) -> Result<()> {
    set(&app, key, value.into()).await
}

/// One change, so that no call falls between the mode and the lists.
pub async fn deny_all(app: AppHandle) -> Result<()> {
    change(&app, "sites", json!({ "mode": SiteMode::Listed, "read": [], "write": [] })).await
}

pub async fn set_limit(app: AppHandle, key: Limit, value: String) -> Result<()> {
    let number: u32 = value.trim().parse().map_err(|_| "Not saved: write a whole number, in digits alone.")?;
    set(&app, key, number.into()).await
}

pub async fn set_listed(app: AppHandle, list: List, entry: String, listed: bool) -> Result<()> {
    // Two quick clicks must not both start from the same list.
    static EDITING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _one_at_a_time = EDITING.lock().await;
    let entry = entry.trim();
    let mut entries = list.entries(&*app.state::<Shell>().settings.load()?);
    if listed && matches!(list, List::Uploads | List::Downloads) {
        let folder = entry.parse::<Folder>().map_err(|problem| format!("Not added: {problem}."))?;
        let folder = folder.resolved().ok_or("Not added: there is no such folder.")?;
        if app.state::<Shell>().home.root().canonicalize().is_ok_and(|home| folder.starts_with(home)) {
            return Err("Not added: that folder is Tabrein's own.".into());
        }
    } else if listed && !matches!(list, List::Protected | List::Tools) {
        entry.parse::<SiteGlob>().map_err(|problem| format!("Not added: {problem}."))?;
        if entries.iter().any(|known| known.eq_ignore_ascii_case(entry)) {
            return Err("Not added: that site is in the list already.".into());
        }
    }
    entries.retain(|kept| kept != entry);
    entries.extend(listed.then(|| entry.to_owned()));
    set(&app, list, json!(entries)).await
}

async fn set(app: &AppHandle, key: impl Serialize, value: Value) -> Result<()> {
    let key = json!(key);
    change(app, key.as_str().unwrap_or_default(), value).await
}
