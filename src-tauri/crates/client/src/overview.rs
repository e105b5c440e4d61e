//! The two replies that span every browser: `status` and `list_tabs`.

use serde_json::{Value, json};
use tabrein_page::{budget, quote};
use tabrein_protocol::{Code, Reply, ToolError};
use tabrein_settings::{Settings, SiteMode};
use tabrein_store::SecretInfo;

use crate::Survey;

pub fn status(survey: &Survey, settings: Result<&Settings, &String>, secrets: &[SecretInfo]) -> Reply {
    let (paused, writes) = settings.map_or((true, false), |settings| (settings.paused, settings.writes));
    let state = match (paused, survey.browsers.is_empty()) {
        (true, _) => "paused by the user",
        (false, true) if settings.is_ok_and(|settings| settings.browser.fallback) => {
            "no browser is connected, so the next call starts Tabrein's own"
        }
        (false, true) => "no browser is connected",
        (false, false) => "ready",
    };
    let mut lines = vec![format!("{state}; writes are {}", if writes { "allowed" } else { "off" })];
    lines.extend(settings.err().map(ToString::to_string));
    for browser in &survey.browsers {
        let silent = if browser.round_trip_ms.is_none() { " does not answer" } else { "" };
        lines.push(format!("browser {} {}{silent}", browser.id, quote(&browser.name)));
        lines.extend(browser.advice.iter().map(|advice| format!("note: {advice}")));
    }
    lines.extend(settings.ok().and_then(|settings| match settings.sites.mode {
        SiteMode::All => None,
        SiteMode::Ask => Some("the user is asked about each new site".to_owned()),
        SiteMode::Listed => Some("only sites that the user has listed can be reached".to_owned()),
        SiteMode::Shared => Some("only tabs that the user has shared can be reached".to_owned()),
    }));
    lines.extend(secrets.iter().map(|secret| {
        let sites: Vec<_> = secret.sites.iter().map(ToString::to_string).collect();
        format!("secret {} for {}", quote(&secret.name), sites.join(", "))
    }));
    lines.extend(survey.unreachable.iter().cloned());
    let mut agents: Vec<_> =
        survey.browsers.iter().flat_map(|browser| &browser.agents).map(|agent| &agent.name).collect();
    agents.sort();
    agents.dedup();
    Reply::text(lines.join("\n"))
        .with("connected", !survey.browsers.is_empty())
        .with("paused", paused)
        .with("writes", writes)
        .with("browsers", json!(survey.browsers))
        .with("agents", json!(agents))
        .with("secrets", json!(secrets))
}

/// Joins the hosts' lists, which have a line and an entry in `tabs` for each tab. The cursor is a count of tabs.
pub fn tabs(lists: Vec<Reply>, cursor: Option<&str>, limit: usize) -> Result<Reply, ToolError> {
    let skip = cursor
        .map_or(Some(0), |cursor| cursor.strip_prefix('n')?.parse().ok())
        .ok_or_else(|| Code::BadRequest.because("that is not a cursor from list_tabs. Call list_tabs without one."))?;
    let entries = lists.iter().flat_map(|list| {
        list.text.lines().zip(list.fields.get("tabs").and_then(Value::as_array).into_iter().flatten())
    });
    let entries: Vec<_> = entries.skip(skip).map(|(line, entry)| (line, entry, budget::tokens(line) + 1)).collect();
    let mut spent = 0;
    let fitting = entries.iter().take_while(|entry| {
        spent += entry.2;
        spent + 20 <= limit
    });
    let (shown, left) = entries.split_at(fitting.count().max(1).min(entries.len()));
    let mut text = shown.iter().map(|entry| entry.0).collect::<Vec<_>>().join("\n");
    let mut reply = Reply::default().with("tabs", shown.iter().map(|entry| entry.1.clone()).collect::<Value>());
    reply = reply.with("groups", groups(shown.iter().map(|entry| entry.1)));
    if !left.is_empty() {
        let cursor = format!("n{}", skip + shown.len());
        let tokens: usize = left.iter().map(|entry| entry.2).sum();
        text += &format!("\nmore: cursor=\"{cursor}\" (about {tokens} tokens left)");
        reply = reply.with("cursor", cursor);
    }
    Ok(Reply { text: if text.is_empty() { "no tabs".to_owned() } else { text }, ..reply })
}

/// Each group that one of these tabs is in, with those tabs.
fn groups<'a>(tabs: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut groups: Vec<(Value, Vec<Value>)> = Vec::new();
    for tab in tabs.filter(|tab| tab["group"].is_string()) {
        let group =
            json!({ "title": tab["group"], "color": tab["color"], "browser": tab["browser"], "window": tab["window"] });
        // The tabs of a group stand side by side.
        match groups.last_mut().filter(|last| last.0 == group) {
            Some(last) => last.1.push(tab["tab"].clone()),
            None => groups.push((group, vec![tab["tab"].clone()])),
        }
    }
    let with_tabs = |(mut group, tabs): (Value, Vec<Value>)| {
        group["tabs"] = tabs.into();
        group
    };
    groups.into_iter().map(with_tabs).collect()
}
