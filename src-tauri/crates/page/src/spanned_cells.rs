//! Keeps each value of a table under its own heading where cells span columns or rows.

use std::collections::HashMap;

use crate::output::clip;
use crate::page::{Page, Span};
use crate::render::{one_line, spoken};

const MAX_REPEATED_CHARS: usize = 80;

/// A cell that spans rows is repeated in each. One that spans columns is followed by empty cells.
#[derive(Default)]
pub(crate) struct SpannedCells {
    /// By the block that holds the rows, and then by column.
    above: HashMap<usize, HashMap<usize, Above>>,
    /// The next column of the open row.
    column: usize,
    /// The open row's last cell, if it spans any.
    last: Option<Spanning>,
}

struct Spanning {
    block: usize,
    columns: usize,
    rows: u16,
    /// Where its content starts among the line's spans.
    start: usize,
}

struct Above {
    block: usize,
    text: String,
    /// With the open one.
    rows_left: u16,
}

impl SpannedCells {
    /// Comes before the cell's block is added to the page.
    pub fn start_cell(&mut self, page: &Page, row: usize, span: Option<(u16, u16)>, line: &mut Vec<Span>) {
        self.fill(page, row, line, true);
        self.column += 1;
        let (block, start) = (page.blocks.len(), line.len() + 1);
        self.last = span.map(|(columns, rows)| Spanning { block, columns: columns.max(1).into(), rows, start });
    }

    /// Adds what reaches into the row after its last cell.
    pub fn fill_end(&mut self, page: &Page, row: usize, line: &mut Vec<Span>) {
        // A row with no cells of its own has nothing to say.
        if self.column > 0 {
            self.fill(page, row, line, false);
        }
        self.column = 0;
    }

    /// Any block among the rows is one, though it may not be written as a line.
    pub fn end_row(&mut self, page: &Page, block: usize) {
        let Some(parent) = page.blocks[block].parent.filter(|_| !self.above.is_empty()) else { return };
        self.above.remove(&block);
        if let Some(above) = self.above.get_mut(&parent) {
            above.retain(|_, cell| {
                cell.rows_left -= 1;
                cell.rows_left > 0
            });
        }
    }

    fn fill(&mut self, page: &Page, row: usize, line: &mut Vec<Span>, has_next: bool) {
        let rows = page.blocks[row].parent.unwrap_or_default();
        let mut padding = Vec::new();
        if let Some(Spanning { block, columns, rows: rows_left, start }) = self.last.take() {
            let mut text = text_of(page, &line[start.min(line.len())..]);
            for column in (self.column - 1..self.column - 1 + columns).filter(|_| rows_left > 1) {
                let above = Above { block, text: std::mem::take(&mut text), rows_left };
                self.above.entry(rows).or_default().insert(column, above);
            }
            padding.extend((1..columns).map(|_| Span::Cell(block)));
            self.column += columns - 1;
        }
        while let Some(above) = self.above.get(&rows).and_then(|above| above.get(&self.column)) {
            line.append(&mut padding);
            line.extend([Span::Cell(above.block), Span::Text(above.text.clone())]);
            self.column += 1;
        }
        // A heading across the whole table needs no trail of empty cells.
        if has_next {
            line.append(&mut padding);
        }
    }
}

fn text_of(page: &Page, spans: &[Span]) -> String {
    let texts = spans.iter().map(|span| match span {
        Span::Text(text) | Span::Label(text) | Span::Image(text) => text.clone(),
        Span::Control(index) => spoken(&page.controls[*index].control),
        Span::Cell(_) => String::new(),
    });
    clip(one_line(&texts.collect::<String>()).trim(), MAX_REPEATED_CHARS)
}
