//! What a form's fields say that submitting it does.

use tabrein_protocol::Irreversible::{self, Delete, Grant, Send};
use tabrein_protocol::trigger::{Entry, EntryKind};

use super::names::by_name;
use super::words::{length, list, plain, plain_code, plain_name};

/// A label of more words is a sentence, which may mention anything.
const MAX_LABEL_WORDS: usize = 10;

pub struct Field<'a> {
    pub entry: &'a Entry,
    label: String,
    hints: String,
}

impl<'a> Field<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        Self { entry, label: plain_name(entry.label.expose()), hints: plain_code(entry.hints.expose()) }
    }

    pub fn is(&self, words: &str) -> bool {
        (length(&self.label) <= MAX_LABEL_WORDS && list(words).is_in(&self.label)) || list(words).is_in(&self.hints)
    }

    pub fn takes_text(&self) -> bool {
        matches!(self.entry.kind, EntryKind::Line | EntryKind::Text) && !self.is("search")
    }

    pub fn is_message(&self) -> bool {
        self.takes_text() && self.is("message") && !self.is("reason")
    }

    pub fn is_recipient(&self) -> bool {
        self.takes_text() && self.is("recipient")
    }

    pub fn is_action(&self) -> bool {
        self.entry.kind == EntryKind::Choice && self.is("action")
    }

    /// The deed that a list of actions is set to. Beside ticked rows, any list may be one.
    pub fn chosen_action(&self, has_ticked: bool) -> Vec<Irreversible> {
        let value = plain_name(self.entry.value.expose());
        match self.entry.kind {
            EntryKind::Choice if has_ticked || self.entry.is_changed || self.is("action") => by_name(&value),
            _ => Vec::new(),
        }
    }

    /// What saving it does, as it stands.
    pub fn deeds(&self) -> Vec<Irreversible> {
        let Entry { kind, is_changed, is_filled, .. } = *self.entry;
        let choice = match kind {
            EntryKind::Choice => plain(self.entry.value.expose()),
            EntryKind::Tick => self.label.clone(),
            EntryKind::Line | EntryKind::Text if is_filled && self.is("way in") => return vec![Grant],
            _ => return Vec::new(),
        };
        if !is_changed || self.is("search") {
            Vec::new()
        } else if !is_filled {
            if kind == EntryKind::Tick && self.is("private") { vec![Grant] } else { Vec::new() }
        } else if list("published").is_all_of(&choice) || list("publish").is_verb_of(&choice) {
            vec![Send]
        } else if kind == EntryKind::Tick && (by_name(&choice) == [Delete] || self.hints.contains(" delete ")) {
            vec![Delete]
        } else if self.is("access")
            || list("open").is_all_of(&choice)
            || by_name(&choice) == [Grant]
            || self.is("way in")
        {
            vec![Grant]
        } else {
            Vec::new()
        }
    }
}
