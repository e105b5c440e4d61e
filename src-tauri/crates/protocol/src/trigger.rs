//! The command that finds the control which an input would fire, and what stands around that control.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Raw;
use crate::model::NodeId;
use crate::script::{Point, ScriptCommand};
use crate::tools::Key;
use crate::typescript::commands;

commands! {
    ScriptCommand;
    /// Changes nothing. For a key, `node` is the element that has the focus, or will have it; 0 stands for the one
    /// that has it now. Nothing where no control could fire.
    FindTrigger { node: NodeId, by: Activation } -> Option<Trigger>;
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// `point` is where the press will land, in the frame's viewport.
    Click {
        point: Option<Point>,
    },
    Key {
        key: Key,
        modifiers: u8,
    },
    /// A `<select>` is about to be set.
    Choose {
        values: Vec<String>,
    },
    /// Something is dropped on the node.
    Drop,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Trigger {
    pub firing: Firing,
    pub control: Actor,
    pub traits: Vec<Trait>,
    pub href: Option<Raw>,
    /// Where a form is submitted, if one is.
    pub form_action: Option<Raw>,
    /// What the page's code is told to do: the method, a hidden `_method` or `action`, or an address to call.
    pub commands: Vec<Raw>,
    /// The question that the control's own attributes say it will put.
    pub question: Option<Raw>,
    /// The texts of its row, card or item, each with its column's heading or with nothing.
    pub record: Vec<(Raw, Raw)>,
    /// The same for the first rows that are ticked.
    pub ticked: Vec<Vec<(Raw, Raw)>>,
    pub ticked_count: u32,
    pub heading: Option<Raw>,
    /// The lines of its dialog, or of its form and what introduces that, without the controls' names.
    pub lines: Vec<Raw>,
    pub fields: Vec<Entry>,
    /// What is written elsewhere on the page, if no text stands by the control. Publish may be far from its editor.
    pub drafts: Vec<Entry>,
    /// The other buttons there, the nearest first.
    pub buttons: Vec<Actor>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Firing {
    /// The control is pressed.
    #[default]
    Press,
    /// Enter, where the browser presses no button. The page may press one of `buttons`, or act without one.
    Enter,
    /// Plain Enter in a field of several lines, which starts a new line unless the field is a chat's.
    NewLine,
    /// Delete or Backspace on an item.
    DeleteKey,
    /// The control is a select, and the first of `fields` has its new value.
    Choose,
    Drop,
}

/// A control, by all that names it.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Actor {
    pub node: NodeId,
    /// One of a fixed set in the page script, never the page's own word.
    pub role: String,
    pub name: Raw,
    /// Its text and its tooltip, where they differ from its name.
    pub other_names: Vec<Raw>,
    /// Its id, classes and the like, and those of its icon, if it shows no word.
    pub hints: Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    InDialog,
    InAlertDialog,
    InNavigation,
    InMenu,
    InToolbar,
    /// In a sentence or a heading, or written as code.
    InProse,
    /// It is a part of a field, as the cross on a recipient's chip is.
    InField,
    /// A rich-text editor is on the page.
    NearEditor,
    /// A conversation's messages are listed nearby, or the field says that Enter sends.
    NearChat,
    /// A field with room for a line or two.
    Compact,
    /// It is drawn as a button, though it is none.
    ButtonLike,
    /// A link that leads nowhere, or whose click the page's code takes.
    Scripted,
    /// It opens a menu or a list, or shows a part of the page.
    Opens,
    /// It is on, so a press turns it off.
    Checked,
    /// Its form is one for searching.
    Searches,
}

/// A field that shows. Tick boxes are listed only if they are on, or were.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Entry {
    pub kind: EntryKind,
    pub label: Raw,
    /// Its name, id, type and autocomplete, and its group's caption.
    pub hints: Raw,
    /// Empty for a protected field and for a tick box.
    pub value: Raw,
    pub is_filled: bool,
    /// It is not as the page's source has it.
    pub is_changed: bool,
    /// The value is only the start of what the field holds.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    #[default]
    Line,
    /// Several lines, or an editor.
    Text,
    Choice,
    Tick,
    File,
    Protected,
}
