//! A site adapter: a small program that does one job on one kind of page, under the same rules as any agent.
//!
//! This one renames whatever an open settings page is about. The page has a field "Name" and a button "Save", and says
//! "Saved" afterwards.
//!
//! ```sh
//! tabrein settings set approvals plan
//! cargo run -p tabrein-client --example site_adapter -- https://example.com/settings "New name"
//! ```

use std::error::Error;
use std::process::ExitCode;

use serde_json::json;
use tabrein_client::{Agent, Client};
use tabrein_protocol::Code;
use tabrein_settings::Home;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One tab, as it was when the adapter looked at it.
struct Bound {
    tab: String,
    revision: String,
}

async fn bind(client: &Client, url: &str) -> Result<Bound> {
    let list = client.call("list_tabs", json!({ "query": url })).await?;
    let tabs: Vec<_> = list.fields["tabs"].as_array().into_iter().flatten().filter(|tab| tab["url"] == url).collect();
    let [only] = tabs[..] else { return Err(format!("{} tabs show {url}; open exactly one", tabs.len()).into()) };
    let page = client.call("read_page", json!({ "tab": only["tab"], "mode": "controls" })).await?;
    let field = |name: &str| page.fields[name].as_str().unwrap_or_default().to_owned();
    if field("url") != url {
        return Err("the tab has gone elsewhere".into());
    }
    Ok(Bound { tab: field("tab"), revision: field("rev") })
}

/// With `approvals = "plan"` the user is asked once, about these very steps. None runs if the page has changed.
async fn rename(client: &Client, Bound { tab, revision }: &Bound, name: &str) -> Result<()> {
    let plan = json!({
        "if_revision": revision,
        "calls": [
            { "tool": "type_text", "args": { "tab": tab, "target": "text=Name", "text": name } },
            { "tool": "click", "args": { "tab": tab, "target": "text=Save" }, "expect": "Saved" },
        ],
    });
    loop {
        match client.call("batch", plan.clone()).await {
            // Nothing has run, and the same call goes on waiting for the same answer.
            Err(error) if error.code == Code::ApprovalPending => eprintln!("waiting for your approval"),
            outcome => return Ok(outcome.map(drop)?),
        }
    }
}

/// A page can say "Saved" and have saved nothing, so the name is read from a fresh copy.
async fn verify(client: &Client, Bound { tab, .. }: &Bound, name: &str) -> Result<()> {
    client.call("navigate", json!({ "tab": tab, "url": "reload" })).await?;
    let field = client.call("read_page", json!({ "tab": tab, "target": "text=Name", "mode": "controls" })).await?;
    if !field.text.contains(&format!("value={}", json!(name))) {
        return Err("the site did not keep the name".into());
    }
    Ok(())
}

async fn run() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [url, name] = &args[..] else { return Err("usage: site_adapter URL NAME".into()) };
    let client = Client::new(&Home::locate()?, Agent::named("site-adapter"));
    let bound = bind(&client, url).await?;
    rename(&client, &bound, name).await?;
    verify(&client, &bound, name).await?;
    println!("renamed to {name:?} in {}", bound.tab);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    run().await.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
