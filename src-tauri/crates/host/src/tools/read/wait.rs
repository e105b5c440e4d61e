//! `wait_for`.

use std::time::Duration;

use async_trait::async_trait;
use tabrein_messages::message;
use tabrein_page::{Page, changes, normalise, quote};
use tabrein_protocol::tools::WaitFor;
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, Reply};
use tokio::time::Instant;

use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::snapshot::TabSnapshot;
use crate::read::tab::read_tab;
use crate::read::target::{Miss, Use, locate, read_after_change};
use crate::reply::page::{action_budget, add_lines, arrival_reply, remember_page, remembered_page};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

const DEFAULT_WAIT_MS: u64 = 10_000;
const MAX_WAIT_MS: u64 = 45_000;

#[async_trait(?Send)]
impl Handler for WaitFor {
    fn targets(&self) -> Targets<'_> {
        Targets::elements(&self.target, Use::Read)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-wait"))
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
        if self.url.as_ref().is_some_and(|url| url.contains(['?', '#', '=', '&']))
            && context.call.redactor(true).is_err()
        {
            return refuse(
                Code::Denied,
                "the user does not allow full URLs, so a query or a fragment cannot be waited for. Wait for a path, \
                 or for text.",
            );
        }
        let limit_ms = self.timeout_ms.unwrap_or(DEFAULT_WAIT_MS).min(MAX_WAIT_MS);
        let give_up = context.call.received + Duration::from_millis(limit_ms);
        let (mut read, mut earlier) = (read_tab(context).await, remembered_page(context));
        loop {
            let snapshot = match read {
                // The page is between two documents.
                Err(Fault::Browser(Failure::Gone)) if Instant::now() < give_up => {
                    read = read_tab(context).await;
                    continue;
                }
                read => read?,
            };
            if let Some(done) = has_happened(context, self, &snapshot, earlier.as_deref()).await? {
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
                return refuse(Code::Timeout, why_not(context, self, &snapshot, limit_ms));
            }
            if self.text_gone.as_ref().is_some_and(|text| snapshot.page.shows(text)) {
                earlier = Some(snapshot.page.clone());
            }
            read = read_after_change(context, &snapshot, give_up).await;
        }
    }
}

/// `earlier` is the last reading that may have shown the text that is to go.
async fn has_happened(
    context: &TabContext<'_>,
    args: &WaitFor,
    snapshot: &TabSnapshot,
    earlier: Option<&Page>,
) -> Outcome<Option<String>> {
    Ok(match args {
        WaitFor { text: Some(text), .. } => snapshot.page.shows(text).then(|| format!("found {}", quote(text))),
        WaitFor { text_gone: Some(text), .. } => {
            let is_gone = !snapshot.page.shows(text) && snapshot.page.surely_lacks(text, earlier);
            is_gone.then(|| format!("{} is gone", quote(text)))
        }
        WaitFor { url: Some(pattern), .. } => {
            let address = &snapshot.state.info.url;
            let full = context.call.redactor(true).ok().map(|redactor| redactor.url(address));
            let mut urls = [context.redactor().url(address)].into_iter().chain(full);
            urls.find(|url| holds_in_order(&normalise(url), &normalise(pattern))).map(|url| {
                match url == context.redactor().url(address) {
                    true => format!("the URL is {url}"),
                    false => format!("the URL is {}, and holds {}", context.redactor().url(address), quote(pattern)),
                }
            })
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

fn why_not(context: &TabContext<'_>, args: &WaitFor, snapshot: &TabSnapshot, limit_ms: u64) -> String {
    let notes = snapshot.page.unread_notes();
    let is_sure = match args {
        WaitFor { url: Some(_), .. } if context.call.redactor(true).is_err() => {
            return format!(
                "the URL's site and path did not match within {limit_ms} ms, and the user does not allow a look at the \
                 rest. Wait for text."
            );
        }
        WaitFor { url: Some(_), .. } => true,
        WaitFor { text_gone: Some(text), .. } => snapshot.page.shows(text),
        _ => notes.is_empty(),
    };
    if is_sure {
        return format!("it did not happen within {limit_ms} ms. Read the page to see where it stands.");
    }
    let cause =
        format!("after {limit_ms} ms it is not in what could be read, but it may be in the rest. Read the page.");
    notes.iter().fold(cause, |cause, note| cause + "\n" + note.bare())
}

/// `*` in the pattern stands for anything.
fn holds_in_order(text: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, part| rest.find(part).map(|at| &rest[at + part.len()..])).is_some()
}
