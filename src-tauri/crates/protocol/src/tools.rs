//! The arguments of each tool. The doc comments are what an agent reads, in every conversation: keep them short.

mod opt_in;

use std::fmt;

pub use opt_in::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::script::Rect;
use crate::{Chord, Modifier, Target};

/// Show the connected browsers, the user's switches, and the stored secrets that you may type by name.
#[derive(Deserialize, JsonSchema)]
pub struct Status {}

/// List the user's open tabs with their handles, such as t12. Page tools take a handle as `tab`.
#[derive(Deserialize, JsonSchema)]
pub struct ListTabs {
    /// Only tabs whose title, URL or group holds this.
    pub query: Option<String>,
    /// Keep query strings.
    #[serde(default)]
    pub full_urls: bool,
    pub cursor: Option<String>,
}

/// Open a URL in a new background tab. Returns its handle and the start of its outline.
#[derive(Deserialize, JsonSchema)]
pub struct OpenTab {
    /// An http(s) URL, or a link's ref together with `tab`.
    pub url: String,
    pub tab: Option<String>,
    /// Bring it in front of the user.
    #[serde(default)]
    pub focus: bool,
    /// Tab group title.
    pub group: Option<String>,
    /// A browser from status.
    pub browser: Option<String>,
}

/// Load another page in a tab. Returns the start of its outline.
#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    pub tab: String,
    /// An http(s) URL, a link's ref, back, forward or reload.
    pub url: String,
}

/// Close a tab.
#[derive(Deserialize, JsonSchema)]
pub struct CloseTab {
    pub tab: String,
}

/// Focus a tab, group or ungroup tabs, or move them to another window.
#[derive(Deserialize, JsonSchema)]
pub struct ArrangeTabs {
    pub action: ArrangeAction,
    pub tabs: Vec<String>,
    /// Of the group.
    pub title: Option<String>,
    pub color: Option<GroupColor>,
    /// To move to: a number from list_tabs, or new.
    pub window: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ArrangeAction {
    Focus,
    Group,
    Ungroup,
    Move,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum GroupColor {
    Grey,
    Blue,
    Red,
    Yellow,
    Green,
    Pink,
    Purple,
    Cyan,
    Orange,
}

/// Hand a tab back when done with it, leaving it open.
#[derive(Deserialize, JsonSchema)]
pub struct ReleaseTab {
    pub tab: String,
    /// Also hide it from all agents. You cannot undo this.
    #[serde(default)]
    pub exclude: bool,
}

/// Read a page as text with its controls in place: [e12 button "Save"]. Any tool's `target` is a ref (e12),
/// text=Save, css=SELECTOR, or at=X,Y from the last screenshot.
#[derive(Deserialize, JsonSchema)]
pub struct ReadPage {
    pub tab: String,
    /// Default outline. markdown: the main content. changes: since you last looked.
    #[serde(default)]
    pub mode: ReadMode,
    /// Read only this element.
    pub target: Option<Target>,
    /// From a "more:" line, to read on.
    pub cursor: Option<String>,
    #[serde(default)]
    pub full_urls: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReadMode {
    #[default]
    Outline,
    Controls,
    Text,
    Markdown,
    Html,
    Links,
    Frames,
    Changes,
}

/// Search a page for controls and text by words. Returns the best matches as refs, with their row or section.
#[derive(Deserialize, JsonSchema)]
pub struct Find {
    pub tab: String,
    pub query: String,
    /// Add each match's position.
    #[serde(default)]
    pub boxes: bool,
}

/// Picture the viewport, an element, a region or the full page.
#[derive(Deserialize, JsonSchema)]
pub struct Screenshot {
    pub tab: String,
    pub target: Option<Target>,
    /// "x,y,width,height" in pixels of a viewport screenshot.
    pub region: Option<Region>,
    #[serde(default)]
    pub full_page: bool,
    #[serde(default)]
    pub format: ImageFormat,
    /// Draw refs on the controls.
    #[serde(default)]
    pub labels: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Region(pub Rect);

impl TryFrom<String> for Region {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match crate::target::numbers(&text).as_deref() {
            Some(&[x, y, width, height]) if width >= 1.0 && height >= 1.0 => Ok(Self(Rect { x, y, width, height })),
            _ => Err("expected x,y,width,height, such as \"0,100,400,300\""),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImageFormat {
    #[default]
    Jpeg,
    Png,
}

/// Wait for one of: text to appear, text to go, a target to exist, the URL to hold a string. Actions already wait
/// for their own results.
#[derive(Deserialize, JsonSchema)]
pub struct WaitFor {
    pub tab: String,
    pub text: Option<String>,
    pub text_gone: Option<String>,
    pub target: Option<Target>,
    pub url: Option<String>,
    /// Default 10000, at most 45000.
    pub timeout_ms: Option<u64>,
}

/// Scroll the page or the target's scroller, and show what loaded. A target alone is brought into view.
#[derive(Deserialize, JsonSchema)]
pub struct Scroll {
    pub tab: String,
    pub target: Option<Target>,
    pub direction: Option<Direction>,
    pub pages: Option<f64>,
    /// Go on to the end and return every row of a virtual or endless list.
    #[serde(default)]
    pub collect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

/// Click, wait for the result, and show what changed.
#[derive(Deserialize, JsonSchema)]
pub struct Click {
    pub tab: String,
    /// A ref such as e12, or text=Save.
    pub target: Target,
    #[serde(default)]
    pub button: Button,
    /// 2 for a double click.
    pub count: Option<u8>,
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

/// Rest the pointer on a target, and show what appeared.
#[derive(Deserialize, JsonSchema)]
pub struct Hover {
    pub tab: String,
    pub target: Target,
}

/// Drag a target and drop it on another.
#[derive(Deserialize, JsonSchema)]
pub struct Drag {
    pub tab: String,
    pub target: Target,
    pub to: Target,
}

/// Type into a field or editor, replacing its content.
#[derive(Deserialize, JsonSchema)]
pub struct TypeText {
    pub tab: String,
    pub target: Target,
    pub text: Option<String>,
    /// Instead of text: the name of a stored secret, from status.
    pub secret: Option<String>,
    /// Add to the end instead.
    #[serde(default)]
    pub append: bool,
    /// Replace only this passage.
    pub replace: Option<String>,
    /// Allow replacing a value that was shown masked or cut.
    #[serde(default)]
    pub overwrite: bool,
    /// Press Enter afterwards.
    #[serde(default)]
    pub submit: bool,
}

/// Set several controls of any kind in one call, then optionally click `submit`.
#[derive(Deserialize, JsonSchema)]
pub struct FillForm {
    pub tab: String,
    pub fields: Vec<FormField>,
    /// A target to click afterwards.
    pub submit: Option<Target>,
}

#[derive(Deserialize, JsonSchema)]
pub struct FormField {
    pub target: Target,
    /// Text, an option's label, true or false, an ISO date or a number.
    pub value: Option<String>,
    /// For a multiple select.
    pub values: Option<Vec<String>>,
    /// The name of a stored secret.
    pub secret: Option<String>,
    #[serde(default)]
    pub overwrite: bool,
}

/// Press a key or chord, such as Enter or Control+a, on the target or wherever the focus is.
#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    pub tab: String,
    pub key: Chord,
    pub target: Option<Target>,
}

/// Accept or dismiss the alert, confirm, prompt or beforeunload dialog that is open.
#[derive(Deserialize, JsonSchema)]
pub struct HandleDialog {
    pub tab: String,
    pub accept: bool,
    /// The answer to a prompt.
    pub text: Option<String>,
}

/// Hand over to the user for a login, a CAPTCHA or a choice, and wait for their answer.
#[derive(Deserialize, JsonSchema)]
pub struct AskUser {
    pub message: String,
    pub tab: Option<String>,
}

/// List the page's console messages and uncaught errors, with source and line.
#[derive(Deserialize, JsonSchema)]
pub struct ReadConsole {
    pub tab: String,
    /// This level and worse.
    pub level: Option<Level>,
    pub query: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// List a tab's requests: method, URL, type, status and time. No headers or bodies.
#[derive(Deserialize, JsonSchema)]
pub struct ReadNetwork {
    pub tab: String,
    pub query: Option<String>,
    /// Only errors and statuses from 400.
    #[serde(default)]
    pub failed: bool,
}

/// Run several calls, in order unless parallel. "tab":"$1" is the tab that call 1 opened.
#[derive(Deserialize, JsonSchema)]
pub struct Batch {
    pub calls: Vec<Step>,
    #[serde(default)]
    pub parallel: bool,
    /// Go on after a failure.
    #[serde(default)]
    pub keep_going: bool,
    /// Run only if the first call's tab still has this rev.
    pub if_revision: Option<String>,
}

impl Batch {
    pub const MAX_STEPS: usize = 50;
}

impl Step {
    /// What a recorded draft has in place of a value. It is a mask, which every tool refuses as input.
    pub const BLANK: &str = "<redacted:blank>";

    /// The arguments that name a tab, where `$N` may stand.
    pub fn tab_places(args: &mut Value) -> Vec<&mut Value> {
        let named =
            args.as_object_mut().into_iter().flatten().filter(|(name, _)| ["tab", "tabs"].contains(&name.as_str()));
        named
            .flat_map(|(_, value)| match value {
                Value::Array(tabs) => tabs.iter_mut().collect(),
                tab => vec![tab],
            })
            .collect()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Step {
    pub tool: String,
    #[serde(default)]
    pub args: serde_json::Map<String, Value>,
    /// Text that must then appear, or the batch stops.
    pub expect: Option<String>,
}
