//! The commands of a screenshot.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::NodeId;
use crate::script::{Rect, ScriptCommand};
use crate::tools::ImageFormat;
use crate::typescript::commands;

commands! {
    ScriptCommand;
    /// The boxes of `nodes`, then those of the content of `frames`.
    Measure { nodes: Vec<NodeId>, frames: Vec<NodeId>, clipped: bool } -> Measures;
    /// Covers protected fields, these texts and, with `values`, every field, until `Uncover`. Answers with how many;
    /// if none, no `Uncover` follows. Of the frames, only those that `frames` hold stay uncovered.
    Cover { texts: Vec<String>, values: bool, frames: Vec<NodeId> } -> u32;
    Uncover {} -> ();
}

pub use of_worker::Capture;

pub(crate) mod of_worker {
    use super::*;
    use crate::worker::{TabId, WorkerCommand};

    commands! {
        WorkerCommand;
        /// `area` and the labels are in CSS pixels from the viewport's corner. Fails unless `documents` are still there
        /// afterwards.
        Capture { tab: TabId, documents: Vec<String>, area: Rect, view: Viewport, scale: f64, format: ImageFormat, labels: Vec<Caption> } -> Picture;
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
