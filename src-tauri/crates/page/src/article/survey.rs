//! Measures each line and block of a page: how much of it is prose, how much is links, and what it is called.

use std::ops::{Add, Range, Sub};

use tabrein_protocol::article::Hint;
use tabrein_protocol::model::BlockKind;

use super::Markup;
use super::names::{Clutter, Named, labelled, named};
use super::title;
use crate::Page;
use crate::page::{Block, Line, LineKind, Span};
use crate::render::spoken;

pub const LETTERS_IN_WORD: f64 = 5.0;
/// A line of this many letters is prose. A sentence is with fewer.
const PROSE: f64 = 80.0;
const SENTENCE: f64 = 25.0;
/// A teaser has no more text than this beside its link.
const MAX_TEASER: f64 = 400.0;
const MIN_TEASERS: usize = 3;

/// In letters.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub all: f64,
    /// In links and buttons.
    pub links: f64,
    pub prose: f64,
    /// In code and in tables' rows.
    pub data: f64,
    /// How many fields there are to fill in.
    pub fields: f64,
}

impl Size {
    pub fn is_links(self) -> bool {
        self.links > self.all * 0.6
    }

    fn combine(self, other: Self, sign: f64) -> Self {
        Self {
            all: self.all + sign * other.all,
            links: self.links + sign * other.links,
            prose: self.prose + sign * other.prose,
            data: self.data + sign * other.data,
            fields: self.fields + sign * other.fields,
        }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, 1.0)
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, -1.0)
    }
}

pub struct Survey<'a> {
    pub page: &'a Page,
    /// The rest are by block.
    pub hints: Vec<Option<&'a Hint<String>>>,
    pub named: Vec<Named>,
    pub clutter: Vec<Option<Clutter>>,
    /// Those that have lines.
    pub children: Vec<Vec<usize>>,
    /// The line that says what the page calls itself.
    pub title: Option<usize>,
    /// The size of all lines before each.
    sums: Vec<Size>,
}

/// Whether a block is only a part of a row, a heading or code, none of which is ever taken apart.
pub fn is_in_line(page: &Page, block: &Block) -> bool {
    let is_whole =
        |outer: usize| matches!(page.blocks[outer].kind, BlockKind::Code | BlockKind::Row | BlockKind::Heading);
    block.parent.is_some_and(|parent| page.ancestors(parent).any(is_whole))
}

/// A character of Chinese, Japanese or Korean says as much as a few letters.
pub fn letters(text: &str) -> f64 {
    let weight = |character: char| if character >= '\u{2e80}' { 2.5 } else { 1.0 };
    text.chars().filter(|character| character.is_alphanumeric()).map(weight).sum()
}

impl<'a> Survey<'a> {
    pub fn new(page: &'a Page, markup: &'a Markup) -> Self {
        let hints: Vec<_> = page.blocks.iter().map(|block| markup.hints.get(&block.element)).collect();
        let named: Vec<_> = hints.iter().map(|hint| hint.map(named).unwrap_or_default()).collect();
        let mut children = vec![Vec::new(); page.blocks.len()];
        for (index, block) in page.blocks.iter().enumerate().filter(|(_, block)| !block.lines.is_empty()) {
            if let Some(parent) = block.parent.filter(|_| !is_in_line(page, block)) {
                children[parent].push(index);
            }
        }
        let mut sums = vec![Size::default()];
        for lines in page.lines.chunk_by(|one, other| one.block == other.block) {
            let is_in_link = hints[lines[0].block].is_some_and(|hint| hint.is_in_link);
            let sizes: Vec<_> = lines.iter().map(|line| size_of(page, line, is_in_link)).collect();
            // Short lines of one paragraph, as in a poem, are prose together.
            let whole = sizes.iter().fold(Size::default(), |sum, &size| sum + size);
            let is_verse = lines.len() > 2 && whole.all >= PROSE && whole.data == 0.0 && whole.links < whole.all * 0.1;
            for size in sizes {
                sums.push(sums[sums.len() - 1] + if is_verse { Size { prose: size.all, ..size } } else { size });
            }
        }
        let mut survey = Self { page, hints, named, clutter: Vec::new(), children, title: None, sums };
        survey.clutter = (0..page.blocks.len()).map(|block| survey.clutter_of(block)).collect();
        for block in 0..page.blocks.len() {
            for teaser in survey.teasers_in(block) {
                survey.clutter[teaser].get_or_insert(Clutter::Cards);
            }
        }
        survey.title = title::find(&survey, &markup.titles);
        survey
    }

    pub fn lines(&self, block: usize) -> Range<usize> {
        self.page.blocks[block].lines.clone()
    }

    pub fn size(&self, lines: Range<usize>) -> Size {
        self.sums[lines.end.max(lines.start)] - self.sums[lines.start]
    }

    pub fn size_of(&self, block: usize) -> Size {
        self.size(self.lines(block))
    }

    pub fn tag(&self, block: usize) -> &str {
        self.hints[block].map_or("", |hint| &hint.tag)
    }

    /// What blocks made from one template have in common: their tag and their first class, without numbers.
    pub fn template(&self, block: usize) -> (&str, String) {
        let names = self.hints[block].map_or("", |hint| &hint.names);
        let class = names.split(' ').find(|name| !name.starts_with('#')).unwrap_or_default();
        (self.tag(block), class.replace(|character: char| character.is_ascii_digit(), ""))
    }

    fn clutter_of(&self, block: usize) -> Option<Clutter> {
        let size = self.size_of(block);
        match self.page.blocks[block].kind {
            BlockKind::Code | BlockKind::Row | BlockKind::Main => None,
            BlockKind::Modal => Some(Clutter::Notices),
            _ if self.named[block].clutter.is_some() => self.named[block].clutter,
            // A larger form is what a page is for.
            _ if self.tag(block) == "form" && (1.0..3.0).contains(&size.fields) => Some(Clutter::Notices),
            _ if self.lines(block).len() < 2 => None,
            _ => labelled(self.page, self.lines(block).start).filter(|&clutter| match clutter {
                Clutter::Comments => !self.is_chapter(block),
                _ => size.links > size.all * 0.3,
            }),
        }
    }

    pub fn has_main(&self) -> bool {
        self.page.blocks.iter().any(|block| block.kind == BlockKind::Main && !block.lines.is_empty())
    }

    pub fn holds_title(&self, block: usize) -> bool {
        self.title.is_some_and(|title| self.lines(block).contains(&title))
    }

    pub fn starts_with_heading(&self, block: usize) -> bool {
        self.page.lines.get(self.lines(block).start).is_some_and(|line| line.kind == LineKind::Heading)
    }

    fn siblings(&self, block: usize) -> impl Iterator<Item = usize> {
        let all = self.page.blocks[block].parent.map_or(&[][..], |parent| &self.children[parent]);
        all.iter().copied().filter(move |&other| other != block)
    }

    /// Whether it is a section in another of the same make, as a manual's are.
    pub fn is_subsection(&self, block: usize) -> bool {
        let template = self.template(block);
        let is_alike = |outer: usize| self.starts_with_heading(outer) && self.template(outer) == template;
        let is_made = template.0 == "section" || !template.1.is_empty();
        is_made && self.starts_with_heading(block) && self.page.blocks[block].parent.is_some_and(is_alike)
    }

    /// Whether it is one of several sections that are made alike, as a manual's chapter about comments is.
    fn is_chapter(&self, block: usize) -> bool {
        let is_alike = |other: usize| self.starts_with_heading(other) && self.template(other) == self.template(block);
        self.is_subsection(block) || self.siblings(block).filter(|&other| is_alike(other)).nth(1).is_some()
    }

    /// How many siblings are made as it is and have prose too: other sections, posts or teasers.
    pub fn twins(&self, block: usize) -> usize {
        let is_twin = |&other: &usize| {
            self.size_of(other).prose > 0.0
                && self.clutter[other] == self.clutter[block]
                && self.template(other) == self.template(block)
                && self.starts_with_heading(other) == self.starts_with_heading(block)
        };
        self.siblings(block).filter(is_twin).count()
    }

    /// The children that are alike, and are each a linked headline with a few words at most.
    fn teasers_in(&self, block: usize) -> Vec<usize> {
        let is_teaser = |&child: &usize| {
            let (lines, size) = (self.lines(child), self.size_of(child));
            let is_headline = |line: usize| {
                let size = self.size(line..line + 1);
                size.links >= 15.0 && size.links > size.all * 0.9
            };
            let has_list = self.children[child].iter().any(|&inner| self.page.blocks[inner].kind == BlockKind::List);
            let is_outline = size.prose == 0.0 && (has_list || self.is_subsection(child) || self.tag(child) == "dd");
            !is_outline
                && lines.len() > 1
                && size.data == 0.0
                && size.all - size.links < MAX_TEASER
                && lines.take(3).any(is_headline)
        };
        let teasers: Vec<_> = self.children[block].iter().copied().filter(is_teaser).collect();
        let is_list = teasers.len() >= MIN_TEASERS && teasers.len() * 2 >= self.children[block].len();
        if is_list { teasers } else { Vec::new() }
    }
}

fn size_of(page: &Page, line: &Line, is_in_link: bool) -> Size {
    let (mut size, mut last) = (Size::default(), None);
    for span in line.spans.iter().filter(|_| line.kind != LineKind::Note) {
        match span {
            Span::Text(text) => {
                size.all += letters(text);
                last = text.trim_end_matches([' ', '\n', '"', '”', '’', '»', ')', '」']).chars().last().or(last);
            }
            Span::Label(text) => size.all += letters(text),
            Span::Control(index) => {
                let control = &page.controls[*index].control;
                let own = letters(&spoken(control));
                size.all += own;
                size.links += own;
                size.fields += f64::from(matches!(&*control.role, "textbox" | "searchbox" | "password" | "combobox"));
            }
            Span::Image(_) | Span::Cell(_) => {}
        }
    }
    if is_in_link {
        size.links = size.all;
    }
    let (own, ends_sentence) = (size.all - size.links, last.is_some_and(|last| ".!?:。！？؟।".contains(last)));
    let is_prose = !size.is_links() && own >= if ends_sentence { SENTENCE } else { PROSE };
    match line.kind {
        LineKind::Code => Size { data: size.all, links: 0.0, ..size },
        LineKind::Row if own < PROSE * 5.0 => Size { data: own, ..size },
        LineKind::Text | LineKind::Row if is_prose => Size { prose: size.all, ..size },
        _ => size,
    }
}
