//! The answer to `list_tabs`, from every browser's.

use serde_json::{Value, json};
use tabrein_page::budget;
use tabrein_protocol::{Code, Reply, ToolError};

/// Joins the hosts' lists, which have a line and an entry in `tabs` for each tab. The cursor is a count of tabs.
pub fn join(lists: Vec<Reply>, cursor: Option<&str>, limit: usize) -> Result<Reply, ToolError> {
    let skip = cursor
        .map_or(Some(0), |cursor| cursor.strip_prefix('n')?.parse().ok())
        .ok_or_else(|| Code::BadRequest.because("that is not a cursor from list_tabs. Call list_tabs without one."))?;
    let entries = lists.iter().flat_map(|list| {
        list.text.lines().zip(list.fields.get("tabs").and_then(Value::as_array).into_iter().flatten())
    });
    let entries: Vec<_> = entries.skip(skip).map(|(line, entry)| (line, entry, budget::tokens(line) + 1)).collect();
    let mut spent = 0;
    let fitting = entries.iter().take_while(|entry| {
        spent += entry.2;
        spent + 20 <= limit
    });
    let (shown, left) = entries.split_at(fitting.count().max(1).min(entries.len()));
    let mut text = shown.iter().map(|entry| entry.0).collect::<Vec<_>>().join("\n");
    let mut reply = Reply::default().with("tabs", shown.iter().map(|entry| entry.1.clone()).collect::<Value>());
    reply = reply.with("groups", groups(shown.iter().map(|entry| entry.1)));
    if !left.is_empty() {
        let cursor = format!("n{}", skip + shown.len());
        let tokens: usize = left.iter().map(|entry| entry.2).sum();
        text += &format!("\nmore: cursor=\"{cursor}\" (about {tokens} tokens left)");
        reply = reply.with("cursor", cursor);
    }
    Ok(Reply { text: if text.is_empty() { "no tabs".to_owned() } else { text }, ..reply })
}

/// Each group that one of these tabs is in, with those tabs.
fn groups<'a>(tabs: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut groups: Vec<(Value, Vec<Value>)> = Vec::new();
    for tab in tabs.filter(|tab| tab["group"].is_string()) {
        let group =
            json!({ "title": tab["group"], "color": tab["color"], "browser": tab["browser"], "window": tab["window"] });
        // The tabs of a group stand side by side.
        match groups.last_mut().filter(|last| last.0 == group) {
            Some(last) => last.1.push(tab["tab"].clone()),
            None => groups.push((group, vec![tab["tab"].clone()])),
        }
    }
    let with_tabs = |(mut group, tabs): (Value, Vec<Value>)| {
        group["tabs"] = tabs.into();
        group
    };
    groups.into_iter().map(with_tabs).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn lists(titles: &[Vec<String>]) -> Vec<Reply> {
        let list = |titles: &Vec<String>| Reply::text(titles.join("\n")).with("tabs", titles.clone());
        titles.iter().map(list).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn cursors_lead_through_every_tab_once_whatever_the_limit(
            titles in prop::collection::vec(prop::collection::vec("t[a-z é漢]{0,40}", 0..8), 0..3),
            limit in 0..120usize,
        ) {
            let (mut read, mut cursor) = (Vec::new(), None);
            for _ in 0..=titles.concat().len() {
                let reply = join(lists(&titles), cursor.as_deref(), limit).unwrap();
                read.extend(reply.fields["tabs"].as_array().unwrap().clone());
                cursor = reply.fields.get("cursor").and_then(Value::as_str).map(str::to_owned);
                let Some(cursor) = &cursor else { break };
                let offer = format!("cursor={cursor:?}");
                prop_assert!(reply.text.contains(&offer));
            }
            prop_assert_eq!((json!(read), cursor), (json!(titles.concat()), None));
        }

        #[test]
        fn a_made_up_cursor_is_refused_or_gives_the_end_of_the_list(cursor in "[nc]?[-+]?[0-9]{0,21}é?") {
            let titles = [vec!["t1".to_owned(), "t2".to_owned()]];
            match join(lists(&titles), Some(&cursor), 100) {
                Ok(reply) => prop_assert!(["t1\nt2", "t2", "no tabs"].contains(&reply.text.as_str())),
                Err(error) => prop_assert_eq!(error.code, Code::BadRequest),
            }
        }
    }
}
