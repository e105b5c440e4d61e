//! The words that differ between a passage and its replacement.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::UnicodeSegmentation;

/// Past this the changes are coarser, never wrong.
const DEADLINE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// In order. Two are made one if `may_join` the stretch of `old` that they span, or if no word stays between them.
pub(super) fn changes(old: &str, new: &str, may_join: impl Fn(&Range<usize>) -> bool) -> Vec<Change> {
    let [old_words, new_words] = [old, new].map(|text| text.split_word_bounds().collect::<Vec<_>>());
    let [old_at, new_at] = [old, new]
        .map(|text| text.split_word_bound_indices().map(|(at, _)| at).chain([text.len()]).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DEADLINE);
    let mut changes: Vec<Change> = Vec::new();
    let (mut old_done, mut new_done) = (0, 0);
    for edit in capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, deadline) {
        let (tag, went, came) = edit.as_tag_tuple();
        let (old_from, new_from) = (old_at[old_done], new_at[new_done]);
        (old_done, new_done) = (old_done + went.len(), new_done + came.len());
        let change = Change { old: old_from..old_at[old_done], new: new_from..new_at[new_done] };
        let joins = |last: &Change| {
            let between = &old[last.old.end..change.old.start];
            between.chars().all(|character| character == ' ') || may_join(&(last.old.start..change.old.end))
        };
        match changes.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some(last) if joins(last) => (last.old.end, last.new.end) = (change.old.end, change.new.end),
            _ => changes.push(change),
        }
    }
    changes
}

impl Change {
    /// Without the characters that both sides begin or end with.
    pub fn trimmed(&self, old: &str, new: &str) -> Self {
        let (went, came) = (&old[self.old.clone()], &new[self.new.clone()]);
        let start = shared_length(went.graphemes(true), came.graphemes(true));
        let end = shared_length(went[start..].graphemes(true).rev(), came[start..].graphemes(true).rev());
        Self { old: self.old.start + start..self.old.end - end, new: self.new.start + start..self.new.end - end }
    }
}

fn shared_length<'a>(one: impl Iterator<Item = &'a str>, other: impl Iterator<Item = &'a str>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(same, _)| same.len()).sum()
}
