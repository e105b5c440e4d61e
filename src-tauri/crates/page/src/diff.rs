use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline};

use crate::editor::EDITOR_END;
use crate::output::escape;
use crate::page::{Line, Span};
use crate::render::{Draft, one_line};
use crate::{Output, Page, View};

/// What went is rarely needed whole.
const MAX_REMOVED_IN_A_ROW: usize = 8;
const MAX_REMOVED_BYTES: usize = 300;
/// Past this the diff is coarser, never wrong.
const DEADLINE: Duration = Duration::from_millis(500);

/// The outline's lines that went (`- `) and came (`+ `).
pub fn changes(before: &Page, after: &Page) -> Vec<Output> {
    let [mut old, mut new] = differing_part(before, after);
    [&mut old, &mut new].into_iter().for_each(|lines| lines.retain(|line| line.bare() != EDITOR_END));
    let [old_text, new_text] = [&old, &new].map(|lines| lines.iter().map(Draft::bare).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DEADLINE);
    let edits = capture_diff_slices_deadline(Algorithm::Patience, &old_text, &new_text, deadline);
    let edits = edits.iter().map(|edit| edit.as_tag_tuple()).filter(|edit| edit.0 != similar::DiffTag::Equal);
    let mut lines = Vec::new();
    for (_, went, came) in edits {
        // A line whose controls only changed state is told once, as it is now.
        let restated: HashSet<_> = new[came.clone()].iter().filter_map(|line| skeleton(after, line)).collect();
        let went: Vec<_> =
            old[went].iter().filter(|line| skeleton(before, line).is_none_or(|key| !restated.contains(&key))).collect();
        for &line in went.iter().take(MAX_REMOVED_IN_A_ROW) {
            let line = match line.bare().len() > MAX_REMOVED_BYTES {
                true => line.clone().split(MAX_REMOVED_BYTES).0.with_suffix("…"),
                false => line.clone(),
            };
            lines.push(before.bind(line, true).with_prefix("- "));
        }
        if went.len() > MAX_REMOVED_IN_A_ROW {
            lines.push(format!("- … and {} more lines", went.len() - MAX_REMOVED_IN_A_ROW).into());
        }
        lines.extend(new[came].iter().map(|line| after.bind(line.clone(), false).with_prefix("+ ")));
    }
    lines
}

/// Both outlines, without the lines at the start and at the end that are sure to read alike. Those are never written.
fn differing_part(before: &Page, after: &Page) -> [Vec<Draft>; 2] {
    if std::ptr::eq(before, after) {
        return Default::default();
    }
    if [before, after].iter().any(|page| page.modal.is_some() || page.has_mark()) {
        return [before, after].map(|page| page.drafts(View::Outline));
    }
    let same_span = |spans: (&Span, &Span)| match spans {
        (Span::Text(old), Span::Text(new)) | (Span::Image(old), Span::Image(new)) => old == new,
        (Span::Label(_), Span::Label(_)) | (Span::Cell(_), Span::Cell(_)) => true,
        (Span::Control(old), Span::Control(new)) => before.controls[*old].control == after.controls[*new].control,
        _ => false,
    };
    let same = |(old, new): &(&Line, &Line)| {
        (old.kind, &old.prefix, old.spans.len()) == (new.kind, &new.prefix, new.spans.len())
            && old.spans.iter().zip(&new.spans).all(same_span)
    };
    let start = before.lines.iter().zip(&after.lines).take_while(same).count();
    let end = before.lines[start..].iter().rev().zip(after.lines[start..].iter().rev()).take_while(same).count();
    [before, after].map(|page| (start..page.lines.len() - end).filter_map(|at| page.draft(at, View::Outline)).collect())
}

/// Tells of lines that showed between the two pages, and are in neither.
pub fn passed_between(before: &Page, after: &Page, lines: &[String]) -> Vec<Output> {
    if lines.is_empty() {
        return Vec::new();
    }
    let letters = |text: &str| text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let mut known = HashSet::from([String::new()]);
    for page in [before, after] {
        known.extend((0..page.lines.len()).flat_map(|line| page.segments(line)).map(|(_, text)| letters(&text)));
        let names = page.controls().flat_map(|(_, control)| control.text.iter().chain([&control.name]));
        known.extend(names.map(|name| letters(name)));
    }
    let fresh = lines.iter().filter(|line| known.insert(letters(line)));
    let mut told: Vec<_> =
        fresh.map(|line| Output::from(escape(one_line(line).trim())).defused().with_prefix("+ ")).collect();
    let what = match told.len() {
        0 => return told,
        1 => "line".to_owned(),
        count => format!("{count} lines"),
    };
    told.insert(0, format!("note: the page showed the next {what} only for a moment").into());
    told
}

/// A line's text and its controls' names, without their values and states.
fn skeleton(page: &Page, line: &Draft) -> Option<String> {
    let mut done = 0;
    let mut text = String::new();
    for slot in &line.slots {
        text.extend([&line.text[done..slot.at], &page.control(slot.mention)?.name]);
        done = slot.end;
    }
    (done > 0).then(|| text + &line.text[done..])
}
