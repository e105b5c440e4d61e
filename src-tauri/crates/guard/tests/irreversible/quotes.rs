//! What a person is shown.

use serde_json::json;
use tabrein_guard::Redactor;
use tabrein_guard::irreversible::Judgement;
use tabrein_settings::Redaction;

use crate::{judged, judged_by};

fn quotes(judgement: &Judgement) -> Vec<String> {
    judgement.quotes.iter().map(|quote| format!("{}: {}", quote.label, quote.text)).collect()
}

#[test]
fn the_record_the_amount_and_each_filled_field_are_quoted() {
    let rest = json!({
        "heading": "Invoices",
        "record": [["Number", "INV-7"], ["Due", "1.250,50 €"]],
        "fields": [
            { "label": "Note:", "value": "For May", "is_filled": true },
            { "label": "Reference" },
            { "kind": "protected", "label": "CVC", "is_filled": true },
        ],
    });
    let judgement = judged("Pay", rest);
    assert_eq!(judgement.control, "the button \"Pay\"");
    assert_eq!(judgement.record.as_deref(), Some("INV-7 · 1.250,50 €"));
    assert_eq!(
        quotes(&judgement),
        ["Record: INV-7 · 1.250,50 €", "Heading: Invoices", "Amount: 1.250,50 €", "Note: For May", "CVC: (hidden)"]
    );
    assert_eq!(judgement.amounts, judged("Pay EUR 1,250.5", json!({})).amounts);
    assert_eq!(judgement.amounts, ["1250.5"]);
}

#[test]
fn a_bulk_action_quotes_its_rows_and_counts_the_rest() {
    let judgement = judged("Delete", json!({ "ticked": [[["", "ann"]], [["", "bob"]]], "ticked_count": 30 }));
    assert_eq!(quotes(&judgement), ["Selected: ann\nbob\n… and 28 more"]);
}

#[test]
fn a_text_that_is_far_from_its_button_is_quoted_if_it_is_sent() {
    let rest = json!({ "drafts": [{ "kind": "text", "label": "Body", "value": "News", "is_filled": true }] });
    assert_eq!(quotes(&judged("Publish", rest.clone())), ["Body: News"]);
    assert_eq!(quotes(&judged("Delete", rest)), [""; 0]);
}

#[test]
fn a_long_text_is_cut_where_it_says_so() {
    let text = |length| json!({ "fields": [{ "kind": "text", "label": "Body", "value": "é ".repeat(length), "is_filled": true }] });
    assert_eq!(judged("Send", text(10_000)).quotes[0].text, "é ".repeat(10_000));
    assert!(
        judged("Send", text(10_001)).quotes[0].text.ends_with("[Cut after 20000 characters. The rest is in the tab.]")
    );
}

#[test]
fn quotes_are_redacted_as_a_page_is() {
    let secret = "x7Kq92mPzR4tVw81";
    let rest = json!({
        "traits": ["in_dialog"],
        "record": [["Name", "ci"], ["API key", secret]],
        "lines": ["Your API key:", secret],
        "fields": [{ "label": "API key", "value": secret, "is_filled": true }, { "label": "Note", "value": "Hello", "is_filled": true }],
    });
    let shown = quotes(&judged("Delete", rest.clone())).join("\n");
    assert!(!shown.contains(secret) && shown.contains("Note: Hello"), "{shown}");
    let redactor = Redactor::new(&Redaction { field_values: true, ..Redaction::default() }).expect("valid rules");
    assert!(quotes(&judged_by(&redactor, "Delete", rest)).contains(&"Note: <redacted:value>".to_owned()));
}
