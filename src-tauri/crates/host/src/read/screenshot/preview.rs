//! A picture of a tab for the user. It is masked after the capture, so the tab never changes for it.

use std::time::Duration;

use futures_util::future::try_join_all;
use tabrein_protocol::capture::{Cover, FindMasks, Preview, Viewport};
use tabrein_protocol::script::Rect;
use tabrein_protocol::worker::TabState;
use tokio::time::timeout;

use super::cover::cover_commands;
use super::shot::Reading;
use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::geometry::{in_top_frame, measure};

const LIMIT: Duration = Duration::from_secs(8);
const ATTEMPTS: usize = 3;
const MAX_SIDE: f64 = 900.0;

/// A JPEG of the viewport, in base64. There is none of a tab that is not drawn, or whose private parts keep moving.
pub async fn preview(context: &TabContext<'_>) -> Option<String> {
    timeout(LIMIT, capture(context)).await.ok()?.ok()?
}

async fn capture(context: &TabContext<'_>) -> Outcome<Option<String>> {
    // Reading such a tab would load it again.
    let TabState { info, .. } = context.inspect().await?;
    if info.discarded || info.unloaded {
        return Ok(None);
    }
    let mut reading = Reading::new(context, true).await?;
    for _ in 0..ATTEMPTS {
        let (view, masks) = find_masks(context, &reading).await?;
        let documents = reading.snapshot.page.frames.iter().map(|frame| frame.document.to_string()).collect();
        let scale = (MAX_SIDE / view.visible.width.max(view.visible.height)).min(1.0);
        let command = Preview { tab: context.tab_id(), documents, view, scale, masks: masks.clone() };
        let picture = context.send(command).await?;
        let (view_after, masks_after) = find_masks(context, &reading).await?;
        match reading.overtaken(context).await? {
            Some(now) => reading = now,
            None if masks_after == masks && view_after.visible == view.visible => return Ok(Some(picture.base64)),
            None => {}
        }
    }
    Ok(None)
}

async fn find_masks(context: &TabContext<'_>, reading: &Reading) -> Outcome<(Viewport, Vec<Rect>)> {
    let snapshot = &reading.snapshot;
    let ask = async |(frame, Cover { passages, values, frames })| -> Outcome<Vec<(usize, Rect)>> {
        let masks = context.script(snapshot.document(frame)).send(FindMasks { passages, values, frames }).await?;
        Ok(masks.into_iter().map(|mask| (frame, mask)).collect())
    };
    let masks = try_join_all(cover_commands(context, reading).await?.into_iter().enumerate().map(ask)).await?.concat();
    let masks = in_top_frame(context, snapshot, &masks).await?.into_iter().flatten().collect();
    Ok((measure(context, snapshot, &[], true).await?.view, masks))
}
