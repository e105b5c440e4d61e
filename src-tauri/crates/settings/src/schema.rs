//! The keys, their defaults and their ranges. A key is added here together with the code that enforces it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::{Duration, UNIX_EPOCH};

use regex::{Regex, RegexBuilder};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use tabrein_messages::t;
use tabrein_protocol::{CATALOGUE, Irreversible, Tool};

use crate::{Files, SiteGlob, checked};

/// The format that this release reads and writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "version")]
    pub version: u32,
    /// Every tool but `status` is refused.
    pub paused: bool,
    /// Also paused before this time, in seconds since 1970.
    pub paused_until: u64,
    /// When false, only tools that read work.
    pub writes: bool,
    /// Opening, navigating and closing the agent's own tabs need no write access.
    pub browse_without_writes: bool,
    pub input: InputMode,
    pub sites: Sites,
    pub approvals: Approvals,
    /// A request can also be answered in the agent's MCP client, if that offers elicitation.
    pub elicitation: bool,
    pub guards: Guards,
    /// Tools that ask the user in every approvals mode. `secret` stands for typing one.
    #[serde(deserialize_with = "protected")]
    pub protected: Vec<String>,
    /// The opt-in tools that are switched on.
    #[serde(deserialize_with = "tools")]
    pub tools: Vec<String>,
    /// Tools that are switched off, also those that are on by default.
    #[serde(deserialize_with = "disabled_tools")]
    pub disabled_tools: Vec<String>,
    pub files: Files,
    pub redaction: Redaction,
    pub limits: Limits,
    pub browser: Browser,
    pub history: History,
    /// A policy for each agent that has rules of its own, by its name.
    #[serde(deserialize_with = "crate::policy::by_agent")]
    pub agents: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputMode {
    /// Real input events, through the debugger.
    #[default]
    Trusted,
    /// Synthetic events; the debugger is never attached.
    Dom,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "WrittenSites")]
pub struct Sites {
    pub mode: SiteMode,
    pub read: Vec<SiteGlob>,
    /// Implies read.
    pub write: Vec<SiteGlob>,
    /// Wins over everything. Each entry is a [`SiteGlob::blocked`].
    pub blocked: Vec<SiteGlob>,
    /// The rules of an agent's policies. A site must pass each of them too.
    #[serde(skip)]
    pub narrower: Vec<Sites>,
    /// Where an agent may type plain text into password, one-time-code and card fields.
    pub passwords: Vec<SiteGlob>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct WrittenSites {
    mode: Option<SiteMode>,
    read: Option<Vec<SiteGlob>>,
    write: Option<Vec<SiteGlob>>,
    #[serde(deserialize_with = "blocked")]
    blocked: Vec<SiteGlob>,
    passwords: Vec<SiteGlob>,
}

impl From<WrittenSites> for Sites {
    fn from(WrittenSites { mode, read, write, blocked, passwords }: WrittenSites) -> Self {
        // An empty list counts too, or taking out the last site would open all the others.
        let implied = if read.is_some() || write.is_some() { SiteMode::Listed } else { SiteMode::All };
        let (read, write) = (read.unwrap_or_default(), write.unwrap_or_default());
        Sites { mode: mode.unwrap_or(implied), read, write, blocked, narrower: Vec::new(), passwords }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SiteMode {
    #[default]
    All,
    /// Ask once for each agent and site that the lists do not allow.
    Ask,
    Listed,
    /// Only tabs that the user has shared by a click.
    Shared,
}

/// In order of strictness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Approvals {
    #[default]
    Auto,
    /// Ask once for a whole batch, and for each lone write.
    Plan,
    /// Ask before each write.
    Manual,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Guards {
    /// Ask before an agent that has seen a private page gives another site anything of its own making.
    pub cross_site: bool,
    pub ask_before: Vec<Irreversible>,
    /// Where `ask_before` does not apply.
    pub exempt_sites: Vec<SiteGlob>,
}

impl Default for Guards {
    fn default() -> Self {
        let exempt_sites = LOOPBACK.iter().flat_map(|site| site.parse()).collect();
        Guards { cross_site: true, ask_before: Irreversible::ALL.into(), exempt_sites }
    }
}

const LOOPBACK: [&str; 3] = ["*.localhost", "127.0.0.0/8", "[::1]"];

const PROTECTED_BY_DEFAULT: [&str; 5] =
    ["upload_file", "run_javascript", "read_storage", "extensions", "password_manager"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Redaction {
    /// Show a URL's origin and path only.
    pub urls: bool,
    /// Whether a call may pass `full_urls`.
    pub allow_full_urls: bool,
    /// Mask API keys, JWTs and private keys.
    pub secrets: bool,
    /// Mask card numbers.
    pub cards: bool,
    /// Drop prose that a person cannot see.
    pub hidden_text: bool,
    /// Cover in screenshots what text replies would mask.
    pub screenshots: bool,
    /// Mask email addresses.
    pub emails: bool,
    /// Omit the values of ordinary fields.
    pub field_values: bool,
    /// The user's own regular expressions. Those read from a file have passed [`compile_pattern`].
    #[serde(deserialize_with = "patterns")]
    pub patterns: Vec<String>,
    /// The user's own words, names and phone numbers, as plain text. Those read from a file have passed
    /// [`crate::word_pattern`].
    #[serde(deserialize_with = "crate::words::list")]
    pub words: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Limits {
    /// Longer replies end with a cursor.
    #[serde(deserialize_with = "reply_tokens")]
    pub reply_tokens: usize,
    /// For each agent; 0 is no limit.
    pub calls_per_second: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Browser {
    /// With no browser connected, start Tabrein's own.
    pub fallback: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct History {
    /// Keep the details of what agents did on disk, with a picture of each write.
    pub keep: bool,
    #[serde(deserialize_with = "days")]
    pub days: u32,
}

impl Default for History {
    fn default() -> Self {
        History { keep: false, days: 7 }
    }
}

impl Settings {
    /// Whether the tool is listed, and may be called.
    pub fn offers(&self, tool: &Tool) -> bool {
        let is_in = |names: &[String]| names.iter().any(|name| name == tool.name);
        (!tool.is_opt_in() || is_in(&self.tools)) && !is_in(&self.disabled_tools)
    }

    /// How long a pause that ends by itself has left.
    pub fn pause_left(&self) -> Option<Duration> {
        Duration::from_secs(self.paused_until).checked_sub(UNIX_EPOCH.elapsed().ok()?)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            version: FORMAT_VERSION,
            paused: false,
            paused_until: 0,
            writes: true,
            browse_without_writes: false,
            input: InputMode::default(),
            sites: Sites::default(),
            approvals: Approvals::default(),
            elicitation: false,
            guards: Guards::default(),
            protected: PROTECTED_BY_DEFAULT.map(str::to_owned).into(),
            tools: Vec::new(),
            disabled_tools: Vec::new(),
            files: Files::default(),
            redaction: Redaction::default(),
            limits: Limits::default(),
            browser: Browser::default(),
            history: History::default(),
            agents: BTreeMap::new(),
        }
    }
}

impl Default for Redaction {
    fn default() -> Self {
        Redaction {
            urls: true,
            allow_full_urls: true,
            secrets: true,
            cards: true,
            hidden_text: true,
            screenshots: true,
            emails: false,
            field_values: false,
            patterns: Vec::new(),
            words: Vec::new(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Limits { reply_tokens: 8000, calls_per_second: 0 }
    }
}

/// Compiles one of the user's patterns, or says why it cannot be used.
pub fn compile_pattern(pattern: &str) -> Result<Regex, String> {
    const SIZE_LIMIT: usize = 4 << 20;
    let regex = RegexBuilder::new(pattern).size_limit(SIZE_LIMIT).build().map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => t!("pattern-too-large", pattern = pattern),
        // The library draws a diagram over several lines, and the last one gives the cause.
        other => {
            let report = other.to_string();
            let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
            t!("pattern-invalid", pattern = pattern, cause = cause)
        }
    })?;
    // Trying the empty string would let `\b` through, which matches nothing but only beside a word.
    if regex_syntax::parse(pattern).is_ok_and(|syntax| syntax.properties().minimum_len() == Some(0)) {
        return Err(t!("pattern-empty", pattern = pattern));
    }
    Ok(regex)
}

/// Every dotted key that holds a value.
pub(crate) fn keys() -> Vec<String> {
    json!(Settings::default())
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(name, value)| match value {
            _ if name == "agents" => vec!["agents.NAME.KEY".to_owned()],
            Value::Object(table) => table.keys().map(|key| format!("{name}.{key}")).collect(),
            _ => vec![name.clone()],
        })
        .collect()
}

/// Whether this top-level key holds a table.
pub(crate) fn is_table(key: &str) -> bool {
    json!(Settings::default())[key].is_object()
}

fn version<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    match Value::deserialize(input)? {
        value if value == FORMAT_VERSION => Ok(FORMAT_VERSION),
        value => Err(D::Error::custom(t!("settings-version", version = FORMAT_VERSION, value = value.to_string()))),
    }
}

fn reply_tokens<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    whole_number(input, "reply_tokens", 200..=100_000).map(|tokens| tokens as usize)
}

fn days<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    whole_number(input, "days", 1..=365)
}

fn whole_number<'de, D: Deserializer<'de>>(input: D, key: &str, range: RangeInclusive<u32>) -> Result<u32, D::Error> {
    let value = Value::deserialize(input)?;
    u32::deserialize(&value).ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        D::Error::custom(t!("settings-range", key = key, least = least, most = most, value = value.to_string()))
    })
}

fn patterns<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    struct Pattern(String);

    impl<'de> Deserialize<'de> for Pattern {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            checked::string(input, |pattern| compile_pattern(pattern).map(|_| Pattern(pattern.to_owned())))
        }
    }

    Ok(Vec::<Pattern>::deserialize(input)?.into_iter().map(|pattern| pattern.0).collect())
}

fn blocked<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<SiteGlob>, D::Error> {
    struct Blocked(SiteGlob);

    impl<'de> Deserialize<'de> for Blocked {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            checked::string(input, SiteGlob::blocked).map(Blocked)
        }
    }

    Ok(Vec::<Blocked>::deserialize(input)?.into_iter().map(|site| site.0).collect())
}

/// A misspelt name would protect nothing.
fn protected<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(input)?;
    let is_known = |name: &str| name == "secret" || CATALOGUE.iter().any(|tool| tool.name == name);
    match names.iter().find(|name| !is_known(name)) {
        Some(name) => Err(D::Error::custom(t!("settings-not-protectable", name = name.as_str()))),
        None => Ok(names),
    }
}

fn tools<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    tool_names(input, |name| {
        let known: Vec<_> = CATALOGUE.iter().filter(|tool| tool.is_opt_in()).map(|tool| tool.name).collect();
        t!("settings-not-opt-in-tool", name = name, tools = known.join(", "))
    })
}

fn disabled_tools<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    tool_names(input, |name| {
        let known: Vec<_> = CATALOGUE.iter().map(|tool| tool.name).collect();
        t!("settings-not-tool", name = name, tools = known.join(", "))
    })
}

fn tool_names<'de, D: Deserializer<'de>>(input: D, unknown: fn(&str) -> String) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(input)?;
    match names.iter().find(|name| CATALOGUE.iter().all(|tool| tool.name != *name)) {
        Some(name) => Err(D::Error::custom(unknown(name))),
        None => Ok(names),
    }
}
