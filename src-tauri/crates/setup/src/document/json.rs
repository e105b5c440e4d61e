//! JSON with comments, through `jsonc_parser`.

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;
use tabrein_messages::t;

use super::tree::{Kind, Member, Node};
use super::{EditError, merge, nest};

/// What VS Code and Zed read. The rest of JSON5 would stop a client, so it is reported.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Node, EditError> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &JSONC).map_err(|error| {
        let at = error.range().start;
        let rest = text.get(at..).unwrap_or_default().trim_start_matches('-');
        let cause = match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
            Some(word) => t!("document-json-word", word = word),
            None => t!("document-not-json", cause = error.kind().to_string().to_lowercase()),
        };
        EditError::syntax(text, at, &cause)
    })?;
    Ok(parsed.value.map_or(Node::EMPTY, node))
}

fn node(value: ast::Value) -> Node {
    let start = value.start();
    let member = |property: ast::ObjectProp| Member {
        start: property.name.start(),
        key: property.name.into_string(),
        value: node(property.value),
    };
    match value {
        ast::Value::Object(object) => {
            Node { start, kind: Kind::Map(object.properties.into_iter().map(member).collect()) }
        }
        other => Node { start, kind: Kind::Leaf(other.into()) },
    }
}

pub(super) fn edit(text: &str, path: &[&str], value: Option<&Value>) -> Option<String> {
    // The library drops the blank lines at both ends of an object that it adds to. Making the change in a copy with no
    // blank lines, and carrying just the changed lines over, keeps them.
    let compact: String = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect();
    merge(&compact, &change(&compact, path, value)?, text).or_else(|| change(text, path, value))
}

fn change(text: &str, mut path: &[&str], value: Option<&Value>) -> Option<String> {
    let root = CstRootNode::parse(text, &JSONC).ok()?;
    let mut object = root.object_value_or_set();
    while let [key, _, ..] = path
        && let Some(child) = object.object_value(key).filter(|child| child.to_string() != "{}")
    {
        (object, path) = (child, &path[1..]);
    }
    let (key, rest) = path.split_first()?;
    match value {
        Some(value) => set(&object, key, &nest(rest, value))?,
        None => remove(object.get(key)?),
    }
    Some(root.to_string())
}

fn set(object: &CstObject, key: &str, value: &Value) -> Option<()> {
    // The library would spread an object that is on one line over several. It writes a number as it is given, and so
    // takes any text in that form.
    let last_on_one_line = object.properties().pop().filter(|_| !object.children().iter().any(CstNode::is_newline));
    let verbatim = CstInputValue::Number;
    match (object.get(key), last_on_one_line) {
        (Some(property), Some(_)) if value.is_object() => property.set_value(verbatim(value.to_string())),
        (Some(property), _) => property.set_value(input(value)),
        (None, None) => drop(object.append(key, input(value))),
        (None, Some(last)) => last.set_value(verbatim(format!("{}, {}: {value}", last.value()?, Value::from(key)))),
    }
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(map.iter().map(|(key, item)| (key.clone(), input(item))).collect()),
    }
}

/// The library removes the comments beside a property or before its comma, so one that has any is emptied instead.
fn remove(property: CstObjectProp) {
    let on_its_line = |node: &CstNode| !node.is_newline() && (node.is_trivia() || node.is_comma());
    let before = property.previous_siblings().take_while(on_its_line);
    let up_to_comma =
        property.next_siblings().take_while(|node| node.is_trivia() && property.trailing_comma().is_some());
    if !before.chain(property.next_siblings().take_while(on_its_line)).chain(up_to_comma).any(|node| node.is_comment())
    {
        return property.remove();
    }
    if let Some(comma) = property.trailing_comma().or_else(|| property.previous_property()?.trailing_comma()) {
        comma.remove();
    }
    property.children().into_iter().for_each(CstNode::remove);
}
