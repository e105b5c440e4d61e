//! What a call is about to do, and on which sites.

use tabrein_guard::Location;
use tabrein_guard::sites::{Standing, Visit};
use tabrein_protocol::worker::{Destination, TabInfo};
use tabrein_protocol::{Access, Request, Target};

use crate::browser::error::Outcome;
use crate::gate::context::CallContext;
use crate::gate::tab::TabContext;
use crate::read::address::destination;
use crate::read::tab::read_tab;
use crate::read::target::{Use, locate};
use crate::tools::handler::{TabUse, handler_of};
use crate::tools::words::Words;

const MAX_ADDRESS_CHARS: usize = 300;

pub struct Intent {
    /// Each site that the call works on, and whether its tab is shared.
    pub places: Vec<(Location, bool)>,
    pub summary: String,
}

/// The intent of a batch is that of its `steps`.
pub async fn batch_intent(call: &CallContext, batch: &Request, steps: &[Request]) -> Intent {
    let (mut places, mut words) = (Vec::new(), Words::new(&call.rules.redactor));
    for step in steps {
        let context = step.tab.as_ref().and_then(|tab| TabContext::by_handle(call, tab, Access::Read).ok());
        // A later step may name what is not there yet. It is then put in the agent's own words.
        let as_given =
            |_| Intent { places: Vec::new(), summary: handler_of(step).describe(&Words::new(words.redactor)) };
        let intent = intent_of(call, step, context.as_ref()).await.unwrap_or_else(as_given);
        places.extend(intent.places);
        words.step_descriptions.push(intent.summary);
    }
    Intent { places, summary: handler_of(batch).describe(&words) }
}

pub async fn intent_of(call: &CallContext, request: &Request, context: Option<&TabContext<'_>>) -> Outcome<Intent> {
    let handler = handler_of(request);
    let targets = handler.targets();
    let (mut places, mut words) = (Vec::new(), Words::new(&call.rules.redactor));
    let (info, frames) = match context {
        Some(context) => context.inspect().await.map(|state| (Some(state.info), state.frames))?,
        None => (None, Vec::new()),
    };
    let here =
        info.as_ref().filter(|_| targets.tab != TabUse::LinkSource).map(|info| (Location::of(&info.url), info.shared));
    if let Some(url) = targets.address
        && let Destination::Url(address) = destination(url, context, targets.tab == TabUse::Leave).await?
    {
        let address = address.as_str().into();
        let there = Location::of(&address);
        let shared = here.as_ref().is_some_and(|here| here.1 && here.0.same_origin(&there));
        call.log_site(&there);
        words.destination =
            Some(words.redactor.with_full_urls().url(&address).chars().take(MAX_ADDRESS_CHARS).collect());
        places.push((there, shared));
    }
    let readable = context.zip(info.as_ref()).filter(|(_, info)| call.sites().admit_tab(info).is_ok());
    let mut all_found = !targets.elements.is_empty() && readable.is_some() && request.tool.access.writes();
    if let Some((context, TabInfo { shared, .. })) = readable.filter(|_| all_found) {
        let snapshot = read_tab(context).await?;
        for &(target, purpose) in &targets.elements {
            let found = match target {
                // Looking up a point may scroll the page, and that must wait for the answer.
                Target::At(_) => None,
                // A refusal would count as shown to the agent, who never gets this one.
                Target::Ref(_) => locate(context, &snapshot, target, Use::Read).await.ok(),
                target => locate(context, &snapshot, target, purpose).await.ok(),
            };
            all_found &= found.is_some();
            let Some(found) = found else { continue };
            places.push((snapshot.site(found.element.frame), *shared));
            words.names.push((target, format!("the {}", found.name(&snapshot).bare().trim_matches(['[', ']', ' ']))));
        }
    }
    // An agent that a redirect has led to a site that it may not see can still take its tab away from there. A step
    // through the history does not count, as nobody knows where it leads.
    let is_leaving = targets.tab == TabUse::Leave
        && (targets.address.is_none() || !places.is_empty())
        && context.is_some_and(|context| context.is_own_tab() || context.tab.is_held_by(&call.agent));
    if !(all_found || is_leaving && readable.is_none()) {
        places.extend(here);
    }
    for handle in targets.other_tabs {
        let info = TabContext::by_handle(call, handle, Access::Read)?.inspect().await?.info;
        places.push((Location::of(&info.url), info.shared));
    }
    if targets.all_frames && readable.is_some() {
        let is_unasked = |location: &Location| {
            call.sites().standing(Visit { location, shared: true, writes: false }) == Standing::Ask
        };
        let locations = frames.iter().map(|frame| Location::of(&frame.url));
        places.extend(locations.filter(is_unasked).map(|location| (location, true)));
    }
    words.shows_text = !places.iter().any(|place| place.0.is_on(&call.rules.settings.sites.passwords));
    Ok(Intent { summary: handler.describe(&words), places })
}
