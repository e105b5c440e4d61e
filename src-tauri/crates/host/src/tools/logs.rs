//! What a developer looks at: the console, the requests and the timings.

use tabrein_guard::Location;
use tabrein_page::budget::fit;
use tabrein_page::{normalise, quote};
use tabrein_protocol::Reply;
use tabrein_protocol::script::Time;
use tabrein_protocol::toolbox::{Exchange, Message, Resource};
use tabrein_protocol::tools::{ReadConsole, ReadNetwork};
use tabrein_protocol::worker::{self, Failure};
use tabrein_settings::InputMode;

use crate::fault::Outcome;
use crate::job::Job;
use crate::listing::{address, clipped, counted};
use crate::reading::top_frame;

const MAX_MESSAGE_CHARS: usize = 1500;
const HEAVIEST: usize = 10;
/// The browser keeps no more, unless the page asks it to.
const RESOURCE_BUFFER: usize = 250;

pub async fn read_console(job: &Job<'_>, args: ReadConsole) -> Outcome<Reply> {
    let (state, _) = job.top_document().await?;
    job.need_debugger().await?;
    let mut console = job.send(worker::ReadConsole { tab: job.id() }).await?;
    let is_error_page = top_frame(&state).is_some_and(|top| top.failed);
    let fields = if is_error_page { Vec::new() } else { job.secrecy(&state).await?.values };
    let redactor = job.masking(job.redactor(), &fields)?;
    let all = console.messages.len();
    console.messages.retain(|message| job.may_show(&message.places, &state.info) && !job.is_blocked(&message.url));
    let line = |message: &Message| {
        let source = match (address(&message.url, &redactor), message.line) {
            (url, _) if url.is_empty() => url,
            (url, Some(line)) => format!(" {url}:{line}"),
            (url, None) => format!(" {url}"),
        };
        format!("{} {}{source}", message.level, quote(&clipped(&redactor.text(&message.text), MAX_MESSAGE_CHARS)))
    };
    let wanted = console.messages.iter().filter(|message| args.level.is_none_or(|level| message.level >= level));
    let lines = matching(wanted.map(line), args.query.as_deref());
    let since = if console.cleared { "this page loaded or the tab was last released" } else { "this page loaded" };
    let head = [
        Some(format!("{} since {since}", share(lines.len(), console.messages.len(), "message"))),
        console.overflowed.then(|| "note: only the latest 1000 are kept, and older ones were dropped".to_owned()),
        withheld(all - console.messages.len()),
    ];
    Ok(latest(job, head.into_iter().flatten().collect(), lines))
}

pub async fn read_network(job: &Job<'_>, args: ReadNetwork) -> Outcome<Reply> {
    let state = job.inspect().await?;
    job.admit_tab(&state.info)?;
    let location = Location::of(&state.info.url);
    if job.settings().input == InputMode::Trusted && !location.is_web() && !location.is_inherited() {
        return Err(Failure::Restricted.into());
    }
    // Under a dialog the debugger is there already, and what it has recorded can still be read.
    if state.dialog.is_none() {
        job.need_debugger().await?;
    }
    let mut traffic = job.send(worker::ReadNetwork { tab: job.id(), with_places: job.has_site_rules() }).await?;
    let all = traffic.requests.len();
    traffic.requests.retain(|request| job.may_show(&request.places, &state.info) && !job.is_blocked(&request.url));
    let has_failed =
        |request: &&Exchange| request.error.is_some() || request.status.is_some_and(|status| status >= 400);
    let line = |request: &Exchange| {
        let outcome = [
            request.status.map(|status| status.to_string()),
            request.error.as_ref().map(|error| format!("failed ({error})")),
            Some(request.ms.map_or("pending".to_owned(), |ms| format!("{ms} ms"))),
        ];
        let outcome: Vec<_> = outcome.into_iter().flatten().collect();
        // A page chooses the method, so it must not begin the line as one of Tabrein's own words.
        let method =
            job.redactor().text(&request.method).to_uppercase().replace(|c: char| !c.is_ascii_alphabetic(), "_");
        format!("{method} {} {} {}", address(&request.url, job.redactor()), request.kind, outcome.join(" "))
    };
    let wanted = traffic.requests.iter().filter(|request| !args.failed || has_failed(request));
    let lines = matching(wanted.map(line), args.query.as_deref());
    let count = share(lines.len(), traffic.requests.len(), "request");
    let head = [
        Some(format!("{count} since recording began, {} s ago", traffic.seconds)),
        (!traffic.saw_load)
            .then(|| "note: the page loaded before that; navigate to \"reload\" to see its load".to_owned()),
        traffic.has_gap.then(|| "note: nothing was recorded while Tabrein had let go of the tab".to_owned()),
        (traffic.dropped > 0).then(|| {
            format!("note: {} dropped to keep the latest {all}", counted(traffic.dropped as usize, "older request"))
        }),
        withheld(all - traffic.requests.len()),
    ];
    Ok(latest(job, head.into_iter().flatten().collect(), lines))
}

/// The lines are redacted already, so a query cannot reach around a mask.
fn matching(lines: impl Iterator<Item = String>, query: Option<&str>) -> Vec<String> {
    let query = normalise(query.unwrap_or_default());
    let holds =
        |line: &String| normalise(line).contains(&query) || normalise(&line.replace("\\\"", "\"")).contains(&query);
    lines.filter(|line| query.is_empty() || holds(line)).collect()
}

fn share(some: usize, all: usize, noun: &str) -> String {
    if some == all { counted(all, noun) } else { format!("{some} of {}", counted(all, noun)) }
}

/// Not how many: that too is the other site's own.
fn withheld(count: usize) -> Option<String> {
    (count > 0)
        .then(|| "note: some are left out, as they are not known to be from a site that the user allows".to_owned())
}

/// As many of the last lines as fit, in their order.
fn latest(job: &Job<'_>, mut head: Vec<String>, mut lines: Vec<String>) -> Reply {
    lines.reverse();
    let shown = fit(&lines, job.room_after(&head.join("\n")));
    if shown.len() < lines.len() {
        head.push(format!("note: the oldest {} do not fit; `query` narrows the list", lines.len() - shown.len()));
    }
    job.reply(head.into_iter().chain(shown.into_iter().rev())).with("count", lines.len())
}

pub async fn read_performance(job: &Job<'_>) -> Outcome<Reply> {
    let (_, document) = job.top_document().await?;
    let mut timings = job.script(&document, Time {}).await?;
    let moments = [
        ("first byte", "first_byte_ms", timings.first_byte),
        ("DOMContentLoaded", "dom_content_loaded_ms", timings.dom_content_loaded),
        ("load", "load_ms", timings.load),
        ("first contentful paint (FCP)", "fcp_ms", timings.first_contentful_paint),
        ("largest contentful paint (LCP)", "lcp_ms", timings.largest_contentful_paint),
    ];
    let moment = |(name, _, ms): &(&str, &str, Option<f64>)| match ms {
        Some(ms) => format!("{name}: {ms:.0} ms"),
        None => format!("{name}: not measured"),
    };
    let mut lines: Vec<_> = moments.iter().map(moment).collect();
    if timings.largest_contentful_paint.is_none() {
        lines.push("note: the browser times no paint of a page that is empty, or that loaded out of sight".to_owned());
    }
    lines.push(format!("layout shift (CLS): {:.3}", timings.layout_shift));
    let tasks = &timings.long_tasks;
    lines.push(match tasks.iter().copied().reduce(f64::max) {
        Some(longest) => format!(
            "long tasks: {}, {:.0} ms in all, the longest {longest:.0} ms",
            tasks.len(),
            tasks.iter().sum::<f64>()
        ),
        None => "long tasks: 0".to_owned(),
    });
    let is_full = timings.resources.len() == RESOURCE_BUFFER;
    let resources = &mut timings.resources;
    resources.retain(|resource| !job.is_blocked(&resource.url));
    resources.sort_by(|one, other| other.bytes.total_cmp(&one.bytes).then(other.ms.total_cmp(&one.ms)));
    let bytes = resources.iter().fold(0.0, |sum, resource| sum + resource.bytes);
    lines.push(format!("resources: {}, {bytes:.0} bytes in all, the heaviest first", resources.len()));
    let line = |Resource { url, kind, bytes, ms }: &Resource| {
        let size = if *bytes > 0.0 { format!("{bytes:.0} bytes") } else { "size unknown".to_owned() };
        format!("{} {} {size} {ms:.0} ms", address(url, job.redactor()), job.redactor().text(kind))
    };
    let heaviest: Vec<_> = resources.iter().take(HEAVIEST).map(line).collect();
    lines.extend(fit(&heaviest, job.room_after(&lines.join("\n"))));
    lines.extend(is_full.then(|| format!("note: the browser timed only the first {RESOURCE_BUFFER} resources")));
    let reply = job.reply(lines).with("cls", timings.layout_shift).with("long_tasks", tasks.len());
    Ok(moments.into_iter().fold(reply, |reply, (_, field, ms)| reply.with(field, ms.map(|ms| ms.round() as u64))))
}
