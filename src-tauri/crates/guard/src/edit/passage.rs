//! Finds the passage that an agent quotes. Only the shown text is searched, or a masked value could be guessed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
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
           | \*{1,3}([^*\s](?:[^*\n]*[^*\s])?)\*{1,3} | ~~([^~\n]+)~~ | __([^_\n]+)__ | `([^`\n]+)`"#,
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
        let readings: &[fn(&str) -> String] = if is_rich {
            &[|text| text.to_owned(), unescaped, without_markup]
        } else {
            &[|text| text.to_owned(), unescaped]
        };
        let text = &self.shown[within.clone()];
        for read in readings {
            let quoted = read(passage);
            let starts = text.match_indices(quoted.chars().next().unwrap_or_default()).map(|(at, _)| at);
            let exact = starts.clone().filter(|&at| !quoted.is_empty() && text[at..].starts_with(&quoted));
            let mut places: Vec<_> = exact.collect();
            if places.is_empty() && is_rich && !quoted.trim().is_empty() {
                places.extend(starts.filter(|&at| aligned(&quoted, &text[at..]).is_some()));
            }
            match places[..] {
                [] => {}
                [at] => {
                    let start = within.start + at;
                    let offsets = match text[at..].starts_with(&quoted) {
                        true => (start..=start + quoted.len()).collect(),
                        false => aligned(&quoted, &text[at..]).into_iter().flatten().map(|more| start + more).collect(),
                    };
                    return Ok(Located { quoted, replacement: read(replacement), offsets });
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
            text.replace(|letter: char| letter.is_whitespace() || "*_~`".contains(letter), "").to_lowercase()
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

fn without_markup(text: &str) -> String {
    // Twice, for a link that is bold.
    (0..2).fold(unescaped(text), |text, _| MARKUP.replace_all(&text, "$1$2$3$4$5$6").into_owned())
}

/// For each offset into `quoted`, that into `text`, if `text` begins with it but for the lengths of their white space.
fn aligned(quoted: &str, text: &str) -> Option<Vec<usize>> {
    let (mut offsets, mut at) = (Vec::new(), 0);
    let mut characters = quoted.chars().peekable();
    while let Some(character) = characters.next() {
        offsets.resize(offsets.len() + character.len_utf8(), at);
        if !character.is_whitespace() {
            at += text[at..].starts_with(character).then_some(character.len_utf8())?;
        } else if characters.peek().is_none_or(|next| !next.is_whitespace()) {
            at += Some(text[at..].len() - text[at..].trim_start().len()).filter(|&length| length > 0)?;
        }
    }
    offsets.push(at);
    Some(offsets)
}
