//! `press_key`.

use async_trait::async_trait;
use tabrein_messages::{message, t};
use tabrein_page::Element;
use tabrein_protocol::editing::ClipboardOperation;
use tabrein_protocol::script::{FieldKind, Selection};
use tabrein_protocol::tools::PressKey;
use tabrein_protocol::trigger::Activation;
use tabrein_protocol::{Chord, Code, Reply, Target};

use crate::act::action::Action;
use crate::act::edit::document::{Part, select_passage};
use crate::act::edit::field::focus;
use crate::act::edit::fill::{Aimed, aim_at_field, takes_text};
use crate::act::keyboard::focused_in;
use crate::act::press::{admit_key, press};
use crate::act::user::yield_to_user;
use crate::browser::error::{Outcome, refuse};
use crate::read::target::Use;
use crate::tools::handler::{Handler, Scope, Targets};
use crate::tools::words::{Words, joined};

#[async_trait(?Send)]
impl Handler for PressKey {
    fn targets(&self) -> Targets<'_> {
        let chords = self.key.as_ref().map(|keys| keys.0.as_slice());
        let content = chords.map(|chords| vec![chords.iter().map(|chord| chord.key.text.as_str()).collect()]);
        // Where a later key goes is not known beforehand.
        let fires = match chords {
            Some([only]) => {
                Some((self.target.as_ref(), Activation::Key { key: only.key.clone(), modifiers: only.modifiers }))
            }
            _ => None,
        };
        Targets { content, fires, ..Targets::elements(&self.target, Use::Act) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let name = |chord: &Chord| {
            let key = chord.to_string();
            match &words.clipboard {
                Some(text) if chord.clipboard_operation() == Some(ClipboardOperation::Paste) => {
                    t!("key-to-paste", key = key, text = words.typed(text, None))
                }
                _ if !chord.is_printable() => key,
                _ if key.chars().count() > 1 && words.shows_text => key,
                _ => words.text(&key).unwrap_or_else(|| t!("key-unnamed")),
            }
        };
        let select = self.select.iter().map(|passage| message!("do-select", text = words.typed(passage, None)));
        let keys = self
            .key
            .iter()
            .map(|keys| message!("do-press", keys = keys.0.iter().map(name).collect::<Vec<_>>().join(", ")));
        let action = joined(select.chain(keys).map(|action| words.say(action)), "joined-and");
        match &self.target {
            Some(target) => t!("on-target", action = action, target = words.target(target)),
            None => action,
        }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let chords = self.key.as_ref().map_or(&[][..], |keys| &keys.0);
        let passage = self.select.as_deref().filter(|passage| !passage.is_empty());
        if chords.is_empty() && passage.is_none() {
            return refuse(Code::BadRequest, "press_key needs `key`, `select` or both. Pass one.");
        }
        let mut action = Action::start(scope.tab()?).await?;
        let steps = async {
            let aimed = prepare(&mut action, self.target.as_ref(), passage, chords.first()).await?;
            press_all(&mut action, aimed, chords).await
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

/// Moves the focus and the selection. Answers with the field that the first key is meant for, if it is one.
async fn prepare(
    action: &mut Action<'_>,
    target: Option<&Target>,
    passage: Option<&str>,
    first: Option<&Chord>,
) -> Outcome<Option<Element>> {
    let mut aimed = aim_at_field(action, target, Use::Act).await?;
    if let Some(passage) = passage.filter(|_| target.is_none() && !takes_text(&aimed.field)) {
        let first_line = Target::Text(passage.trim().lines().next().unwrap_or_default().to_owned());
        aimed = Aimed { part: Part::default(), ..aim_at_field(action, Some(&first_line), Use::Read).await? };
    }
    let Aimed { element, field, part, .. } = aimed;
    first.map_or(Ok(()), |chord| admit_key(action, element.frame, &field, chord))?;
    match (passage, target) {
        (Some(passage), _) => select_passage(action, element, &field, &part, passage).await?,
        (None, Some(_)) => focus(action, element, Selection::Keep).await?,
        (None, None) => yield_to_user(action, element).await?,
    }
    Ok(takes_text(&field).then_some(element))
}

/// A key such as Tab is meant to move the focus, and the next goes where that is. After a character it must have stayed.
async fn press_all(action: &mut Action<'_>, mut meant: Option<Element>, chords: &[Chord]) -> Outcome<()> {
    for (index, chord) in chords.iter().enumerate() {
        let pressed = async {
            let (element, field) = focused_in(action, 0).await?;
            if meant.is_some_and(|meant| meant != element) && field.kind != FieldKind::Sink {
                let name = action.show_element(element);
                return refuse(
                    Code::NotActionable,
                    format!("the page moved the focus to {name}, so {chord} was not pressed. Read the page."),
                );
            }
            meant = (chord.is_printable() && takes_text(&field)).then_some(element);
            press(action, element, &field, chord).await
        };
        // A dialog is a result at the end of a call, but a failure if it keeps keys from being pressed.
        match pressed.await {
            Err(fault) if index + 1 < chords.len() => return Err(fault.explain(action.context.redactor()).into()),
            outcome => outcome?,
        }
    }
    Ok(())
}
