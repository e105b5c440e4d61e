//! Reads a tab: each frame's snapshot, redacted and put in its place.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tabrein_guard::sites::{Standing, Visit};
use tabrein_guard::{Location, Redactor};
use tabrein_page::{Element, FrameTree, Page};
use tabrein_protocol::Code;
use tabrein_protocol::model::{self, Item, NodeId};
use tabrein_protocol::packed::Walked;
use tabrein_protocol::script::{Holder, IntroduceFrames, Ping, Walk};
use tabrein_protocol::worker::{Failure, FrameInfo, TabInfo, TabState, Wake};
use tokio::time::timeout;

use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::known::{Known, RawTree};
use crate::memory;
use crate::survey::Survey;

const MAX_FRAMES: usize = 100;
/// A read that a navigation overtakes starts again, this many times.
const ATTEMPTS: usize = 4;
/// A frame is left out if it has not answered this long after the last of its siblings did.
const FRAME_PATIENCE: Duration = Duration::from_secs(2);
/// For frames that did not answer the last time either.
const SILENT_FRAME_PATIENCE: Duration = Duration::from_millis(250);

/// A tab at one moment.
#[derive(Clone)]
pub struct Seen {
    pub state: Rc<TabState>,
    pub page: Rc<Page>,
}

impl Seen {
    pub fn document(&self, frame: usize) -> &Arc<str> {
        &self.page.frames[frame].document
    }

    /// The site of a frame, as the browser reports it. A frame without an address of its own has its parent's.
    pub fn site(&self, frame: usize) -> Location {
        let info = self.state.frames.iter().find(|info| *info.document == **self.document(frame));
        let location = Location::of(info.map_or(&self.state.info.url, |info| &info.url));
        match self.page.frames[frame].holder {
            Some(holder) if location.is_inherited() && location.site().is_none() => self.site(holder.frame),
            _ => location,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Wish<'a> {
    /// Other than the settings' own.
    pub redactor: Option<&'a Redactor>,
    pub incremental: bool,
    pub markup: bool,
    pub mark: Option<(&'a Seen, Element)>,
    /// Gathers, for each document, the passages that redaction masks.
    pub masked: Option<&'a RefCell<HashMap<String, Vec<String>>>>,
    /// Gathers the lines that the last action made the page show, and that have gone again.
    pub passed: Option<&'a RefCell<Vec<String>>>,
}

pub fn top_frame(state: &TabState) -> Option<&FrameInfo> {
    state.frames.iter().find(|frame| frame.id == 0)
}

impl Job<'_> {
    /// Of a large page, only what shows a sign of a change is walked again.
    pub async fn read(&self) -> Outcome<Seen> {
        self.read_as(Wish { incremental: true, ..Wish::default() }).await
    }

    pub async fn read_as(&self, wish: Wish<'_>) -> Outcome<Seen> {
        self.read_from(self.survey(wish, Wake::Never).await?, wish).await
    }

    /// `survey` has just been made, with the same `wish`.
    pub async fn read_from(&self, survey: Survey, wish: Wish<'_>) -> Outcome<Seen> {
        let Survey { state, known, walked, .. } = survey;
        let (state, tree, silent) = self.walk(state, walked, wish, known.as_deref()).await?;
        let redactor = wish.redactor.unwrap_or(self.redactor());
        let lay_out = || Rc::new(Page::new(tree.redacted(redactor)).with_bare_rows(self.caller.agent.compact));
        if wish.redactor.is_some() || wish.markup || wish.mark.is_some() {
            return Ok(Seen { state, page: lay_out() });
        }
        let rules = self.caller.rules.clone();
        let unchanged = known.as_ref().filter(|known| known.tree == tree && Rc::ptr_eq(&known.rules, &rules));
        let page = unchanged.map_or_else(lay_out, |known| known.page.clone());
        memory::drop_later(known);
        let known = Rc::new(Known { tree, page: page.clone(), rules, silent });
        self.caller.agent.note_look(&self.tab.handle, |look| look.known = Some(known));
        Ok(Seen { state, page })
    }

    pub async fn read_tree(&self, wish: Wish<'_>) -> Outcome<(Rc<TabState>, FrameTree)> {
        let (state, tree, _) = self.walk(self.awake().await?, None, wish, None).await?;
        Ok((state, tree.redacted(wish.redactor.unwrap_or(self.redactor()))))
    }

    /// `earlier` is this document as it was last read.
    pub fn walk_for(&self, wish: Wish<'_>, document: &str, earlier: Option<&RawTree>) -> Walk {
        let mark = wish.mark.filter(|(seen, element)| **seen.document(element.frame) == *document);
        Walk {
            markup: wish.markup,
            hidden_text: !self.settings().redaction.hidden_text,
            mark: mark.map(|mark| mark.1.node),
            passed: wish.passed.is_some(),
            since: earlier.map(|earlier| earlier.version),
            incremental: wish.incremental,
        }
    }

    /// Also answers with the documents that were silent.
    async fn walk(
        &self,
        mut state: TabState,
        mut walked: Option<Walked>,
        wish: Wish<'_>,
        known: Option<&Known>,
    ) -> Outcome<(Rc<TabState>, RawTree, Vec<String>)> {
        let mut attempt = 1;
        loop {
            let top = top_frame(&state).ok_or(Failure::Restricted)?;
            if top.failed {
                return refuse(
                    Code::LoadFailed,
                    "the tab shows the browser's error page. Navigate to \"reload\" or elsewhere.",
                );
            }
            // The tab's address and its frames are asked for apart, and a navigation can come between.
            self.admit_tab(&TabInfo { url: top.url.clone(), ..state.info.clone() })?;
            let (frames_left, silent) = (Cell::new(MAX_FRAMES), RefCell::default());
            let reader = Reader { job: self, state: &state, wish, known, frames_left, silent };
            match reader.frame(top, walked.take()).await {
                Err(Fault::Browser(Failure::Gone)) if attempt < ATTEMPTS => attempt += 1,
                Err(fault) => return Err(fault),
                Ok(tree) => {
                    self.tab.refs.borrow_mut().follow(&tree.document);
                    let silent = reader.silent.take();
                    return Ok((Rc::new(state), tree, silent));
                }
            }
            state = self.awake().await?;
        }
    }
}

struct Reader<'a> {
    job: &'a Job<'a>,
    state: &'a TabState,
    wish: Wish<'a>,
    known: Option<&'a Known>,
    frames_left: Cell<usize>,
    silent: RefCell<Vec<String>>,
}

type Child = Result<RawTree, &'static str>;

impl Reader<'_> {
    fn frame<'a>(&'a self, frame: &'a FrameInfo, walked: Option<Walked>) -> LocalBoxFuture<'a, Outcome<RawTree>> {
        async move {
            let Wish { redactor, masked, passed, .. } = self.wish;
            let redactor = redactor.unwrap_or(self.job.redactor());
            let earlier = self.known.iter().flat_map(|known| known.tree.frames());
            let earlier = { earlier }.find(|earlier| *earlier.document == *frame.document);
            let walked = match walked {
                Some(walked) => walked,
                None => {
                    self.job.script(&frame.document, self.job.walk_for(self.wish, &frame.document, earlier)).await?
                }
            };
            if let Some(passed) = passed {
                let lines = walked.passed.iter().flat_map(|lines| redactor.lines(lines).into_iter().skip(1));
                passed.borrow_mut().extend(lines);
            }
            let version = walked.version;
            let snapshot = match earlier {
                Some(earlier) if earlier.version == version => earlier.snapshot.clone(),
                _ => {
                    Rc::new(walked.unpack(earlier.map_or(&[], |earlier| &earlier.snapshot.items)).ok_or(Failure::Gone)?)
                }
            };
            if let Some(masked) = masked {
                masked.borrow_mut().insert(frame.document.clone(), redactor.masked_passages(&snapshot));
            }
            let holders =
                snapshot.items.iter().filter_map(|item| if let Item::Frame(held) = item { Some(held) } else { None });
            let children = self.children(frame, &holders.collect::<Vec<_>>()).await?;
            Ok(RawTree {
                document: frame.document.as_str().into(),
                url: frame.url.clone(),
                version,
                snapshot,
                children,
            })
        }
        .boxed_local()
    }

    /// Those that do not hang. A walk may rightly take seconds, so each is first asked for something that takes none.
    async fn answering<'a>(&self, frames: &[&'a FrameInfo]) -> Vec<&'a FrameInfo> {
        let ping = async |frame: &'a FrameInfo| (frame.id, self.job.script(&frame.document, Ping {}).await);
        let mut answers: FuturesUnordered<_> = frames.iter().map(|&frame| ping(frame)).collect();
        let mut silent = frames.to_vec();
        let was_silent = |frame: &&FrameInfo| self.known.is_some_and(|known| known.silent.contains(&frame.document));
        loop {
            let patience = if silent.iter().all(was_silent) { SILENT_FRAME_PATIENCE } else { FRAME_PATIENCE };
            match timeout(patience, answers.next()).await {
                Ok(Some((_, Err(Fault::Browser(Failure::Unresponsive))))) => {}
                Ok(Some((id, _))) => silent.retain(|frame| frame.id != id),
                Ok(None) | Err(_) => break,
            }
        }
        self.silent.borrow_mut().extend(silent.iter().map(|frame| frame.document.clone()));
        frames.iter().copied().filter(|frame| silent.iter().all(|other| other.id != frame.id)).collect()
    }

    /// Reads the frames in `parent`, and finds the element that holds each.
    async fn children(&self, parent: &FrameInfo, holders: &[&model::Frame]) -> Outcome<HashMap<NodeId, Child>> {
        let mut children = HashMap::new();
        if holders.is_empty() {
            return Ok(children);
        }
        let mut frames: Vec<_> = self.state.frames.iter().filter(|frame| frame.parent == parent.id).collect();
        let standing = |frame: &&FrameInfo| match Location::of(&frame.url) {
            location if location.is_inherited() && location.site().is_none() => Standing::Allowed,
            location => {
                self.job.caller.standing(Visit { location: &location, shared: self.state.info.shared, writes: false })
            }
        };
        let strictest = frames.iter().map(standing).max();
        frames.retain(|frame| standing(frame) == Standing::Allowed);
        let allowed = frames.len().min(self.frames_left.get());
        self.frames_left.update(|left| left - allowed);
        let mut why_unread = match strictest {
            _ if allowed < frames.len() => "was not read: the page has over 100 frames",
            None | Some(Standing::Allowed) => "cannot be read",
            Some(Standing::Ask) => "was not read: mode \"frames\" asks the user about its site",
            Some(_) => "was not read: the user does not allow its site",
        };
        let answering = self.answering(&frames[..allowed]).await;
        if answering.len() < allowed {
            why_unread = "does not answer";
        }
        let mut trees = Vec::new();
        for outcome in join_all(answering.iter().map(|frame| self.frame(frame, None))).await {
            match outcome {
                Ok(tree) => trees.push(tree),
                Err(Fault::Browser(Failure::Unresponsive)) => why_unread = "does not answer",
                Err(fault @ (Fault::Tool(_) | Fault::Browser(Failure::Dialog(_) | Failure::Paused))) => {
                    return Err(fault);
                }
                Err(_) => {}
            }
        }
        let in_shadow = holders.iter().any(|holder| holder.index.is_none());
        if in_shadow {
            self.job.script(&parent.document, IntroduceFrames {}).await?;
        }
        for tree in trees {
            let holder = match tree.snapshot.index {
                Some(index) => holders.iter().find(|holder| holder.index == Some(index)).map(|holder| holder.node),
                None if in_shadow => self.job.script(&tree.document, Holder {}).await.unwrap_or_default(),
                None => None,
            };
            children.extend(holder.map(|holder| (holder, Ok(tree))));
        }
        for holder in holders {
            children.entry(holder.node).or_insert(Err(why_unread));
        }
        Ok(children)
    }
}
