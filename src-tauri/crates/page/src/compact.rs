//! What a compact reply leaves out.

use std::collections::{HashMap, HashSet};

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

    /// The outline, without the controls around the main content whose lines read as they did on the `last` page.
    pub fn outline_after(&self, last: &Self) -> Vec<Output> {
        let known: HashSet<_> = last.navigation().map(|(_, draft)| draft.text).collect();
        let repeated: HashMap<_, _> = self.navigation().filter(|(_, draft)| known.contains(&draft.text)).collect();
        if self.modal.is_some() || repeated.values().map(budget::line_tokens).sum::<usize>() < MIN_LEFT_OUT {
            return self.read(View::Outline);
        }
        let note = "note: navigation as on the last page is left out; text= reaches it".to_owned();
        let drafts = (0..self.lines.len()).filter_map(|line| match repeated.get(&line) {
            Some(draft) => words_before_controls(&self.lines[line], draft),
            None => self.draft(line, View::Outline),
        });
        self.with_notes([note.into()].into_iter().chain(drafts).collect())
    }

    /// The lines outside the main content that end in controls, with no words between or after those.
    fn navigation(&self) -> impl Iterator<Item = (usize, Draft)> {
        let main = self.main_lines();
        let ends_in_controls = |&line: &usize| {
            let mut rest = self.lines[line].spans.iter().skip_while(|span| !is_control(span));
            rest.next().is_some() && !rest.any(has_words)
        };
        let around = (0..self.lines.len()).filter(move |line| main.binary_search(line).is_err());
        around.filter(ends_in_controls).filter_map(|line| Some((line, self.draft(line, View::Outline)?)))
    }
}

fn is_control(span: &Span) -> bool {
    matches!(span, Span::Control(_))
}

fn has_words(span: &Span) -> bool {
    matches!(span, Span::Text(text) | Span::Image(text) if text.contains(char::is_alphanumeric))
}

/// They may be a message, even if it was there before.
fn words_before_controls(line: &Line, draft: &Draft) -> Option<Draft> {
    let bracket = draft.slots.first()?.at - 1;
    line.spans.iter().any(has_words).then(|| format!("{}…", &draft.text[..bracket]).into())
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
