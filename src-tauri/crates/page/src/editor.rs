//! The content of editors and long fields: how it is laid out, and which of it a line shows.

use std::hash::{DefaultHasher, Hash, Hasher};

use tabrein_protocol::model::{BlockKind, Control};

use crate::output::{escape, quote};
use crate::page::{Line, LineKind, Page, Span, Subject};
use crate::render::{Draft, MAX_VALUE_CHARS, spoken, without_breaks};
use crate::{Output, View};

pub(crate) const EDITOR_END: &str = "note: end of the editor";

/// A piece of editable content. Its hash is how an agent is known to have been shown it.
#[derive(Clone, Copy)]
pub enum ContentKey<'a> {
    /// A line or a cell.
    Text(&'a str),
    Link(&'a str),
    Object(&'a str),
}

impl ContentKey<'_> {
    /// The same with or without the Markdown that a reading adds.
    pub fn hash(self) -> u64 {
        let (Self::Text(text) | Self::Link(text) | Self::Object(text)) = self;
        let text = text.trim_start().trim_start_matches("[x]").trim_start_matches("[ ]");
        let mut hasher = DefaultHasher::new();
        std::mem::discriminant(&self).hash(&mut hasher);
        text.replace(|character: char| character.is_whitespace() || "*_~`^".contains(character), "").hash(&mut hasher);
        hasher.finish()
    }
}

/// The keys of each line of a text, and of each cell of a row.
pub(crate) fn text_keys(text: &str) -> impl Iterator<Item = u64> {
    let cells = text.lines().filter(|line| line.contains('\t')).flat_map(|line| line.split('\t'));
    text.lines().chain(cells).map(|text| ContentKey::Text(text).hash())
}

/// Text that is not on the page, such as the clipboard's, as a block of code.
pub fn content_lines(text: &str) -> Vec<Output> {
    let line =
        |text: &str| Output { shows: text_keys(text).collect(), ..escape(without_breaks(text).trim_end()).into() };
    let fence = || Output::from("```".to_owned());
    [fence()].into_iter().chain(text.lines().map(|text| line(text).defused())).chain([fence()]).collect()
}

fn has_state(control: &Control<String>, wanted: &[&str]) -> bool {
    control.states.iter().flatten().any(|state| wanted.contains(&state.as_str()))
}

/// Whether the value is written as lines under its control.
pub(crate) fn has_lines(control: &Control<String>) -> bool {
    let Some(value) = &control.value else { return false };
    has_state(control, &["code", "terminal", "sheet"]) && value.contains('\n')
        || control.role == "textbox" && value.chars().nth(MAX_VALUE_CHARS).is_some()
}

pub(crate) fn partial_note(control: &Control<String>) -> Option<String> {
    let (what, how) = match has_state(control, &["terminal"]) {
        true => ("terminal", "scroll with collect on it"),
        false => ("editor", "press_key \"Mod+a Mod+c\" on it"),
    };
    let name = || quote(&control.name);
    has_state(control, &["partial"]).then(|| {
        format!("partial read: the {what} {} shows only the lines that it draws; {how} gives the rest", name())
    })
}

impl Page {
    /// Marks the end of an editor's content, and what of it an outline puts off. Of a terminal that is the start.
    pub(crate) fn end_editor(&mut self, editor: usize) {
        let block = &self.blocks[editor];
        let is_terminal =
            self.editor_control(editor).is_some_and(|at| has_state(&self.controls[at].control, &["terminal"]));
        let is_code = self.blocks.get(editor + 1).is_some_and(|inner| inner.element == block.element);
        let mut lines: Vec<_> = block.lines.clone().filter(|&line| self.lines[line].is_in_editor).collect();
        if is_terminal {
            lines.reverse();
        }
        let end = Line { kind: LineKind::EditorEnd, block: block.parent.unwrap_or_default(), ..Line::default() };
        let mut length = 0;
        for line in lines {
            length += if length > MAX_VALUE_CHARS { 0 } else { self.plain(line).len() + 1 };
            self.lines[line].is_deferred = length > MAX_VALUE_CHARS;
        }
        self.lines.extend((!is_code).then_some(end));
    }

    /// Whether the marked element holds a code editor or a terminal whose text is all there, with no need to scroll.
    pub fn marks_whole_editor(&self) -> bool {
        let mut controls = self.marked_controls().map(|(_, control)| control);
        controls.any(|control| has_state(control, &["code", "terminal", "sheet"]) && !has_state(control, &["partial"]))
    }

    /// The control of the editor that a block stands for, as the lines of a value do.
    pub(crate) fn editor_control(&self, block: usize) -> Option<usize> {
        let element = self.blocks[block].element;
        let mut same = self.ancestors(block).map(|at| &self.blocks[at]).take_while(|outer| outer.element == element);
        same.find(|outer| outer.kind == BlockKind::Editor)?.controls.start.checked_sub(1)
    }

    /// The number of a line of code in its editor.
    pub(crate) fn line_number(&self, subject: Subject) -> Option<usize> {
        let Subject::Block(block) = subject else { return None };
        let code = &self.blocks[self.blocks[block].parent?];
        (code.kind == BlockKind::Code && self.editor_control(block).is_some())
            .then(|| self.blocks[block].lines.start - code.lines.start)
    }

    /// The keys of the editable content that a line shows in this view.
    pub(crate) fn content_keys(&self, line: &Line, view: View) -> Vec<u64> {
        let (mut keys, mut text) = (Vec::new(), String::new());
        for span in &line.spans {
            match span {
                Span::Control(index) if !line.is_in_editor => keys.extend(value_keys(&self.controls[*index].control)),
                _ if !line.is_in_editor => {}
                Span::Control(index) => {
                    let control = &self.controls[*index].control;
                    text += &spoken(control);
                    let is_shown_as_link = control.role == "link" && view != View::Text;
                    keys.extend(is_shown_as_link.then(|| ContentKey::Link(&spoken(control)).hash()));
                }
                Span::Text(more) | Span::Label(more) => text += more,
                Span::Image(alt) => keys.push(ContentKey::Object(alt).hash()),
                Span::Cell(_) => text.push('\t'),
            }
        }
        keys.extend(text_keys(&text));
        keys
    }
}

pub(crate) fn value_keys(control: &Control<String>) -> impl Iterator<Item = u64> {
    let is_whole = |value: &&str| value.chars().nth(MAX_VALUE_CHARS).is_none();
    text_keys(control.value.as_deref().filter(is_whole).unwrap_or_default())
}

/// Moves the later lines of long editors behind the page, so that what follows an editor is in the first reply.
pub(crate) fn with_long_editors_last(drafts: Vec<Draft>) -> Vec<Draft> {
    let (mut page, mut rest) = (Vec::with_capacity(drafts.len()), Vec::new());
    let mut drafts = drafts.into_iter().peekable();
    let mut number = 0;
    while let Some(draft) = drafts.next() {
        if !draft.is_deferred {
            page.push(draft);
            continue;
        }
        number += 1;
        let heading = Draft::from(format!("note: part {number}, which was left out of its editor above"));
        rest.extend([Draft { starts_part: number == 1, ..heading }, draft]);
        let first = rest.len() - 1;
        rest.extend(std::iter::from_fn(|| drafts.next_if(|next| next.is_deferred)));
        let count = rest.len() - first;
        let lines = if count == 1 { "line is" } else { "lines are" };
        page.push(format!("note: {count} {lines} left out here, and follow the page as part {number}").into());
    }
    page.extend(rest);
    page
}
