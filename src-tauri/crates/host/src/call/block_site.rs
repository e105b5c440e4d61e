//! "Block this site" in the extension's popup and panel.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::slice;

use tabrein_guard::Location;
use tabrein_protocol::worker::{Detach, ShowSite, SiteBlock, TabId};
use tabrein_settings::{Settings, SiteGlob};

use crate::browser::link::Link;
use crate::state::host::Host;

/// Makes the user's change, if there is one, and tells the extension how the site stands then.
pub async fn answer_site(host: &Host, link: &Link, tab: TabId, origin: String, block: Option<bool>) {
    let problem = match block {
        Some(on) => set_blocked(host, &origin, on).await.err(),
        None => None,
    };
    if block == Some(true) && problem.is_none() {
        host.tabs.end_use(tab);
        host.changed();
        _ = link.send(Detach { tab }).await;
    }
    let block = host.settings_file.load().ok().and_then(|settings| block_of(&settings.sites.blocked, &origin));
    _ = link.send(ShowSite { origin, block, problem }).await;
}

pub fn blocked_hash(settings: &Settings) -> u32 {
    let entries: Vec<_> = settings.sites.blocked.iter().map(SiteGlob::to_string).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one(entries) as u32
}

/// Adds or removes the site's own entry. A wider one that the user wrote is never touched.
async fn set_blocked(host: &Host, origin: &str, on: bool) -> Result<(), String> {
    let own = SiteGlob::blocked(origin)?.to_string();
    let settings = host.settings_file.load().map_err(|error| error.to_string())?;
    let mut entries: Vec<_> = settings.sites.blocked.iter().map(SiteGlob::to_string).collect();
    if !on {
        entries.retain(|entry| *entry != own);
    } else if !entries.contains(&own) {
        entries.push(own);
    }
    tabrein_client::change_setting(&host.home, "sites.blocked", entries.into()).await.map_err(|error| error.to_string())
}

/// The site's own entry before any other, since only that one can be undone in the browser.
fn block_of(blocked: &[SiteGlob], origin: &str) -> Option<SiteBlock> {
    let (location, own) = (Location::of(&origin.into()), SiteGlob::blocked(origin).ok().map(|own| own.to_string()));
    let covering = blocked.iter().filter(|entry| location.is_on(slice::from_ref(entry))).map(SiteGlob::to_string);
    let blocks = covering.map(|entry| SiteBlock { is_exact: own.as_ref() == Some(&entry), entry });
    blocks.min_by_key(|block| !block.is_exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(entries: &[&str], origin: &str) -> Option<(String, bool)> {
        let blocked: Vec<_> = entries.iter().map(|entry| SiteGlob::blocked(entry).unwrap()).collect();
        block_of(&blocked, origin).map(|block| (block.entry, block.is_exact))
    }

    #[test]
    fn only_the_entry_that_the_button_adds_is_exact() {
        assert_eq!(block(&["bank.com"], "https://www.bank.com"), Some(("bank.com".into(), true)));
        assert_eq!(block(&["bank.com"], "https://pay.bank.com"), Some(("bank.com".into(), false)));
        assert_eq!(block(&["bank.com", "pay.bank.com"], "https://pay.bank.com"), Some(("pay.bank.com".into(), true)));
        assert_eq!(block(&["[::1]:3000"], "http://[::1]:3000"), Some(("[::1]:3000".into(), true)));
        assert_eq!(block(&["localhost:3000"], "http://localhost:4000"), None);
    }
}
