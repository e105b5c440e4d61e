//! Finds the control that an input would really fire, and judges it.

use tabrein_guard::irreversible::{Judgement, control_in_words, judge};
use tabrein_messages::t;
use tabrein_page::{Description, Element, quote};
use tabrein_protocol::trigger::{Activation, FindTrigger};
use tabrein_protocol::worker::TabInfo;
use tabrein_protocol::{Irreversible, Quote};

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
    let judgement = if judgement.kinds.is_empty() { judgement } else { judge(&trigger, &page_redactor(context)?) };
    if judgement.kinds.contains(&Irreversible::Pay) {
        context.call.trace().amount.clone_from(&judgement.amount);
    }
    Ok(Some(judgement))
}

/// Such as `the button "Pay"`.
pub fn in_words(Description { role, name, .. }: &Description) -> String {
    control_in_words(role, (!name.is_empty()).then(|| quote(name)))
}

/// Such as `the button "Pay" in "INV-1002 · 9,800 EUR"`.
pub fn in_record(control: &str, judgement: &Judgement) -> String {
    let with_record = |record: &String| t!("control-in-record", control = control, record = quote(record));
    judgement.record.as_ref().map_or_else(|| control.to_owned(), with_record)
}

/// The page's title and address.
pub fn page_quotes(context: &TabContext<'_>, info: &TabInfo) -> Vec<Quote> {
    let redactor = context.redactor();
    let quotes = [("quote-title", redactor.title(&info.title, &info.url)), ("quote-address", redactor.url(&info.url))];
    quotes
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| Quote { label: t!(label), text })
        .collect()
}
