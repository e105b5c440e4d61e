//! Admits a `batch` as a whole. The client then sends its steps as calls of their own.

use async_trait::async_trait;
use tabrein_messages::message;
use tabrein_protocol::tools::Batch;
use tabrein_protocol::{Code, Reply};

use crate::browser::error::{Outcome, refuse};
use crate::read::tab::read_tab;
use crate::tools::handler::{Handler, Policy, Scope, TabUse, Targets};
use crate::tools::words::{Occasion, Words};

#[async_trait(?Send)]
impl Handler for Batch {
    fn targets(&self) -> Targets<'_> {
        Targets { tab: TabUse::Inspect, steps: Some(&self.calls), ..Targets::default() }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        if words.occasion != Occasion::Asking {
            return words.say(message!("do-batch", count = self.calls.len()));
        }
        let steps = (1..).zip(&words.step_descriptions).map(|(number, step)| format!("{number}. {step}"));
        steps.collect::<Vec<_>>().join("\n")
    }

    fn policy(&self) -> Policy {
        Policy { needs_no_site: true, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        match (&self.if_revision, &scope.tab) {
            (None, _) => {}
            (Some(_), None) => {
                return refuse(
                    Code::BadRequest,
                    "`if_revision` needs a first call with a `tab`. Add one, or leave it out.",
                );
            }
            (Some(revision), Some(context)) => {
                if read_tab(context).await?.page.revision() != *revision {
                    return refuse(Code::PageChanged, "the page has another rev now, so no step ran. Read it again.");
                }
            }
        }
        Ok(Reply::default())
    }
}
