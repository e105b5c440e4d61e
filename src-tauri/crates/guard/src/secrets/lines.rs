//! A text with its lines, and what a page says of each.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Cell {
    /// The same for the cells of one row, and for no others.
    pub row: usize,
    /// The line that heads its column.
    pub header: Option<usize>,
    /// It is in the first row of its table.
    pub is_on_top: bool,
}

#[derive(Clone, Default)]
pub struct Line {
    pub range: Range<usize>,
    pub is_heading: bool,
    /// It links to an address that holds the link's own text, as an id does.
    pub is_own_link: bool,
    pub cell: Option<Cell>,
}

pub struct Lines<'a> {
    pub text: &'a str,
    /// In order. Blank lines are left out.
    pub lines: &'a [Line],
}

impl Line {
    /// The lines of a plain text.
    pub fn all_of(text: &str) -> Vec<Self> {
        let lines = text.split('\n').filter(|line| !line.trim().is_empty());
        lines.map(|line| Self { range: super::place_of(text, line), ..Self::default() }).collect()
    }
}

impl<'a> Lines<'a> {
    /// The line that a character other than white space is in.
    pub(super) fn number_at(&self, at: usize) -> usize {
        self.lines.partition_point(|line| line.range.start <= at).saturating_sub(1)
    }

    pub(super) fn around(&self, at: usize) -> &Line {
        &self.lines[self.number_at(at)]
    }

    pub(super) fn text_of(&self, number: usize) -> &'a str {
        &self.text[self.lines[number].range.clone()]
    }

    pub(super) fn header_of(&self, line: &Line) -> Option<&'a str> {
        line.cell?.header.map(|header| self.text_of(header))
    }
}
