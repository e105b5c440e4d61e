//! Weighs a control's name against its place, its dialog and its form.

mod confirmation;
mod form;
mod keys;
mod link;
mod press;

use tabrein_protocol::Irreversible::{self, Delete, Send};
use tabrein_protocol::Raw;
use tabrein_protocol::trigger::{Actor, Firing, Trait, Trigger};
use url::Url;

use crate::irreversible::address;
use crate::irreversible::fields::Field;
use crate::irreversible::names::{Names, by_code, by_question};
use crate::irreversible::words::{list, plain, plain_name};

/// A question stands near the start of what a dialog or a page says.
const OPENING_LINES: usize = 8;

pub struct Situation<'a> {
    trigger: &'a Trigger,
    fields: Vec<Field<'a>>,
    heading: String,
    lines: Vec<String>,
    record: Vec<String>,
}

impl<'a> Situation<'a> {
    pub fn of(trigger: &'a Trigger) -> Self {
        Self {
            trigger,
            fields: trigger.fields.iter().map(Field::of).collect(),
            heading: trigger.heading.as_ref().map(|heading| plain_name(heading.expose())).unwrap_or_default(),
            lines: trigger.lines.iter().map(|line| plain(line.expose())).collect(),
            record: trigger.record.iter().map(|(_, text)| plain(text.expose())).collect(),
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
            Firing::DeleteKey if !self.has(Trait::InField) => vec![Delete],
            Firing::Drop if is_bin() => vec![Delete],
            Firing::Choose if self.acts_at_once() => {
                self.fields.iter().flat_map(|field| [field.chosen_action(false), field.deeds()].concat()).collect()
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

    fn shows_sum(&self, names: &Names) -> bool {
        self.lines.iter().chain(&self.record).chain(&names.all).any(|text| text.contains('¤'))
    }

    fn chosen_actions(&self) -> Vec<Irreversible> {
        self.fields.iter().flat_map(|field| field.chosen_action(self.trigger.ticked_count > 0)).collect()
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

    fn opening(&self) -> impl Iterator<Item = &str> {
        self.trigger.heading.iter().chain(self.trigger.lines.iter().take(OPENING_LINES)).map(Raw::expose)
    }

    fn is_asking(&self) -> bool {
        let is_question =
            |line: &str| line.contains(['?', '？']) && (self.has(Trait::InDialog) || !by_question([line]).is_empty());
        self.opens_with("question") || self.opening().any(is_question)
    }

    fn can_decline(&self) -> bool {
        self.has(Trait::InAlertDialog) || self.trigger.buttons.iter().any(|button| Names::of(button).declines())
    }
}

/// A form's action, or a command that a page's code is given.
fn by_address(written: &Raw) -> Vec<Irreversible> {
    let base = Url::parse("https://site.invalid/").ok();
    let url = Url::options().base_url(base.as_ref()).parse(written.expose());
    url.map_or_else(|_| Vec::new(), |url| address::submitting(&url))
}
