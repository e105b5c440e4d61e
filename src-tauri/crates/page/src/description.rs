//! An element as a person would tell it from the others.

use crate::output::clip;
use crate::page::{Element, Page, Subject};

const MAX_NAME_CHARS: usize = 80;
const MAX_ROW_LINES: usize = 4;
const MAX_ROW_CHARS: usize = 120;

#[derive(Default)]
pub struct Description {
    pub role: String,
    pub name: String,
    /// The text and the links of its row, or nothing.
    pub row: String,
}

impl Page {
    pub fn describe(&self, element: Element) -> Description {
        let Some(subject) = self.subject(element) else { return Description::default() };
        let (role, name) = self.role_and_name(subject);
        let row = match subject {
            Subject::Control(index) => self.row_of(index),
            Subject::Block(_) => None,
        };
        let lines = row.into_iter().flat_map(|row| self.blocks[row].lines.clone()).take(MAX_ROW_LINES);
        // The row's other buttons would read as what was done.
        let cells = lines.flat_map(|line| {
            self.segments_with(line, |index, control| match control.role.as_str() {
                "link" if Subject::Control(index) != subject => format!(" {} ", control.name),
                _ => " ".to_owned(),
            })
        });
        let cells: Vec<_> = cells.map(|cell| cell.1).filter(|text| text.contains(char::is_alphanumeric)).collect();
        let row = clip(&cells.join(" · "), MAX_ROW_CHARS);
        Description { role: role.to_owned(), name: clip(&name, MAX_NAME_CHARS), row }
    }
}
