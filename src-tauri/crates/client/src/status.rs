//! The answer to `status`, which spans every browser.

use serde_json::json;
use tabrein_page::quote;
use tabrein_protocol::Reply;
use tabrein_protocol::socket::UnsavedStops;
use tabrein_settings::{Settings, SiteMode};
use tabrein_store::SecretInfo;

use crate::Discovery;

pub fn reply(
    discovery: &Discovery,
    settings: Result<&Settings, &String>,
    secrets: &[SecretInfo],
    is_uninstalled: bool,
) -> Reply {
    let (paused, writes) = settings.map_or((true, false), |settings| (settings.paused, settings.writes));
    let unsaved = UnsavedStops::among(&discovery.browsers);
    let (paused, writes) = unsaved.over(paused, writes);
    let state = match (paused, discovery.browsers.is_empty()) {
        _ if is_uninstalled => "uninstalled by the user",
        (true, _) => "paused by the user",
        (false, true) if settings.is_ok_and(|settings| settings.browser.fallback) => {
            "no browser is connected, so the next call starts Tabrein's own"
        }
        (false, true) => "no browser is connected",
        (false, false) => "ready",
    };
    let mut lines = vec![format!("{state}; writes are {}", if writes { "allowed" } else { "off" })];
    lines.extend(settings.err().map(ToString::to_string));
    lines.extend(unsaved.any().then(|| "note: that is not saved, and holds only until the browser quits".to_owned()));
    for browser in &discovery.browsers {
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
    lines.extend(discovery.unreachable.iter().cloned());
    let mut agents: Vec<_> =
        discovery.browsers.iter().flat_map(|browser| &browser.agents).map(|agent| &agent.name).collect();
    agents.sort();
    agents.dedup();
    Reply::text(lines.join("\n"))
        .with("connected", !discovery.browsers.is_empty())
        .with("paused", paused)
        .with("writes", writes)
        .with("browsers", json!(discovery.browsers))
        .with("agents", json!(agents))
        .with("secrets", json!(secrets))
}
