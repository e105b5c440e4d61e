//! The small picture in a request for approval.

use tabrein_page::Element;
use tabrein_protocol::capture::Measures;
use tabrein_protocol::script::Rect;
use tabrein_protocol::tools::ImageFormat;

use super::shot::{Framing, Marks, Reading, Style, shoot};
use crate::gate::tab::TabContext;
use crate::read::geometry::measure;
use crate::read::snapshot::TabSnapshot;

/// In CSS pixels: a whole row, with some rows around it.
const AREA: (f64, f64) = (1300.0, 500.0);
const MAX_WIDTH: f64 = 800.0;
const MARGIN: f64 = 40.0;

/// A JPEG in base64 of the page around an element of `snapshot`, which is marked. The page is not scrolled. A request
/// does without it if the element is out of sight within a pane, or the tab cannot be captured.
pub async fn thumbnail(context: &TabContext<'_>, snapshot: &TabSnapshot, element: Element) -> Option<String> {
    context.wake().await.ok()?;
    let mut reading = Reading::new(context, true).await.ok()?;
    let frame = reading.snapshot.page.frame_of(snapshot.document(element.frame))?;
    let Measures { view, boxes } =
        measure(context, &reading.snapshot, &[Element { frame, ..element }], true).await.ok()?;
    let control = (*boxes.first()?)?;
    let bounds = if control.within(view.screen()).is_some() { view.screen() } else { view.page() };
    let place = |wanted: f64, size: f64, from: f64, room: f64| wanted.min(from + room - size).max(from);
    let (width, height) = (AREA.0.min(bounds.width), AREA.1.min(bounds.height));
    // What a button is about mostly stands before it.
    let x = place((control.x + control.width + MARGIN - width).min(control.x - MARGIN), width, bounds.x, bounds.width);
    let y = place(control.y + (control.height - height) / 2.0, height, bounds.y, bounds.height);
    let framing =
        Framing { area: Rect { x, y, width, height }, view, scale: (MAX_WIDTH / width).min(1.0), sheet: None };
    let style = Style { format: ImageFormat::Jpeg, marks: Marks::Outline(control) };
    Some(shoot(context, style, &mut reading, &framing).await.ok()?.picture?.base64)
}
