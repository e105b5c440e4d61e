//! A range of a sheet, as the tab-separated rows that sheets copy and paste.

use tabrein_protocol::editing::Copied;

use crate::Redactor;
use crate::clipboard::plain_text;
use crate::field::{amount, letters};

#[derive(PartialEq)]
pub struct Cells(Vec<Vec<String>>);

impl Cells {
    pub fn new(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let rows = text.strip_suffix('\n').unwrap_or(&text).split('\n');
        Self(rows.map(|row| row.split('\t').map(str::to_owned).collect()).collect())
    }

    pub fn from_copy(copied: &Copied) -> Self {
        Self::new(plain_text(&copied.formats))
    }

    /// Its rows and its columns.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0.iter().map(Vec::len).max().unwrap_or_default())
    }

    /// The cells that hold something, as a reply shows them.
    pub fn shown(&self, redactor: &Redactor) -> Vec<String> {
        let filled = self.0.iter().flatten().filter(|cell| !cell.trim().is_empty());
        filled.map(|cell| redactor.field_value(&cell.as_str().into())).collect()
    }

    /// Whether these hold what was put in. A formula shows its result, and a number or a date takes the cell's format.
    pub fn hold(&self, wanted: &Self) -> bool {
        let is_numeric =
            |text: &str| text.contains(|digit: char| digit.is_ascii_digit()) && !text.contains(char::is_alphabetic);
        let cell_holds = |now: &str, wanted: &str| match (amount(now), amount(wanted)) {
            _ if wanted.starts_with('=') => true,
            (Some(now), Some(wanted)) => now == wanted,
            _ => {
                letters(now) == letters(wanted)
                    || is_numeric(wanted) && now.contains(|digit: char| digit.is_ascii_digit())
            }
        };
        let now =
            |row: usize, column: usize| self.0.get(row).and_then(|row| row.get(column)).map_or("", String::as_str);
        let mut rows = wanted.0.iter().enumerate();
        rows.all(|(row, cells)| cells.iter().enumerate().all(|(column, cell)| cell_holds(now(row, column), cell)))
    }
}
