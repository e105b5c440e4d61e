//! Follows up text that a field did not keep as it was typed.

use tabrein_guard::{Expected, reads_back};
use tabrein_page::Element;
use tabrein_protocol::Chord;
use tabrein_protocol::model::NodeId;
use tabrein_protocol::script::{Describe, Field, Selection};
use tabrein_protocol::worker::InputEvent;

use crate::action::Action;
use crate::fault::Outcome;
use crate::typing::{key_event, keystrokes};

impl Action<'_> {
    /// A mask may only follow keys, or only a paste, so the other way is tried if the first lost anything. Answers with
    /// the fields to read back, each with its part of the text.
    pub async fn retype_if_lost(
        &mut self,
        element: Element,
        field: &Field,
        text: &str,
        keyed: bool,
    ) -> Outcome<Vec<(NodeId, String)>> {
        let whole = |element: Element| Ok(vec![(element.node, text.to_owned())]);
        let wanted = || if keyed { Expected::Formatted(text) } else { Expected::Exactly(text) };
        let Some((current, now)) = self.field_now(element).await else { return whole(element) };
        if reads_back(&now.value, wanted(), false) {
            return whole(current);
        }
        if let Some(parts) = self.spread(current, &now, text).await {
            return Ok(parts);
        }
        let paste = vec![InputEvent::Insert { text: text.to_owned() }];
        if current != element {
            // Each edit draws the field anew, so there must be only one.
            self.enter(current, field, Selection::All, paste).await?;
            return whole(self.field_now(element).await.map_or(current, |now| now.0));
        }
        // The page moved the focus on, and typing again would only put more into another field.
        let focused = self.job.script(self.seen.document(element.frame), Describe { node: None }).await?;
        if now.members.contains(&focused.node) {
            return whole(element);
        }
        // A page that keeps the value in a store of its own may write it back late.
        self.settle().await?;
        if self.describe(element).await.ok().is_none_or(|now| reads_back(&now.value, wanted(), false)) {
            return whole(element);
        }
        self.enter(element, field, Selection::All, vec![key_event(&Chord::named("Backspace"))]).await?;
        self.settle().await?;
        self.enter(element, field, Selection::All, if keyed { paste } else { keystrokes(text) }).await?;
        whole(element)
    }

    /// The field or, if the page has drawn it anew, the one control that reads as it did.
    async fn field_now(&self, element: Element) -> Option<(Element, Field)> {
        if let Ok(field) = self.describe(element).await {
            return Some((element, field));
        }
        let subject = self.seen.page.subject(element)?;
        let (was, identity) = (self.seen.page.control(subject)?, self.seen.page.identity(subject));
        let seen = self.job.read().await.ok()?;
        let frame = seen.page.frame_of(self.seen.document(element.frame))?;
        let mut twins = seen
            .page
            .controls()
            .filter(|(subject, control)| {
                seen.page.element(*subject).frame == frame && control.role == was.role && control.name == was.name
            })
            .filter(|(subject, _)| seen.page.identity(*subject).looks_like(&identity))
            .map(|(_, control)| Element { node: control.node, ..element });
        let twin = twins.next().filter(|_| twins.next().is_none())?;
        Some((twin, self.describe(twin).await.ok()?))
    }

    /// The parts, if the page itself has spread the text over this field and those after it.
    async fn spread(&self, element: Element, field: &Field, text: &str) -> Option<Vec<(NodeId, String)>> {
        let letters = |text: &str| text.chars().filter(|character| character.is_alphanumeric()).collect::<String>();
        let (mut parts, mut joined) = (Vec::new(), String::new());
        for &node in [element.node].iter().chain(&field.members) {
            let value = self.job.redactor().text(&self.describe(Element { node, ..element }).await.ok()?.value);
            joined += &letters(&value);
            parts.push((node, value));
            if parts.len() > 1 && joined == letters(text) {
                return Some(parts);
            }
        }
        None
    }
}
