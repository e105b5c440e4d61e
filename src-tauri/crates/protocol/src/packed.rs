//! A walk as it travels: the commonest items in short forms, and only those that the host does not have yet.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use ts_rs::TS;

use crate::Raw;
use crate::model::{Block, BlockKind, Content, Item, Limit, Route, Snapshot};

/// In the order of the page script's `stream.ts`.
const KINDS: [BlockKind; 8] = {
    use BlockKind::{Cell, Code, Item, List, Plain, Quote, Row, Table};
    [Plain, List, Item, Table, Row, Cell, Code, Quote]
};

/// Red, green, blue and alpha.
pub type Colour = (f64, f64, f64, f64);

#[derive(Deserialize, TS)]
pub struct Walked {
    /// Names this walk's items, for a later walk's `since`. It stays the same for as long as they do.
    pub version: u32,
    pub items: Vec<Packed>,
    /// In order, the runs of the earlier walk's items that go among these.
    pub kept: Vec<Kept>,
    pub hidden: u32,
    pub faded: u32,
    pub cut: Option<Limit>,
    pub index: Option<u32>,
    pub content: Content,
    /// The colour behind the frames that it holds, if that is sure.
    pub ground: Option<Colour>,
    pub route: Route,
    /// If asked for, the messages that came since `Watch` and have gone again: the text before each, then its lines.
    pub passed: Vec<Vec<Raw>>,
}

#[derive(Deserialize, TS)]
pub struct Kept {
    /// How many of the new items come first.
    pub before: u32,
    pub from: u32,
    pub count: u32,
}

#[derive(TS)]
#[ts(untagged)]
pub enum Packed {
    Text(Raw),
    /// 0 closes a block, and 1 breaks a line. Any other opens one: its node times 8, plus its kind.
    Number(u32),
    Whole(Item),
}

impl Walked {
    /// The whole snapshot, given the earlier walk's items. `None` if those are not the ones that this walk keeps.
    pub fn unpack(self, earlier: &[Item]) -> Option<Snapshot> {
        let Self { items: new, kept, hidden, faded, cut, index, content, .. } = self;
        let runs = kept.iter().map(|run| earlier.get(run.from as usize..)?.get(..run.count as usize));
        let runs = runs.collect::<Option<Vec<_>>>()?;
        let mut items = Vec::with_capacity(new.len() + runs.iter().map(|run| run.len()).sum::<usize>());
        let (mut new, mut taken) = (new.into_iter().map(Packed::unpack), 0);
        for (Kept { before, .. }, run) in kept.into_iter().zip(runs) {
            items.extend(new.by_ref().take(before.checked_sub(taken)? as usize));
            items.extend_from_slice(run);
            taken = before;
        }
        items.extend(new);
        Some(Snapshot { items, hidden, faded, cut, index, content })
    }
}

impl Packed {
    fn unpack(self) -> Item {
        match self {
            Self::Text(text) => Item::Text(text),
            Self::Number(0) => Item::Close,
            Self::Number(1) => Item::Break,
            Self::Number(number) => {
                let (node, kind) = (number / KINDS.len() as u32, KINDS[number as usize % KINDS.len()]);
                Item::Open(Block { kind, node, number: None, span: None, name: None, markup: None })
            }
            Self::Whole(item) => item,
        }
    }
}

/// By hand, since serde's own untagged enums copy each value before they look at it.
impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ByShape)
    }
}

struct ByShape;

impl<'de> Visitor<'de> for ByShape {
    type Value = Packed;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string, a number or an item")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Packed, E> {
        Ok(Packed::Text(text.into()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Packed, E> {
        number.try_into().map(Packed::Number).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Packed, A::Error> {
        Item::deserialize(MapAccessDeserializer::new(map)).map(Packed::Whole)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn unpack(items: Value, kept: Value, earlier: &[Item]) -> Option<Vec<Item>> {
        let walked = json!({ "version": 1, "items": items, "kept": kept, "hidden": 0, "faded": 0, "content": "page", "passed": [], "route": { "path": 0, "query": 0 } });
        Some(serde_json::from_value::<Walked>(walked).unwrap().unpack(earlier)?.items)
    }

    #[test]
    fn short_forms_and_kept_runs_give_the_whole_stream() {
        let earlier = unpack(json!([3 * 8 + 4, "old", 0, { "image": "logo" }]), json!([]), &[]).unwrap();
        let kept = json!([{ "before": 0, "from": 3, "count": 1 }, { "before": 1, "from": 0, "count": 2 }]);
        let items = unpack(json!([1, 0]), kept, &earlier).unwrap();
        assert!(matches!(
            &items[..],
            [Item::Image(_), Item::Break, Item::Open(Block { kind: BlockKind::Row, node: 3, .. }), Item::Text(text), Item::Close]
                if *text == "old".into()
        ));
    }

    #[test]
    fn a_run_that_the_host_does_not_have_is_refused() {
        assert!(unpack(json!([]), json!([{ "before": 0, "from": 0, "count": 2 }]), &[Item::Break]).is_none());
    }
}
