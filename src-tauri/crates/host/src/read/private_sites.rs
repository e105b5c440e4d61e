//! Judges whether the pages that an agent has read are private, before it gets to see them.

use std::rc::Rc;

use futures_util::future::join_all;
use tabrein_guard::cross_site::{PageSigns, may_be_signed_in};
use tabrein_guard::{LOOPBACK, Location};
use tabrein_protocol::cross_site::{Credentials, FindCredentials, FindStorageNames};
use tabrein_protocol::worker::TabState;

use crate::gate::context::CallContext;
use crate::gate::cross_site::UNKNOWN_SITE;
use crate::gate::tab::TabContext;
use crate::state::exposure::SeenPage;

/// A page stays on the list until it is judged, so that no other call of the agent's can answer before that.
pub async fn judge_seen_pages(call: &CallContext) {
    let unjudged = || std::cell::RefMut::map(call.host.exposures.of(&call.agent.name), |own| &mut own.unjudged);
    let pages = unjudged().clone();
    if pages.is_empty() {
        return;
    }
    let guard = call.cross_site();
    let judge = async |page: &Rc<SeenPage>| {
        let domain = page.location.domain().unwrap_or_else(|| UNKNOWN_SITE.to_owned());
        if !guard.has_seen(&domain) && is_private(call, page, &domain).await {
            guard.note_seen(&domain);
        }
        unjudged().retain(|other| !Rc::ptr_eq(other, page));
    };
    join_all(pages.iter().map(judge)).await;
}

async fn is_private(call: &CallContext, page: &SeenPage, domain: &str) -> bool {
    if page.is_users || page.location.is_intranet() {
        return true;
    }
    let names = FindStorageNames { tab: page.tab, document: page.document.clone() };
    let (credentials, storage) = tokio::join!(credentials_for(call, &page.location), call.follow_up(names));
    let signs = page.snapshot.as_deref().map(PageSigns::of).unwrap_or_default();
    credentials.is_none_or(|credentials| {
        let mut visits = call.host.exposures.first_visits();
        may_be_signed_in(&credentials, &storage.unwrap_or_default(), signs, visits.get_mut(domain))
    })
}

/// Nothing if that cannot be told.
pub async fn credentials_for(call: &CallContext, location: &Location) -> Option<Credentials> {
    call.follow_up(credentials_command(location)?).await.ok()?
}

pub fn credentials_command(location: &Location) -> Option<FindCredentials> {
    let domain = location.domain()?;
    Some(FindCredentials { domain: if domain == LOOPBACK { location.host()? } else { domain } })
}

/// For a tool that tells of all the frames of a tab without reading them.
pub fn note_all_frames_seen(context: &TabContext<'_>, state: &TabState) {
    for frame in &state.frames {
        if context.call.sites().may_show(std::slice::from_ref(&frame.url), &state.info) {
            context.note_seen(&frame.url, &frame.document, frame.id == 0, None);
        }
    }
}
