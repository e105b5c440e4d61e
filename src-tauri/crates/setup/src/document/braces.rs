//! Adds and removes a member between `{` and `}`: a JSON object, or a YAML flow mapping.

use super::tree::{Member, Node};
use super::{line_end, line_start, splice, starts_line};

/// The position of the comma after a value that ends at `at`, past any comments.
pub(super) fn comma_after(text: &str, mut at: usize) -> Option<usize> {
    loop {
        let rest = text[at..].trim_start();
        at = text.len() - rest.len();
        if rest.starts_with("//") || rest.starts_with('#') {
            at = line_end(text, at);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            at += comment.find("*/")? + "/**/".len();
        } else {
            return rest.starts_with(',').then_some(at);
        }
    }
}

/// Adds `member`, which is one line, right after the last one.
pub(super) fn append_inline(text: &str, map: &Node, member: &str) -> String {
    match map.members().and_then(<[Member]>::last) {
        Some(last) => splice(text, last.value.span.end..last.value.span.end, &format!(", {member}")),
        None => splice(text, map.span.start + 1..map.span.start + 1, member),
    }
}

pub(super) fn remove(text: &str, map: &Node, member: &Member) -> String {
    let members = map.members().unwrap_or_default();
    let (mut start, mut end) = (member.key_span.start, member.value.span.end);
    let previous = members.iter().take_while(|other| other.key_span.start < start).last();
    let comma = comma_after(text, end).or_else(|| comma_after(text, previous?.value.span.end));
    let mut text = text.to_owned();
    if let Some(comma) = comma {
        text.remove(comma);
        if comma < start {
            (start, end) = (start - 1, end - 1);
        }
    }
    let rest_of_line = text[end..].split_inclusive('\n').next().unwrap_or_default();
    if starts_line(&text, start) && rest_of_line.trim().is_empty() {
        (start, end) = (line_start(&text, start), end + rest_of_line.len());
    } else if previous.is_some() && !starts_line(&text, start) {
        start = text[..start].trim_end_matches(' ').len();
    } else {
        end = text.len() - text[end..].trim_start_matches(' ').len();
    }
    text.replace_range(start..end, "");

    let inside = map.span.start + 1;
    match text[inside..].trim_start() {
        rest if rest.starts_with('}') => [&text[..inside], rest].concat(),
        _ => text,
    }
}
