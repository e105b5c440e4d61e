//! TOML, through `toml_edit`.

use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::tree::{Kind, Member, Node};
use super::{EditError, merge, nest};

pub(super) fn parse(text: &str) -> Result<Node, EditError> {
    let document = toml_edit::Document::parse(text)
        .map_err(|error| EditError::syntax(text, error.span().map_or(0, |span| span.start), error.message()))?;
    Ok(node(document.as_item()))
}

fn node(item: &Item) -> Node {
    let list = |items: Vec<Item>| Kind::Leaf(items.iter().map(|item| node(item).to_value()).collect());
    let kind = match item {
        Item::Table(table) => map(table),
        Item::ArrayOfTables(tables) => list(tables.iter().cloned().map(Item::Table).collect()),
        Item::None => Kind::Leaf(Value::Null),
        Item::Value(value) => match value {
            toml_edit::Value::InlineTable(table) => map(table),
            toml_edit::Value::Array(values) => list(values.iter().cloned().map(Item::Value).collect()),
            toml_edit::Value::String(text) => Kind::Leaf(text.value().as_str().into()),
            toml_edit::Value::Boolean(flag) => Kind::Leaf((*flag.value()).into()),
            toml_edit::Value::Integer(number) => Kind::Leaf((*number.value()).into()),
            toml_edit::Value::Float(number) => Kind::Leaf(number.value().to_string().into()),
            toml_edit::Value::Datetime(time) => Kind::Leaf(time.value().to_string().into()),
        },
    };
    Node { start: item.span().unwrap_or_default().start, kind }
}

fn map(table: &dyn TableLike) -> Kind {
    let member = |(key, item): (&str, &Item)| Member {
        key: key.to_owned(),
        start: table.key(key).and_then(|key| key.span()).unwrap_or_default().start,
        value: node(item),
    };
    Kind::Map(table.iter().map(member).collect())
}

pub(super) fn edit(text: &str, path: &[&str], value: Option<&Value>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let plain = document.to_string();
    change(document.as_item_mut(), path, value, 0)?;
    // `toml_edit` prints LF only, and regroups dotted keys. Carrying just the changed lines over avoids both.
    let edited = document.to_string();
    Some(merge(&plain, &edited, text).unwrap_or(edited))
}

fn change(parent: &mut Item, path: &[&str], value: Option<&Value>, depth: usize) -> Option<()> {
    // Only servers get a header. Under dotted keys one would stand far from its siblings.
    let takes_headers = depth < 2 && parent.as_table().is_some_and(|table| !table.is_dotted());
    let table = parent.as_table_like_mut()?;
    let (key, rest) = path.split_first()?;
    match (table.get_mut(key), value) {
        (Some(child), _) if !rest.is_empty() => return change(child, rest, value, depth + 1),
        (Some(Item::Value(old)), Some(value)) => {
            let decor = old.decor().clone();
            *old = inline(value);
            *old.decor_mut() = decor;
        }
        (_, Some(value)) if takes_headers => drop(table.insert(key, with_headers(&nest(rest, value), depth))),
        (_, Some(value)) => drop(table.insert(key, Item::Value(inline(&nest(rest, value))))),
        (_, None) => drop(table.remove(key)),
    }
    Some(())
}

fn with_headers(value: &Value, depth: usize) -> Item {
    let Some(map) = value.as_object().filter(|_| depth < 2) else { return Item::Value(inline(value)) };
    let mut table: Table = map.iter().map(|(key, value)| (key, with_headers(value, depth + 1))).collect();
    table.set_implicit(true);
    Item::Table(table)
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Object(map) => map.iter().map(|(key, value)| (key, inline(value))).collect::<InlineTable>().into(),
        Value::Array(items) => items.iter().map(inline).collect(),
        Value::String(text) => text.into(),
        Value::Bool(flag) => (*flag).into(),
        other => other.as_i64().map_or_else(|| other.to_string().into(), Into::into),
    }
}
