//! Tells each frame what to cover.

use std::cell::LazyCell;

use futures_util::future::{join_all, try_join_all};
use tabrein_guard::Redactor;
use tabrein_page::{Output, View};
use tabrein_protocol::Raw;
use tabrein_protocol::capture::{Captions, Cover, Covered, Passage};
use tabrein_protocol::model::{Content, Item, Snapshot};

use super::shot::Reading;
use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;

/// A longer passage does not turn up as ordinary text by chance.
const MAX_ORDINARY_BYTES: usize = 24;
const CONTEXT_CHARS: usize = 8;
const MAX_ORDINARY_PLACES: usize = 200;

/// What each frame has covered. If this fails as a whole, none has been asked to.
pub async fn cover(context: &TabContext<'_>, reading: &Reading) -> Outcome<Vec<Outcome<Vec<Covered>>>> {
    let commands = reading.snapshot.page.frames.iter().zip(cover_commands(context, reading).await?);
    // A `Cover` that the gate refuses must not be taken back, as that would lift another call's.
    context.check()?;
    Ok(join_all(commands.map(|(frame, command)| context.script(&frame.document).send(command))).await)
}

/// One for each frame.
pub async fn cover_commands(context: &TabContext<'_>, reading: &Reading) -> Outcome<Vec<Cover>> {
    let (page, redaction) = (&reading.snapshot.page, &context.settings().redaction);
    let masked = page.frames.iter().map(async |frame| -> Outcome<_> {
        if !redaction.screenshots {
            return Ok(Vec::new());
        }
        let captions = context.script(&frame.document).send(Captions {}).await?;
        let mut masked = masked_in(context.redactor(), captions);
        masked.extend(reading.masked.get(&*frame.document).into_iter().flatten().cloned());
        masked.sort();
        masked.dedup();
        Ok(masked)
    });
    let masked = try_join_all(masked).await?;
    let shown = LazyCell::new(|| bare(&page.read(View::Text).iter().map(Output::bare).collect::<String>()));
    let passage = |text: String| Passage {
        shown_in: if text.len() <= MAX_ORDINARY_BYTES { surroundings(&shown, &bare(&text)) } else { Vec::new() },
        text,
    };
    let commands = masked.into_iter().enumerate().map(|(index, masked)| {
        // A frame that was not read may be blocked, or hold anything.
        let held = page.frames.iter().filter_map(|child| child.holder).filter(|holder| holder.frame == index);
        Cover {
            passages: masked.into_iter().map(passage).collect(),
            values: redaction.screenshots && redaction.field_values,
            frames: held.map(|holder| holder.node).collect(),
        }
    });
    Ok(commands.collect())
}

fn masked_in(redactor: &Redactor, captions: Vec<Raw>) -> Vec<String> {
    // With a line between them, none is taken for the label of the next.
    let lines =
        captions.into_iter().flat_map(|text| [Item::Text(text), Item::Break, Item::Text(".".into()), Item::Break]);
    let items = lines.collect();
    redactor.masked_passages(&Snapshot { items, hidden: 0, faded: 0, cut: None, index: None, content: Content::Page })
}

fn bare(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_ascii_lowercase()
}

/// A password may be a common word. Covering that word everywhere would give it away.
fn surroundings(text: &str, passage: &str) -> Vec<(String, String)> {
    let around = |(at, _): (usize, &str)| {
        let start = text[..at].char_indices().rev().take(CONTEXT_CHARS).last().map_or(at, |(start, _)| start);
        (text[start..at].to_owned(), text[at + passage.len()..].chars().take(CONTEXT_CHARS).collect())
    };
    text.match_indices(passage).take(MAX_ORDINARY_PLACES).map(around).collect()
}
