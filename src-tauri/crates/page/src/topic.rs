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
    ids: u64,
    words: u64,
}

/// Hashes of a line's ids, and of all in it that names a record.
pub(crate) type LineTopic = (Option<u64>, Option<u64>);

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

    /// The same for two topics that differ in nothing that is sure to name a record.
    pub fn record(self) -> (u64, u64) {
        (self.route, self.ids)
    }
}

impl Page {
    /// `row` is the subject's own, which its identity covers.
    pub(crate) fn topic(&self, subject: Subject, row: Option<usize>) -> Topic {
        let (block, line) = (self.block_of(subject), self.line_of(subject));
        let around = |kind| self.ancestors(block).find(|&outer| self.blocks[outer].kind == kind);
        let is_link = self.control(subject).is_some_and(|control| control.role == "link");
        let modal = around(BlockKind::Modal);
        if modal.is_none() && around(BlockKind::Aside).is_some_and(|aside| self.is_navigation(subject, aside)) {
            return Topic::default();
        }
        let (mut ids, mut words) = (DefaultHasher::new(), DefaultHasher::new());
        let mut add = |line, strictness| {
            let (own_ids, own_words) = self.line_topic(line, strictness);
            own_ids.inspect(|hash| hash.hash(&mut ids));
            own_words.inspect(|hash| hash.hash(&mut words));
        };
        // What stands in a list says nothing about the other rows.
        let list = row.and_then(|row| self.blocks[row].parent).filter(|&list| match modal {
            Some(modal) => list != modal && self.ancestors(list).any(|outer| outer == modal),
            None => self.blocks[list].parent.is_some(),
        });
        let start = list.map_or(line, |list| self.blocks[list].lines.start);
        if let Some(modal) = modal.map(|modal| &self.blocks[modal]) {
            let end = if list.is_some() { start } else { modal.lines.end };
            let texts = (modal.lines.start..end).filter(|&at| !self.lines[at].is_in_editor && self.has_own_text(at));
            texts.take(2 * NEAR_LINES).for_each(|at| add(at, Strictness::Whole));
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
        Topic { route: self.route(self.element(subject).frame), ids: ids.finish(), words: words.finish() }
    }

    /// Of a frame and those around it.
    pub fn route(&self, frame: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        for frame in std::iter::successors(Some(frame), |&frame| Some(self.frames[frame].holder?.frame)) {
            (self.frames[frame].route.path, self.frames[frame].route.query).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// A link of a site's navigation means the same on each of its pages. One in a drawer about a record does not.
    fn is_navigation(&self, subject: Subject, aside: usize) -> bool {
        let (lines, here) = (&self.blocks[aside].lines, &self.frames[self.element(subject).frame].url);
        let heading = self.headings.get(self.headings.partition_point(|&heading| heading < lines.start));
        let href = self.control(subject).and_then(|control| control.href.as_ref());
        href.is_some_and(|href| href != here && href.starts_with("http"))
            && heading.is_none_or(|at| !lines.contains(at))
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

    fn line_topic(&self, line: usize, strictness: Strictness) -> LineTopic {
        *self.line_topics.borrow_mut().entry((line, strictness)).or_insert_with(|| {
            // What a field holds, and which buttons a line has, is not what it is about.
            let segments = self
                .segments_with(line, |_, control| if control.role == "link" { spoken(control) } else { " ".into() });
            let text = segments.into_iter().map(|segment| segment.1).collect::<Vec<_>>().join(" ");
            let text: String = text.trim().chars().take(MAX_LINE_CHARS).collect();
            let (tokens, is_question) = (tokens(&text), text.ends_with(['?', '？']));
            let hash = |counts: &dyn Fn(usize) -> bool| {
                let mut hasher = DefaultHasher::new();
                let naming = (0..tokens.len()).filter(|&at| counts(at));
                let count = naming.map(|at| tokens[at].text.trim_end_matches('s').hash(&mut hasher)).count();
                (count > 0).then(|| hasher.finish())
            };
            let names_record = |at: usize| match tokens[at].kind {
                Kind::Word => is_question || strictness != Strictness::Ids,
                Kind::Number => is_question || strictness == Strictness::Whole && !is_count(&tokens, at),
                Kind::Time => is_question && tokens[at].text.contains(':'),
                Kind::Break | Kind::Sign => false,
            };
            (hash(&|at| is_id(&tokens, at)), hash(&|at| is_id(&tokens, at) || names_record(at)))
        })
    }
}

fn label_of<'a>(line: &'a [Token<'a>], at: usize) -> Option<&'a Token<'a>> {
    line[..at].iter().rev().find(|token| !matches!(token.text, ":" | "."))
}

fn is_whole_number(token: &Token<'_>, digits: usize) -> bool {
    token.text.len() >= digits && token.text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_id(line: &[Token<'_>], at: usize) -> bool {
    let label = label_of(line, at);
    match line[at].kind {
        Kind::Word => line[at].text.starts_with(char::is_alphabetic) && line[at].text.contains(char::is_numeric),
        Kind::Number if label.is_some_and(|label| !matches!(label.text, "/" | "-") && is_one_of(label, ID_WORDS)) => {
            true
        }
        // A short title such as "Rechnung 1001".
        Kind::Number => {
            let follows_name = at == 1 && line.len() == 2 && line[0].text.starts_with(char::is_uppercase);
            follows_name && is_whole_number(&line[at], 3) && !is_count(line, at)
        }
        _ => false,
    }
}

/// `Inbox (3)` counts, but `Customer: 1001` names.
fn is_count(line: &[Token<'_>], at: usize) -> bool {
    let is_share = line.get(at + 1).is_some_and(|next| next.text == "%");
    let looks_like_one = (counts(line, at) || line.len() == 1) && !is_whole_number(&line[at], 4);
    looks_like_one || is_share || label_of(line, at).is_some_and(|label| is_one_of(label, COUNTER_WORDS))
}
