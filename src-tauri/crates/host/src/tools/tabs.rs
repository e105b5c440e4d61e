//! Listing, opening, navigating and closing tabs, and their dialogs.

use std::time::Duration;

use serde_json::json;
use tabrein_guard::sites::Visit;
use tabrein_guard::{Location, Redactor, gate, web_url};
use tabrein_page::{normalise, quote};
use tabrein_protocol::script::Href;
use tabrein_protocol::tools::{HandleDialog, ListTabs, Navigate, OpenTab, ReleaseTab};
use tabrein_protocol::worker::{
    AnswerDialog, Begin, Create, Destination, Detach, EndIfHung, Failure, ForgetLogs, Go, ListAll, Remove, Settle,
    TabInfo,
};
use tabrein_protocol::{Code, Ref, Reply, Target};
use tokio::time::timeout;

use crate::action::{conclude, load_notes};
use crate::fault::{Fault, Outcome, dialog_line, refuse};
use crate::job::{Caller, Job};
use crate::link::browser_stopped;
use crate::report::{TabLine, tab_line};
use crate::resolve::Use;

/// A browser that has stopped does not hold up the list of the others' tabs for longer.
const LIST_LIMIT: Duration = Duration::from_secs(8);
const MAX_TITLE_CHARS: usize = 60;

pub async fn list_tabs(caller: &Caller, args: ListTabs) -> Outcome<Reply> {
    let redactor = caller.redactor(args.full_urls)?;
    let mut infos = timeout(LIST_LIMIT, caller.send(ListAll {})).await.map_err(|_| browser_stopped())??;
    infos.retain(|info| caller.may_list(info));
    listing(caller, &infos, &redactor, &normalise(args.query.as_deref().unwrap_or_default())).await
}

/// A line, and an entry in the field `tabs`, for each tab that `query` is found in.
pub async fn listing(caller: &Caller, infos: &[TabInfo], redactor: &Redactor, query: &str) -> Outcome<Reply> {
    let host = &caller.host;
    let tabs = caller.adopt(&infos.iter().map(|info| info.id).collect::<Vec<_>>()).await?;
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for (info, tab) in infos.iter().zip(tabs) {
        let TabLine { mut text, title, url } = tab_line(&tab.handle, info, redactor);
        let (window, group) =
            (host.tabs.window_number(info.window), info.group.as_ref().map(|group| redactor.text(group)));
        let words = || format!("{title} {url} {}", group.as_deref().unwrap_or_default());
        if !query.is_empty() && !normalise(&words()).contains(query) {
            continue;
        }
        let holder = tab.holder().map(|holder| holder.1);
        text += &format!(" browser={} window={window}", host.id);
        for (name, value) in [("group", &group), ("holder", &holder)] {
            text.extend(value.as_deref().map(|value| format!(" {name}={}", quote(value))));
        }
        lines.push(text + if info.active { " active" } else { "" });
        entries.push(json!({
            "tab": tab.handle, "title": title, "url": url, "browser": host.id, "window": window, "group": group,
            "color": info.color, "holder": holder, "active": info.active,
        }));
    }
    Ok(Reply::text(lines.join("\n")).with("tabs", entries))
}

/// By default a group is named after its agent.
pub fn group_title(caller: &Caller, wanted: Option<&str>) -> String {
    let title = wanted.map(str::trim).filter(|title| !title.is_empty()).unwrap_or(&caller.agent.name);
    title.chars().take(MAX_TITLE_CHARS).collect()
}

/// An agent's `url`: an address, the ref of a link in `source` or, with `history`, a step through that.
pub async fn destination(url: &str, source: Option<&Job<'_>>, history: bool) -> Outcome<Destination> {
    let link = match (url.trim(), Ref::parse(url.trim())) {
        ("back", _) if history => return Ok(Destination::Back),
        ("forward", _) if history => return Ok(Destination::Forward),
        ("reload", _) if history => return Ok(Destination::Reload),
        (_, Some(link)) => link,
        (_, None) => return Ok(web_url(url)?),
    };
    let Some(job) = source else {
        return refuse(Code::BadRequest, "a link's ref needs the `tab` that it is in. Pass that too.");
    };
    let mut seen = job.read().await?;
    let element = job.resolve(&mut seen, &Target::Ref(link), Use::Act).await?.element;
    let href = job.script(seen.document(element.frame), Href { node: element.node }).await?;
    Ok(Location::of(&href).destination()?)
}

pub async fn open_tab(caller: &Caller, args: OpenTab, source: Option<Job<'_>>) -> Outcome<Reply> {
    let to = destination(&args.url, source.as_ref(), false).await?;
    admit_destination(caller, &to, None)?;
    let info = caller.send(Create { group: group_title(caller, args.group.as_deref()), focus: args.focus }).await?;
    let Some(tab) = caller.adopt(&[info.id]).await?.pop() else { return Err(Failure::NoTab.into()) };
    caller.host.tabs.note_opener(&tab, &caller.agent);
    let job = Job::new(caller, tab, caller.access);
    let _acting = job.acting("open_tab");
    let outcome = go(&job, to).await;
    if outcome.is_err() {
        // The agent never learns this tab's handle, so it must not stay behind.
        _ = caller.host.link.send(Remove { tab: job.id(), ungroup: true }).await;
    }
    outcome
}

pub async fn navigate(job: &Job<'_>, args: Navigate) -> Outcome<Reply> {
    let to = destination(&args.url, Some(job), true).await?;
    admit_destination(job.caller, &to, Some(&job.inspect().await?.info))?;
    let (old, host) = (job.id(), &job.caller.host);
    let new = job.send(EndIfHung { tab: old }).await?;
    if new != old {
        host.tabs.renumber(&host.link, old, new).await?;
    }
    go(job, to).await
}

/// Where the history leads is known only on arrival, and is judged then.
fn admit_destination(caller: &Caller, to: &Destination, from: Option<&TabInfo>) -> Outcome<()> {
    let Destination::Url(address) = to else { return Ok(()) };
    let location = Location::of(&address.as_str().into());
    let shared = from.is_some_and(|from| from.shared && Location::of(&from.url).same_origin(&location));
    caller.site.replace(location.site());
    Ok(caller.admit(Visit { location: &location, shared, writes: caller.writes_on_sites() })?)
}

async fn go(job: &Job<'_>, to: Destination) -> Outcome<Reply> {
    // A page that has crashed or hung cannot be woken, so the one that follows it is.
    let is_awake = job.wake().await.unwrap_or_default();
    job.send(Begin { tab: job.id(), documents: Vec::new() }).await?;
    let arrived = async {
        if !job.act(Go { tab: job.id(), to }).await? {
            return refuse(
                Code::BadRequest,
                "the tab's history has no web page in that direction. Navigate to a URL instead.",
            );
        }
        let settled = job.send(Settle { tab: job.id() }).await?;
        if !is_awake && settled.load_error.is_none() {
            _ = job.wake().await;
        }
        match &settled.load_error {
            _ if settled.stalled => refuse(
                Code::Timeout,
                format!(
                    "the site did not answer within {} s, so loading was stopped. Try again later.",
                    tabrein_settings::Timeouts::get().load.as_secs()
                ),
            ),
            Some(error) if error == "net::ERR_ABORTED" => refuse(
                Code::LoadFailed,
                "the address gave no page to show: it is a download, or sent no content. Check the URL.",
            ),
            Some(error) => {
                refuse(Code::LoadFailed, format!("the page did not load ({error}). Check the URL, or try again later."))
            }
            None => Ok(job.arrival(
                &job.read_as(crate::reading::Wish {
                    incremental: true,
                    passed: Some(&Default::default()),
                    ..Default::default()
                })
                .await?,
                &load_notes(&settled),
            )),
        }
    };
    let line = match arrived.await {
        Err(Fault::Browser(Failure::Dialog(dialog))) => dialog_line(&dialog, job.redactor()),
        Err(Fault::Browser(Failure::Restricted)) => "note: this is not a page that can be read".to_owned(),
        // The tab has to stay, as that is where the user grants the site.
        Err(fault @ Fault::Browser(Failure::NoAccess)) => {
            format!("note: the page has loaded, but was not read ({})", fault.explain(job.redactor()))
        }
        Err(Fault::Browser(Failure::Unresponsive)) => "note: the page has loaded, but does not answer".to_owned(),
        Err(Fault::Tool(error)) if error.code == Code::NeedsPermission => {
            format!("note: it led elsewhere, and was not read ({error})")
        }
        Err(Fault::Tool(error)) if matches!(error.code, Code::Paused | Code::Denied) && job.caller.acted.get() => {
            let text = format!("{} began to load the page, which was not read ({error})", job.tab.handle);
            return Ok(Reply::text(text).with("tab", job.tab.handle.as_str()));
        }
        outcome => return outcome,
    };
    let info = job.inspect().await?.info;
    if !job.caller.may_list(&info) {
        job.admit_tab(&info)?;
    }
    let TabLine { text, title, url } = tab_line(&job.tab.handle, &info, job.redactor());
    Ok(Reply::text(format!("{text}\n{line}"))
        .with("tab", job.tab.handle.as_str())
        .with("title", title)
        .with("url", url))
}

pub async fn close_tab(job: &Job<'_>) -> Outcome<Reply> {
    let handle = job.tab.handle.as_str();
    // Only the debugger can see and answer a page that asks to stay.
    if Location::of(&job.inspect().await?.info.url).is_web() {
        _ = job.wake().await;
    }
    job.send(Begin { tab: job.id(), documents: Vec::new() }).await?;
    let text = match job.act(Remove { tab: job.id(), ungroup: job.is_own_tab() }).await? {
        Some(dialog) => format!(
            "{handle} asks before it closes\n{}",
            dialog_line(&job.caller.readable_part(dialog), job.redactor())
        ),
        None => {
            job.caller.agent.forget(handle);
            job.caller.host.tabs.forget(job.id());
            format!("closed {handle}")
        }
    };
    Ok(Reply::text(text).with("tab", handle))
}

pub async fn release_tab(job: &Job<'_>, args: ReleaseTab) -> Outcome<Reply> {
    let (Caller { host, agent, .. }, handle) = (job.caller, job.tab.handle.as_str());
    job.inspect().await?;
    let is_anothers = job.tab.holder().is_some() && !job.tab.is_held_by(agent);
    if !is_anothers || args.exclude {
        job.tab.end_lease();
        job.send(Detach { tab: job.id() }).await?;
        job.send(ForgetLogs { tab: job.id() }).await?;
        host.changed();
    }
    agent.forget(handle);
    if args.exclude {
        host.tabs.set_excluded(&host.link, job.id(), true).await?;
        host.changed();
    }
    let excluded = if args.exclude { "; agents no longer see it" } else { "" };
    Ok(Reply::text(format!("released {handle}{excluded}")).with("tab", handle))
}

pub async fn handle_dialog(job: &Job<'_>, args: HandleDialog) -> Outcome<Reply> {
    gate::admit_input(args.text.as_deref().unwrap_or_default())?;
    // A dialog may be another frame's. Dismissing it is how the page is got back, but accepting it is acting there.
    let state = job.inspect().await?;
    if let Some(location) =
        state.dialog.map(|dialog| Location::of(&dialog.url)).filter(|at| args.accept && at.site().is_some())
    {
        job.caller.admit(Visit { location: &location, shared: state.info.shared, writes: true })?;
    }
    job.send(Begin { tab: job.id(), documents: Vec::new() }).await?;
    if !job.act(AnswerDialog { tab: job.id(), accept: args.accept, text: args.text }).await? {
        return refuse(
            Code::BadRequest,
            "no dialog of the browser's is open in this tab. For one in the page, click its buttons.",
        );
    }
    let done = if args.accept { "accepted the dialog" } else { "dismissed the dialog" };
    conclude(
        job,
        vec![done.to_owned()],
        job.remembered().map(|page| (page, None)),
        job.send(Settle { tab: job.id() }).await,
    )
    .await
}
