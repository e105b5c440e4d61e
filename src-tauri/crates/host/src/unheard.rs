//! Fills several fields in one exchange, on a page in which no script listens to typing. No key is sent, as nothing
//! could tell.

use tabrein_protocol::script::{InsertAll, Selection};
use tabrein_protocol::tools::FormField;
use tabrein_protocol::worker::HearsTyping;

use crate::action::Action;
use crate::fault::Outcome;
use crate::resolve::Found;
use crate::typing::Typed;

/// For fewer, asking the page costs what it saves.
const MIN_FIELDS: usize = 2;

impl Action<'_> {
    /// Fills as many of `fields`, from the first on, as are empty text fields in reach.
    pub async fn fill_unheard(&mut self, fields: &[FormField]) -> Outcome<Vec<Typed>> {
        let mut run = Vec::new();
        for field in fields.iter().take_while(|_| self.trusted && self.hearing.is_none_or(|hearing| !hearing.typing)) {
            let Some(text) = field.value.as_ref().filter(|text| !text.is_empty()) else { break };
            let Some(spotted) = self.spot(&field.target).await else { break };
            let control = self.seen.page.subject(spotted.element).and_then(|subject| self.seen.page.control(subject));
            if !control.is_some_and(|control| matches!(control.role.as_str(), "textbox" | "searchbox" | "spinbutton")) {
                break;
            }
            run.push((spotted, text));
        }
        if run.len() < MIN_FIELDS {
            return Ok(Vec::new());
        }
        self.job.admit_frame(&self.seen, 0)?;
        if self.hearing.insert(self.job.send(HearsTyping { tab: self.job.id() }).await?).typing {
            return Ok(Vec::new());
        }
        let document = self.seen.document(0).clone();
        let texts = run.iter().map(|(spotted, text)| (spotted.element.node, (*text).clone())).collect();
        self.job.check()?;
        let had_acted = self.job.caller.acted.replace(true);
        self.focused = None;
        let count = self.job.script(&document, InsertAll { texts, version: run[0].0.version }).await?;
        self.job.caller.acted.set(had_acted || count > 0);
        let mut typed = Vec::new();
        for (spotted, text) in run.into_iter().take(count as usize) {
            let (name, parts) =
                (Found::at(spotted.element).name(&self.seen), vec![(spotted.element.node, text.clone())]);
            self.done.push(name.clone().after("typed into "));
            typed.push(Typed { document: document.clone(), parts, selection: Selection::All, name });
        }
        Ok(typed)
    }
}
