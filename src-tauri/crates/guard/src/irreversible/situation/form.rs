//! What a button does whose name only says to go on.

use tabrein_protocol::Irreversible::{self, Grant, Pay, Send};
use tabrein_protocol::trigger::{EntryKind, Trait};

use super::{Situation, by_address};
use crate::irreversible::fields::Field;
use crate::irreversible::names::{Names, by_name, by_question};
use crate::irreversible::words::list;

impl Situation<'_> {
    /// What a button does whose name only says to go on.
    pub(super) fn finishing(&self, names: &Names) -> Vec<Irreversible> {
        let by_form = || {
            let called = self.trigger.form_action.iter().chain(&self.trigger.commands).flat_map(by_address);
            called.filter(|&kind| kind == Irreversible::Delete || !names.have_verb("save")).collect::<Vec<_>>()
        };
        [self.by_fields(names), self.by_words(names), by_form()]
            .into_iter()
            .find(|kinds| !kinds.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn by_fields(&self, names: &Names) -> Vec<Irreversible> {
        let any = |is: &dyn Fn(&Field) -> bool| self.fields.iter().any(is);
        let mut kinds: Vec<_> = self.fields.iter().flat_map(Field::deeds).chain(self.chosen_actions()).collect();
        let is_typed = |field: &Field| field.takes_text() && field.entry.is_filled;
        let adds_someone = names.have_verb("add")
            && any(&|field| is_typed(field) && field.is("person"))
            && any(&|field| field.is("access"));
        if adds_someone || list("way in").is_in(&self.heading) && self.fields.len() <= 4 && any(&is_typed) {
            kinds.push(Grant);
        }
        let is_saving = names.have_verb("save");
        let has_amount = any(&|field| field.takes_text() && field.is("amount"));
        let has_card = any(&|field| field.entry.kind != EntryKind::Tick && field.is("card"));
        if !is_saving
            && (has_card
                || has_amount
                    && (any(&|field| field.is_recipient() || field.is("payment")) || self.opens_with("payment")))
        {
            kinds.push(Pay);
        }
        let has_text = any(&|field| field.entry.kind == EntryKind::Text || field.is_message());
        let is_letter = has_text && any(&|field| field.is_recipient());
        let is_lone = self.fields.iter().filter(|field| field.takes_text()).count() == 1;
        let is_posted = any(&|field| field.is_message()) && (is_lone || names.have_verb("submit"))
            || has_text && any(&|field| field.is("person"))
            || names.have_verb("submit") && has_text && (is_lone || any(&|field| field.is("subject")));
        if kinds.is_empty() && !is_saving && (is_letter || is_posted) && !names.have_verb("delete") {
            kinds.push(Send);
        }
        kinds
    }

    /// By what the dialog, the row or the page says.
    pub(super) fn by_words(&self, names: &Names) -> Vec<Irreversible> {
        let is_oauth = self
            .trigger
            .form_action
            .iter()
            .any(|action| ["/oauth", "/authorize", "/consent"].iter().any(|part| action.expose().contains(part)));
        let asks_for_access = is_oauth
            && !self.fields.iter().any(|field| field.takes_text() || field.entry.kind == EntryKind::Protected)
            || self.opens_with("consent")
            || self.record.iter().any(|text| list("consent").is_in(text));
        if names.have_verb("allow") && !names.have_verb("save") && asks_for_access && !self.says("cookies") {
            return vec![Grant];
        }
        let agrees = !names.have_verb("save");
        let is_bill = self.says("total") && self.opens_with("payment")
            || self.opens_with("review")
            || list("payment").is_in(&self.heading)
            || names.first().contains('¤');
        if agrees && is_bill && self.shows_sum(names) && !list("about delete").is_in(&self.heading) {
            return vec![Pay];
        }
        let asked = if !agrees { Vec::new() } else { self.by_its_question(names) };
        if !asked.is_empty() {
            return asked;
        }
        // A form's heading names its deed.
        let is_form = self.has(Trait::InDialog) || self.submits() && names.have_verb("agree");
        let mut headed = if agrees && is_form { by_name(&self.heading) } else { Vec::new() };
        let is_for_someone = |field: &Field| {
            field.is("access")
                || field.takes_text() && (list("credential").is_in(&self.heading) || self.has(Trait::InDialog))
        };
        if headed.is_empty()
            && list("grant with field").is_verb_of(&self.heading)
            && self.fields.iter().any(is_for_someone)
        {
            headed.push(Grant);
        }
        headed
    }

    fn by_its_question(&self, names: &Names) -> Vec<Irreversible> {
        let is_asked = if self.has(Trait::InDialog) {
            self.fields.iter().filter(|field| field.takes_text()).count() <= 1
                && (self.is_asking() || self.can_decline())
        } else {
            self.trigger.record.is_empty() && self.is_asking() && self.fields.len() <= 4
        };
        if is_asked {
            by_question(self.opening())
        } else if names.mention("answer") {
            let cells = self.trigger.record.iter().map(|(_, text)| text.expose());
            by_question(cells.filter(|text| text.contains(['?', '？'])))
        } else {
            Vec::new()
        }
    }
}
