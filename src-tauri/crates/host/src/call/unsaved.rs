//! Finds out whether a call would cost the user text that they have typed.

use tabrein_messages::t;
use tabrein_page::quote;
use tabrein_protocol::worker::{FindUnsaved, Unsaved};

use crate::browser::error::Outcome;
use crate::reply::page::tab_line;
use crate::tools::handler::{Discards, Scope};

/// What the user stands to lose, in words for them.
pub async fn possible_loss(scope: &Scope<'_>, discards: Discards) -> Outcome<Option<String>> {
    let Some(context) = scope.tab.as_ref().filter(|_| discards != Discards::Never) else { return Ok(None) };
    let find = || context.send(FindUnsaved { tab: context.tab_id(), if_leaving: discards == Discards::IfLeaving });
    let mut unsaved = find().await?;
    if unsaved == Unsaved::None {
        return Ok(None);
    }
    let info = context.inspect().await?.info;
    if info.frozen && context.call.sites().admit_tab(&info).is_ok() && context.wake().await.unwrap_or_default() {
        unsaved = find().await?;
    }
    let title = quote(&tab_line(&context.tab.handle, &info, context.redactor()).title);
    Ok(match unsaved {
        Unsaved::None => None,
        Unsaved::Text => Some(t!("loss-typed", title = title)),
        Unsaved::Unknown => Some(t!("loss-unknown", title = title)),
    })
}
