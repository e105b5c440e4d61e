use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::output::escape;
use crate::page::{Line, LineKind, Span};
use crate::render::{Draft, modal_notes, one_line};
use crate::{Output, Page, View};

/// What went is rarely needed whole.
const MAX_REMOVED_IN_A_ROW: usize = 8;
/// A page that draws a whole list anew on each click would otherwise resend it.
const MAX_REDRAWN: usize = 8;
const MAX_REMOVED_BYTES: usize = 300;
/// Past this the diff is coarser, never wrong.
const DEADLINE: Duration = Duration::from_millis(500);

/// The outline's lines that went (`- `) and came (`+ `). What `after` did not reach has not gone.
pub fn changes(before: &Page, after: &Page) -> Vec<Output> {
    let [old, new] = differing_part(before, after);
    let (left_out, cut) = (after.lines_left_out(before), after.cut_frames_in(before));
    let is_in = |ranges: &[Range<usize>], line: Option<usize>| {
        ranges.iter().any(|range| line.is_some_and(|line| range.contains(&line)))
    };
    let (old_lines, old): (Vec<_>, Vec<_>) = old.into_iter().filter(|(line, _)| !is_in(&left_out, *line)).unzip();
    let new: Vec<_> = new.into_iter().map(|(_, draft)| draft).collect();
    let [old_text, new_text] = [&old, &new].map(|lines| lines.iter().map(Draft::bare).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DEADLINE);
    let edits = capture_diff_slices_deadline(Algorithm::Patience, &old_text, &new_text, deadline);
    let (mut lines, mut redrawn, mut is_partial) = (Vec::new(), 0, false);
    for (tag, mut went, came) in edits.iter().map(|edit| edit.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            // Such a line reads as it did, but its old refs are of no use.
            for line in new[came].iter().filter(|line| has_new_control(before, after, line)) {
                redrawn += 1;
                lines.extend((redrawn <= MAX_REDRAWN).then(|| after.bind(line.clone(), false).with_prefix("+ ")));
            }
            continue;
        }
        let reaches_cut = |frame: &&Range<usize>| old_lines[went.clone()].contains(&frame.end.checked_sub(1));
        if let Some(frame) = cut.iter().find(reaches_cut) {
            let first = went.clone().find(|&at| old_lines[at].is_some_and(|line| frame.contains(&line)));
            (went.end, is_partial) = (first.unwrap_or(went.end), true);
        }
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
    if redrawn > MAX_REDRAWN {
        let more = redrawn - MAX_REDRAWN;
        lines.push(
            format!("note: {more} more lines were drawn anew as they were; find or read_page has their new refs")
                .into(),
        );
    }
    let was_cut = !lines.is_empty() && before.frames.iter().any(|frame| frame.is_cut);
    let notes = match (is_partial, was_cut) {
        (true, _) => after.unread_notes(),
        (false, true) => {
            vec!["note: the earlier reading was partial, so a + line may have been there before".to_owned().into()]
        }
        (false, false) => Vec::new(),
    };
    notes.into_iter().chain(lines).collect()
}

fn has_new_control(before: &Page, after: &Page, line: &Draft) -> bool {
    line.mentions().any(|&subject| before.same_as(after, after.element(subject)).is_none())
}

/// Both outlines, without the lines at the start and at the end that are sure to read alike. Those are never written.
/// Each is given with its line of the page, if it has one.
fn differing_part(before: &Page, after: &Page) -> [Vec<(Option<usize>, Draft)>; 2] {
    if std::ptr::eq(before, after) {
        return Default::default();
    }
    let written = |page: &Page, lines: Range<usize>| {
        let lines = lines.filter(|&at| page.lines[at].kind != LineKind::EditorEnd);
        lines.filter_map(|at| Some((Some(at), page.draft(at, View::Outline)?))).collect::<Vec<_>>()
    };
    if before.modal.is_some() || after.modal.is_some() {
        return [before, after].map(|page| {
            let Some(modal) = page.modal.map(|modal| &page.blocks[modal]) else {
                return written(page, 0..page.lines.len());
            };
            let [start, end] = modal_notes(modal).map(|note| vec![(None, note)]);
            let (above, below) = (0..modal.lines.start, modal.lines.end..page.lines.len());
            [start, written(page, modal.lines.clone()), end, written(page, above), written(page, below)].concat()
        });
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
    [before, after].map(|page| written(page, start..page.lines.len() - end))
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
