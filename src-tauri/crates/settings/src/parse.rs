//! From the file's bytes to settings, or to an error that names the line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use tabrein_messages::t;
use toml_edit::{Document, DocumentMut};

use crate::policy::FOR_ALL;
use crate::schema::is_table;
use crate::{FORMAT_VERSION, Settings, SettingsError};

pub(crate) const BOM: &str = "\u{feff}";

/// The settings in a file, and the file's layout for editing it.
pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<(Settings, DocumentMut), SettingsError> {
    parse_without(path, bytes, &[])
}

pub(crate) fn parse_policy(path: &Path, bytes: &[u8]) -> Result<DocumentMut, SettingsError> {
    parse_without(path, bytes, &FOR_ALL).map(|(_, document)| document)
}

/// An agent's rules are kept as JSON, which knows no lines. Read as settings, they show where a mistake is.
#[derive(Deserialize)]
struct AgentsAsSettings {
    #[serde(default, rename = "agents")]
    _agents: BTreeMap<String, Settings>,
}

fn parse_without(path: &Path, bytes: &[u8], refused: &[&str]) -> Result<(Settings, DocumentMut), SettingsError> {
    let bytes = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes);
    let line = |span: Option<Range<usize>>| {
        1 + bytes.iter().take(span.map_or(0, |span| span.start)).filter(|&&byte| byte == b'\n').count()
    };
    let invalid = |span, problem: &str| SettingsError::Invalid {
        path: path.to_path_buf(),
        line: line(span),
        problem: problem
            .trim()
            .replace("unknown field", "unknown key")
            .replace("a sequence", "a list")
            .replace('\n', "; "),
        restorable: false,
    };
    let not_utf8 = |at| invalid(Some(at..at), &t!("settings-not-utf8"));

    let text = str::from_utf8(bytes).map_err(|error| not_utf8(error.valid_up_to()))?;
    // UTF-16 without a byte order mark passes as UTF-8 full of NULs.
    if let Some(at) = text.find('\0') {
        return Err(not_utf8(at));
    }
    let document = Document::parse(text.to_owned()).map_err(|error| {
        let hint = text.lines().nth(line(error.span()) - 1).and_then(look_alike).unwrap_or_default();
        invalid(error.span(), &format!("{} {hint}", error.message().trim()))
    })?;

    // The version comes first: a newer format's unknown keys are not the user's mistake.
    if let Some(item) = document.get("version")
        && let Some(version) = item.as_integer().filter(|&version| version > FORMAT_VERSION.into())
    {
        return Err(SettingsError::Newer { path: path.to_path_buf(), line: line(item.span()), version });
    }
    for (key, item) in document.iter() {
        let span = || document.key(key).and_then(toml_edit::Key::span);
        if refused.contains(&key) {
            return Err(invalid(span(), &t!("settings-for-all", key = key)));
        }
        // Serde would fill a table from a list by position.
        if (item.is_array() || item.is_array_of_tables()) && is_table(key) {
            return Err(invalid(item.span(), &t!("settings-not-list", key = key)));
        }
    }
    let input = || toml_edit::de::Deserializer::from(document.clone());
    let settings = Settings::deserialize(input()).map_err(|error| {
        let error = AgentsAsSettings::deserialize(input()).err().unwrap_or(error);
        invalid(error.span(), error.message())
    })?;
    Ok((settings, document.into_mut()))
}

/// Text pasted from a web page or a word processor brings characters that look right and are not.
fn look_alike(line: &str) -> Option<String> {
    line.chars().find_map(|character| match character {
        '\u{a0}' | '\u{200b}' | '\u{202f}' | '\u{3000}' => Some(t!("file-special-space")),
        '‘' | '’' | '“' | '”' => Some(t!("file-curly-quotes")),
        _ => None,
    })
}
