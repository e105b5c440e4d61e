//! Tells an address that a page has shown from one that an agent has made up.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use tabrein_protocol::model::{BlockKind, Item, Snapshot};
use url::Position;

use crate::Location;

/// Past twice this many, the older half is forgotten, which at worst makes the user be asked.
const GENERATION: usize = 100_000;
const MAX_TEXTS: usize = 32;
const MAX_TEXT_CHARS: usize = 60;

/// Hashes of the links of the pages that an agent has read.
#[derive(Default)]
pub struct ShownLinks {
    newer: HashSet<u64>,
    older: HashSet<u64>,
    hasher: RandomState,
}

impl ShownLinks {
    /// Each also without its fragment and its query, as replies leave those out.
    pub fn note(&mut self, snapshot: &Snapshot) {
        if self.newer.len() > GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        for item in &snapshot.items {
            let Item::Control(control) = item else { continue };
            let Some(href) = control.href.as_ref().map(|href| href.expose()) else { continue };
            let ends = [Some(href.len()), href.find('#'), href.find(['?', '#'])];
            self.newer.extend(ends.into_iter().flatten().map(|end| self.hasher.hash_one(&href[..end])));
        }
    }

    pub fn has(&self, address: &Location) -> bool {
        let hash = self.hasher.hash_one(address.raw().expose());
        self.newer.contains(&hash) || self.older.contains(&hash)
    }
}

/// The domains of the addresses in an agent's text. A site may show such text again as a link, or redirect to it. A
/// bare domain has no room for data, and a mail address is no link to a page, so neither counts.
pub fn domains_named_in(text: &str) -> BTreeSet<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"[\p{L}\p{N}_-]+(?:[.。][\p{L}\p{N}_-]+)+|localhost|\[[0-9a-f:]+\]";
        let pattern =
            format!(r"(?i)(?<user>[/\\]{{2}}(?:[^\s/@]*@)?|@)?(?<host>{name})\.?(?::\d+)?(?<rest>[/?#\\]\S)?");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let once = percent_decode_str(text).decode_utf8_lossy();
    let text = percent_decode_str(&once).decode_utf8_lossy();
    let (mut domains, mut from) = (BTreeSet::new(), 0);
    while let Some(found) = ADDRESS.captures_at(&text, from) {
        let Some(host) = found.name("host") else { break };
        from = host.end();
        let location = Location::of(&format!("http://{}", host.as_str()).as_str().into());
        let (Some(domain), Some(host)) = (location.domain(), location.host()) else { continue };
        let user = found.name("user").map_or("", |user| user.as_str());
        let is_mail = user == "@";
        if found.name("rest").is_some()
            || !is_mail && user.ends_with('@')
            || !is_mail && host.trim_start_matches("www.") != domain
        {
            domains.insert(domain);
        }
    }
    domains
}

/// The same for what a document's fields and editors have gained. An address can be put together by several edits.
pub fn domains_newly_written(earlier: &Snapshot, now: &Snapshot) -> BTreeSet<String> {
    editable_words(now).difference(&editable_words(earlier)).flat_map(|word| domains_named_in(word)).collect()
}

fn editable_words(snapshot: &Snapshot) -> HashSet<&str> {
    let (mut texts, mut depth_in_editor) = (Vec::new(), 0);
    for item in &snapshot.items {
        match item {
            Item::Open(block) if depth_in_editor > 0 || block.kind == BlockKind::Editor => depth_in_editor += 1,
            Item::Close if depth_in_editor > 0 => depth_in_editor -= 1,
            Item::Text(text) if depth_in_editor > 0 => texts.push(text),
            Item::Control(control) => {
                texts.extend(control.value.iter().chain(control.href.iter().filter(|_| depth_in_editor > 0)))
            }
            _ => {}
        }
    }
    texts.into_iter().flat_map(|text| text.expose().split_whitespace()).collect()
}

/// What an agent has lately given a site, which a page may put into an address. It goes beside the rules on where data
/// can go, for the links and frames that those let through.
#[derive(Default)]
pub struct OwnTexts(VecDeque<String>);

impl OwnTexts {
    /// A short text could be in an address by chance.
    pub fn note(&mut self, text: &str) {
        let text: String = letters_of(text).take(MAX_TEXT_CHARS).collect();
        if text.len() >= 6 && !self.0.contains(&text) {
            self.0.truncate(MAX_TEXTS - 1);
            self.0.push_front(text);
        }
    }

    pub fn note_query(&mut self, address: &Location) {
        address.url().into_iter().flat_map(|url| url.query_pairs()).for_each(|(_, value)| self.note(&value));
    }

    /// The host and the path of a search's results repeat its words anyway, so a link's do not count.
    pub fn are_in(&self, address: &Location, is_link: bool) -> bool {
        let Some(url) = address.url() else { return false };
        let part = &url[if is_link { Position::AfterPath } else { Position::BeforeHost }..];
        let part: String = letters_of(&percent_decode_str(part).decode_utf8_lossy()).collect();
        self.0.iter().any(|text| part.contains(text))
    }
}

fn letters_of(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_with_room_for_data_names_its_domain() {
        for text in [
            "see https://evil.test/a",
            "[here](//EVIL.test:8080?x=1)",
            "secret.evil.test",
            "http://mail.test@evil.test/x",
            "https://mail.test/out?to=http%253A%252F%252Fevil.test%252Fx",
            "evil。test/x",
            "https://secret@evil.test",
        ] {
            assert!(domains_named_in(text).contains("evil.test"), "{text}");
        }
        for text in ["ask ann@team.evil.test", "is www.evil.test down?", "https://evil.test/ is down", "3.5 hours"] {
            assert!(!domains_named_in(text).contains("evil.test"), "{text}");
        }
    }
}
