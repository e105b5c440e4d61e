//! The keyboard's tools.

use tabrein_guard::gate;
use tabrein_page::Element;
use tabrein_protocol::script::{Blur, Describe, Field, FieldKind, Purpose, SawNoKey, Selection};
use tabrein_protocol::tools::{FillForm, FormField, PressKey, TypeText};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Chord, Code, Reply, Target, ToolError};

use crate::action::Action;
use crate::fault::{Fault, Outcome, refuse};
use crate::fill::Filling;
use crate::job::Job;
use crate::press::Press;
use crate::read_back::Difference;
use crate::resolve::{Miss, Use};
use crate::secrets::Secret;
use crate::typing::{Typed, Typing, key_event};

pub async fn type_text(job: &Job<'_>, args: TypeText) -> Outcome<Reply> {
    let (text, secret) = match (args.text, secret(job, args.secret.as_deref())) {
        (Some(text), None) => gate::admit_input(&text).map(|()| (text, None))?,
        (None, Some(secret)) => (secret.value.clone(), Some(secret.sites.clone())),
        _ => return refuse(Code::BadRequest, "type_text takes either `text` or `secret`. Pass one of them."),
    };
    let selection = match (args.append, args.replace.filter(|passage| !passage.is_empty())) {
        (true, Some(_)) => return refuse(Code::BadRequest, "`append` and `replace` exclude each other. Pass one."),
        (true, None) => Selection::End,
        (false, Some(passage)) => gate::admit_input(&passage).map(|()| Selection::Passage(passage))?,
        (false, None) => Selection::All,
    };
    let typing = Typing { text: text.clone(), selection, overwrite: args.overwrite, secret, prefer_keys: true };
    let filling = Filling { typing, values: vec![text], pick: false };
    let mut action = Action::start(job).await?;
    let steps = async {
        let midway = |fault| cut_short(job, fault, args.submit);
        let (element, typed) = action.fill(&args.target, Use::Fill, &filling).await.map_err(midway)?;
        action.settle().await.map_err(midway)?;
        let differences = action.read_back(typed.as_slice()).await;
        check(&mut action, differences, args.submit)?;
        if args.submit {
            press(&mut action, element.frame, &Chord::named("Enter"), true).await?;
        }
        Ok(())
    };
    let steps = steps.await;
    action.finish(steps).await
}

/// A dialog is a result at the end of a call, but a failure if it keeps steps from being done.
fn cut_short(job: &Job<'_>, fault: Fault, steps_remain: bool) -> Fault {
    if steps_remain { fault.explain(job.redactor()).into() } else { fault }
}

/// A form whose field has lost part of its text is not submitted.
fn check(action: &mut Action<'_>, differences: Vec<Difference>, submits: bool) -> Outcome<()> {
    let mut loses_text = false;
    for difference in differences {
        loses_text |= difference.loses_text;
        action.done.push(difference.line);
    }
    if submits && loses_text {
        return refuse(
            Code::NotActionable,
            "a field did not keep what was typed, so nothing was submitted. Correct it, or submit as it is.",
        );
    }
    Ok(())
}

fn secret<'a>(job: &Job<'a>, name: Option<&str>) -> Option<&'a Secret> {
    job.caller.secrets.iter().find(|secret| Some(secret.name.as_str()) == name)
}

fn filling(job: &Job<'_>, field: &FormField) -> Outcome<Filling> {
    let secret = secret(job, field.secret.as_deref());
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

pub async fn fill_form(job: &Job<'_>, args: FillForm) -> Outcome<Reply> {
    if args.fields.is_empty() {
        return refuse(Code::BadRequest, "`fields` is empty. Give at least one {target, value}.");
    }
    let fillings = args.fields.iter().map(|field| filling(job, field)).collect::<Outcome<Vec<_>>>()?;
    let mut action = Action::start(job).await?;
    // A stale ref stops the call before anything is typed.
    let targets = args.fields.iter().map(|field| &field.target).chain(&args.submit);
    for target in targets.filter(|target| matches!(target, Target::Ref(_))) {
        if let Err(Miss::Final(fault)) = job.locate(&action.seen, target, Use::Act).await {
            return Err(fault);
        }
    }
    let steps = async {
        let submits = args.submit.is_some();
        let typed = fill_fields(&mut action, &args, &fillings).await?;
        action.settle().await.map_err(|fault| cut_short(job, fault, submits))?;
        let read = async { if submits { Some(job.read().await) } else { None } };
        let (differences, seen) = tokio::join!(action.read_back(&typed), read);
        check(&mut action, differences, submits)?;
        let Some((submit, seen)) = args.submit.as_ref().zip(seen) else { return Ok(()) };
        action.seen = seen?;
        action.click(submit, Use::ActOn, Press::PLAIN, "clicked ").await
    };
    let steps = steps.await;
    action.finish(steps).await
}

/// Answers with the text that was typed, to be read back.
async fn fill_fields(action: &mut Action<'_>, args: &FillForm, fillings: &[Filling]) -> Outcome<Vec<Typed>> {
    let job = action.job;
    let (mut typed, mut last) = (Vec::new(), None);
    for (index, (field, filling)) in args.fields.iter().zip(fillings).enumerate() {
        // Any value can change what the page shows, by styles alone too.
        if index > 0 {
            action.seen = job.read().await.map_err(|fault| cut_short(job, fault, true))?;
        }
        let steps_remain = index + 1 < args.fields.len() || args.submit.is_some();
        let filled = action.fill(&field.target, Use::FillOn, filling).await;
        let (element, text) = filled.map_err(|fault| cut_short(job, fault, steps_remain))?;
        last = text.is_some().then(|| (action.seen.document(element.frame).clone(), element.node));
        typed.extend(text);
    }
    // Leaving the last field, as a person would, fires its change event.
    if let Some((document, node)) = last {
        _ = job.script(&document, Blur { node }).await;
    }
    Ok(typed)
}

pub async fn press_key(job: &Job<'_>, args: PressKey) -> Outcome<Reply> {
    let mut action = Action::start(job).await?;
    let steps = async {
        if let Some(target) = &args.target {
            let (found, _) = action.approach(target, Use::Act, Purpose::Type).await?;
            let field = action.describe(found.element).await?;
            admit_key(&action, found.element.frame, &field, &args.key)?;
            action.focus(Element { node: field.node, ..found.element }, Selection::Keep).await?;
        }
        let (frame, field) = focused(&action).await?;
        admit_key(&action, frame, &field, &args.key)?;
        // The open list of a select or a date field takes the keys for itself.
        press(&mut action, frame, &args.key, field.kind != FieldKind::Choice).await
    };
    let steps = steps.await;
    action.finish(steps).await
}

fn admit_key(action: &Action<'_>, frame: usize, field: &Field, chord: &Chord) -> Outcome<()> {
    if field.protected && chord.moves_text() {
        gate::admit_protected_field(action.job.settings(), &action.seen.site(frame))?;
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
        let field = action.job.script(action.seen.document(frame), Describe { node: None }).await?;
        let holder = Some(Element { frame, node: field.node });
        match action.seen.page.frames.iter().position(|entry| entry.holder == holder) {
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
    let is_checked = outcome.is_ok() && action.trusted && must_be_seen;
    // A document that cannot say has left, or shows a dialog, and only the key can have done that.
    if is_checked && action.job.tidy(action.seen.document(frame), SawNoKey {}).await.unwrap_or_default() {
        return Err(ToolError::outcome_unknown(&format!("the page did not see {chord} pressed")).into());
    }
    if matches!(outcome, Ok(()) | Err(Fault::Browser(Failure::Dialog(_)))) {
        action.done.push(format!("pressed {chord}").into());
    }
    outcome
}
