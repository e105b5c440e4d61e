//! Asks the user about a page load that was not sent.

use tabrein_guard::Location;
use tabrein_guard::sites::Standing;
use tabrein_page::quote;

use crate::act::guards::site_list;
use crate::browser::error::Outcome;
use crate::gate::question::{Question, obtain};
use crate::gate::tab::TabContext;
use crate::read::trigger::page_quotes;
use crate::state::drivers::HeldLoad;
use crate::state::hash::hash_of;

/// Returns once it may be sent. It stays held only while the user has yet to answer.
pub async fn ask_about_load(context: &TabContext<'_>, held: &HeldLoad) -> Outcome<()> {
    let call = context.call;
    let answer = async {
        if held.is_blocked {
            Standing::Blocked.admit(false)?;
        }
        loop {
            let mut question = Question::new(call);
            question.add_destination(call, &held.location);
            if !question.has_reason() {
                return Ok(());
            }
            let info = context.inspect().await?.info;
            let address = context.redactor().with_full_urls().url(&held.location.raw());
            let request = &mut question.request;
            request.summary = format!("let a page that holds its text or its address go on to {}", quote(&address));
            (request.site, request.tab) = (site_list([&held.location]), Some(context.tab_id()));
            if call.sites().admit_tab(&info).is_ok() && Location::of(&info.url).is_web() {
                request.page = page_quotes(context, &info);
            }
            // A sign-in's redirect has another address each time.
            question.key = hash_of(&[&call.agent.name, "load", &request.site]);
            obtain(call, &question, true).await?;
        }
    };
    let answer: Outcome<()> = answer.await;
    if !answer.as_ref().is_err_and(|fault| fault.is_pending()) {
        context.driver().held = None;
    }
    answer
}
