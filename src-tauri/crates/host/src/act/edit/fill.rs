//! Gives any kind of control a value.

use tabrein_page::Element;
use tabrein_protocol::script::{Field, FieldKind, Purpose, Selection};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, Target};

use crate::act::action::Action;
use crate::act::edit::checkbox::{check_among, set_checked};
use crate::act::edit::field::{describe_field, focus};
use crate::act::edit::options::{autocomplete, choose, pick_from_dropdown};
use crate::act::edit::slider::slide;
use crate::act::edit::typing::{Typing, type_into};
use crate::act::edit::verify::Typed;
use crate::act::pointer::approach;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::read::target::Use;

pub struct Filling {
    /// The first of `values`, as text to type.
    pub typing: Typing,
    pub values: Vec<String>,
    /// After typing into an autocomplete, take its matching suggestion.
    pub pick: bool,
}

/// Fills the target and notes the step. Answers with the field, and with what to read back if it was typed into.
pub async fn fill(
    action: &mut Action<'_>,
    target: &Target,
    why: Use,
    filling: &Filling,
) -> Outcome<(Element, Option<Typed>)> {
    let (found, _) = approach(action, target, why, Purpose::Type).await?;
    let mut field = describe_field(action, found.element).await?;
    let element = Element { node: field.node, ..found.element };
    let name = action.name_of(element);
    if field.locked.is_some() && matches!(field.kind, FieldKind::Line | FieldKind::Lines) {
        // Some fields stay read-only until they have the focus, to keep autofill out.
        _ = focus(action, element, Selection::Keep).await;
        field = describe_field(action, element).await?;
    }
    // Such a field mostly shows what was chosen from a list that a click on it opens.
    if filling.pick && field.kind == FieldKind::Line && field.locked.as_deref() == Some("read-only") {
        match pick_from_dropdown(action, element, &filling.values).await {
            Ok(()) => {
                action.add_step(name.with_prefix("set "));
                return Ok((element, None));
            }
            Err(Fault::Tool(error)) if error.code == Code::NoSuchTarget => {}
            Err(fault) => return Err(fault),
        }
    }
    let shown = || action.context.show(&name);
    if let Some(locked) = &field.locked {
        return refuse(
            Code::NotActionable,
            format!("{} is {locked}. Click it, or do what the page needs to unlock it.", shown()),
        );
    }
    if filling.values.len() != 1
        && !matches!(field.kind, FieldKind::Choice | FieldKind::Dropdown | FieldKind::Autocomplete | FieldKind::Group)
    {
        return refuse(Code::BadRequest, format!("{} takes one value. Pass `value`.", shown()));
    }
    let outcome = set_value(action, element, &field, filling).await;
    match &outcome {
        Ok((verb, _)) => action.add_step(name.with_prefix(verb)),
        // The value itself made the page open it.
        Err(Fault::Browser(Failure::Dialog(_))) if action.context.call.has_acted() => {
            action.add_step(name.with_prefix("set "))
        }
        Err(_) => {}
    }
    Ok((element, outcome?.1))
}

/// Answers with the verb for what it did.
async fn set_value(
    action: &mut Action<'_>,
    element: Element,
    field: &Field,
    filling: &Filling,
) -> Outcome<(&'static str, Option<Typed>)> {
    let shown = || action.show_element(element);
    if filling.typing.secret.is_some() && field.kind != FieldKind::Line {
        return refuse(
            Code::ProtectedField,
            format!("{} is not a one-line field, and a secret goes into no other. Choose one.", shown()),
        );
    }
    let (mut typed, text) = (None, filling.typing.text.as_str());
    let verb = match field.kind {
        FieldKind::Autocomplete if filling.pick => {
            typed = autocomplete(action, element, field, &filling.typing, &filling.values).await?;
            "set "
        }
        FieldKind::Line | FieldKind::Lines | FieldKind::Editor | FieldKind::Autocomplete => {
            typed = Some(type_into(action, element, field, &filling.typing).await?);
            "typed into "
        }
        FieldKind::Choice => {
            typed = choose(action, element, field, &filling.values).await?;
            "set "
        }
        FieldKind::Dropdown => pick_from_dropdown(action, element, &filling.values).await.map(|()| "set ")?,
        FieldKind::Checkbox | FieldKind::Radio => set_checked(action, element, field, text).await?,
        FieldKind::Group => check_among(action, element, field, &filling.values).await.map(|()| "set ")?,
        FieldKind::Slider => slide(action, element, field, text).await.map(|()| "set ")?,
        FieldKind::File => {
            return refuse(
                Code::NotActionable,
                format!("{} takes a file. Use upload_file, or ask the user to choose it.", shown()),
            );
        }
        FieldKind::Frame | FieldKind::Other => {
            return refuse(
                Code::NotActionable,
                format!("{} is not a field. If a click opens one, click it first.", shown()),
            );
        }
    };
    Ok((verb, typed))
}
