//! The parts of a page that a reading did not reach. Nothing in them may be reported as absent or removed.

use std::ops::Range;

use crate::{Element, Output, Page, normalise};

pub(crate) struct Unread {
    /// Of a frame that was left out whole.
    pub holder: Option<Element>,
    pub note: String,
}

const MAX_NOTES: usize = 3;

impl Page {
    pub fn is_read_whole(&self) -> bool {
        self.unread.is_empty()
    }

    /// Why text may be in the page and not in this reading of it.
    pub fn unread_notes(&self) -> Vec<Output> {
        let partial = self.notes.iter().filter(|note| note.starts_with("partial"));
        let mut notes: Vec<_> = partial.chain(self.unread.iter().map(|unread| &unread.note)).collect();
        let mut seen = std::collections::HashSet::new();
        notes.retain(|note| seen.insert(*note));
        notes.into_iter().take(MAX_NOTES).map(|note| format!("note: {note}").into()).collect()
    }

    /// What to say where a comparison found nothing.
    pub fn no_change(&self) -> &'static str {
        if self.is_read_whole() { "no change" } else { "no change in the part of the page that could be read" }
    }

    /// The lines of an earlier reading that lie in frames which this one left out.
    pub(crate) fn lines_left_out(&self, earlier: &Self) -> Vec<Range<usize>> {
        let is_left_out = |holder: Element| {
            let now = self.frame_of(&earlier.frames[holder.frame].document).map(|frame| Element { frame, ..holder });
            now.is_some() && self.unread.iter().any(|unread| unread.holder == now)
        };
        let frames = earlier.frames.iter().filter(|frame| frame.holder.is_some_and(is_left_out));
        frames.map(|frame| frame.lines.clone()).collect()
    }

    /// The lines, in `other`, of the frames whose end this reading did not reach.
    pub(crate) fn cut_frames_in(&self, other: &Self) -> Vec<Range<usize>> {
        let cut = self.frames.iter().filter(|frame| frame.is_cut);
        cut.filter_map(|frame| Some(other.frames[other.frame_of(&frame.document)?].lines.clone())).collect()
    }

    /// Whether a text that this reading does not show is surely not in the page. It is, too, if an `earlier` one
    /// showed it only where this one has looked.
    pub fn surely_lacks(&self, text: &str, earlier: Option<&Self>) -> bool {
        let has_looked = |earlier: &Self| {
            let (wanted, unread) =
                (normalise(text), [self.lines_left_out(earlier), self.cut_frames_in(earlier)].concat());
            let lines: Vec<_> =
                (0..earlier.lines.len()).filter(|&line| normalise(&earlier.plain(line)).contains(&wanted)).collect();
            !lines.is_empty() && !lines.iter().any(|line| unread.iter().any(|range| range.contains(line)))
        };
        self.is_read_whole()
            || earlier.filter(|earlier| earlier.frames[0].document == self.frames[0].document).is_some_and(has_looked)
    }
}
