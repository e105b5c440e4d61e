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

/// In order. Each of `anchors`, which are ranges of `old`, stays where it is if `new` has its words just once. Two
/// changes are made one if `may_join` the stretch of `old` that they span.
pub(super) fn changes(
    old: &str,
    new: &str,
    anchors: &[Range<usize>],
    may_join: impl Fn(&Range<usize>) -> bool,
) -> Vec<Change> {
    let (mut found, mut old_from, mut new_from) = (Vec::new(), 0, 0);
    for anchor in anchors {
        let words = &old[anchor.clone()];
        let is_edge = |near: Option<char>| !near.is_some_and(char::is_alphanumeric);
        let is_whole =
            |&at: &usize| is_edge(new[..at].chars().next_back()) && is_edge(new[at + words.len()..].chars().next());
        let places: Vec<_> = new.match_indices(words).map(|(at, _)| at).filter(is_whole).collect();
        if let [at] = places[..]
            && at >= new_from
            && anchor.start >= old_from
        {
            found.extend(word_changes(old, new, Change { old: old_from..anchor.start, new: new_from..at }));
            (old_from, new_from) = (anchor.end, at + words.len());
        }
    }
    found.extend(word_changes(old, new, Change { old: old_from..old.len(), new: new_from..new.len() }));
    // A space alone is no reason for new words to take on a link or a style, unless they stand word for word.
    let is_one_word = |change: &Change| {
        [&old[change.old.clone()], &new[change.new.clone()]]
            .iter()
            .all(|words| !words.is_empty() && !words.contains(' '))
    };
    let mut joined = Vec::new();
    for run in found.chunk_by(|one, next| old[one.old.end..next.old.start].bytes().all(|byte| byte == b' ')) {
        match run {
            [first, .., last] if !run.iter().all(is_one_word) => joined.push(first.through(last)),
            _ => joined.extend_from_slice(run),
        }
    }
    joined.dedup_by(|next, kept| {
        let joins = may_join(&(kept.old.start..next.old.end));
        if joins {
            *kept = kept.through(next);
        }
        joins
    });
    joined
}

fn word_changes(old: &str, new: &str, within: Change) -> Vec<Change> {
    let texts = [(&old[within.old.clone()], within.old), (&new[within.new.clone()], within.new)];
    let [old_words, new_words] = texts.each_ref().map(|(text, _)| text.split_word_bounds().collect::<Vec<_>>());
    let [old_at, new_at] = texts.map(|(text, range)| {
        text.split_word_bound_indices().map(|(at, _)| range.start + at).chain([range.end]).collect::<Vec<_>>()
    });
    let deadline = Some(Instant::now() + DEADLINE);
    let (mut changes, mut old_done, mut new_done) = (Vec::new(), 0, 0);
    for edit in capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, deadline) {
        let (tag, went, came) = edit.as_tag_tuple();
        let (old_from, new_from) = (old_at[old_done], new_at[new_done]);
        (old_done, new_done) = (old_done + went.len(), new_done + came.len());
        changes.extend(
            (tag != DiffTag::Equal)
                .then(|| Change { old: old_from..old_at[old_done], new: new_from..new_at[new_done] }),
        );
    }
    changes
}

impl Change {
    fn through(&self, last: &Self) -> Self {
        Self { old: self.old.start..last.old.end, new: self.new.start..last.new.end }
    }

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
