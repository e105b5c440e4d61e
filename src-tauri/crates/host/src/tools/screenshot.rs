use std::cell::RefCell;
use std::collections::HashMap;

use futures_util::future::join_all;
use tabrein_page::Element;
use tabrein_protocol::script::{Cover, Measures, Point, Purpose, Rect, Uncover, Viewport};
use tabrein_protocol::tools::{ImageFormat, Screenshot};
use tabrein_protocol::worker::{Caption, Capture, Failure, Picture, Wake};
use tabrein_protocol::{Code, Image, Reply};

use crate::action::Action;
use crate::agents::Shot;
use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::reading::{Seen, Wish};
use crate::resolve::Use;

/// Model APIs refuse a longer side when a conversation holds many pictures.
const MAX_SIDE: f64 = 1980.0;
/// A taller or wider part of a page would shrink until its text cannot be read.
const MAX_AREA_SIDE: f64 = 2600.0;
const MAX_LABELS: usize = 300;

/// Pixels of a picture to each CSS pixel.
pub fn scale_for(area: Rect) -> f64 {
    (MAX_SIDE / area.width.max(area.height)).min(1.0)
}

pub async fn screenshot(job: &Job<'_>, args: Screenshot) -> Outcome<Reply> {
    let areas = [args.target.is_some(), args.region.is_some(), args.full_page].iter().filter(|&&given| given).count();
    if areas > 1 {
        return refuse(Code::BadRequest, "`target`, `region` and `full_page` exclude each other. Pass one at most.");
    }
    let masked = RefCell::default();
    let wish = Wish { masked: Some(&masked), ..Wish::default() };
    // With a target, the first read only has to find it.
    let first = if args.target.is_some() { Wish { incremental: true, ..Wish::default() } } else { wish };
    // A page may show more once it is woken.
    let survey = job.survey(first, Wake::First).await?;
    let woken = !survey.state.info.active && (survey.is_awake || job.wake().await?);
    let seen = job.read_from(survey, first).await?;
    let (seen, target) = match &args.target {
        Some(target) => {
            let mut action = Action::on(job, seen, woken);
            let element = action.approach(target, Use::Look, Purpose::See).await?.0.element;
            (job.read_as(wish).await?, Some((action.seen.document(element.frame).clone(), element.node)))
        }
        None => (seen, None),
    };
    let target = target.map(|(document, node)| {
        seen.page.frame_of(&document).map(|frame| Element { frame, node }).ok_or(Failure::Gone)
    });
    let target = target.transpose()?;
    // A `Cover` that the gate refuses must not be taken back, as that would lift another call's.
    job.check()?;
    let (layout, covers) =
        tokio::join!(job.measure(&seen, target.as_slice(), true), cover(job, &seen, masked.into_inner()));
    let to_uncover = seen.page.frames.iter().zip(&covers).filter(|(_, count)| !matches!(count, Ok(0)));
    let to_uncover: Vec<_> = to_uncover.map(|(frame, _)| &frame.document).collect();
    let pictured = async {
        let Measures { view, boxes } = layout?;
        let (area, what) = area_of(&args, view, boxes.first())?;
        let covered = covers.into_iter().sum::<Outcome<u32>>()?;
        let labels = if args.labels { labels(job, &seen, area).await? } else { Vec::new() };
        // A small part is worth the screen's full resolution.
        let scale = if args.target.is_some() || args.region.is_some() { view.pixel_ratio.max(1.0) } else { 1.0 };
        let scale = scale.min(MAX_SIDE / area.width.max(area.height));
        // What is pictured must be what was judged and covered.
        let documents = seen.page.frames.iter().map(|frame| frame.document.to_string()).collect();
        let command = Capture { tab: job.id(), documents, area, view, scale, format: args.format, labels };
        Ok::<_, Fault>((capture(job, command).await?, view, area, what, covered))
    };
    let pictured = pictured.await;
    join_all(to_uncover.into_iter().map(|document| job.tidy(document, Uncover {}))).await;
    let (Picture { base64, format, width, height }, view, area, what, covered) = pictured?;

    let origin = Point { x: view.visible.x + area.x, y: view.visible.y + area.y };
    let size = Point { x: width.into(), y: height.into() };
    let shot = Shot { document: seen.document(0).clone(), origin, scale: size.x / area.width, size };
    job.caller.agent.note_look(&job.tab.handle, |look| look.shot = Some(shot));
    let mut text = format!("{width}x{height} picture of {what}");
    if covered > 0 {
        text += &format!("\nnote: {covered} private values or unread frames are covered");
    }
    let mime_type = match format {
        ImageFormat::Jpeg => "image/jpeg",
        ImageFormat::Png => "image/png",
    };
    let reply = Reply::text(text).with("tab", job.tab.handle.as_str()).with("width", width).with("height", height);
    Ok(Reply { image: Some(Image { mime_type: mime_type.to_owned(), base64 }), ..reply })
}

/// How many things have been covered in each frame. `masked` has each document's private passages.
async fn cover(job: &Job<'_>, seen: &Seen, mut masked: HashMap<String, Vec<String>>) -> Vec<Outcome<u32>> {
    let redaction = &job.settings().redaction;
    let covers = seen.page.frames.iter().enumerate().map(|(index, frame)| {
        // A frame that was not read may be blocked, or hold anything.
        let held = seen.page.frames.iter().filter_map(|child| child.holder).filter(|holder| holder.frame == index);
        let frames = held.map(|holder| holder.node).collect();
        let texts = masked.remove(&*frame.document).filter(|_| redaction.screenshots).unwrap_or_default();
        job.script(&frame.document, Cover { texts, values: redaction.screenshots && redaction.field_values, frames })
    });
    join_all(covers.collect::<Vec<_>>()).await
}

/// The tab in front is pictured without the debugger where Chrome allows it.
async fn capture(job: &Job<'_>, command: Capture) -> Outcome<Picture> {
    match job.send(command.clone()).await {
        Err(Fault::Browser(Failure::Detached)) if job.wake().await? => job.send(command).await,
        outcome => outcome,
    }
}

/// What to picture, from the viewport's corner, and the words for it.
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

async fn labels(job: &Job<'_>, seen: &Seen, area: Rect) -> Outcome<Vec<Caption>> {
    let subjects: Vec<_> = seen.page.reachable_controls().collect();
    let elements: Vec<_> = subjects.iter().map(|&subject| seen.page.element(subject)).collect();
    let boxes = job.measure(seen, &elements, true).await?.boxes;
    let shown = subjects.into_iter().zip(boxes).filter_map(|(subject, found)| Some((subject, found?.within(area)?)));
    let caption = |(subject, area)| Caption { text: job.name(&seen.page.mention(subject)).to_string(), area };
    Ok(shown.take(MAX_LABELS).map(caption).collect())
}
