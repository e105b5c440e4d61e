//! Whether an edit came out as it was planned.

use tabrein_protocol::editing::{OBJECT, SpanKind};

use super::plan::{Loss, Plan};
use super::view::{DocumentView, TextKind};
use crate::field::letters;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    /// The editor has changed only quotes, dashes or spacing.
    Reformatted,
    /// It is empty, as is an input that passes its text on.
    Emptied,
    Wrong,
}

impl Plan {
    pub fn verdict(&self, before: &DocumentView, after: &DocumentView) -> Verdict {
        let kind = before.kind;
        let mut expected = before.text.clone();
        for (range, text) in &self.edits {
            expected.replace_range(range.clone(), text);
        }
        let holds = |simplify: &dyn Fn(&str) -> String| match self.is_at_caret {
            true => is_inserted(&simplify(&before.text), &simplify(&self.content.text), &simplify(&after.text)),
            false => simplify(&expected) == simplify(&after.text),
        };
        let exact = |text: &str| match kind {
            TextKind::Rich => text.trim_end_matches('\n').replace('\u{a0}', " "),
            _ => text.to_owned(),
        };
        let squeezed = |text: &str| plain_punctuation(text).replace(char::is_whitespace, "");
        // Blocks that are put into the middle of a paragraph may part it or join it.
        let is_formatted = self.content.html.is_some();
        let is_appended = self.edits.first().is_some_and(|(range, _)| range.start == before.text.len());
        if !self.keeps_objects(before, after) || holds(&exact) && !self.keeps_next_block(before, after) {
            Verdict::Wrong
        } else if holds(&exact) || is_formatted && holds(&letters_by_line) {
            Verdict::Exact
        } else if after.text.trim().is_empty() && before.text.trim().is_empty() && !self.content.text.trim().is_empty()
        {
            Verdict::Emptied
        } else if kind != TextKind::Code && holds(&|text| tidied(text, kind))
            || is_formatted && !is_appended && holds(&letters)
            || self.is_at_caret && kind == TextKind::Rich && holds(&squeezed)
        {
            Verdict::Reformatted
        } else {
            Verdict::Wrong
        }
    }

    /// Whether a block that lines were put before, or taken from before, is still of its kind.
    fn keeps_next_block(&self, before: &DocumentView, after: &DocumentView) -> bool {
        let [(range, text)] = &self.edits[..] else { return true };
        let starts_line = |text: &str, at: usize| at == 0 || text.as_bytes().get(at - 1) == Some(&b'\n');
        let (was, now) = (range.end, range.start + text.len());
        let moves_lines = text.contains('\n') || before.text[range.clone()].contains('\n');
        let is_untouched =
            starts_line(&before.text, was) && starts_line(&after.text, now) && was < before.without_spare_lines().len();
        !(moves_lines && is_untouched) || before.block_at(was) == after.block_at(now)
    }

    fn keeps_objects(&self, before: &DocumentView, after: &DocumentView) -> bool {
        let count = |view: &DocumentView, kind| view.spans.iter().filter(|span| span.kind == kind).count();
        let lost = |is_kind: fn(&Loss) -> bool| self.losses.iter().filter(|loss| is_kind(loss)).count();
        count(after, SpanKind::Link) + lost(|loss| matches!(loss, Loss::Link(_))) >= count(before, SpanKind::Link)
            && count(after, SpanKind::Picture) + lost(|loss| matches!(loss, Loss::Picture(_)))
                >= count(before, SpanKind::Picture)
    }
}

/// Whether `after` is `before` with `text` put in at some one place.
fn is_inserted(before: &str, text: &str, after: &str) -> bool {
    let (before, after) = (before.as_bytes(), after.as_bytes());
    let start = before.iter().zip(after).take_while(|(one, other)| one == other).count();
    let end = before.iter().rev().zip(after.iter().rev()).take_while(|(one, other)| one == other).count();
    after.len() == before.len() + text.len()
        && (before.len() - end..=start).any(|at| after[at..].starts_with(text.as_bytes()))
}

fn letters_by_line(text: &str) -> String {
    text.split(['\n', '\t']).map(letters).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn plain_punctuation(text: &str) -> String {
    let quotes = text.replace(['‘', '’', '‚'], "'").replace(['“', '”', '„', '«', '»'], "\"");
    quotes.replace('…', "...").replace(['–', '—'], "-").replace("--", "-")
}

/// Lines must stay lines, but rich text may lay out its spaces and its empty lines its own way.
fn tidied(text: &str, kind: TextKind) -> String {
    let text = plain_punctuation(text);
    if kind != TextKind::Rich {
        return text.trim().to_owned();
    }
    let lines = text.replace(OBJECT, "\n\u{fffc}\n");
    let lines = lines.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
