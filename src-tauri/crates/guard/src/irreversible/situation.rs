//! Weighs a control's name against its place, its dialog and its form.

use tabrein_protocol::Irreversible::{self, Delete, Grant, Pay, Send};
use tabrein_protocol::Raw;
use tabrein_protocol::trigger::{Actor, EntryKind, Firing, Trait, Trigger};
use url::Url;

use super::address;
use super::fields::Field;
use super::names::{Names, by_code, by_name, by_question};
use super::words::{length, list, plain, plain_name};

/// A question stands near the start of what a dialog or a page says.
const OPENING_LINES: usize = 8;

pub struct Situation<'a> {
    trigger: &'a Trigger,
    fields: Vec<Field<'a>>,
    heading: String,
    lines: Vec<String>,
}

impl<'a> Situation<'a> {
    pub fn of(trigger: &'a Trigger) -> Self {
        Self {
            trigger,
            fields: trigger.fields.iter().map(Field::of).collect(),
            heading: trigger.heading.as_ref().map(|heading| plain_name(heading.expose())).unwrap_or_default(),
            lines: trigger.lines.iter().map(|line| plain(line.expose())).collect(),
        }
    }

    /// The control that fires, and what it does.
    pub fn deeds(&self) -> (&'a Actor, Vec<Irreversible>) {
        let control = &self.trigger.control;
        let names = Names::of(control);
        let is_bin = || names.are("trash") || names.deeds() == [Delete] || by_code(&names.hints) == [Delete];
        let kinds = match self.trigger.firing {
            Firing::Press => self.pressing(control, &names),
            Firing::Enter => return self.entering(),
            Firing::NewLine if self.is_chat(&names) => {
                return (self.button_that("send").unwrap_or(control), vec![Send]);
            }
            Firing::DeleteKey
                if !self.has(Trait::InField) && !self.has(Trait::InMenu) || !self.trigger.record.is_empty() =>
            {
                vec![Delete]
            }
            Firing::Drop if is_bin() => vec![Delete],
            Firing::Choose if self.acts_at_once() => {
                self.fields.iter().flat_map(|field| [field.chosen_action(), field.deeds()].concat()).collect()
            }
            _ => Vec::new(),
        };
        (control, kinds)
    }

    fn has(&self, wanted: Trait) -> bool {
        self.trigger.traits.contains(&wanted)
    }

    fn says(&self, words: &str) -> bool {
        list(words).is_in(&self.heading) || self.lines.iter().any(|line| list(words).is_in(line))
    }

    fn opens_with(&self, words: &str) -> bool {
        list(words).is_in(&self.heading) || self.lines.iter().take(OPENING_LINES).any(|line| list(words).is_in(line))
    }

    fn submits(&self) -> bool {
        self.trigger.form_action.is_some()
    }

    fn button_that(&self, verbs: &str) -> Option<&'a Actor> {
        self.trigger.buttons.iter().find(|button| {
            let names = Names::of(button);
            names.have_verb(verbs) || (verbs == "send" && by_code(&names.hints) == [Send])
        })
    }

    /// A field waits for a button that saves it, if it has one.
    fn acts_at_once(&self) -> bool {
        self.has(Trait::Scripted)
            || ["save", "agree", "grant with field"].iter().all(|verbs| self.button_that(verbs).is_none())
    }

    fn is_chat(&self, names: &Names) -> bool {
        let is_letter =
            self.fields.iter().any(|field| field.is_recipient() || field.takes_text() && field.is("subject"));
        let is_for_messages = names.mention("message") || self.button_that("send").is_some();
        !is_letter && (self.has(Trait::NearChat) || self.has(Trait::Compact) && is_for_messages)
    }

    /// Enter goes to the first button that would finish what the field is for.
    fn entering(&self) -> (&'a Actor, Vec<Irreversible>) {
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

    fn pressing(&self, control: &Actor, names: &Names) -> Vec<Irreversible> {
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
        if self.has(Trait::InProse) && control.role == "clickable"
            || self.has(Trait::InField)
            || self.is_about_cookies()
        {
            return Vec::new();
        }
        let named = self.named(names);
        if !named.is_empty() {
            return named;
        }
        if names.step_aside() || self.has(Trait::Opens) || self.has(Trait::Searches) && self.trigger.ticked.is_empty() {
            return self.by_method(names);
        }
        let is_choice = self.has(Trait::InMenu)
            && names.are("open")
            && (!self.trigger.record.is_empty() || self.has(Trait::InDialog));
        if is_choice && self.acts_at_once() {
            return vec![Grant];
        }
        let asked = by_question(self.trigger.question.as_ref().map(Raw::expose));
        let goes_on = self.submits() && self.trigger.firing == Firing::Press
            || names.have_verb("agree")
            || names.have_verb("save");
        let finished = if goes_on { self.finishing(names) } else { Vec::new() };
        [asked, self.by_method(names), finished]
            .into_iter()
            .find(|kinds| !kinds.is_empty())
            .unwrap_or_else(|| self.by_hints(names))
    }

    fn is_about_cookies(&self) -> bool {
        self.fields.iter().all(|field| field.entry.kind == EntryKind::Tick) && self.opens_with("cookies") && {
            let names = Names::of(&self.trigger.control);
            names.deeds().iter().all(|&kind| kind == Grant)
        }
    }

    /// What the name says, where the place bears it out.
    fn named(&self, names: &Names) -> Vec<Irreversible> {
        let mut kinds = names.deeds();
        let is_draft_part = names.mention("part")
            && length(names.first()) <= 4
            && !self.submits()
            && !names.mention("kept")
            && (self.has(Trait::NearEditor) || self.fields.iter().any(Field::is_recipient));
        let is_signing_in = self.submits()
            && self.fields.len() <= 3
            && self.fields.iter().any(|field| field.entry.kind == EntryKind::Protected && !field.is("card"))
            && self.fields.iter().all(|field| field.entry.kind != EntryKind::Text)
            && length(names.first()) == 1
            && !self.opens_with("question");
        kinds.retain(|kind| match kind {
            Delete => !is_draft_part,
            // In several languages the word for Send is also the one for Submit.
            Send => !is_signing_in && !self.has(Trait::Searches) && !self.has(Trait::Opens),
            Pay | Grant => !self.has(Trait::Opens),
        });
        if kinds == [Send] && length(names.first()) == 1 {
            let meant = self.by_fields(names);
            if !meant.is_empty() {
                return meant;
            }
        }
        if !kinds.is_empty() || self.has(Trait::Opens) {
            return kinds;
        }
        let is_set = |field: &&Field| field.entry.is_filled || self.submits() || self.has(Trait::InDialog);
        let mut texts = self.fields.iter().filter(is_set).filter(|field| field.takes_text());
        let has_text = texts.clone().any(|field| field.entry.kind == EntryKind::Text || field.is_message());
        let has_grantee = texts.any(|field| field.entry.kind == EntryKind::Line)
            || self.fields.iter().filter(is_set).any(|field| field.is("access") || field.is("way in"));
        let is_in_row = !self.trigger.record.is_empty();
        let is_for_row = is_in_row && !names.have_verb("send with text") && !self.has(Trait::InNavigation);
        if names.have_verb("grant with field")
            && (has_grantee
                || is_for_row
                || self.submits() && !has_text
                || names.mention("credential") && names.have_verb("generate"))
        {
            vec![Grant]
        } else if names.have_verb("send with text") && has_text {
            vec![Send]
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

    /// A link mostly shows a page, so its words count only where they are a command.
    fn following(&self, url: &Url, names: &Names) -> Vec<Irreversible> {
        if !matches!(url.scheme(), "http" | "https") || names.step_aside() && names.deeds().is_empty() {
            return Vec::new();
        }
        let (loaded, mut named) = (address::loading(url), names.deeds());
        if !loaded.is_empty() && !names.mention("trifle") {
            return loaded;
        }
        let name = names.first();
        if address::is_for_reading(url)
            || address::is_titled(url, name)
            || self.has(Trait::InProse)
            || url.fragment().is_some_and(|place| !place.is_empty() && !place.starts_with(['/', '!']))
        {
            return Vec::new();
        }
        let is_command = self.has(Trait::ButtonLike) || self.has(Trait::InDialog);
        if named.is_empty() {
            let answers = (self.has(Trait::InDialog) || self.has(Trait::ButtonLike)) && names.have_verb("agree")
                || names.mention("answer") && length(name) <= 4;
            return if answers {
                self.by_words(names)
            } else if name.is_empty() || !names.hints.is_empty() {
                self.by_hints(names)
            } else {
                named
            };
        }
        let is_confirmed_by_address = |kind: &Irreversible| address::submitting(url).contains(kind);
        let is_short = length(name) <= 2;
        named.retain(|kind| match kind {
            Delete => is_command || is_short || is_confirmed_by_address(kind),
            _ => {
                !self.has(Trait::InNavigation)
                    && (is_command
                        || is_short && url.query().is_some() && is_confirmed_by_address(kind)
                        || name.contains('¤') && length(name) <= 3)
            }
        });
        named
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
        let is_trifle = names.step_aside() && !is_cross || names.mention("trifle") || names.first().starts_with("un");
        if is_delete && !is_trifle { vec![Delete] } else { Vec::new() }
    }

    /// A control without words goes by what its code calls it.
    fn by_hints(&self, names: &Names) -> Vec<Irreversible> {
        let has_words = names.all.iter().any(|name| !names.hints.contains(name.as_str()) && name.chars().count() > 1);
        if has_words || list("trifle").is_in(&names.hints) {
            return Vec::new();
        }
        let called = self.trigger.commands.iter().chain(&self.trigger.form_action);
        let kinds = [by_code(&names.hints), called.flat_map(by_address).collect()];
        kinds.into_iter().find(|kinds| !kinds.is_empty()).unwrap_or_default()
    }

    /// What a button does whose name only says to go on.
    fn finishing(&self, names: &Names) -> Vec<Irreversible> {
        let by_form = || {
            let is_plain =
                names.have_verb("agree") || self.fields.is_empty() && !names.have_verb("save") && names.all.is_empty();
            let called = self.trigger.form_action.iter().chain(&self.trigger.commands);
            called.filter(|_| is_plain).flat_map(by_address).collect::<Vec<_>>()
        };
        [self.by_fields(names), self.by_words(names), by_form()]
            .into_iter()
            .find(|kinds| !kinds.is_empty())
            .unwrap_or_default()
    }

    fn by_fields(&self, names: &Names) -> Vec<Irreversible> {
        let any = |is: &dyn Fn(&Field) -> bool| self.fields.iter().any(is);
        let mut kinds: Vec<_> =
            self.fields.iter().flat_map(|field| [field.chosen_action(), field.deeds()].concat()).collect();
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
        let is_posted = any(&|field| field.is_message())
            && (is_lone || names.have_verb("submit") || any(&|field| field.is("person")))
            || names.have_verb("submit") && has_text && any(&|field| field.is("subject"));
        if kinds.is_empty() && !is_saving && (is_letter || is_posted) && !names.have_verb("delete") {
            kinds.push(Send);
        }
        kinds
    }

    /// By what the dialog or the page says.
    fn by_words(&self, names: &Names) -> Vec<Irreversible> {
        if names.have_verb("allow") && self.opens_with("consent") && !self.says("cookies") {
            return vec![Grant];
        }
        let has_sum = self.lines.iter().any(|line| line.contains('¤')) || names.first().contains('¤');
        let agrees = names.have_verb("agree") || names.all.is_empty();
        let is_bill = has_sum
            && (self.says("total") && self.opens_with("payment")
                || self.opens_with("review")
                || names.first().contains('¤'));
        if agrees && is_bill && !list("about delete").is_in(&self.heading) {
            return vec![Pay];
        }
        let is_asked = self.has(Trait::InDialog)
            && self.fields.iter().filter(|field| field.takes_text()).count() <= 1
            && (self.is_asking() || self.can_decline())
            || self.trigger.record.is_empty() && self.is_asking() && self.fields.len() <= 4;
        if is_asked && !names.have_verb("save") {
            let lines = self.trigger.heading.iter().chain(self.trigger.lines.iter().take(OPENING_LINES));
            return by_question(lines.map(Raw::expose));
        }
        // A form's heading names its deed.
        let mut headed =
            if agrees && (self.submits() || self.has(Trait::InDialog)) { by_name(&self.heading) } else { Vec::new() };
        let has_entry = self.fields.iter().any(|field| field.takes_text() || field.is("access"));
        if headed.is_empty()
            && has_entry
            && list("grant with field").is_verb_of(&self.heading)
            && self
                .fields
                .iter()
                .any(|field| field.is("access") || list("credential").is_in(&self.heading) || self.has(Trait::InDialog))
        {
            headed.push(Grant);
        }
        headed
    }

    fn is_asking(&self) -> bool {
        let mut opening = self.trigger.heading.iter().chain(self.trigger.lines.iter().take(OPENING_LINES));
        let is_question = |line: &Raw| {
            line.expose().contains(['?', '？'])
                && (self.has(Trait::InDialog) || !by_name(&plain_name(line.expose())).is_empty())
        };
        self.opens_with("question") || opening.any(is_question)
    }

    fn can_decline(&self) -> bool {
        self.has(Trait::InAlertDialog) || self.trigger.buttons.iter().any(|button| Names::of(button).step_aside())
    }

    /// Whether the control answers a question about a deed that has been begun.
    pub fn is_confirmation(&self, control: &Actor, kinds: &[Irreversible]) -> bool {
        let is_entry = |field: &&Field| field.takes_text() && !field.is("reason");
        let entries: Vec<_> = self.fields.iter().filter(is_entry).collect();
        let is_typed_proof = kinds != [Send]
            && kinds != [Pay]
            && matches!(entries[..], [only] if only.entry.kind == EntryKind::Line && !only.is_recipient() && !only.is("way in") && (kinds == [Delete] || self.opens_with("question")));
        let chooses = self.fields.iter().any(|field| !field.chosen_action().is_empty());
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
        let lines =
            || self.trigger.heading.iter().chain(self.trigger.lines.iter().take(OPENING_LINES)).map(Raw::expose);
        let is_about_it = by_question(lines()).iter().any(|kind| kinds.contains(kind));
        if self.has(Trait::InDialog) {
            // A viewer or a drawer has other things to do, and may show any text.
            let others =
                self.trigger.buttons.iter().map(Names::of).filter(|other| !other.all.is_empty() && !other.declines());
            let is_only_choice = others.count() <= usize::from(is_about_it && self.is_asking());
            let is_brief = self.lines.len() <= 3 && self.is_asking();
            return self.has(Trait::InAlertDialog)
                || is_only_choice
                    && (is_about_it || is_brief || self.opens_with("question") || self.opens_with("review"));
        }
        self.is_asking() && is_about_it || kinds == [Pay] && self.opens_with("review")
    }
}

/// A form's action, or a command that a page's code is given.
fn by_address(written: &Raw) -> Vec<Irreversible> {
    let base = Url::parse("https://site.invalid/").ok();
    let url = Url::options().base_url(base.as_ref()).parse(written.expose());
    url.map_or_else(|_| Vec::new(), |url| address::submitting(&url))
}
