//! Types into what is drawn on a canvas. If it copies its selection as a sheet does, that is how the cells are checked.

use tabrein_guard::edit::{Cells, Loss, Placement};
use tabrein_page::{ContentKey, Element, quote};
use tabrein_protocol::editing::ClipboardOperation;
use tabrein_protocol::script::{ClipboardKey, FieldKind, Selection};
use tabrein_protocol::{Chord, Code, Modifier};

use crate::act::action::Action;
use crate::act::click::click_element;
use crate::act::edit::field::focus;
use crate::act::edit::overwrite::admit_losses;
use crate::act::edit::typing::Typing;
use crate::act::keyboard::{focused_in, send_keys};
use crate::act::keys::{key_event, keystrokes};
use crate::browser::error::{Outcome, refuse};
use crate::read::target::Found;

/// The range is selected key by key.
const MAX_ROWS_AND_COLUMNS: usize = 1000;
const MAX_LISTED_CELLS: usize = 20;

/// `found` is a point on the canvas, or the hidden field that takes its input. Answers with what has the focus.
pub async fn type_on_canvas(action: &mut Action<'_>, found: &Found, typing: &Typing) -> Outcome<Element> {
    let (name, text) = (action.name_of(found.element), &typing.content.text);
    let wanted = Cells::new(text);
    let (rows, columns) = wanted.size();
    if matches!(typing.placement, Placement::End | Placement::Passage(_)) {
        return refuse(Code::BadRequest, "a cell takes its whole value. Leave `append` and `replace` out.");
    }
    if rows + columns > MAX_ROWS_AND_COLUMNS {
        return refuse(
            Code::TooLarge,
            "one call fills at most 1,000 rows and columns together. Send the table in parts.",
        );
    }
    let input = take_focus(action, found, typing).await?;
    let before = match copy_cells(action, input).await? {
        Some(_) if (rows, columns) != (1, 1) => {
            let extend = |key, count| vec![key_event(&Chord::named(key).holding(Modifier::Shift)); count - 1];
            send_keys(action, input, &[], [extend("ArrowDown", rows), extend("ArrowRight", columns)].concat()).await?;
            copy_cells(action, input).await?
        }
        cell => cell,
    };
    let Some(before) = before else {
        match (rows, columns) {
            (1, 1) => send_keys(action, input, &[], keystrokes(text)).await?,
            _ => press_shortcut(action, input, ClipboardOperation::Paste, text).await?,
        }
        action.add_step(name.with_prefix("typed into "));
        action.add_step(
            "note: it gives no text back, so the result cannot be checked; take a screenshot".to_owned().into(),
        );
        action.findings.has_unseen_effect = true;
        return Ok(input);
    };
    let old = before.shown(action.context.redactor());
    // The agent has looked at the one cell that it points at.
    if !typing.overwrite && (found.point.is_none() || before.size() != (1, 1)) {
        admit_losses(action.context, &name, &old.iter().cloned().map(Loss::Line).collect::<Vec<_>>())?;
    }
    match text.trim().is_empty() {
        true => send_keys(action, input, &[], vec![key_event(&Chord::named("Delete"))]).await?,
        false => press_shortcut(action, input, ClipboardOperation::Paste, text).await?,
    }
    action.settle().await?;
    let after = copy_cells(action, input).await?;
    if !after.as_ref().is_some_and(|after| after.hold(&wanted)) {
        let holds = list(&after.as_ref().map(|after| after.shown(action.context.redactor())).unwrap_or_default());
        if after.is_some_and(|after| after != before) {
            let undo = key_event(&Chord::typing('z').holding(Modifier::SHORTCUT));
            send_keys(action, input, &[], vec![undo]).await?;
            action.settle().await?;
        }
        let is_undone = copy_cells(action, input).await?.is_some_and(|now| now == before);
        let standing = if is_undone { "They are as before this call" } else { "That could not be undone" };
        return refuse(
            Code::NotActionable,
            format!("the cells came out as {holds}, not as asked. {standing}. Take a screenshot."),
        );
    }
    let now = after.map(|after| after.shown(action.context.redactor())).unwrap_or_default();
    let keys: Vec<_> = now.iter().map(|cell| ContentKey::Text(cell).hash()).collect();
    action.context.call.agent.shown.note_content(&action.context.tab.handle, &keys);
    let were = if old.is_empty() { "empty".to_owned() } else { list(&old) };
    action.add_step(
        name.with_prefix("typed into ")
            .with_suffix(&format!(": {rows}x{columns} cells now hold {}, and were {were}", list(&now))),
    );
    action.findings.has_unseen_effect = true;
    Ok(input)
}

async fn take_focus(action: &mut Action<'_>, found: &Found, typing: &Typing) -> Outcome<Element> {
    let is_canvas =
        action.snapshot().page.subject(found.element).and_then(|subject| action.snapshot().page.control(subject));
    match (found.point, is_canvas.is_some_and(|control| control.role == "img")) {
        (Some(_), _) => {
            click_element(action, found).await?;
            action.settle().await?;
        }
        (None, true) if typing.placement != Placement::Caret => {
            return refuse(
                Code::BadRequest,
                "that is a whole canvas. Give the cell's place as at=X,Y from a screenshot, or no target to type into \
                 what is selected.",
            );
        }
        (None, _) => focus(action, found.element, Selection::Keep).await?,
    }
    let (input, field) = focused_in(action, found.element.frame).await?;
    if !matches!(field.kind, FieldKind::Canvas | FieldKind::Other) {
        let name = action.show_element(input);
        return refuse(
            Code::NotActionable,
            format!("after the click the focus is in {name}, so nothing was typed. Use that as target."),
        );
    }
    Ok(input)
}

async fn copy_cells(action: &mut Action<'_>, input: Element) -> Outcome<Option<Cells>> {
    press_shortcut(action, input, ClipboardOperation::Copy, "").await?;
    Ok(action.settle_for_copy().await?.map(|(_, copied)| Cells::from_copy(&copied)))
}

async fn press_shortcut(
    action: &mut Action<'_>,
    input: Element,
    operation: ClipboardOperation,
    text: &str,
) -> Outcome<()> {
    let Chord { key, modifiers } =
        Chord::typing(if operation == ClipboardOperation::Paste { 'v' } else { 'c' }).holding(Modifier::SHORTCUT);
    action.watch(input.frame).await?;
    let formats = vec![("text/plain".to_owned(), text.to_owned())];
    action.script(input.frame).act(ClipboardKey { key, modifiers, operation, formats }).await
}

fn list(cells: &[String]) -> String {
    let listed: Vec<_> =
        cells.iter().take(MAX_LISTED_CELLS).map(|cell| quote(&crate::reply::lists::clipped(cell, 80))).collect();
    match cells.len() {
        0 => "nothing".to_owned(),
        count => listed.join(", ") + if count > MAX_LISTED_CELLS { ", …" } else { "" },
    }
}
