//! A document as an agent is shown it, with the way from there to its true text.

use std::ops::Range;

use tabrein_protocol::editing::{Document, OBJECT, SpanKind};

use crate::redactor::{Redactor, masked};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// An input or a textarea.
    Field,
    Code,
    Rich,
}

pub(super) struct Span {
    /// In the true text.
    pub range: Range<usize>,
    pub kind: SpanKind,
    pub label: String,
}

/// Offsets count bytes.
pub struct DocumentView {
    pub(super) kind: TextKind,
    pub(super) text: String,
    pub(super) shown: String,
    pub(super) spans: Vec<Span>,
    /// In the true text.
    pub(super) part: Option<Range<usize>>,
    pub(super) has_spare_line: bool,
    /// In the shown text.
    pub(super) masks: Vec<Range<usize>>,
    /// For each byte that is shown, the start and the end in the true text of what it stands for.
    sources: Vec<(u32, u32)>,
}

impl Redactor {
    /// `name` is the field's, which alone may mark its value as a secret.
    pub fn document(&self, name: &str, document: &Document, kind: TextKind) -> DocumentView {
        let text = document.text.expose();
        let mut offsets = Vec::new();
        if !document.spans.is_empty() || document.part.is_some() {
            offsets.extend(text.char_indices().flat_map(|(at, character)| [at].repeat(character.len_utf16())));
        }
        let range = |start: u32, end: u32| {
            let [start, end] =
                [start, end.max(start)].map(|at| offsets.get(at as usize).copied().unwrap_or(text.len()));
            start..end
        };
        let spans = document.spans.iter().filter(|span| span.kind != SpanKind::Hidden || self.rules.hidden_text);
        let spans: Vec<_> = spans
            .map(|span| Span { range: range(span.start, span.end), kind: span.kind, label: self.text(&span.label) })
            .collect();
        let (visible, places) = self.visible_part(text, &spans, kind);
        let whole = self.under_label(name, &visible).or(self.rules.field_values.then_some("value"));
        let found = match whole.filter(|_| !visible.is_empty()) {
            Some(kind) => vec![(0..visible.len(), kind)],
            None => self.find(&visible),
        };
        let (mut shown, mut sources, mut masks, mut done) = (String::new(), Vec::new(), Vec::new(), 0);
        for (secret, _) in &found {
            shown.push_str(&visible[done..secret.start]);
            sources.extend_from_slice(&places[done..secret.start]);
            let start = shown.len();
            shown.push_str(&masked(&visible, secret.clone(), &found));
            sources.resize(shown.len(), (places[secret.start].0, places[secret.end - 1].1));
            masks.push(start..shown.len());
            done = secret.end;
        }
        shown.push_str(&visible[done..]);
        sources.extend_from_slice(&places[done..]);
        let (part, has_spare_line) = (document.part.map(|(start, end)| range(start, end)), document.has_spare_line);
        DocumentView { kind, text: text.to_owned(), shown, spans, part, has_spare_line, masks, sources }
    }

    /// The text without its objects and what cannot be seen, and the place in `text` of each byte of that.
    fn visible_part(&self, text: &str, spans: &[Span], kind: TextKind) -> (String, Vec<(u32, u32)>) {
        let mut is_hidden = vec![false; text.len()];
        for span in spans.iter().filter(|span| span.kind == SpanKind::Hidden) {
            is_hidden[span.range.clone()].fill(true);
        }
        let drawn = self.visible(text);
        let mut drawn = drawn.chars().peekable();
        let (mut visible, mut places) = (String::with_capacity(text.len()), Vec::with_capacity(text.len()));
        for (at, character) in text.char_indices() {
            let is_object = character == OBJECT && kind == TextKind::Rich;
            if drawn.next_if_eq(&character).is_some() && !is_hidden[at] && !is_object {
                visible.push(character);
                places.resize(visible.len(), (at as u32, (at + character.len_utf8()) as u32));
            }
        }
        (visible, places)
    }
}

impl DocumentView {
    pub fn shown(&self) -> &str {
        &self.shown
    }

    pub fn has_part(&self) -> bool {
        self.part.is_some()
    }

    /// The tag of the innermost heading, list item, quotation or cell at an offset of the true text.
    pub(super) fn block_at(&self, at: usize) -> Option<&str> {
        let mut blocks = self.spans.iter().filter(|span| span.kind == SpanKind::Block);
        blocks.find(|span| span.range.start <= at && at <= span.range.end).map(|span| span.label.as_str())
    }

    pub(super) fn is_in_cell(&self, at: usize) -> bool {
        matches!(self.block_at(at), Some("td" | "th"))
    }

    /// Whether it holds what `other` does.
    pub fn is_as(&self, other: &Self) -> bool {
        let marks = |view: &Self| view.spans.iter().map(|span| (span.kind, span.range.clone())).collect::<Vec<_>>();
        self.without_spare_lines() == other.without_spare_lines() && marks(self) == marks(other)
    }

    pub(super) fn without_spare_lines(&self) -> &str {
        if self.kind == TextKind::Rich { self.text.trim_end_matches('\n') } else { &self.text }
    }

    /// The true text for a range of the shown text. What is not shown stays outside it at both ends.
    pub(super) fn source_of(&self, shown: &Range<usize>) -> Range<usize> {
        let end = shown.end.checked_sub(1).map_or(0, |last| self.sources[last].1 as usize);
        if shown.is_empty() { end..end } else { self.sources[shown.start].0 as usize..end }
    }

    /// The shown text for a range of the true text.
    pub(super) fn shown_of(&self, source: &Range<usize>) -> Range<usize> {
        let start = self.sources.partition_point(|place| place.1 as usize <= source.start);
        start..self.sources.partition_point(|place| (place.0 as usize) < source.end).max(start)
    }

    /// A range of the true text as the page script counts it.
    pub(super) fn in_utf16(&self, source: &Range<usize>) -> (u32, u32) {
        let start = utf16_length(&self.text[..source.start]);
        (start, start + utf16_length(&self.text[source.clone()]))
    }
}

pub(super) fn utf16_length(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.encode_utf16().count() as u32 }
}
