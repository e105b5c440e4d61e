//! Whether a value is the secret that its label names.

use super::labels::{self, Claim, Noun};
use super::shape::{self, is_digits, is_generated, is_hex, is_key_character, is_odd};
use super::{ahead, among, leading};

/// Only this much of a value is judged.
pub const JUDGED_BYTES: usize = 256;

/// A passphrase has none of these, and a sentence has.
const SMALL_WORDS: &str = "a an the is are was be to of in on for and or not no with your you it this that if as at by from \
    must have will been when then they";

/// How a value is tied to its label, from the loosest way to the firmest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// Only white space or a few words stand between them.
    Near,
    /// By a colon, "is" or a cell's edge, or by `=` in what may be source code.
    Stated,
    /// As in a `.env` file or JSON, where whatever stands there is the value.
    Set,
}

impl Noun {
    /// The kind of mask for `value`, if it can be what this noun names.
    pub(super) fn kind_of(self, value: &str, tie: Tie) -> Option<&'static str> {
        let value = ahead(value, 0, JUDGED_BYTES);
        let is_set = tie == Tie::Set;
        if is_set && matches!(self, Self::Password | Self::Key) && is_noise(value) {
            return Some(if self == Self::Key { "api_key" } else { "password" });
        }
        let (is_secret, kind) = match self {
            Self::Password => (is_password(value, tie), "password"),
            Self::ShortPassword => (tie > Tie::Near && is_password(value, tie), "password"),
            Self::Key => (is_key(value, tie) || is_set && value.len() >= 8 && is_password(value, tie), "api_key"),
            Self::MaybeKey => (tie > Tie::Near && value.len() >= 16 && is_long_key(value, tie), "api_key"),
            Self::Session => (tie > Tie::Near && is_key(value, tie) && (is_set || !shape::is_uuid(value)), "cookie"),
            Self::Seed => (is_seed(value), "api_key"),
            Self::Pin => (is_pin(value, tie), "code"),
            Self::RecoveryCode => (is_recovery_code(value), "code"),
            Self::Phrase => (is_phrase(value, 12), "password"),
        };
        (is_secret && (self == Self::Phrase || !shape::is_stand_in(value))).then_some(kind)
    }
}

/// Long, and drawn from every printable character, so that by chance it holds what looks like code or a sentence.
fn is_noise(value: &str) -> bool {
    let mut symbols: Vec<_> = value.bytes().filter(u8::is_ascii_punctuation).collect();
    symbols.sort_unstable();
    symbols.dedup();
    value.len() >= 40
        && value.is_ascii()
        && symbols.len() >= 8
        && is_generated(value)
        && !value.contains(['"', '\'', '\\'])
}

fn is_password(value: &str, tie: Tie) -> bool {
    // A translation, such as `"password": "Hasło:"`.
    if value.ends_with(':') && !is_generated(value) || value.chars().filter(|c| !c.is_ascii()).count() > 2 {
        return false;
    }
    let has = |test: fn(char) -> bool| value.contains(test);
    let has_digit = has(|c| c.is_ascii_digit());
    if has(char::is_whitespace) {
        let is_random = is_generated(value) && (value.split(' ').count() * 12 <= value.len() || is_grouped(value));
        // An app password is four groups of four letters.
        let is_for_app =
            value.len() == 19 && is_grouped(value) && !value.split(' ').any(|word| among(SMALL_WORDS, word));
        return is_random && !shape::is_ordinary(value) || is_for_app || tie == Tie::Set && is_phrase(value, 3);
    }
    if value.len() < if tie == Tie::Set { 4 } else { 6 } || !has(|c| c.is_ascii_alphanumeric()) {
        return false;
    }
    let is_unlike_a_word = || {
        let has_symbol = value.trim_end_matches(['!', '?', '*']).contains(|c| "!@#$%^&*+?~".contains(c));
        let has_inner_capital = value.chars().skip(1).any(char::is_uppercase) && has(char::is_lowercase);
        has_digit && has(char::is_alphabetic)
            || has_symbol && (is_mixed(value) || has_digit)
            || is_generated(value) && (has_inner_capital || value.len() >= 12) && !value.contains('_')
            || (tie > Tie::Near || value.len() >= 12 && has_inner_capital)
                && value.len() >= 8
                && shape::is_scrambled(value)
    };
    let is_long_enough = value.len() >= 8 || !value.starts_with(char::is_uppercase) || is_generated(value);
    let is_likely = match tie {
        Tie::Near => is_long_enough && !value.starts_with(['(', '[']) && value.is_ascii() && is_unlike_a_word(),
        Tie::Stated => is_unlike_a_word() || is_digits(value) || is_phrase(value, 3),
        Tie::Set => !shape::is_state(value) && (value.len() >= 6 || !is_digits(value) || value.len() == 4),
    };
    is_likely && !shape::is_ordinary(value) && !is_expression(value, tie)
}

/// In a setting, `blue.horse7` is a value, but `process.env.PASSWORD` is not.
fn is_expression(value: &str, tie: Tie) -> bool {
    shape::is_code(value) && (tie != Tie::Set || value.contains(['(', '[']) || labels::names_secret(value))
}

/// One word, which only the firmest label can mark as a password.
pub fn is_plain_password(value: &str) -> bool {
    let is_word =
        (6..=40).contains(&value.len()) && value.chars().all(|c| c.is_ascii_alphabetic() || "!@#$%&*".contains(c));
    is_word && !shape::is_state(value.trim_end_matches('!')) && !shape::is_stand_in(value) && !labels::is_about(value)
}

fn is_key(value: &str, tie: Tie) -> bool {
    let shortest = if tie == Tie::Near { 20 } else { 12 };
    let is_one_piece =
        !value.contains(char::is_whitespace) || is_grouped(value) || tie == Tie::Set && is_password(value, tie);
    // Chance now and then spells something like words, but not with this many digits among them.
    let has_inner_digits = || value.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count() >= 3;
    let is_random = || {
        is_generated(value)
            || tie > Tie::Near
                && (has_inner_digits() && !value.contains(['_', '/', '.'])
                    || value.len() >= 16 && shape::is_scrambled(value) && is_odd(value))
    };
    let is_source = tie != Tie::Set && value.contains(['|', '\\', '[', '(', '<', '\'']) && !is_noise(value);
    value.len() >= shortest
        && value.is_ascii()
        && is_one_piece
        && !is_source
        && (is_random() || is_seed(value) || is_dashed_code(value))
        && value.matches(',').count() * 12 < value.len()
        && !shape::is_public(value)
        && !shape::is_ordinary(value)
        && !shape::is_code(value)
}

/// Base32, as an authenticator app takes it.
fn is_seed(value: &str) -> bool {
    let characters = || value.trim_end_matches('=').bytes().filter(|&byte| byte != b' ');
    let is_lower = || !value.contains(char::is_uppercase) && !is_hex(value);
    matches!(characters().count(), 16 | 26 | 32 | 52 | 64)
        && characters().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7') || byte.is_ascii_lowercase() && is_lower())
        && (value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic) && is_grouped(value)
            || is_odd(value))
}

fn is_long_key(value: &str, tie: Tie) -> bool {
    let is_name = value
        .split([':', '/', '-'])
        .any(|part| part.len() > 3 && shape::is_lower_word(part) && !is_odd(part) && !is_hex(part));
    let is_name =
        is_name && (value.contains(':') || value.split(['/', '-']).all(|part| is_hex(part) || !is_generated(part)));
    is_key(value, tie) && (tie == Tie::Set || !shape::is_uuid(value) && !is_name && !is_digits(value))
}

fn is_pin(value: &str, tie: Tie) -> bool {
    let digits = value.replace([' ', '-'], "");
    let is_number = is_digits(&digits) && (if tie == Tie::Near { 4 } else { 3 }..=10).contains(&digits.len());
    let is_lettered = (6..=10).contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && digits.contains(|c: char| c.is_ascii_digit());
    (is_number || is_lettered && tie > Tie::Near) && !shape::is_ordinary(value)
}

fn is_recovery_code(value: &str) -> bool {
    let characters = value.replace(['-', ' '], "");
    (8..=64).contains(&characters.len())
        && characters.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (characters.contains(|c: char| c.is_ascii_digit()) || is_generated(&characters) || is_dashed_code(value))
        && !shape::is_ordinary(value)
}

/// `KQWD-ZPLM-RTXE`
fn is_dashed_code(value: &str) -> bool {
    let (mut groups, size) = (value.split('-'), value.find('-').unwrap_or(0));
    let is_group = |group: &str| {
        group.len() == size && group.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    size >= 4 && value.len() >= 14 && groups.all(is_group) && value.contains(char::is_alphabetic)
}

/// At least so many words that make no sentence.
pub fn is_phrase(value: &str, least: usize) -> bool {
    let words = || value.split([' ', '-', '\n']).filter(|word| !word.is_empty());
    words().count() >= least
        && words().all(|word| word.len() >= 3 && shape::is_lower_word(word) && !among(SMALL_WORDS, word))
}

/// Printed in groups of one length, such as `JBSW Y3DP EHPK 3PXP`.
fn is_grouped(value: &str) -> bool {
    grouped(value).len() == value.len()
}

/// The three or more groups that the text begins with, or nothing.
pub fn grouped(text: &str) -> &str {
    let group_at = |at: usize| leading(ahead(text, at, 10), |c| c.is_ascii_alphanumeric());
    let size = group_at(0).len();
    let (mut end, mut count) = (size, 1);
    while (4..=8).contains(&size) && count < 32 && text[end..].starts_with(' ') {
        let group = group_at(end + 1);
        let is_last = (2..size).contains(&group.len()) && count >= 4 && !text[end + 1 + group.len()..].starts_with(' ');
        if group.len() != size && !is_last || among(BUTTONS, group) || is_caption(group) && !is_mixed(&text[..end]) {
            break;
        }
        (end, count) = (end + 1 + group.len(), count + 1);
    }
    &text[..if count >= 3 { end } else { 0 }]
}

pub fn is_mixed(value: &str) -> bool {
    value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
}

/// A word such as "Copy".
pub fn is_caption(word: &str) -> bool {
    let is_capitalised =
        word.len() >= 3 && word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase);
    is_capitalised && !is_odd(word) || among(BUTTONS, word)
}

/// What stands beside a secret on the page that shows it.
pub const BUTTONS: &str = "copy copied to clipboard content show hide reveal view regenerate revoke delete remove edit reset \
    rotate roll download print done close new value key code kopieren copier copiar copia kopiëren копировать 复制 コピー 복사";

/// `DB_PASS`: the name of an environment variable.
pub fn is_variable(name: &str) -> bool {
    name.len() >= 3 && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// The kind of secret that the whole of `value` is, if `label`, a field's name or a key in JSON, says so.
pub fn under_label(label: &str, value: &str) -> Option<&'static str> {
    let (label, value) = (label.trim(), value.trim());
    if label.len() > 100 || value.len() < 3 || value.contains('\n') {
        return None;
    }
    labels::mentions(label).iter().rev().find_map(|mention| {
        let is_firm = mention.noun == Noun::Password && mention.range.end + 1 >= label.len()
            || is_variable(label) && label.contains('_');
        let kind = mention.noun.kind_of(value, if is_firm { Tie::Set } else { Tie::Stated })?;
        let is_label = labels::claim(label, 0..label.len(), mention) >= Some(Claim::Handover);
        (is_label && !is_postal_code(label, value)).then_some(kind)
    })
}

/// India's postal codes have six digits, and are called PIN codes.
pub fn is_postal_code(label: &str, value: &str) -> bool {
    let label = label.trim().to_ascii_lowercase();
    value.replace(' ', "").len() == 6
        && ["pin code", "pin_code", "pin-code", "pincode"].iter().any(|name| label.contains(name))
}

/// Whether a value in a cookie or in storage may sign someone in. Sites call such a value anything, so any random one
/// counts, except what is stored as an id.
pub fn in_storage(name: &str, value: &str, is_cookie: bool) -> bool {
    let is_session = || labels::mentions(name).iter().any(|mention| !labels::is_about(&name[mention.range.end..]));
    let is_random = |part: &str| part.len() >= 16 && is_generated(part);
    let is_opaque = !value.contains(char::is_whitespace) && !value.contains("://");
    let has_random_part = is_opaque && value.split(|c: char| !is_key_character(c) || c == '.').any(is_random);
    match is_cookie {
        true => has_random_part || value.len() >= 8 && !shape::is_state(value) && is_session(),
        false => has_random_part && (is_session() || !labels::ends_in_id_word(name)),
    }
}

/// A setting or a call is judged by its own name.
pub fn is_syntax(word: &str, noun: Noun) -> bool {
    let is_setting = word
        .trim_end_matches('=')
        .split_once('=')
        .is_some_and(|(name, _)| name.len() > 2 && !shape::is_generated(name));
    let is_password = matches!(noun, Noun::Password | Noun::ShortPassword);
    is_setting || word.contains('"') || !is_password && word.contains(['(', '[', '{', '<', '\''])
}
