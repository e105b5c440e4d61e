//! What the three formats have in common: maps of keys to values, each at a known place in the text.

use serde_json::Value;
use tabrein_messages::t;

use super::EditError;

pub(super) struct Node {
    /// In bytes.
    pub start: usize,
    pub kind: Kind,
}

pub(super) enum Kind {
    Map(Vec<Member>),
    /// Anything that is replaced whole or not at all, lists included.
    Leaf(Value),
    /// A YAML map with an anchor: a change to it would show wherever it is referred to.
    Shared(Value),
}

pub(super) struct Member {
    pub key: String,
    pub start: usize,
    pub value: Node,
}

impl Node {
    /// The root of a text that holds only comments and spaces.
    pub const EMPTY: Node = Node { start: 0, kind: Kind::Leaf(Value::Null) };

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Map(members) => members.iter().map(|member| (member.key.clone(), member.value.to_value())).collect(),
            Kind::Leaf(value) | Kind::Shared(value) => value.clone(),
        }
    }

    /// The members along `path`, as far as they exist.
    pub fn trail(&self, text: &str, path: &[&str]) -> Result<Vec<&Member>, EditError> {
        let mut trail: Vec<&Member> = Vec::new();
        for key in path {
            let node = trail.last().map_or(self, |member| &member.value);
            let error = |id: &str| match trail.last() {
                Some(member) => EditError::at(text, member.start, t!(id, what = format!("`{}`", member.key))),
                None => EditError::at(text, node.start, t!(id, what = t!("document-the-file"))),
            };
            let members = match &node.kind {
                Kind::Map(members) => members,
                Kind::Leaf(Value::Null) => break,
                Kind::Leaf(Value::Array(_)) => return Err(error("document-is-list")),
                Kind::Leaf(_) => return Err(error("document-is-value")),
                Kind::Shared(_) => return Err(error("document-anchor")),
            };
            let mut named = members.iter().filter(|member| member.key == *key);
            let Some(member) = named.next() else { break };
            // Some clients take the last of the two, and some refuse the file.
            if let Some(second) = named.next() {
                let problem = t!("document-twice", key = *key);
                return Err(EditError::at(text, second.start, problem));
            }
            trail.push(member);
        }
        Ok(trail)
    }
}
