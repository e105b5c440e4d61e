//! A policy has the settings' keys, holds for one agent, and can only narrow what the user's settings allow.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tabrein_messages::t;

use crate::parse::parse_policy;
use crate::schema::is_table;
use crate::{InputMode, Settings, SettingsError, SiteGlob};

/// The keys that no policy has.
pub(crate) const FOR_ALL: [&str; 3] = ["agents", "history", "paused_until"];

/// The keys that a policy file sets, as JSON. One that it leaves out narrows nothing.
pub fn read_policy(path: &Path) -> Result<Value, SettingsError> {
    let unreadable = |source| SettingsError::Read { path: path.to_owned(), source };
    let document = parse_policy(path, &std::fs::read(path).map_err(unreadable)?)?;
    toml_edit::de::from_document(document).map_err(|error| unreadable(std::io::Error::other(error)))
}

/// The `[agents.NAME]` tables of a settings file.
pub(crate) fn by_agent<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Value>, D::Error> {
    struct Policy(Value);

    impl<'de> Deserialize<'de> for Policy {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            let policy = Value::Object(Deserialize::deserialize(input)?);
            as_settings(&policy).map_err(D::Error::custom)?;
            Ok(Policy(policy))
        }
    }

    Ok(BTreeMap::<String, Policy>::deserialize(input)?.into_iter().map(|(name, policy)| (name, policy.0)).collect())
}

/// Ignoring a key would leave the user believing that it holds.
fn as_settings(policy: &Value) -> Result<Settings, serde_json::Error> {
    for (key, value) in policy.as_object().into_iter().flatten() {
        if FOR_ALL.contains(&key.as_str()) {
            return Err(Error::custom(t!("settings-for-all", key = key.as_str())));
        }
        // Serde would fill a table from a list by position.
        if value.is_array() && is_table(key) {
            return Err(Error::custom(t!("settings-not-list", key = key.as_str())));
        }
    }
    Settings::deserialize(policy)
}

impl Settings {
    /// Narrowed by the user's rules for the agent of this name, and by the policies that it was started with.
    pub fn for_agent(&self, name: &str, policies: &[Value]) -> Result<Self, serde_json::Error> {
        let mut all = self.agents.get(name).into_iter().chain(policies);
        all.try_fold(self.clone(), |settings, policy| settings.narrowed(policy))
    }

    pub fn narrowed(&self, policy: &Value) -> Result<Self, serde_json::Error> {
        let (mut narrow, wish) = (self.clone(), as_settings(policy)?);
        let has = |pointer: &str| policy.pointer(pointer).is_some();
        narrow.paused |= wish.paused;
        narrow.writes &= wish.writes;
        // A read-only agent does not browse either, unless its policy says that it may.
        narrow.browse_without_writes &= wish.browse_without_writes || (wish.writes && !has("/browse_without_writes"));
        narrow.browser.fallback &= wish.browser.fallback || !has("/browser/fallback");
        narrow.approvals = narrow.approvals.max(wish.approvals);
        narrow.elicitation &= wish.elicitation || !has("/elicitation");
        let guards = &mut narrow.guards;
        guards.cross_site |= wish.guards.cross_site && has("/guards/cross_site");
        if has("/guards/ask_before") {
            guards.ask_before.extend(wish.guards.ask_before);
            guards.ask_before.sort();
            guards.ask_before.dedup();
        }
        if has("/guards/exempt_sites") {
            guards.exempt_sites = common_sites(&guards.exempt_sites, &wish.guards.exempt_sites);
        }
        if wish.input == InputMode::Dom {
            narrow.input = InputMode::Dom;
        }
        if has("/protected") {
            narrow.protected.extend(wish.protected);
        }
        if has("/tools") {
            narrow.tools.retain(|tool| wish.tools.contains(tool));
        }
        narrow.disabled_tools.extend(wish.disabled_tools);
        narrow.files.narrower_uploads.extend(has("/files/upload_roots").then_some(wish.files.upload_roots));
        narrow.files.narrower_downloads.extend(has("/files/download_roots").then_some(wish.files.download_roots));

        if has("/sites/passwords") {
            narrow.sites.passwords = common_sites(&narrow.sites.passwords, &wish.sites.passwords);
        }
        narrow.sites.narrower.push(wish.sites);

        let (masks, wanted) = (&mut narrow.redaction, wish.redaction);
        masks.urls |= wanted.urls && has("/redaction/urls");
        masks.secrets |= wanted.secrets && has("/redaction/secrets");
        masks.cards |= wanted.cards && has("/redaction/cards");
        masks.hidden_text |= wanted.hidden_text && has("/redaction/hidden_text");
        masks.screenshots |= wanted.screenshots && has("/redaction/screenshots");
        masks.emails |= wanted.emails;
        masks.field_values |= wanted.field_values;
        masks.allow_full_urls &= wanted.allow_full_urls;
        masks.patterns.extend(wanted.patterns);
        masks.words.extend(wanted.words);

        if has("/limits/reply_tokens") {
            narrow.limits.reply_tokens = narrow.limits.reply_tokens.min(wish.limits.reply_tokens);
        }
        let rates = [narrow.limits.calls_per_second, wish.limits.calls_per_second];
        narrow.limits.calls_per_second = rates.into_iter().filter(|&rate| rate > 0).min().unwrap_or(0);
        Ok(narrow)
    }
}

fn common_sites(ours: &[SiteGlob], theirs: &[SiteGlob]) -> Vec<SiteGlob> {
    let within = |some: &[SiteGlob], others: &[SiteGlob]| -> Vec<_> {
        some.iter().filter(|site| others.iter().any(|other| other.includes(site))).cloned().collect()
    };
    [within(ours, theirs), within(theirs, ours)].concat()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn narrowed(user: Value, policy: Value) -> Value {
        let user = Settings::deserialize(user).unwrap();
        json!(user.narrowed(&policy).unwrap())
    }

    #[test]
    fn a_policy_cannot_widen_anything() {
        let strict = json!({
            "paused": true, "writes": false, "input": "dom", "approvals": "manual", "protected": ["click"],
            "redaction": { "emails": true, "field_values": true, "allow_full_urls": false, "patterns": ["a"] },
            "limits": { "reply_tokens": 500, "calls_per_second": 1 },
        });
        let lax = json!({
            "paused": false, "writes": true, "browse_without_writes": true, "input": "trusted", "approvals": "auto",
            "protected": [], "sites": { "passwords": ["a.test"] }, "limits": { "reply_tokens": 9000, "calls_per_second": 0 },
            "redaction": { "urls": false, "secrets": false, "cards": false, "hidden_text": false, "screenshots": false },
        });
        assert_eq!(narrowed(strict.clone(), lax.clone()), json!(Settings::deserialize(&strict).unwrap()));
        let narrow = narrowed(lax, strict.clone());
        for key in ["paused", "writes", "input", "approvals", "protected", "limits"] {
            assert_eq!(narrow[key], strict[key]);
        }
        assert_eq!([&narrow["redaction"]["urls"], &narrow["browse_without_writes"]], [false, false]);
    }

    #[test]
    fn an_agents_own_rules_narrow_the_general_ones_for_it_alone() {
        let own = json!({ "writes": false, "tools": ["record", "bookmarks"], "disabled_tools": ["find"] });
        let user = Settings::deserialize(json!({ "tools": ["record"], "agents": { "ann": own } })).unwrap();
        let (ann, bob) = (user.for_agent("ann", &[]).unwrap(), user.for_agent("bob", &[]).unwrap());
        assert_eq!((ann.writes, ann.tools, ann.disabled_tools), (false, vec!["record".into()], vec!["find".into()]));
        assert_eq!(bob, user);
        for own in [json!({ "write": false }), json!({ "history": {} }), json!([])] {
            assert!(Settings::deserialize(json!({ "agents": { "ann": own } })).is_err());
        }
    }

    #[test]
    fn a_policy_switches_a_guard_on_and_never_off() {
        let off = json!({ "cross_site": false, "ask_before": ["send"], "exempt_sites": ["a.test"] });
        let guards =
            |user: &Value, policy| narrowed(json!({ "guards": user }), json!({ "guards": policy }))["guards"].take();
        assert_eq!(guards(&off, json!({})), off, "a key that is left out narrows nothing");
        assert_eq!(
            guards(&off, json!({ "cross_site": true, "ask_before": ["pay", "send"], "exempt_sites": [] })),
            json!({ "cross_site": true, "ask_before": ["pay", "send"], "exempt_sites": [] })
        );
        let narrow = guards(&json!({}), json!({ "cross_site": false, "ask_before": [] }));
        assert_eq!(narrow, json!(Settings::default().guards));
    }

    #[test]
    fn a_site_is_exempt_only_where_both_exempt_it() {
        let wanted = ["localhost:3000", "127.0.0.5", "127.1.0.0/16", "0.0.0.0/1", "shop.test", "[::2]"];
        let narrow = narrowed(json!({}), json!({ "guards": { "exempt_sites": wanted } }));
        assert_eq!(
            narrow["guards"]["exempt_sites"],
            json!(["127.0.0.0/8", "localhost:3000", "127.0.0.5", "127.1.0.0/16"])
        );
    }

    #[test]
    fn a_policy_switches_elicitation_off_and_never_on() {
        let on = || json!({ "elicitation": true });
        for (user, policy, expected) in [
            (json!({}), on(), false),
            (on(), json!({ "elicitation": false }), false),
            (on(), json!({}), true),
            (on(), on(), true),
        ] {
            assert_eq!(narrowed(user, policy)["elicitation"], expected);
        }
    }

    #[test]
    fn passwords_are_typed_only_where_both_allow_it() {
        let sites = |list: Value| json!({ "sites": { "passwords": list } });
        let narrow =
            narrowed(sites(json!(["*.a.test", "b.test"])), sites(json!(["in.a.test:8443", "xa.test", "c.test"])));
        assert_eq!(narrow["sites"]["passwords"], json!(["in.a.test:8443"]));
    }
}
