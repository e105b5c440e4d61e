//! The guards' last word, just before an input is sent: only then is it known what would fire, with which values, and
//! in which frame.

use std::rc::Rc;
use std::time::Instant;

use tabrein_guard::Location;
use tabrein_guard::cross_site::Cause;
use tabrein_guard::irreversible::Judgement;
use tabrein_guard::sites::Standing;
use tabrein_messages::Message;
use tabrein_page::{Element, Page};
use tabrein_protocol::trigger::Activation;
use tabrein_protocol::{Irreversible, Quote};

use crate::act::action::Action;
use crate::browser::error::Outcome;
use crate::gate::question::{Question, guarded_kinds, obtain};
use crate::gate::tab::TabContext;
use crate::read::screenshot::thumbnail::thumbnail;
use crate::read::trigger::{in_record, in_words, judge_input, page_quotes};
use crate::state::begun::Begun;
use crate::state::hash::hash_of;

/// Whether any input in this frame could need asking about.
pub fn is_guarded(action: &Action<'_>, frame: usize) -> bool {
    let (call, guards) = (action.context.call, &action.context.settings().guards);
    !guards.ask_before.is_empty() && !action.snapshot().site(frame).is_on(&guards.exempt_sites)
        || call.cross_site().has_seen_any()
        || frame != 0 && call.sites().has_rules()
}

/// Asks the user if the guards want it. True if it has, and then the page may have changed, and this is called again.
/// `what` says what the agent would do, and is given the control as its `target`.
pub async fn ask_before_input(
    action: &mut Action<'_>,
    element: Element,
    by: Activation,
    what: impl FnOnce() -> Message,
) -> Outcome<bool> {
    if !is_guarded(action, element.frame) {
        return Ok(false);
    }
    action.admit_frame(element.frame)?;
    let (context, snapshot) = (action.context, action.snapshot().clone());
    let call = context.call;
    let Some(judgement) = judge_input(context, &snapshot, element, by).await? else {
        note_harmless_input(context, is_field(&snapshot.page, element));
        return Ok(false);
    };
    let (site, fired) = (snapshot.site(element.frame), Element { node: judgement.node, ..element });
    let mut question = Question::new(call);
    let destination = own_destination(context, &judgement, &site, element.frame)?;
    destination.inspect(|location| question.add_destination(call, location));

    let kinds = guarded_kinds(call, &site, &judgement.kinds);
    let control = control_key(snapshot.document(element.frame), &judgement);
    let begun = call.agent.shown.last_view(&context.tab.handle).begun;
    let confirms = begun
        .is_some_and(|begun| begun.is_confirmed_by(site.site().as_deref(), &judgement, Some((&snapshot.page, fired))));
    question.key = hash_of(&[&call.agent.name, &control, &without_clocks(&judgement.quotes), &format!("{kinds:?}")]);
    let is_approved = [&question.key, &control].iter().any(|key| call.approved.borrow().contains(key));
    if !confirms && !is_approved {
        question.add_irreversible(call, &site, &kinds);
    }
    if question.has_reason() {
        question.request.summary = what().with("target", in_record(&judgement.control, &judgement)).text();
        question.request.page = judgement.quotes;
        let sites = [Some(&site), destination_of(&question, &judgement.form_action, &judgement.link)];
        question.request.site = site_list(sites.into_iter().flatten());
        ask(action, question, fired).await?;
        return Ok(true);
    }
    if confirms {
        // The press may miss, and be tried again.
        call.approved.borrow_mut().push(control.clone());
    }
    if !kinds.is_empty() {
        action.spends = vec![question.key, control];
    }
    if kinds.is_empty() || confirms {
        note_harmless_input(context, !confirms && is_field(&snapshot.page, fired));
    } else {
        note_begun(context, &site, kinds, &judgement, snapshot.page.clone());
    }
    let (link, mut driver) = (judgement.link.and_then(|link| link.domain()), context.driver());
    driver.linked.extend(link.clone().filter(|domain| Some(domain) != snapshot.site(0).domain().as_ref()));
    let form = judgement.form_action.and_then(|action| action.domain());
    driver.cause = form.map(Cause::Form).or(link.map(Cause::Link)).unwrap_or_default();
    Ok(false)
}

/// Where the control would take something that the agent has made.
fn own_destination<'a>(
    context: &TabContext<'_>,
    judgement: &'a Judgement,
    site: &Location,
    frame: usize,
) -> Outcome<Option<&'a Location>> {
    let guard = context.call.cross_site();
    // What a sandboxed frame opens cannot be held once it is clicked.
    if frame != 0
        && judgement.link.iter().chain(&judgement.form_action).any(|to| context.call.sites().is_blocked(&to.raw()))
    {
        Standing::Blocked.admit(false)?;
    }
    let form = judgement.form_action.as_ref().filter(|to| guard.has_written_on(site) || guard.is_named(to));
    Ok(form.or(judgement.link.as_ref().filter(|to| guard.is_named(to))).filter(|to| to.is_web()))
}

fn destination_of<'a>(
    question: &Question,
    form: &'a Option<Location>,
    link: &'a Option<Location>,
) -> Option<&'a Location> {
    form.as_ref().or(link.as_ref()).filter(|_| !question.offer.for_now.is_empty())
}

/// Asks, if the guard between sites wants it, before text or keys go into a frame that the call's own approval did not
/// name. `what` says what the agent would do. True if it has asked.
pub async fn ask_before_content(
    action: &mut Action<'_>,
    element: Element,
    what: impl FnOnce() -> Message,
) -> Outcome<bool> {
    let (call, site) = (action.context.call, action.snapshot().site(element.frame));
    let mut question = Question::new(call);
    question.add_destination(call, &site);
    if !question.has_reason() {
        call.cross_site().note_written_on(&site);
        return Ok(false);
    }
    action.admit_frame(element.frame)?;
    question.request.summary = what().with("target", in_words(&action.snapshot().page.describe(element))).text();
    question.request.site = site_list([&site]);
    question.key = hash_of(&[&call.agent.name, &question.request.site, &question.request.summary]);
    ask(action, question, element).await?;
    Ok(true)
}

async fn ask(action: &mut Action<'_>, mut question: Question, element: Element) -> Outcome<()> {
    // The user may want to look at the page, which an action that is under way keeps from printing or copying.
    action.settle_if_watching().await?;
    let (context, snapshot) = (action.context, action.snapshot());
    question.request.page.splice(..0, page_quotes(context, &snapshot.state.info));
    question.request.tab = Some(context.tab_id());
    question.request.picture = match context.call.host.requests.picture_of(&question.key) {
        None => thumbnail(context, snapshot, element).await,
        known => known,
    };
    tokio::select! {
        answer = obtain(context.call, &question, true) => answer?,
        () = context.until_stopped() => drop(context.call.host.consent.withdraw(&question.key)),
    }
    Ok(context.check()?)
}

/// Stands for a control with its record and its amounts.
pub fn control_key(document: &str, judgement: &Judgement) -> String {
    let record = judgement.record.iter().map(|text| Quote { label: String::new(), text: text.clone() });
    let record = without_clocks(&record.collect::<Vec<_>>());
    hash_of(&[document, &judgement.control, &record, &judgement.amounts.join(" "), &format!("{:?}", judgement.kinds)])
}

/// A countdown must not make each call a new request.
pub fn without_clocks(quotes: &[Quote]) -> String {
    let is_clock = |word: &&str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        word.contains(':') && word.split(':').all(|part| matches!(part.len(), 1 | 2) && part.parse::<u8>().is_ok())
    };
    let words = quotes.iter().flat_map(|quote| [&quote.label, &quote.text]).flat_map(|text| text.split_whitespace());
    words.filter(|word| !is_clock(word)).collect::<Vec<_>>().join(" ")
}

pub fn site_list<'a>(locations: impl IntoIterator<Item = &'a Location>) -> String {
    let mut sites: Vec<_> = locations.into_iter().filter_map(Location::site).collect();
    sites.sort();
    sites.dedup();
    sites.join(", ")
}

fn note_begun(
    context: &TabContext<'_>,
    site: &Location,
    kinds: Vec<Irreversible>,
    judgement: &Judgement,
    page: Rc<Page>,
) {
    let (control, amounts) = (judgement.control.clone(), judgement.amounts.clone());
    let begun = Begun { site: site.site(), kinds, control, amounts, page: Some(page), at: Instant::now() };
    context.call.agent.shown.update_view(&context.tab.handle, |view| view.begun = Some(Rc::new(begun)));
}

/// Whatever comes between an action and its confirmation could make that another action's.
pub fn note_harmless_input(context: &TabContext<'_>, is_in_field: bool) {
    let ends = |begun: &mut Rc<Begun>| !is_in_field || !begun.outlasts_typing();
    context.call.agent.shown.update_view(&context.tab.handle, |view| _ = view.begun.take_if(ends));
}

fn is_field(page: &Page, element: Element) -> bool {
    let control = page.subject(element).and_then(|subject| page.control(subject));
    control.is_some_and(|control| matches!(control.role.as_str(), "textbox" | "password" | "checkbox"))
}
