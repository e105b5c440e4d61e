//! Works out what a call needs the user's word for, and waits for it.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tabrein_guard::Location;
use tabrein_guard::gate::TabFacts;
use tabrein_guard::sites::{Standing, Visit, are_open};
use tabrein_protocol::worker::{Destination, TabInfo};
use tabrein_protocol::{Access, Call, Code, Request, Target, UserRequest, Verdict};
use tabrein_settings::{Approvals, Timeouts};
use tabrein_store::{Answer, Grant, Need};
use tokio::time::sleep_until;

use crate::fault::{Outcome, refuse, store_error};
use crate::job::{Caller, Job};
use crate::resolve::Use;
use crate::summary::{Words, summary, targets};
use crate::tools::{destination, hidden_input};

/// After this much of the wait, too little of the call's time is left to act in. The approval is kept for the next call.
fn late() -> Duration {
    Timeouts::get().approval * 38 / 45
}

/// Something to put to the user.
pub struct Question {
    /// The same call about the same things has the same key.
    pub key: String,
    pub request: UserRequest,
    /// What "always" grants.
    pub grants: Vec<Grant>,
}

pub fn key_of(parts: impl std::fmt::Debug) -> String {
    format!("{:x}", Sha256::digest(format!("{parts:?}")))
}

/// What a call is about to do, and where.
#[derive(Default)]
struct Intent {
    /// Each site that the call works on, and whether its tab is shared.
    places: Vec<(Location, bool)>,
    summary: String,
}

/// Returns once the call may go ahead: at once, if the settings want no question. `approved` is the key of what the user
/// has said yes to in this call.
pub async fn obtain(
    caller: &Caller,
    request: &Request,
    job: Option<&Job<'_>>,
    approved: &mut Option<String>,
) -> Outcome<()> {
    // The page may change while the user thinks, so what they approved is compared with what the call would do now.
    while let Some(question) = question(caller, request, job).await?.filter(|now| approved.as_ref() != Some(&now.key)) {
        let is_moot = || !question.grants.is_empty() && question.grants.iter().all(|grant| caller.holds(grant));
        let answer = ask(caller, &question, late(), is_moot).await?;
        if answer.is_some_and(|answer| answer.verdict == Verdict::Once) {
            let sites = question.grants.iter().filter(|grant| matches!(grant.need, Need::Read | Need::Write));
            caller.agent.grants.borrow_mut().extend(sites.cloned());
            caller.host.changed();
        }
        *approved = Some(question.key);
    }
    Ok(())
}

/// `None` if the question became moot. An answer that comes after `late` is left for the next call.
pub async fn ask(
    caller: &Caller,
    question: &Question,
    late: Duration,
    is_moot: impl Fn() -> bool,
) -> Outcome<Option<Answer>> {
    let consent = &caller.host.consent;
    let mut changes = caller.host.changes();
    consent.ask(&question.key, question.request.clone(), question.grants.clone()).map_err(store_error)?;
    caller.host.changed();
    loop {
        if let Err(error) = caller.check(Access::Read, TabFacts::default()) {
            // A client that gave up may call again and rejoin. After a pause, nothing should stay waiting.
            _ = (error.code == Code::Paused).then(|| consent.withdraw(&question.key));
            return Err(error.into());
        }
        match (caller.began.elapsed() < late)
            .then(|| consent.take_answer(&question.key))
            .transpose()
            .map_err(store_error)?
            .flatten()
        {
            Some(Answer { verdict: Verdict::Deny, .. }) => {
                return refuse(
                    Code::Denied,
                    "the user said no. Do not try another way; ask them what they want instead.",
                );
            }
            Some(answer) => return Ok(Some(answer)),
            None if caller.began.elapsed() < late && is_moot() => {
                consent.withdraw(&question.key).map_err(store_error)?;
                return Ok(None);
            }
            None => {}
        }
        tokio::select! {
            _ = changes.changed() => {}
            () = caller.interrupted() => {}
            () = sleep_until(caller.began + Timeouts::get().approval) => {
                return refuse(Code::ApprovalPending, "the user has been asked, and nothing has been done. Make the same call again to go on waiting.");
            }
        }
    }
}

async fn question(caller: &Caller, request: &Request, job: Option<&Job<'_>>) -> Outcome<Option<Question>> {
    let (settings, tool) = (&caller.rules.settings, request.tool.name);
    let names = [Some(tool), (!caller.secrets.is_empty()).then_some("secret")];
    let protected: Vec<_> =
        names.into_iter().flatten().filter(|name| settings.protected.iter().any(|listed| listed == name)).collect();
    let watched = match (settings.approvals, &request.call) {
        (Approvals::Auto, _) | (Approvals::Manual, Call::Batch(_)) => false,
        (Approvals::Plan, Call::Batch(batch)) => batch.calls.iter().any(|step| writes(&step.tool)),
        (Approvals::Plan, _) if caller.planned => false,
        _ => caller.access.writes(),
    };
    let always_asks = settings.approvals != Approvals::Auto && (tool == "handle_dialog" || !caller.secrets.is_empty());
    let by_action = watched || always_asks || !protected.is_empty();
    let needs_no_site =
        matches!(request.call, Call::ReleaseTab(_) | Call::AskUser(_) | Call::Batch(_) | Call::ListTabs(_));
    if !by_action && (needs_no_site || are_open(&settings.sites)) {
        return Ok(None);
    }

    let Intent { mut places, summary } = intent(caller, request, job).await?;
    let mut grants = Vec::new();
    for (location, shared) in &places {
        let visit = Visit { location, shared: *shared, writes: caller.writes_on_sites() };
        match caller.standing(visit) {
            _ if needs_no_site => {}
            Standing::Ask => grants.push(caller.grant_for(visit)),
            standing => standing.admit(visit.writes)?,
        }
    }
    if places.is_empty() {
        places.push((Location::of(&"".into()), false));
    }
    // Whoever has allowed the names for good has not allowed the values.
    let more = if matches!(&request.call, Call::ReadStorage(args) if args.values) { " with values" } else { "" };
    let needs =
        protected.iter().map(|name| Need::Tool(format!("{name}{more}"))).chain(watched.then_some(Need::Unattended));
    let for_action = needs.flat_map(|need| places.iter().map(move |place| caller.grant(&place.0, need.clone())));
    // A plan is not known to stay on the sites that it names, so no grant stands in for its approval.
    let is_plan = matches!(request.call, Call::Batch(_)) && watched;
    let for_action: Vec<_> = for_action.filter(|grant| !is_plan && !caller.holds(grant)).collect();
    let is_about_action = always_asks || is_plan || !for_action.is_empty();
    if !is_about_action && grants.is_empty() {
        return Ok(None);
    }
    let mut sites: Vec<_> = places.iter().filter_map(|place| place.0.site()).collect();
    sites.sort();
    sites.dedup();
    // Calls that only want the same site wait for one answer together.
    let key = match is_about_action {
        true => key_of((&caller.agent.name, tool, request.args.to_string(), &sites, &summary)),
        false => key_of(&grants),
    };
    let summary = match grants.first() {
        Some(grant) => format!("{} on this site, starting with this: {summary}", grant.describe()),
        None => summary,
    };
    grants.extend(for_action);
    grants.dedup();
    if always_asks {
        grants.retain(|grant| matches!(grant.need, Need::Read | Need::Write));
    }
    let (agent, site) = (caller.agent.name.clone(), sites.join(", "));
    Ok(Some(Question {
        key,
        request: UserRequest { agent, site, tool: tool.to_owned(), summary, ..UserRequest::default() },
        grants,
    }))
}

fn writes(tool: &str) -> bool {
    tabrein_protocol::CATALOGUE.iter().any(|known| known.name == tool && known.access.writes())
}

async fn intent(caller: &Caller, request: &Request, job: Option<&Job<'_>>) -> Outcome<Intent> {
    let Call::Batch(batch) = &request.call else {
        return intent_of(caller, request.tool.name, &request.args, job).await;
    };
    let mut plan = Intent::default();
    for (number, step) in (1..).zip(&batch.calls) {
        // As they will run: a number may stand for a string, or a string for a list.
        let args = Request::parse(&step.tool, step.args.clone().into())?.args;
        let job = args["tab"].as_str().and_then(|tab| caller.job(tab, Access::Read).ok());
        // A later step may name what is not there yet. It is then put in the agent's own words.
        let intent = match intent_of(caller, &step.tool, &args, job.as_ref()).await {
            Ok(intent) => intent,
            Err(_) => Intent { places: Vec::new(), summary: put(caller, &step.tool, &args, &HashMap::new(), false) },
        };
        plan.places.extend(intent.places);
        plan.summary += &format!("{}{number}. {}", if number > 1 { "\n" } else { "" }, intent.summary);
    }
    Ok(plan)
}

async fn intent_of(caller: &Caller, tool: &str, args: &Value, job: Option<&Job<'_>>) -> Outcome<Intent> {
    let (mut places, mut names) = (Vec::new(), HashMap::new());
    let (info, frames) = match job {
        Some(job) => job.inspect().await.map(|state| (Some(state.info), state.frames))?,
        None => (None, Vec::new()),
    };
    let here = info.as_ref().map(|info| (Location::of(&info.url), info.shared));
    if let ("open_tab" | "navigate" | "download_file" | "bookmarks", Some(url)) = (tool, args["url"].as_str())
        && let Destination::Url(address) = destination(url, job, tool == "navigate").await?
    {
        let (address, shown) = (address.as_str().into(), caller.rules.redactor.with_full_urls());
        let there = Location::of(&address);
        let shared = tool != "open_tab" && here.as_ref().is_some_and(|here| here.1 && here.0.same_origin(&there));
        caller.site.replace(there.site());
        names.insert(url, shown.url(&address).chars().take(300).collect());
        places.push((there, shared));
    }
    let readable = job.zip(info.as_ref()).filter(|(job, info)| job.admit_tab(info).is_ok());
    let mut all_found = !targets(args).is_empty() && readable.is_some() && writes(tool);
    if let Some((job, TabInfo { shared, .. })) = readable.filter(|_| all_found) {
        let seen = job.read().await?;
        for text in targets(args) {
            let purpose =
                if matches!(tool, "type_text" | "fill_form") && args["submit"] != text { Use::Fill } else { Use::Act };
            // Looking up a point may scroll the page, and that must wait for the answer.
            let found = match text.parse() {
                Ok(Target::At(_)) | Err(_) => None,
                Ok(target) => match job.locate(&seen, &target, purpose).await {
                    Err(_) if tool == "upload_file" => hidden_input(job, &seen, &target).await,
                    found => found.ok(),
                },
            };
            all_found &= found.is_some();
            let Some(found) = found else { continue };
            places.push((seen.site(found.element.frame), *shared));
            names.insert(text, format!("the {}", found.name(&seen).bare().trim_matches(['[', ']', ' '])));
        }
    }
    let is_leaving =
        job.is_some_and(|job| job.may_leave()) && (tool == "close_tab" || tool == "navigate" && !places.is_empty());
    if !all_found && tool != "open_tab" && !(is_leaving && readable.is_none()) {
        places.extend(here);
    }
    for handle in args["tabs"].as_array().into_iter().flatten().skip(1).filter_map(Value::as_str) {
        let info = caller.job(handle, Access::Read)?.inspect().await?.info;
        places.push((Location::of(&info.url), info.shared));
    }
    if args["mode"] == "frames" && readable.is_some() {
        let is_unasked =
            |location: &Location| caller.standing(Visit { location, shared: true, writes: false }) == Standing::Ask;
        places.extend(
            frames.iter().map(|frame| Location::of(&frame.url)).filter(is_unasked).map(|location| (location, true)),
        );
    }
    let shows_text = !places.iter().any(|place| place.0.is_on(&caller.rules.settings.sites.passwords));
    Ok(Intent { summary: put(caller, tool, args, &names, shows_text), places })
}

fn put(caller: &Caller, tool: &str, args: &Value, names: &HashMap<&str, String>, shows_text: bool) -> String {
    let redacted = |text: &str| caller.rules.redactor.text(&text.into());
    let name = |text: &str| {
        let own_words =
            || tabrein_page::quote(&redacted(text.trim_start_matches("text=")).chars().take(200).collect::<String>());
        names.get(text).cloned().unwrap_or_else(own_words)
    };
    summary(tool, args, &Words { name: &name, text: &|text| shows_text.then(|| redacted(text)), redacted: &redacted })
}
