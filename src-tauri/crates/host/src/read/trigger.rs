//! Finds the control that an input would really fire, and judges it.

use tabrein_guard::irreversible::{Judgement, judge};
use tabrein_page::{Element, Output, quote};
use tabrein_protocol::Quote;
use tabrein_protocol::trigger::{Activation, FindTrigger};
use tabrein_protocol::worker::TabInfo;

use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::private_fields::page_redactor;
use crate::read::snapshot::TabSnapshot;

/// Nothing if the input fires no control.
pub async fn judge_input(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    Element { frame, node }: Element,
    by: Activation,
) -> Outcome<Option<Judgement>> {
    let Some(trigger) = context.script(snapshot.document(frame)).send(FindTrigger { node, by }).await? else {
        return Ok(None);
    };
    let judgement = judge(&trigger, context.redactor());
    // Out of its place, a quote may not look like the secret that the page masks. Finding those takes a while.
    Ok(Some(if judgement.kinds.is_empty() { judgement } else { judge(&trigger, &page_redactor(context)?) }))
}

/// Such as `the button "Pay"`.
pub fn in_words(name: &Output) -> String {
    format!("the {}", name.bare().trim_matches(['[', ']', ' ']))
}

/// Such as ` in "INV-1002 | 9,800 EUR"`, or nothing.
pub fn in_record(judgement: &Judgement) -> String {
    judgement.record.as_ref().map_or_else(String::new, |record| format!(" in {}", quote(record)))
}

/// The page's title and address.
pub fn page_quotes(context: &TabContext<'_>, info: &TabInfo) -> Vec<Quote> {
    let redactor = context.redactor();
    let quotes = [("Title", redactor.title(&info.title, &info.url)), ("Address", redactor.url(&info.url))];
    quotes
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| Quote { label: label.into(), text })
        .collect()
}
