//! Card numbers. One number in ten passes Luhn's check by chance, so its prefix, its length, the way it is printed and
//! the words before it must all fit.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::shape::words;
use super::{Found, Lines, among, behind, pattern, place_of, trailing};

static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:(?:[\s\u{2011}.-]|\s\s\s?|\s[-–]\s)?[0-9]){12,}"));

/// The start of an IBAN, up to one of its later groups.
static IBAN_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^A-Za-z0-9])[A-Z]{2}(?:[0-9]{2}(?:\s?[A-Z0-9]{4}){0,7}\s?[A-Z0-9]{0,3})?$"));

const CARD_WORDS: &str = "card cards cc pan visa mastercard amex express diners discover jcb unionpay maestro credit debit \
    karte kreditkarte kartennummer kreditkartennummer carte tarjeta cartão carta kaartnummer karty карта карты 卡号 カード番号";

const NUMBER_WORDS: &str = "number no nr num code is";

const OTHER_WORDS: &str = "order invoice tracking shipment parcel consignment awb waybill id imei imeisv iccid serial sn ean gtin \
    upc isbn sscc barcode sku iban reference ref transaction ticket timestamp fedex ups usps dhl dpd bestellnummer \
    sendungsnummer rechnungsnummer commande suivi pedido seguimiento";

pub fn cards(lines: &Lines, found: &mut Vec<Found>) {
    let text = lines.text;
    for run in DIGITS.find_iter(text) {
        let groups: Vec<_> =
            run.as_str().split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
        for first in (0..groups.len()).filter(|&first| groups[first].len() == 4 || groups[first].len() >= 13) {
            let mut digits = String::new();
            let most = if groups[first].len() == 4 { 5 } else { 1 };
            for (last, group) in groups
                .iter()
                .enumerate()
                .skip(first)
                .take(most)
                .take_while(|(_, group)| most == 1 || (3..=8).contains(&group.len()))
            {
                digits.push_str(group);
                let range = place_of(text, groups[first]).start..place_of(text, group).end;
                if is_issued(&digits) && is_card_here(lines, &range, &digits, &groups, first..last + 1) {
                    found.push((range, "card"));
                }
            }
        }
    }
}

fn is_card_here(lines: &Lines, range: &Range<usize>, digits: &str, groups: &[&str], own: Range<usize>) -> bool {
    let text = lines.text;
    let (line, last_line) = (lines.around(range.start), lines.around(range.end - 1));
    let is_one_line = line.range == last_line.range;
    let is_decimal = text[range.clone()].contains('.') && groups[own.clone()].iter().any(|group| group.len() != 4);
    let is_in_boxes = line.range.len() <= 40 && digits.len() <= 16;
    if is_decimal || !stands_alone(text, range) || !is_one_line && !is_in_boxes {
        return false;
    }
    let before = behind(text, range.start, 60);
    let label = before.trim_end_matches(|c: char| !c.is_alphanumeric());
    let last_words = |text| words(text).collect::<Vec<_>>().into_iter().rev();
    let names_other =
        |text| last_words(text).find(|word| !among(NUMBER_WORDS, word)).is_some_and(|word| among(OTHER_WORDS, word));
    let header = lines.header_of(line).map(|header| behind(header, header.len(), 60));
    // The words before a number name it only if no other number stands between.
    let is_other = header.map_or(label.ends_with(char::is_alphabetic) && names_other(label), names_other);
    if is_in_iban(text, range.start, groups, own.start) || is_other {
        return false;
    }
    if header.into_iter().chain([before]).any(|text| last_words(text).take(3).any(|word| among(CARD_WORDS, word))) {
        return true;
    }
    // A table is full of numbers that would join to make one.
    if !is_one_line && line.cell.is_some() {
        return false;
    }
    let is_usual =
        matches!(digits.as_bytes(), [b'2'..=b'4', ..] | [b'5', b'1'..=b'5', ..] | [b'6', b'2' | b'4' | b'5', ..])
            || digits.starts_with("6011");
    match (own.len(), digits.len()) {
        (1, 14) => !has_gtin_check_digit(digits),
        (1, length) => (15..=16).contains(&length) && is_usual,
        (_, length) => length > 13 && !is_in_longer_number(lines, groups, own),
    }
}

fn is_in_iban(text: &str, at: usize, groups: &[&str], first: usize) -> bool {
    let before = behind(text, at, 44);
    // A group such as `NL91` ends in digits, and two capitals alone may be any abbreviation.
    let is_joined = before.ends_with(|c: char| c.is_ascii_uppercase()) && groups[first].len() > 4;
    IBAN_START.find(before).is_some_and(|start| is_joined || start.as_str().contains(|c: char| c.is_ascii_digit()))
}

/// Four groups out of a tracking number's five or six. A year, an expiry date or another card may stand beside a card.
fn is_in_longer_number(lines: &Lines, groups: &[&str], own: Range<usize>) -> bool {
    let line = |group: &str| lines.number_at(place_of(lines.text, group).start);
    let is_one_line = line(groups[own.start]) == line(groups[own.end - 1]);
    let is_same_number = |group: &&&str| group.len() == 4 && (!is_one_line || line(group) == line(groups[own.start]));
    let before: Vec<_> = groups[..own.start].iter().rev().take(41).take_while(is_same_number).collect();
    let after: Vec<_> = groups[own.end..].iter().take(4).take_while(is_same_number).collect();
    let is_year = matches!(before[..], [year] if year.starts_with("20"));
    let is_expiry =
        matches!(after[..], [date] if ("01".."13").contains(&&date[..2]) && ("2".."5").contains(&&date[2..3]));
    !(before.len().is_multiple_of(4) || before.len() > 40 || is_year) || !(after.len().is_multiple_of(4) || is_expiry)
}

/// Not a part of a hash, a UUID, an id or a decimal fraction.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
    let joined = |near: Option<&u8>, far: Option<&u8>| match near {
        Some(b'-' | b'_') => far.is_some_and(u8::is_ascii_alphanumeric),
        near => near.is_some_and(u8::is_ascii_hexdigit) && far.is_none_or(u8::is_ascii_hexdigit),
    };
    let is_fraction = matches!(before, [.., b'0'..=b'9', b'.']) || matches!(after, [b'.', b'0'..=b'9', ..]);
    let prefix = trailing(behind(text, range.start, 8), |c| c.is_ascii_alphanumeric());
    let is_in_code = !prefix.is_empty() && !prefix.ends_with(char::is_lowercase) && !among(CARD_WORDS, prefix);
    !is_fraction
        && !is_in_code
        && !joined(before.last(), before.iter().rev().nth(1))
        && !joined(after.first(), after.get(1))
}

fn is_issued(digits: &str) -> bool {
    let prefix: u32 = digits.get(..4).and_then(|prefix| prefix.parse().ok()).unwrap_or(0);
    let is_in_range = matches!(
        (prefix, digits.len()),
        (4000..=4999, 13 | 16 | 19)
            | (2200..=2720 | 5000..=5899, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6000..=6999, 16..=19)
    );
    let luhn = |(place, digit): (usize, u8)| {
        let value = u32::from(digit - b'0') << (place % 2);
        value / 10 + value % 10
    };
    is_in_range && digits.bytes().rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}

/// As a barcode has.
fn has_gtin_check_digit(digits: &str) -> bool {
    let weighted = digits.bytes().rev().zip([1, 3].into_iter().cycle());
    weighted.map(|(digit, weight)| u32::from(digit - b'0') * weight).sum::<u32>() % 10 == 0
}
