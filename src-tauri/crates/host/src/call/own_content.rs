//! Around each write: notes what the agent gives a page of its own, and takes up a load that was held for that.

use tabrein_guard::Location;
use tabrein_guard::cross_site::Cause;
use tabrein_guard::sites::Visit;
use tabrein_protocol::{Access, Code, Reply};

use crate::browser::error::{Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::state::drivers::Way;
use crate::tools::handler::Handler;
use crate::tools::navigation::resume_load;

pub async fn note_start(handler: &dyn Handler, context: &TabContext<'_>) -> Outcome<()> {
    // Navigation sees to all this itself, as it may go on with a load that was held.
    if context.access != Access::Write {
        return Ok(());
    }
    let guard = context.call.cross_site();
    if let Some(texts) = handler.targets().content.filter(|_| guard.has_seen_any()) {
        context.call.gives_content.set(true);
        guard.note_written_on(&Location::of(&context.inspect().await?.info.url));
        texts.iter().for_each(|text| guard.note_own_text(text));
    }
    let mut driver = context.driver();
    (driver.cause, driver.held, driver.link_end) = (Cause::Other, None, None);
    Ok(())
}

/// `reply` tells what the write did.
pub async fn after_held_load(context: &TabContext<'_>, reply: Reply) -> Outcome<Reply> {
    let held = (context.access != Access::Close).then(|| context.driver().held.clone()).flatten();
    let Some(held) = held else { return Ok(reply) };
    if held.is_blocked {
        return Ok(with_held_note(context, reply));
    }
    context.call.is_repeatable.set(false);
    let (site, way) = (site_name(context, &held.location), held.way);
    let error = match resume_load(context, held).await {
        Ok(next) => {
            let fields = reply.fields.into_iter().chain(next.fields.into_iter().filter(|_| way == Way::SameTab));
            return Ok(Reply { text: format!("{}\n{}", reply.text, next.text), fields: fields.collect(), image: None });
        }
        Err(fault) => fault.explain(context.redactor()),
    };
    let advice = match way {
        Way::ByPage => "Once they have allowed it, repeat the step that led there.",
        _ => "To go on waiting, navigate to \"forward\".",
    };
    let cause = match error.code {
        Code::ApprovalPending => format!("the page was going on to {site}, and the user has been asked. {advice}"),
        _ => format!("{} The page did not go on to {site}.", error.message),
    };
    refuse(error.code, format!("{cause}\nDone before that:\n{}", reply.text))
}

/// Tells of a load that was held and is not asked about now, such as a redirect that came after its action had ended.
pub fn with_held_note(context: &TabContext<'_>, reply: Reply) -> Reply {
    let mut driver = context.driver();
    if driver.agent.as_ref().is_none_or(|agent| agent.0 != context.call.agent.name) {
        return reply;
    }
    let note = match driver.held.take_if(|held| held.is_blocked).as_ref().or(driver.held.as_ref()) {
        Some(held) if held.is_blocked => {
            "the page led to a site that the user has blocked, which was not loaded (site_blocked)".to_owned()
        }
        Some(held) if held.way != Way::ByPage => format!(
            "the page was kept from going on to {}. To ask the user, navigate to \"forward\"",
            site_name(context, &held.location)
        ),
        _ => return reply,
    };
    Reply { text: format!("{}\nnote: {note}", reply.text), ..reply }
}

/// Where a redirect led is the agent's to know only if it may read that site.
fn site_name(context: &TabContext<'_>, location: &Location) -> String {
    let may_read = context.call.sites().admit(Visit { location, shared: false, writes: false }).is_ok();
    location.site().filter(|_| may_read).unwrap_or_else(|| "another site".to_owned())
}
