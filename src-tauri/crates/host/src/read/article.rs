//! Finds the article of a page that has been read.

use tabrein_page::Output;

use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::snapshot::TabSnapshot;

pub async fn read_article(_context: &TabContext<'_>, snapshot: &TabSnapshot) -> Outcome<Vec<Output>> {
    Ok(snapshot.page.article())
}
