//! Reading, searching and waiting. None of these attaches the debugger.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use tabrein_page::{Output, Page, View, changes, html, normalise, quote};
use tabrein_protocol::tools::{Find, ReadMode, ReadPage, WaitFor};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, Reply};
use tokio::time::Instant;

use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::article::read_article;
use crate::read::geometry::measure;
use crate::read::snapshot::{ReadOptions, TabSnapshot};
use crate::read::tab::{read_tab, read_tab_with, read_tree};
use crate::read::target::{Miss, Use, locate, read_after_change, resolve};
use crate::reply::page::{
    action_budget, add_lines, arrival_reply, continue_cursor, remember_page, remembered_page, reply_with_header,
};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::screenshot::scale_for;
use crate::tools::words::Words;

const MAX_MATCHES: usize = 10;
const DEFAULT_WAIT_MS: u64 = 10_000;
const MAX_WAIT_MS: u64 = 45_000;

#[async_trait(?Send)]
impl Handler for ReadPage {
    fn targets(&self) -> Targets<'_> {
        Targets { all_frames: self.mode == ReadMode::Frames, ..Targets::elements(&self.target, Use::Read) }
    }

    fn describe(&self, _: &Words<'_>) -> String {
        "read a page".to_owned()
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if let Some(cursor) = self.cursor.as_ref().filter(|cursor| !cursor.is_empty()) {
            return continue_cursor(context, cursor).await;
        }
        let redactor = context.call.redactor(self.full_urls)?;
        let mut whole = None;
        if let Some(target) = &self.target {
            if matches!(self.mode, ReadMode::Changes | ReadMode::Frames) {
                return refuse(Code::BadRequest, "this mode is of the whole page. Leave `target` out.");
            }
            let mut snapshot = read_tab(context).await?;
            let element = resolve(context, &mut snapshot, target, Use::Read).await?.element;
            whole = Some((snapshot, element));
        }
        let options = ReadOptions {
            redactor: (self.full_urls && self.mode != ReadMode::Changes).then_some(&redactor),
            markup: self.mode == ReadMode::Html,
            mark: whole.as_ref().map(|(snapshot, element)| (snapshot, *element)),
            ..ReadOptions::default()
        };
        let (snapshot, source) = if options.markup {
            let (state, tree) = read_tree(context, options).await?;
            (TabSnapshot { state, page: Rc::new(Page::new(tree.clone())) }, Some(tree))
        } else {
            (read_tab_with(context, options).await?, None)
        };
        if whole.is_some() && !snapshot.page.has_mark() {
            return refuse(Code::NotActionable, "the target shows nothing of its own. Read the element around it.");
        }
        let page = &snapshot.page;
        let (mut lines, nothing) = match (self.mode, &source) {
            (_, Some(tree)) => (html(tree, page), "nothing to read"),
            (ReadMode::Controls, _) => (page.read(View::Controls), "no controls"),
            (ReadMode::Text, _) => (page.read(View::Text), "no text"),
            (ReadMode::Markdown, _) => (read_article(context, &snapshot).await?, "no text"),
            (ReadMode::Links, _) => (page.read(View::Links), "no links"),
            (ReadMode::Frames, _) => (page.frame_list(), "no frames"),
            (ReadMode::Changes, _) => (since_last_look(context, &snapshot), "no change"),
            (ReadMode::Outline | ReadMode::Html, _) => (page.read(View::Outline), "nothing to read"),
        };
        if lines.is_empty() {
            lines.push(nothing.to_owned().into());
        }
        if whole.is_none() && !options.markup && !self.full_urls {
            remember_page(context, &snapshot);
        }
        Ok(add_lines(
            context,
            reply_with_header(context, &snapshot, &redactor),
            &snapshot,
            lines,
            context.settings().limits.reply_tokens,
        ))
    }
}

/// What changed since this agent last looked; the whole outline if it has not seen this document.
fn since_last_look(context: &TabContext<'_>, snapshot: &TabSnapshot) -> Vec<Output> {
    match remembered_page(context).filter(|page| page.frames[0].document == *snapshot.document(0)) {
        Some(before) => changes(&before, &snapshot.page),
        None => snapshot.page.read(View::Outline),
    }
}

#[async_trait(?Send)]
impl Handler for Find {
    fn targets(&self) -> Targets<'_> {
        Targets::default()
    }

    fn describe(&self, _: &Words<'_>) -> String {
        "read a page".to_owned()
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if self.query.trim().is_empty() {
            return refuse(Code::BadRequest, "`query` is empty. Give the words to look for.");
        }
        let snapshot = read_tab_with(context, ReadOptions::default()).await?;
        let matches = snapshot.page.find(&self.query);
        let best = &matches[..matches.len().min(MAX_MATCHES)];
        let mut lines: Vec<_> = best.iter().map(|&subject| snapshot.page.found_line(subject, &self.query)).collect();
        if self.boxes {
            let elements: Vec<_> = best.iter().map(|&subject| snapshot.page.element(subject)).collect();
            let layout = measure(context, &snapshot, &elements, false).await?;
            let scale = scale_for(layout.view.visible);
            let with_box = |(line, area): (Output, Option<tabrein_protocol::script::Rect>)| match area {
                Some(area) => {
                    let [x, y, width, height] =
                        [area.x, area.y, area.width, area.height].map(|side| (side * scale).round());
                    line.with_suffix(&format!(" box={x},{y},{width},{height}"))
                }
                None => line,
            };
            lines = lines.into_iter().zip(layout.boxes).map(with_box).collect();
        }
        lines.extend(snapshot.page.partial_notes());
        let count = match matches.len() {
            0 => "no match".to_owned(),
            1 => "1 match".to_owned(),
            all if all > MAX_MATCHES => format!("the best {MAX_MATCHES} of {all} matches"),
            all => format!("{all} matches"),
        };
        Ok(add_lines(context, Reply::text(count), &snapshot, lines, context.settings().limits.reply_tokens))
    }
}

#[async_trait(?Send)]
impl Handler for WaitFor {
    fn targets(&self) -> Targets<'_> {
        Targets::elements(&self.target, Use::Read)
    }

    fn describe(&self, _: &Words<'_>) -> String {
        "read a page".to_owned()
    }

    fn policy(&self) -> Policy {
        Policy { is_always_recorded: true, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let texts = [&self.text, &self.text_gone, &self.url];
        let given = texts.into_iter().flatten().count() + usize::from(self.target.is_some());
        if given != 1 || texts.into_iter().flatten().any(|text| text.trim().is_empty()) {
            return refuse(
                Code::BadRequest,
                "wait_for takes exactly one of text, text_gone, target and url, not empty. Pass one.",
            );
        }
        let limit_ms = self.timeout_ms.unwrap_or(DEFAULT_WAIT_MS).min(MAX_WAIT_MS);
        let give_up = context.call.received + Duration::from_millis(limit_ms);
        let mut read = read_tab(context).await;
        loop {
            let snapshot = match read {
                // The page is between two documents.
                Err(Fault::Browser(Failure::Gone)) if Instant::now() < give_up => {
                    read = read_tab(context).await;
                    continue;
                }
                read => read?,
            };
            if let Some(done) = has_happened(context, self, &snapshot).await? {
                let Some(before) =
                    remembered_page(context).filter(|page| page.frames[0].document == *snapshot.document(0))
                else {
                    let arrival = arrival_reply(context, &snapshot, &[]);
                    return Ok(Reply { text: format!("{done}\n{}", arrival.text), ..arrival });
                };
                remember_page(context, &snapshot);
                return Ok(add_lines(
                    context,
                    Reply::text(done),
                    &snapshot,
                    changes(&before, &snapshot.page),
                    action_budget(context),
                ));
            }
            if Instant::now() >= give_up {
                return refuse(
                    Code::Timeout,
                    format!("it did not happen within {limit_ms} ms. Read the page to see where it stands."),
                );
            }
            read = read_after_change(context, &snapshot, give_up).await;
        }
    }
}

async fn has_happened(context: &TabContext<'_>, args: &WaitFor, snapshot: &TabSnapshot) -> Outcome<Option<String>> {
    Ok(match args {
        WaitFor { text: Some(text), .. } => snapshot.page.shows(text).then(|| format!("found {}", quote(text))),
        WaitFor { text_gone: Some(text), .. } => {
            (!snapshot.page.shows(text)).then(|| format!("{} is gone", quote(text)))
        }
        WaitFor { url: Some(pattern), .. } => {
            let url = context.redactor().url(&snapshot.state.info.url);
            holds_in_order(&normalise(&url), &normalise(pattern)).then(|| format!("the URL is {url}"))
        }
        WaitFor { target: Some(target), .. } => match locate(context, snapshot, target, Use::Read).await {
            Ok(found) => Some(context.show(&found.name(snapshot).with_prefix("found "))),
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
