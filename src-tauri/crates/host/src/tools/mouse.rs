use tabrein_protocol::script::{EndGuard, Guard, Point, Purpose};
use tabrein_protocol::tools::{Button, Click, Drag, Hover};
use tabrein_protocol::worker::{Input, InputEvent};
use tabrein_protocol::{Code, Reply};

use crate::action::Action;
use crate::fault::{Outcome, refuse};
use crate::job::Job;
use crate::press::Press;
use crate::resolve::{Found, Use};

pub async fn click(job: &Job<'_>, args: Click) -> Outcome<Reply> {
    let count = args.count.unwrap_or(1);
    let verb = match (args.button, count) {
        (_, 0 | 4..) => return refuse(Code::BadRequest, "`count` is 1, 2 or 3. Pass one of them."),
        (Button::Right, _) => "right-clicked ",
        (Button::Middle, _) => "middle-clicked ",
        (Button::Left, 1) => "clicked ",
        (Button::Left, 2) => "double-clicked ",
        (Button::Left, 3) => "triple-clicked ",
    };
    let modifiers = args.modifiers.iter().fold(0, |bits, &modifier| bits | modifier as u8);
    let mut action = Action::start(job).await?;
    let steps = action.click(&args.target, Use::Act, Press { button: args.button, count, modifiers }, verb).await;
    action.finish(steps).await
}

pub async fn hover(job: &Job<'_>, args: Hover) -> Outcome<Reply> {
    let mut action = Action::start(job).await?;
    let steps = async {
        let (found, point) = action.approach(&args.target, Use::Act, Purpose::Hover).await?;
        rest_on(&mut action, &found, point).await?;
        action.done.push(found.name(&action.seen).after("hovering over "));
        Ok(())
    };
    let steps = steps.await;
    action.finish(steps).await
}

async fn rest_on(action: &mut Action<'_>, found: &Found, Point { x, y }: Point) -> Outcome<()> {
    let frame = found.element.frame;
    action.watch(frame).await?;
    if frame == 0 || !action.trusted {
        return action.input(frame, vec![InputEvent::Move { x, y }]).await;
    }
    let document = action.seen.document(frame);
    action.job.script(document, Guard { node: found.element.node, exact: false }).await?;
    let arrived = action.move_into_frame(document, x, y).await;
    _ = action.job.tidy(document, EndGuard {}).await;
    if arrived? {
        Ok(())
    } else {
        refuse(Code::NotActionable, "the pointer does not reach into that frame. Take a screenshot to see why.")
    }
}

pub async fn drag(job: &Job<'_>, args: Drag) -> Outcome<Reply> {
    let mut action = Action::start(job).await?;
    let steps = async {
        action.approach(&args.to, Use::Act, Purpose::See).await?;
        let (source, from) = action.approach(&args.target, Use::Act, Purpose::Hover).await?;
        let destination = job.resolve(&mut action.seen, &args.to, Use::Act).await?;
        let frame = source.element.frame;
        if !action.trusted && frame != destination.element.frame {
            return Err(tabrein_protocol::worker::Failure::Detached.into());
        }
        // Measured before the drag where both are in view, since a sortable list shifts as soon as it begins.
        let early = action.aim(&destination, Purpose::See).await?;
        if action.trusted {
            // A drop is a write in whichever frame lies there.
            job.admit_frame(&action.seen, job.under(&action.seen, early.point).await?.element.frame)?;
        }
        let from = if early.disturbed { action.aim(&source, Purpose::Hover).await?.point } else { from };
        rest_on(&mut action, &source, from).await?;
        action.input(frame, vec![InputEvent::Grab { x: from.x, y: from.y }]).await?;
        let carried = async {
            let Point { x, y } = if early.disturbed {
                action.input(frame, vec![InputEvent::Carry { x: from.x + 8.0, y: from.y + 8.0 }]).await?;
                action.aim(&destination, Purpose::See).await?.point
            } else {
                early.point
            };
            action.input(frame, vec![InputEvent::Carry { x, y }]).await?;
            // A list ignores the pointer while its rows slide aside, so it is shown the place again once they rest.
            action.settle().await?;
            action.input(frame, vec![InputEvent::Carry { x, y }]).await?;
            action
                .done
                .push(source.name(&action.seen).after("dragged ").before(" to ").then(destination.name(&action.seen)));
            action.input(frame, vec![InputEvent::Release { x, y }]).await
        };
        let carried = carried.await;
        if carried.is_err() && action.done.is_empty() {
            // The button must not stay down, even if the gate has closed since.
            let events = vec![InputEvent::Release { x: from.x, y: from.y }];
            _ = job.caller.host.link.send(Input { tab: job.id(), document: None, events }).await;
        }
        carried
    };
    let steps = steps.await;
    action.finish(steps).await
}
