//! What passes between the host and the extension outside calls: the state that it shows, and its notices.

use std::rc::Rc;
use std::time::Duration;

use tabrein_protocol::worker::{Announce, Detach, Notice, Oversight, ShowState};
use tabrein_settings::SiteMode;
use tabrein_store::{Answer, StoreError};
use tokio::time::{Instant, sleep_until};

use crate::browser::link::Link;
use crate::call::loads::answer_load;
use crate::state::host::Host;

/// Returns once the extension has the switches, and has let go of every tab if they say paused.
pub async fn show_state(host: &Host, link: &Link) {
    let settings = host.settings_file.load();
    let (paused, writes) = settings.as_ref().map_or((true, false), |settings| (settings.paused, settings.writes));
    let (unsaved, (paused, writes)) = (host.stops.switches().any(), host.stops.switches().over(paused, writes));
    if paused {
        host.until_paused.take().cancel();
        host.tabs.end_leases();
    }
    let agents = host.agents.connected().iter().map(|agent| agent.name.clone()).collect();
    let oversight = Oversight {
        driven: host.tabs.driven(),
        requests: host.requests.waiting(&host.consent, None),
        excluded: host.tabs.excluded(),
        only_shared: settings.as_ref().is_ok_and(|settings| settings.sites.mode == SiteMode::Shared),
    };
    let problem = settings.err().map(|error| error.to_string());
    _ = link.send(ShowState { paused, writes, agents, busy: host.is_busy(), problem, unsaved, oversight }).await;
}

pub async fn keep_state_shown(host: Rc<Host>, link: Rc<Link>) {
    let mut changes = host.changes();
    loop {
        show_state(&host, &link).await;
        let idle_again = async {
            if !host.is_busy() {
                std::future::pending::<()>().await;
            }
            while host.is_busy() {
                sleep_until(host.busy_until().max(Instant::now() + Duration::from_millis(250))).await;
            }
        };
        let lease_ends = async {
            match host.tabs.next_lease_end() {
                Some(end) => sleep_until(end).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = lease_ends => {}
            _ = changes.changed() => {}
            () = idle_again => {
                host.changed();
                changes.mark_unchanged();
            }
        }
    }
}

pub async fn handle_notice(host: Rc<Host>, link: Rc<Link>, notice: Notice) {
    match notice {
        Notice::Hello { .. } => {}
        Notice::Answer { id, verdict, text } => {
            if let Err(error) = host.consent.answer(&id, Answer { verdict, text }) {
                tracing::warn!(%error, "an answer could not be saved");
                if let StoreError::Io { .. } = error {
                    _ = link
                        .send(Announce { text: format!("Your answer was not saved, so nothing runs. {error}") })
                        .await;
                }
            }
            host.changed();
        }
        Notice::Exclude { tab, on } => {
            let is_saved = host.tabs.set_excluded(&link, tab, on).await.is_ok();
            host.stops.hold_tab(&link, tab, on && !is_saved).await;
            if on {
                _ = link.send(Detach { tab }).await;
            }
            host.changed();
        }
        Notice::Load(load) => answer_load(&host, &link, load).await,
        Notice::PermissionsChanged {} => host.changed(),
        Notice::TabClosed { tab } => host.tabs.forget(tab),
        Notice::TabReplaced { old, new } => _ = host.tabs.renumber(&link, old, new).await,
        Notice::Switch { name, on } => {
            if name.stops(on) {
                host.stops.hold(&link, name, true).await;
            }
            let _in_order = host.stops.switching.lock().await;
            if let Err(error) = tabrein_client::set_switch(&host.home, name, on).await {
                tracing::warn!(%error, "a switch could not be saved");
                // Whoever cancels the debugging bar has no popup open.
                _ = link.send(Announce { text: error.to_string() }).await;
            }
            host.changed();
        }
    }
}
