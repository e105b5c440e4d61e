//! Reads a tab: each frame's snapshot, redacted and put in its place.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, join_all};
use tabrein_guard::sites::{Standing, Visit};
use tabrein_guard::{Location, Redactor};
use tabrein_page::{Element, FrameTree, Page};
use tabrein_protocol::Code;
use tabrein_protocol::model::{self, Item, NodeId};
use tabrein_protocol::script::{Holder, IntroduceFrames, Walk, Walked};
use tabrein_protocol::worker::{Begin, Destination, Failure, FrameInfo, Go, Settle, TabInfo, TabState};

use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;

const MAX_FRAMES: usize = 100;
/// A read that a navigation overtakes starts again, this many times.
const ATTEMPTS: usize = 4;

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
    pub async fn read(&self) -> Outcome<Seen> {
        self.read_as(Wish::default()).await
    }

    pub async fn read_as(&self, wish: Wish<'_>) -> Outcome<Seen> {
        let (state, tree) = self.read_tree(wish).await?;
        Ok(Seen { state, page: Rc::new(Page::new(tree)) })
    }

    pub async fn read_tree(&self, wish: Wish<'_>) -> Outcome<(Rc<TabState>, FrameTree)> {
        let mut attempt = 1;
        loop {
            let state = self.awake().await?;
            let top = top_frame(&state).ok_or(Failure::Restricted)?;
            if top.failed {
                return refuse(
                    Code::LoadFailed,
                    "the tab shows the browser's error page. Navigate to \"reload\" or elsewhere.",
                );
            }
            // The tab's address and its frames are asked for apart, and a navigation can come between.
            self.admit_tab(&TabInfo { url: top.url.clone(), ..state.info.clone() })?;
            let reader = Reader { job: self, state: &state, wish, frames_left: Cell::new(MAX_FRAMES) };
            match reader.frame(top).await {
                Err(Fault::Browser(Failure::Gone)) if attempt < ATTEMPTS => attempt += 1,
                Err(fault) => return Err(fault),
                Ok(tree) => {
                    self.tab.refs.borrow_mut().follow(&tree.document);
                    return Ok((Rc::new(state), tree));
                }
            }
        }
    }

    /// The tab's state, once it shows a web page that can answer. One that the browser has put to sleep is woken.
    pub async fn awake(&self) -> Outcome<TabState> {
        let mut state = self.inspect().await?;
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

struct Reader<'a> {
    job: &'a Job<'a>,
    state: &'a TabState,
    wish: Wish<'a>,
    frames_left: Cell<usize>,
}

type Child = Result<FrameTree, &'static str>;

impl Reader<'_> {
    fn frame<'a>(&'a self, frame: &'a FrameInfo) -> LocalBoxFuture<'a, Outcome<FrameTree>> {
        async move {
            let Wish { redactor, markup, mark, masked, passed } = self.wish;
            let redactor = redactor.unwrap_or(self.job.redactor());
            let mark = mark.filter(|(seen, element)| **seen.document(element.frame) == *frame.document);
            let hidden_text = !self.job.settings().redaction.hidden_text;
            let walk = Walk { markup, hidden_text, mark: mark.map(|mark| mark.1.node), passed: passed.is_some() };
            let Walked { snapshot: raw, passed: messages } = self.job.script(&frame.document, walk).await?;
            if let Some(passed) = passed {
                passed.borrow_mut().extend(messages.iter().flat_map(|lines| redactor.lines(lines).into_iter().skip(1)));
            }
            if let Some(masked) = masked {
                masked.borrow_mut().insert(frame.document.clone(), redactor.masked_passages(&raw));
            }
            let snapshot = redactor.snapshot(&raw);
            drop(raw);
            let holders =
                snapshot.items.iter().filter_map(|item| if let Item::Frame(held) = item { Some(held) } else { None });
            let children = self.children(frame, &holders.collect::<Vec<_>>()).await?;
            Ok(FrameTree {
                document: frame.document.as_str().into(),
                url: redactor.url(&frame.url),
                snapshot,
                children,
            })
        }
        .boxed_local()
    }

    /// Reads the frames in `parent`, and finds the element that holds each.
    async fn children(&self, parent: &FrameInfo, holders: &[&model::Frame<String>]) -> Outcome<HashMap<NodeId, Child>> {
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
        let mut trees = Vec::new();
        for outcome in join_all(frames[..allowed].iter().map(|frame| self.frame(frame))).await {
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
