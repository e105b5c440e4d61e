//! `screenshot`, with private values covered.

use std::cell::RefCell;
use std::collections::HashMap;

use async_trait::async_trait;
use futures_util::future::join_all;
use tabrein_page::Element;
use tabrein_protocol::capture::{Caption, Capture, Picture};
use tabrein_protocol::capture::{Cover, Measures, Uncover, Viewport};
use tabrein_protocol::script::{Point, Purpose, Rect};
use tabrein_protocol::tools::{ImageFormat, Screenshot};
use tabrein_protocol::worker::{Failure, Wake};
use tabrein_protocol::{Code, Image, Reply};

use crate::act::action::Action;
use crate::act::pointer::approach;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::geometry::measure;
use crate::read::preflight::preflight;
use crate::read::snapshot::{ReadOptions, TabSnapshot};
use crate::read::tab::{read_after_preflight, read_tab_with};
use crate::read::target::Use;
use crate::state::shown::LastScreenshot;
use crate::tools::handler::{Handler, Scope, Targets};
use crate::tools::words::Words;

/// Model APIs refuse a longer side when a conversation holds many images.
const MAX_SIDE: f64 = 1980.0;
/// A taller or wider part of a page would shrink until its text cannot be read.
const MAX_AREA_SIDE: f64 = 2600.0;
const MAX_LABELS: usize = 300;

/// Pixels of a screenshot to each CSS pixel.
pub fn scale_for(area: Rect) -> f64 {
    (MAX_SIDE / area.width.max(area.height)).min(1.0)
}

#[async_trait(?Send)]
impl Handler for Screenshot {
    fn targets(&self) -> Targets<'_> {
        Targets::elements(&self.target, Use::Read)
    }

    fn describe(&self, _: &Words<'_>) -> String {
        "take a screenshot of a page".to_owned()
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let areas =
            [self.target.is_some(), self.region.is_some(), self.full_page].iter().filter(|&&given| given).count();
        if areas > 1 {
            return refuse(
                Code::BadRequest,
                "`target`, `region` and `full_page` exclude each other. Pass one at most.",
            );
        }
        let masked = RefCell::default();
        let options = ReadOptions { masked: Some(&masked), ..ReadOptions::default() };
        // With a target, the first read only has to find it.
        let first =
            if self.target.is_some() { ReadOptions { incremental: true, ..ReadOptions::default() } } else { options };
        // A page may show more once it is woken.
        let checked = preflight(context, first, Wake::First).await?;
        let woken = !checked.state.info.active && (checked.is_awake || context.wake().await?);
        let snapshot = read_after_preflight(context, checked, first).await?;
        let (snapshot, target) = match &self.target {
            Some(target) => {
                let mut action = Action::start_from(context, snapshot, woken);
                let element = approach(&mut action, target, Use::Read, Purpose::See).await?.0.element;
                (
                    read_tab_with(context, options).await?,
                    Some((action.snapshot().document(element.frame).clone(), element.node)),
                )
            }
            None => (snapshot, None),
        };
        let target = target.map(|(document, node)| {
            snapshot.page.frame_of(&document).map(|frame| Element { frame, node }).ok_or(Failure::Gone)
        });
        let target = target.transpose()?;
        // A `Cover` that the gate refuses must not be taken back, as that would lift another call's.
        context.check()?;
        let (layout, covers) = tokio::join!(
            measure(context, &snapshot, target.as_slice(), true),
            cover(context, &snapshot, masked.into_inner())
        );
        let to_uncover = snapshot.page.frames.iter().zip(&covers).filter(|(_, count)| !matches!(count, Ok(0)));
        let to_uncover: Vec<_> = to_uncover.map(|(frame, _)| &frame.document).collect();
        let captured = async {
            let Measures { view, boxes } = layout?;
            let (area, what) = area_of(self, view, boxes.first())?;
            let covered = covers.into_iter().sum::<Outcome<u32>>()?;
            let labels = if self.labels { labels(context, &snapshot, area).await? } else { Vec::new() };
            // A small part is worth the screen's full resolution.
            let scale = if self.target.is_some() || self.region.is_some() { view.pixel_ratio.max(1.0) } else { 1.0 };
            let scale = scale.min(MAX_SIDE / area.width.max(area.height));
            // What is captured must be what was judged and covered.
            let documents = snapshot.page.frames.iter().map(|frame| frame.document.to_string()).collect();
            let command = Capture { tab: context.tab_id(), documents, area, view, scale, format: self.format, labels };
            Ok::<_, Fault>((capture(context, command).await?, view, area, what, covered))
        };
        let captured = captured.await;
        join_all(to_uncover.into_iter().map(|document| context.script(document).follow_up(Uncover {}))).await;
        let (Picture { base64, format, width, height }, view, area, what, covered) = captured?;

        let origin = Point { x: view.visible.x + area.x, y: view.visible.y + area.y };
        let size = Point { x: width.into(), y: height.into() };
        let screenshot =
            LastScreenshot { document: snapshot.document(0).clone(), origin, scale: size.x / area.width, size };
        context.call.agent.shown.update_view(&context.tab.handle, |view| view.screenshot = Some(screenshot));
        let mut text = format!("{width}x{height} picture of {what}");
        if covered > 0 {
            text += &format!("\nnote: {covered} private values or unread frames are covered");
        }
        let mime_type = match format {
            ImageFormat::Jpeg => "image/jpeg",
            ImageFormat::Png => "image/png",
        };
        let reply =
            Reply::text(text).with("tab", context.tab.handle.as_str()).with("width", width).with("height", height);
        Ok(Reply { image: Some(Image { mime_type: mime_type.to_owned(), base64 }), ..reply })
    }
}

/// How many things have been covered in each frame. `masked` has each document's private passages.
async fn cover(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    mut masked: HashMap<String, Vec<String>>,
) -> Vec<Outcome<u32>> {
    let redaction = &context.settings().redaction;
    let covers = snapshot.page.frames.iter().enumerate().map(|(index, frame)| {
        // A frame that was not read may be blocked, or hold anything.
        let held = snapshot.page.frames.iter().filter_map(|child| child.holder).filter(|holder| holder.frame == index);
        let frames = held.map(|holder| holder.node).collect();
        let texts = masked.remove(&*frame.document).filter(|_| redaction.screenshots).unwrap_or_default();
        context.script(&frame.document).send(Cover {
            texts,
            values: redaction.screenshots && redaction.field_values,
            frames,
        })
    });
    join_all(covers.collect::<Vec<_>>()).await
}

/// The tab in front is captured without the debugger where Chrome allows it.
async fn capture(context: &TabContext<'_>, command: Capture) -> Outcome<Picture> {
    match context.send(command.clone()).await {
        Err(Fault::Browser(Failure::Detached)) if context.wake().await? => context.send(command).await,
        outcome => outcome,
    }
}

/// What to capture, from the viewport's corner, and the words for it.
fn area_of(args: &Screenshot, view: Viewport, target: Option<&Option<Rect>>) -> Outcome<(Rect, String)> {
    let Viewport { visible, page_width, page_height, .. } = view;
    let screen = Rect { x: 0.0, y: 0.0, ..visible };
    let page = Rect { x: -visible.x.max(0.0), y: -visible.y, width: page_width, height: page_height };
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
        (None, None) if args.full_page => (Some(page), "the whole page"),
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

async fn labels(context: &TabContext<'_>, snapshot: &TabSnapshot, area: Rect) -> Outcome<Vec<Caption>> {
    let subjects: Vec<_> = snapshot.page.reachable_controls().collect();
    let elements: Vec<_> = subjects.iter().map(|&subject| snapshot.page.element(subject)).collect();
    let boxes = measure(context, snapshot, &elements, true).await?.boxes;
    let shown = subjects.into_iter().zip(boxes).filter_map(|(subject, found)| Some((subject, found?.within(area)?)));
    let caption =
        |(subject, area)| Caption { text: context.ref_for(&snapshot.page.mention(subject)).to_string(), area };
    Ok(shown.take(MAX_LABELS).map(caption).collect())
}
