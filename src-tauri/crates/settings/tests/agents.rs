//! An agent's own rules, and a pause that ends by itself.
#![cfg(test)]

mod fixture;

use std::fs;
use std::time::UNIX_EPOCH;

use fixture::Fixture;
use serde_json::{Value, json};
use tabrein_settings::read_policy;

fn after(before: &str, agent: &str, key: &str, value: Option<Value>) -> String {
    let fixture = Fixture::with(before);
    fixture.file.set_for_agent(agent, key, value).unwrap();
    fixture.text()
}

#[test]
fn any_name_gets_rules_of_its_own_and_loses_them_again() {
    for name in ["ann", "a.b", "sites", "Zoë's \"agent\"", "<img src=x onerror=alert(1)>", "a]\\#='", "助手 1"] {
        let fixture = Fixture::with("# Mine\nwrites = true\n");
        fixture.file.set_for_agent(name, "writes", Some(json!(false))).unwrap();
        fixture.file.set_for_agent(name, "sites.read", Some(json!(["https://a.test/in?x=1"]))).unwrap();
        let own = json!({ "writes": false, "sites": { "read": ["a.test"] } });
        assert_eq!(fixture.file.get(Some("agents")).unwrap(), json!({ name: own }));
        let settings = fixture.file.load().unwrap();
        assert!(!settings.for_agent(name, &[]).unwrap().writes && settings.for_agent("a", &[]).unwrap().writes);

        fixture.file.set_for_agent(name, "writes", None).unwrap();
        fixture.file.set_for_agent(name, "sites.read", None).unwrap();
        assert_eq!(fixture.text(), "# Mine\nwrites = true\n");
    }
}

#[test]
fn rules_can_be_changed_in_each_form_of_table() {
    for before in [
        "agents = { ann = { writes = false } }\n",
        "agents = { ann.writes = false }\n",
        "agents.ann.writes = false\n",
        "[agents]\nann = { writes = false }\n",
        "[agents]\nann.writes = false\n",
        "[agents.ann]\nwrites = false\n",
    ] {
        let fixture = Fixture::with(before);
        for agent in ["ann", "b.b"] {
            fixture.file.set_for_agent(agent, "sites", Some(json!({ "blocked": ["a.test"] }))).unwrap();
        }
        fixture.file.set("paused", json!(true)).unwrap();
        let sites = json!({ "blocked": ["a.test"] });
        let expected = json!({ "ann": { "writes": false, "sites": sites }, "b.b": { "sites": sites } });
        assert_eq!(fixture.file.get(Some("agents")).unwrap(), expected, "{}", fixture.text());

        fixture.file.set_for_agent("ann", "", None).unwrap();
        fixture.file.set_for_agent("b.b", "sites.blocked", None).unwrap();
        assert_eq!(fixture.text().trim(), "paused = true", "{before}");
    }
}

#[test]
fn comments_stay_but_for_those_of_a_key_that_is_removed() {
    let before = "# Mine\n[agents.ann] # the reviewer\n# for now\nwrites = false # ask Bo\n\n[limits]\n";
    assert_eq!(after(before, "ann", "writes", Some(json!(true))), before.replace("false", "true"));
    assert_eq!(after(before, "ann", "writes", None), "# Mine\n[agents.ann] # the reviewer\n\n[limits]\n");
    assert_eq!(after(before, "bob", "writes", None), before);
    assert_eq!(after(before, "ann", "sites.read", None), before);
}

#[test]
fn get_and_set_reach_an_agents_rules_by_a_dotted_key() {
    let fixture = Fixture::new();
    let get = |key| fixture.file.get(Some(key)).unwrap();
    fixture.file.set("agents", json!({ "a.b": { "writes": false }, "ann": { "sites.mode": "ask" } })).unwrap();
    fixture.file.set("agents.ann.disabled_tools", json!(["click"])).unwrap();
    assert_eq!(get("agents.\"a.b\".writes"), false);
    assert_eq!(get("agents.ann"), json!({ "disabled_tools": ["click"], "sites": { "mode": "ask" } }));
    assert_eq!([get("agents.ann.writes"), get("agents.nobody")], [Value::Null, Value::Null]);
    assert!(fixture.file.get(Some("agents.ann.write")).is_err());

    fixture.file.set("agents.ann", Value::Null).unwrap();
    assert_eq!(get("agents"), json!({ "a.b": { "writes": false } }));
}

#[test]
fn an_agents_words_and_switched_off_tools_add_to_the_general_ones() {
    let general = "disabled_tools = ['drag']\nredaction.words = ['Ann']\n";
    let fixture = Fixture::with(format!("{general}[agents.a]\ndisabled_tools = []\nredaction.words = ['Bo']\n"));
    let policy = json!({ "disabled_tools": ["find"], "redaction": { "words": ["Cy"] } });
    let narrow = fixture.file.load().unwrap().for_agent("a", &[policy]).unwrap();
    assert_eq!(json!([narrow.disabled_tools, narrow.redaction.words]), json!([["drag", "find"], ["Ann", "Bo", "Cy"]]));
}

#[test]
fn a_policy_file_cannot_set_what_holds_for_all_agents() {
    let policy = Fixture::new().folder;
    let path = policy.path().join("policy.toml");
    for key in ["paused_until = 1", "[history]", "[agents.ann]"] {
        fs::write(&path, format!("writes = false\n{key}\n")).unwrap();
        let message = read_policy(&path).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains("holds for all agents"), "{message}");
    }
}

#[test]
fn a_pause_for_a_time_replaces_any_other_and_holds_only_until_then() {
    let (fixture, later) = (Fixture::with("paused = true\n"), UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600);
    let state = || fixture.file.load().map(|settings| (settings.paused, settings.pause_left().is_some())).unwrap();
    fixture.file.pause_until(1).unwrap();
    assert_eq!(state(), (false, false));
    for paused in [true, false] {
        fixture.file.pause_until(later).unwrap();
        assert_eq!(state(), (true, true));
        assert!(fixture.file.load().unwrap().for_agent("ann", &[]).unwrap().paused);
        fixture.file.set("paused", json!(paused)).unwrap();
        assert_eq!((state(), fixture.text()), ((paused, false), format!("paused = {paused}\n")));
    }

    fixture.write(format!("# Mine\npaused_until = {later}\n"));
    fixture.file.set("paused", json!(false)).unwrap();
    assert_eq!(fixture.text(), "# Mine\npaused_until = 0\npaused = false\n");
}
