//! A secret that its context gave away in one place is the same secret in every other.

use std::collections::HashMap;

use regex::{Match, Regex};

use super::{Found, among, behind, shape};

/// One search for more than these would be slow to build.
const MAX_SECRETS: usize = 500;

#[derive(Default)]
pub struct Echoes {
    search: Option<Regex>,
    kinds: HashMap<String, &'static str>,
}

impl Echoes {
    /// Words and short numbers are left out, as they may well stand elsewhere by chance.
    pub fn of(text: &str, found: &[Found]) -> Self {
        let secrets = found.iter().map(|(range, kind)| (&text[range.clone()], *kind));
        let is_distinct = |secret: &str| {
            let is_unusual = || {
                shape::is_generated(secret) || secret.contains(char::is_numeric) && secret.contains(char::is_alphabetic)
            };
            (8..=256).contains(&secret.len())
                && is_unusual()
                && (secret.len() >= 16 || !super::labels::names_secret(secret))
        };
        let kinds: HashMap<_, _> = secrets
            .filter(|(secret, _)| is_distinct(secret))
            .take(MAX_SECRETS)
            .map(|(secret, kind)| (secret.to_owned(), kind))
            .collect();
        let mut sources: Vec<_> = kinds.keys().map(|secret| regex::escape(secret)).collect();
        // Of two that begin alike, the longer must be tried first.
        sources.sort_by_key(|source| std::cmp::Reverse(source.len()));
        Self { search: (!sources.is_empty()).then(|| Regex::new(&sources.join("|")).ok()).flatten(), kinds }
    }

    /// Where the text has them, except where it shows one to be a hash after all.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let is_hash = |echo: &Match| {
            let label = shape::words(behind(text, echo.start(), 16)).last().unwrap_or_default();
            shape::is_hex(echo.as_str()) && among("commit sha checksum", label)
        };
        let echoes = self.search.iter().flat_map(|search| search.find_iter(text)).filter(|echo| !is_hash(echo));
        echoes.filter_map(|echo| Some((echo.range(), *self.kinds.get(echo.as_str())?))).collect()
    }
}
