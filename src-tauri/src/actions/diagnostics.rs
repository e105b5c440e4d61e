//! A report that is safe to post in public.
//!
//! It is made of versions, counts and fixed words. The doctor's sentences are left out and not filtered, because they
//! quote paths and lines of the user's files.

use std::env::consts::{ARCH, OS};

use tabrein_setup::Build;

use crate::snapshot::{Check, Client, List, Snapshot};

pub fn report(snapshot: &Snapshot) -> String {
    let is_narrow = snapshot.details.as_ref().is_some_and(|details| details.narrow_build);
    let build = if is_narrow { Build::Narrow } else { Build::Full };
    let mut lines = vec![
        format!("Tabrein {} on {OS} {ARCH}, extension {}", snapshot.version, build.version()),
        format!("state: {}", snapshot.headline),
        format!("tray: {}, shortcut: {}", !snapshot.flags.no_tray, snapshot.flags.shortcut.is_some()),
    ];
    if let Some(details) = &snapshot.details {
        lines.extend(details.checks.iter().map(check));
        lines.push(format!("browsers found: {}", details.programs.join(", ")));
        lines.extend(details.clients.iter().filter(|client| client.found).map(client));
    }
    lines.extend(snapshot.browsers.iter().map(|browser| {
        let round_trip = browser.round_trip_ms.map_or("none".to_owned(), |ms| format!("{ms:.1} ms"));
        format!(
            "connected: {}, host {}, extension {}, round trip {round_trip}, agents: {}",
            brand(&browser.name),
            browser.host_version,
            browser.extension_version,
            browser.agents.len()
        )
    }));
    lines.extend(snapshot.switches.iter().map(|(switch, on)| format!("{} = {on}", switch.key())));
    lines.push(format!("patterns: {}\n", snapshot.rules.lists[&List::Patterns].len()));
    lines.join("\n")
}

/// Of `Ann, Work (Chrome 156)`, the part that names nobody.
fn brand(name: &str) -> &str {
    name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or(name, |parts| parts.1)
}

fn check(check: &Check) -> String {
    let verdict = match (check.ok, check.fixable) {
        _ if check.idle => "idle",
        (true, _) => "ok",
        (false, true) => "broken, fixable",
        (false, false) => "broken",
    };
    format!("check {}: {verdict}", check.name)
}

fn client(client: &Client) -> String {
    let verdict = match (&client.problem, client.connected) {
        (Some(_), _) => "has a problem",
        (None, true) => "connected",
        (None, false) => "not connected",
    };
    format!("client {}: {verdict}", client.id)
}
