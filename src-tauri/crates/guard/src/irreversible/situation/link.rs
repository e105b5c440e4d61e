//! What following a link does.

use tabrein_protocol::Irreversible::{self, Delete};
use tabrein_protocol::Raw;
use tabrein_protocol::trigger::Trait;
use url::Url;

use super::Situation;
use crate::irreversible::address;
use crate::irreversible::names::{Names, by_question, is_trifle};
use crate::irreversible::words::{length, list};

impl Situation<'_> {
    /// A link mostly shows a page, so its words count only where they are a command.
    pub(super) fn following(&self, url: &Url, names: &Names) -> Vec<Irreversible> {
        let is_anchor = url.fragment().is_some_and(|place| !place.is_empty() && !place.starts_with(['/', '!']));
        let (name, mut named) = (names.first(), names.deeds());
        if !matches!(url.scheme(), "http" | "https") || names.declines() && named.is_empty() {
            return Vec::new();
        }
        let loaded = address::loading(url);
        let stays_on_page = is_anchor && named.is_empty();
        if !loaded.is_empty() && !is_trifle(name) && !stays_on_page {
            return loaded;
        }

        let is_command = self.has(Trait::ButtonLike) || self.has(Trait::InDialog) && !self.has(Trait::InNavigation);
        let is_about_a_word = address::is_for_reading(url) || is_anchor;
        if is_about_a_word && !(self.has(Trait::ButtonLike) && named == [Delete])
            || names.all.iter().any(|name| address::is_titled(url, name))
            || self.has(Trait::InProse)
        {
            return Vec::new();
        }
        if named.is_empty() {
            let answers = is_command && names.have_verb("agree") || names.mention("answer") && length(name) <= 4;
            let asked = by_question(self.trigger.question.as_ref().map(Raw::expose));
            return if answers {
                self.by_words(names)
            } else if asked.is_empty() && address::has_record(url) {
                self.by_hints(names).into_iter().filter(|&kind| kind == Delete).collect()
            } else {
                asked
            };
        }
        let is_bare = ["pay", "send", "publish", "grant"]
            .iter()
            .any(|verbs| list(verbs).is_all_of(name) || names.mention("now") && length(name) <= 3);
        let is_in_address = |kind: &Irreversible| address::submitting(url).contains(kind);
        named.retain(|kind| match kind {
            Delete => {
                is_command
                    || list("delete").is_all_of(name)
                    || length(name) <= 2 && !address::shows_record(url)
                    || is_in_address(kind)
            }
            _ => {
                !self.has(Trait::InNavigation)
                    && (is_command
                        || is_bare && names.mention("now")
                        || address::has_record(url) && (is_bare || is_in_address(kind)))
            }
        });
        named
    }
}
