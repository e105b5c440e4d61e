//! Which ranges of a document an edit changes, and what that would destroy.

use std::ops::Range;

use tabrein_protocol::editing::SpanKind;
use tabrein_protocol::{Code, ToolError};

use super::changes::{Change, changes};
use super::format::Content;
use super::passage::Located;
use super::steps::Step;
use super::view::{DocumentView, TextKind};
use crate::gate::admit_input;

/// What new text takes the place of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placement {
    All,
    End,
    Passage(String),
    Caret,
}

/// Something that an edit would destroy, as it is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    Line(String),
    Link(String),
    Picture(String),
    Rule,
    Embed(String),
    /// Masked or hidden text, which is never shown.
    Concealed,
}

pub struct Plan {
    pub steps: Vec<Step>,
    pub losses: Vec<Loss>,
    /// In the true text, from the last to the first. Empty for text that goes in at the caret.
    pub(super) edits: Vec<(Range<usize>, String)>,
    pub(super) content: Content,
    pub(super) is_at_caret: bool,
}

impl DocumentView {
    /// `line` narrows the edit to the line that has those words. An error's message follows the editor's name.
    pub fn plan(&self, placement: &Placement, line: Option<&str>, content: &Content) -> Result<Plan, ToolError> {
        let is_lines = matches!(placement, Placement::Passage(passage) if passage.contains('\n'));
        let part = self.part_for(line.filter(|_| !is_lines))?;
        let scope = part.clone().unwrap_or(0..self.text.len());
        let mut plan = Plan {
            steps: Vec::new(),
            losses: Vec::new(),
            edits: Vec::new(),
            content: content.clone(),
            is_at_caret: *placement == Placement::Caret,
        };
        match placement {
            Placement::Caret => plan.steps.extend(Step::insert(&content.text, content.html.as_deref())),
            Placement::End
                if part.is_none()
                    && self.is_in_cell(scope.end)
                    && (content.starts_block || content.text.contains('\n')) =>
            {
                let why = "ends in a table, so new lines would go into its last cell. Move the caret below it with keys, \
                           and type with no target.";
                return Err(Code::NotActionable.because(why));
            }
            Placement::End => self.plan_append(&mut plan, scope),
            Placement::Passage(passage) => {
                let located = self.locate(&self.shown_of(&scope), &Content::plain(passage).text, &content.text)?;
                self.plan_changes(&mut plan, &located)?;
            }
            Placement::All => {
                let shown = self.shown_of(&scope);
                let lines = self.shown[shown.clone()].lines().filter(|line| !line.trim().is_empty());
                plan.losses.extend(lines.map(|line| Loss::Line(line.to_owned())));
                let text = self.without_reply_escapes(&content.text);
                let has_objects = self.source_of(&shown) != scope;
                if part.is_some() && !has_objects && !text.contains('\n') {
                    let (quoted, offsets) = (self.shown[shown.clone()].to_owned(), (shown.start..=shown.end).collect());
                    self.plan_changes(&mut plan, &Located { quoted, replacement: text, offsets })?;
                } else {
                    self.plan_edit(&mut plan, scope, &text);
                }
            }
        }
        Ok(plan)
    }

    /// Where a passage is, for [`Step::Select`], and how it is shown.
    pub fn select(&self, passage: &str) -> Result<((u32, u32), &str), ToolError> {
        let scope = self.shown_of(&self.part.clone().unwrap_or(0..self.text.len()));
        let shown = self.around_masks(self.locate(&scope, &Content::plain(passage).text, "")?.whole());
        Ok((self.in_utf16(&self.source_of(&shown)), &self.shown[shown]))
    }

    fn part_for(&self, line: Option<&str>) -> Result<Option<Range<usize>>, ToolError> {
        let within = self.shown_of(&self.part.clone().unwrap_or(0..self.text.len()));
        let Some(words) = line.filter(|_| self.shown[within.clone()].contains('\n')) else {
            return Ok(self.part.clone());
        };
        let line = self.line_with(&within, words).ok_or_else(|| {
            Code::AmbiguousTarget.because("has no single line with that text. Give its ref as target, with `replace`.")
        })?;
        Ok(Some(self.source_of(&line)))
    }

    fn plan_append(&self, plan: &mut Plan, scope: Range<usize>) {
        let (mut at, mut text) = (scope.end, plan.content.text.clone());
        let has_spare_line = self.has_spare_line && scope == (0..self.text.len());
        if has_spare_line && plan.content.html.is_none() && text.len() > 1 && text.starts_with('\n') {
            text.remove(0);
        } else if has_spare_line && !plan.content.starts_block {
            at -= 1;
        }
        if plan.content.starts_block && !self.text[..at].ends_with('\n') && at > 0 {
            let (end, _) = self.in_utf16(&(at..at));
            plan.steps.extend([Step::Select(end, end), Step::Insert("\n".to_owned())]);
            plan.steps.extend(Step::insert(&text, plan.content.html.as_deref()));
            return plan.edits.push((at..at, format!("\n{text}")));
        }
        self.plan_edit(plan, at..at, &text);
    }

    fn plan_changes(&self, plan: &mut Plan, located: &Located) -> Result<(), ToolError> {
        let Located { quoted, replacement, .. } = located;
        let source = |change: &Change| self.source_of(&self.around_masks(located.range(&change.old)));
        if plan.content.html.is_some() {
            self.plan_edit(plan, self.source_of(&self.around_masks(located.whole())), replacement);
            return admit_input(replacement);
        }
        let may_join = |old: &Range<usize>| self.is_uniform(&located.range(old));
        let in_quotation =
            |shown: usize| located.offsets.binary_search(&shown).ok().filter(|&at| quoted.is_char_boundary(at));
        let links = self.spans.iter().filter(|span| span.kind == SpanKind::Link).map(|span| self.shown_of(&span.range));
        let links = links.filter_map(|link| Some(in_quotation(link.start)?..in_quotation(link.end)?));
        let links: Vec<_> = links.filter(|link| !link.is_empty()).collect();
        for words in changes(quoted, replacement, &links, may_join).into_iter().rev() {
            let is_in_link = self.link_around(&source(&words)).is_some();
            let change = if is_in_link { words } else { words.trimmed(quoted, replacement) };
            let shown = located.range(&change.old);
            let wide = self.around_masks(shown.clone());
            let kept = [wide.start..shown.start, shown.end..wide.end].map(|range| &self.shown[range]);
            let text = [kept[0], &replacement[change.new.clone()], kept[1]].concat();
            let word = replacement[..change.new.start].rsplit(char::is_whitespace).next().unwrap_or_default();
            admit_input(if text.contains('…') { [word, &text].concat() } else { text.clone() }.as_str())?;
            self.plan_edit(plan, source(&change), &text);
        }
        Ok(())
    }

    /// Adds an edit that puts `text` in place of a range of the true text, which lies before all those so far.
    fn plan_edit(&self, plan: &mut Plan, range: Range<usize>, text: &str) {
        let is_plain = plan.content.html.is_none();
        if range.is_empty() && text.is_empty() && is_plain {
            return;
        }
        let (range, text) = if is_plain { self.at_end_of_line(range, text) } else { (range, text.to_owned()) };
        let is_inline = is_plain && !text.is_empty() && !text.contains('\n') && !self.is_everything(&range);
        let link = self.link_around(&range).filter(|_| is_inline);
        plan.steps.extend(self.steps_for(&range, &text, plan.content.html.as_deref(), link.as_ref()));
        self.add_losses(plan, &range, link);
        plan.edits.push((range, text));
    }

    fn add_losses(&self, plan: &mut Plan, range: &Range<usize>, kept_link: Option<Range<usize>>) {
        let shown = self.shown_of(range);
        if self.masks.iter().any(|mask| mask.start < shown.end && shown.start < mask.end) {
            plan.losses.push(Loss::Concealed);
        }
        for span in self.spans.iter().filter(|span| range.start <= span.range.start && span.range.end <= range.end) {
            plan.losses.extend(match span.kind {
                SpanKind::Format | SpanKind::Block => None,
                SpanKind::Link if kept_link.as_ref() == Some(&span.range) => None,
                SpanKind::Link => Some(Loss::Link(self.shown[self.shown_of(&span.range)].to_owned())),
                SpanKind::Picture => Some(Loss::Picture(span.label.clone())),
                SpanKind::Rule => Some(Loss::Rule),
                SpanKind::Embed => Some(Loss::Embed(span.label.clone())),
                // An element that is not drawn goes only with the text on both sides of it, or with everything.
                SpanKind::Hidden
                    if span.range.is_empty()
                        && range.len() < self.text.len()
                        && (span.range.start == range.start
                            || span.range.end == range.end && !self.text[range.clone()].contains('\n')) =>
                {
                    None
                }
                SpanKind::Hidden => Some(Loss::Concealed),
            });
        }
    }

    fn link_around(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let links = self.spans.iter().filter(|span| span.kind == SpanKind::Link).map(|span| span.range.clone());
        links.into_iter().find(|link| !range.is_empty() && link.start <= range.start && range.end <= link.end)
    }

    /// Whether a stretch of the shown text could be typed again with nothing lost.
    fn is_uniform(&self, shown: &Range<usize>) -> bool {
        let source = self.source_of(shown);
        let is_inside = |at: usize| source.start < at && at < source.end;
        self.text[source.clone()] == self.shown[shown.clone()]
            && !(self.kind == TextKind::Rich && self.shown[shown.clone()].contains('\n'))
            && !self.spans.iter().any(|span| is_inside(span.range.start) || is_inside(span.range.end))
    }

    /// A mask is edited whole or not at all.
    fn around_masks(&self, shown: Range<usize>) -> Range<usize> {
        let around = |at: usize| self.masks.iter().find(|mask| mask.start < at && at < mask.end);
        around(shown.start).map_or(shown.start, |mask| mask.start)..around(shown.end).map_or(shown.end, |mask| mask.end)
    }
}
