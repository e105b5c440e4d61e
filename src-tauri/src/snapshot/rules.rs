//! The settings that say where agents may go and when they must ask, as the window shows them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabrein_protocol::{Access, CATALOGUE};
use tabrein_settings::{Approvals, InputMode, Settings, SiteMode};
use ts_rs::TS;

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
// A request's `Choice` is declared in the same TypeScript file.
#[ts(rename = "ChoiceKey")]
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
    #[serde(rename = "guards.ask_before")]
    AskBefore,
    #[serde(rename = "guards.exempt_sites")]
    Exempt,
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
            List::AskBefore,
            List::Exempt,
            List::Protected,
            List::Tools,
            List::Uploads,
            List::Downloads,
        ];
        // A batch does nothing itself: its steps ask.
        let risky =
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
            protectable: risky.filter(|tool| settings.offers(tool)).map(|tool| tool.name).chain(["secret"]).collect(),
            opt_in: CATALOGUE.iter().filter_map(|tool| Some(OptIn { name: tool.name, risk: tool.risk? })).collect(),
        }
    }
}

impl List {
    pub fn entries(self, settings: &Settings) -> Vec<String> {
        let sites = match self {
            List::Read => &settings.sites.read,
            List::Write => &settings.sites.write,
            List::Blocked => &settings.sites.blocked,
            List::Passwords => &settings.sites.passwords,
            List::Exempt => &settings.guards.exempt_sites,
            List::AskBefore => return serde_json::from_value(json!(settings.guards.ask_before)).unwrap_or_default(),
            List::Protected => return settings.protected.clone(),
            List::Tools => return settings.tools.clone(),
            List::Uploads => return settings.files.upload_roots.iter().map(ToString::to_string).collect(),
            List::Downloads => return settings.files.download_roots.iter().map(ToString::to_string).collect(),
        };
        sites.iter().map(ToString::to_string).collect()
    }
}
