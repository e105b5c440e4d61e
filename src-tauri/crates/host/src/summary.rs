//! A call in plain words, for the user to approve.

use serde_json::Value;
use tabrein_page::quote;
use tabrein_settings::Folder;

use crate::disk;
use crate::listing::clipped;

const MAX_QUOTED_CHARS: usize = 80;
const MAX_CODE_CHARS: usize = 4000;

/// How to put an agent's arguments.
pub struct Words<'a> {
    /// A target or a URL as the user would know it.
    pub name: &'a dyn Fn(&str) -> String,
    /// What is typed, or `None` if it must not be kept on disk.
    pub text: &'a dyn Fn(&str) -> Option<String>,
    pub redacted: &'a dyn Fn(&str) -> String,
}

/// The targets among a call's arguments.
pub fn targets(args: &Value) -> Vec<&str> {
    let fields = args["fields"].as_array().into_iter().flatten().map(|field| &field["target"]);
    [&args["target"], &args["to"]]
        .into_iter()
        .chain(fields)
        .chain([&args["submit"]])
        .filter_map(Value::as_str)
        .collect()
}

pub fn summary(tool: &str, args: &Value, words: &Words<'_>) -> String {
    let name = |value: &Value| (words.name)(value.as_str().unwrap_or_default());
    let typed = |args: &Value| {
        let values = args["values"].as_array().into_iter().flatten().chain([&args["text"], &args["value"]]);
        let text = values.filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
        match (args["secret"].as_str(), (words.text)(&text)) {
            (Some(secret), _) => format!("the secret {}", quote(secret)),
            (None, Some(text)) if text.chars().count() > MAX_QUOTED_CHARS => {
                let start: String = text.chars().take(MAX_QUOTED_CHARS).collect();
                format!("{}… ({} characters)", quote(&start), text.chars().count())
            }
            (None, Some(text)) => quote(&text),
            (None, None) => "some text".to_owned(),
        }
    };
    let target = || name(&args["target"]);
    let quoted = |text: &str| quote(&clipped(&(words.redacted)(text), 300));
    let word = |name: &str| args[name].as_str().unwrap_or_default();
    match tool {
        "click" => format!("click {}", target()),
        "hover" => format!("hover over {}", target()),
        "drag" => format!("drag {} to {}", target(), name(&args["to"])),
        "type_text" => format!(
            "type {} into {}{}",
            typed(args),
            target(),
            if args["submit"] == true { ", and press Enter" } else { "" }
        ),
        "fill_form" => {
            let fields = args["fields"].as_array().into_iter().flatten();
            let steps = fields.map(|field| format!("set {} to {}", name(&field["target"]), typed(field)));
            steps
                .chain(args.get("submit").map(|submit| format!("click {}", name(submit))))
                .collect::<Vec<_>>()
                .join(", then ")
        }
        "press_key" => {
            let key = args["key"]
                .as_str()
                .and_then(|key| if key.len() > 1 { Some(key.to_owned()) } else { (words.text)(key) });
            let on = args.get("target").map(|_| format!(" on {}", target())).unwrap_or_default();
            format!("press {}{on}", key.unwrap_or_else(|| "a key".to_owned()))
        }
        "open_tab" => format!("open {} in a new tab", name(&args["url"])),
        "navigate" => format!("take a tab to {}", name(&args["url"])),
        "arrange_tabs" => {
            let tabs = args["tabs"].as_array().map_or(0, Vec::len);
            format!("{} {tabs} of your tabs", args["action"].as_str().unwrap_or("arrange"))
        }
        "close_tab" => "close a tab".to_owned(),
        "handle_dialog" if args["accept"] == true => "accept the page's dialog".to_owned(),
        "handle_dialog" => "dismiss the page's dialog".to_owned(),
        "list_tabs" => "list your tabs".to_owned(),
        "screenshot" => "take a picture of a page".to_owned(),
        "read_page" | "find" | "wait_for" | "scroll" => "read a page".to_owned(),
        "read_console" => "read a page's console".to_owned(),
        "read_network" => "list a page's requests".to_owned(),
        "read_performance" => "read how fast a page loaded".to_owned(),
        "watch_page" if word("action") == "start" => "keep reading a page in the background".to_owned(),
        "watch_page" => "read what it has seen of a page".to_owned(),
        "record" => format!("{} recording its own actions", word("action")),
        "read_storage" => format!(
            "read the {} of this site's {}",
            if args["values"] == true { "names and values" } else { "names" },
            if word("kind") == "cookies" { "cookies".to_owned() } else { format!("{} storage", word("kind")) }
        ),
        "run_javascript" => code_summary(word("code")),
        "upload_file" => {
            // Where a link leads, and not what it is called.
            let real = |path: &str| {
                Folder::expand(path).filter(|path| disk::is_local(path)).and_then(|path| path.canonicalize().ok())
            };
            let paths = args["paths"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let paths =
                paths.map(|path| quoted(&real(path).map_or_else(|| path.to_owned(), |path| disk::shown(&path))));
            format!("upload {} to {}", paths.collect::<Vec<_>>().join(", "), target())
        }
        "download_file" if args["url"].is_string() => format!("download {}", name(&args["url"])),
        "download_file" => format!("click {}, and save the file that it downloads", target()),
        "bookmarks" if word("action") == "find" => format!("look for a bookmark of {}", name(&args["url"])),
        "bookmarks" => {
            let title = args["title"].as_str().map(|title| format!(" as {}", quoted(title))).unwrap_or_default();
            format!("put {} on your bookmarks bar{title}", name(&args["url"]))
        }
        "extensions" if word("action") == "find" => {
            format!("see whether you have the extension {}", quoted(word("name")))
        }
        "extensions" => format!("suggest removing the extension {}", quoted(word("name"))),
        "password_manager" => format!("bring a tab to the front, and offer your saved login in {}", target()),
        other => format!("use {other}"),
    }
}

/// Code is the agent's own words, and is not redacted: a mask could hide what it does.
fn code_summary(code: &str) -> String {
    let visible =
        |c: char| if c.is_ascii_graphic() || c == '\t' { c.to_string() } else { c.escape_debug().to_string() };
    let line = |line: &str| format!("\n| {}", line.chars().map(visible).collect::<String>());
    let lines: String =
        clipped(code, MAX_CODE_CHARS).lines().filter(|line| !line.trim().is_empty()).map(line).collect();
    match code.chars().count() {
        all if all > MAX_CODE_CHARS => {
            format!("run code in the page, of which only {MAX_CODE_CHARS} of {all} characters are shown:{lines}")
        }
        all => format!("run this code in the page ({all} characters):{lines}"),
    }
}
