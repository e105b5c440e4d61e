//! What a press does, by the name and the place of its control.

use tabrein_protocol::Irreversible::{self, Delete, Grant, Pay, Send};
use tabrein_protocol::Raw;
use tabrein_protocol::trigger::{Actor, EntryKind, Firing, Trait};
use url::Url;

use super::{Situation, by_address};
use crate::irreversible::fields::Field;
use crate::irreversible::names::{Names, by_code, by_question, is_trifle};
use crate::irreversible::words::{length, list};

impl Situation<'_> {
    pub(super) fn pressing(&self, control: &Actor, names: &Names) -> Vec<Irreversible> {
        match control.role.as_str() {
            "tab" | "treeitem" => return Vec::new(),
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => {
                return self.switching(control, names);
            }
            "option" if self.has(Trait::InNavigation) || !self.acts_at_once() => return Vec::new(),
            _ => {}
        }
        let link = self
            .trigger
            .href
            .as_ref()
            .filter(|_| control.node == self.trigger.control.node && !self.has(Trait::Scripted));
        if let Some(href) = link {
            return Url::parse(href.expose()).map_or_else(|_| Vec::new(), |url| self.following(&url, names));
        }
        // What declares no role may be a title or a message's subject.
        let is_title = match control.role.as_str() {
            "clickable" => {
                self.has(Trait::InProse)
                    || length(names.first()) > 3
                        && !self.has(Trait::InMenu)
                        && !self.has(Trait::ButtonLike)
                        && !self.has(Trait::InDialog)
                        && names.hints.is_empty()
            }
            role => role == "option" && length(names.first()) > 5,
        };
        if is_title || self.has(Trait::InField) || self.is_about_cookies() {
            return Vec::new();
        }
        let named = self.named(control, names);
        if !named.is_empty() {
            return named;
        }
        // A list's form does its bulk action whichever of its buttons submits it.
        if self.submits() && !self.trigger.ticked.is_empty() && !names.declines() && !self.chosen_actions().is_empty() {
            return self.chosen_actions();
        }
        if names.step_aside() || self.has(Trait::Opens) || self.has(Trait::Searches) {
            return self.by_method(names);
        }
        let is_choice = self.has(Trait::InMenu)
            && names.are("open")
            && (!self.trigger.record.is_empty() || self.has(Trait::InDialog));
        if is_choice && self.acts_at_once() {
            return vec![Grant];
        }
        let asked = by_question(self.trigger.question.as_ref().map(Raw::expose));
        let finished = if self.goes_on(names) { self.finishing(names) } else { Vec::new() };
        [asked, self.by_method(names), finished]
            .into_iter()
            .find(|kinds| !kinds.is_empty())
            .unwrap_or_else(|| self.by_hints(names))
    }

    /// Whether it goes on with what its form or its dialog is about. A name that no list knows may, if no other does.
    fn goes_on(&self, names: &Names) -> bool {
        let is_known = |names: &Names| names.have_verb("agree") || names.have_verb("save");
        let is_rival = |other: Names| {
            is_known(&other) && !other.step_aside()
                || other.have_verb("send with text")
                || other.deeds().iter().any(|&kind| kind != Delete || !self.submits())
        };
        if self.has(Trait::InToolbar) && !names.hints.is_empty() && self.chosen_actions().is_empty() {
            return false;
        }
        let answers = self.has(Trait::InDialog)
            && self.is_asking()
            && self.can_decline()
            && self.trigger.buttons.len() <= 3
            && names.hints.is_empty();
        let submits = self.submits() && self.trigger.firing == Firing::Press && !self.has(Trait::InToolbar);
        is_known(names)
            || (answers || submits) && !self.trigger.buttons.iter().map(Names::of).any(is_rival)
            || submits && self.fields.iter().any(|field| !field.deeds().is_empty())
    }

    fn posts(&self) -> bool {
        self.trigger.commands.iter().any(|command| command.expose().eq_ignore_ascii_case("post"))
    }

    fn is_about_cookies(&self) -> bool {
        self.fields.iter().all(|field| field.entry.kind == EntryKind::Tick) && self.opens_with("cookies") && {
            let names = Names::of(&self.trigger.control);
            names.deeds().iter().all(|&kind| kind == Grant)
        }
    }

    /// What the name says, where the place bears it out.
    fn named(&self, control: &Actor, names: &Names) -> Vec<Irreversible> {
        let mut kinds = names.deeds();
        let is_button = ["button", "menuitem"].contains(&control.role.as_str()) || self.has(Trait::ButtonLike);
        if kinds.is_empty() && is_button && !names.have_verb("save") {
            kinds = names.loose_deeds();
        }
        let is_draft_part = names.mention("part")
            && length(names.first()) <= 4
            && !self.submits()
            && !names.mention("kept")
            && !self.is_asking()
            && (self.trigger.record.is_empty() || self.has(Trait::InToolbar))
            && (self.has(Trait::NearEditor) || self.fields.iter().any(Field::is_recipient));
        let is_signing_in = self.submits()
            && self.fields.len() <= 3
            && self.fields.iter().any(|field| field.entry.kind == EntryKind::Protected && !field.is("card"))
            && self.fields.iter().all(|field| field.entry.kind != EntryKind::Text)
            && length(names.first()) == 1
            && !self.opens_with("question");
        kinds.retain(|kind| match kind {
            Delete => !is_draft_part && !list("cart").is_all_of(&self.heading),
            // In several languages the word for Send is also the one for Submit.
            Send => !is_signing_in && !self.has(Trait::Searches) && !self.has(Trait::Opens),
            Pay | Grant => !self.has(Trait::Opens),
        });
        if kinds == [Send] && length(names.first()) == 1 {
            let meant = self.by_fields(names);
            if !meant.is_empty()
                || self.fields.iter().any(Field::is_action) && !self.fields.iter().any(Field::is_message)
            {
                return meant;
            }
        }
        if !kinds.is_empty() || self.has(Trait::Opens) {
            return kinds;
        }
        let is_open = self.submits() || self.has(Trait::InDialog) || self.can_decline();
        let is_set = |field: &&Field| field.entry.is_filled || is_open;
        let mut texts = self.fields.iter().filter(is_set).filter(|field| field.takes_text());
        let has_text = texts.clone().any(|field| {
            field.entry.kind == EntryKind::Text && (names.hints.is_empty() || self.submits() || self.fields.len() == 1)
                || field.is_message()
                || field.is_recipient()
        });
        let has_grantee = texts.any(|field| field.entry.kind == EntryKind::Line)
            || self.fields.iter().filter(is_set).any(|field| field.is("access") || field.is("way in"));
        let is_in_row = !self.trigger.record.is_empty();
        let is_for_row = is_in_row && !names.have_verb("send with text") && !self.has(Trait::InNavigation);
        let has_grantee = has_grantee || is_for_row || self.submits() && !has_text;
        if names.have_verb("grant with field") && has_grantee
            || names.mention("credential")
                && (names.have_verb("generate") || names.have_verb("grant with field") && names.mention("secret"))
            || names.are("permit")
        {
            vec![Grant]
        } else if names.have_verb("send with text") && has_text {
            vec![Send]
        } else if names.have_verb("clear")
            && !is_trifle(names.first())
            && !names.mention("cart")
            && (self.posts() || self.is_asking() || names.mention("kept"))
        {
            vec![Delete]
        } else if names.have_verb("pay with sum") && self.shows_sum(names) {
            vec![Pay]
        } else if names.are("trash")
            && !self.has(Trait::InNavigation)
            && (is_in_row
                || self.has(Trait::InToolbar)
                || self.has(Trait::InMenu)
                || self.submits()
                || !self.trigger.ticked.is_empty()
                || !names.hints.is_empty())
        {
            vec![Delete]
        } else {
            Vec::new()
        }
    }

    fn switching(&self, control: &Actor, names: &Names) -> Vec<Irreversible> {
        let is_turned_off = self.has(Trait::Checked) && !control.role.ends_with("radio");
        if !self.acts_at_once() || length(names.first()) > 6 || self.is_about_cookies() || self.has(Trait::InNavigation)
        {
            Vec::new()
        } else if is_turned_off {
            if names.mention("private") { vec![Grant] } else { Vec::new() }
        } else if names.are("open")
            || names.deeds() == [Grant]
            || names.mention("way in")
            || control.role == "switch" && names.mention("access")
        {
            vec![Grant]
        } else if control.role == "switch" && (names.are("published") || names.have_verb("publish")) {
            vec![Send]
        } else {
            Vec::new()
        }
    }

    /// Signing out and leaving a cart are DELETE requests too, and say so in their names.
    fn by_method(&self, names: &Names) -> Vec<Irreversible> {
        let is_delete = self.trigger.commands.iter().any(|command| command.expose().eq_ignore_ascii_case("delete"));
        let is_cross = names.all.is_empty() || names.first() == "x";
        let is_trifle = names.step_aside() && !is_cross || is_trifle(names.first()) || names.first().starts_with("un");
        if is_delete && !is_trifle { vec![Delete] } else { Vec::new() }
    }

    /// A control without words goes by what its code calls it.
    pub(super) fn by_hints(&self, names: &Names) -> Vec<Irreversible> {
        let has_words = names.all.iter().any(|name| !names.hints.contains(name.as_str()) && name.chars().count() > 1);
        if has_words || ["trifle", "view"].iter().any(|words| list(words).is_in(&names.hints)) {
            return Vec::new();
        }
        let called = self.trigger.commands.iter().chain(&self.trigger.form_action);
        // The one unnamed button that matters beside a written message is the one that sends it.
        let is_written = names.all.is_empty()
            && !self.has(Trait::InToolbar)
            && self.trigger.href.is_none()
            && self.fields.iter().any(|field| field.is_message() && field.entry.is_filled);
        let kinds = [
            by_code(&names.hints),
            called.flat_map(by_address).collect(),
            if is_written { vec![Send] } else { Vec::new() },
        ];
        kinds.into_iter().find(|kinds| !kinds.is_empty()).unwrap_or_default()
    }
}
