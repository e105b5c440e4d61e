//! What a control is about, beyond its own row: its dialog's question, its headings, and the page's route.

use std::hash::{DefaultHasher, Hash, Hasher};

use tabrein_protocol::model::BlockKind;

use crate::page::{LineKind, Page, Subject};
use crate::render::spoken;
use crate::tokens::{COUNTER_WORDS, ID_WORDS, Kind, Token, counts, is_one_of, tokens};

/// A question and its details, or a card's title and its own, take no more.
const NEAR_LINES: usize = 8;
/// A heading with its subtitle and its badge.
const HEADER_LINES: usize = 3;
const MAX_LINE_CHARS: usize = 300;

/// Hashes, so that each ref can afford one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topic {
    route: u64,
    words: u64,
}

/// How much of a line names what the controls near it are about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Strictness {
    /// All but clocks and counters.
    Whole,
    /// Its words and ids, but no amounts, which may be live.
    Words,
    /// Only its ids, unless it is a question.
    Ids,
}

impl Topic {
    pub fn has_same_words(self, other: Self) -> bool {
        self.words == other.words
    }
}

impl Page {
    /// `row` is the subject's own, which its identity covers.
    pub(crate) fn topic(&self, subject: Subject, row: Option<usize>) -> Topic {
        let (block, line) = (self.block_of(subject), self.line_of(subject));
        let around = |kind| self.ancestors(block).find(|&outer| self.blocks[outer].kind == kind);
        let is_link = self.control(subject).is_some_and(|control| control.role == "link");
        // A site's navigation means the same on each of its pages.
        if is_link && around(BlockKind::Aside).is_some() {
            return Topic::default();
        }
        let mut words = DefaultHasher::new();
        let mut add = |line, strictness| {
            let hash = self.line_topic(line, strictness);
            (hash != 0).then(|| hash.hash(&mut words));
        };
        // What stands in a list says nothing about the other rows.
        let list = row.and_then(|row| self.blocks[row].parent).filter(|&list| self.is_list(list));
        let start = list.map_or(line, |list| self.blocks[list].lines.start);
        if let Some(modal) = around(BlockKind::Modal).map(|modal| &self.blocks[modal]) {
            let end = if list.is_some() { start } else { modal.lines.end };
            let prose = (modal.lines.start..end).filter(|&at| self.is_prose(at));
            prose.take(NEAR_LINES).for_each(|at| add(at, Strictness::Whole));
            modal.name.hash(&mut words);
        } else {
            let heading = self.heading_over(block, line);
            heading.into_iter().chain(self.title()).for_each(|at| add(at, Strictness::Whole));
            let mut blocks = self.ancestors(list.unwrap_or(block)).map(|outer| &self.blocks[outer].lines);
            let near = blocks.find(|lines| (lines.start..=start).take(NEAR_LINES).any(|at| self.is_prose(at)));
            if let Some(lines) = near.filter(|_| !(is_link && self.is_prose(line))) {
                let is_whole_page = lines.len() == self.frames[self.element(subject).frame].lines.len();
                let has_title = !is_whole_page && heading.is_none_or(|heading| !lines.contains(&heading));
                let count = if start - lines.start < NEAR_LINES { NEAR_LINES } else { 1 };
                for at in (lines.start..=start).take(count).filter(|&at| self.is_prose(at)) {
                    add(
                        at,
                        if has_title && at == lines.start && at != line { Strictness::Words } else { Strictness::Ids },
                    );
                }
            }
        }
        Topic { route: self.route(self.element(subject).frame), words: words.finish() }
    }

    /// Of a frame and those around it.
    pub fn route(&self, frame: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        for frame in std::iter::successors(Some(frame), |&frame| Some(self.frames[frame].holder?.frame)) {
            (self.frames[frame].route.path, self.frames[frame].route.query).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether the controls that share a name in a block are its records, and not just two forms' buttons.
    fn is_list(&self, block: usize) -> bool {
        self.blocks[block].kind != BlockKind::Modal && self.blocks[block].parent.is_some()
    }

    fn is_prose(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|own| {
            let is_text = own.kind == LineKind::Heading || own.kind == LineKind::Text && own.prefix.is_empty();
            is_text && !own.is_in_editor && self.has_own_text(line)
        })
    }

    /// In the smallest block around that has any: the last before the line or, as under a toolbar, the first after it.
    /// One that heads a section of its own says nothing of the rest, and the block's first heading stands in for it.
    fn heading_over(&self, block: usize, line: usize) -> Option<usize> {
        let next = self.headings.partition_point(|&heading| heading <= line);
        let candidates = [next.checked_sub(1), Some(next)].map(|at| self.headings.get(at?).copied());
        let (outer, heading) = self.ancestors(block).find_map(|outer| {
            Some((outer, candidates.into_iter().flatten().find(|heading| self.blocks[outer].lines.contains(heading))?))
        })?;
        let section = self.ancestors(self.lines[heading].block).take_while(|&own| own != outer).last();
        let is_shared =
            section.map(|section| &self.blocks[section].lines).is_none_or(|lines| lines.len() <= HEADER_LINES);
        let first = self.headings.partition_point(|&heading| heading < self.blocks[outer].lines.start);
        Some(if is_shared { heading } else { self.headings[first] })
    }

    /// The first heading of the first level, among the first few.
    fn title(&self) -> Option<usize> {
        self.headings.iter().copied().take(NEAR_LINES).find(|&heading| self.lines[heading].prefix == "# ")
    }

    /// Zero if the line adds nothing.
    fn line_topic(&self, line: usize, strictness: Strictness) -> u64 {
        *self.line_topics.borrow_mut().entry((line, strictness)).or_insert_with(|| {
            let is_heading = self.lines[line].kind == LineKind::Heading;
            // What a field holds, and which buttons a line has, is not what it is about.
            let segments = self.segments_with(line, |_, control| match control.role == "link" && is_heading {
                true => spoken(control),
                false => " ".to_owned(),
            });
            let text: String = segments.iter().flat_map(|segment| segment.1.chars()).take(MAX_LINE_CHARS).collect();
            let strictness = if text.ends_with(['?', '？']) { Strictness::Whole } else { strictness };
            let (tokens, mut hasher) = (tokens(&text), DefaultHasher::new());
            let naming = (0..tokens.len()).filter(|&at| names_record(&tokens, at, strictness));
            let count = naming.map(|at| tokens[at].text.trim_end_matches('s').hash(&mut hasher)).count();
            if count == 0 { 0 } else { hasher.finish() }
        })
    }
}

fn names_record(line: &[Token<'_>], at: usize, strictness: Strictness) -> bool {
    let label = line[..at].iter().rev().find(|token| !matches!(token.text, ":" | "."));
    let is_id = match line[at].kind {
        Kind::Number => label.is_some_and(|label| label.text != "/" && label.text != "-" && is_one_of(label, ID_WORDS)),
        Kind::Word => line[at].text.starts_with(char::is_alphabetic) && line[at].text.contains(char::is_numeric),
        _ => false,
    };
    let is_count = || {
        let is_share = line.get(at + 1).is_some_and(|next| next.text == "%");
        counts(line, at) || is_share || line.len() == 1 || label.is_some_and(|label| is_one_of(label, COUNTER_WORDS))
    };
    match (strictness, line[at].kind) {
        _ if is_id => true,
        (Strictness::Whole | Strictness::Words, Kind::Word) => true,
        (Strictness::Whole, Kind::Number) => !is_count(),
        // A short title such as "Rechnung 1001".
        (Strictness::Words | Strictness::Ids, Kind::Number) => {
            let follows_name = at == 1 && line.len() == 2 && line[0].text.starts_with(char::is_uppercase);
            follows_name
                && line[at].text.len() > 2
                && line[at].text.bytes().all(|byte| byte.is_ascii_digit())
                && !is_count()
        }
        _ => false,
    }
}
