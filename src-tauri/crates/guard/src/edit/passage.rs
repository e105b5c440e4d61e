//! Finds the passage that an agent quotes. Only the shown text is searched, or a masked value could be guessed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use tabrein_protocol::{Code, ToolError};

use super::view::{DocumentView, TextKind};
use crate::secrets::pattern;

/// The backslash by which a reply keeps a page's text from passing for its own.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\\(\s*(?:[-+] |tab |dialog |note:|more:))|\\(\[e\d)"));
/// What a reading of rich text adds to its words, which are in the groups.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx) ^[\ \t]*(?:(?:\#{1,6}|[*>]|\d+\.|\[[\ x]\])\ )+ | ^---$ | !\[[^\]\n]*\](?:\([^)\s]*\))?
           | \[e\d+\ link\ "([^"\n]*)"\] | \[([^\]\n]*)\]\([^)\s]*\)
           | \*{1,3}([^*\s](?:[^*\n]*[^*\s])?)\*{1,3} | ~~([^~\n]+)~~ | __([^_\n]+)__ | `([^`\n]+)`
           | \^([^^\n]+)\^ | ~([^~\n]+)~"#,
    )
});

/// A passage where it stands in the shown text.
pub(super) struct Located {
    /// The quotation and its replacement, both without any markup that the document turned out not to hold.
    pub quoted: String,
    pub replacement: String,
    /// For each offset into `quoted`, that in the shown text. They differ where white space does.
    pub offsets: Vec<usize>,
}

impl Located {
    pub fn range(&self, quoted: &Range<usize>) -> Range<usize> {
        self.offsets[quoted.start]..self.offsets[quoted.end]
    }

    pub fn whole(&self) -> Range<usize> {
        self.range(&(0..self.quoted.len()))
    }
}

impl DocumentView {
    /// The one place of `passage` within that range of the shown text.
    pub(super) fn locate(&self, within: &Range<usize>, passage: &str, replacement: &str) -> Result<Located, ToolError> {
        let is_rich = self.kind == TextKind::Rich;
        let mut readings = vec![[passage, replacement].map(str::to_owned), [passage, replacement].map(unescaped)];
        readings.extend(is_rich.then(|| without_quoted_markup(passage, replacement)));
        let text = &self.shown[within.clone()];
        for (reading, [quoted, new]) in readings.into_iter().enumerate() {
            let starts = text.match_indices(quoted.chars().next().unwrap_or_default()).map(|(at, _)| at);
            let exact = starts.clone().filter(|&at| !quoted.is_empty() && text[at..].starts_with(&quoted));
            let mut places: Vec<_> = exact.collect();
            if places.is_empty() && is_rich && !quoted.trim().is_empty() {
                places.extend(starts.filter(|&at| aligned(&quoted, &text[at..]).is_some()));
            }
            match places[..] {
                [] => {}
                [_] if reading == 2 && changes_markup(passage, replacement, quoted == new) => {
                    return Err(Code::BadRequest.because(
                        "keeps its formatting under a plain `replace`, so nothing was changed. Pass format markdown, or \
                         select the words with press_key and use the editor's own keys.",
                    ));
                }
                [at] => {
                    let start = within.start + at;
                    let offsets = match text[at..].starts_with(&quoted) {
                        true => (start..=start + quoted.len()).collect(),
                        false => aligned(&quoted, &text[at..]).into_iter().flatten().map(|more| start + more).collect(),
                    };
                    return Ok(Located { quoted, replacement: new, offsets });
                }
                _ => {
                    let why = format!("holds that passage {} times. Quote more of it.", places.len());
                    return Err(Code::AmbiguousTarget.because(why));
                }
            }
        }
        Err(Code::NoSuchTarget.because("does not show that passage. Read it, and quote it exactly."))
    }

    /// The only line that has these words, in any case.
    pub(super) fn line_with(&self, within: &Range<usize>, words: &str) -> Option<Range<usize>> {
        let plain = |text: &str| {
            text.replace(|letter: char| letter.is_whitespace() || "*_~`^".contains(letter), "").to_lowercase()
        };
        let (wanted, mut start) = (plain(words), within.start);
        let lines = self.shown[within.clone()].split('\n').map(|line| {
            start += line.len() + 1;
            (plain(line), start - line.len() - 1..start - 1)
        });
        let (whole, partial): (Vec<_>, Vec<_>) =
            lines.filter(|(line, _)| line.contains(&wanted)).partition(|(line, _)| *line == wanted);
        match if whole.is_empty() { &partial[..] } else { &whole[..] } {
            [(_, line)] => Some(line.clone()),
            _ => None,
        }
    }

    /// A text without the backslashes that a reply put before lines of this document.
    pub(super) fn without_reply_escapes(&self, text: &str) -> String {
        let own: std::collections::HashSet<_> = self.shown.lines().collect();
        let restored =
            |line: &str| Some(unescaped(line)).filter(|plain| !own.contains(line) && own.contains(plain.as_str()));
        let lines = text
            .split('\n')
            .map(|line| line.contains('\\').then(|| restored(line)).flatten().unwrap_or_else(|| line.to_owned()));
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn unescaped(text: &str) -> String {
    ESCAPE.replace_all(text, "$1$2").into_owned()
}

/// What a match of [`MARKUP`] says, and the marks around that.
fn words_and_marks<'a>(found: &Captures<'a>) -> (&'a str, String) {
    let words = found.iter().skip(1).flatten().next().map_or("", |words| words.as_str());
    (words, if words.is_empty() { found[0].trim().to_owned() } else { found[0].replacen(words, "", 1) })
}

fn marks_in(text: &str) -> Vec<String> {
    let inner = MARKUP.replace_all(text, "$1$2$3$4$5$6");
    [text, &inner].iter().flat_map(|text| MARKUP.captures_iter(text).map(|found| words_and_marks(&found).1)).collect()
}

/// Both without the marks that the passage has. Any others in the replacement are its own text.
fn without_quoted_markup(passage: &str, replacement: &str) -> [String; 2] {
    let (marks, is_row) = (marks_in(&unescaped(passage)), passage.contains('|'));
    let strip = |text: String, _| {
        let words = |found: &Captures<'_>| match words_and_marks(found) {
            (words, own) if marks.contains(&own) => words.to_owned(),
            _ => found[0].to_owned(),
        };
        MARKUP.replace_all(&text, words).into_owned()
    };
    let cells = |text: &str| match is_row {
        true => {
            text.lines().flat_map(|row| row.trim_matches('|').split('|')).map(str::trim).collect::<Vec<_>>().join("\n")
        }
        false => text.to_owned(),
    };
    // Twice, for a link that is bold.
    [passage, replacement].map(|text| (0..2).fold(cells(&unescaped(text)), strip))
}

/// Whether the replacement asks for another link, heading or list, or for other formatting of the same words.
fn changes_markup(passage: &str, replacement: &str, has_same_words: bool) -> bool {
    let known = marks_in(passage);
    let is_new = |marks: &String| !known.contains(marks) && !marks.starts_with(['*', '_', '~', '`']);
    has_same_words && passage != replacement && !replacement.is_empty() || marks_in(replacement).iter().any(is_new)
}

/// For each offset into `quoted`, that into `text`, if `text` begins with it but for the lengths of their white space.
fn aligned(quoted: &str, text: &str) -> Option<Vec<usize>> {
    let (mut offsets, mut at) = (Vec::new(), 0);
    let mut rest = quoted;
    while let Some(character) = rest.chars().next() {
        let blank = |text: &str| text.len() - text.trim_start().len();
        let (own, other) = match character.is_whitespace() {
            true => (blank(rest), blank(&text[at..])),
            false => (character.len_utf8(), usize::from(text[at..].starts_with(character)) * character.len_utf8()),
        };
        // A space is no line break, which may be the edge of a cell.
        if other == 0 || rest[..own].contains('\n') != text[at..at + other].contains('\n') {
            return None;
        }
        offsets.resize(offsets.len() + own, at);
        (rest, at) = (&rest[own..], at + other);
    }
    offsets.push(at);
    Some(offsets)
}
