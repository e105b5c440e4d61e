//! Sums of money in a text.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::field::amount;
use crate::secrets::pattern;

pub static SUM: LazyLock<Regex> = LazyLock::new(|| {
    let codes = "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|BRL|MXN|INR|HKD|TWD|SEK|NOK|DKK|PLN|KRW|BTC|ETH";
    let unit = format!(r"(?:R|US|NT|HK|CA|A)?\$|[€£¥₹₩]|(?-u:\b)(?:{codes})");
    let number = r"[0-9]{1,3}(?:[ .,'][0-9]{3})+(?:[.,][0-9]{1,2})?|[0-9]+(?:[.,][0-9]+)?";
    pattern(&format!(r"({unit}) ?({number})|({number}) ?([$€£¥元円]|(?:{codes}|[Ee]uros?|dollars?)(?-u:\b))"))
});

/// Each as it is written, and as its number alone: `1.250,00 €`, `EUR 1,250` and a field's `1250` compare equal.
pub fn sums_in(text: &str) -> Vec<(String, String)> {
    let text: String = text.nfkc().collect();
    let sum = |parts: regex::Captures| Some((parts[0].to_owned(), number(parts.get(2).or(parts.get(3))?.as_str())?));
    SUM.captures_iter(&text).filter_map(sum).collect()
}

pub fn number(text: &str) -> Option<String> {
    let (_, whole, decimals) = amount(text)?;
    Some(if decimals.is_empty() { format!("{whole:0>1}") } else { format!("{whole:0>1}.{decimals}") })
}
