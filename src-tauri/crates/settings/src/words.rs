//! The user's words to mask: plain text, found however a page writes it.

mod phone;

use std::collections::BTreeSet;
use std::ops::Range;

use regex::{Regex, RegexSet};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use tabrein_messages::t;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::checked;

const MOST_WORDS: usize = 200;
const MOST_CHARS: usize = 100;
/// An entry of this many letters and digits is not part of another word by chance.
const LONG: usize = 8;

/// Latin, Greek and Cyrillic letters, and their accents. Other scripts have no spaces, or join small words to a name.
const LETTERS: [(char, char); 7] =
    [('A', 'Z'), ('a', 'z'), ('À', 'Ö'), ('Ø', 'ö'), ('ø', 'ɏ'), ('\u{300}', '\u{52f}'), ('\u{1e00}', '\u{1fff}')];
const DIGITS: [(char, char); 2] = [('0', '9'), ('０', '９')];
/// They come along with a paste, and a page may or may not have them.
const INVISIBLE: [(char, char); 6] = [
    ('\u{ad}', '\u{ad}'),
    ('\u{200b}', '\u{200f}'),
    ('\u{202a}', '\u{202e}'),
    ('\u{2060}', '\u{206f}'),
    ('\u{fe00}', '\u{fe0f}'),
    ('\u{feff}', '\u{feff}'),
];
const DASHES: [&str; 7] = ["-", "‐", "‑", "‒", "–", "—", "−"];
/// Each of a group stands for the others. No case folding joins the Turkish i's, or ß and ss.
const ALIKE: [&[&str]; 4] = [&["'", "’", "‘", "ʼ", "`", "´"], &DASHES, &["i", "I", "ı", "İ"], &["ß", "ẞ", "ss"]];

/// The entries of `redaction.words`, ready to be searched for.
#[derive(Debug)]
pub struct Words {
    /// Most lines hold no entry, and one search for several of them shows that.
    groups: Vec<(RegexSet, Vec<Regex>)>,
}

impl Words {
    pub fn new(entries: &[String]) -> Result<Words, String> {
        // A set of the longest entries must stay within the library's limit on size.
        const GROUP: usize = 16;
        let group = |entries: &[String]| {
            let patterns = entries.iter().map(|entry| word_pattern(entry)).collect::<Result<Vec<_>, _>>()?;
            let each = patterns.iter().map(|pattern| Regex::new(pattern)).collect::<Result<Vec<_>, _>>();
            RegexSet::new(&patterns).and_then(|any| Ok((any, each?))).map_err(|_| too_long())
        };
        Ok(Words { groups: entries.chunks(GROUP).map(group).collect::<Result<_, _>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Each place where an entry stands, in no order. Two of them may overlap.
    pub fn places(&self, text: &str) -> Vec<Range<usize>> {
        let likely = self.groups.iter().filter(|(any, _)| any.is_match(text)).flat_map(|(_, each)| each);
        likely.flat_map(|entry| places_of(entry, text)).collect()
    }
}

fn places_of(entry: &Regex, text: &str) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    let mut from = 0;
    while entry.is_match_at(text, from)
        && let Some(found) = entry.captures_at(text, from).and_then(|groups| groups.get(1))
    {
        // Its last character may be what sets the next one apart.
        from = text.floor_char_boundary(found.end() - 1).max(text.ceil_char_boundary(found.start() + 1));
        let closes_first = found.as_str().matches(['(', ')']).next() == Some(")");
        let bracket = usize::from(closes_first && text[..found.start()].ends_with('('));
        places.push(found.start() - bracket..found.end());
    }
    places
}

/// The regular expression for one entry, or why the entry cannot be used. Its first group is what to mask: the rest is
/// the character on each side, which shows that the entry is not part of a longer word or number.
///
/// The cause does not quote the entry, since an agent is told why the settings cannot be read.
pub fn word_pattern(entry: &str) -> Result<String, String> {
    let written = entry.trim_matches(is_gap);
    let text: String = written.nfc().collect();
    if text.chars().count() > MOST_CHARS {
        return Err(too_long());
    }
    let length = text.chars().filter(|character| character.is_alphanumeric()).count();
    if length == 0 {
        return Err(t!("word-empty"));
    }
    let not_beside = |edge: Option<char>| match edge? {
        edge if is_in(&DIGITS, edge) => Some(class(&DIGITS)),
        edge if is_in(&LETTERS, edge) && length < LONG => Some(class(&LETTERS)),
        _ => None,
    };
    let (body, before, after) = match phone::pattern(&text) {
        Some(number) => (number, Some(class(&DIGITS)), Some(class(&DIGITS))),
        None => {
            // Composing replaces some variant characters of Chinese and Japanese names for good.
            let body = if written == text { phrase(&text) } else { format!("{}|{}", phrase(&text), phrase(written)) };
            (body, not_beside(text.chars().next()), not_beside(text.chars().next_back()))
        }
    };
    // In an address, the escape before it ends in a letter or a digit.
    let before = before.map(|class| format!("(?:^|[^{class}]|%[0-9A-Fa-f]{{2}})")).unwrap_or_default();
    let after = after.map(|class| format!("(?:$|[^{class}])")).unwrap_or_default();
    Ok(format!("{before}((?i:{body})){after}"))
}

fn phrase(text: &str) -> String {
    // An address or a file's name joins words with other things than a space.
    let gap = format!(r"(?:[\s{}+_.-]|%20)*", class(&INVISIBLE));
    text.split(is_gap).filter(|word| !word.is_empty()).map(word).collect::<Vec<_>>().join(&gap)
}

fn word(mut rest: &str) -> String {
    let is_east_asian = |text: &str| text.starts_with(|first| first >= '\u{2e80}');
    let mut pattern = String::new();
    while !rest.is_empty() {
        let letters = if rest.get(..2).is_some_and(|pair| pair.eq_ignore_ascii_case("ss")) { 2 } else { 1 };
        let next = rest.char_indices().skip(letters).find(|(_, character)| !is_combining_mark(*character));
        let (letter, after) = rest.split_at(next.map_or(rest.len(), |(at, _)| at));
        pattern += &spellings(letter);
        // A page spreads a short name out, or breaks a line anywhere.
        if is_east_asian(letter) && is_east_asian(after) {
            pattern += r"\s*";
        }
        rest = after;
    }
    pattern
}

/// A letter with its accents: in each case, composed and decomposed, and as an address escapes those.
fn spellings(letter: &str) -> String {
    let alike = ALIKE.iter().find(|group| group.iter().any(|one| one.eq_ignore_ascii_case(letter)));
    let mut all = BTreeSet::new();
    for one in alike.copied().unwrap_or_default().iter().chain([&letter]) {
        let decomposed: String = one.nfd().collect();
        // The last letter of a Greek word has a small form of its own.
        let small = one.to_lowercase().replace('σ', "ς");
        for cased in [(*one).to_owned(), small, one.to_uppercase(), decomposed.to_lowercase()] {
            for form in [cased.nfc().collect::<String>(), cased.nfd().collect(), cased] {
                let escape = |byte: u8| match byte.is_ascii_alphanumeric() {
                    true => char::from(byte.to_ascii_lowercase()).to_string(),
                    false => format!("%{byte:02x}"),
                };
                all.insert(form.bytes().map(escape).collect::<String>());
                all.insert(regex::escape(&form.to_ascii_lowercase()));
            }
        }
    }
    // The longest comes first, so that no accent is left behind the mask.
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    format!("(?:{})", all.join("|"))
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character.is_control() || is_in(&INVISIBLE, character)
}

fn is_in(ranges: &[(char, char)], character: char) -> bool {
    ranges.iter().any(|(first, last)| (*first..=*last).contains(&character))
}

fn class(ranges: &[(char, char)]) -> String {
    ranges.iter().map(|(first, last)| format!("{first}-{last}")).collect()
}

fn too_long() -> String {
    t!("word-too-long", most = MOST_CHARS)
}

pub(crate) fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    struct Entry(String);

    impl<'de> Deserialize<'de> for Entry {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            checked::string(input, |entry| word_pattern(entry).map(|_| Entry(entry.to_owned())))
        }
    }

    let entries = Vec::<Entry>::deserialize(input)?;
    if entries.len() > MOST_WORDS {
        return Err(D::Error::custom(t!("word-too-many", most = MOST_WORDS)));
    }
    Ok(entries.into_iter().map(|entry| entry.0).collect())
}
