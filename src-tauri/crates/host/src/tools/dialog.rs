//! `handle_dialog`: answers the browser's own dialogs.

use async_trait::async_trait;
use tabrein_guard::sites::Visit;
use tabrein_guard::{Location, gate};
use tabrein_messages::message;
use tabrein_protocol::tools::HandleDialog;
use tabrein_protocol::worker::{AnswerDialog, Settle};
use tabrein_protocol::{Code, Reply};

use crate::act::guards::note_harmless_input;
use crate::browser::error::{Outcome, refuse};
use crate::reply::diff::action_reply;
use crate::reply::page::remembered_page;
use crate::tools::handler::{Discards, Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for HandleDialog {
    fn targets(&self) -> Targets<'_> {
        let content = self.text.clone().filter(|_| self.accept).map(|text| vec![text]);
        Targets { content, ..Targets::default() }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(match (self.accept, &self.text) {
            (true, Some(text)) => message!("do-answer-dialog", text = words.typed(text, None)),
            (true, None) => message!("do-accept-dialog"),
            (false, _) => message!("do-dismiss-dialog"),
        })
    }

    fn policy(&self) -> Policy {
        let discards_page = if self.accept { Discards::IfLeaving } else { Discards::Never };
        Policy { always_asks: true, discards_page, accepts_dialog: self.accept, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        gate::admit_input(self.text.as_deref().unwrap_or_default())?;
        // A dialog may be another frame's. Dismissing it is how the page is got back, but accepting it is acting there.
        let state = context.inspect().await?;
        let mut shown = None;
        context.call.agent.shown.update_view(&context.tab.handle, |view| shown = view.dialog.take());
        // The user may have answered the one that the agent saw, and the page have asked something else.
        if let Some(dialog) = state.dialog.as_ref().filter(|dialog| self.accept && dialog.kind != "beforeunload")
            && shown.is_some_and(|shown| shown != dialog.message)
        {
            let blocked = context.blocked_by(dialog.clone()).explain(context.redactor());
            let cause = "this is not the dialog that you were shown, so it was not accepted";
            return refuse(Code::PageChanged, format!("{cause}: {}", blocked.message));
        }
        if let Some(location) =
            state.dialog.map(|dialog| Location::of(&dialog.url)).filter(|at| self.accept && at.site().is_some())
        {
            context.call.sites().admit(Visit { location: &location, shared: state.info.shared, writes: true })?;
        }
        note_harmless_input(context, false);
        context.begin(Vec::new()).await?;
        if !context.act(AnswerDialog { tab: context.tab_id(), accept: self.accept, text: self.text.clone() }).await? {
            return refuse(
                Code::BadRequest,
                "no dialog of the browser's is open in this tab. For one in the page, click its buttons.",
            );
        }
        let done = if self.accept { "accepted the dialog" } else { "dismissed the dialog" };
        action_reply(
            context,
            vec![done.to_owned()],
            remembered_page(context).map(|page| (page, None)),
            context.send(Settle { tab: context.tab_id() }).await,
        )
        .await
    }
}
