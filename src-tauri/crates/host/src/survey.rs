//! The first look at a tab: what it shows, whether that may be read, and whether it can answer.

use std::rc::Rc;

use serde_json::json;
use tabrein_guard::Location;
use tabrein_guard::sites::Visit;
use tabrein_protocol::Code;
use tabrein_protocol::packed::Walked;
use tabrein_protocol::worker::{
    Begin, Destination, Failure, Go, InspectAndWalk, InspectedAndWalked, Settle, TabInfo, TabState, Wake,
};

use crate::fault::{Outcome, refuse};
use crate::job::Job;
use crate::known::{Known, RawTree};
use crate::reading::{Wish, top_frame};

/// What a read starts from.
pub struct Survey {
    pub state: TabState,
    /// True only if [`Job::wake`] has nothing left to do.
    pub is_awake: bool,
    /// This agent's last read of the tab.
    pub known: Option<Rc<Known>>,
    /// What has changed in the top frame since `known`, if that has been asked already.
    pub walked: Option<Walked>,
}

impl Job<'_> {
    /// The tab's state and its top document, which has been judged.
    pub async fn top_document(&self) -> Outcome<(TabState, String)> {
        let state = self.awake().await?;
        let top = top_frame(&state).ok_or(Failure::Restricted)?;
        self.admit_tab(&TabInfo { url: top.url.clone(), ..state.info.clone() })?;
        let document = top.document.clone();
        Ok((state, document))
    }

    /// The tab's state, once it shows a web page that can answer. One that the browser has put to sleep is woken.
    pub async fn awake(&self) -> Outcome<TabState> {
        self.rouse(self.inspect().await?).await
    }

    /// As [`Job::awake`]. A document that this agent has read before, and still may, is walked in the same exchange.
    pub async fn survey(&self, wish: Wish<'_>, wake: Wake) -> Outcome<Survey> {
        let known = self.caller.agent.look(&self.tab.handle).known;
        // A document keeps its site. Whether its tab is still shared is not known yet, so that does not count.
        let is_allowed = |tree: &&RawTree| {
            let location = Location::of(&tree.url);
            location.is_web() && self.caller.admit(Visit { location: &location, shared: false, writes: false }).is_ok()
        };
        let tree = known.as_ref().map(|known| &known.tree).filter(is_allowed);
        let document = tree.map(|tree| tree.document.to_string());
        let walk = json!(tree.map(|tree| self.walk_for(wish, &tree.document, Some(tree))));
        let wake = if self.may_wake() { wake } else { Wake::Never };
        let url = tree.map(|tree| tree.url.clone());
        let answer = self.send(InspectAndWalk { tab: self.id(), document, walk, wake }).await;
        answer.as_ref().ok().map(|answer| &answer.state.info.url).or(url.as_ref()).inspect(|url| self.note_site(url));
        let InspectedAndWalked { state, walked, awake } = answer?;
        Ok(Survey { state: self.rouse(state).await?, is_awake: awake && self.may_wake(), known, walked })
    }

    async fn rouse(&self, mut state: TabState) -> Outcome<TabState> {
        self.admit_tab(&state.info)?;
        if let Some(dialog) = state.dialog {
            return Err(Failure::Dialog(self.caller.readable_part(dialog)).into());
        }
        let location = Location::of(&state.info.url);
        if !location.is_web() && !location.is_inherited() {
            return Err(Failure::Restricted.into());
        }
        let had_a_page = top_frame(&state).is_some_and(|top| Location::of(&top.url).is_web());
        if state.info.unloaded && !state.info.discarded && had_a_page {
            return Err(Failure::Crashed.into());
        }
        if state.info.discarded || state.info.unloaded {
            self.send(Begin { tab: self.id(), documents: Vec::new() }).await?;
            self.send(Go { tab: self.id(), to: Destination::Reload }).await?;
            self.send(Settle { tab: self.id() }).await?;
            self.wake().await?;
            state = self.inspect().await?;
            self.admit_tab(&state.info)?;
        } else if state.info.frozen && !self.wake().await? {
            return refuse(
                Code::PageUnresponsive,
                "the browser has frozen this tab, and only its debugger can wake it. Navigate to \"reload\", or ask \
                 the user to look at the tab.",
            );
        }
        Ok(state)
    }
}
