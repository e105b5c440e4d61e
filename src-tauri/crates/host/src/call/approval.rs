//! Decides whether a call needs the user's approval, and obtains it.

use std::time::Duration;

use serde_json::json;
use tabrein_guard::Location;
use tabrein_guard::sites::{Standing, Visit, are_open};
use tabrein_protocol::tools::Step;
use tabrein_protocol::{Request, UserRequest};
use tabrein_settings::{Approvals, Timeouts};
use tabrein_store::{Grant, Need, Offer, Until};

use crate::browser::error::Outcome;
use crate::call::intent::{Intent, batch_intent, intent_of};
use crate::call::unsaved::{possible_loss, with_reason};
use crate::gate::question::{Question, ask_and_wait};
use crate::state::hash::hash_of;
use crate::tools::handler::{Scope, handler_of};

/// After this much of the wait, too little time is left to act in. The approval is kept for the next call.
fn late() -> Duration {
    Timeouts::get().approval * 38 / 45
}

/// Returns once the call may go ahead: at once, if the settings want no question. `approved` is the key of what the
/// user has said yes to in this call. A `planned` call is a step of a batch that has been admitted whole.
pub async fn obtain_approval(
    scope: &Scope<'_>,
    request: &Request,
    planned: bool,
    approved: &mut Option<String>,
) -> Outcome<()> {
    let call = scope.call;
    // The page may change while the user thinks, so what they approved is compared with what the call would do now.
    loop {
        let loss = possible_loss(scope, handler_of(request).policy().discards_page).await?;
        let question = question(scope, request, planned, loss.as_deref()).await?;
        let Some(question) = question.filter(|now| approved.as_ref() != Some(&now.key)) else {
            call.may_discard.set(loss.is_some());
            return Ok(());
        };
        let is_granted = || {
            loss.is_none()
                && !question.offer.always.is_empty()
                && question.offer.always.iter().all(|grant| call.sites().holds(grant))
        };
        let answer = ask_and_wait(call, &question, late(), is_granted).await;
        if loss.is_some() { answer.map_err(with_reason) } else { answer }?;
        *approved = Some(question.key);
    }
}

/// A call that may cause a `loss` is put to the user whatever the settings say.
async fn question(
    scope: &Scope<'_>,
    request: &Request,
    planned: bool,
    loss: Option<&str>,
) -> Outcome<Option<Question>> {
    let (call, handler) = (scope.call, handler_of(request));
    let (settings, tool, policy) = (&call.rules.settings, request.tool.name, handler.policy());
    // As they will run: a number may stand for a string, or a string for a list.
    let parse = |step: &Step| Request::parse(&step.tool, step.args.clone().into());
    let steps =
        handler.targets().steps.map(|steps| steps.iter().map(parse).collect::<Result<Vec<_>, _>>()).transpose()?;
    let names = [Some(tool), (!call.secrets.is_empty()).then_some("secret")];
    let protected: Vec<_> =
        names.into_iter().flatten().filter(|name| settings.protected.iter().any(|listed| listed == name)).collect();
    let supervised = match (settings.approvals, &steps) {
        (Approvals::Auto, _) | (Approvals::Manual, Some(_)) => false,
        (Approvals::Plan, Some(steps)) => steps.iter().any(|step| step.tool.access.writes()),
        (Approvals::Plan, None) if planned => false,
        _ => call.access.writes(),
    };
    let always_asks =
        loss.is_some() || settings.approvals != Approvals::Auto && (policy.always_asks || !call.secrets.is_empty());
    let by_action = supervised || always_asks || !protected.is_empty();
    if !by_action && (policy.needs_no_site || are_open(&settings.sites)) {
        return Ok(None);
    }

    let Intent { mut places, summary } = match &steps {
        Some(steps) => batch_intent(call, request, steps).await,
        None => intent_of(call, request, scope.tab.as_ref()).await?,
    };
    let summary = loss.map_or_else(|| summary.clone(), |loss| format!("{summary}. {loss}"));
    let mut grants = Vec::new();
    for (location, shared) in &places {
        let visit = Visit { location, shared: *shared, writes: call.writes_on_sites() };
        match call.sites().standing(visit) {
            _ if policy.needs_no_site => {}
            Standing::Ask => grants.push(call.sites().grant_for(visit)),
            standing => standing.admit(visit.writes)?,
        }
    }
    if places.is_empty() {
        places.push((Location::of(&"".into()), false));
    }
    let needs = protected
        .iter()
        .map(|name| Need::Tool(format!("{name}{}", policy.grant_suffix)))
        .chain(supervised.then_some(Need::Unattended));
    let for_action = needs.flat_map(|need| places.iter().map(move |place| call.sites().grant(&place.0, need.clone())));
    // A plan is not known to stay on the sites that it names, so no grant stands in for its approval.
    let is_plan = steps.is_some() && supervised;
    let for_action: Vec<_> = for_action.filter(|grant| !is_plan && !call.sites().holds(grant)).collect();
    let is_about_action = always_asks || is_plan || !for_action.is_empty();
    if !is_about_action && grants.is_empty() {
        return Ok(None);
    }
    let mut sites: Vec<_> = places.iter().filter_map(|place| place.0.site()).collect();
    sites.sort();
    sites.dedup();
    // Calls that only want the same site wait for one answer together.
    let key = match is_about_action {
        true => hash_of(&[&call.agent.name, tool, &request.args.to_string(), &sites.join(" "), &summary]),
        false => hash_of(&[&json!(grants).to_string()]),
    };
    let summary = match grants.first() {
        Some(grant) => format!("{} on this site, starting with this: {summary}", grant.describe()),
        None => summary,
    };
    let until = Some(if call.agent.one_shot { Until::Idle } else { Until::Disconnected });
    grants.dedup();
    let for_now = grants.iter().map(|grant| Grant { until, ..grant.clone() }).collect();
    grants.extend(for_action);
    grants.dedup();
    if always_asks {
        grants.retain(|grant| matches!(grant.need, Need::Read | Need::Write));
    }
    let (agent, site) = (call.agent.name.clone(), sites.join(", "));
    Ok(Some(Question {
        key,
        request: UserRequest {
            agent,
            site,
            tool: tool.to_owned(),
            summary,
            tab: scope.tab.as_ref().map(|context| context.tab_id()),
            ..UserRequest::default()
        },
        offer: Offer { always: grants, for_now },
    }))
}
