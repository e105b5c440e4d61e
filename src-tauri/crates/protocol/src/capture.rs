//! The commands of a screenshot.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Raw;
use crate::model::NodeId;
use crate::script::{Rect, ScriptCommand};
use crate::tools::ImageFormat;
use crate::typescript::commands;

commands! {
    ScriptCommand;
    /// The boxes of `nodes`, then those of the content of `frames`.
    Measure { nodes: Vec<NodeId>, frames: Vec<NodeId>, clipped: bool } -> Measures;
    /// What is drawn from attributes and options, such as a placeholder or a broken image's `alt`.
    Captions {} -> Vec<Raw>;
    /// Covers protected fields, these passages and, with `values`, every field, until `Uncover`. If it answers with
    /// nothing, no `Uncover` follows. Of the frames, only those that `frames` hold stay uncovered.
    Cover { passages: Vec<Passage>, values: bool, frames: Vec<NodeId> } -> Vec<Covered>;
    Uncover {} -> ();
    /// Boxes that hold all that `Cover` would cover. It changes nothing in the page.
    FindMasks { passages: Vec<Passage>, values: bool, frames: Vec<NodeId> } -> Vec<Rect>;
    /// The elements that scroll up and down on their own. A frame's whole document is one.
    Panes {} -> Vec<Pane>;
    /// Scrolls a pane until `ReleasePane`, and answers with where it is. Bars over its upper half show only with
    /// `first`, and those over its lower half only with `last`.
    HoldPane { node: NodeId, top: f64, first: bool, last: bool } -> f64;
    ReleasePane {} -> ();
    /// Scrolls a pane for good, and answers with where it is.
    ScrollPane { node: NodeId, top: f64 } -> f64;
}

pub use of_worker::{Capture, Preview};

pub(crate) mod of_worker {
    use super::*;
    use crate::worker::{TabId, WorkerCommand};

    commands! {
        WorkerCommand;
        /// `area` and the labels are in CSS pixels from the viewport's corner. Fails unless `documents` are still there
        /// afterwards. Answers with nothing for a sheet that is not finished.
        Capture { tab: TabId, documents: Vec<String>, area: Rect, view: Viewport, scale: f64, format: ImageFormat, labels: Vec<Caption>, sheet: Option<Sheet> } -> Option<Picture>;
        /// A JPEG of the viewport, with `masks` drawn on it. It changes nothing in the tab, and attaches no debugger.
        Preview { tab: TabId, documents: Vec<String>, view: Viewport, scale: f64, masks: Vec<Rect> } -> Picture;
    }
}

#[derive(Deserialize, TS)]
pub struct Measures {
    pub view: Viewport,
    pub boxes: Vec<Option<Rect>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct Viewport {
    /// The visible part of the document.
    pub visible: Rect,
    pub page_width: f64,
    pub page_height: f64,
    pub pixel_ratio: f64,
}

impl Viewport {
    /// What shows, from the viewport's corner.
    pub fn screen(self) -> Rect {
        Rect { x: 0.0, y: 0.0, ..self.visible }
    }

    /// The whole document, from the viewport's corner.
    pub fn page(self) -> Rect {
        Rect { x: -self.visible.x.max(0.0), y: -self.visible.y, width: self.page_width, height: self.page_height }
    }
}

#[derive(Clone, Serialize, TS)]
pub struct Caption {
    pub text: String,
    pub area: Rect,
}

#[derive(Deserialize, TS)]
pub struct Picture {
    pub base64: String,
    pub format: ImageFormat,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Serialize, TS)]
pub struct Passage {
    pub text: String,
    /// What stands before and after it wherever replies show the same characters as ordinary text.
    pub shown_in: Vec<(String, String)>,
}

/// One private thing.
#[derive(Deserialize, TS)]
pub struct Covered {
    /// The same in each answer of a document.
    pub id: (u32, u32),
    /// As far as the scrollers around it let it show.
    pub boxes: Vec<Rect>,
}

#[derive(Clone, Copy, Deserialize, TS)]
pub struct Pane {
    pub node: NodeId,
    /// Without borders and scrollbars.
    pub area: Rect,
    /// How far it is scrolled.
    pub top: f64,
    /// The height of all that it holds.
    pub content: f64,
    /// It is neither cut off, scaled nor behind something else.
    pub is_clear: bool,
}

/// A picture that is put together from several captures of one area.
#[derive(Clone, Serialize, TS)]
pub struct Sheet {
    pub id: u32,
    /// In CSS pixels. It is as wide as the area.
    pub height: f64,
    pub strips: Vec<Strip>,
    pub is_finished: bool,
}

/// A part of a capture and its place on a sheet, both from the viewport's corner.
#[derive(Clone, Copy, Serialize, TS)]
pub struct Strip {
    pub from: Rect,
    pub to: Rect,
}
