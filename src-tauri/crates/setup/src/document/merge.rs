//! Carries a change over to another version of a text, line by line.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// Past this a diff gets coarser, which can only make the merge give up.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Does to `other` what turned `base` into `changed`. `None` if `other` differs in the very lines concerned.
/// Line ends are not compared, and those of `other` are kept.
pub(crate) fn merge(base: &str, changed: &str, other: &str) -> Option<String> {
    let (newline, changed_ends) = (newline_of(other), changed.split_inclusive('\n').collect::<Vec<_>>());
    let has_same_ends = newline_of(base) == newline;
    let [base, changed, theirs] = [base, changed, other].map(|text| text.lines().collect::<Vec<_>>());
    let diff = |new| capture_diff_slices_deadline(Algorithm::Myers, &base, new, Some(Instant::now() + DIFF_TIMEOUT));
    let mut place = vec![None; base.len()];
    for (_, old, new) in diff(&theirs).iter().map(|op| op.as_tag_tuple()).filter(|op| op.0 == DiffTag::Equal) {
        old.zip(new).for_each(|(old, new)| place[old] = Some(new));
    }

    let ended = |line: &str| if line.ends_with('\n') { line.to_owned() } else { format!("{line}{newline}") };
    let mut lines: Vec<String> = other.split_inclusive('\n').map(ended).collect();
    let mut limit = lines.len();
    for (_, old, new) in diff(&changed).iter().rev().map(|op| op.as_tag_tuple()).filter(|op| op.0 != DiffTag::Equal) {
        let start = match old.start {
            at if !old.is_empty() => place[at]?,
            at if at == base.len() => theirs.len(),
            0 => 0,
            at => place[at - 1].map(|before| before + 1).or(place[at])?,
        };
        if start + old.len() > limit || !old.clone().zip(start..).all(|(line, at)| place[line] == Some(at)) {
            return None;
        }
        let added = if has_same_ends { &changed_ends[new] } else { &changed[new] };
        lines.splice(start..start + old.len(), added.iter().map(|line| ended(line)));
        limit = start;
    }
    let merged = lines.concat();
    if other.is_empty() || other.ends_with('\n') {
        return Some(merged);
    }
    Some(merged.strip_suffix("\r\n").or(merged.strip_suffix('\n')).unwrap_or(&merged).to_owned())
}

fn newline_of(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}
