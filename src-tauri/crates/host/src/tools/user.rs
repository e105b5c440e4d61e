//! The tools that turn to the user: `ask_user`, and the admission of a `batch`, whose steps the client then runs.

use std::time::Duration;

use tabrein_guard::Location;
use tabrein_page::quote;
use tabrein_protocol::tools::{AskUser, Batch};
use tabrein_protocol::worker::Detach;
use tabrein_protocol::{Code, Reply, UserRequest};

use crate::consent::{Question, ask, key_of};
use crate::fault::{Outcome, refuse};
use crate::job::{Caller, Job};

const MAX_MESSAGE_CHARS: usize = 1000;

pub async fn ask_user(caller: &Caller, args: AskUser, job: Option<Job<'_>>) -> Outcome<Reply> {
    if args.message.trim().is_empty() || args.message.chars().count() > MAX_MESSAGE_CHARS {
        return refuse(Code::BadRequest, "`message` is 1 to 1,000 characters. Say briefly what the user should do.");
    }
    let mut site = String::new();
    if let Some(job) = &job {
        site = Location::of(&job.inspect().await?.info.url).site().unwrap_or_default();
        // The user takes the tab over, and some sign-in pages refuse to work under a debugger.
        if job.tab.is_held_by(&caller.agent) {
            job.tab.end_lease();
            job.send(Detach { tab: job.id() }).await?;
        }
    }
    let (agent, summary) = (caller.agent.name.clone(), caller.rules.redactor.text(&args.message.as_str().into()));
    let key = key_of((&agent, &args.message, &args.tab));
    let request = UserRequest { agent, site, tool: "ask_user".to_owned(), summary, ..UserRequest::default() };
    let answer = ask(caller, &Question { key, request, grants: Vec::new() }, Duration::MAX, || false).await?;
    Ok(match answer.and_then(|answer| answer.text).filter(|text| !text.trim().is_empty()) {
        Some(text) => {
            let text = caller.rules.redactor.text(&text.as_str().into());
            Reply::text(format!("the user answered {}", quote(&text))).with("answer", text)
        }
        None => Reply::text("the user is done"),
    })
}

pub async fn admit_batch(args: Batch, first: Option<Job<'_>>) -> Outcome<Reply> {
    match (args.if_revision, first) {
        (None, _) => {}
        (Some(_), None) => {
            return refuse(
                Code::BadRequest,
                "`if_revision` needs a first call with a `tab`. Add one, or leave it out.",
            );
        }
        (Some(revision), Some(job)) => {
            if job.read().await?.page.revision() != revision {
                return refuse(Code::PageChanged, "the page has another rev now, so no step ran. Read it again.");
            }
        }
    }
    Ok(Reply::default())
}
