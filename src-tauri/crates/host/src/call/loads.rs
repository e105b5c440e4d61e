//! Decides on each page load that an agent may have caused, before the browser sends it.

use tabrein_guard::Location;
use tabrein_guard::cross_site::{FirstVisit, Load, has_credentials};
use tabrein_guard::sites::{Standing, Visit, standing};
use tabrein_protocol::cross_site::{AnswerLoad, PageLoad};

use crate::browser::link::Link;
use crate::gate::cross_site::CrossSite;
use crate::read::private_sites::credentials_command;
use crate::state::drivers::{Driver, HeldLoad, Way};
use crate::state::host::Host;

pub async fn answer_load(host: &Host, link: &Link, load: PageLoad) {
    let allow = may_load(host, link, &load).await;
    _ = link.send(AnswerLoad { id: load.id, allow }).await;
}

async fn may_load(host: &Host, link: &Link, load: &PageLoad) -> bool {
    let drivers = &host.tabs.drivers;
    // A tab that an action opens is that action's, until an agent acts in it.
    let opener = load.opener.filter(|_| drivers.of(load.tab).agent.is_none());
    let driver = drivers.of(opener.unwrap_or(load.tab)).clone();
    let Driver { agent: Some((agent, rules)), cause, link_end, .. } = &driver else { return true };
    let (location, first) = (Location::of(&load.url), Location::of(&load.first_url));
    let Some(domain) = location.domain() else { return true };
    let guard = CrossSite::of(host, agent, &rules.settings);
    let sources: Vec<_> = load.sources.iter().map(Location::of).collect();
    let facts = Load {
        domain: &domain,
        cause,
        is_from_written_site: sources.iter().chain([&first]).any(|source| guard.has_written_on(source)),
        repeats_own_text: load.is_frame && guard.repeats_own_text(&location),
        is_by_page: load.is_by_page,
        began_at_link: guard.is_shown_link(&first) || link_end.is_some() && link_end.as_ref() == sources.first(),
        began_on_private_site: first.domain().is_some_and(|first| guard.has_seen(&first)),
        is_redirected: first != location,
        is_frame: load.is_frame,
        is_get: load.is_get,
        is_named: guard.is_named(&location),
        was_held: guard.was_held(&location),
    };
    let visit = Visit { location: &location, shared: true, writes: false };
    let is_blocked = standing(&rules.settings.sites, visit) == Standing::Blocked;
    if is_blocked || facts.may_carry_own_content() && guard.missing_grant(&location).is_some() {
        let way = match opener {
            _ if load.is_frame || !load.is_get => Way::ByPage,
            Some(_) => Way::NewTab,
            None => Way::SameTab,
        };
        if !is_blocked && load.is_in_history {
            guard.note_held(&location);
        }
        // A reading of the page tells of a blocked frame.
        if !(is_blocked && load.is_frame) {
            let held = &mut drivers.of(opener.unwrap_or(load.tab)).held;
            if !load.is_frame || held.is_none() {
                *held = Some(HeldLoad { location, is_blocked, way });
            }
        }
        return false;
    }
    if !load.is_frame {
        let is_clean = facts.began_at_link && load.is_get;
        let mut driver = drivers.of(load.tab);
        driver.link_end = is_clean.then(|| location.clone());
        driver.linked.extend((is_clean && !guard.has_seen(&domain)).then(|| domain.clone()));
    }
    if rules.settings.guards.cross_site && !guard.has_seen(&domain) {
        note_first_visit(host, link, &location, &first, load.is_get).await;
    }
    true
}

/// The cookies that a site gives a stranger are no sign-in. But a redirect through a site that knows the user may be one.
async fn note_first_visit(host: &Host, link: &Link, location: &Location, first: &Location, is_get: bool) {
    let (Some(domain), Some(first), Some(command)) = (location.domain(), first.domain(), credentials_command(location))
    else {
        return;
    };
    let is_stranger_on = |domain: &str| host.exposures.first_visits().contains_key(domain);
    if is_stranger_on(&domain) {
        return;
    }
    let has_none = matches!(link.send(command).await, Ok(Some(credentials)) if !has_credentials(&credentials));
    if has_none && is_get && (first == domain || is_stranger_on(&first)) {
        host.exposures.first_visits().insert(domain, FirstVisit::default());
    } else if first != domain {
        host.exposures.first_visits().remove(&first);
    }
}
