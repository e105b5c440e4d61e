//! `full_page` where a pane scrolls in place of the page: the pane is captured part by part, and drawn at full height.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::try_join_all;
use tabrein_protocol::capture::{HoldPane, Pane, Panes, ReleasePane, Sheet, Strip, Viewport};
use tabrein_protocol::script::Rect;
use tabrein_protocol::tools::Screenshot;
use tabrein_protocol::worker::Failure;

use super::area::{MAX_AREA_SIDE, scale_for};
use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::geometry::in_top_frame;
use crate::read::screenshot::shot::{Framing, Reading, Shot, shoot};
use crate::read::snapshot::TabSnapshot;
use crate::state::shown::PicturedPane;

/// A page of more screens than this scrolls itself.
const MAX_SCREENS: f64 = 1.5;
/// A smaller pane is a widget in the page.
const MIN_SHARE_OF_SCREEN: f64 = 0.1;
const MIN_HEIGHT: f64 = 150.0;
/// Parts overlap, so that no edge of the pane is drawn into its middle.
const OVERLAP: f64 = 24.0;

static SHEETS: AtomicU32 = AtomicU32::new(0);

/// Each pane that shows in `area`, with its frame. Its box is from the corner of the top frame's viewport.
pub async fn panes_in(context: &TabContext<'_>, snapshot: &TabSnapshot, area: Rect) -> Outcome<Vec<(usize, Pane)>> {
    let asked = snapshot.page.frames.iter().map(|frame| context.script(&frame.document).send(Panes {}));
    let found = try_join_all(asked).await?.into_iter().enumerate();
    let found: Vec<_> = found.flat_map(|(frame, panes)| panes.into_iter().map(move |pane| (frame, pane))).collect();
    let boxes: Vec<_> = found.iter().map(|&(frame, pane)| (frame, pane.area)).collect();
    let placed = found.into_iter().zip(in_top_frame(context, snapshot, &boxes).await?);
    let shown = placed.filter_map(|((frame, pane), place)| {
        let area = place?.within(area)?;
        Some((frame, Pane { area, is_clear: pane.is_clear && (area.height - pane.area.height).abs() < 1.5, ..pane }))
    });
    Ok(shown.collect())
}

/// A pane that is drawn taller than it is.
pub struct Unrolled {
    frame: usize,
    pane: Pane,
    view: Viewport,
    /// How far the pane is scrolled in the first part.
    start: f64,
    /// The height that it gains.
    extra: f64,
}

impl Unrolled {
    /// The largest of `panes`, if it does the page's scrolling.
    pub fn choose(panes: &[(usize, Pane)], view: Viewport) -> Option<Self> {
        let size = |area: Rect| area.width * area.height;
        let clear = panes.iter().filter(|(_, pane)| pane.is_clear && pane.area.height >= MIN_HEIGHT);
        let &(frame, pane) = clear.max_by(|one, other| size(one.1.area).total_cmp(&size(other.1.area)))?;
        let unseen = pane.content - pane.area.height;
        let extra = unseen.min(MAX_AREA_SIDE - view.page_height).floor();
        let is_main = view.page_height <= view.visible.height * MAX_SCREENS
            && size(pane.area) >= size(view.visible) * MIN_SHARE_OF_SCREEN;
        let start = pane.top.min(unseen - extra).floor().max(0.0);
        (is_main && extra >= 1.0 && view.page_width <= MAX_AREA_SIDE).then_some(Self {
            frame,
            pane,
            view,
            start,
            extra,
        })
    }

    pub fn pictured(&self, snapshot: &TabSnapshot) -> PicturedPane {
        let (Pane { node, area, .. }, visible) = (self.pane, self.view.visible);
        let area = Rect { x: visible.x + area.x, y: visible.y + area.y, ..area };
        PicturedPane {
            document: snapshot.document(self.frame).clone(),
            node,
            area,
            start: self.start,
            extra: self.extra,
        }
    }

    fn is_whole(&self) -> bool {
        self.pane.area.height + self.extra + 1.0 >= self.pane.content
    }

    pub fn describe(&self) -> String {
        let (start, content) = (self.start, self.pane.content);
        let end = start + self.pane.area.height + self.extra;
        match self.is_whole() {
            true => format!("the page, with all {content:.0} px of the pane that scrolls in it"),
            false => format!(
                "the page, with the pane that scrolls in it from {start:.0} to {end:.0} of {content:.0} px down; \
                 scroll and call again for another part"
            ),
        }
    }

    /// Gives nothing if the page does not let its pane be scrolled.
    pub async fn shoot(
        &self,
        context: &TabContext<'_>,
        args: &Screenshot,
        snapshot: &TabSnapshot,
    ) -> Outcome<Option<Shot>> {
        context.check()?;
        let shot = self.shoot_parts(context, args, snapshot).await;
        _ = context.script(snapshot.document(self.frame)).follow_up(ReleasePane {}).await;
        shot
    }

    async fn shoot_parts(
        &self,
        context: &TabContext<'_>,
        args: &Screenshot,
        snapshot: &TabSnapshot,
    ) -> Outcome<Option<Shot>> {
        let (area, id) = (self.view.page(), SHEETS.fetch_add(1, Ordering::Relaxed));
        let height = area.height + self.extra;
        let scale = scale_for(Rect { height, ..area });
        let (mut covered, mut previous, mut shift) = (HashSet::new(), None, 0.0);
        loop {
            let (top, last) = (self.start + shift, shift >= self.extra);
            let hold = HoldPane { node: self.pane.node, top, first: previous.is_none(), last };
            if (context.script(snapshot.document(self.frame)).send(hold).await? - top).abs() > 2.0 {
                return Ok(None);
            }
            // A virtual list has other rows now.
            let mut reading = Reading::new(context, false).await?;
            if reading.snapshot.document(0) != snapshot.document(0) {
                return Err(Failure::Gone.into());
            }
            let sheet = Some(Sheet { id, height, strips: self.strips(previous, shift), is_finished: last });
            let shot =
                shoot(context, args.into(), &mut reading, &Framing { area, view: self.view, scale, sheet }).await?;
            covered.extend(shot.covered);
            if last {
                return Ok(Some(Shot { picture: shot.picture, covered }));
            }
            previous = Some(shift);
            shift = (shift + self.pane.area.height - OVERLAP).floor().min(self.extra);
        }
    }

    /// What the sheet takes from the part that is scrolled `shift` further than the first.
    fn strips(&self, previous: Option<f64>, shift: f64) -> Vec<Strip> {
        let (page, pane) = (self.view.page(), self.pane.area);
        let bottom = pane.y + pane.height;
        let moved = |from: Rect, down: f64| Strip { from, to: Rect { y: from.y + down, ..from } };
        let Some(previous) = previous else {
            // What stands beside the pane goes on in the colour of its edge.
            let filler = |edge: f64, x: f64, end: f64| Strip {
                from: Rect { x: edge, y: bottom - 3.0, width: 1.0, height: 1.0 },
                to: Rect { x, y: bottom, width: end - x, height: self.extra },
            };
            let right = page.x + page.width;
            return vec![
                moved(Rect { height: bottom - page.y, ..page }, 0.0),
                filler(page.x, page.x, pane.x),
                filler(right - 2.0, pane.x + pane.width, right),
            ];
        };
        let skipped = (previous + pane.height - shift) / 2.0;
        let mut strips = vec![moved(Rect { y: pane.y + skipped, height: pane.height - skipped, ..pane }, shift)];
        if shift >= self.extra {
            strips.push(moved(Rect { y: bottom, height: page.y + page.height - bottom, ..page }, shift));
        }
        strips
    }
}
