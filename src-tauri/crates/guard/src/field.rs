//! Compares what a one-line field holds with what was typed into it.

use std::sync::LazyLock;

use regex::Regex;
use tabrein_protocol::Raw;
use tabrein_protocol::worker::InputEvent;

use crate::secrets::pattern;

/// An amount, with any unit or currency around it. The groups are its sign, its whole part and its decimals.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[^\d\-−.,]{0,4}([-−]?)[^\d.,]{0,4}(\d{1,3}(?:[ .,'\u{a0}\u{202f}]\d{3})+|\d*)(?:[.,](\d*))?[^\d]{0,4}$")
});

/// What a field should hold after typing.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Exactly(&'a str),
    EndingWith(&'a str),
    Containing(&'a str),
    /// The same letters and digits, whatever a mask has put around them.
    Formatted(&'a str),
}

pub fn reads_back(value: &Raw, expected: Expected<'_>) -> bool {
    let plain = |text: &str| text.replace("\r\n", "\n");
    let value = plain(value.expose());
    match expected {
        Expected::Exactly(text) => value == plain(text),
        Expected::EndingWith(text) => value.ends_with(&plain(text)),
        Expected::Containing(text) => value.contains(&plain(text)),
        Expected::Formatted(text) => letters(&value).contains(&letters(text)) && !is_part_of(&value, text),
    }
}

/// What has become of a text in a field that does not hold it exactly, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kept {
    /// It means the same.
    Reformatted,
    /// The page has put other words in its place, which may or may not mean the same.
    Rewritten,
    /// The field is empty, as is one that passes its text on.
    Emptied,
    /// A part is lost, or it is another amount.
    Damaged,
}

/// With `is_whole`, the text was to be all of the value.
pub fn how_kept(value: &Raw, typed: &str, is_whole: bool) -> Kept {
    let value = value.expose();
    if value.is_empty() {
        return Kept::Emptied;
    }
    if let (true, Some(now), Some(wanted)) = (is_whole, amount(value), amount(typed)) {
        return if now == wanted { Kept::Reformatted } else { Kept::Damaged };
    }
    let (kept, wanted) = (letters(value), letters(typed));
    if kept.contains(&wanted) || numbers(value) == numbers(typed) && !wanted.contains(char::is_alphabetic) {
        Kept::Reformatted
    } else if !is_whole || is_part_of(&kept, &wanted) {
        Kept::Damaged
    } else {
        Kept::Rewritten
    }
}

/// Whether a number input takes the text as it is. It would drop a comma, and keep the digits on both sides.
pub fn is_plain_number(text: &str) -> bool {
    text.is_empty() || text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// The input that gives a field back its earlier value, which so goes nowhere but to that field.
pub fn typed_back(value: &Raw) -> Option<InputEvent> {
    (!value.is_empty()).then(|| InputEvent::Insert { text: value.expose().to_owned() })
}

/// Whether it is negative, its whole part and its decimals, without the zeros that add nothing.
pub(crate) fn amount(text: &str) -> Option<(bool, String, String)> {
    let parts = AMOUNT.captures(text.trim()).filter(|_| text.contains(|digit: char| digit.is_ascii_digit()))?;
    // A telephone number has the same mark throughout.
    if parts.get(3).is_some_and(|decimals| parts[2].contains(&text.trim()[decimals.start() - 1..decimals.start()])) {
        return None;
    }
    let decimals = parts.get(3).map_or("", |decimals| decimals.as_str());
    Some((
        !parts[1].is_empty(),
        letters(&parts[2]).trim_start_matches('0').to_owned(),
        decimals.trim_end_matches('0').to_owned(),
    ))
}

/// Whether `kept` is what is left of `typed` once some characters are dropped.
fn is_part_of(kept: &str, typed: &str) -> bool {
    let mut rest = typed.chars();
    kept.len() < typed.len() && kept.chars().all(|character| rest.any(|typed| typed == character))
}

/// Each run of digits, as a date has three.
fn numbers(text: &str) -> Vec<&str> {
    let runs = text.split(|character: char| !character.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.trim_start_matches('0')).collect()
}

pub(crate) fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_means_something_else_is_told_from_one_that_only_looks_different() {
        for (typed, value, kept) in [
            ("5551234567", "(555) 123-4567", Kept::Reformatted),
            ("5551234567", "555.123.4567", Kept::Reformatted),
            ("1250.5", "$1,250.50", Kept::Reformatted),
            ("12.5", "12,50 €", Kept::Reformatted),
            ("01/02/2030", "1/2/2030", Kept::Reformatted),
            ("ab12", "AB12", Kept::Reformatted),
            ("12,50", "1250", Kept::Damaged),
            ("1250", "12.50", Kept::Damaged),
            ("-5", "5", Kept::Damaged),
            ("5", "50", Kept::Damaged),
            ("Lisbon old town", "Lisbon old", Kept::Damaged),
            ("2030-01-31", "31 Jan 2030", Kept::Rewritten),
            ("ls", "", Kept::Emptied),
        ] {
            assert_eq!(how_kept(&value.into(), typed, true), kept, "{typed} as {value}");
        }
    }
}
