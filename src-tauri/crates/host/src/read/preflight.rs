//! The check before a read: what the tab shows, whether that may be read, and whether it can answer.

use std::rc::Rc;

use serde_json::json;
use tabrein_guard::Location;
use tabrein_guard::cross_site::Cause;
use tabrein_guard::sites::Visit;
use tabrein_protocol::Code;
use tabrein_protocol::packed::Walked;
use tabrein_protocol::worker::{
    Destination, Failure, Go, InspectAndWalk, InspectedAndWalked, Settle, TabInfo, TabState, Wake,
};

use crate::browser::error::{Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::snapshot::{ReadOptions, top_frame, walk_command};
use crate::state::cache::{CachedRead, RawTree};

/// What a read starts from.
pub struct Preflight {
    pub state: TabState,
    /// True only if [`TabContext::wake`] has nothing left to do.
    pub is_awake: bool,
    /// This agent's last read of the tab.
    pub cache: Option<Rc<CachedRead>>,
    /// What has changed in the top frame since `cache`, if that has been asked already.
    pub walked: Option<Walked>,
}

/// The tab's state and its top document, which the site rules allow.
pub async fn top_document(context: &TabContext<'_>) -> Outcome<(TabState, String)> {
    let state = readable_state(context).await?;
    let top = top_frame(&state).ok_or(Failure::Restricted)?;
    context.call.sites().admit_tab(&TabInfo { url: top.url.clone(), ..state.info.clone() })?;
    let document = top.document.clone();
    context.note_seen(&top.url, &document, true, None);
    Ok((state, document))
}

/// The tab's state, once it shows a web page that can answer. One that the browser has put to sleep is woken.
pub async fn readable_state(context: &TabContext<'_>) -> Outcome<TabState> {
    make_readable(context, context.inspect().await?).await
}

/// As [`readable_state`]. A document that this agent has read before, and still may, is walked in the same exchange.
pub async fn preflight(context: &TabContext<'_>, options: ReadOptions<'_>, wake: Wake) -> Outcome<Preflight> {
    let cache = context.call.agent.shown.last_view(&context.tab.handle).cache;
    // A document keeps its site. Whether its tab is still shared is not known yet, so that does not count.
    let is_allowed = |tree: &&RawTree| {
        let location = Location::of(&tree.url);
        location.is_web()
            && context.call.sites().admit(Visit { location: &location, shared: false, writes: false }).is_ok()
    };
    let tree = cache.as_ref().map(|cache| &cache.tree).filter(is_allowed);
    let document = tree.map(|tree| tree.document.to_string());
    let walk = json!(tree.map(|tree| walk_command(context, options, &tree.document, Some(tree))));
    let wake = if context.may_wake() { wake } else { Wake::Never };
    let url = tree.map(|tree| tree.url.clone());
    let answer = context.send(InspectAndWalk { tab: context.tab_id(), document, walk, wake }).await;
    answer
        .as_ref()
        .ok()
        .map(|answer| &answer.state.info.url)
        .or(url.as_ref())
        .inspect(|url| context.log_first_site(url));
    let InspectedAndWalked { state, walked, awake } = answer?;
    context.call.trace().saw_tab(&state.info);
    Ok(Preflight { state: make_readable(context, state).await?, is_awake: awake && context.may_wake(), cache, walked })
}

async fn make_readable(context: &TabContext<'_>, mut state: TabState) -> Outcome<TabState> {
    context.call.sites().admit_tab(&state.info)?;
    if let Some(dialog) = state.dialog {
        return Err(context.blocked_by(dialog));
    }
    let location = Location::of(&state.info.url);
    if !location.is_web() && !location.is_inherited() {
        return Err(Failure::Restricted.into());
    }
    let had_a_page = top_frame(&state).is_some_and(|top| Location::of(&top.url).is_web());
    if state.info.unloaded && !state.info.discarded && had_a_page {
        return Err(Failure::Crashed.into());
    }
    if state.info.discarded || state.info.unloaded {
        context.driver().cause = Cause::History;
        context.begin(Vec::new()).await?;
        context.send(Go { tab: context.tab_id(), to: Destination::Reload }).await?;
        context.send(Settle { tab: context.tab_id() }).await?;
        context.wake().await?;
        state = context.inspect().await?;
        context.call.sites().admit_tab(&state.info)?;
    } else if state.info.frozen && !context.wake().await? {
        return refuse(
            Code::PageUnresponsive,
            "the browser has frozen this tab, and only its debugger can wake it. Navigate to \"reload\", or ask \
             the user to look at the tab.",
        );
    }
    Ok(state)
}
