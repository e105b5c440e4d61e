//! Gets the pointer onto an element, through any frames.

use tabrein_page::Element;
use tabrein_protocol::script::{Aim, AimThroughFrame, Aimed, Hovered, Point, Purpose};
use tabrein_protocol::worker::{Failure, Input, InputEvent};
use tabrein_protocol::{Code, Target};

use crate::act::action::Action;
use crate::browser::error::{Fault, Outcome};
use crate::read::tab::read_tab;
use crate::read::target::{Found, Use};

const ATTEMPTS: usize = 3;
/// The browser routes input by a map of frames that lags a scroll by a few rendered frames.
const MOVE_ATTEMPTS: usize = 12;

pub struct Aiming {
    /// In the coordinates that [`Action::input`] takes.
    pub point: Point,
    pub disturbed: bool,
    altered: bool,
}

/// Finds a target and brings it within reach. If the page changed meanwhile, the target is checked again: a list
/// may have given the element to another record.
pub async fn approach(action: &mut Action<'_>, target: &Target, why: Use, purpose: Purpose) -> Outcome<(Found, Point)> {
    let mut found = action.resolve(target, why).await?;
    let mut attempt = 1;
    loop {
        match aim(action, &found, purpose).await {
            Ok(Aiming { point, altered, .. }) if !altered || attempt == ATTEMPTS => {
                return Ok((found, point));
            }
            Ok(_) => {}
            Err(Fault::Browser(Failure::Gone)) if attempt < ATTEMPTS => {}
            Err(fault) => return Err(fault),
        }
        attempt += 1;
        action.read_again().await?;
        found = action.resolve(target, why).await?;
    }
}

pub async fn aim(action: &Action<'_>, found: &Found, purpose: Purpose) -> Outcome<Aiming> {
    let Element { mut frame, node } = found.element;
    if let Some((top, own)) = found.point {
        return Ok(Aiming { point: if action.is_trusted() { top } else { own }, disturbed: false, altered: false });
    }
    let mut aimed = action.script(frame).send(Aim { node, text: found.text.clone(), purpose }).await?;
    let (mut own, mut any_disturbed, mut any_altered) = (None, false, false);
    loop {
        let Aimed::Ready { point, disturbed, altered } = aimed else {
            return Err(obstacle(action, found, frame, aimed).await);
        };
        let own = *own.get_or_insert(point);
        any_disturbed |= disturbed;
        // No frame sees what a scroll does in another, and the browser's map of frames needs time to follow.
        any_altered |= altered || disturbed && action.snapshot().state.frames.len() > 1;
        let Some(holder) = action.snapshot().page.frames[frame].holder else {
            return Ok(Aiming {
                point: if action.is_trusted() { point } else { own },
                disturbed: any_disturbed,
                altered: any_altered,
            });
        };
        frame = holder.frame;
        aimed = action.script(frame).send(AimThroughFrame { node: holder.node, point, purpose }).await?;
    }
}

async fn obstacle(action: &Action<'_>, found: &Found, frame: usize, aimed: Aimed) -> Fault {
    let why = match aimed {
        Aimed::Covered { node } => {
            // The cover may have come since the page was read.
            let snapshot = read_tab(action.context).await.unwrap_or_else(|_| action.snapshot().clone());
            let frame = snapshot.page.frame_of(action.snapshot().document(frame)).unwrap_or_default();
            let cover = snapshot.page.name_with_content(Element { frame, node });
            format!("is covered by {}. Close or dismiss that first.", action.context.show(&cover))
        }
        Aimed::Hidden => "is not visible. Open what holds it first.".to_owned(),
        Aimed::Disabled => "is disabled. Do what the page needs to enable it.".to_owned(),
        Aimed::OutOfReach | Aimed::Ready { .. } => {
            "cannot be scrolled to where a pointer reaches it. Open what holds it, or use press_key on it.".to_owned()
        }
    };
    Code::NotActionable.because(format!("{} {why}", action.show_element(found.element))).into()
}

/// Moves the pointer until the frame's own document sees it over the guarded element.
pub async fn move_into_frame(action: &Action<'_>, document: &str, x: f64, y: f64) -> Outcome<bool> {
    for attempt in 0..MOVE_ATTEMPTS {
        // A move to where the pointer already is makes no event.
        let x = x + 0.25 * (attempt % 2) as f64;
        action
            .context
            .send(Input {
                tab: action.context.tab_id(),
                document: Some(action.snapshot().document(0).to_string()),
                events: vec![InputEvent::Move { x, y }],
            })
            .await?;
        if action.context.script(document).send(Hovered {}).await? {
            return Ok(true);
        }
    }
    Ok(false)
}
