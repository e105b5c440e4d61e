//! Where elements are, in the top frame's viewport.

use tabrein_page::Element;
use tabrein_protocol::Code;
use tabrein_protocol::capture::{Measure, Measures, ScrollPane};
use tabrein_protocol::script::{Point, Rect};
use tabrein_protocol::worker::Failure;

use crate::browser::error::{Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::snapshot::TabSnapshot;
use crate::state::shown::PicturedPane;

/// A box for each element. With `clipped`, only the part that its frames and scrollers let show.
pub async fn measure(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    elements: &[Element],
    clipped: bool,
) -> Outcome<Measures> {
    measure_with(context, snapshot, elements, &[], clipped).await
}

/// Moves boxes from their frames' viewports to the top one's, as far as those frames let them show.
pub async fn in_top_frame(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    boxes: &[(usize, Rect)],
) -> Outcome<Vec<Option<Rect>>> {
    if boxes.iter().all(|&(frame, _)| frame == 0) {
        return Ok(boxes.iter().map(|&(_, area)| Some(area)).collect());
    }
    Ok(measure_with(context, snapshot, &[], boxes, true).await?.boxes)
}

/// The boxes of `elements`, then the `known` ones.
async fn measure_with(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    elements: &[Element],
    known: &[(usize, Rect)],
    clipped: bool,
) -> Outcome<Measures> {
    let frames = &snapshot.page.frames;
    let mut boxes = vec![None; elements.len() + known.len()];
    // Where each frame's viewport lies. A frame comes after the one that holds it.
    let mut places: Vec<Option<Rect>> = vec![None; frames.len()];
    let mut top = None;
    for frame in 0..frames.len() {
        let own: Vec<_> = (0..elements.len()).filter(|&index| elements[index].frame == frame).collect();
        let held = frames.iter().enumerate().filter_map(|(child, entry)| Some((child, entry.holder?)));
        let held: Vec<_> = held.filter(|(_, holder)| holder.frame == frame).collect();
        let given: Vec<_> = (0..known.len()).filter(|&index| known[index].0 == frame).collect();
        if frame > 0 && (places[frame].is_none() || own.is_empty() && held.is_empty() && given.is_empty()) {
            continue;
        }
        let nodes = own.iter().map(|&index| elements[index].node).collect();
        let command = Measure { nodes, frames: held.iter().map(|(_, holder)| holder.node).collect(), clipped };
        let Measures { view, boxes: measured } = context.script(snapshot.document(frame)).send(command).await?;
        top.get_or_insert(view);
        let place = places[frame];
        let mut measured = given.iter().map(|&index| Some(known[index].1)).chain(measured).map(|area| {
            let (area, Some(place)) = (area?, place) else { return area };
            let scale = place.width / view.visible.width;
            let (x, y) = (place.x + area.x * scale, place.y + area.y * scale);
            Some(Rect { x, y, width: area.width * scale, height: area.height * scale })
        });
        for index in given.iter().map(|index| elements.len() + index).chain(own) {
            let area = measured.next().flatten();
            boxes[index] = place.filter(|_| clipped).map_or(area, |place| area?.within(place));
        }
        for (child, _) in held {
            places[child] = measured.next().flatten();
        }
    }
    Ok(Measures { view: top.ok_or(Failure::Gone)?, boxes })
}

/// From a point of a picture with an unrolled pane to one of the document. The pane is scrolled to show it.
pub async fn scroll_to_pictured(context: &TabContext<'_>, pane: &PicturedPane, point: Point) -> Outcome<Point> {
    let PicturedPane { node, area, start, extra, .. } = *pane;
    let (down, is_beside) = (point.y - area.y, !(area.x..area.x + area.width).contains(&point.x));
    if down >= area.height + extra {
        return Ok(Point { y: point.y - extra, ..point });
    }
    if down < 0.0 || is_beside && down < area.height {
        return Ok(point);
    }
    if is_beside {
        return refuse(Code::NoSuchTarget, "that point is in the blank beside the pane. Give one on the page.");
    }
    let top = start + (down - area.height / 2.0).clamp(0.0, extra);
    let top = context.script(&pane.document).send(ScrollPane { node, top }).await?;
    Ok(Point { y: point.y + start - top, ..point })
}
