//! What a compact reply leaves out.

use std::collections::HashSet;

use crate::page::{Line, Span};
use crate::render::Draft;
use crate::{Output, Page, View, budget};

/// Fewer tokens than this are not worth a note, nor the loss of their refs.
const MIN_LEFT_OUT: usize = 40;

impl Page {
    #[must_use]
    pub fn with_bare_rows(self, bare_rows: bool) -> Self {
        Self { bare_rows, ..self }
    }

    /// The outline, without the lines around the main content that read as they did on the `last` page.
    pub fn outline_after(&self, last: &Self) -> Vec<Output> {
        let known: HashSet<_> = last.surroundings().map(|(_, draft)| draft.text).collect();
        let repeated: Vec<_> = self.surroundings().filter(|(_, draft)| known.contains(&draft.text)).collect();
        if self.modal.is_some()
            || repeated.iter().map(|(_, draft)| budget::line_tokens(draft)).sum::<usize>() < MIN_LEFT_OUT
        {
            return self.read(View::Outline);
        }
        let note = "note: navigation as on the last page is left out; text= reaches it".to_owned();
        let is_new = |line: &usize| repeated.binary_search_by_key(line, |repeat| repeat.0).is_err();
        let drafts = (0..self.lines.len()).filter(is_new).filter_map(|line| self.draft(line, View::Outline));
        self.with_notes([note.into()].into_iter().chain(drafts).collect())
    }

    /// The lines outside the main content that hold a control. Text alone may be a message, even if it was there before.
    fn surroundings(&self) -> impl Iterator<Item = (usize, Draft)> {
        let main = self.main_lines();
        let around = (0..self.lines.len()).filter(move |line| main.binary_search(line).is_err());
        around.filter_map(|line| Some((line, self.draft(line, View::Outline).filter(|draft| !draft.slots.is_empty())?)))
    }
}

/// `a | b` for `| a | b |`. The bars stay where a cell would be lost with them, or the line be no row any more.
pub(crate) fn bare_row(line: &Line, mut draft: Draft) -> Draft {
    let cells = line.spans.iter().filter(|span| matches!(span, Span::Cell(_))).count();
    let inner = draft.text.strip_prefix("| ").and_then(|text| text.strip_suffix(" |"));
    if let Some(inner) = inner.filter(|inner| cells > 1 && !inner.starts_with('|') && !inner.ends_with('|')) {
        draft.text = inner.to_owned();
        draft.slots.iter_mut().for_each(|slot| (slot.at, slot.end) = (slot.at - 2, slot.end - 2));
    }
    draft
}
