//! Puts Tabrein's entry into the text of a client's file, and takes it out again.

use serde_json::Value;
use tabrein_messages::t;

use super::{McpClient, ServerCommand};
use crate::document::{Document, EditError, is_empty, merge};

/// The entry in `text`: a map, or null if there is none.
pub(crate) fn entry_in(client: McpClient, text: &str) -> Result<Value, EditError> {
    entry(client, &Document::parse(client.format(), text)?)
}

fn entry(client: McpClient, document: &Document) -> Result<Value, EditError> {
    match document.get(&client.entry_path())?.unwrap_or_default() {
        entry @ (Value::Null | Value::Object(_)) => Ok(entry),
        _ => Err(document.error_at(&client.entry_path(), &t!("document-not-server"))),
    }
}

pub(crate) fn connected(client: McpClient, server: &ServerCommand, text: &str) -> Result<String, EditError> {
    let document = Document::parse(client.format(), text)?;
    let old = entry(client, &document)?;
    Ok(change(document, &client.entry_path(), Some(&old), Some(&client.entry(server, &old)))?.text())
}

/// For an entry that Tabrein did not write.
pub(crate) fn without_entry(client: McpClient, text: &str) -> Result<String, EditError> {
    Ok(Document::parse(client.format(), text)?.with(&client.entry_path(), None)?.text())
}

/// Undoes the step from `before` to `after` in `text`, which may have been changed since.
pub(crate) fn undone(client: McpClient, before: &str, after: &str, text: &str) -> Result<String, EditError> {
    if text == after {
        return Ok(before.to_owned());
    }
    let (path, parse) = (client.entry_path(), |text| Document::parse(client.format(), text));
    let (original, now) = (parse(before)?, parse(text)?);
    if now.get(&path)?.is_none() {
        return Ok(text.to_owned());
    }
    let mut edited = match original.get(&path)? {
        Some(own) if !own.is_null() => change(now, &path, Some(&entry_in(client, after)?), Some(&own))?,
        _ => now.with(&path, None)?,
    };
    let section = &path[..1];
    if original.get(section)?.is_none() && edited.get(section)?.is_some_and(|servers| is_empty(&servers)) {
        edited = edited.with(section, None)?;
    }
    // Only the old lines bring back the old spelling. They are used if they say the same as the edit by keys.
    let is_right =
        |merged: &String| Document::parse(client.format(), merged).is_ok_and(|it| it.agrees_with(&edited, &path));
    Ok(merge(after, before, text).filter(is_right).unwrap_or_else(|| edited.text()))
}

/// Changes only the values in which `from` and `to` differ, so the comments between the others stay.
fn change(
    mut document: Document,
    path: &[&str],
    from: Option<&Value>,
    to: Option<&Value>,
) -> Result<Document, EditError> {
    match (from, to) {
        _ if from == to => Ok(document),
        (Some(Value::Object(from)), Some(Value::Object(to))) => {
            for key in to.keys().chain(from.keys().filter(|key| !to.contains_key(*key))) {
                document = change(document, &[path, &[key]].concat(), from.get(key), to.get(key))?;
            }
            Ok(document)
        }
        _ => document.with(path, to),
    }
}
