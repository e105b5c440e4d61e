//! Several chords, pressed one after another.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Chord;

const MAX_KEYS: usize = 100;

/// Chords with spaces between them, such as `Control+a Backspace`. Never empty.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline, extend("kind" = super::Kind::Key))]
pub struct Keys(pub Vec<Chord>);

impl FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // One chord may have spaces in it, or be the space bar.
        let words: Vec<_> = text.split_whitespace().collect();
        match text.parse() {
            Ok(chord) => Ok(Self(vec![chord])),
            Err(error) if words.len() < 2 => Err(error),
            Err(_) if words.len() > MAX_KEYS => Err(format!("one call presses at most {MAX_KEYS} keys")),
            Err(_) => words.into_iter().map(str::parse).collect::<Result<_, _>>().map(Self),
        }
    }
}

impl TryFrom<String> for Keys {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Result<Vec<String>, String> {
        Ok(text.parse::<Keys>()?.0.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn spaces_part_chords_unless_they_are_in_one() {
        assert_eq!(names("ctrl+a  Backspace x").unwrap(), ["Control+a", "Backspace", "x"]);
        assert_eq!(names("Control + a").unwrap(), ["Control+a"]);
        assert_eq!(names(" ").unwrap(), ["Space"]);
        assert!(names("hello world").is_err());
        assert!(names(&"Tab ".repeat(MAX_KEYS + 1)).unwrap_err().contains("at most 100"));
    }
}
