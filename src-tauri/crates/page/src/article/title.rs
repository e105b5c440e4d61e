//! Finds the line that is the page's title.

use super::survey::{Survey, letters};
use crate::page::LineKind;

const MAX_TITLE: f64 = 250.0;

fn bare(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The line that says most of one of `titles`, which often have the site's name too; else a top-level heading.
pub fn find(survey: &Survey<'_>, titles: &[String]) -> Option<usize> {
    let titles: Vec<_> = titles.iter().map(|title| bare(title)).filter(|title| !title.is_empty()).collect();
    let score = |at: usize| {
        let (line, size) = (&survey.page.lines[at], survey.size(at..at + 1));
        if size.all == 0.0 || size.all > MAX_TITLE {
            return 0.0;
        }
        let text = bare(&survey.page.plain(at));
        let shared = titles.iter().filter(|title| title.contains(&text) || text.contains(*title));
        let share = |title: &String| letters(&text).min(letters(title)) / letters(&text).max(letters(title));
        let share = shared.map(share).fold(0.0, f64::max);
        let rank = match line.kind {
            LineKind::Heading if line.prefix == "# " => 0.6,
            LineKind::Heading if share > 0.25 => 0.3,
            _ if share > 0.5 => 0.0,
            _ => return 0.0,
        };
        let in_clutter = survey.page.ancestors(line.block).filter(|&block| survey.clutter[block].is_some()).count();
        (share + rank) * if size.is_links() { 0.7 } else { 1.0 } * 0.85_f64.powi(in_clutter as i32)
    };
    let scored = (0..survey.page.lines.len()).rev().map(|at| (at, score(at))).filter(|&(_, score)| score > 0.0);
    scored.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(at, _)| at)
}
