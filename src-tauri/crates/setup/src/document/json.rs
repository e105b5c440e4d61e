//! JSON with comments, through `jsonc_parser`.

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

use super::tree::{Kind, Member, Node};
use super::{EditError, merge};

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
            Some(word) => format!("JSON has no {word}"),
            None => format!("it is not valid JSON: {}", error.kind().to_string().to_lowercase()),
        };
        EditError::syntax(text, at, &cause)
    })?;
    Ok(parsed.value.map_or_else(|| Node::nothing(text), node))
}

fn node(value: ast::Value) -> Node {
    let span = value.start()..value.end();
    let member = |property: ast::ObjectProp| Member {
        key_span: property.name.start()..property.name.end(),
        key: property.name.into_string(),
        value: node(property.value),
    };
    match value {
        ast::Value::Object(object) => {
            Node { span, kind: Kind::Map(object.properties.into_iter().map(member).collect()) }
        }
        other => Node { span, kind: Kind::Leaf(other.into()) },
    }
}

pub(super) fn edit(text: &str, path: &[&str], value: Option<&Value>) -> Option<String> {
    // The library drops the blank lines at both ends of an object that it adds to. Making the change in a copy with no
    // blank lines, and carrying just the changed lines over, keeps them.
    let compact: String = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect();
    merge(&compact, &change(&compact, path, value)?, text).or_else(|| change(text, path, value))
}

fn change(text: &str, path: &[&str], value: Option<&Value>) -> Option<String> {
    let root = CstRootNode::parse(text, &JSONC).ok()?;
    let (key, parents) = path.split_last()?;
    let mut object = root.object_value_or_set();
    let on_one_line =
        |object: &CstObject| !object.properties().is_empty() && !object.to_string().contains(['\r', '\n']);
    let mut one_line = Some(object.clone()).filter(on_one_line);
    for parent in parents {
        object = object.object_value_or_set(parent);
        one_line = one_line.or(Some(object.clone()).filter(on_one_line));
    }
    match (object.get(key), value) {
        (Some(property), Some(value)) => property.set_value(input(value)),
        (None, Some(value)) => drop(object.append(key, input(value))),
        (property, None) => remove(property?),
    }
    if let Some(object) = one_line {
        join_lines(&object.into());
    }
    Some(root.to_string())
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

/// The library removes the comments beside a property along with it, so one that has any is emptied instead.
fn remove(property: CstObjectProp) {
    let on_its_line = |node: &CstNode| !node.is_newline() && (node.is_trivia() || node.is_comma());
    let before = property.previous_siblings().take_while(on_its_line);
    if !before.chain(property.next_siblings().take_while(on_its_line)).any(|node| node.is_comment()) {
        return property.remove();
    }
    if let Some(comma) = property.trailing_comma().or_else(|| property.previous_property()?.trailing_comma()) {
        comma.remove();
    }
    property.children().into_iter().for_each(CstNode::remove);
}

/// The library puts each new property on a line of its own, even in an object that was written on one line.
fn join_lines(node: &CstNode) {
    for child in node.children() {
        let Some(newline) = child.as_newline() else {
            join_lines(&child);
            continue;
        };
        if let Some(indent) = newline.next_sibling().and_then(|next| next.as_whitespace()) {
            let follows_comma = newline.previous_sibling().is_some_and(|previous| previous.is_comma());
            indent.set_value(if follows_comma { " " } else { "" }.to_owned());
        }
        newline.remove();
    }
}
