//! Keeps an error from repeating a long argument to the agent that sent it.

use serde_json::Value;
use tabrein_protocol::ToolError;

/// A shorter argument may be quoted whole.
const LONG_BYTES: usize = 400;
const KEPT_CHARS: usize = 100;
/// No error is this long by its own words, so it holds an argument in some other spelling.
const MAX_MESSAGE_CHARS: usize = 10_000;
/// The cause is at the start of a message, and the advice at its end.
const END_CHARS: usize = 300;

pub fn without_echo(error: ToolError, args: &Value) -> ToolError {
    let long = long_strings(args);
    if long.is_empty() {
        return error;
    }
    let mut message = error.message;
    for text in long {
        // A target is quoted without its `text=` or `css=`.
        let bare = text.split_once('=').filter(|(kind, _)| kind.len() <= 4).map_or(text, |(_, rest)| rest).trim();
        for quoted in [format!("\"{bare}\""), format!("{bare:?}"), Value::from(bare).to_string()] {
            let spelling = &quoted[1..quoted.len() - 1];
            if (LONG_BYTES..=message.len()).contains(&spelling.len()) {
                let start: String = spelling.chars().take(KEPT_CHARS).collect();
                message = message.replace(spelling, &format!("{start}…"));
            }
        }
    }
    if message.chars().nth(MAX_MESSAGE_CHARS).is_some() {
        let head = message.char_indices().nth(END_CHARS).map_or(0, |(at, _)| at);
        let tail = message.char_indices().nth_back(END_CHARS).map_or(head, |(at, _)| at);
        message.replace_range(head..tail, "…");
    }
    error.code.because(message)
}

fn long_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) if text.len() > LONG_BYTES => vec![text],
        Value::Array(items) => items.iter().flat_map(long_strings).collect(),
        Value::Object(entries) => entries.values().flat_map(long_strings).collect(),
        _ => Vec::new(),
    }
}
