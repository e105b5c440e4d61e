//! What every kind of field needs: its description, the focus, and the input that replaces its text.

use tabrein_page::{Element, Output};
use tabrein_protocol::script::{Describe, Field, FieldKind, Focus, Focused, Selection};
use tabrein_protocol::worker::{Failure, InputEvent};
use tabrein_protocol::{Chord, Code, Modifier};

use crate::act::action::Action;
use crate::act::click::click_element;
use crate::act::keys::key_event;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::read::target::Found;

pub async fn describe_field(action: &Action<'_>, element: Element) -> Outcome<Field> {
    action.script(element.frame).send(Describe { node: Some(element.node) }).await
}

pub async fn focus(action: &mut Action<'_>, element: Element, select: Selection) -> Outcome<()> {
    action.watch(element.frame).await?;
    let focus = || Focus { node: element.node, select: select.clone() };
    let mut focused = action.script(element.frame).send(focus()).await?;
    if let Focused::Refused = focused {
        click_element(action, &Found::at(element)).await?;
        focused = action.script(element.frame).send(focus()).await?;
    }
    let name = || action.show_element(element);
    match focused {
        Focused::Done => Ok(()),
        Focused::Refused => refuse(
            Code::NotActionable,
            format!("{} does not keep the keyboard's focus. See what opened over it.", name()),
        ),
        Focused::Passages(0) => refuse(
            Code::NoSuchTarget,
            format!("{} does not hold the passage to replace. Read it, and quote it exactly.", name()),
        ),
        Focused::Passages(count) => {
            refuse(Code::AmbiguousTarget, format!("{} holds that passage {count} times. Quote more of it.", name()))
        }
    }
}

/// The value as an outline gives it, for the field that `name` names.
pub fn shown_value(action: &Action<'_>, name: &Output, field: &Field) -> String {
    let name = name.mentions().next().map_or("", |mention| mention.identity.name());
    action.context.redactor().value_under(name, &field.value)
}

pub async fn send_text(
    action: &mut Action<'_>,
    element: Element,
    field: &Field,
    selection: Selection,
    events: Vec<InputEvent>,
) -> Outcome<()> {
    focus(action, element, selection.clone()).await?;
    // Focus may have made a password manager add its frame, on which Chrome takes the debugger away.
    // Where the text can be typed a second time, that is found out by trying.
    let can_repeat = matches!(selection, Selection::All);
    if action.is_trusted() && (!can_repeat || field.kind == FieldKind::Editor) {
        action.attach_again().await?;
    }
    // An editor may keep most of its text out of the page. Only its own shortcuts reach all of it.
    let reach = match (field.kind, &selection) {
        (FieldKind::Editor, Selection::All) => Some(Chord::typing('a').holding(Modifier::SHORTCUT)),
        (FieldKind::Editor, Selection::End) => {
            Some(Chord::named(if cfg!(target_os = "macos") { "ArrowDown" } else { "End" }).holding(Modifier::SHORTCUT))
        }
        _ => None,
    };
    if let Some(chord) = reach {
        action.input(element.frame, vec![key_event(&chord)]).await?;
        focus(action, element, Selection::Keep).await?;
    }
    match action.input(element.frame, events.clone()).await {
        // Typing over everything a second time comes to the same.
        Err(Fault::Browser(Failure::Detached)) if can_repeat => {
            action.attach_again().await?;
            focus(action, element, selection.clone()).await?;
            match action.input(element.frame, events.clone()).await {
                Err(Fault::Browser(Failure::Detached)) => action.use_dom_events(),
                outcome => return outcome,
            }
            focus(action, element, selection).await?;
            action.input(element.frame, events).await
        }
        outcome => outcome,
    }
}
