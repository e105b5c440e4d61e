//! Leaves the focus with a user who is typing.

use futures_util::future::join_all;
use tabrein_page::Element;
use tabrein_protocol::Code;
use tabrein_protocol::settle::IsUserTyping;

use crate::act::action::Action;
use crate::browser::error::{Outcome, refuse};

/// Comes before the focus is moved to `element`. An action that has begun goes on, as its keys are guarded.
pub async fn yield_to_user(action: &Action<'_>, element: Element) -> Outcome<()> {
    if action.context.call.has_acted() {
        return Ok(());
    }
    let ask =
        |frame| action.script(frame).send(IsUserTyping { node: (frame == element.frame).then_some(element.node) });
    let answers = join_all((0..action.snapshot().page.frames.len()).map(ask)).await;
    if answers.into_iter().any(|answer| answer.unwrap_or_default()) {
        return refuse(
            Code::TabBusy,
            "the user is typing in this page, so nothing was done. Try again in a few seconds, or work in another tab.",
        );
    }
    Ok(())
}
