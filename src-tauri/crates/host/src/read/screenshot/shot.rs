//! One capture of a page, with what is private in it covered.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use futures_util::future::join_all;
use tabrein_protocol::Code;
use tabrein_protocol::capture::{Caption, Capture, Covered, Picture, Sheet, Uncover, Viewport};
use tabrein_protocol::script::Rect;
use tabrein_protocol::tools::{ImageFormat, Screenshot};
use tabrein_protocol::worker::Failure;

use super::cover::cover;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::geometry::{in_top_frame, measure};
use crate::read::snapshot::{ReadOptions, TabSnapshot};
use crate::read::tab::{read_tab, read_tab_with};

const MAX_LABELS: usize = 300;
const ATTEMPTS: usize = 5;

/// A page as it was read, and the passages that replies mask in each of its documents.
pub struct Reading {
    pub snapshot: TabSnapshot,
    pub masked: HashMap<String, Vec<String>>,
}

impl Reading {
    pub async fn new(context: &TabContext<'_>, incremental: bool) -> Outcome<Self> {
        let masked = RefCell::default();
        let options = ReadOptions { masked: Some(&masked), incremental, ..ReadOptions::default() };
        Ok(Self { snapshot: read_tab_with(context, options).await?, masked: masked.take() })
    }

    /// The page as it is now, if it has gained a masked passage.
    pub(super) async fn overtaken(&self, context: &TabContext<'_>) -> Outcome<Option<Self>> {
        if !context.settings().redaction.screenshots || Rc::ptr_eq(&read_tab(context).await?.page, &self.snapshot.page)
        {
            return Ok(None);
        }
        let now = Self::new(context, true).await?;
        let known: HashSet<_> = self.passages().collect();
        let has_more = now.passages().any(|passage| !known.contains(&passage));
        Ok(has_more.then_some(now))
    }

    fn passages(&self) -> impl Iterator<Item = (&String, &String)> {
        self.masked.iter().flat_map(|(document, passages)| passages.iter().map(move |passage| (document, passage)))
    }
}

/// What to capture, from the viewport's corner.
pub struct Framing {
    pub area: Rect,
    pub view: Viewport,
    pub scale: f64,
    pub sheet: Option<Sheet>,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: ImageFormat,
    pub marks: Marks,
}

#[derive(Clone, Copy)]
pub enum Marks {
    None,
    /// Each control has its ref.
    Refs,
    Outline(Rect),
}

impl From<&Screenshot> for Style {
    fn from(args: &Screenshot) -> Self {
        Self { format: args.format, marks: if args.labels { Marks::Refs } else { Marks::None } }
    }
}

pub struct Shot {
    /// A sheet has none until it is finished.
    pub picture: Option<Picture>,
    /// The covered things that show in it.
    pub covered: HashSet<(Arc<str>, (u32, u32))>,
}

/// Captures again if a private passage came between the read and the capture, as nothing covered that one.
pub async fn shoot(context: &TabContext<'_>, style: Style, reading: &mut Reading, framing: &Framing) -> Outcome<Shot> {
    for _ in 0..ATTEMPTS {
        let shot = shoot_once(context, style, reading, framing).await?;
        match reading.overtaken(context).await? {
            Some(now) if now.snapshot.document(0) != reading.snapshot.document(0) => return Err(Failure::Gone.into()),
            Some(now) => *reading = now,
            None => return Ok(shot),
        }
    }
    refuse(
        Code::PageChanged,
        "new private text keeps appearing faster than it can be covered. Wait until the page rests, or use read_page.",
    )
}

async fn shoot_once(
    context: &TabContext<'_>,
    style: Style,
    reading: &Reading,
    Framing { area, view, scale, sheet }: &Framing,
) -> Outcome<Shot> {
    let snapshot = &reading.snapshot;
    let covers = cover(context, reading).await?;
    let to_uncover = snapshot.page.frames.iter().zip(&covers);
    let to_uncover = to_uncover.filter(|(_, covered)| !covered.as_ref().is_ok_and(Vec::is_empty));
    let to_uncover: Vec<_> = to_uncover.map(|(frame, _)| &frame.document).collect();
    let shot = async {
        let covers = covers.into_iter().collect::<Outcome<Vec<_>>>()?;
        let shown = sheet.as_ref().map_or(vec![*area], |sheet| sheet.strips.iter().map(|strip| strip.from).collect());
        let covered = covered_in(context, snapshot, &covers, &shown).await?;
        let labels = match style.marks {
            Marks::None => Vec::new(),
            Marks::Refs => labels(context, snapshot, *area).await?,
            Marks::Outline(area) => vec![Caption { text: String::new(), area }],
        };
        // What is captured must be what was judged and covered.
        let documents = snapshot.page.frames.iter().map(|frame| frame.document.to_string()).collect();
        let (tab, format, sheet) = (context.tab_id(), style.format, sheet.clone());
        let command = Capture { tab, documents, area: *area, view: *view, scale: *scale, format, labels, sheet };
        Ok(Shot { picture: capture(context, command).await?, covered })
    };
    let shot = shot.await;
    join_all(to_uncover.into_iter().map(|document| context.script(document).follow_up(Uncover {}))).await;
    shot
}

/// Those of each frame's covered things that lie in one of `areas`.
async fn covered_in(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    covers: &[Vec<Covered>],
    areas: &[Rect],
) -> Outcome<HashSet<(Arc<str>, (u32, u32))>> {
    let things = covers.iter().enumerate().flat_map(|(frame, things)| things.iter().map(move |thing| (frame, thing)));
    let (ids, boxes): (Vec<_>, Vec<_>) = things
        .flat_map(|(frame, thing)| thing.boxes.iter().map(move |&area| ((frame, thing.id), (frame, area))))
        .unzip();
    let shows =
        |place: &Option<Rect>| place.is_some_and(|place| areas.iter().any(|&area| place.within(area).is_some()));
    let shown = ids.into_iter().zip(in_top_frame(context, snapshot, &boxes).await?).filter(|(_, place)| shows(place));
    Ok(shown.map(|((frame, id), _)| (snapshot.document(frame).clone(), id)).collect())
}

/// The tab in front is captured without the debugger where Chrome allows it.
async fn capture(context: &TabContext<'_>, command: Capture) -> Outcome<Option<Picture>> {
    match context.send(command.clone()).await {
        Err(Fault::Browser(Failure::Detached)) if context.wake().await? => context.send(command).await,
        outcome => outcome,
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
