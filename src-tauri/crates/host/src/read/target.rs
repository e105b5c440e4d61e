//! From an agent's target to the element that it means.

use std::time::Duration;

use tabrein_page::{Element, Likeness, Output, normalise, quote};
use tabrein_protocol::model::Control;
use tabrein_protocol::script::{Describe, DescribeFileTarget, Point, Reveal, Select, Selected, Under};
use tabrein_protocol::settle::NextChange;
use tabrein_protocol::toolbox::FileTarget;
use tabrein_protocol::{Code, Ref, Selector, Target, ToolError};
use tokio::time::Instant;

use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::snapshot::TabSnapshot;
use crate::read::tab::read_tab;

/// How long a target is given to appear.
const APPEAR_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CANDIDATES: usize = 8;

#[derive(Clone)]
pub struct Found {
    pub element: Element,
    /// The words to aim at, within an element that was found by its plain text.
    pub text: Option<String>,
    /// For `at=`, the very spot: in the top frame, and in the element's own.
    pub point: Option<(Point, Point)>,
}

impl Found {
    pub fn at(element: Element) -> Self {
        Self { element, text: None, point: None }
    }

    pub fn name(&self, snapshot: &TabSnapshot) -> Output {
        snapshot.page.name_element(self.element)
    }
}

/// What the target is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Only another record is refused, not a new state.
    Read,
    Act,
    /// As `Act`, and a field wins over a button of the same name.
    Fill,
    /// As `Act`, and a selector may name a file input that is hidden.
    Upload,
    /// As `Act` and `Fill`, after the call itself may have changed the target's state.
    ActAfterSteps,
    FillAfterSteps,
}

pub enum Miss {
    /// The target may yet appear.
    NotYet(ToolError),
    Final(Fault),
}

impl<T: Into<Fault>> From<T> for Miss {
    fn from(fault: T) -> Self {
        Self::Final(fault.into())
    }
}

fn is_field(control: &Control<String>) -> bool {
    !matches!(control.role.as_str(), "link" | "button" | "clickable" | "tab" | "menuitem" | "option" | "treeitem")
}

/// Finds the target in `snapshot`, which is read again while the target may yet appear.
pub async fn resolve(
    context: &TabContext<'_>,
    snapshot: &mut TabSnapshot,
    target: &Target,
    purpose: Use,
) -> Outcome<Found> {
    let give_up = Instant::now() + APPEAR_TIMEOUT;
    loop {
        match locate(context, snapshot, target, purpose).await {
            Ok(found) => return Ok(found),
            Err(Miss::NotYet(_)) if Instant::now() < give_up => {
                *snapshot = read_after_change(context, snapshot, give_up).await?
            }
            Err(Miss::NotYet(error)) => return Err(error.into()),
            Err(Miss::Final(fault)) => return Err(fault),
        }
    }
}

pub async fn read_after_change(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    give_up: Instant,
) -> Outcome<TabSnapshot> {
    // Frames and styles change unobserved, hence the short limit.
    let limit_ms = (give_up - Instant::now()).as_millis().min(200) as u32;
    _ = context.script(snapshot.document(0)).send(NextChange { limit_ms }).await;
    read_tab(context).await
}

pub async fn locate(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    target: &Target,
    purpose: Use,
) -> Result<Found, Miss> {
    match target {
        Target::Ref(name) => by_ref(context, snapshot, *name, purpose).await.map(Found::at),
        Target::Text(text) => {
            let fills = matches!(purpose, Use::Fill | Use::FillAfterSteps);
            let subjects = snapshot.page.named(text, |control| !fills || is_field(control));
            // What is only guessed to be one control may take its clicks for several things.
            let names_it = |control: &Control<String>| {
                control.role != "clickable"
                    && (control.role != "textbox" || normalise(&control.name).contains(&normalise(text)))
            };
            let is_text = subjects.first().is_some_and(|&first| !snapshot.page.control(first).is_some_and(names_it));
            let elements: Vec<_> = subjects.into_iter().map(|subject| snapshot.page.element(subject)).collect();
            let element = only_match(context, snapshot, &elements, &format!("text {}", quote(text)))?;
            Ok(Found { element, text: is_text.then(|| text.clone()), point: None })
        }
        Target::Css(selector) => {
            if purpose == Use::Upload
                && let Some(input) = file_input(context, snapshot, selector).await
            {
                return Ok(Found::at(input));
            }
            by_selector(context, snapshot, selector).await.map(Found::at)
        }
        Target::At(pixel) => Ok(by_pixel(context, snapshot, *pixel).await?),
    }
}

async fn by_ref(context: &TabContext<'_>, snapshot: &TabSnapshot, name: Ref, purpose: Use) -> Result<Element, Miss> {
    let stale = |why: String| Miss::from(Code::StaleRef.because(format!("{name} {why}")));
    let shown = context.tab.refs.borrow().recall(name, context.call.agent.id);
    let Some(shown) = shown else {
        return Err(stale(
            "is not from the page that this tab shows now. Call read_page or find for fresh refs.".into(),
        ));
    };
    let element = snapshot.page.frame_of(&shown.document).map(|frame| Element { frame, node: shown.node });
    if let Some((element, subject)) = element.and_then(|element| Some((element, snapshot.page.subject(element)?))) {
        return match (shown.identity.likeness(&snapshot.page.identity(subject)), purpose) {
            _ if shown.identity.is_bare() => Ok(element),
            (Likeness::Same, _) | (Likeness::Changed, Use::Read | Use::ActAfterSteps | Use::FillAfterSteps) => {
                Ok(element)
            }
            _ => Err(stale(format!(
                "no longer is what you were shown, so nothing was done. Check its line as it is now:\n{}",
                context.show(&snapshot.page.current_line(subject))
            ))),
        };
    }
    let is_there =
        element.is_some() && context.script(&shown.document).send(Describe { node: Some(shown.node) }).await.is_ok();
    match element {
        Some(element) if is_there && shown.identity.is_bare() => Ok(element),
        _ if is_there => Err(Miss::NotYet(
            Code::NotActionable.because(format!("{name} is hidden now. Open what holds it, or read the page again.")),
        )),
        _ => {
            let mut subjects = snapshot.page.controls().map(|(subject, _)| subject);
            Err(stale(match subjects.find(|&subject| shown.identity.looks_like(&snapshot.page.identity(subject))) {
                Some(twin) => format!(
                    "has left the page, so nothing was done. Use what stands in its place:\n{}",
                    context.show(&snapshot.page.current_line(twin))
                ),
                None => "has left the page, so nothing was done. Call read_page or find for fresh refs.".to_owned(),
            }))
        }
    }
}

async fn by_selector(context: &TabContext<'_>, snapshot: &TabSnapshot, selector: &Selector) -> Result<Element, Miss> {
    let (mut visible, mut hidden) = (Vec::new(), 0);
    for frame in 0..snapshot.page.frames.len() {
        let select = Select { selector: selector.source.clone(), attributes: selector.attributes.clone() };
        let matches = match context.script(snapshot.document(frame)).send(select).await {
            Ok(Selected::Found(matches)) => matches,
            Ok(Selected::Invalid) => {
                return Err(Code::BadRequest
                    .because("that is not a valid CSS selector. Correct it, or use text=.")
                    .into());
            }
            Ok(Selected::TestsUrl(name)) => {
                let cause = format!("css= cannot test `{name}`, which holds a URL here. Use a ref or text=.");
                return Err(Code::BadRequest.because(cause).into());
            }
            Err(Fault::Browser(_)) if frame > 0 => continue,
            Err(fault) => return Err(fault.into()),
        };
        hidden += matches.iter().filter(|found| !found.visible).count();
        visible.extend(matches.iter().filter(|found| found.visible).map(|found| Element { frame, node: found.node }));
    }
    if visible.is_empty() && hidden > 0 {
        return Err(Miss::NotYet(
            Code::NotActionable.because("what the selector matches is hidden. Open what holds it first."),
        ));
    }
    only_match(context, snapshot, &visible, "the selector")
}

/// Most file inputs are not drawn, and a selector may name one all the same.
async fn file_input(context: &TabContext<'_>, snapshot: &TabSnapshot, selector: &Selector) -> Option<Element> {
    let mut matches = Vec::new();
    for frame in 0..snapshot.page.frames.len() {
        let select = Select { selector: selector.source.clone(), attributes: selector.attributes.clone() };
        if let Ok(Selected::Found(found)) = context.script(snapshot.document(frame)).send(select).await {
            matches.extend(found.iter().map(|found| Element { frame, node: found.node }));
        }
    }
    let [element] = matches[..] else { return None };
    let taker =
        context.script(snapshot.document(element.frame)).send(DescribeFileTarget { node: element.node }).await.ok()?;
    matches!(taker, FileTarget::Input { .. } | FileTarget::Disabled).then_some(element)
}

fn only_match(
    context: &TabContext<'_>,
    snapshot: &TabSnapshot,
    elements: &[Element],
    what: &str,
) -> Result<Element, Miss> {
    match elements {
        [element] => Ok(*element),
        [] => Err(Miss::NotYet(
            Code::NoSuchTarget
                .because(format!("nothing on the page matches {what}. Use find or read_page to see what is there.")),
        )),
        _ => {
            let line = |&element: &Element| match snapshot.page.subject(element) {
                Some(subject) => context.show(&snapshot.page.current_line(subject)),
                None => context.show(&snapshot.page.name_element(element)),
            };
            let mut lines: Vec<_> = elements.iter().take(MAX_CANDIDATES).map(line).collect();
            lines.dedup();
            let cause = format!("{} elements match {what}. Use the ref of one:\n{}", elements.len(), lines.join("\n"));
            Err(Code::AmbiguousTarget.because(cause).into())
        }
    }
}

async fn by_pixel(context: &TabContext<'_>, snapshot: &TabSnapshot, pixel: Point) -> Outcome<Found> {
    let top = snapshot.document(0);
    let point = match context.call.agent.shown.last_view(&context.tab.handle).screenshot {
        None => pixel,
        Some(screenshot) if screenshot.document != *top => {
            return refuse(Code::PageChanged, "the last screenshot shows another page. Take a new one.");
        }
        Some(screenshot) if pixel.x > screenshot.size.x || pixel.y > screenshot.size.y => {
            let Point { x, y } = screenshot.size;
            return refuse(
                Code::BadRequest,
                format!("that point is outside the last screenshot. Give one within {x}x{y}."),
            );
        }
        Some(screenshot) => {
            let point = Point {
                x: screenshot.origin.x + pixel.x / screenshot.scale,
                y: screenshot.origin.y + pixel.y / screenshot.scale,
            };
            context.script(top).send(Reveal { point }).await?
        }
    };
    element_at(context, snapshot, point).await
}

/// What lies at a point of the top frame's viewport.
pub async fn element_at(context: &TabContext<'_>, snapshot: &TabSnapshot, point: Point) -> Outcome<Found> {
    let (mut frame, mut within) = (0, point);
    loop {
        let Some(spot) = context.script(snapshot.document(frame)).send(Under { point: within }).await? else {
            return refuse(
                Code::NoSuchTarget,
                "that point is outside the page. Take a screenshot and read it off that.",
            );
        };
        let element = Element { frame, node: spot.node };
        match (spot.inner, snapshot.page.frames.iter().position(|frame| frame.holder == Some(element))) {
            (Some(inner), Some(child)) => (frame, within) = (child, inner),
            (Some(_), None) => {
                return refuse(
                    Code::SiteBlocked,
                    "that point is in a frame that cannot be read, so it is not acted on. \
                     Ask the user to do this step.",
                );
            }
            _ => {
                return Ok(Found { element, text: None, point: Some((point, within)) });
            }
        }
    }
}
