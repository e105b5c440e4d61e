//! The settings that are on or off.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabrein_settings::Settings;
use ts_rs::TS;

/// Under their keys in the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub enum Switch {
    #[serde(rename = "paused")]
    Paused,
    #[serde(rename = "writes")]
    Writes,
    #[serde(rename = "browse_without_writes")]
    BrowseWithoutWrites,
    #[serde(rename = "guards.cross_site")]
    CrossSite,
    #[serde(rename = "elicitation")]
    Elicitation,
    #[serde(rename = "redaction.urls")]
    Urls,
    #[serde(rename = "redaction.allow_full_urls")]
    AllowFullUrls,
    #[serde(rename = "redaction.secrets")]
    Secrets,
    #[serde(rename = "redaction.cards")]
    Cards,
    #[serde(rename = "redaction.hidden_text")]
    HiddenText,
    #[serde(rename = "redaction.screenshots")]
    Screenshots,
    #[serde(rename = "redaction.emails")]
    Emails,
    #[serde(rename = "redaction.field_values")]
    FieldValues,
    #[serde(rename = "browser.fallback")]
    Fallback,
    #[serde(rename = "history.keep")]
    KeepHistory,
}

impl Switch {
    pub fn key(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

pub fn switches(settings: &Settings) -> BTreeMap<Switch, bool> {
    let rules = &settings.redaction;
    BTreeMap::from([
        (Switch::Paused, settings.paused),
        (Switch::Writes, settings.writes),
        (Switch::BrowseWithoutWrites, settings.browse_without_writes),
        (Switch::CrossSite, settings.guards.cross_site),
        (Switch::Elicitation, settings.elicitation),
        (Switch::Urls, rules.urls),
        (Switch::AllowFullUrls, rules.allow_full_urls),
        (Switch::Secrets, rules.secrets),
        (Switch::Cards, rules.cards),
        (Switch::HiddenText, rules.hidden_text),
        (Switch::Screenshots, rules.screenshots),
        (Switch::Emails, rules.emails),
        (Switch::FieldValues, rules.field_values),
        (Switch::Fallback, settings.browser.fallback),
        (Switch::KeepHistory, settings.history.keep),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_redaction_setting_has_a_switch_that_shows_it() {
        let defaults = json!(Settings::default());
        for (name, value) in defaults["redaction"].as_object().unwrap() {
            let Some(default) = value.as_bool() else { continue };
            let switch: Switch = serde_json::from_value(json!(format!("redaction.{name}"))).unwrap();
            let flipped: Settings = serde_json::from_value(json!({ "redaction": { name: !default } })).unwrap();
            assert_eq!(switches(&flipped)[&switch], !default, "{name}");
        }
    }
}
