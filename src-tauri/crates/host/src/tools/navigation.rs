//! The tools that load a page: `open_tab` and `navigate`.

use async_trait::async_trait;
use tabrein_guard::Location;
use tabrein_guard::cross_site::Cause;
use tabrein_messages::message;
use tabrein_protocol::settle::EventKind;
use tabrein_protocol::tools::{Navigate, OpenTab};
use tabrein_protocol::worker::{Create, Destination, EndIfHung, Failure, Go, Remove, Settle, TabInfo};
use tabrein_protocol::{Code, Reply};
use tabrein_settings::Timeouts;

use crate::act::held_load::ask_about_load;
use crate::browser::error::{Fault, Outcome, dialog_line, refuse};
use crate::gate::context::CallContext;
use crate::gate::tab::TabContext;
use crate::read::address::destination;
use crate::read::tab::read_after_action;
use crate::reply::events::{ABORTED, event_notes, has_event};
use crate::reply::page::{TabLine, arrival_reply, tab_line};
use crate::state::drivers::{HeldLoad, Way};
use crate::tools::handler::{Discards, Handler, Policy, Requests, Scope, TabUse, Targets};
use crate::tools::tabs::group_title;
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for OpenTab {
    fn targets(&self) -> Targets<'_> {
        Targets { tab: TabUse::LinkSource, ..Targets::address(&self.url) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-open", address = words.address(&self.url)))
    }

    fn policy(&self) -> Policy {
        Policy { requests_address: Requests::Page, is_repeatable: true, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let to = destination(&self.url, scope.tab.as_ref(), false).await?;
        open_tab(scope.call, to, self.group.as_deref(), self.focus).await
    }
}

async fn open_tab(call: &CallContext, to: Destination, group: Option<&str>, focus: bool) -> Outcome<Reply> {
    admit_destination(call, &to, None)?;
    let info = call.send(Create { group: group_title(call, group), focus }).await?;
    let Some(tab) = call.adopt(&[info.id]).await?.pop() else { return Err(Failure::NoTab.into()) };
    call.host.tabs.note_opener(&tab, &call.agent);
    let context = TabContext::new(call, tab, call.access);
    let _running = context.begin_write();
    let outcome = go(&context, to).await;
    if !matches!(outcome, Ok(Arrival::Page(_))) {
        // The agent never learns this tab's handle, so it must not stay behind.
        _ = call.follow_up(Remove { tab: context.tab_id(), ungroup: true }).await;
    }
    Ok(match outcome? {
        Arrival::Page(reply) => reply,
        Arrival::File(notes) => Reply::text(format!("the address is a file, so no tab was opened\n{notes}")),
    })
}

#[async_trait(?Send)]
impl Handler for Navigate {
    fn targets(&self) -> Targets<'_> {
        Targets { tab: TabUse::Leave, ..Targets::address(&self.url) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-navigate", address = words.address(&self.url)))
    }

    fn policy(&self) -> Policy {
        Policy {
            discards_page: Discards::Always,
            requests_address: Requests::Page,
            is_repeatable: true,
            ..Policy::default()
        }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let to = destination(&self.url, Some(context), true).await?;
        let held = context.driver().held.clone();
        match held.filter(|held| matches!(to, Destination::Forward) && held.way != Way::ByPage) {
            Some(held) => resume_load(context, held).await,
            None => navigate(context, to).await,
        }
    }
}

/// Asks the user about a load that was held, and goes there.
pub async fn resume_load(context: &TabContext<'_>, held: HeldLoad) -> Outcome<Reply> {
    ask_about_load(context, &held).await?;
    match held.way {
        Way::SameTab => navigate(context, held.location.destination()?).await,
        Way::NewTab => open_tab(context.call, held.location.destination()?, None, false).await,
        Way::ByPage => Ok(Reply::text(
            "note: a form or a frame was kept from loading another site. The user has allowed that now, so repeat the step",
        )),
    }
}

async fn navigate(context: &TabContext<'_>, to: Destination) -> Outcome<Reply> {
    admit_destination(context.call, &to, Some(&context.inspect().await?.info))?;
    let old = context.tab_id();
    let new = context.send(EndIfHung { tab: old }).await?;
    if new != old {
        context.call.renumber_tab(old, new).await?;
    }
    context.overrule_if_approved().await?;
    match go(context, to).await? {
        Arrival::Page(reply) => Ok(reply),
        Arrival::File(notes) => {
            tab_reply(context, &format!("note: the address is a file, so the page stays as it was\n{notes}")).await
        }
    }
}

enum Arrival {
    Page(Reply),
    /// The notes on its download.
    File(String),
}

/// Where the history leads is known only on arrival, and is judged then.
fn admit_destination(call: &CallContext, to: &Destination, from: Option<&TabInfo>) -> Outcome<()> {
    let Destination::Url(address) = to else { return Ok(()) };
    let location = Location::of(&address.as_str().into());
    let shared = from.is_some_and(|from| from.shared && Location::of(&from.url).same_origin(&location));
    Ok(call.sites().admit_work(&location, shared)?)
}

/// Follows a redirect that was held, once the user has allowed it.
async fn go(context: &TabContext<'_>, mut to: Destination) -> Outcome<Arrival> {
    loop {
        note_cause(context, &to);
        match load(context, to).await? {
            Ok(arrival) => return Ok(arrival),
            Err(held) => {
                ask_about_load(context, &held).await?;
                to = held.location.destination()?;
                admit_destination(context.call, &to, None)?;
            }
        }
    }
}

fn note_cause(context: &TabContext<'_>, to: &Destination) {
    context.call.agent.shown.update_view(&context.tab.handle, |view| view.begun = context.call.begins.take());
    let (guard, mut driver) = (context.call.cross_site(), context.driver());
    (driver.cause, driver.held, driver.link_end) = (Cause::History, None, None);
    let Destination::Url(address) = to else { return };
    let address = Location::of(&address.as_str().into());
    driver.cause = Cause::Link(address.domain().unwrap_or_default());
    if guard.has_seen_any() && !guard.is_shown_link(&address) {
        guard.note_own_address(&address);
    }
}

async fn load(context: &TabContext<'_>, to: Destination) -> Outcome<Result<Arrival, HeldLoad>> {
    // A page that has crashed or hung cannot be woken, so the one that follows it is.
    let is_awake = context.wake().await.unwrap_or_default();
    context.begin(Vec::new()).await?;
    let held = || context.driver().held.clone().filter(|held| held.way == Way::SameTab);
    let arrived = async {
        if !context.act(Go { tab: context.tab_id(), to }).await? {
            return refuse(
                Code::BadRequest,
                "the tab's history has no web page in that direction. Navigate to a URL instead.",
            );
        }
        let settled = context.send(Settle { tab: context.tab_id() }).await?;
        if held().is_some() {
            return Ok(None);
        }
        if !is_awake && settled.load_error.is_none() {
            _ = context.wake().await;
        }
        let notes = event_notes(context, &settled);
        let arrival = match &settled.load_error {
            _ if settled.held.is_some() => tab_reply(context, &notes.join("\n")).await.map(Arrival::Page),
            _ if settled.stalled => refuse(
                Code::Timeout,
                format!(
                    "the site did not answer within {} s, so loading was stopped. Try again later.",
                    Timeouts::get().load.as_secs()
                ),
            ),
            Some(error) if error == ABORTED && has_event(&settled, EventKind::Download) => {
                Ok(Arrival::File(notes.join("\n")))
            }
            // The tab has to stay, as that is where the user signs in.
            Some(_) if has_event(&settled, EventKind::Login) => {
                tab_reply(context, &notes.join("\n")).await.map(Arrival::Page)
            }
            Some(error) if error == ABORTED => refuse(
                Code::LoadFailed,
                "the address gave no page to show: it is a download, or sent no content. Check the URL.",
            ),
            Some(error) => {
                refuse(Code::LoadFailed, format!("the page did not load ({error}). Check the URL, or try again later."))
            }
            None => Ok(Arrival::Page(arrival_reply(context, &read_after_action(context).await?.0, &notes))),
        };
        arrival.map(Some)
    };
    let line = match arrived.await {
        Err(Fault::Browser(Failure::Dialog(dialog))) => dialog_line(&dialog, context.redactor()),
        Err(Fault::Browser(Failure::Restricted)) => "note: this is not a page that can be read".to_owned(),
        // The tab has to stay, as that is where the user grants the site.
        Err(fault @ Fault::Browser(Failure::NoAccess)) => {
            format!("note: the page has loaded, but was not read ({})", fault.explain(context.redactor()))
        }
        Err(Fault::Browser(Failure::Unresponsive)) => "note: the page has loaded, but does not answer".to_owned(),
        Err(Fault::Tool(error)) if error.code == Code::NeedsPermission => {
            format!("note: it led elsewhere, and was not read ({error})")
        }
        Err(Fault::Tool(error)) if matches!(error.code, Code::Paused | Code::Denied) && context.call.has_acted() => {
            let text = format!("{} began to load the page, which was not read ({error})", context.tab.handle);
            return Ok(Ok(Arrival::Page(Reply::text(text).with("tab", context.tab.handle.as_str()))));
        }
        Ok(Some(arrival)) => return Ok(Ok(arrival)),
        Ok(None) => return Ok(Err(held().ok_or(Failure::Gone)?)),
        Err(fault) => return Err(fault),
    };
    Ok(Ok(Arrival::Page(tab_reply(context, &line).await?)))
}

/// The tab's line and `lines`, for when there is no new page to show.
async fn tab_reply(context: &TabContext<'_>, lines: &str) -> Outcome<Reply> {
    let info = context.inspect().await?.info;
    if !context.call.sites().may_list(&info) {
        context.call.sites().admit_tab(&info)?;
    }
    let TabLine { text, title, url } = tab_line(&context.tab.handle, &info, context.redactor());
    Ok(Reply::text(format!("{text}\n{lines}"))
        .with("tab", context.tab.handle.as_str())
        .with("title", title)
        .with("url", url))
}
