//! Which part of a page a screenshot shows, and at what size.

use tabrein_protocol::Code;
use tabrein_protocol::capture::Viewport;
use tabrein_protocol::script::Rect;
use tabrein_protocol::tools::Screenshot;

use crate::browser::error::{Outcome, refuse};

/// Model APIs refuse a longer side when a conversation holds many images.
pub const MAX_SIDE: f64 = 1980.0;
/// A taller or wider part of a page would shrink until its text cannot be read.
pub const MAX_AREA_SIDE: f64 = 2600.0;
pub const WHOLE_PAGE: &str = "the whole page";

/// Pixels of a screenshot to each CSS pixel.
pub fn scale_for(area: Rect) -> f64 {
    (MAX_SIDE / area.width.max(area.height)).min(1.0)
}

/// What to capture, from the viewport's corner, and the words for it.
pub fn area_of(args: &Screenshot, view: Viewport, target: Option<&Option<Rect>>) -> Outcome<(Rect, String)> {
    let Viewport { visible, page_height, .. } = view;
    let (screen, page) = (view.screen(), view.page());
    let (wanted, what) = match (target, args.region) {
        (Some(area), _) => (area.and_then(|area| area.within(page)), "the element"),
        (None, Some(region)) => {
            let [x, y, width, height] =
                [region.0.x, region.0.y, region.0.width, region.0.height].map(|side| side / scale_for(screen));
            (Rect { x, y, width, height }.within(page), "the region")
        }
        (None, None) if args.full_page && page_height > MAX_AREA_SIDE => {
            (Some(Rect { y: (page_height - MAX_AREA_SIDE - visible.y).min(0.0), ..page }), "the page")
        }
        (None, None) if args.full_page => (Some(page), WHOLE_PAGE),
        (None, None) => return Ok((screen, with_place("the viewport", screen, view))),
    };
    let Some(wanted) = wanted else {
        return refuse(Code::BadRequest, "that lies outside the page. Take a plain screenshot to see its size.");
    };
    let area = Rect { width: wanted.width.min(MAX_AREA_SIDE), height: wanted.height.min(MAX_AREA_SIDE), ..wanted };
    let what = match (area == wanted, args.full_page) {
        (true, _) => what.to_owned(),
        (false, true) => with_place("a part of the page", area, view) + "; scroll and call again for another part",
        (false, false) => format!("the first {:.0}x{:.0} px of {what}", area.width, area.height),
    };
    Ok((area, what))
}

fn with_place(what: &str, area: Rect, view: Viewport) -> String {
    let top = view.visible.y + area.y;
    match view.page_height > area.height + 1.0 {
        true => format!("{what}, from {top:.0} to {:.0} of {:.0} px down", top + area.height, view.page_height),
        false => what.to_owned(),
    }
}
