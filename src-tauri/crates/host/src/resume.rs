//! Goes from one field of a form to the next without reading the page again, where the page has not changed.

use std::rc::Rc;

use tabrein_page::Element;
use tabrein_protocol::Target;
use tabrein_protocol::script::{Advance, Field, Resume};
use tabrein_settings::SiteMode;

use crate::action::Action;
use crate::resolve::Use;

/// An element of the top frame, and the version of the walk that found it.
#[derive(Clone, Copy)]
pub struct Spotted {
    pub element: Element,
    pub version: u32,
}

impl Action<'_> {
    /// What the target names in the page as it was last read.
    pub async fn spot(&self, target: &Target) -> Option<Spotted> {
        let read = self.job.caller.agent.look(&self.job.tab.handle).known?;
        // Whether the user still shares the tab is only learnt by a read.
        let is_plain =
            matches!(target, Target::Ref(_) | Target::Text(_)) && self.job.settings().sites.mode != SiteMode::Shared;
        if !is_plain || !Rc::ptr_eq(&read.page, &self.seen.page) {
            return None;
        }
        let found = self.job.locate(&self.seen, target, Use::FillOn).await.ok()?;
        (found.element.frame == 0 && found.text.is_none())
            .then_some(Spotted { element: found.element, version: read.tree.version })
    }

    /// The element and its description, if it is in reach and the steps so far have left the page as it was read.
    pub async fn resume(&mut self, Spotted { element, version }: Spotted) -> Option<(Element, Field)> {
        let field = match self.advanced.take() {
            Some(field) if field.node == element.node => field,
            _ => self.job.script(self.seen.document(0), Resume { node: element.node, version }).await.ok()??,
        };
        Some((element, field))
    }

    /// Does in one exchange what is otherwise three: reads `typed` back, and describes and focuses the next field.
    /// False unless all of that went well.
    pub async fn advance(&mut self, typed: Element, text: &str, Spotted { element, version }: Spotted) -> bool {
        if typed.frame != 0 {
            return false;
        }
        let heard = self.hearing.is_none_or(|hearing| hearing.focus);
        let advance = Advance { from: typed.node, holding: text.to_owned(), node: element.node, version, heard };
        self.advanced = self.job.script(self.seen.document(0), advance).await.ok().flatten();
        self.focused = self.advanced.is_some().then_some(element);
        self.advanced.is_some()
    }
}
