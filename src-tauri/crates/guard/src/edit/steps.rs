//! The selections and the input by which one range is changed, and nothing beside it.

use std::ops::Range;

use tabrein_protocol::editing::{OBJECT, SpanKind};
use unicode_segmentation::UnicodeSegmentation;

use super::view::{DocumentView, TextKind, utf16_length};

#[derive(Debug, PartialEq)]
pub enum Step {
    /// Offsets count UTF-16 code units.
    Select(u32, u32),
    /// Empties a rich editor, of its blocks and objects too.
    Clear,
    Delete,
    DeleteForward,
    Insert(String),
    /// Text that follows a link, and must not become a part of it.
    InsertOutsideLink(String),
    InsertFormatted {
        text: String,
        html: String,
    },
}

impl Step {
    pub(super) fn insert(text: &str, html: Option<&str>) -> Option<Self> {
        match html {
            Some(html) => Some(Self::InsertFormatted { text: text.to_owned(), html: html.to_owned() }),
            None => (!text.is_empty()).then(|| Self::Insert(text.to_owned())),
        }
    }
}

impl DocumentView {
    /// `range` is of the true text. `link` is the one that it lies in, if the new text is to be a part of that.
    pub(super) fn steps_for(
        &self,
        range: &Range<usize>,
        text: &str,
        html: Option<&str>,
        link: Option<&Range<usize>>,
    ) -> Vec<Step> {
        if self.kind == TextKind::Code {
            return self.steps_in_code(range, text);
        }
        let (old, (start, end)) = (&self.text[range.clone()], self.in_utf16(range));
        let (is_rich, is_inline) = (self.kind == TextKind::Rich, !text.contains('\n') && html.is_none());
        let is_at_edge = link.is_some_and(|link| link.start == range.start || link.end == range.end);
        let follows_link = self.spans.iter().any(|span| span.kind == SpanKind::Link && span.range.end == range.start);
        let first = if is_at_edge && let Some(steps) = steps_within_link(old, start, text) {
            return steps;
        } else if self.is_everything(range) && !old.is_empty() {
            vec![Step::Clear]
        } else if is_rich && is_inline && start == 0 && text.is_empty() && old.len() > 1 && old.ends_with('\n') {
            // Deleting the break with the words would give the next block the style of this one.
            vec![Step::Select(0, end - 1), Step::Delete, Step::DeleteForward]
        } else if old.is_empty() && is_inline && follows_link {
            return vec![Step::Select(start, end), Step::InsertOutsideLink(text.to_owned())];
        } else if !old.is_empty() && (text.is_empty() || is_rich && (!is_inline || old.contains('\n'))) {
            vec![Step::Select(start, end), Step::Delete]
        } else {
            vec![Step::Select(start, end)]
        };
        first.into_iter().chain(Step::insert(text, html)).collect()
    }

    fn steps_in_code(&self, range: &Range<usize>, text: &str) -> Vec<Step> {
        // An editor may take one pasted character for a key, and close it or indent after it. So a neighbour goes along.
        let is_one_key = text.len() == 1 && !text.starts_with(char::is_alphanumeric);
        let before = self.text[..range.start].graphemes(true).next_back().filter(|_| is_one_key).unwrap_or_default();
        let after = self.text[range.end..]
            .graphemes(true)
            .next()
            .filter(|_| is_one_key && before.is_empty())
            .unwrap_or_default();
        let (start, end) = self.in_utf16(&(range.start - before.len()..range.end + after.len()));
        // A Markdown editor makes a link of the selection that an address is pasted over.
        let needs_delete = start < end && (text.is_empty() || text.starts_with("http"));
        let first = [Step::Select(start, end)].into_iter().chain(needs_delete.then_some(Step::Delete));
        first.chain(Step::insert(&[before, text, after].concat(), None)).collect()
    }

    pub(super) fn is_everything(&self, range: &Range<usize>) -> bool {
        self.kind == TextKind::Rich && self.part.is_none() && *range == (0..self.text.len())
    }

    /// Whole lines of rich text come and go with the break before them, so that the next block keeps its own style.
    pub(super) fn at_end_of_line(&self, range: Range<usize>, text: &str) -> (Range<usize>, String) {
        let is_whole = |lines: &str| lines.is_empty() || lines.ends_with('\n');
        let line_before = self.text[..range.start].strip_suffix('\n');
        let follows_text = line_before.is_some_and(|line| !line.ends_with(OBJECT) && !self.is_in_cell(line.len()));
        let has_next = self.kind == TextKind::Rich && range.end < self.text.len();
        if !(follows_text && has_next && is_whole(&self.text[range.clone()]) && is_whole(text)) {
            return (range, text.to_owned());
        }
        (range.start - 1..range.end - 1, text.strip_suffix('\n').map(|lines| format!("\n{lines}")).unwrap_or_default())
    }
}

/// Text that is typed at the edge of a link falls outside it, so it goes between two of the old letters, which then go.
fn steps_within_link(old: &str, start: u32, text: &str) -> Option<Vec<Step>> {
    let mut letters = old.graphemes(true).map(utf16_length);
    let (inside, second) = (start + letters.next()?, letters.next()?);
    let (end, typed) = (start + utf16_length(old), inside + utf16_length(text));
    let mut steps =
        if inside + second < end { vec![Step::Select(inside + second, end), Step::Delete] } else { Vec::new() };
    steps.extend([Step::Select(inside, inside), Step::Insert(text.to_owned())]);
    steps.extend([Step::Select(typed, typed + second), Step::Delete, Step::Select(start, inside), Step::Delete]);
    Some(steps)
}
