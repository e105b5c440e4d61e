//! `extensions`: finds another extension, or suggests to the user that they remove it.

use async_trait::async_trait;
use serde_json::Value;
use tabrein_messages::message;
use tabrein_page::quote;
use tabrein_protocol::toolbox::{Installed, Permission};
use tabrein_protocol::tools::{ExtensionAction, Extensions};
use tabrein_protocol::worker::{FindExtensions, OfferRemoval};
use tabrein_protocol::{Code, Reply};

use crate::browser::error::{Outcome, refuse};
use crate::gate::context::CallContext;
use crate::gate::permission::need_permission;
use crate::reply::lists::{clipped, counted};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

const MAX_NAME_CHARS: usize = 500;

#[async_trait(?Send)]
impl Handler for Extensions {
    fn targets(&self) -> Targets<'_> {
        Targets::default()
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let action = match self.action {
            ExtensionAction::Find => "do-find-extension",
            ExtensionAction::Remove => "do-remove-extension",
        };
        words.say(message!(action, name = words.quoted(&self.name)))
    }

    fn policy(&self) -> Policy {
        Policy { only_reads: self.action == ExtensionAction::Find, ..Policy::default() }
    }

    async fn precheck(&self, call: &CallContext) -> Outcome<()> {
        need_permission(call, Permission::Management).await
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let call = scope.call;
        let found = call.send(FindExtensions { name: self.name.clone() }).await?;
        let name = quote(&clipped(&call.rules.redactor.text(&self.name.as_str().into()), MAX_NAME_CHARS));
        if self.action == ExtensionAction::Find {
            let line = |Installed { id, version, enabled, managed, own }: &Installed| {
                let marks =
                    [(*enabled, " enabled"), (!enabled, " disabled"), (*managed, " managed"), (*own, " tabrein")];
                let marks: String = marks.into_iter().filter_map(|(is_so, mark)| is_so.then_some(mark)).collect();
                format!("\nextension {id} {name} version={version}{marks}")
            };
            let head = format!("{} named exactly {name}", counted(found.len(), "extension"));
            let ids: Value = found.iter().map(|extension| extension.id.as_str()).collect();
            return Ok(Reply::text(head + &found.iter().map(line).collect::<String>()).with("ids", ids));
        }
        let Some(extension) = found.into_iter().find(|extension| Some(&extension.id) == self.id.as_ref()) else {
            return refuse(
                Code::BadRequest,
                "no extension has both that `name` and that `id`. Pass the id that find gives.",
            );
        };
        if extension.own || extension.managed {
            let why = if extension.own { "that is Tabrein's own extension" } else { "a policy manages that extension" };
            return refuse(Code::Denied, format!("{why}, so it is never removed from here. Tell the user."));
        }
        call.act(OfferRemoval { id: extension.id, name: self.name.clone(), agent: call.agent.name.clone() }).await?;
        let text = format!(
            "pending: the user has to confirm removing {name}, in the Tabrein extension's panel and then in the \
             browser's own dialog. Nothing has been removed yet."
        );
        Ok(Reply::text(text).with("pending", true))
    }
}
