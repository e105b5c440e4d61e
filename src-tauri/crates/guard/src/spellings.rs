//! The forms in which a page may echo a secret that was typed into it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::Regex;

/// Matches each value as it is, percent-encoded in any way, escaped for JSON or HTML, and within base64.
pub fn pattern_for(values: &[String]) -> Result<Option<Regex>, regex::Error> {
    let mut values: Vec<_> = values.iter().collect();
    // Of two that begin alike, the longer must be tried first.
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let forms: Vec<_> =
        values.into_iter().flat_map(|value| [escaped(value)].into_iter().chain(in_base64(value))).collect();
    (!forms.is_empty()).then(|| Regex::new(&forms.join("|"))).transpose()
}

fn escaped(value: &str) -> String {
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
