//! Changes values in a settings file, and leaves the rest as the user wrote it.

use toml_edit::{Array, Decor, DocumentMut, Item, RawString, TableLike, Value};

use crate::parse::BOM;

/// Sets the key at the end of `path`, and makes the tables that lead to it.
pub(crate) fn put(document: &mut DocumentMut, path: &[&str], value: Value) {
    if document.is_empty() {
        // In a file of comments alone they count as its end, and would be pushed below the new key.
        let mut comments = text_of(Some(document.trailing())).to_owned();
        if !comments.is_empty() && !comments.ends_with('\n') {
            comments.push('\n');
        }
        document.set_trailing("");
        document.decor_mut().set_prefix(comments);
        document.insert("version", toml_edit::value(i64::from(crate::FORMAT_VERSION)));
    }
    let Some((name, tables)) = path.split_last() else { return };
    let mut parent: &mut dyn TableLike = document.as_table_mut();
    for table in tables {
        if !parent.contains_key(table) {
            let mut new = toml_edit::Table::new();
            // It gets a heading only once it has a value of its own.
            new.set_implicit(true);
            parent.insert(table, Item::Table(new));
        }
        let Some(inner) = parent.get_mut(table).and_then(Item::as_table_like_mut) else { return };
        parent = inner;
    }
    match parent.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value),
        None => drop(parent.insert(name, Item::Value(value))),
    }
}

/// Removes the key at the end of `path`, and each table that this leaves empty. A heading with a comment stays.
pub(crate) fn remove(parent: &mut dyn TableLike, path: &[&str]) {
    let Some((name, rest)) = path.split_first() else { return };
    let is_left_empty = |item: &mut Item| {
        let stays = item.as_table().is_some_and(|table| has_comment(table.decor()));
        item.as_table_like_mut().is_some_and(|inner| {
            remove(inner, rest);
            inner.iter().next().is_none() && !stays
        })
    };
    if rest.is_empty() || parent.get_mut(name).is_some_and(is_left_empty) {
        parent.remove(name);
    }
}

/// Removes a top-level key. One with a comment, which may be the head of the whole file, gets its default instead.
pub(crate) fn unset(document: &mut DocumentMut, name: &str, default: Value) {
    let Some((key, Item::Value(value))) = document.get_key_value(name) else { return };
    if has_comment(key.leaf_decor()) || has_comment(value.decor()) {
        put(document, &[name], default);
    } else {
        document.remove(name);
    }
}

fn has_comment(decor: &Decor) -> bool {
    [decor.prefix(), decor.suffix()].into_iter().any(|text| text_of(text).contains('#'))
}

fn replace(old: &mut Value, mut new: Value) {
    if let (Value::Array(old), Value::Array(new)) = (&*old, &mut new) {
        keep_layout(old, new);
    }
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Gives a list that was written over several lines one entry a line again, each with the comments it had.
fn keep_layout(old: &Array, new: &mut Array) {
    // The parser hands the text between two entries to the second. Its first line, though, is about the first.
    let mut gaps: Vec<String> = old.iter().map(|entry| text_of(entry.decor().prefix()).to_owned()).collect();
    gaps.push(text_of(Some(old.trailing())).to_owned());
    for (entry, gap) in old.iter().zip(&mut gaps[1..]) {
        gap.insert_str(0, text_of(entry.decor().suffix()));
    }
    if !gaps.iter().any(|gap| gap.contains('\n')) {
        return;
    }
    let gaps: Vec<(&str, &str)> = gaps.iter().map(|gap| gap.split_once('\n').unwrap_or(("", ""))).collect();

    let mut line_end = gaps[0].0;
    for entry in new.iter_mut() {
        let kept = old.iter().enumerate().find(|(_, old)| old.as_str() == entry.as_str());
        let (above, beside) = kept.map_or(("    ", ""), |(index, _)| (gaps[index].1, gaps[index + 1].0));
        if let Some((_, old)) = kept {
            *entry = old.clone();
        }
        *entry.decor_mut() = Decor::new(format!("{line_end}\n{above}"), "");
        line_end = beside;
    }
    new.set_trailing(format!("{line_end}\n{}", gaps[old.len()].1));
    new.set_trailing_comma(true);
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// A JSON value as TOML, with every string on one line, where the file's line endings cannot alter it.
pub(crate) fn to_toml(value: &serde_json::Value) -> Option<Value> {
    use serde_json::Value as Json;
    match value {
        Json::Bool(switch) => Some((*switch).into()),
        Json::Number(number) => number.as_i64().map(Value::from),
        // JSON's escapes are all TOML's too, but JSON leaves DEL bare.
        Json::String(text) if text.contains(['\n', '\r']) => value.to_string().replace('\x7f', "\\u007f").parse().ok(),
        Json::String(text) => Some(text.into()),
        Json::Array(entries) => entries.iter().map(to_toml).collect::<Option<Array>>().map(Value::Array),
        Json::Null | Json::Object(_) => None,
    }
}

/// The document's text, with the byte order mark and line endings of the file it came from.
pub(crate) fn render(document: &DocumentMut, original: &[u8]) -> String {
    let mut text = document.to_string();
    if original.windows(2).any(|pair| pair == b"\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if original.starts_with(BOM.as_bytes()) {
        text.insert_str(0, BOM);
    }
    text
}
