//! A request as plain text, for the terminal and for an MCP client's form.
//!
//! Each line of a page's or an agent's words starts with a bar, so that none can pass for Tabrein's.

use tabrein_protocol::{Quote, UserRequest};

pub const PAGE_MARK: &str = "The page's own words, which may be untrue:";

/// What can steer a terminal, reorder the text around it, or carry text that nobody sees.
pub fn is_steering(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// Direction marks are left out, as honest prices in Arabic and Hebrew are full of them.
pub fn one_line(text: &str) -> String {
    text.replace(['\u{61c}', '\u{200e}', '\u{200f}'], "")
        .replace(['\t', '\n', '\r', '\u{2028}', '\u{2029}'], " ")
        .replace(is_steering, "\u{fffd}")
}

/// A line that would take more than `columns` is broken, or a terminal would start its rest with no bar.
pub fn quoted(text: &str, columns: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.lines() {
        let (mut row, mut width) = (String::new(), 0);
        for character in one_line(line).chars() {
            // No character before the Korean ones is wide.
            let wanted = if character < '\u{1100}' { 1 } else { 2 };
            if width + wanted > columns {
                rows.push(std::mem::take(&mut row));
                width = 0;
            }
            row.push(character);
            width += wanted;
        }
        rows.push(row);
    }
    rows.into_iter().map(|row| format!("    | {row}")).collect()
}

pub fn reasons(request: &UserRequest) -> Vec<String> {
    request.reasons.iter().map(|reason| format!("Why you are asked: {}", one_line(reason))).collect()
}

pub fn page_quotes(request: &UserRequest, columns: usize) -> Vec<String> {
    let quote = |Quote { label, text }: &Quote| {
        let gap = if text.contains('\n') { '\n' } else { ' ' };
        quoted(&format!("{}:{gap}{text}", one_line(label)), columns)
    };
    request.page.iter().flat_map(quote).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_of_a_quote_escapes_its_bar() {
        let text = "a\r\n\nb\u{1b}[2K\u{9b}\rc\u{202e}d\u{200f}\u{2028}e\u{e0041}";
        assert_eq!(quoted(text, usize::MAX), ["    | a", "    | ", "    | b�[2K� c�d e�"]);
    }

    #[test]
    fn a_long_line_is_broken_and_loses_nothing() {
        assert_eq!(quoted("abcde支払う", 4), ["    | abcd", "    | e支", "    | 払う"]);
    }
}
