//! What an agent's last read of a tab found, so that the next need only be told what differs.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use tabrein_guard::Redactor;
use tabrein_page::{FrameTree, Page};
use tabrein_protocol::Raw;
use tabrein_protocol::model::{NodeId, Route, Snapshot};

use crate::state::rules::Rules;

/// A frame and those that it holds, before redaction.
pub struct RawTree {
    pub document: Arc<str>,
    pub url: Raw,
    pub route: Route,
    pub version: u32,
    pub snapshot: Rc<Snapshot>,
    /// By the element that holds each. An `Err` says why that frame was not read.
    pub children: HashMap<NodeId, Result<RawTree, &'static str>>,
}

pub struct CachedRead {
    pub tree: RawTree,
    /// The tree as these rules show it.
    pub page: Rc<Page>,
    pub rules: Rc<Rules>,
    /// The documents of frames that did not answer.
    pub silent: Vec<String>,
}

impl RawTree {
    /// This frame and all that were read in it.
    pub fn frames(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.values().flatten().flat_map(Self::frames)).collect()
    }

    pub fn redacted(&self, redactor: &Redactor) -> FrameTree {
        let child = |(&node, child): (_, &Result<Self, _>)| {
            (node, child.as_ref().map(|child| child.redacted(redactor)).map_err(|&why| why))
        };
        FrameTree {
            document: self.document.clone(),
            url: redactor.url(&self.url),
            route: self.route,
            snapshot: redactor.snapshot(&self.snapshot),
            children: self.children.iter().map(child).collect(),
        }
    }
}

impl PartialEq for RawTree {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.snapshot, &other.snapshot) && self.url == other.url && self.children == other.children
    }
}
