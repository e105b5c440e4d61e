//! From the file's bytes to settings, or to an error that names the line.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml_edit::{Document, DocumentMut};

use crate::{FORMAT_VERSION, Settings, SettingsError};

pub(crate) const BOM: &str = "\u{feff}";

/// The settings in a file, and the file's layout for editing it.
pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<(Settings, DocumentMut), SettingsError> {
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
    };
    let not_utf8 = |at| invalid(Some(at..at), "the text is not UTF-8; save the file as UTF-8");

    let text = str::from_utf8(bytes).map_err(|error| not_utf8(error.valid_up_to()))?;
    // UTF-16 without a byte order mark passes as UTF-8 full of NULs.
    if let Some(at) = text.find('\0') {
        return Err(not_utf8(at));
    }
    let document = Document::parse(text.to_owned()).map_err(|error| {
        let hint = text.lines().nth(line(error.span()) - 1).and_then(look_alike).unwrap_or_default();
        invalid(error.span(), &format!("{}{hint}", error.message()))
    })?;

    // The version comes first: a newer format's unknown keys are not the user's mistake.
    if let Some(item) = document.get("version")
        && let Some(version) = item.as_integer().filter(|&version| version > FORMAT_VERSION.into())
    {
        return Err(SettingsError::Newer { path: path.to_path_buf(), line: line(item.span()), version });
    }
    // No top-level key takes a list, and serde would fill a table from one by position.
    if let Some((key, item)) = document.iter().find(|(_, item)| item.is_array() || item.is_array_of_tables()) {
        let prefix = format!("{key}.");
        if crate::schema::keys().iter().any(|known| known.starts_with(&prefix)) {
            return Err(invalid(item.span(), &format!("`{key}` must be a table, written [{key}], not a list")));
        }
    }
    let settings = Settings::deserialize(toml_edit::de::Deserializer::from(document.clone()))
        .map_err(|error| invalid(error.span(), error.message()))?;
    Ok((settings, document.into_mut()))
}

/// Text pasted from a web page or a word processor brings characters that look right and are not.
fn look_alike(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '\u{a0}' | '\u{200b}' | '\u{202f}' | '\u{3000}' => Some(" (the line has a special space; type a plain one)"),
        '‘' | '’' | '“' | '”' => Some(" (the line has curly quotes; type straight ones)"),
        _ => None,
    })
}
