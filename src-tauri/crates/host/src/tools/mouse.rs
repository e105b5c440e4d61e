//! The pointer's tools: `click`, `hover` and `drag`.

use async_trait::async_trait;
use tabrein_messages::message;
use tabrein_page::Element;
use tabrein_protocol::script::{DropZone, Point, Purpose};
use tabrein_protocol::tools::{Button, Click, Drag, Hover};
use tabrein_protocol::trigger::Activation;
use tabrein_protocol::worker::{Input, InputEvent};
use tabrein_protocol::{Code, Reply};

use crate::act::action::Action;
use crate::act::click::{Press, ask_before_click, click_target};
use crate::act::edit::select_option::choose_if_option;
use crate::act::guards::{ask_before_content, ask_before_input};
use crate::act::pointer::{aim, approach, move_onto};
use crate::browser::error::{Outcome, refuse};
use crate::read::target::{Found, Use, element_at};
use crate::read::trigger::in_words;
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for Click {
    fn targets(&self) -> Targets<'_> {
        let fires = Some((Some(&self.target), Activation::Click { point: None }));
        Targets { fires, ..Targets::elements([&self.target], Use::Act) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(press_of(self).describe().with("target", words.target(&self.target)))
    }

    fn policy(&self) -> Policy {
        Policy { is_repeatable: true, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let press = press_of(self);
        let verb = match (press.button, press.count) {
            (_, 0 | 4..) => return refuse(Code::BadRequest, "`count` is 1, 2 or 3. Pass one of them."),
            (Button::Right, _) => "right-clicked ",
            (Button::Middle, _) => "middle-clicked ",
            (Button::Left, 1) => "clicked ",
            (Button::Left, 2) => "double-clicked ",
            (Button::Left, 3) => "triple-clicked ",
        };
        let mut action = Action::start(context).await?;
        let steps = async {
            if self.button == Button::Left
                && press.modifiers == 0
                && choose_if_option(&mut action, &self.target).await?
            {
                return Ok(());
            }
            click_target(&mut action, &self.target, Use::Act, press, verb).await
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

fn press_of(click: &Click) -> Press {
    let modifiers = click.modifiers.iter().fold(0, |bits, &modifier| bits | modifier as u8);
    Press { button: click.button, count: click.count.unwrap_or(1), modifiers }
}

#[async_trait(?Send)]
impl Handler for Hover {
    fn targets(&self) -> Targets<'_> {
        Targets::elements([&self.target], Use::Act)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-hover", target = words.target(&self.target)))
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let mut action = Action::start(context).await?;
        let steps = async {
            let (found, point) = approach(&mut action, &self.target, Use::Act, Purpose::Hover).await?;
            move_onto(&mut action, &found, point).await?;
            action.add_step(action.name_of(found.element).with_prefix("hovering over "));
            Ok(())
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

#[async_trait(?Send)]
impl Handler for Drag {
    fn targets(&self) -> Targets<'_> {
        let fires = Some((Some(&self.to), Activation::Drop));
        Targets { fires, ..Targets::elements([&self.target, &self.to], Use::Act) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-drag", source = words.target(&self.target), target = words.target(&self.to)))
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let mut action = Action::start(context).await?;
        let steps = async {
            let (source, from, named) = loop {
                approach(&mut action, &self.to, Use::Act, Purpose::See).await?;
                let (source, from) = approach(&mut action, &self.target, Use::Act, Purpose::Hover).await?;
                let named = action.resolve(&self.to, Use::Act).await?;
                if !ask_before_drag(&mut action, &source, from, &named).await? {
                    break (source, from, named);
                }
                action.read_again().await?;
            };
            let (frame, before) = (source.element.frame, action.snapshot().page.clone());
            let zone = match named.point.is_none() && named.element.frame == frame {
                true => {
                    action.script(frame).send(DropZone { card: source.element.node, to: named.element.node }).await?
                }
                false => None,
            };
            let destination = zone.map_or(named.clone(), |node| Found::at(Element { frame, node }));
            if !action.is_trusted() && frame != destination.element.frame {
                return Err(tabrein_protocol::worker::Failure::Detached.into());
            }
            // Measured before the drag where both are in view, since a sortable list shifts as soon as it begins.
            let early = aim(&action, &destination, Purpose::See).await?;
            if action.is_trusted() {
                // A drop is a write in whichever frame lies there.
                action.admit_frame(element_at(context, action.snapshot(), early.point).await?.element.frame)?;
            }
            let from = if early.disturbed { aim(&action, &source, Purpose::Hover).await?.point } else { from };
            move_onto(&mut action, &source, from).await?;
            action.input(frame, vec![InputEvent::Grab { x: from.x, y: from.y }]).await?;
            let carried = async {
                let Point { x, y } = if early.disturbed {
                    action.input(frame, vec![InputEvent::Carry { x: from.x + 8.0, y: from.y + 8.0 }]).await?;
                    aim(&action, &destination, Purpose::See).await?.point
                } else {
                    early.point
                };
                action.input(frame, vec![InputEvent::Carry { x, y }]).await?;
                // A list ignores the pointer while its rows slide aside, so the move is repeated afterwards.
                action.settle().await?;
                // Columns grow and shrink as the card passes through them.
                let Point { x, y } = match zone {
                    Some(_) => aim(&action, &destination, Purpose::See).await?.point,
                    None => Point { x, y },
                };
                action.input(frame, vec![InputEvent::Carry { x, y }]).await?;
                action.add_step(
                    action
                        .name_of(source.element)
                        .with_prefix("dragged ")
                        .with_suffix(" to ")
                        .then(action.name_of(named.element)),
                );
                action.input(frame, vec![InputEvent::Release { x, y }]).await
            };
            let carried = carried.await;
            if carried.is_err() && !action.has_steps() {
                // The button must not stay down, even if the gate has closed since.
                let events = vec![InputEvent::Release { x: from.x, y: from.y }];
                _ = context.call.follow_up(Input { tab: context.tab_id(), document: None, events }).await;
            }
            carried?;
            if action.settle_and_read().await.is_ok()
                && let Some(column) = action.snapshot().page.other_column(&before, source.element, named.element)
            {
                action.add_step(format!("note: it did not land there, and is under {column}").into());
            }
            Ok(())
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

/// True if the user has been asked.
async fn ask_before_drag(action: &mut Action<'_>, source: &Found, from: Point, to: &Found) -> Outcome<bool> {
    let name = in_words(&action.snapshot().page.describe(source.element));
    let what = || message!("do-drop", source = &name);
    let domain = |found: &Found| action.snapshot().site(found.element.frame).domain();
    let changes_site = domain(source) != domain(to);
    Ok(changes_site && ask_before_content(action, to.element, what).await?
        // A drag that ends on the control where it began is a click.
        || ask_before_click(action, source, from, Press::PLAIN).await?
        || ask_before_input(action, to.element, Activation::Drop, what).await?)
}
