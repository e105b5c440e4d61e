//! YAML. `yaml_edit` makes the change. `saphyr_parser` reads the text before and after, so that one library checks the
//! other.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};
use serde_json::Value;
use tabrein_messages::t;
use yaml_edit::{Mapping, ScalarValue, TextPosition, YamlFile, YamlValue};

use super::tree::{Kind, Member, Node};
use super::{EditError, nest};

const MAX_DEPTH: usize = 128;

pub(super) fn parse(text: &str) -> Result<Node, EditError> {
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[*at..].starts_with("\r\n")) {
        return Err(EditError::at(text, at, t!("document-line-end")));
    }
    // The parser counts characters, not bytes.
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let byte = |marker: &Marker| offsets.get(marker.index()).copied().unwrap_or(text.len());
    let mut events = Vec::new();
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| EditError::syntax(text, byte(error.marker()), error.info()))?;
        events.push((event, byte(&span.start)));
    }
    let mut reader = Reader { text, events: events.into_iter() };
    let mut root = None;
    while let Some((event, start)) = reader.events.next() {
        match event {
            Event::DocumentStart(_) if root.is_some() => {
                return Err(EditError::at(text, start, t!("document-second")));
            }
            Event::DocumentStart(_) => root = reader.node(0)?,
            _ => {}
        }
    }
    Ok(root.unwrap_or(Node::EMPTY))
}

struct Reader<'a> {
    text: &'a str,
    events: std::vec::IntoIter<(Event<'a>, usize)>,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of a list or a map.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, EditError> {
        let Some((event, start)) = self.events.next() else { return Ok(None) };
        if depth > MAX_DEPTH {
            return Err(EditError::at(self.text, start, t!("document-too-deep")));
        }
        let kind = match event {
            Event::Scalar(word, ScalarStyle::Plain, ..) => Kind::Leaf(plain(&word)),
            Event::Scalar(content, ..) => Kind::Leaf(content.as_ref().into()),
            Event::Alias(anchor) => Kind::Leaf(format!("*{anchor}").into()),
            Event::SequenceStart(..) => Kind::Leaf(self.children(depth)?.iter().map(Node::to_value).collect()),
            Event::MappingStart(anchor, _) => {
                let mut children = self.children(depth)?.into_iter();
                let mut members = Vec::new();
                while let (Some(key), Some(value)) = (children.next(), children.next()) {
                    let name = key.to_value().as_str().map_or_else(|| key.to_value().to_string(), str::to_owned);
                    members.push(Member { key: name, start: key.start, value });
                }
                let map = Node { start, kind: Kind::Map(members) };
                if anchor == 0 { map.kind } else { Kind::Shared(map.to_value()) }
            }
            _ => return Ok(None),
        };
        Ok(Some(Node { start, kind }))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, EditError> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }
}

fn plain(word: &str) -> Value {
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => word.parse::<i64>().map_or_else(|_| word.into(), Into::into),
    }
}

pub(super) fn edit(text: &str, mut path: &[&str], value: Option<&Value>) -> Option<String> {
    let file: YamlFile = text.parse().ok()?;
    let document = file.ensure_document();
    if document.as_mapping().is_none() {
        // This makes the root a map.
        document.set(*path.first()?, ScalarValue::null());
    }
    let root = document.as_mapping()?;
    let mut mapping = root.clone();
    while let [key, _, ..] = path
        && let Some(child) = mapping.get_mapping(*key).filter(|child| child.to_string() != "{}")
    {
        (mapping, path) = (child, &path[1..]);
    }
    let (key, rest) = path.split_first()?;
    let step = indent_step(&root);
    match value {
        Some(value) => set(&mapping, key, &nest(rest, value))?,
        None => drop(mapping.remove(*key)),
    }
    let edited = file.to_string();
    let Some(added) = mapping.get_mapping(*key).filter(|added| !added.is_flow_style()) else { return Some(edited) };
    Some(reindent(&edited, added.byte_range(), mapping.detect_indentation_level(), step))
}

/// A map is set key by key, as `YamlValue` would sort the keys.
fn set(mapping: &Mapping, key: &str, value: &Value) -> Option<()> {
    let Some(map) = value.as_object() else {
        mapping.set(key, input(value));
        return Some(());
    };
    mapping.set(key, Mapping::new_pending_block());
    let child = mapping.get_mapping(key)?;
    map.iter().try_for_each(|(key, value)| set(&child, key, value))
}

/// By how many spaces the file indents a block.
fn indent_step(root: &Mapping) -> usize {
    let blocks = root.values().filter_map(|value| value.as_mapping().filter(|map| !map.is_flow_style()).cloned());
    let mut steps =
        blocks.map(|block| block.detect_indentation_level().saturating_sub(root.detect_indentation_level()));
    steps.find(|step| *step > 0).unwrap_or(2)
}

/// The library indents each level of a new block by two spaces. This makes it `step`, beyond the parent's `indent`.
fn reindent(text: &str, block: TextPosition, indent: usize, step: usize) -> String {
    let (start, end) = (text[..block.start as usize].trim_end_matches(' ').len(), block.end as usize);
    let lines = text[start..end].split_inclusive('\n').map(|line| {
        let content = line.trim_start_matches(' ');
        let levels = (line.len() - content.len()).saturating_sub(indent) / 2;
        if levels == 0 { line.to_owned() } else { " ".repeat(indent + levels * step) + content }
    });
    [&text[..start], &lines.collect::<String>(), &text[end..]].concat()
}

fn input(value: &Value) -> YamlValue {
    match value {
        Value::Object(map) => YamlValue::Mapping(map.iter().map(|(key, item)| (key.clone(), input(item))).collect()),
        Value::Array(items) => YamlValue::Sequence(items.iter().map(input).collect()),
        Value::String(text) => YamlValue::Scalar(ScalarValue::double_quoted(text)),
        other => YamlValue::Scalar(ScalarValue::parse(other.to_string())),
    }
}
