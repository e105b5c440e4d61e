//! From a key and a value, as a user gives them, to the single values that go into the file.

use serde::Deserialize;
use serde_json::{Value, json};
use tabrein_messages::t;
use toml_edit::Key;

use crate::policy::FOR_ALL;
use crate::{Settings, SettingsError, edit};

/// The path of a key, and its new value. With none, the key is removed.
pub(crate) type Change = (Vec<String>, Option<toml_edit::Value>);

/// The parts of a dotted key. As in the file, a part that holds a dot is put in quotes.
pub(crate) fn path_of(key: &str) -> Vec<String> {
    match Key::parse(key) {
        Ok(parts) => parts.iter().map(|part| part.get().to_owned()).collect(),
        Err(_) => key.split('.').map(str::to_owned).collect(),
    }
}

/// What the key at `path` holds. Null for one that an agent's rules could have, and do not.
pub(crate) fn value_at(settings: &Settings, path: &[String]) -> Result<Value, SettingsError> {
    default_at(path)?;
    Ok(slot(&mut json!(settings), path).map(Value::take).unwrap_or_default())
}

/// The single keys that setting `path` stands for, each with a value that the schema accepts.
pub(crate) fn checked(path: &[String], value: Value) -> Result<Vec<Change>, SettingsError> {
    let bad_value = |problem: String| SettingsError::BadValue { key: spelled(path), problem };
    if let Some((agent, key)) = in_agent(path) {
        if let Some(general) = key.first().filter(|first| FOR_ALL.contains(&first.as_str())) {
            return Err(bad_value(t!("settings-for-all", key = general.as_str())));
        }
        if value.is_null() {
            return default_at(path).map(|_| vec![(path.to_vec(), None)]);
        }
        // No agent has such a name, so the rule would never hold.
        if agent.trim().is_empty() || agent.contains(char::is_control) {
            return Err(bad_value(t!("settings-agent-name")));
        }
    }
    match (default_at(path)?, value) {
        (Value::Object(_), Value::Object(table)) if table.is_empty() => Err(bad_value(match path[0].as_str() {
            "agents" => t!("settings-no-agent-keys"),
            _ => t!("settings-no-keys"),
        })),
        (Value::Object(_), Value::Object(table)) => {
            let mut changes = Vec::new();
            for (name, value) in table {
                changes.extend(checked(&[path, &path_in(path, name)].concat(), value)?);
            }
            Ok(changes)
        }
        (Value::Object(_), _) => Err(bad_value(t!("settings-takes-table"))),
        (Value::Array(_), value) if !value.is_array() => {
            Err(bad_value(t!("settings-takes-list", example = json!([value]).to_string())))
        }
        (Value::Bool(_), value) if !value.is_boolean() => {
            Err(bad_value(t!("settings-takes-switch", value = value.to_string())))
        }
        (_, value) => {
            let (key, mut trial) = (general_key(path), json!(Settings::default()));
            slot(&mut trial, key).into_iter().for_each(|place| place.clone_from(&value));
            let read = Settings::deserialize(trial).map_err(|error| bad_value(error.to_string()))?;
            // As it was understood, so that the password or the query in a pasted address is not stored.
            let toml = edit::to_toml(&value).and(edit::to_toml(&value_at(&read, key)?));
            let toml = toml.ok_or_else(|| bad_value(t!("settings-takes-other", value = value.to_string())))?;
            Ok(vec![(path.to_vec(), Some(toml))])
        }
    }
}

/// A name in an object may be a dotted key, unless it is an agent's.
fn path_in(table: &[String], name: String) -> Vec<String> {
    if table == ["agents"] { vec![name] } else { path_of(&name) }
}

/// The agent that a path is about, and the rest of the path.
fn in_agent(path: &[String]) -> Option<(&str, &[String])> {
    match path {
        [table, agent, key @ ..] if table == "agents" => Some((agent, key)),
        _ => None,
    }
}

fn general_key(path: &[String]) -> &[String] {
    in_agent(path).map_or(path, |(_, key)| key)
}

fn default_at(path: &[String]) -> Result<Value, SettingsError> {
    let default = slot(&mut json!(Settings::default()), general_key(path)).map(Value::take);
    default.ok_or_else(|| SettingsError::UnknownKey { key: spelled(path) })
}

fn slot<'a>(all: &'a mut Value, path: &[String]) -> Option<&'a mut Value> {
    path.iter().try_fold(all, |table, name| table.get_mut(name))
}

fn spelled(path: &[String]) -> String {
    path.iter().map(|part| Key::new(part).to_string()).collect::<Vec<_>>().join(".")
}
