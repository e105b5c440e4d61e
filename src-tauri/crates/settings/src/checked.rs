//! Strings that are checked as they are read.

use std::fmt;

use serde::de::{Deserializer, Error, Visitor};

/// Reads a string through `check`. Serde's `try_from` checks too late: by then an error points at the start of the
/// list, and not at the entry's own line.
pub(crate) fn string<'de, D: Deserializer<'de>, T>(
    input: D,
    check: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    input.deserialize_str(Checked(check))
}

struct Checked<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for Checked<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
}
