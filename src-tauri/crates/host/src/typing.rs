//! Puts text into a field, by insertion where that works and key by key where it does not.

use std::sync::Arc;

use tabrein_guard::{MASK_PREFIX, gate};
use tabrein_page::{Element, MAX_VALUE_CHARS, Output};
use tabrein_protocol::model::NodeId;
use tabrein_protocol::script::{Describe, Field, FieldKind, Focus, Focused, Protect, Selection};
use tabrein_protocol::worker::{Failure, InputEvent};
use tabrein_protocol::{Chord, Code, Modifier};
use tabrein_settings::SiteGlob;

use crate::action::Action;
use crate::fault::{Fault, Outcome, refuse};
use crate::resolve::Found;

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

/// Text that has been typed, to be read back once the page has had its say.
pub struct Typed {
    pub document: Arc<str>,
    /// The field, or each box of a split code with its character.
    pub parts: Vec<(NodeId, String)>,
    pub selection: Selection,
    pub name: Output,
}

pub fn key_event(chord: &Chord) -> InputEvent {
    InputEvent::Key { key: chord.key.clone(), modifiers: chord.modifiers, command: chord.command().map(str::to_owned) }
}

/// Keys for what a keyboard has, and insertion for the rest. A line break is never the Enter key, which could submit.
pub fn keystrokes(text: &str) -> Vec<InputEvent> {
    let mut events = Vec::new();
    for character in text.chars() {
        match events.last_mut() {
            _ if character == ' ' || character.is_ascii_graphic() => events.push(key_event(&Chord::typing(character))),
            Some(InputEvent::Insert { text }) => text.push(character),
            _ => events.push(InputEvent::Insert { text: character.into() }),
        }
    }
    events
}

/// One insertion, but the last character is a key, so that whatever listens to keys sees the whole value.
fn insertion(text: &str) -> Vec<InputEvent> {
    let last = text.chars().next_back().map_or(0, char::len_utf8);
    let (body, last) = text.split_at(text.len() - last);
    match last.chars().next() {
        Some(character) if character.is_alphanumeric() => {
            let body = (!body.is_empty()).then(|| InputEvent::Insert { text: body.to_owned() });
            body.into_iter().chain([key_event(&Chord::typing(character))]).collect()
        }
        _ => vec![InputEvent::Insert { text: text.to_owned() }],
    }
}

impl Action<'_> {
    pub async fn describe(&self, element: Element) -> Outcome<Field> {
        self.job.script(self.seen.document(element.frame), Describe { node: Some(element.node) }).await
    }

    pub async fn focus(&mut self, element: Element, select: Selection) -> Outcome<()> {
        self.watch(element.frame).await?;
        let focus = || Focus { node: element.node, select: select.clone() };
        let mut focused = self.job.script(self.seen.document(element.frame), focus()).await?;
        if let Focused::Refused = focused {
            self.click_element(&Found::at(element)).await?;
            focused = self.job.script(self.seen.document(element.frame), focus()).await?;
        }
        let name = || self.job.show(&Found::at(element).name(&self.seen));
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

    /// `field` is the element's description, of a kind that takes text.
    pub async fn type_into(&mut self, element: Element, field: &Field, typing: &Typing) -> Outcome<Typed> {
        self.admit(element, field, typing)?;
        let Typing { text, selection, .. } = typing;
        let (document, name) = (self.seen.document(element.frame).clone(), Found::at(element).name(&self.seen));
        if typing.secret.is_some() {
            // Only the whole value is masked, so the agent must not be able to edit it and read the rest.
            self.watch(element.frame).await?;
            for &node in [element.node].iter().chain(&field.boxes) {
                self.job.script(&document, Protect { node }).await?;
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
                self.enter(Element { node: *node, ..element }, field, Selection::All, keystrokes(character)).await?;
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
        self.enter(element, field, selection.clone(), events).await?;
        if can_key
            && !field.protected
            && typing.secret.is_none()
            && !text.is_empty()
            && matches!(selection, Selection::All)
        {
            parts = self.retype_if_lost(element, field, text, keyed).await?;
        }
        Ok(Typed { document, parts, selection: selection.clone(), name })
    }

    /// The value as an outline gives it, for the field that `name` names.
    pub fn shown_value(&self, name: &Output, field: &Field) -> String {
        let name = name.mentions().next().map_or("", |mention| mention.identity.name());
        self.job.redactor().value_under(name, &field.value)
    }

    fn admit(&self, element: Element, field: &Field, typing: &Typing) -> Outcome<()> {
        let site = self.seen.site(element.frame);
        match &typing.secret {
            Some(sites) => gate::admit_secret(sites, &site)?,
            None if field.protected => gate::admit_protected_field(self.job.settings(), &site)?,
            None => {}
        }
        let shown = self.shown_value(&Found::at(element).name(&self.seen), field);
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

    pub async fn enter(
        &mut self,
        element: Element,
        field: &Field,
        selection: Selection,
        events: Vec<InputEvent>,
    ) -> Outcome<()> {
        self.focus(element, selection.clone()).await?;
        // Focus may have made a password manager add its frame, on which Chrome takes the debugger away.
        // Where the text can be typed a second time, that is found out by trying.
        let can_repeat = matches!(selection, Selection::All);
        if !can_repeat || field.kind == FieldKind::Editor {
            self.trusted = self.trusted && self.job.wake().await?;
        }
        // An editor may keep most of its text out of the page. Only its own shortcuts reach all of it.
        let reach = match (field.kind, &selection) {
            (FieldKind::Editor, Selection::All) => Some(Chord::typing('a').holding(Modifier::SHORTCUT)),
            (FieldKind::Editor, Selection::End) => Some(
                Chord::named(if cfg!(target_os = "macos") { "ArrowDown" } else { "End" }).holding(Modifier::SHORTCUT),
            ),
            _ => None,
        };
        if let Some(chord) = reach {
            self.input(element.frame, vec![key_event(&chord)]).await?;
            self.focus(element, Selection::Keep).await?;
        }
        match self.input(element.frame, events.clone()).await {
            // Typing over everything a second time comes to the same.
            Err(Fault::Browser(Failure::Detached)) if can_repeat => {
                self.trusted = self.job.wake().await?;
                self.focus(element, selection.clone()).await?;
                match self.input(element.frame, events.clone()).await {
                    Err(Fault::Browser(Failure::Detached)) => self.trusted = false,
                    outcome => return outcome,
                }
                self.focus(element, selection).await?;
                self.input(element.frame, events).await
            }
            outcome => outcome,
        }
    }
}
