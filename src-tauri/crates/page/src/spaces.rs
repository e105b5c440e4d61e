//! White space: which of it is kept in a line, and which is collapsed.

use std::borrow::Cow;

/// In a span, these stand for a space and a tab that the page draws. To a search they are white space like any other.
const KEPT: [char; 2] = ['\u{2007}', '\u{2001}'];

pub(crate) fn with_kept_spaces(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\t' {
                KEPT[1]
            } else if c == ' ' || c == '\u{a0}' {
                KEPT[0]
            } else {
                c
            }
        })
        .collect()
}

pub(crate) fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    if text.contains(KEPT) { text.replace(KEPT[0], " ").replace(KEPT[1], "\t").into() } else { text.into() }
}

pub(crate) fn collapsed(text: &str) -> String {
    collapse(text, |character| character.is_whitespace() && !KEPT.contains(&character))
}

/// Each run of white space becomes one space.
pub(crate) fn one_line(text: &str) -> String {
    collapse(text, char::is_whitespace)
}

fn collapse(text: &str, is_space: impl Fn(char) -> bool) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if !is_space(character) {
            line.push(character);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line
}

pub(crate) fn without_breaks(text: &str) -> String {
    text.replace(|character: char| character.is_whitespace() && character != '\t', " ")
}
