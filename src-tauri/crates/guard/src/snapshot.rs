//! Redacts a page's snapshot. A secret may be split over links, labels and boxes, so each line is searched whole.

use std::collections::HashSet;
use std::ops::Range;

use tabrein_protocol::Raw;
use tabrein_protocol::model::{Block, BlockKind, Control, Frame, GAP, Item, MARK, Markup, Snapshot};

use crate::invisible::hides_words;
use crate::redactor::{MASK_PREFIX, Redactor, masked, merged};
use crate::secrets::{self, Found};

/// The running text of one line, joined as if nothing stood between its pieces.
#[derive(Default)]
struct Run {
    text: String,
    /// For each piece, its item and its place in `text`.
    pieces: Vec<(usize, Range<usize>)>,
    /// For each piece, the space or the Markdown that stands before it.
    joints: Vec<String>,
    found: Vec<Found>,
}

impl Run {
    fn add(&mut self, item: usize, text: &str) {
        for (number, box_text) in text.split(GAP).enumerate() {
            let mut joint = if number > 0 { " ".to_owned() } else { String::new() };
            let mut parts = box_text.split(MARK);
            while let Some(part) = parts.next() {
                self.pieces.push((item, self.text.len()..self.text.len() + part.len()));
                self.joints.push(std::mem::take(&mut joint));
                self.text.push_str(part);
                // A page's own form feed encloses no Markdown.
                let is_markdown = |part: &&str| part.bytes().all(|byte| b"*_~`^+".contains(&byte));
                let mut ahead = parts.clone();
                joint = match ahead.next().filter(is_markdown).filter(|_| ahead.next().is_some()) {
                    Some(_) => parts.next().unwrap_or_default().to_owned(),
                    None => " ".to_owned(),
                };
            }
        }
    }
}

impl Redactor {
    /// The passages of a page that replies would mask, for a screenshot to cover.
    pub fn masked_passages(&self, snapshot: &Snapshot) -> Vec<String> {
        let mut passages = Vec::new();
        self.each_run(&snapshot.items, |run| {
            passages.extend(run.found.iter().map(|(range, _)| run.text[range.clone()].to_owned()))
        });
        for item in &snapshot.items {
            let Item::Control(control) = item else { continue };
            let value = control.value.as_ref().map(Raw::expose);
            passages.extend(
                value.filter(|value| self.under_label(control.name.expose(), value).is_some()).map(str::to_owned),
            );
            for text in [&control.name].into_iter().chain(&control.value).chain(&control.text) {
                let text = self.visible(text.expose());
                passages.extend(self.find(&text).into_iter().map(|(range, _)| text[range].to_owned()));
            }
        }
        passages.sort();
        passages.dedup();
        passages
    }

    pub fn snapshot(&self, snapshot: &Snapshot) -> Snapshot<String> {
        let mut texts: Vec<Option<String>> = vec![None; snapshot.items.len()];
        self.each_run(&snapshot.items, |run| {
            for ((item, part), joint) in run.pieces.iter().zip(&run.joints) {
                let piece = masked(&run.text, part.clone(), &run.found);
                match &mut texts[*item] {
                    Some(text) => text.extend([joint.as_str(), &piece]),
                    first => *first = Some(piece),
                }
            }
        });
        let items = snapshot.items.iter().zip(texts).map(|(item, text)| match item {
            Item::Text(_) => Item::Text(text.unwrap_or_default()),
            Item::Label(_) => Item::Label(text.unwrap_or_default()),
            Item::Image(text) => Item::Image(self.text(text)),
            Item::Break => Item::Break,
            Item::Close => Item::Close,
            Item::Open(block) => Item::Open(Block {
                kind: block.kind,
                node: block.node,
                number: block.number,
                span: block.span,
                name: block.name.as_ref().map(|name| Box::new(self.text(name))),
                markup: block.markup.as_ref().map(|markup| self.markup(markup)),
            }),
            Item::Control(control) => Item::Control(Box::new(self.control(control, text))),
            Item::Frame(frame) => {
                Item::Frame(Frame { node: frame.node, title: self.text(&frame.title), index: frame.index })
            }
        });
        let Snapshot { hidden, faded, cut, index, content, .. } = *snapshot;
        let hides_words =
            |item: &&Item| matches!(item, Item::Text(text) if self.rules.hidden_text && hides_words(text.expose()));
        let hidden = hidden + snapshot.items.iter().filter(hides_words).count() as u32;
        let items = if self.rules.field_values { without_editor_content(items) } else { items.collect() };
        Snapshot { items, hidden, faded, cut, index, content }
    }

    /// Redacts lines that follow each other on a page, where one may be the label of the next.
    pub fn lines(&self, lines: &[Raw]) -> Vec<String> {
        let items: Vec<_> = lines.iter().flat_map(|line| [Item::Text(line.clone()), Item::Break]).collect();
        let mut clean = Vec::new();
        self.each_run(&items, |run| clean.push(masked(&run.text, 0..run.text.len(), &run.found)));
        clean
    }

    fn each_run(&self, items: &[Item], mut visit: impl FnMut(&Run)) {
        let (mut run, mut open, mut in_key) = (Run::default(), Vec::new(), false);
        let (card_groups, mut previous) = (self.card_groups(items), String::new());
        for (index, item) in items.iter().chain([&Item::Break]).enumerate() {
            let mut add = |text: &Raw| {
                run.add(index, &self.visible(text.expose()));
                true
            };
            let stays_in_line = match item {
                Item::Text(text) | Item::Label(text) => add(text),
                Item::Control(control) => {
                    matches!(control.role.as_str(), "link" | "clickable" | "button") && add(&control.name)
                }
                Item::Open(block) => *open.push_mut(matches!(block.kind, BlockKind::Inline | BlockKind::Mark)),
                Item::Close => open.pop().unwrap_or(false),
                Item::Image(_) => true,
                Item::Break | Item::Frame(_) => false,
            };
            if stays_in_line || run.pieces.is_empty() {
                continue;
            }
            let whole = match self.continues_key(&mut in_key, &run.text) {
                true => Some("private_key"),
                false if card_groups.contains(&run.pieces[0].0) => Some("card"),
                false => self.under_label(&previous, &run.text),
            };
            run.found = whole.map_or_else(|| self.find_in(&run), |kind| vec![(0..run.text.len(), kind)]);
            visit(&run);
            std::mem::swap(&mut previous, &mut run.text);
            run.text.clear();
            run.pieces.clear();
            run.joints.clear();
        }
    }

    pub(crate) fn under_label(&self, label: &str, value: &str) -> Option<&'static str> {
        self.rules.secrets.then(|| secrets::under_label(label, value)).flatten()
    }

    /// The items of card numbers that are drawn as four boxes. Cells are not joined: a table is full of such numbers.
    fn card_groups(&self, items: &[Item]) -> HashSet<usize> {
        let (mut found, mut groups) = (HashSet::new(), Vec::new());
        for (index, item) in items.iter().enumerate().filter(|_| self.rules.cards) {
            match item {
                Item::Text(text)
                    if text.expose().trim().len() == 4
                        && text.expose().trim().bytes().all(|byte| byte.is_ascii_digit()) =>
                {
                    groups.push((index, text.expose().trim()));
                    let last_four =
                        groups.last_chunk::<4>().filter(|four| secrets::is_card(&four.map(|group| group.1).concat()));
                    found.extend(last_four.into_iter().flatten().map(|group| group.0));
                }
                Item::Close | Item::Break | Item::Open(Block { kind: BlockKind::Plain, .. }) => {}
                _ => groups.clear(),
            }
        }
        found
    }

    /// A field's value, which its name alone may mark as a secret.
    pub fn value_under(&self, name: &str, value: &Raw) -> String {
        self.under_label(name, value.expose())
            .map_or_else(|| self.field_value(value), |kind| format!("{MASK_PREFIX}{kind}>"))
    }

    fn find_in(&self, run: &Run) -> Vec<Found> {
        let mut found = self.find(&run.text);
        if run.pieces.len() == 1 {
            return found;
        }
        // A key runs on into a "Copy" that stands right behind it.
        for (range, _) in found.iter_mut().filter(|(_, kind)| matches!(*kind, "api_key" | "jwt" | "query" | "email")) {
            let last = &run.pieces[run.pieces.partition_point(|(_, part)| part.end < range.end)].1;
            let tail = &run.text[last.start..range.end];
            let is_word =
                tail.len() >= 4 && tail.starts_with(char::is_uppercase) && tail.chars().skip(1).all(char::is_lowercase);
            if is_word && last.start > range.start {
                range.end = last.start;
            }
        }
        // Joining can also hide the edge of a word that a pattern looks for.
        for (_, part) in &run.pieces {
            let own = self.find(&run.text[part.clone()]).into_iter();
            found.extend(own.map(|(range, kind)| (part.start + range.start..part.start + range.end, kind)));
        }
        merged(found)
    }

    /// Follows a private key whose lines are separate elements. True for each line after the first.
    fn continues_key(&self, in_key: &mut bool, text: &str) -> bool {
        let line = text.trim();
        let is_base64 = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let is_header = line.starts_with("Proc-Type:") || line.starts_with("DEK-Info:");
        if *in_key && (is_base64 || is_header || line.contains("-----END")) {
            *in_key = !line.contains("-----END");
            return !line.is_empty();
        }
        *in_key = self.rules.secrets && secrets::leaves_key_open(text);
        false
    }

    /// `name` is its name as redacted with its line, if it is a part of one.
    fn control(&self, control: &Control, name: Option<String>) -> Control<String> {
        Control {
            node: control.node,
            key: control.key,
            role: control.role.clone(),
            name: name.unwrap_or_else(|| self.text(&control.name)),
            value: control.value.as_ref().map(|value| self.value_under(control.name.expose(), value)),
            text: control.text.as_ref().map(|text| self.text(text)),
            href: control.href.as_ref().map(|href| self.url(href)),
            states: control.states.clone(),
            options: control.options.as_ref().map(|options| options.iter().map(|option| self.text(option)).collect()),
            more_options: control.more_options,
            markup: control.markup.as_ref().map(|markup| self.markup(markup)),
        }
    }

    fn markup(&self, markup: &Markup) -> Box<Markup<String>> {
        let attributes = markup.attributes.iter().map(|(name, value)| match name.as_str() {
            "href" | "src" | "action" => (name.clone(), self.url(value)),
            _ => (name.clone(), self.text(value)),
        });
        Box::new(Markup { tag: self.text(&markup.tag), attributes: attributes.collect() })
    }
}

/// An editor's content is its value, and is masked as one.
fn without_editor_content(items: impl Iterator<Item = Item<String>>) -> Vec<Item<String>> {
    let (mut kept, mut depth) = (Vec::new(), 0);
    for item in items {
        match item {
            Item::Open(Block { kind: BlockKind::Editor, .. }) if depth == 0 => {
                depth = 1;
                if let Some(Item::Control(editor)) = kept.last_mut() {
                    editor.value = Some(format!("{MASK_PREFIX}value>"));
                }
            }
            item if depth == 0 => kept.push(item),
            Item::Open(_) => depth += 1,
            Item::Close => depth -= 1,
            _ => {}
        }
    }
    kept
}
