//! What a page's private fields hold, which its logs, its storage and a script's result must not show either.

use futures_util::future::join_all;
use tabrein_guard::Redactor;
use tabrein_protocol::script::PrivateValues;
use tabrein_protocol::toolbox::PrivateFields;
use tabrein_protocol::worker::TabState;
use tabrein_protocol::{Code, Raw};

use crate::fault::{Fault, Outcome};
use crate::job::Job;

impl Job<'_> {
    /// What the tab's readable frames say of their private fields, taken together.
    pub async fn secrecy(&self, state: &TabState) -> Outcome<PrivateFields> {
        let places = |mut id: i32| {
            let next = || state.frames.iter().find(|frame| frame.id == id).inspect(|frame| id = frame.parent);
            std::iter::from_fn(next).take(state.frames.len()).map(|frame| frame.url.clone()).collect::<Vec<_>>()
        };
        let frames = state.frames.iter().filter(|frame| !frame.failed && self.may_show(&places(frame.id), &state.info));
        let asked =
            frames.map(async |frame| (frame, self.script(&frame.document, PrivateValues { scripting: false }).await));
        let mut all = PrivateFields::default();
        for (frame, answer) in join_all(asked).await {
            let one = match answer {
                Ok(one) => one,
                // A frame that takes no script has had nothing typed into it by Tabrein.
                Err(Fault::Browser(_)) if frame.id != 0 => continue,
                Err(fault) => return Err(fault),
            };
            all.secret_typed |= one.secret_typed;
            all.scripted |= one.scripted;
            all.filled |= one.filled;
            all.values.extend(one.values);
        }
        Ok(all)
    }

    /// A redactor that also masks what private fields hold, which a page may well log or store.
    pub fn masking(&self, redactor: &Redactor, fields: &[Raw]) -> Outcome<Redactor> {
        let too_much = |_| Code::TooLarge.because("the page's private fields hold too much to mask. Reload it first.");
        Ok(redactor.with_fields(&self.caller.host.typed.values(), fields).map_err(too_much)?)
    }
}
