//! The word lists in `words/`, and how a text is looked up in them. All languages apply at once.
//!
//! A list begins with `[its name]`. Each line has a language and its phrases, which are regular expressions over
//! [`plain`] text, parted by a comma and a space. They may be written with accents, and `¤` is a sum of money.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::money::SUM;
use crate::invisible;
use crate::secrets::pattern;

const SOURCES: [&str; 4] = [
    include_str!("words/deeds.txt"),
    include_str!("words/buttons.txt"),
    include_str!("words/context.txt"),
    include_str!("words/loose.txt"),
];

static LISTS: LazyLock<HashMap<&str, List>> = LazyLock::new(|| {
    let mut lists = HashMap::<_, List>::new();
    let mut name = "";
    for line in SOURCES.iter().flat_map(|source| source.lines()).filter(|line| !line.starts_with('#')) {
        if let Some(title) = line.strip_prefix('[') {
            name = title.trim_end_matches(']');
        } else if let Some((language, phrases)) = line.split_once(": ") {
            let phrases = phrases.split(", ").map(|phrase| (language, without_accents(phrase)));
            lists.entry(name).or_default().phrases.extend(phrases);
        }
    }
    lists
});

const VERB_FIRST: &[&str] = &["en", "fr", "es", "pt"];
const SPACED: &[&str] = &["en", "de", "fr", "es", "pt"];
const UNSPACED: &[&str] = &["zh", "ja"];

#[derive(Default)]
pub struct List {
    phrases: Vec<(&'static str, String)>,
    anywhere: OnceLock<Regex>,
    whole: OnceLock<Regex>,
    verb: OnceLock<Regex>,
}

pub fn list(name: &str) -> &'static List {
    &LISTS[name]
}

impl List {
    /// Whether a phrase stands anywhere in the text, as words of its own.
    pub fn is_in(&self, text: &str) -> bool {
        self.anywhere().is_match(text)
    }

    pub fn position_in(&self, text: &str) -> Option<usize> {
        self.anywhere().find(text).map(|found| found.start())
    }

    pub fn ends(&self, text: &str) -> bool {
        self.anywhere().find_iter(text).any(|found| found.end() == text.len())
    }

    fn anywhere(&self) -> &Regex {
        self.anywhere.get_or_init(|| pattern(&format!("(?:^| ){}(?: |$)|{}", self.any(SPACED), self.any(UNSPACED))))
    }

    pub fn is_all_of(&self, text: &str) -> bool {
        let source = || format!("^(?:{}|{})$", self.any(SPACED), self.any(UNSPACED));
        self.whole.get_or_init(|| pattern(&source())).is_match(text)
    }

    /// Whether a phrase stands where its language puts the verb of a command: first, or last in German and Japanese.
    pub fn is_verb_of(&self, text: &str) -> bool {
        let source = || {
            let [before, after, and] = ["before", "after", "and"].map(list);
            let (lead, joint) = (before.any(VERB_FIRST), and.any(VERB_FIRST));
            let first = format!("(?:^| {joint} )(?:{lead} )*{}(?: |$)", self.any(VERB_FIRST));
            let german = format!("(?:^| ){}(?: {})*(?:$| und )", self.any(&["de"]), after.any(&["de"]));
            let verb = self.any(&["zh"]);
            let chinese = format!("(?:^|{})(?:{} ?)*{verb}|{verb}(?: ¤)?$", and.any(&["zh"]), before.any(&["zh"]));
            let japanese = format!("{}(?:して.*|(?: ?{})*$)", self.any(&["ja"]), after.any(&["ja"]));
            [first, german, chinese, japanese].join("|")
        };
        self.verb.get_or_init(|| pattern(&source())).is_match(text)
    }

    fn any(&self, languages: &[&str]) -> String {
        let own = self.phrases.iter().filter(|(language, _)| languages.contains(language));
        // The library's own classes hold all of Unicode, and are slow to compile.
        let phrases: Vec<_> = own.map(|(_, phrase)| phrase.replace(r"\S", "[^ ]").replace(r"\d", "[0-9]")).collect();
        // Plain text has no line break, so a language without phrases matches nothing.
        if phrases.is_empty() { r"\n".to_owned() } else { format!("(?:{})", phrases.join("|")) }
    }
}

fn without_accents(text: &str) -> String {
    let bare = text.nfkd().filter(|mark| !matches!(mark, '\u{300}'..='\u{36f}'));
    bare.nfc().collect::<String>().replace('ß', "ss")
}

/// Lower-case words without accents, parted by single spaces. A sum of money is `¤`.
pub fn plain(text: &str) -> String {
    let shown: String = text.chars().filter(|&character| !invisible::shows_nothing(character)).collect();
    // The simplified word for "merge" ends in the one for "and".
    let text = without_accents(&shown).replace("合并", "合併");
    let text = SUM
        .replace_all(&text, " ¤ ")
        .replace(['&', '+'], " and ")
        .replace('🗑', " delete ")
        .replace(['➤', '➢', '➣', '📤'], " send ")
        .to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '¤');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As [`plain`], for a control's name: without the title that it quotes, a shortcut or a count.
pub fn plain_name(name: &str) -> String {
    static ASIDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"“[^”]*”|„[^“”]*[“”]|"[^"]*"|«[^»]*»|「[^」]*」|[(（\[][^)）\]]*[)）\]]"#));
    let bare = plain(&ASIDE.replace_all(name, " "));
    if bare.is_empty() { plain(name) } else { bare }
}

/// As [`plain`], for names in a page's code, such as `btnDeleteRow`.
pub fn plain_code(code: &str) -> String {
    static HUMP: LazyLock<Regex> = LazyLock::new(|| pattern("([a-z])([A-Z])"));
    plain(&HUMP.replace_all(code, "$1 $2"))
}

/// About how many words it has, in any script.
pub fn length(text: &str) -> usize {
    text.split(' ').map(|word| word.chars().filter(|letter| *letter >= '\u{3040}').count().div_ceil(3).max(1)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_list_is_malformed_or_matches_an_empty_text() {
        for (name, list) in LISTS.iter() {
            assert!(!list.is_in(""), "{name}");
        }
    }
}
