//! `ask_user`: hands a step over to the user, and waits.

use std::time::Duration;

use async_trait::async_trait;
use tabrein_guard::Location;
use tabrein_messages::message;
use tabrein_page::quote;
use tabrein_protocol::tools::AskUser;
use tabrein_protocol::worker::Detach;
use tabrein_protocol::{Code, Reply, UserRequest};

use crate::browser::error::{Outcome, refuse};
use crate::gate::question::{Question, ask_and_wait};
use crate::state::hash::hash_of;
use crate::tools::handler::{Handler, Policy, Scope, TabUse, Targets};
use crate::tools::words::Words;

const MAX_MESSAGE_CHARS: usize = 1000;

#[async_trait(?Send)]
impl Handler for AskUser {
    fn targets(&self) -> Targets<'_> {
        Targets { tab: TabUse::Inspect, ..Targets::default() }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-ask"))
    }

    fn policy(&self) -> Policy {
        Policy { needs_no_site: true, is_always_recorded: true, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let call = scope.call;
        if self.message.trim().is_empty() || self.message.chars().count() > MAX_MESSAGE_CHARS {
            return refuse(
                Code::BadRequest,
                "`message` is 1 to 1,000 characters. Say briefly what the user should do.",
            );
        }
        let mut site = String::new();
        if let Some(context) = &scope.tab {
            site = Location::of(&context.inspect().await?.info.url).site().unwrap_or_default();
            // The user takes the tab over, and some sign-in pages refuse to work under a debugger.
            if context.tab.is_held_by(&call.agent) {
                context.tab.end_lease();
                context.send(Detach { tab: context.tab_id() }).await?;
            }
        }
        let (agent, summary) = (call.agent.name.clone(), call.rules.redactor.text(&self.message.as_str().into()));
        let key = hash_of(&[&agent, &self.message, self.tab.as_deref().unwrap_or_default()]);
        let (tool, tab) = (call.tool.name.to_owned(), scope.tab.as_ref().map(|context| context.tab_id()));
        let request = UserRequest { agent, site, tool, summary, tab, ..UserRequest::default() };
        let answer =
            ask_and_wait(call, &Question { key, request, ..Question::default() }, Duration::MAX, || false).await?;
        Ok(match answer.and_then(|answer| answer.text).filter(|text| !text.trim().is_empty()) {
            Some(text) => {
                let text = call.rules.redactor.text(&text.as_str().into());
                Reply::text(format!("the user answered {}", quote(&text))).with("answer", text)
            }
            None => Reply::text("the user is done"),
        })
    }
}
