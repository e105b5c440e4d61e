//! Edits one value of a JSON, TOML or YAML text, and leaves every other byte as it is.

mod json;
mod merge;
mod toml;
mod tree;
mod yaml;

use serde_json::Value;
use tabrein_messages::t;

pub(crate) use merge::merge;
use tree::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// With comments and trailing commas.
    Json,
    Toml,
    Yaml,
}

/// Why a text cannot be edited.
#[derive(Debug)]
pub(crate) struct EditError {
    pub line: usize,
    pub problem: String,
}

impl EditError {
    fn at(text: &str, offset: usize, problem: impl Into<String>) -> EditError {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        EditError { line, problem: problem.into() }
    }

    fn syntax(text: &str, offset: usize, message: &str) -> EditError {
        let mut error = EditError::at(text, offset, message.trim().replace('\n', "; "));
        // Text pasted from a web page brings characters that look right and are not.
        let line = text.lines().nth(error.line - 1).unwrap_or_default();
        let hint = if line.starts_with("```") {
            t!("document-fence")
        } else if line.contains(['‘', '’', '“', '”']) {
            t!("file-curly-quotes")
        } else if line.contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}']) {
            t!("file-special-space")
        } else {
            return error;
        };
        error.problem.extend([" ", &hint]);
        error
    }
}

const BOM: &str = "\u{feff}";

/// A file's bytes as text. No client reads another encoding, so an entry written in one would never start.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, EditError> {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if bytes.contains(&0) {
        Err(EditError::at("", 0, t!("document-not-text")))
    } else if valid.len() < bytes.len() {
        Err(EditError::at(valid, valid.len(), t!("document-not-utf8")))
    } else {
        Ok(valid)
    }
}

pub(crate) struct Document {
    format: Format,
    bom: &'static str,
    body: String,
    root: Node,
}

impl Document {
    pub fn parse(format: Format, text: &str) -> Result<Document, EditError> {
        let (bom, body) = text.strip_prefix(BOM).map_or(("", text), |body| (BOM, body));
        let root = match format {
            Format::Json => json::parse(body),
            Format::Toml => toml::parse(body),
            Format::Yaml => yaml::parse(body),
        }?;
        Ok(Document { format, bom, body: body.to_owned(), root })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bom, self.body)
    }

    /// The value at `path`. The way there must be unambiguous, and lead through maps or nulls.
    pub fn get(&self, path: &[&str]) -> Result<Option<Value>, EditError> {
        let trail = self.root.trail(&self.body, path)?;
        Ok(trail.get(path.len() - 1).map(|member| member.value.to_value()))
    }

    /// An error on the line of `path`, or of the nearest key above it.
    pub fn error_at(&self, path: &[&str], problem: &str) -> EditError {
        let trail = self.root.trail(&self.body, path).unwrap_or_default();
        EditError::at(&self.body, trail.last().map_or(0, |member| member.start), problem)
    }

    /// This document with `path` set, or removed. The result is parsed again and must differ in nothing else.
    pub fn with(&self, path: &[&str], value: Option<&Value>) -> Result<Document, EditError> {
        let trail = self.root.trail(&self.body, path)?;
        let edited = match (self.format, value) {
            (_, None) if trail.len() < path.len() => Some(self.body.clone()),
            (Format::Toml, _) => toml::edit(&self.body, path, value),
            (Format::Json, _) => json::edit(&self.body, path, value),
            (Format::Yaml, _) => yaml::edit(&self.body, path, value),
        };
        let mut expected = self.root.to_value();
        assign(&mut expected, path, value);
        edited
            .and_then(|edited| Document::parse(self.format, &format!("{}{edited}", self.bom)).ok())
            // What is put under an anchor could never be taken out again.
            .filter(|document| document.get(path).is_ok())
            .filter(|document| without_empties(document.root.to_value(), path) == without_empties(expected, path))
            .ok_or_else(|| self.error_at(path, &t!("document-layout")))
    }

    /// Whether both hold the same values, an empty or null map along `path` being as good as none.
    pub fn agrees_with(&self, other: &Document, path: &[&str]) -> bool {
        without_empties(self.root.to_value(), path) == without_empties(other.root.to_value(), path)
    }
}

pub(crate) fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|map| map.is_empty())
}

/// YAML cannot tell an emptied block from a null, and TOML drops an implied table with its last child.
fn without_empties(mut value: Value, path: &[&str]) -> Value {
    if let (Some(map), [key, rest @ ..]) = (value.as_object_mut(), path)
        && let Some(child) = map.remove(*key).map(|child| without_empties(child, rest)).filter(|child| !child.is_null())
    {
        map.insert((*key).to_owned(), child);
    }
    if is_empty(&value) { Value::Null } else { value }
}

fn assign(target: &mut Value, path: &[&str], value: Option<&Value>) {
    match (path, value) {
        ([], _) => *target = value.cloned().unwrap_or_default(),
        ([key], None) => drop(target.as_object_mut().and_then(|map| map.remove(*key))),
        ([key, rest @ ..], _) => assign(&mut target[*key], rest, value),
    }
}

/// `value` inside a map for each key of `path`.
fn nest(path: &[&str], value: &Value) -> Value {
    let mut nested = Value::Null;
    assign(&mut nested, path, Some(value));
    nested
}
