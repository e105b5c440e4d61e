//! Tells the answer to a question from the start of a deed.

use tabrein_protocol::Irreversible::{self, Delete, Grant, Pay};

use tabrein_protocol::trigger::{Actor, Firing, Trait};

use super::Situation;
use crate::irreversible::fields::Field;
use crate::irreversible::names::{Names, by_question};

impl Situation<'_> {
    /// Whether the control answers a question about a deed that has been begun.
    pub fn is_confirmation(&self, control: &Actor, kinds: &[Irreversible]) -> bool {
        let is_entry = |field: &&Field| field.takes_text() && !field.is("reason");
        let entries: Vec<_> = self.fields.iter().filter(is_entry).collect();
        let is_name = |field: &Field| !field.is_message() && !field.is_recipient() && !field.is("way in");
        let takes_proof = kinds == [Delete] || kinds == [Grant] && self.opens_with("question");
        let is_typed_proof = takes_proof && matches!(entries[..], [only] if is_name(only));
        let chooses = !self.chosen_actions().is_empty();
        if kinds.is_empty()
            || !matches!(self.trigger.firing, Firing::Press | Firing::Enter)
            || chooses
            || !(entries.is_empty() || is_typed_proof)
        {
            return false;
        }
        let names = Names::of(control);
        if names.mention("answer") {
            return true;
        }
        if self.has(Trait::InToolbar) || self.has(Trait::InMenu) || !self.trigger.record.is_empty() {
            return false;
        }
        let is_about_it = by_question(self.opening()).iter().any(|kind| kinds.contains(kind));
        if self.has(Trait::InDialog) {
            // A viewer or a drawer has other things to do, and may show any text.
            let others = self
                .trigger
                .buttons
                .iter()
                .filter(|other| other.node != control.node)
                .map(Names::of)
                .filter(|other| !other.all.is_empty() && !other.declines());
            let is_only_choice = others.count() <= usize::from(is_about_it && self.is_asking());
            let is_brief = self.lines.len() <= 3 && self.is_asking();
            return self.has(Trait::InAlertDialog)
                || is_only_choice
                    && (is_about_it || is_brief || self.opens_with("question") || self.opens_with("review"));
        }
        self.is_asking() && is_about_it || kinds == [Pay] && self.opens_with("review")
    }
}
