//! A call in plain words, for the user to approve.

use serde_json::Value;
use tabrein_page::quote;

const MAX_QUOTED_CHARS: usize = 80;

/// How to put an agent's arguments.
pub struct Words<'a> {
    /// A target or a URL as the user would know it.
    pub name: &'a dyn Fn(&str) -> String,
    /// What is typed, or `None` if it must not be kept on disk.
    pub text: &'a dyn Fn(&str) -> Option<String>,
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
        other => format!("use {other}"),
    }
}
