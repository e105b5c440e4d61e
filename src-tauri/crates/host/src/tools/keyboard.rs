//! The keyboard's tools.

use async_trait::async_trait;
use tabrein_guard::gate;
use tabrein_page::Element;
use tabrein_protocol::script::{Blur, Describe, Field, FieldKind, Purpose, SawNoKey, Selection};
use tabrein_protocol::tools::{FillForm, FormField, PressKey, TypeText};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Chord, Code, Reply, Target, ToolError};

use crate::act::action::Action;
use crate::act::click::{Press, click_target};
use crate::act::edit::field::{describe_field, focus};
use crate::act::edit::fill::{Filling, fill};
use crate::act::edit::typing::Typing;
use crate::act::edit::verify::{Difference, Typed, read_back};
use crate::act::keys::key_event;
use crate::act::pointer::approach;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::target::{Miss, Use, locate};
use crate::state::secrets::Secret;
use crate::tools::handler::{Handler, Scope, Targets};
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for TypeText {
    fn targets(&self) -> Targets<'_> {
        Targets {
            secrets: self.secret.as_deref().into_iter().collect(),
            ..Targets::elements([&self.target], Use::Fill)
        }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let text = words.typed(self.text.as_deref().unwrap_or_default(), self.secret.as_deref());
        format!("type {text} into {}{}", words.target(&self.target), if self.submit { ", and press Enter" } else { "" })
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let (text, secret) = match (self.text.clone(), secret(context, self.secret.as_deref())) {
            (Some(text), None) => gate::admit_input(&text).map(|()| (text, None))?,
            (None, Some(secret)) => (secret.value.clone(), Some(secret.sites.clone())),
            _ => return refuse(Code::BadRequest, "type_text takes either `text` or `secret`. Pass one of them."),
        };
        let selection = match (self.append, self.replace.clone().filter(|passage| !passage.is_empty())) {
            (true, Some(_)) => return refuse(Code::BadRequest, "`append` and `replace` exclude each other. Pass one."),
            (true, None) => Selection::End,
            (false, Some(passage)) => gate::admit_input(&passage).map(|()| Selection::Passage(passage))?,
            (false, None) => Selection::All,
        };
        let typing = Typing { text: text.clone(), selection, overwrite: self.overwrite, secret, prefer_keys: true };
        let filling = Filling { typing, values: vec![text], pick: false };
        let mut action = Action::start(context).await?;
        let steps = async {
            let midway = |fault| cut_short(context, fault, self.submit);
            let (element, typed) = fill(&mut action, &self.target, Use::Fill, &filling).await.map_err(midway)?;
            action.settle().await.map_err(midway)?;
            let differences = read_back(&action, typed.as_slice()).await;
            check(&mut action, differences, self.submit)?;
            if self.submit {
                press(&mut action, element.frame, &Chord::named("Enter"), true).await?;
            }
            Ok(())
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

/// A dialog is a result at the end of a call, but a failure if it keeps steps from being done.
fn cut_short(context: &TabContext<'_>, fault: Fault, steps_remain: bool) -> Fault {
    if steps_remain { fault.explain(context.redactor()).into() } else { fault }
}

/// A form whose field has lost part of its text is not submitted.
fn check(action: &mut Action<'_>, differences: Vec<Difference>, submits: bool) -> Outcome<()> {
    let mut loses_text = false;
    for difference in differences {
        loses_text |= difference.loses_text;
        action.add_step(difference.line);
    }
    if submits && loses_text {
        return refuse(
            Code::NotActionable,
            "a field did not keep what was typed, so nothing was submitted. Correct it, or submit as it is.",
        );
    }
    Ok(())
}

fn secret<'a>(context: &TabContext<'a>, name: Option<&str>) -> Option<&'a Secret> {
    context.call.secrets.iter().find(|secret| Some(secret.name.as_str()) == name)
}

fn filling(context: &TabContext<'_>, field: &FormField) -> Outcome<Filling> {
    let secret = secret(context, field.secret.as_deref());
    let values = match (&field.value, &field.values, secret) {
        (Some(value), None, None) => vec![value.clone()],
        (None, Some(values), None) => values.clone(),
        (None, None, Some(secret)) => vec![secret.value.clone()],
        _ => {
            return refuse(
                Code::BadRequest,
                "each field takes one of `value`, `values` and `secret`. Pass one of them.",
            );
        }
    };
    values.iter().try_for_each(|value| gate::admit_input(value))?;
    let (text, secret) = (values.first().cloned().unwrap_or_default(), secret.map(|secret| secret.sites.clone()));
    let typing = Typing { text, selection: Selection::All, overwrite: field.overwrite, secret, prefer_keys: false };
    Ok(Filling { typing, values, pick: true })
}

#[async_trait(?Send)]
impl Handler for FillForm {
    fn targets(&self) -> Targets<'_> {
        let mut targets = Targets::elements(self.fields.iter().map(|field| &field.target), Use::Fill);
        targets.elements.extend(self.submit.iter().map(|submit| (submit, Use::Act)));
        Targets { secrets: self.fields.iter().filter_map(|field| field.secret.as_deref()).collect(), ..targets }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let set = |field: &FormField| {
            let values: Vec<_> = field.values.iter().flatten().chain(&field.value).map(String::as_str).collect();
            format!(
                "set {} to {}",
                words.target(&field.target),
                words.typed(&values.join(", "), field.secret.as_deref())
            )
        };
        let click = self.submit.as_ref().map(|submit| format!("click {}", words.target(submit)));
        self.fields.iter().map(set).chain(click).collect::<Vec<_>>().join(", then ")
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if self.fields.is_empty() {
            return refuse(Code::BadRequest, "`fields` is empty. Give at least one {target, value}.");
        }
        let fillings = self.fields.iter().map(|field| filling(context, field)).collect::<Outcome<Vec<_>>>()?;
        let mut action = Action::start(context).await?;
        // A stale ref stops the call before anything is typed.
        let targets = self.fields.iter().map(|field| &field.target).chain(&self.submit);
        for target in targets.filter(|target| matches!(target, Target::Ref(_))) {
            if let Err(Miss::Final(fault)) = locate(context, action.snapshot(), target, Use::Act).await {
                return Err(fault);
            }
        }
        let steps = async {
            let submits = self.submit.is_some();
            let typed = fill_fields(&mut action, self, &fillings).await?;
            action.settle().await.map_err(|fault| cut_short(context, fault, submits))?;
            let differences = read_back(&action, &typed).await;
            check(&mut action, differences, submits)?;
            let Some(submit) = &self.submit else { return Ok(()) };
            action.read_again().await?;
            click_target(&mut action, submit, Use::ActAfterSteps, Press::PLAIN, "clicked ").await
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

/// Answers with the text that was typed, to be read back.
async fn fill_fields(action: &mut Action<'_>, args: &FillForm, fillings: &[Filling]) -> Outcome<Vec<Typed>> {
    let context = action.context;
    let (mut typed, mut last) = (Vec::new(), None);
    for (index, (field, filling)) in args.fields.iter().zip(fillings).enumerate() {
        // Any value can change what the page shows, by styles alone too.
        if index > 0 {
            action.read_again().await.map_err(|fault| cut_short(context, fault, true))?;
        }
        let steps_remain = index + 1 < args.fields.len() || args.submit.is_some();
        let filled = fill(action, &field.target, Use::FillAfterSteps, filling).await;
        let (element, text) = filled.map_err(|fault| cut_short(context, fault, steps_remain))?;
        last = text.is_some().then(|| (action.snapshot().document(element.frame).clone(), element.node));
        typed.extend(text);
    }
    // Leaving the last field, as a person would, fires its change event.
    if let Some((document, node)) = last {
        _ = context.script(&document).send(Blur { node }).await;
    }
    Ok(typed)
}

#[async_trait(?Send)]
impl Handler for PressKey {
    fn targets(&self) -> Targets<'_> {
        Targets::elements(&self.target, Use::Act)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let key = self.key.to_string();
        let key = if key.chars().count() > 1 { Some(key) } else { words.text(&key) };
        let on = self.target.as_ref().map(|target| format!(" on {}", words.target(target)));
        format!("press {}{}", key.as_deref().unwrap_or("a key"), on.unwrap_or_default())
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let mut action = Action::start(context).await?;
        let steps = async {
            if let Some(target) = &self.target {
                let (found, _) = approach(&mut action, target, Use::Act, Purpose::Type).await?;
                let field = describe_field(&action, found.element).await?;
                admit_key(&action, found.element.frame, &field, &self.key)?;
                focus(&mut action, Element { node: field.node, ..found.element }, Selection::Keep).await?;
            }
            let (frame, field) = focused(&action).await?;
            admit_key(&action, frame, &field, &self.key)?;
            // The open list of a select or a date field takes the keys for itself.
            press(&mut action, frame, &self.key, field.kind != FieldKind::Choice).await
        };
        let steps = steps.await;
        action.finish(steps).await
    }
}

fn admit_key(action: &Action<'_>, frame: usize, field: &Field, chord: &Chord) -> Outcome<()> {
    if field.protected && chord.moves_text() {
        gate::admit_protected_field(action.context.settings(), &action.snapshot().site(frame))?;
        if chord.key.text.is_empty() {
            return refuse(
                Code::ProtectedField,
                "copy and paste are refused in password, one-time-code and card fields. Use type_text.",
            );
        }
    }
    Ok(())
}

/// The element that keys would go to, followed through frames.
async fn focused(action: &Action<'_>) -> Outcome<(usize, Field)> {
    let mut frame = 0;
    loop {
        let field = action.script(frame).send(Describe { node: None }).await?;
        let holder = Some(Element { frame, node: field.node });
        match action.snapshot().page.frames.iter().position(|entry| entry.holder == holder) {
            Some(child) => frame = child,
            None if field.kind == FieldKind::Frame => {
                return refuse(
                    Code::SiteBlocked,
                    "the focus is in a frame that cannot be read, so no key is sent. Give a `target`.",
                );
            }
            None => return Ok((frame, field)),
        }
    }
}

/// Chrome acknowledges a key that it drops, as it does until a page has first been drawn.
async fn press(action: &mut Action<'_>, frame: usize, chord: &Chord, must_be_seen: bool) -> Outcome<()> {
    let outcome = action.input(frame, vec![key_event(chord)]).await;
    let is_checked = outcome.is_ok() && action.is_trusted() && must_be_seen;
    // A document that cannot say has left, or shows a dialog, and only the key can have done that.
    if is_checked && action.script(frame).follow_up(SawNoKey {}).await.unwrap_or_default() {
        return Err(ToolError::outcome_unknown(&format!("the page did not see {chord} pressed")).into());
    }
    if matches!(outcome, Ok(()) | Err(Fault::Browser(Failure::Dialog(_)))) {
        action.add_step(format!("pressed {chord}").into());
    }
    outcome
}
