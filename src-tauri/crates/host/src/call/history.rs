//! Logs a call that has ended: without content in the activity log, and in words in the history.

use std::rc::Rc;
use std::time::Duration;

use tabrein_guard::{Location, web_url};
use tabrein_messages::t;
use tabrein_page::{Description, quote};
use tabrein_protocol::history::{HistoryEntry, Work};
use tabrein_protocol::worker::{Destination, Inspect, TabInfo};
use tabrein_protocol::{Access, Request, Target, ToolError};
use tabrein_store::micros_now;
use tokio::time::{sleep, timeout};

use crate::browser::link::Link;
use crate::call::work::picture_of;
use crate::gate::context::CallContext;
use crate::gate::trace::Trace;
use crate::read::trigger::in_words;
use crate::reply::lists::clipped;
use crate::state::agent::Agent;
use crate::state::history::LastWork;
use crate::state::host::Host;
use crate::tools::handler::handler_of;
use crate::tools::words::{Occasion, Words};

const MAX_SENTENCE_CHARS: usize = 600;
const MAX_TITLE_CHARS: usize = 150;
const MAX_ADDRESS_CHARS: usize = 200;
const INSPECT_LIMIT: Duration = Duration::from_secs(1);
/// A call that has taken this long has no time left for a picture.
const PICTURE_UNTIL: Duration = Duration::from_secs(37);
const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

/// For a call that the gate has refused, before it could learn what its site is.
pub async fn log_refusal(host: Rc<Host>, link: Rc<Link>, agent: Rc<Agent>, request: &Request, error: &ToolError) {
    let tab = request.tab.as_ref().and_then(|handle| host.tabs.by_handle(handle));
    match CallContext::for_user(host.clone(), link.clone(), agent.clone(), request.tool) {
        Ok(call) => {
            // This asks the browser, and leaves the page alone.
            let inspect = async { timeout(INSPECT_LIMIT, link.send(Inspect { tab: tab?.id.get() })).await.ok()?.ok() };
            if let Some(state) = inspect.await {
                call.log_site(&Location::of(&state.info.url));
                call.trace().saw_tab(&state.info);
            }
            log_call(&call, &link, request, Some(error)).await;
        }
        // With no settings there is no redactor, and so no words.
        Err(_) => _ = log_activity(&host, &agent, request, "", &error.code.to_string()),
    }
}

pub async fn log_call(call: &CallContext, link: &Rc<Link>, request: &Request, error: Option<&ToolError>) {
    let CallContext { host, agent, rules, .. } = call;
    let trace = std::mem::take(&mut *call.trace());
    let (first, last) = trace.tab.as_ref().map(|(first, last)| (first, last)).unzip();
    let readable = |info: &&TabInfo| call.sites().admit_tab(info).is_ok();
    let (first, last) = (first.filter(readable), last.filter(readable));
    let title = |info: &TabInfo| clipped(&rules.redactor.title(&info.title, &info.url), MAX_TITLE_CHARS);
    let site = |info: &TabInfo| Location::of(&info.url).site();

    let has_browsed = call.tool.access == Access::Browse && error.is_none();
    let address = match handler_of(request).targets().address.map(web_url) {
        _ if has_browsed => last.map(|info| info.url.clone()),
        Some(Ok(Destination::Url(url))) => Some(url.as_str().into()),
        _ => None,
    };
    let page = match (&address, has_browsed) {
        (_, true) => last.map(title),
        (Some(_), false) => None,
        (None, false) => first.map(title),
    };
    let page = page.unwrap_or_default();
    let words = Words {
        occasion: if error.is_some() { Occasion::Tried } else { Occasion::Done },
        names: trace.found.iter().map(name_in_row).collect(),
        destination: address.as_ref().map(|url| clipped(&rules.redactor.url(url), MAX_ADDRESS_CHARS)),
        title: &page,
        ..Words::new(&rules.redactor)
    };
    let sentence = sentence(request, &words);
    let of_address = address.as_ref().and_then(|url| Location::of(url).site());
    let logged_site =
        if call.is_for_user { of_address.or(trace.site.clone()) } else { trace.site.clone().or(of_address) };
    let (logged_site, outcome) =
        (logged_site.unwrap_or_default(), error.map_or_else(|| "ok".to_owned(), |error| error.code.to_string()));

    let micros = log_activity(host, agent, request, &logged_site, &outcome);
    let entry = HistoryEntry {
        micros,
        agent: agent.name.clone(),
        connection: format!("{}-{}", std::process::id(), agent.id),
        tool: call.tool.name.to_owned(),
        site: logged_site,
        outcome,
        page,
        sentence: sentence.clone(),
        notes: notes(call, &trace, error.is_some()),
    };
    host.history.add(entry.clone());
    let work = last.filter(|_| !call.is_for_user).and_then(|info| {
        let (title, site) = (title(info), site(info).unwrap_or_default());
        Some(Rc::new(LastWork {
            agent: Rc::downgrade(agent),
            tab: Rc::downgrade(&host.tabs.by_id(info.id)?),
            tool: call.tool,
            work: Work { agent: agent.name.clone(), micros, title, site, sentence, picture: None },
            picture: Default::default(),
        }))
    });
    work.iter().for_each(|work| host.history.set_work(work.clone()));
    if rules.settings.history.keep {
        // Before the reply, or the agent's next action would be in the picture.
        let picture = match work.filter(|_| call.has_acted() && call.began.elapsed() < PICTURE_UNTIL) {
            Some(work) => picture_of(host, link, &work).await,
            None => None,
        };
        if let Err(error) = host.kept_history.keep(&entry, picture.as_deref()) {
            tracing::warn!(%error, "the kept history misses a call");
        }
        // The app looked when the activity log changed, which was before the picture was there.
        host.changed();
    }
}

/// Deletes what has been kept for long enough, whether or not more is being kept.
pub async fn keep_pruning(host: Rc<Host>) {
    loop {
        if let Ok(Err(error)) = host.settings_file.load().map(|settings| host.kept_history.prune(settings.history.days))
        {
            tracing::warn!(%error, "old history could not be deleted");
        }
        sleep(PRUNE_INTERVAL).await;
    }
}

fn log_activity(host: &Host, agent: &Agent, request: &Request, site: &str, outcome: &str) -> u64 {
    host.activity.record(&agent.name, request.tool.name, site, outcome).unwrap_or_else(|error| {
        tracing::warn!(%error, "the activity log misses a call");
        micros_now()
    })
}

fn name_in_row((target, description): &(Target, Description)) -> (&Target, String) {
    let control = in_words(description);
    match description.row.as_str() {
        "" => (target, control),
        row => (target, t!("control-in-row", control = control, row = quote(row))),
    }
}

fn sentence(request: &Request, words: &Words<'_>) -> String {
    let action = handler_of(request).describe(words);
    let sentence = if words.occasion == Occasion::Tried { t!("history-tried", action = action) } else { action };
    let mut letters = sentence.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    clipped(&first.chain(letters).collect::<String>(), MAX_SENTENCE_CHARS)
}

fn notes(call: &CallContext, trace: &Trace, has_failed: bool) -> Vec<String> {
    let amount = trace.amount.iter().map(|amount| t!("note-amount", amount = amount));
    let secrets = call.secrets.iter().filter(|_| call.has_acted()).map(|it| t!("note-secret", name = &it.name));
    let partly = (has_failed && call.has_acted()).then(|| t!("note-partly-done"));
    amount.chain(secrets).chain(trace.notes.iter().cloned()).chain(partly).collect()
}
