//! Commands to the page script that help to find a page's article.

use serde::Deserialize;
use ts_rs::TS;

use crate::Raw;
use crate::model::NodeId;
use crate::script::ScriptCommand;
use crate::typescript::commands;

commands! {
    ScriptCommand;
    /// What the markup says of each element, if it is still there.
    ArticleHints { nodes: Vec<NodeId> } -> Hints;
}

#[derive(Deserialize, TS)]
pub struct Hints {
    /// What the page calls itself: its title, and the one that it gives for sharing.
    pub titles: Vec<Raw>,
    pub elements: Vec<Option<Hint>>,
}

#[derive(Deserialize, TS)]
pub struct Hint<T = Raw> {
    pub tag: T,
    /// Its id, classes, role and the like, with those of an inline element that wraps it or all its text.
    pub names: T,
    /// It stays in place when the page scrolls.
    pub is_fixed: bool,
    pub is_in_link: bool,
}
