//! Keeps an edit from destroying what the agent has not been shown.

use tabrein_guard::edit::Loss;
use tabrein_page::{ContentKey, Output, budget, content_lines, quote};
use tabrein_protocol::Code;

use crate::browser::error::{Outcome, refuse};
use crate::gate::tab::TabContext;

/// About the most that a refusal spends on what it lists.
const LISTED_TOKENS: usize = 600;

fn key_of(loss: &Loss) -> Option<ContentKey<'_>> {
    match loss {
        Loss::Line(text) => Some(ContentKey::Text(text)),
        Loss::Link(text) => Some(ContentKey::Link(text)),
        Loss::Picture(label) | Loss::Embed(label) => Some(ContentKey::Object(label)),
        Loss::Rule | Loss::Concealed => None,
    }
}

/// The refusal lists what it can, which then counts as shown.
pub fn admit_losses(context: &TabContext<'_>, name: &Output, losses: &[Loss]) -> Outcome<()> {
    let (shown, tab) = (&context.call.agent.shown, &context.tab.handle);
    if losses.contains(&Loss::Concealed) {
        return refuse(
            Code::BadRequest,
            format!(
                "{} holds more than you were shown, as a part is masked or hidden, so nothing was changed. Edit around \
                 that with `replace` or `append`, or pass overwrite to destroy it.",
                context.show(name)
            ),
        );
    }
    let unseen: Vec<_> =
        losses.iter().filter(|loss| key_of(loss).is_some_and(|key| !shown.has_content(tab, key))).collect();
    if unseen.is_empty() {
        return Ok(());
    }
    let (mut listed, mut spent) = (Vec::new(), 0);
    for loss in &unseen {
        let line = match loss {
            Loss::Line(text) => content_lines(text)[1].bare().to_owned(),
            Loss::Link(text) => format!("(the link {})", quote(text)),
            Loss::Picture(label) => format!("(the picture {})", quote(label)),
            Loss::Embed(tag) => format!("(an embedded {})", quote(tag)),
            Loss::Rule | Loss::Concealed => continue,
        };
        spent += budget::tokens(&line) + 1;
        if spent > LISTED_TOKENS.min(context.settings().limits.reply_tokens / 2) {
            listed.push(format!("… and {} more", unseen.len() - listed.len()));
            break;
        }
        shown.note_content(tab, key_of(loss).map(ContentKey::hash).as_slice());
        listed.push(line);
    }
    refuse(
        Code::BadRequest,
        format!(
            "{} holds content that you were not shown, so nothing was changed. Keep it by using `replace` or `append`, \
             or pass overwrite to destroy it:\n{}",
            context.show(name),
            listed.join("\n")
        ),
    )
}

/// What an agent has written, it knows. `before` and `after` are the text as it is shown.
pub fn note_written(context: &TabContext<'_>, before: &str, after: &str, written: &str) {
    let earlier: std::collections::HashSet<_> = before.lines().collect();
    let (shown, tab) = (&context.call.agent.shown, &context.tab.handle);
    let knew_all = earlier.iter().all(|line| line.trim().is_empty() || shown.has_content(tab, ContentKey::Text(line)));
    let new = after.lines().filter(|line| knew_all && !earlier.contains(line));
    let keys: Vec<_> = new.chain(written.lines()).map(|line| ContentKey::Text(line).hash()).collect();
    shown.note_content(tab, &keys);
}
