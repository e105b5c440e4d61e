//! Puts what a page has copied on the agent's clipboard, and tells of it.

use std::cell::RefCell;

use tabrein_guard::Clipboard;
use tabrein_page::{Output, content_lines, quote};
use tabrein_protocol::editing::Copied;
use tabrein_protocol::worker::Failure;

use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::private_fields::{known_by_context, masking_redactor, private_fields};
use crate::read::snapshot::ReadOptions;
use crate::read::tab::read_tab_with;

/// Shorter text is quoted in the line that tells of the copy.
const MAX_QUOTED_CHARS: usize = 200;

/// `copied` comes with the document that it was copied in. Answers with the lines for the reply.
pub async fn keep_copied(context: &TabContext<'_>, copied: (String, Copied)) -> Vec<Output> {
    // What the agent copied earlier must not be pasted in its place.
    context.call.agent.clipboard.take();
    let clipboard = match clipboard_of(context, copied).await {
        Ok(Ok(clipboard)) => clipboard,
        Ok(Err(why)) => return vec![format!("note: what the page copied was not kept, as {why}").into()],
        Err(_) => {
            return vec!["note: what the page copied was not kept, as the page could not be read".to_owned().into()];
        }
    };
    let lines = describe(clipboard.shown());
    context.call.agent.clipboard.replace(Some(clipboard));
    lines
}

async fn clipboard_of(context: &TabContext<'_>, copied: (String, Copied)) -> Outcome<Result<Clipboard, String>> {
    let masked = RefCell::default();
    let snapshot = read_tab_with(context, ReadOptions { masked: Some(&masked), ..ReadOptions::default() }).await?;
    let site = snapshot.site(snapshot.page.frame_of(&copied.0).ok_or(Failure::Gone)?);
    let masked: Vec<_> = masked.into_inner().into_values().flatten().collect();
    let mut private = private_fields(context, &snapshot.state).await?.values;
    private.extend(known_by_context(context, &masked));
    Ok(Clipboard::new(copied.1, site, &masking_redactor(context, context.redactor(), &private)?, &masked))
}

fn describe(text: &str) -> Vec<Output> {
    // A sheet copies all of its empty cells too.
    let text = text.lines().map(|line| line.trim_end_matches('\t')).collect::<Vec<_>>().join("\n");
    let text = text.trim_end_matches('\n');
    if text.is_empty() {
        return vec!["copied something that has no text to your clipboard".to_owned().into()];
    }
    let mut lines = content_lines(text);
    if !text.contains('\n') && text.chars().count() <= MAX_QUOTED_CHARS {
        return vec![lines.swap_remove(1).with_text(format!("copied {} to your clipboard", quote(text)))];
    }
    lines.insert(0, "copied to your clipboard:".to_owned().into());
    lines
}
