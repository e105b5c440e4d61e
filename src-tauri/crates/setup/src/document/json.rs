//! JSON with comments. The parser gives each value's place, and an edit is spliced in there.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

use super::tree::{Kind, Member, Node};
use super::{Flaw, braces, indent_at, nest, newline_of, splice, starts_line};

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

pub(super) fn parse(text: &str) -> Result<Node, Flaw> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &JSONC).map_err(|error| {
        let at = error.range().start;
        let rest = text.get(at..).unwrap_or_default().trim_start_matches('-');
        let cause = match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
            Some(word) => format!("JSON has no {word}"),
            None => format!("it is not valid JSON: {}", error.kind().to_string().to_lowercase()),
        };
        Flaw::syntax(text, at, &cause)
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

pub(super) fn edit(text: &str, root: &Node, trail: &[&Member], path: &[&str], value: Option<&Value>) -> String {
    let at_depth = |depth: usize| depth.checked_sub(1).map_or(root, |above| &trail[above].value);
    let Some(value) = value else { return braces::remove(text, at_depth(trail.len() - 1), trail[trail.len() - 1]) };
    let style = Style::of(text, root);
    let (deepest, missing) = (at_depth(trail.len()), &path[trail.len()..]);
    match missing {
        [key, rest @ ..] if deepest.members().is_some() => style.append(text, deepest, key, &nest(rest, value)),
        _ if deepest.span.is_empty() => {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { style.newline };
            [text, gap, &style.render(&nest(missing, value), Some("")), style.newline].concat()
        }
        _ => {
            let indent = style.is_spread.then(|| indent_at(text, deepest.span.start));
            splice(text, deepest.span.clone(), &style.render(&nest(missing, value), indent))
        }
    }
}

/// How the file is laid out, so that what is added looks like the rest.
struct Style<'a> {
    newline: &'static str,
    step: &'a str,
    /// False for a file that is all on one line.
    is_spread: bool,
}

impl<'a> Style<'a> {
    fn of(text: &'a str, root: &Node) -> Style<'a> {
        let first = root.members().and_then(<[Member]>::first).map(|member| member.key_span.start);
        let step = first.filter(|&at| starts_line(text, at)).and_then(|at| {
            let outer = indent_at(text, root.span.start);
            indent_at(text, at).strip_prefix(outer)
        });
        let is_spread = first.is_none() || text[root.span.clone()].contains('\n');
        Style { newline: newline_of(text), step: step.unwrap_or("  "), is_spread }
    }

    /// On one line, unless there is an `indent` for the line that the value starts on.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let list = |items: Vec<String>| items.join(", ");
        match (value, indent) {
            (Value::Object(map), Some(indent)) if !map.is_empty() => {
                let (newline, inner) = (self.newline, format!("{indent}{}", self.step));
                let line = |(key, value)| format!("{newline}{inner}{}", self.member(key, value, Some(&inner)));
                let lines: Vec<String> = map.iter().map(|(key, value)| (key.as_str(), value)).map(line).collect();
                format!("{{{}{newline}{indent}}}", lines.join(","))
            }
            (Value::Object(map), _) => {
                format!("{{{}}}", list(map.iter().map(|(key, value)| self.member(key, value, None)).collect()))
            }
            (Value::Array(items), _) => {
                format!("[{}]", list(items.iter().map(|item| self.render(item, None)).collect()))
            }
            _ => value.to_string(),
        }
    }

    fn member(&self, key: &str, value: &Value, indent: Option<&str>) -> String {
        format!("{}: {}", Value::from(key), self.render(value, indent))
    }

    fn append(&self, text: &str, map: &Node, key: &str, value: &Value) -> String {
        let last = map.members().and_then(<[Member]>::last);
        if !last.map_or(self.is_spread, |last| starts_line(text, last.key_span.start)) {
            return braces::append_inline(text, map, &self.member(key, value, None));
        }
        let outer = indent_at(text, map.span.start);
        let indent = last.map_or(format!("{outer}{}", self.step), |last| indent_at(text, last.key_span.start).into());
        let mut added = format!("{}{indent}{}", self.newline, self.member(key, value, Some(&indent)));

        // After the comments that end the map, so that each stays with the line it is about.
        let close = map.span.end - 1;
        let content_end = text[..close].trim_end().len();
        let at = text[content_end..close].find(['\r', '\n']).map_or(content_end, |spaces| content_end + spaces);
        match last.map(|last| last.value.span.end) {
            Some(end) if braces::comma_after(text, end).is_none() => {
                return splice(&splice(text, at..at, &added), end..end, ",");
            }
            Some(_) => added.push(','),
            None if !text[at..close].contains('\n') => return splice(text, at..close, &(added + self.newline + outer)),
            None => {}
        }
        splice(text, at..at, &added)
    }
}
