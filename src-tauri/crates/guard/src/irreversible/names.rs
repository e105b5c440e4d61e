//! What a control's name says, and what a question says.

use tabrein_protocol::Irreversible::{self, Delete, Grant, Pay, Send};
use tabrein_protocol::trigger::Actor;

use super::words::{length, list, plain, plain_code, plain_name};

/// A longer name is a row's or a card's text.
const MAX_WORDS: usize = 24;
const MAX_LOOSE_WORDS: usize = 8;

/// A control's names, as plain text.
pub struct Names {
    /// The first is the one that it goes by.
    pub all: Vec<String>,
    pub hints: String,
}

impl Names {
    pub fn of(actor: &Actor) -> Self {
        let names = std::iter::once(&actor.name).chain(&actor.other_names).map(|name| plain_name(name.expose()));
        let all = names.filter(|name| !name.is_empty() && length(name) <= MAX_WORDS).collect();
        Self { all, hints: plain_code(actor.hints.expose()) }
    }

    pub fn first(&self) -> &str {
        self.all.first().map_or("", String::as_str)
    }

    pub fn have_verb(&self, name: &str) -> bool {
        self.all.iter().any(|own| has_verb(name, own))
    }

    pub fn mention(&self, name: &str) -> bool {
        self.all.iter().any(|own| list(name).is_in(own))
    }

    pub fn are(&self, name: &str) -> bool {
        self.all.iter().any(|own| list(name).is_all_of(own.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')))
    }

    /// Whether it leaves undone what its form or its dialog is about.
    pub fn step_aside(&self) -> bool {
        let name = self.first();
        // "Save and continue editing" saves.
        let start = [" and ", " et ", " y ", " e ", " und ", "并", "並", "して"]
            .iter()
            .find_map(|and| name.split_once(and))
            .map_or(name, |(start, _)| start);
        self.declines() && start == name || list("aside").is_verb_of(start)
    }

    pub fn declines(&self) -> bool {
        list("negation").is_in(self.first()) || self.have_verb("decline") || self.first() == "x"
    }

    pub fn deeds(&self) -> Vec<Irreversible> {
        if list("negation").is_in(self.first()) {
            return Vec::new();
        }
        self.all.iter().flat_map(|name| by_name(name)).collect()
    }

    /// For a button whose verb is none that is known: "Apple Pay", "Account deletion: confirm".
    pub fn loose_deeds(&self) -> Vec<Irreversible> {
        let name = self.first();
        if length(name) > MAX_LOOSE_WORDS
            || self.step_aside()
            || self.mention("topic")
            || self.mention("thing")
            || is_trifle(name)
        {
            return Vec::new();
        }
        let verbs = [("loose delete", Delete), ("loose pay", Pay), ("loose grant", Grant), ("loose send", Send)];
        let nouns = [("noun delete", Delete), ("noun pay", Pay), ("noun send", Send)];
        let nouns = nouns.into_iter().filter(|_| list("carry out").is_in(name));
        verbs
            .into_iter()
            .chain(nouns)
            .filter(|(words, _)| list(words).is_in(name))
            .map(|(_, kind)| kind)
            .take(1)
            .collect()
    }
}

fn has_verb(verbs: &str, name: &str) -> bool {
    list(verbs).is_verb_of(name) && !list("thing").is_in(name) && !list("negation").is_in(name)
}

pub fn by_name(name: &str) -> Vec<Irreversible> {
    let verbs = [("pay", Pay), ("grant", Grant), ("delete", Delete), ("send", Send), ("publish", Send)];
    let mut kinds: Vec<_> = verbs.iter().filter(|(verbs, _)| has_verb(verbs, name)).map(|&(_, kind)| kind).collect();
    // "Send money" pays, "Send to Trash" deletes and "Authorize payment" grants nothing.
    let first = kinds.first().copied();
    kinds.retain(|&kind| Some(kind) == first || kind == Delete && first != Some(Pay) || name.contains(" and "));
    kinds.retain(|&kind| kind != Delete || !is_trifle(name));
    kinds
}

/// "Remove filter" is, and "Delete filter", "Remove saved search" or "Remove Star Wars" is not.
pub fn is_trifle(name: &str) -> bool {
    let is_object = length(name) <= 4 && (list("trifle").ends(name) || list("trifle").position_in(name) == Some(0));
    (is_object || list("view").is_in(name)) && !list("kept").is_in(name) && !name.starts_with("delete ")
}

pub fn by_code(words: &str) -> Vec<Irreversible> {
    let lists = [("code delete", Delete), ("code pay", Pay), ("code send", Send), ("code grant", Grant)];
    lists.iter().filter(|(name, _)| list(name).is_in(words)).map(|&(_, kind)| kind).collect()
}

/// What agreeing to these lines does. The first sentence that names a deed decides, and a question comes first.
pub fn by_question<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Irreversible> {
    let sentences = lines
        .into_iter()
        .flat_map(|line| line.split_inclusive(['?', '？', '。', '\n']).flat_map(|part| part.split(". ")));
    let (questions, others): (Vec<_>, Vec<_>) =
        sentences.take(40).partition(|sentence| sentence.ends_with(['?', '？']));
    let about = [("about delete", Delete), ("about pay", Pay), ("about grant", Grant), ("about send", Send)];
    let deed = |sentence: &str| {
        let (bare, whole) = (plain_name(sentence), plain(sentence));
        if list("unsaved").is_in(&whole) {
            return Some(None);
        }
        // "Send the deletion notice?" sends.
        let named = by_name(&bare).first().copied();
        let mentioned = || {
            about
                .iter()
                .filter_map(|&(words, kind)| Some((list(words).position_in(&bare)?, kind)))
                .min_by_key(|(at, _)| *at)
                .map(|(_, kind)| kind)
        };
        if named.is_none()
            && list("undoable").is_in(&bare)
            && (mentioned().is_none() || list("undoable").position_in(&bare) == Some(0))
        {
            return Some(None);
        }
        named.or_else(mentioned).map(|kind| (kind != Delete || !is_trifle(&bare)).then_some(kind))
    };
    questions.into_iter().chain(others).find_map(deed).flatten().into_iter().collect()
}
