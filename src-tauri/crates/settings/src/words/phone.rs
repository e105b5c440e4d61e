//! An entry that is a phone number.

use unicode_normalization::UnicodeNormalization;

use super::{DASHES, INVISIBLE, class, is_gap};

/// Fewer digits, with anything between them, would be found in prices and times.
const FEWEST_DIGITS: usize = 6;

/// The country codes of two digits. Apart from these, 1 and 7, each has three: no code is the start of another.
const TWO_DIGITS: [std::ops::RangeInclusive<u8>; 14] = [
    20..=20,
    27..=27,
    30..=34,
    36..=36,
    39..=39,
    40..=41,
    43..=49,
    51..=58,
    60..=66,
    81..=82,
    84..=84,
    86..=86,
    90..=95,
    98..=98,
];

/// `None` if the entry is not one.
pub(super) fn pattern(entry: &str) -> Option<String> {
    let entry: String = entry.nfkc().collect();
    let dashes = DASHES.concat();
    let belongs = |mark: char| mark.is_ascii_digit() || "+()./".contains(mark) || dashes.contains(mark) || is_gap(mark);
    let digits: String = entry.chars().filter(char::is_ascii_digit).collect();
    if !entry.chars().all(belongs) || digits.len() < FEWEST_DIGITS {
        return None;
    }
    // The plain dash comes first in the class, where it makes no range.
    let gap = format!(r"(?:[{dashes}\s()（）./·－{}]|%2[089f])*", class(&INVISIBLE));
    let spread = |digits: &str| digits.chars().map(in_both_widths).collect::<Vec<_>>().join(&gap);
    let (country, national) = parts(&entry, &digits);
    let abroad = format!(r"(?:(?:[+＋]|%2b|00|011){gap})");
    let (prefix, trunk) = match country {
        Some("7") => (format!("{abroad}?{}", spread("7")), "[08０８]"),
        Some(code) => (format!("{abroad}?{}", spread(code)), "[0０]"),
        None => (format!("{abroad}[1-9１-９][0-9０-９]{{0,2}}"), "[0０]"),
    };
    // The entry as it stands comes last, for one that is no phone number after all, such as an account's.
    Some(format!("(?:{prefix}{gap})?(?:{trunk}{gap})?{}|{}", spread(national), spread(&digits)))
}

/// The country code, if the entry says which it is, and the digits that are dialled from everywhere.
fn parts<'a>(entry: &str, digits: &'a str) -> (Option<&'a str>, &'a str) {
    let has_plus = entry.chars().take_while(|mark| !mark.is_ascii_digit()).any(|mark| mark == '+');
    // Without the gap, eleven digits that start with 1 are also a Chinese mobile number.
    let is_american = digits.len() == 11
        && entry.strip_prefix('1').is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
    let international = if has_plus || is_american { Some(digits) } else { digits.strip_prefix("00") };
    let (country, rest) = match international.filter(|number| !number.starts_with('0')) {
        Some(number) => {
            let (code, rest) = number.split_at(code_length(number));
            (Some(code), rest)
        }
        None => (None, digits),
    };
    let national = rest.strip_prefix('0').unwrap_or(rest);
    if national.len() < FEWEST_DIGITS { (None, digits) } else { (country, national) }
}

fn code_length(number: &str) -> usize {
    match number[..2].parse() {
        _ if number.starts_with(['1', '7']) => 1,
        Ok(start) if TWO_DIGITS.iter().any(|codes| codes.contains(&start)) => 2,
        _ => 3,
    }
}

fn in_both_widths(digit: char) -> String {
    format!(r"[{digit}\x{{ff1{digit}}}]")
}
