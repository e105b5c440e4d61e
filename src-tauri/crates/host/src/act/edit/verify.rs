//! Checks that fields hold what was typed, and types again where a page lost it.

use std::sync::Arc;

use tabrein_guard::{Expected, reads_back};
use tabrein_page::{Element, Output, quote};
use tabrein_protocol::Chord;
use tabrein_protocol::model::NodeId;
use tabrein_protocol::script::{Describe, DescribeAll, Field, FieldKind, Selection};
use tabrein_protocol::worker::InputEvent;

use crate::act::action::Action;
use crate::act::edit::field::{describe_field, send_text, shown_value};
use crate::act::keys::{key_event, keystrokes};
use crate::browser::error::Outcome;
use crate::read::tab::read_tab;

/// Text that has been typed, to be read back once the page has had its say.
pub struct Typed {
    pub document: Arc<str>,
    /// The field, or each box of a split code with its character.
    pub parts: Vec<(NodeId, String)>,
    pub selection: Selection,
    pub name: Output,
}

/// How a field differs from what was typed.
pub struct Difference {
    pub line: Output,
    /// Letters or digits are missing, and not only laid out another way.
    pub loses_text: bool,
}

fn expected<'a>(selection: &Selection, text: &'a str) -> Expected<'a> {
    match selection {
        Selection::All => Expected::Exactly(text),
        Selection::End => Expected::EndingWith(text),
        Selection::Keep | Selection::Passage(_) => Expected::Containing(text),
    }
}

/// A field that is no longer there to ask is passed over.
pub async fn read_back(action: &Action<'_>, typed: &[Typed]) -> Vec<Difference> {
    let mut differences = Vec::new();
    for together in typed.chunk_by(|one, other| one.document == other.document) {
        let nodes = together.iter().flat_map(|typed| &typed.parts).map(|part| part.0).collect();
        let fields = action.context.script(&together[0].document).send(DescribeAll { nodes }).await;
        let mut fields = fields.unwrap_or_default().into_iter();
        for typed in together {
            let own: Vec<_> = fields.by_ref().take(typed.parts.len()).collect();
            differences.extend(difference(action, typed, own));
        }
    }
    differences
}

/// `fields` describe the parts of `typed`.
fn difference(action: &Action<'_>, typed: &Typed, fields: Vec<Option<Field>>) -> Option<Difference> {
    let (mut differs, mut loses_text, mut value) = (false, false, String::new());
    for ((_, text), field) in typed.parts.iter().zip(fields) {
        let field = field?;
        if field.protected {
            let line = typed.name.clone().with_prefix("note: ").with_suffix(" is still empty");
            return (!field.filled && !text.is_empty()).then_some(Difference { line, loses_text: true });
        }
        // A chosen option's label is known only in its redacted form.
        if action.context.redactor().text(&field.value) != *text {
            differs |= !reads_back(&field.value, expected(&typed.selection, text), field.kind == FieldKind::Editor);
            loses_text |= !reads_back(&field.value, Expected::Formatted(text), false);
        }
        value += &shown_value(action, &typed.name, &field);
    }
    let value: String = value.chars().take(300).collect();
    let line = typed
        .name
        .clone()
        .with_prefix("note: ")
        .with_suffix(&format!(" holds {}, which differs from what was typed", quote(&value)));
    differs.then_some(Difference { line, loses_text })
}

/// A mask may only follow keys, or only a paste, so the other way is tried if the first lost anything. Answers with
/// the fields to read back, each with its part of the text.
pub async fn retype_if_lost(
    action: &mut Action<'_>,
    element: Element,
    field: &Field,
    text: &str,
    keyed: bool,
) -> Outcome<Vec<(NodeId, String)>> {
    let whole = |element: Element| Ok(vec![(element.node, text.to_owned())]);
    let wanted = || {
        if keyed { Expected::Formatted(text) } else { Expected::Exactly(text) }
    };
    let Some((current, now)) = field_now(action, element).await else { return whole(element) };
    if reads_back(&now.value, wanted(), false) {
        return whole(current);
    }
    if let Some(parts) = spread(action, current, &now, text).await {
        return Ok(parts);
    }
    let paste = vec![InputEvent::Insert { text: text.to_owned() }];
    if current != element {
        // Each edit draws the field anew, so there must be only one.
        send_text(action, current, field, Selection::All, paste).await?;
        return whole(field_now(action, element).await.map_or(current, |now| now.0));
    }
    // The page moved the focus on, and typing again would only put more into another field.
    let focused = action.script(element.frame).send(Describe { node: None }).await?;
    if now.members.contains(&focused.node) {
        return whole(element);
    }
    // A page that keeps the value in a store of its own may write it back late.
    action.settle().await?;
    if describe_field(action, element).await.ok().is_none_or(|now| reads_back(&now.value, wanted(), false)) {
        return whole(element);
    }
    send_text(action, element, field, Selection::All, vec![key_event(&Chord::named("Backspace"))]).await?;
    action.settle().await?;
    send_text(action, element, field, Selection::All, if keyed { paste } else { keystrokes(text) }).await?;
    whole(element)
}

/// The field or, if the page has drawn it anew, the one control that reads as it did.
async fn field_now(action: &Action<'_>, element: Element) -> Option<(Element, Field)> {
    if let Ok(field) = describe_field(action, element).await {
        return Some((element, field));
    }
    let subject = action.snapshot().page.subject(element)?;
    let (was, identity) = (action.snapshot().page.control(subject)?, action.snapshot().page.identity(subject));
    let snapshot = read_tab(action.context).await.ok()?;
    let frame = snapshot.page.frame_of(action.snapshot().document(element.frame))?;
    let mut twins = snapshot
        .page
        .controls()
        .filter(|(subject, control)| {
            snapshot.page.element(*subject).frame == frame && control.role == was.role && control.name == was.name
        })
        .filter(|(subject, _)| snapshot.page.identity(*subject).looks_like(&identity))
        .map(|(_, control)| Element { node: control.node, ..element });
    let twin = twins.next().filter(|_| twins.next().is_none())?;
    Some((twin, describe_field(action, twin).await.ok()?))
}

/// The parts, if the page itself has spread the text over this field and those after it.
async fn spread(action: &Action<'_>, element: Element, field: &Field, text: &str) -> Option<Vec<(NodeId, String)>> {
    let letters = |text: &str| text.chars().filter(|character| character.is_alphanumeric()).collect::<String>();
    let (mut parts, mut joined) = (Vec::new(), String::new());
    for &node in [element.node].iter().chain(&field.members) {
        let value =
            action.context.redactor().text(&describe_field(action, Element { node, ..element }).await.ok()?.value);
        joined += &letters(&value);
        parts.push((node, value));
        if parts.len() > 1 && joined == letters(text) {
            return Some(parts);
        }
    }
    None
}
