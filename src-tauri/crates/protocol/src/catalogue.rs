//! Every tool, with the access that it needs.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Code, ToolError, schema, tools};

/// What a tool may do. It has no default, so no tool can skip the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Touches no tab.
    Free,
    Read,
    /// A write that `browse_without_writes` allows.
    Browse,
    /// A write that `browse_without_writes` allows on a tab that the agent opened.
    Close,
    Write,
    /// Does nothing itself: each of its steps passes the gate as a call of its own.
    Steps,
}

impl Access {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Free | Self::Read)
    }
}

pub struct Tool {
    pub name: &'static str,
    pub access: Access,
    /// An opt-in tool has one: the sentence that the user reads before switching it on.
    pub risk: Option<&'static str>,
    /// MCP's hint that it changes nothing.
    pub read_only: bool,
    /// MCP's hint that it may change or remove what was there, and not only add to it.
    pub destructive: bool,
    pub description: String,
    /// The arguments' JSON Schema, flat enough for every model API.
    pub schema: Value,
    read: fn(Value) -> Result<Call, String>,
}

macro_rules! catalogue {
    ($($name:literal: $access:ident => $args:ident $((opt_in: $risk:literal))?,)*) => {
        /// A tool with its checked arguments.
        pub enum Call { $($args(tools::$args),)* }

        pub static CATALOGUE: LazyLock<Vec<Tool>> = LazyLock::new(|| {
            vec![$(Tool {
                $(risk: Some($risk),)?
                ..Tool::new::<tools::$args>($name, Access::$access, |args| typed(args).map(Call::$args))
            },)*]
        });
    };
}

catalogue! {
    "status": Free => Status,
    "list_tabs": Read => ListTabs,
    "open_tab": Browse => OpenTab,
    "navigate": Browse => Navigate,
    "close_tab": Close => CloseTab,
    "arrange_tabs": Write => ArrangeTabs,
    "release_tab": Read => ReleaseTab,
    "read_page": Read => ReadPage,
    "find": Read => Find,
    "screenshot": Read => Screenshot,
    "wait_for": Read => WaitFor,
    "scroll": Read => Scroll,
    "click": Write => Click,
    "hover": Write => Hover,
    "drag": Write => Drag,
    "type_text": Write => TypeText,
    "fill_form": Write => FillForm,
    "press_key": Write => PressKey,
    "handle_dialog": Write => HandleDialog,
    "batch": Steps => Batch,
    "ask_user": Read => AskUser,
    "read_console": Read => ReadConsole,
    "read_network": Read => ReadNetwork,
    "run_javascript": Write => RunJavascript
        (opt_in: "Code can do anything that you can do on a site, and can get around redaction."),
    "upload_file": Write => UploadFile (opt_in: "Any file in your upload folders can be sent to a site."),
    "read_storage": Read => ReadStorage (opt_in: "Cookies and stored values can be enough to sign in as you."),
    "password_manager": Write => PasswordManager
        (opt_in: "A tab comes to the front and offers your saved login, which the agent could then submit."),
    "read_performance": Read => ReadPerformance (opt_in: "It shows which addresses a page has loaded."),
    "watch_page": Read => WatchPage (opt_in: "A tab goes on being read for up to an hour, also while you use it."),
    "record": Read => Record (opt_in: "A draft names the pages and controls that the agent used."),
    "download_file": Write => DownloadFile (opt_in: "Any file that your logins reach can be put on your disk."),
    "bookmarks": Write => Bookmarks (opt_in: "Bookmarks on your bar can be added, renamed, and looked up by address."),
    "extensions": Write => Extensions
        (opt_in: "An agent can learn whether an extension is installed, and ask you to remove it."),
}

impl Tool {
    fn new<Args: schemars::JsonSchema>(
        name: &'static str,
        access: Access,
        read: fn(Value) -> Result<Call, String>,
    ) -> Self {
        let (description, mut schema) = schema::of::<Args>();
        if schema["properties"].is_null() {
            schema["properties"] = json!({});
        }
        if access.writes() {
            schema["properties"]["request_id"] = json!({ "type": "string" });
        }
        let (read_only, destructive) = (!access.writes(), access.writes() && access != Access::Browse);
        Self { name, access, risk: None, read_only, destructive, description, schema, read }
    }

    /// Absent from the list, and refused, until the user switches it on.
    pub fn is_opt_in(&self) -> bool {
        self.risk.is_some()
    }
}

fn typed<Args: DeserializeOwned>(args: Value) -> Result<Args, String> {
    serde_path_to_error::deserialize(args).map_err(|error| format!("`{}`: {}", error.path(), error.inner()))
}

/// A call that has been checked against the catalogue.
pub struct Request {
    pub tool: &'static Tool,
    pub call: Call,
    /// The first, if it names several. For a batch, that of its first step.
    pub tab: Option<String>,
    pub request_id: Option<String>,
    /// The arguments in one spelling and order, without `request_id`.
    pub args: Value,
}

const MAX_REQUEST_ID: usize = 200;

impl Request {
    pub fn parse(name: &str, args: Value) -> Result<Self, ToolError> {
        let Some(tool) = CATALOGUE.iter().find(|tool| tool.name == name) else {
            let names: Vec<_> = CATALOGUE.iter().map(|tool| tool.name).collect();
            let name = schema::excerpt(name);
            return Err(Code::BadRequest.because(format!("there is no tool {name}. Use one of: {}.", names.join(", "))));
        };
        let refuse = |cause: String| Code::BadRequest.because(format!("{cause}. Correct it and call {name} again."));
        let args = if args.is_null() { json!({}) } else { args };
        let mut args = schema::conform(&tool.schema, args, "").map_err(refuse)?;
        let request_id = args.as_object_mut().and_then(|args| args.shift_remove("request_id"));
        let request_id = request_id.and_then(|id| id.as_str().map(str::to_owned)).filter(|id| !id.is_empty());
        if request_id.as_ref().is_some_and(|id| id.len() > MAX_REQUEST_ID) {
            return Err(refuse(format!("`request_id` is longer than {MAX_REQUEST_ID} bytes")));
        }
        let call = (tool.read)(args.clone()).map_err(refuse)?;
        let first_step = args["calls"][0]["args"]["tab"].as_str();
        let tab = args["tab"].as_str().or(args["tabs"][0].as_str()).or(first_step).map(str::to_owned);
        Ok(Self { tool, call, tab, request_id, args })
    }

    /// The tool's own, unless this call only looks something up.
    pub fn access(&self) -> Access {
        match &self.call {
            Call::Bookmarks(args) if args.action == tools::BookmarkAction::Find => Access::Read,
            Call::Extensions(args) if args.action == tools::ExtensionAction::Find => Access::Read,
            _ => self.tool.access,
        }
    }
}

impl Call {
    /// The names of the stored secrets that it types.
    pub fn secrets(&self) -> Vec<&str> {
        match self {
            Self::TypeText(args) => args.secret.as_deref().into_iter().collect(),
            Self::FillForm(args) => args.fields.iter().filter_map(|field| field.secret.as_deref()).collect(),
            _ => Vec::new(),
        }
    }
}
