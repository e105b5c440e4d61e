//! Puts text into a field, by insertion where that works and key by key where it does not.

use tabrein_guard::{MASK_PREFIX, gate};
use tabrein_page::{Element, MAX_VALUE_CHARS};
use tabrein_protocol::script::{Field, FieldKind, Protect, Selection};
use tabrein_protocol::worker::InputEvent;
use tabrein_protocol::{Chord, Code};
use tabrein_settings::SiteGlob;

use crate::act::action::Action;
use crate::act::edit::field::{send_text, shown_value};
use crate::act::edit::verify::{Typed, retype_if_lost};
use crate::act::keys::{insertion, key_event, keystrokes};
use crate::browser::error::{Outcome, refuse};

/// Longer text is always inserted: no mask or autocomplete wants it, and each key costs time.
const MAX_KEYED_CHARS: usize = 200;

#[derive(Clone)]
pub struct Typing {
    pub text: String,
    /// What the text takes the place of.
    pub selection: Selection,
    pub overwrite: bool,
    /// If the text is a stored secret, the sites that it is bound to.
    pub secret: Option<Vec<SiteGlob>>,
    /// Use keys for short text even where nothing shows that the field listens to them.
    pub prefer_keys: bool,
}

/// `field` is the element's description, of a kind that takes text.
pub async fn type_into(action: &mut Action<'_>, element: Element, field: &Field, typing: &Typing) -> Outcome<Typed> {
    admit_typing(action, element, field, typing)?;
    let Typing { text, selection, .. } = typing;
    let (document, name) = (action.snapshot().document(element.frame).clone(), action.name_of(element));
    if typing.secret.is_some() {
        // Only the whole value is masked, so the agent must not be able to edit it and read the rest.
        action.watch(element.frame).await?;
        for &node in [element.node].iter().chain(&field.boxes) {
            action.context.script(&document).send(Protect { node }).await?;
        }
    }
    let characters = text.chars().count();
    let mut parts = vec![(element.node, text.clone())];
    if characters > 1 && field.boxes.len() > 1 {
        let code = text.chars().filter(|character| !matches!(character, ' ' | '-')).map(String::from);
        if code.clone().count() > field.boxes.len() {
            return refuse(
                Code::BadRequest,
                format!("this code has {} boxes, fewer than the text needs. Check it.", field.boxes.len()),
            );
        }
        parts = field.boxes.iter().copied().zip(code).collect();
        for (node, character) in &parts {
            send_text(action, Element { node: *node, ..element }, field, Selection::All, keystrokes(character)).await?;
        }
        return Ok(Typed { document, parts, selection: Selection::All, name });
    }
    let can_key = characters <= MAX_KEYED_CHARS && field.kind != FieldKind::Editor;
    let keyed = can_key && (field.wants_keys || typing.prefer_keys);
    let events = match text.as_str() {
        "" if matches!(selection, Selection::End) || (field.value.is_empty() && !field.protected) => Vec::new(),
        "" => vec![key_event(&Chord::named("Backspace"))],
        // In one piece, so that a page that moves the focus or echoes each key gives away no part of it.
        _ if typing.secret.is_some() => vec![InputEvent::Insert { text: text.clone() }],
        _ if keyed => keystrokes(text),
        // An editor would take a last key as a cue to close a bracket or to complete a word.
        _ if field.kind == FieldKind::Editor => vec![InputEvent::Insert { text: text.clone() }],
        _ => insertion(text),
    };
    send_text(action, element, field, selection.clone(), events).await?;
    if can_key && !field.protected && typing.secret.is_none() && !text.is_empty() && matches!(selection, Selection::All)
    {
        parts = retype_if_lost(action, element, field, text, keyed).await?;
    }
    Ok(Typed { document, parts, selection: selection.clone(), name })
}

fn admit_typing(action: &Action<'_>, element: Element, field: &Field, typing: &Typing) -> Outcome<()> {
    let site = action.snapshot().site(element.frame);
    match &typing.secret {
        Some(sites) => gate::admit_secret(sites, &site)?,
        None if field.protected => gate::admit_protected_field(action.context.settings(), &site)?,
        None => {}
    }
    let shown = shown_value(action, &action.name_of(element), field);
    let unseen = match &typing.selection {
        Selection::All => {
            shown.contains(MASK_PREFIX) || shown.contains("?…") || shown.chars().nth(MAX_VALUE_CHARS).is_some()
        }
        // Matching against the real value would let an agent guess a masked one.
        Selection::Passage(passage) if !shown.contains(passage.as_str()) => {
            return refuse(
                Code::NoSuchTarget,
                "the field does not show the passage to replace. Read it, and quote it exactly.",
            );
        }
        _ => false,
    };
    if unseen && !typing.overwrite {
        return refuse(
            Code::BadRequest,
            "the field holds more than you were shown, as its value is masked or cut. Pass overwrite to replace all \
             of it, or use type_text with `replace` or `append`.",
        );
    }
    Ok(())
}
