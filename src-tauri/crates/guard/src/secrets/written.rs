//! Where a value begins and ends: in quotes, before punctuation, or in groups and pieces.

use std::ops::Range;

use super::labels::{self, Noun};
use super::shape::{self, is_digits, is_generated, is_hex, is_key_character, is_odd};
use super::values::{BUTTONS, JUDGED_BYTES, Tie, grouped, is_caption, is_mixed};
use super::{Found, Lines, ahead, among, leading, place_of};

/// A value as it is written.
pub struct Written {
    pub range: Range<usize>,
    pub is_quoted: bool,
    /// Nothing but a comment follows it in its line.
    pub is_last: bool,
}

impl Written {
    /// The secret that it is, or that it begins.
    pub fn secret(&self, lines: &Lines, noun: Noun, tie: Tie) -> Option<Found> {
        match self.is_quoted {
            _ if self.range.is_empty() => None,
            true => noun.kind_of(&lines.text[self.range.clone()], tie).map(|kind| (self.range.clone(), kind)),
            false => secret_from(lines, noun, self.range.clone(), tie),
        }
    }
}

/// The value that begins at `at`. With `is_whole`, it is all of the word there, as in a `.env` file.
pub fn written(text: &str, at: usize, is_whole: bool) -> Written {
    let rest = ahead(text, at, JUDGED_BYTES);
    let is_last = |after: &str| {
        let after = after.trim_start_matches([' ', '\t', '\r']);
        after.is_empty() || after.starts_with(['\n', '#'])
    };
    let opened =
        rest.strip_prefix(['b', 'f', 'r', 'u', '@', '\\']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(rest);
    let quotes = [
        ("``", "``"),
        ("**", "**"),
        ("\"", "\""),
        ("'", "'"),
        ("`", "`"),
        ("“", "”"),
        ("„", "“"),
        ("«", "»"),
        ("「", "」"),
    ];
    if let Some((inner, close)) = quotes.iter().find_map(|(open, close)| Some((opened.strip_prefix(open)?, *close))) {
        let inner = leading(inner, |c| c != '\n');
        if let Some((content, after)) =
            inner.split_once(close).or((inner.len() >= JUDGED_BYTES - 4).then_some((inner, "")))
        {
            let content = if rest.starts_with('\\') { content.trim_end_matches('\\') } else { content };
            return Written { range: place_of(text, content.trim()), is_quoted: true, is_last: is_last(after) };
        }
    }
    // Chinese and Japanese have no space after a value.
    let word = leading(rest, |c| !c.is_whitespace() && c < '\u{2e80}');
    let value = if is_whole { word } else { without_punctuation(word) };
    Written { range: place_of(text, value), is_quoted: false, is_last: is_last(&rest[value.len()..]) }
}

/// A value without what follows it in a sentence, a list of settings or a tag.
pub fn without_punctuation(word: &str) -> &str {
    let begins_next = |at: usize| {
        let name = leading(&word[at + 1..], |c| c.is_ascii_alphabetic() || "_.-".contains(c));
        let after = &word[at + 1 + name.len()..];
        name.len() >= 2
            && (after.starts_with('=')
                || after.starts_with(':') && word[at..].starts_with(',')
                || after.is_empty() && word[at..].starts_with(';') && !shape::is_odd(name))
    };
    let ends = |&(at, character): &(usize, char)| match character {
        ';' | '&' | ',' => begins_next(at),
        '<' => word[at..].starts_with("</"),
        '"' | '\'' | '`' => !word[..at].contains(['(', '[']) && !word[at + 1..].starts_with(char::is_alphanumeric),
        '\\' => word[at + 1..].starts_with(['"', '\'']) || &word[at..] == "\\n",
        _ => false,
    };
    let mut value = &word[..word.char_indices().find(ends).map_or(word.len(), |(at, _)| at)];
    loop {
        let is_unopened = |(open, close): &(char, char)| value.ends_with(*close) && !value.contains(*open);
        let is_closer = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')].iter().any(is_unopened);
        let is_mark = value.ends_with(['.', ',', ';', ':']) || value.ends_with('&') && word.len() > value.len();
        if !is_closer && !is_mark || value.ends_with("...") {
            return value;
        }
        value = &value[..value.len() - 1];
    }
}

/// The words after `at` that can be further pieces of a key, each with its place.
pub fn pieces_after<'a>(lines: &Lines<'a>, at: usize) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let (text, mut at) = (lines.text, at);
    std::iter::from_fn(move || {
        let rest = ahead(text, at, JUDGED_BYTES);
        let piece =
            leading(rest.strip_prefix(char::is_whitespace)?.trim_start(), is_key_character).trim_end_matches('.');
        let place = place_of(text, piece);
        at = place.end;
        let is_word =
            !piece.is_empty() && !text[at..].starts_with([':', '@', '(']) && !piece.trim_end_matches('=').contains('=');
        Some((place, piece)).filter(|_| is_word && (piece.len() < 8 || !shape::is_ordinary(piece)))
    })
    .take(64)
}

/// Where a key ends that begins with `first` and may go on in the next boxes, cells or lines.
fn end_of_pieces(lines: &Lines, first: Range<usize>) -> usize {
    let start = &lines.text[first.clone()];
    if start.len() < 4
        || labels::names_secret(start)
        || !start.chars().all(is_key_character)
        || !(is_odd(start) || is_hex(start))
        || shape::is_uuid(start)
    {
        return first.end;
    }
    let (mut end, mut total, mut last, mut count) = (first.end, start.len(), start, 1);
    for (place, piece) in pieces_after(lines, first.end) {
        let is_even = piece.len() == start.len() && last.len() == start.len();
        let is_alike = if is_hex(start) && start.len() >= 8 { is_hex(piece) } else { is_odd(piece) || is_even };
        // A key of a usual length is whole, unless the next piece plainly is more of it.
        let is_more = total < 32 && (is_even || piece.len() >= 6 && !is_digits(piece))
            || count >= 2 && last.len() == start.len() && piece.len() <= start.len()
            || is_mixed(start) && is_mixed(piece) && is_generated(piece) && piece.len() <= last.len();
        let is_other_column = lines.header_of(lines.around(place.start)).is_some_and(labels::ends_in_id_word);
        if !is_alike
            || !is_more
            || is_caption(piece) && !is_even
            || among(BUTTONS, piece)
            || is_other_column
            || last.ends_with('=')
        {
            break;
        }
        (end, total, last, count) = (place.end, total + piece.len(), piece, count + 1);
    }
    end
}

/// The secret that begins at `word`, with the groups or pieces that follow it.
pub fn secret_from(lines: &Lines, noun: Noun, word: Range<usize>, tie: Tie) -> Option<Found> {
    let text = lines.text;
    let judged = |end: usize, value: &str| noun.kind_of(value, tie).map(|kind| (word.start..end, kind));
    let groups = grouped(ahead(text, word.start, JUDGED_BYTES));
    if shape::is_public(groups) {
        return None;
    }
    let in_pieces = || {
        let end = end_of_pieces(lines, word.clone());
        judged(
            end,
            &ahead(text, word.start, (end - word.start).min(JUDGED_BYTES)).split_whitespace().collect::<String>(),
        )
    };
    let in_halves = || {
        let halves = leading(ahead(text, word.start, 12), |c| c.is_ascii_digit() || c == ' ').trim_end();
        (halves.len() == word.len() * 2 + 1).then(|| judged(word.start + halves.len(), halves))?
    };
    let in_groups = || (!groups.is_empty()).then(|| judged(word.start + groups.len(), groups))?;
    let alone = || judged(word.end, &text[word.clone()]);
    match noun {
        Noun::Key | Noun::MaybeKey | Noun::Session | Noun::Seed => in_groups().or_else(in_pieces).or_else(alone),
        Noun::Pin | Noun::RecoveryCode => in_halves().or_else(alone).or_else(in_groups),
        Noun::Password | Noun::ShortPassword => in_groups().or_else(alone),
        Noun::Phrase => {
            let phrase =
                leading(ahead(text, word.start, JUDGED_BYTES), |c| c.is_ascii_lowercase() || c == ' ').trim_end();
            judged(word.start + phrase.len(), phrase)
        }
    }
}
