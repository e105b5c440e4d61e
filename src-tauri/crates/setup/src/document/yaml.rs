//! YAML. The parser gives each value's place, and an edit is spliced in there.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use super::tree::{Kind, Member, Node};
use super::{EditError, braces, indent_at, is_empty, line_start, nest, newline_of, splice};

const DEEPEST: usize = 128;

pub(super) fn parse(text: &str) -> Result<Node, EditError> {
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[*at..].starts_with("\r\n")) {
        return Err(EditError::at(text, at, "a line ends in CR alone; save the file with LF or CRLF line ends"));
    }
    // The parser counts characters, and a splice needs bytes.
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let byte = |marker: &saphyr_parser::Marker| offsets.get(marker.index()).copied().unwrap_or(text.len());
    let mut events = Vec::new();
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| EditError::syntax(text, byte(error.marker()), error.info()))?;
        events.push((event, byte(&span.start)..byte(&span.end)));
    }
    let mut reader = Reader { text, events: events.into_iter() };
    let mut root = None;
    while let Some((event, span)) = reader.events.next() {
        match event {
            Event::DocumentStart(_) if root.is_some() => {
                return Err(EditError::at(text, span.start, "a second document starts here, and the client reads one"));
            }
            Event::DocumentStart(_) => root = reader.node(0)?,
            _ => {}
        }
    }
    Ok(root.filter(|root| !root.span.is_empty()).unwrap_or_else(|| Node::nothing(text)))
}

struct Reader<'a> {
    text: &'a str,
    events: std::vec::IntoIter<(Event<'a>, Range<usize>)>,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of a list or a map.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, EditError> {
        let Some((event, mut span)) = self.events.next() else { return Ok(None) };
        if depth > DEEPEST {
            return Err(EditError::at(self.text, span.start, "it is nested too deeply"));
        }
        let kind = match event {
            Event::Scalar(word, ScalarStyle::Plain, ..) => {
                // A value that is left out is reported on the token before or after it.
                if word.is_empty() || word == "~" && !self.text[span.clone()].starts_with('~') {
                    span.end = span.start;
                }
                Kind::Leaf(plain(&word))
            }
            Event::Scalar(content, style, ..) => {
                span.end = scalar_end(self.text, span.clone(), style);
                Kind::Leaf(content.as_ref().into())
            }
            Event::Alias(_) => Kind::Leaf(self.text[span.clone()].into()),
            Event::SequenceStart(..) => {
                let is_flow = self.text[span.clone()].starts_with('[');
                Kind::Leaf(self.children(&mut span, is_flow, depth)?.iter().map(Node::to_value).collect())
            }
            Event::MappingStart(anchor, _) => {
                let is_flow = self.text[span.clone()].starts_with('{');
                let mut children = self.children(&mut span, is_flow, depth)?.into_iter();
                let mut members = Vec::new();
                while let (Some(key), Some(value)) = (children.next(), children.next()) {
                    let name = key.to_value().as_str().map_or_else(|| key.to_value().to_string(), str::to_owned);
                    members.push(Member { key: name, key_span: key.span, value });
                }
                let map = Node { span: span.clone(), kind: Kind::Map(members) };
                if anchor == 0 { map.kind } else { Kind::Shared(map.to_value()) }
            }
            _ => return Ok(None),
        };
        Ok(Some(Node { span, kind }))
    }

    /// Reads to the end of a list or a map, and stretches `span` over it.
    fn children(&mut self, span: &mut Range<usize>, is_flow: bool, depth: usize) -> Result<Vec<Node>, EditError> {
        let mut children: Vec<Node> = Vec::new();
        loop {
            let next = self.events.as_slice().first().map_or(span.end, |(_, next)| next.start);
            let Some(mut child) = self.node(depth + 1)? else {
                if is_flow {
                    let close = self.text[next..].find([']', '}']);
                    span.end = close.map_or(span.end, |close| next + close + 1);
                }
                return Ok(children);
            };
            if child.span.is_empty() {
                let rest = self.text[span.end..].trim_start_matches([' ', '\t']);
                let end = rest.strip_prefix(':').map_or(span.end, |rest| self.text.len() - rest.len());
                child.span = end..end;
            }
            span.end = child.span.end;
            children.push(child);
        }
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

/// The parser's span for a quoted or block scalar may run on over the spaces and the comment after it.
fn scalar_end(text: &str, span: Range<usize>, style: ScalarStyle) -> usize {
    let mut characters = text[span.clone()].char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        match (style, character) {
            (ScalarStyle::DoubleQuoted, '\\') => drop(characters.next()),
            (ScalarStyle::SingleQuoted, '\'') if characters.next_if(|(_, next)| *next == '\'').is_some() => {}
            (ScalarStyle::DoubleQuoted, '"') | (ScalarStyle::SingleQuoted, '\'') => return span.start + at + 1,
            _ => {}
        }
    }
    text[..span.end].trim_end().len()
}

pub(super) fn edit(text: &str, root: &Node, trail: &[&Member], path: &[&str], value: Option<&Value>) -> String {
    let at_depth = |depth: usize| depth.checked_sub(1).map_or(root, |above| &trail[above].value);
    let is_flow = |node: &Node| text[node.span.clone()].starts_with('{');
    let (deepest, missing) = (at_depth(trail.len()), &path[trail.len()..]);
    let in_flow = !trail.is_empty() && is_flow(at_depth(trail.len() - 1));
    let Some(value) = value.map(|value| nest(missing, value)) else {
        let member = trail[trail.len() - 1];
        return if in_flow { braces::remove(text, at_depth(trail.len() - 1), member) } else { remove(text, member) };
    };

    let step = step_of(text, root);
    let first = deepest.members().and_then(<[Member]>::first).filter(|_| !missing.is_empty());
    match (first, trail.last()) {
        (Some(_), _) if is_flow(deepest) => {
            let member = format!("{}: {}", scalar(missing[0]), value[missing[0]]);
            braces::append_inline(text, deepest, &member)
        }
        // First in its block: the end of the last member may be a text that takes in the blank lines after it.
        (Some(first), Some(parent)) => {
            let lines = block(&value, indent_at(text, first.key_span.start), step);
            add_lines(text, parent.key_span.end, &lines)
        }
        (_, Some(member)) => {
            let old = member.key_span.end..member.value.span.end;
            if in_flow || !value.is_object() || is_empty(&value) {
                return splice(text, old, &format!(": {value}"));
            }
            let indent = format!("{}{step}", indent_at(text, member.key_span.start));
            add_lines(&splice(text, old, ":"), member.key_span.end, &block(&value, &indent, step))
        }
        (Some(first), None) => add_last(text, &block(&value, indent_at(text, first.key_span.start), step)),
        (None, None) => add_last(&splice(text, root.span.clone(), ""), &block(&value, "", step)),
    }
}

/// By how much the file indents a block.
fn step_of<'a>(text: &'a str, root: &Node) -> &'a str {
    let step = |member: &Member| {
        let child = member.value.members()?.first()?;
        indent_at(text, child.key_span.start).strip_prefix(indent_at(text, member.key_span.start))
    };
    root.members().unwrap_or_default().iter().filter_map(step).find(|step| !step.is_empty()).unwrap_or("  ")
}

/// Values are written as JSON, which YAML reads the same way whatever a path holds.
fn block(map: &Value, indent: &str, step: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, value) in map.as_object().into_iter().flatten() {
        if value.is_object() && !is_empty(value) {
            lines.push(format!("{indent}{}:", scalar(key)));
            lines.extend(block(value, &format!("{indent}{step}"), step));
        } else {
            lines.push(format!("{indent}{}: {value}", scalar(key)));
        }
    }
    lines
}

fn scalar(key: &str) -> String {
    let is_word = key.chars().all(|character| character.is_ascii_alphabetic() || character == '_');
    if is_word && plain(key).is_string() { key.to_owned() } else { Value::from(key).to_string() }
}

/// Adds lines after the one that `at` is on.
fn add_lines(text: &str, at: usize, lines: &[String]) -> String {
    let (newline, next) = (newline_of(text), text[at..].find('\n').map(|length| at + length + 1));
    match next {
        Some(next) => splice(text, next..next, &(lines.join(newline) + newline)),
        None => [text, newline, &lines.join(newline)].concat(),
    }
}

/// Adds lines at the end of the document, which a `...` line may mark.
fn add_last(text: &str, lines: &[String]) -> String {
    let newline = newline_of(text);
    let end = text.find("\n...").map_or(text.len(), |marker| marker + 1);
    if end > 0 && !text[..end].ends_with('\n') {
        return add_lines(text, end, lines);
    }
    splice(text, end..end, &(lines.join(newline) + newline))
}

fn remove(text: &str, member: &Member) -> String {
    let start = line_start(text, member.key_span.start);
    match text[member.value.span.end..].find('\n') {
        Some(rest) => splice(text, start..member.value.span.end + rest + 1, ""),
        None => text[..start].strip_suffix(newline_of(text)).unwrap_or(&text[..start]).to_owned(),
    }
}
