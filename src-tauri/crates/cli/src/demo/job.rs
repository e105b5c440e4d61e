//! What the demo's agent does. It takes handles and refs from the replies, as a model would.

use serde_json::json;

use super::site::Approval;
use super::{Agent, Result, Site};

pub const BRIEF: &str = "approve Priya's train ticket, and book it to Research.";
const NOTE: &str = "Agreed for the Zürich workshop";

pub async fn perform(agent: &Agent, site: &Site) -> Result<()> {
    let tabs = agent.call("Find the tab that the user has open.", "list_tabs", json!({})).await?;
    let tab = tabs.lines().find(|line| line.contains(&site.url())).and_then(|line| line.split(' ').nth(1));
    let tab = tab.ok_or("The demo stopped, because the sample site's tab is not listed.")?;

    let list = agent.call("Read it: text, with the controls in place.", "read_page", json!({ "tab": tab })).await?;
    let row = list.lines().find(|line| line.contains("Priya") && line.contains("Train"));
    let review = control(row.unwrap_or_default(), "link", "Review")?;

    let why = "Every row has a Review link; a ref says which.";
    let form = agent.call(why, "click", json!({ "tab": tab, "target": review })).await?;

    let fields = json!([
        { "target": control(&form, "combobox", "Cost centre")?, "value": "Research" },
        { "target": control(&form, "textbox", "Note")?, "value": NOTE },
        { "target": control(&form, "checkbox", "Receipt checked")?, "value": "true" },
    ]);
    let args = json!({ "tab": tab, "fields": fields, "submit": control(&form, "button", "Approve")? });
    agent
        .call("Fill in the form and submit it, in one call. The card number was never shown.", "fill_form", args)
        .await?;

    agent.call("The page asks first.", "handle_dialog", json!({ "tab": tab, "accept": true })).await?;
    agent.call("Hand the tab back.", "release_tab", json!({ "tab": tab })).await?;
    Ok(())
}

/// Asks the site, not Tabrein, what came of the job.
pub fn verify(site: &Site) -> Result<String> {
    let wanted = Approval { cost_centre: "Research".to_owned(), note: NOTE.to_owned(), receipt_checked: true };
    match site.approvals().as_slice() {
        [(claim, approval)]
            if claim.who.starts_with("Priya") && claim.what.starts_with("Train") && *approval == wanted =>
        {
            let Approval { cost_centre, note, .. } = approval;
            Ok(format!("claim {} of {} is approved for {cost_centre}, with the note \"{note}\".", claim.id, claim.who))
        }
        approvals => Err(format!("The demo failed: the site's server has recorded {approvals:?}.").into()),
    }
}

/// The ref in `[REF ROLE "NAME"…]`.
fn control<'a>(outline: &'a str, role: &str, name: &str) -> Result<&'a str> {
    let before = outline.split_once(&format!(" {role} \"{name}\"")).map(|(before, _)| before);
    let reference = before.and_then(|before| before.rsplit_once('[')).map(|(_, reference)| reference);
    reference.ok_or_else(|| format!("The demo stopped, because the reply shows no {role} \"{name}\".").into())
}
