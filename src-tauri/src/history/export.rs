//! The history as a file for a spreadsheet.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tabrein_messages::t;

use super::Run;
use crate::common::Result;

const COLUMNS: [&str; 8] = ["time", "agent", "site", "page", "sentence", "notes", "outcome", "picture"];
/// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// CSV, the oldest call first.
pub fn csv(runs: &[Run]) -> Result<Vec<u8>> {
    // Where the list separator is a semicolon, one in a bare cell would begin another cell.
    let mut file =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record(COLUMNS.map(|column| t!(format!("export-{column}"))))?;
    let mut steps: Vec<_> = runs.iter().flat_map(|run| run.steps.iter().map(move |step| (&run.agent, step))).collect();
    steps.sort_by_key(|(_, step)| step.micros);
    for (agent, step) in steps {
        let time = Timestamp::from_microsecond(step.micros as i64)?.to_zoned_datetime(TimeZone::system());
        let (time, notes) = (time.strftime("%FT%T%:z").to_string(), step.notes.join(". "));
        let picture = step.picture.clone().unwrap_or_default();
        let cells = [&time, agent, &step.site, &step.page, &step.sentence, &notes, &step.outcome, &picture];
        file.write_record(cells.map(|cell| as_text(cell)))?;
    }
    Ok(file.into_inner()?)
}

/// Puts an apostrophe before each place where a spreadsheet might begin a cell and take it for a formula.
fn as_text(cell: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
    let parts = cell.split_inclusive([';', '\t', '\r', '\n']);
    parts.flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn no_cell_is_a_formula_whatever_the_list_separator() {
        for (cell, saved) in [
            ("=1+1", "'=1+1"),
            (" \u{a0}@SUM(A1)", "' \u{a0}@SUM(A1)"),
            ("＝1", "'＝1"),
            ("a;=1\t-2", "a;'=1\t'-2"),
            ("Clicked \"Pay\" - 1+1=2", "Clicked \"Pay\" - 1+1=2"),
        ] {
            assert_eq!(as_text(cell), saved);
        }
    }
}
