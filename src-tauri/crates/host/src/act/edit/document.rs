//! Edits a document as a person does, by selection, keys and paste, and checks the result in the editor itself.

use tabrein_guard::edit::{Content, Placement, Plan, Step, TextKind, Verdict};
use tabrein_page::{Element, content_lines, quote};
use tabrein_protocol::editing::Coverage;
use tabrein_protocol::model::NodeId;
use tabrein_protocol::script::{Field, FieldKind, Selection};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, ToolError};

use crate::act::action::Action;
use crate::act::edit::editor::Editor;
use crate::act::edit::field::focus;
use crate::act::edit::overwrite::{admit_losses, note_written};
use crate::act::edit::typing::Typing;
use crate::browser::error::{Fault, Outcome, refuse};

/// More could keep a rich editor busy for longer than a page may take to answer.
const MAX_RICH_CHARS: usize = 100_000;
const MAX_QUOTED_CHARS: usize = 300;
const MAX_LISTED_LINES: usize = 12;

/// The part of a document that a target means, if it is not all of it.
#[derive(Default)]
pub struct Part {
    /// A paragraph or a cell.
    pub block: Option<NodeId>,
    /// The words of a line.
    pub line: Option<String>,
}

/// Notes the step, and anything that the agent should know of its result. False if the editor is left empty.
pub async fn edit_document(
    action: &mut Action<'_>,
    element: Element,
    field: &Field,
    part: &Part,
    typing: &Typing,
) -> Outcome<bool> {
    let Typing { content, placement, .. } = typing;
    let mut editor = Editor::open(action, element, field, part.block, *placement != Placement::Caret).await?;
    admit_content(action, &editor, content)?;
    if editor.coverage != Coverage::Whole {
        return edit_unread(action, &mut editor, field, typing).await.map(|()| true);
    }
    // Words that are not in the editor are its caption.
    let line = part.line.as_deref().filter(|_| part.block.is_none() || editor.view.has_part());
    let plan = editor.view.plan(placement, line, content).map_err(|error| editor.named(action, error))?;
    if !typing.overwrite {
        admit_losses(action.context, &editor.name, &plan.losses)?;
    }
    take_focus(action, &editor, if *placement == Placement::Caret { Selection::Caret } else { Selection::Keep })
        .await?;
    match editor.take_steps(action, &plan.steps).await {
        Ok(()) => verify(action, &editor, &plan, content).await,
        Err(Fault::Tool(error)) if error.code == Code::NotActionable && editor.has_changed() => {
            Err(abandon(action, &editor, error).await)
        }
        Err(fault) => Err(fault),
    }
}

/// Selects a passage, and notes the step.
pub async fn select_passage(
    action: &mut Action<'_>,
    element: Element,
    field: &Field,
    part: &Part,
    passage: &str,
) -> Outcome<()> {
    let mut editor = Editor::open(action, element, field, part.block, true).await?;
    if editor.coverage != Coverage::Whole || field.protected {
        let why = "does not give its text, so no passage can be selected in it. Use the pointer or the arrow keys.";
        return Err(editor.named(action, Code::NotActionable.because(why)));
    }
    let ((start, end), shown) = editor.view.select(passage).map_err(|error| editor.named(action, error))?;
    let shown = clipped(shown);
    take_focus(action, &editor, Selection::Keep).await?;
    editor.select(action, start, end).await?;
    if editor.is_widened() {
        let why = "has that passage in folded lines, so more than it is selected. Unfold them, and select again.";
        return Err(editor.named(action, Code::NotActionable.because(why)));
    }
    action.add_step(editor.name.with_prefix(&format!("selected {shown} in ")));
    action.findings.has_unseen_effect = true;
    // An editor may look at a new selection only from a timer.
    action.settle().await
}

async fn take_focus(action: &mut Action<'_>, editor: &Editor, selection: Selection) -> Outcome<()> {
    focus(action, editor.element, selection).await?;
    // Focus may have made a password manager add its frame, on which Chrome takes the debugger away.
    if action.is_trusted() {
        action.attach_again().await?;
    }
    Ok(())
}

fn admit_content(action: &Action<'_>, editor: &Editor, content: &Content) -> Outcome<()> {
    if content.html.is_some() && editor.kind != TextKind::Rich {
        return Err(editor.named(action, Code::BadRequest.because("holds plain text. Leave `format` out.")));
    }
    if editor.kind == TextKind::Rich && content.text.chars().nth(MAX_RICH_CHARS).is_some() {
        let why =
            "takes at most 100,000 characters in one call, so nothing was typed. Send them in parts, with `append`.";
        return Err(editor.named(action, Code::TooLarge.because(why)));
    }
    // The page would fetch it at once, from a site that the user's rules have had no say on.
    let site = action.snapshot().site(editor.element.frame);
    if content.pictures().iter().any(|address| !site.join(address).same_origin(&site)) {
        return refuse(
            Code::BadRequest,
            "the content has a picture from another site, so nothing was typed. Link to it, or add it with the \
             editor's own button.",
        );
    }
    Ok(())
}

/// A terminal, or an editor that gives its text to no one. Nothing is sent twice, and nothing is undone.
async fn edit_unread(action: &mut Action<'_>, editor: &mut Editor, field: &Field, typing: &Typing) -> Outcome<()> {
    let (is_terminal, text) = (field.kind == FieldKind::Terminal, typing.content.text.clone());
    let refusal = |code: Code, why: &str| Err(editor.named(action, code.because(why)));
    let (first, cleared) = match (&typing.placement, editor.coverage) {
        (Placement::Passage(_), _) => {
            return refusal(
                Code::NotActionable,
                "does not give its text, so `replace` cannot find the place. Use keys.",
            );
        }
        (Placement::All, Coverage::Selectable) if !typing.overwrite => {
            return refusal(Code::BadRequest, "may hold more than you were shown. Use `append`, or pass overwrite.");
        }
        (Placement::All, Coverage::Selectable) => (vec![Step::Select(0, 0), Step::Delete], ""),
        (Placement::End, _) if !is_terminal => (vec![Step::Select(u32::MAX, u32::MAX)], ""),
        (Placement::All, _) if !is_terminal => (Vec::new(), "the text went in at its caret and cleared nothing, and "),
        _ => (Vec::new(), ""),
    };
    take_focus(action, editor, Selection::Keep).await?;
    let steps: Vec<_> = first.into_iter().chain((!text.is_empty()).then_some(Step::Insert(text))).collect();
    editor.take_steps(action, &steps).await?;
    action.add_step(editor.name.clone().with_prefix("typed into "));
    let what = if is_terminal { "a terminal keeps no text to compare" } else { "this editor does not give its text" };
    action.add_step(format!("note: {what}, so {cleared}the result cannot be checked").into());
    action.findings.has_unseen_effect = true;
    Ok(())
}

async fn verify(action: &mut Action<'_>, editor: &Editor, plan: &Plan, content: &Content) -> Outcome<bool> {
    let note = |words: &str| editor.name.clone().with_prefix("note: ").with_suffix(words);
    let typed = editor.name.clone().with_prefix("typed into ");
    action.settle().await?;
    let after = match editor.read(action).await {
        Err(Fault::Browser(Failure::Gone)) => {
            action.add_step(typed);
            action.add_step(note(" has left the page, so the result cannot be checked"));
            return Ok(true);
        }
        after => after?,
    };
    let verdict = plan.verdict(&editor.view, &after);
    if verdict == Verdict::Wrong {
        let why = match after.is_as(&editor.view) {
            true => "did not take the edit, and is as it was. It may be read-only, or limit its length.".to_owned(),
            false => {
                format!("did not come out as asked. It made:\n{}", differing_lines(editor.view.shown(), after.shown()))
            }
        };
        let error = Code::NotActionable.because(format!("{} {why}", action.context.show(&editor.name)));
        return Err(if after.is_as(&editor.view) { error.into() } else { abandon(action, editor, error).await });
    }
    action.add_step(typed);
    match verdict {
        Verdict::Reformatted => action.add_step(note(" changed the quotes, dashes or spacing of the text")),
        Verdict::Emptied => action.add_step(note(" is empty again, so what became of the text cannot be checked")),
        Verdict::Exact | Verdict::Wrong => {}
    }
    action.findings.has_unseen_effect |= verdict == Verdict::Emptied || !after.is_as(&editor.view);
    note_written(action.context, editor.view.shown(), after.shown(), &content.text);
    Ok(verdict != Verdict::Emptied)
}

/// Undoes what the edit has done, and adds to its error how the editor stands now.
async fn abandon(action: &mut Action<'_>, editor: &Editor, error: ToolError) -> Fault {
    let standing = match editor.undo(action).await {
        Ok(true) => "That was undone, so it is as it was before this call. Try a smaller edit, or keys.".to_owned(),
        _ => match editor.read(action).await {
            Ok(now) if now.is_as(&editor.view) => "It is as it was before this call.".to_owned(),
            Ok(now) => format!(
                "That could not be undone. Correct it before anything is saved. Where it has changed, it now holds:\n{}",
                differing_lines(editor.view.shown(), now.shown())
            ),
            Err(_) => "That could not be undone. Read the page before anything is saved.".to_owned(),
        },
    };
    error.code.because(format!("{}\n{standing}", error.message)).into()
}

/// The lines of `after` between those that both begin and end with.
fn differing_lines(before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let start = before.iter().zip(&after).take_while(|(one, other)| one == other).count();
    let end =
        before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let differing = &after[start..after.len() - end];
    if differing.is_empty() {
        return "(no new text, but a line, a link, a picture or a block's style is not as it should be)".to_owned();
    }
    let mut listed: Vec<String> =
        differing.iter().take(MAX_LISTED_LINES).map(|line| line.chars().take(MAX_QUOTED_CHARS).collect()).collect();
    listed.extend((differing.len() > MAX_LISTED_LINES).then(|| "…".to_owned()));
    content_lines(&listed.join("\n")).iter().map(|line| line.bare()).collect::<Vec<_>>().join("\n")
}

fn clipped(text: &str) -> String {
    quote(&crate::reply::lists::clipped(text, MAX_QUOTED_CHARS))
}
