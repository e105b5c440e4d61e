//! The forms in which a page may echo a secret that was typed into it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::Regex;

/// A shorter value would match ordinary text in its looser spellings.
const SHORTEST_LOOSE: usize = 8;

/// Matches each value as it is, percent-encoded in any way, escaped for JSON or HTML, and within base64. A long one also
/// matches in another case, with white space inside it, and in hex.
///
/// A part of a value never matches: an agent that can have a page show its guesses would then learn the whole value one
/// character at a time, from which guesses are masked.
pub fn pattern_for(values: &[String]) -> Result<Option<Regex>, regex::Error> {
    let mut values: Vec<_> = values.iter().collect();
    // Of two that begin alike, the longer must be tried first.
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let forms: Vec<_> =
        values.into_iter().flat_map(|value| spelled_out(value).into_iter().chain(in_base64(value))).collect();
    (!forms.is_empty()).then(|| Regex::new(&forms.join("|"))).transpose()
}

fn spelled_out(value: &str) -> Vec<String> {
    if value.len() < SHORTEST_LOOSE {
        return vec![escaped(value).concat()];
    }
    let hex: String = value.bytes().map(|byte| format!("{byte:02x}")).collect();
    [escaped(value).join("[ \t\n]*"), hex].map(|form| format!("(?i:{form})")).into()
}

/// The spellings of each character.
fn escaped(value: &str) -> Vec<String> {
    let spellings = |character: char| {
        let plain = regex::escape(&character.to_string());
        let percent: String = character.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
        match character {
            _ if character.is_ascii_alphanumeric() => plain,
            _ if character.is_whitespace() => format!(r"(?:\s+|\+|(?i:{percent}))"),
            _ => format!(r"(?:(?i:{percent}|\\u{:04x})|&#?[[:alnum:]]{{2,6}};|\\?{plain})", u32::from(character)),
        }
    };
    value.chars().map(spellings).collect()
}

/// Base64 spells a value in three ways, by how many bytes stand before it. The characters at each end also hold bits of
/// its neighbours, so any will do there.
fn in_base64(value: &str) -> impl Iterator<Item = String> {
    (0..3).map(|before: usize| {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..before], value.as_bytes()].concat());
        let (start, end) = ((before * 8).div_ceil(6), (before + value.len()) * 8 / 6);
        let own = encoded[start..end].chars().map(|character| match character {
            '+' => "(?:[+-]|%2[Bb])".to_owned(),
            '/' => "(?:[/_]|%2[Ff])".to_owned(),
            other => other.to_string(),
        });
        let edge = |is_shared: bool| if is_shared { "[A-Za-z0-9+/_-]?" } else { "" };
        format!("{}{}{}={{0,2}}", edge(before > 0), own.collect::<String>(), edge(end < encoded.len()))
    })
}
