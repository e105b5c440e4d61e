//! What Enter does in a field.

use tabrein_protocol::Irreversible::{self, Delete, Send};
use tabrein_protocol::trigger::{Actor, Trait};

use super::Situation;
use crate::irreversible::names::Names;

impl<'a> Situation<'a> {
    pub(super) fn is_chat(&self, names: &Names) -> bool {
        let is_letter =
            self.fields.iter().any(|field| field.is_recipient() || field.takes_text() && field.is("subject"));
        let is_for_messages = names.mention("message") || self.button_that("send").is_some();
        !is_letter && (self.has(Trait::NearChat) || self.has(Trait::Compact) && is_for_messages)
    }

    /// Enter goes to the first button that would finish what the field is for.
    pub(super) fn entering(&self) -> (&'a Actor, Vec<Irreversible>) {
        let control = &self.trigger.control;
        let names = Names::of(control);
        let is_typing = control.role != "clickable";
        if self.has(Trait::Searches) || is_typing && names.mention("search") && !self.has(Trait::InDialog) {
            return (control, Vec::new());
        }
        // A row's Delete is not what Enter in that row's field does.
        let may_delete = self.has(Trait::InDialog) && self.button_that("save").is_none() || self.opens_with("question");
        let fired = self.trigger.buttons.iter().find_map(|button| {
            let mut kinds = self.pressing(button, &Names::of(button));
            kinds.retain(|&kind| kind != Delete || may_delete);
            (!kinds.is_empty()).then_some((button, kinds))
        });
        fired.unwrap_or_else(|| {
            let is_message = is_typing && (names.mention("message") || self.has(Trait::NearChat));
            let kinds = if is_message {
                vec![Send]
            } else if is_typing && self.acts_at_once() {
                self.finishing(&Names::of(&Actor::default()))
            } else {
                Vec::new()
            };
            (control, kinds)
        })
    }
}
