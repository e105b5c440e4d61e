//! Reading, searching and waiting. None of these attaches the debugger.

use std::rc::Rc;
use std::time::Duration;

use tabrein_page::{Output, Page, View, changes, html, normalise, quote};
use tabrein_protocol::tools::{Find, ReadMode, ReadPage, WaitFor};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, Reply};
use tokio::time::Instant;

use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::reading::{Seen, Wish};
use crate::resolve::{Miss, Use};

const MAX_MATCHES: usize = 10;
const DEFAULT_WAIT_MS: u64 = 10_000;
const MAX_WAIT_MS: u64 = 45_000;

pub async fn read_page(job: &Job<'_>, args: ReadPage) -> Outcome<Reply> {
    if let Some(cursor) = args.cursor.filter(|cursor| !cursor.is_empty()) {
        return job.resume(&cursor).await;
    }
    let redactor = job.caller.redactor(args.full_urls)?;
    let mut whole = None;
    if let Some(target) = &args.target {
        if matches!(args.mode, ReadMode::Changes | ReadMode::Frames) {
            return refuse(Code::BadRequest, "this mode is of the whole page. Leave `target` out.");
        }
        let mut seen = job.read().await?;
        let element = job.resolve(&mut seen, target, Use::Look).await?.element;
        whole = Some((seen, element));
    }
    let wish = Wish {
        redactor: (args.full_urls && args.mode != ReadMode::Changes).then_some(&redactor),
        markup: args.mode == ReadMode::Html,
        mark: whole.as_ref().map(|(seen, element)| (seen, *element)),
        ..Wish::default()
    };
    let (seen, source) = if wish.markup {
        let (state, tree) = job.read_tree(wish).await?;
        (Seen { state, page: Rc::new(Page::new(tree.clone())) }, Some(tree))
    } else {
        (job.read_as(wish).await?, None)
    };
    if whole.is_some() && !seen.page.has_mark() {
        return refuse(Code::NotActionable, "the target shows nothing of its own. Read the element around it.");
    }
    let page = &seen.page;
    let (mut lines, nothing) = match (args.mode, &source) {
        (_, Some(tree)) => (html(tree, page), "nothing to read"),
        (ReadMode::Controls, _) => (page.read(View::Controls), "no controls"),
        (ReadMode::Text, _) => (page.read(View::Text), "no text"),
        (ReadMode::Markdown, _) => (page.read(View::Markdown), "no text"),
        (ReadMode::Links, _) => (page.read(View::Links), "no links"),
        (ReadMode::Frames, _) => (page.frame_list(), "no frames"),
        (ReadMode::Changes, _) => (since_last_look(job, &seen), "no change"),
        (ReadMode::Outline | ReadMode::Html, _) => (page.read(View::Outline), "nothing to read"),
    };
    if lines.is_empty() {
        lines.push(nothing.to_owned().into());
    }
    if whole.is_none() && !wish.markup && !args.full_urls {
        job.remember(&seen);
    }
    Ok(job.add_lines(job.headed(&seen, &redactor), &seen, lines, job.settings().limits.reply_tokens))
}

/// What changed since this agent last looked; the whole outline if it has not seen this document.
fn since_last_look(job: &Job<'_>, seen: &Seen) -> Vec<Output> {
    match job.remembered().filter(|page| page.frames[0].document == *seen.document(0)) {
        Some(before) => changes(&before, &seen.page),
        None => seen.page.read(View::Outline),
    }
}

pub async fn find(job: &Job<'_>, args: Find) -> Outcome<Reply> {
    if args.query.trim().is_empty() {
        return refuse(Code::BadRequest, "`query` is empty. Give the words to look for.");
    }
    let seen = job.read_as(Wish::default()).await?;
    let matches = seen.page.find(&args.query);
    let best = &matches[..matches.len().min(MAX_MATCHES)];
    let mut lines: Vec<_> = best.iter().map(|&subject| seen.page.found_line(subject, &args.query)).collect();
    if args.boxes {
        let elements: Vec<_> = best.iter().map(|&subject| seen.page.element(subject)).collect();
        let layout = job.measure(&seen, &elements, false).await?;
        let scale = super::screenshot::scale_for(layout.view.visible);
        let with_box = |(line, area): (Output, Option<tabrein_protocol::script::Rect>)| match area {
            Some(area) => {
                let [x, y, width, height] =
                    [area.x, area.y, area.width, area.height].map(|side| (side * scale).round());
                line.before(&format!(" box={x},{y},{width},{height}"))
            }
            None => line,
        };
        lines = lines.into_iter().zip(layout.boxes).map(with_box).collect();
    }
    lines.extend(seen.page.partial_notes());
    let count = match matches.len() {
        0 => "no match".to_owned(),
        1 => "1 match".to_owned(),
        all if all > MAX_MATCHES => format!("the best {MAX_MATCHES} of {all} matches"),
        all => format!("{all} matches"),
    };
    Ok(job.add_lines(Reply::text(count), &seen, lines, job.settings().limits.reply_tokens))
}

pub async fn wait_for(job: &Job<'_>, args: WaitFor) -> Outcome<Reply> {
    let texts = [&args.text, &args.text_gone, &args.url];
    let given = texts.into_iter().flatten().count() + usize::from(args.target.is_some());
    if given != 1 || texts.into_iter().flatten().any(|text| text.trim().is_empty()) {
        return refuse(
            Code::BadRequest,
            "wait_for takes exactly one of text, text_gone, target and url, not empty. Pass one.",
        );
    }
    let limit_ms = args.timeout_ms.unwrap_or(DEFAULT_WAIT_MS).min(MAX_WAIT_MS);
    let give_up = job.caller.start + Duration::from_millis(limit_ms);
    let mut read = job.read().await;
    loop {
        let seen = match read {
            // The page is between two documents.
            Err(Fault::Browser(Failure::Gone)) if Instant::now() < give_up => {
                read = job.read().await;
                continue;
            }
            read => read?,
        };
        if let Some(done) = has_come(job, &args, &seen).await? {
            let Some(before) = job.remembered().filter(|page| page.frames[0].document == *seen.document(0)) else {
                let arrival = job.arrival(&seen, &[]);
                return Ok(Reply { text: format!("{done}\n{}", arrival.text), ..arrival });
            };
            job.remember(&seen);
            return Ok(job.add_lines(Reply::text(done), &seen, changes(&before, &seen.page), job.action_budget()));
        }
        if Instant::now() >= give_up {
            return refuse(
                Code::Timeout,
                format!("it did not happen within {limit_ms} ms. Read the page to see where it stands."),
            );
        }
        read = job.read_after_change(&seen, give_up).await;
    }
}

async fn has_come(job: &Job<'_>, args: &WaitFor, seen: &Seen) -> Outcome<Option<String>> {
    Ok(match args {
        WaitFor { text: Some(text), .. } => seen.page.shows(text).then(|| format!("found {}", quote(text))),
        WaitFor { text_gone: Some(text), .. } => (!seen.page.shows(text)).then(|| format!("{} is gone", quote(text))),
        WaitFor { url: Some(pattern), .. } => {
            let url = job.redactor().url(&seen.state.info.url);
            holds_in_order(&normalise(&url), &normalise(pattern)).then(|| format!("the URL is {url}"))
        }
        WaitFor { target: Some(target), .. } => match job.locate(seen, target, Use::Look).await {
            Ok(found) => Some(job.show(&found.name(seen).after("found "))),
            Err(Miss::NotYet(_)) => None,
            Err(Miss::Final(Fault::Tool(error))) if error.code == Code::AmbiguousTarget => {
                Some("found several".to_owned())
            }
            Err(Miss::Final(fault)) => return Err(fault),
        },
        _ => None,
    })
}

/// `*` in the pattern stands for anything.
fn holds_in_order(text: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, part| rest.find(part).map(|at| &rest[at + part.len()..])).is_some()
}
