//! Finds the block that holds the article: where prose is densest, and outwards for as long as more of it follows.

use tabrein_protocol::model::BlockKind;

use super::names::Clutter;
use super::survey::{Size, Survey};

/// With less prose than this, in letters, a page has no article, unless its markup names one.
const MIN_ARTICLE: f64 = 250.0;
/// A shorter text may be no more than the introduction to a list, a table or a form.
const SURE_ARTICLE: f64 = 1200.0;
/// What prose counts for, for each block around it that is clutter.
const IN_CLUTTER: f64 = 0.2;
/// What prose counts for in each block further out.
const FURTHER_OUT: f64 = 0.5;
/// A wider block must add this share of prose, and more once the title is in or the markup has named the article.
const MIN_GAIN: f64 = 0.2;
const MIN_GAIN_PAST_ARTICLE: f64 = 0.6;

pub struct Body {
    /// Where prose is densest.
    pub core: usize,
    pub root: usize,
    /// Further parts of the text, outside the root.
    pub parts: Vec<usize>,
    /// By line: it is in clutter that does not hold the article.
    pub in_clutter: Vec<bool>,
}

pub fn find(survey: &Survey<'_>) -> Option<Body> {
    let core = densest(survey)?;
    let around: Vec<_> = survey.page.ancestors(core).collect();
    // An index is all teasers, and a thread is all comments.
    let is_one_of_many = |&block: &usize| {
        matches!(survey.clutter[block], Some(Clutter::Teasers | Clutter::Cards | Clutter::Comments))
            && survey.twins(block) > 0
    };
    if around.iter().any(is_one_of_many) {
        return None;
    }
    let mut body = Body { core, root: core, parts: Vec::new(), in_clutter: clutter_lines(survey, &around) };
    body.parts = (0..survey.page.blocks.len()).filter(|&block| body.is_part(survey, block)).collect();
    body.widen(survey, &around);
    let root = survey.lines(body.root);
    body.parts.retain(|&part| !root.contains(&survey.lines(part).start));
    body.stands_out(survey, &around).then_some(body)
}

impl Body {
    /// Without its clutter.
    fn size(&self, survey: &Survey<'_>, block: usize) -> Size {
        let lines = survey.lines(block).filter(|&line| !self.in_clutter[line]);
        lines.fold(Size::default(), |sum, line| sum + survey.size(line..line + 1))
    }

    /// Whether a block is prose that is made and placed as the core is.
    fn is_part(&self, survey: &Survey<'_>, block: usize) -> bool {
        let (page, size) = (survey.page, survey.size_of(block));
        if block == self.core || size.prose <= size.all * 0.6 || self.in_clutter[survey.lines(block).start] {
            return false;
        }
        let ways = page.ancestors(block).zip(page.ancestors(self.core)).take_while(|(one, other)| one != other);
        let mut has_class = false;
        for (one, other) in ways {
            let template = survey.template(one);
            if template != survey.template(other) || page.blocks[one].parent.is_none() {
                return false;
            }
            has_class |= !template.1.is_empty();
        }
        has_class
    }

    fn widen(&mut self, survey: &Survey<'_>, around: &[usize]) {
        let (mut held, mut is_marked) = (self.size(survey, self.core), false);
        for pair in around.windows(2).take_while(|pair| survey.page.blocks[pair[0]].kind != BlockKind::Main) {
            let (inner, outer) = (pair[0], pair[1]);
            let wider = self.size(survey, outer);
            let more = wider - held;
            // Prose, code and tables speak for it; links and stray words against it.
            let gain = more.prose + more.data - (more.all - more.prose - more.data) * 0.5;
            let is_new = |part: &&usize| {
                let start = survey.lines(**part).start;
                survey.lines(outer).contains(&start) && !survey.lines(inner).contains(&start)
            };
            let parts = self.parts.iter().filter(is_new).count();
            let is_section =
                survey.starts_with_heading(inner) || matches!(survey.tag(inner), "section" | "article" | "p");
            let continues = parts > 0 || survey.named[outer].is_content || is_section && survey.twins(inner) > 0;
            is_marked |= survey.holds_title(inner) || survey.named[inner].is_content || survey.tag(inner) == "article";
            let min_gain = if is_marked { MIN_GAIN_PAST_ARTICLE } else { MIN_GAIN };
            if more.all == 0.0
                || parts > 1
                || survey.is_subsection(inner)
                || continues && gain > 0.0
                || gain > (held.prose + held.data) * min_gain
            {
                (self.root, held) = (outer, wider);
            }
        }
    }

    fn stands_out(&self, survey: &Survey<'_>, around: &[usize]) -> bool {
        let held = self.parts.iter().fold(self.size(survey, self.root), |sum, &part| sum + self.size(survey, part));
        let is_named = around.iter().any(|&block| survey.named[block].is_content);
        let start = survey.lines(self.root).start;
        let follows_title = survey
            .title
            .is_some_and(|title| title < survey.lines(self.root).end && survey.size(title..start).prose < SURE_ARTICLE);
        let main = around.iter().find(|&&block| survey.page.blocks[block].kind == BlockKind::Main);
        let is_clutter = |&block: &usize| survey.clutter[block].is_some() && !survey.holds_title(block);
        let is_in_clutter = !is_named && around.iter().any(is_clutter);
        let is_beside_main = survey.has_main() && main.is_none() && !survey.holds_title(self.root);
        if held.prose >= SURE_ARTICLE || is_named && follows_title {
            return !(is_beside_main && is_in_clutter);
        }
        let is_outweighed = match main {
            Some(&main) => {
                let rest = self.size(survey, main) - held;
                let is_index = held.prose < 2.0 * MIN_ARTICLE && survey.size_of(main).all > held.all * 4.0;
                is_index || rest.fields >= 3.0 || rest.all - rest.links * 0.5 > held.all
            }
            None => (self.size(survey, 0) - held).data > held.all * 2.0,
        };
        let is_aside = !follows_title && held.prose * 4.0 < survey.size_of(0).prose;
        held.prose >= MIN_ARTICLE
            && !(is_outweighed || is_aside || is_beside_main || is_in_clutter && survey.title.is_some())
    }
}

fn densest(survey: &Survey<'_>) -> Option<usize> {
    let blocks = &survey.page.blocks;
    let mut weights = vec![1.0; blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        let own = match block.kind {
            _ if asks_consent(survey, index) => 0.0,
            BlockKind::Main => 2.0,
            _ if survey.named[index].is_content || survey.holds_title(index) => 1.0,
            _ if survey.clutter[index].is_some() => IN_CLUTTER,
            _ => 1.0,
        };
        weights[index] = own * block.parent.map_or(1.0, |parent| weights[parent]);
    }
    let mut scores = vec![0.0; blocks.len()];
    for (at, line) in survey.page.lines.iter().enumerate() {
        let is_before_title = survey.title.is_some_and(|title| at < title);
        let mut score = survey.size(at..at + 1).prose * weights[line.block] * if is_before_title { 0.5 } else { 1.0 };
        // A wrapper around the same lines is no step outwards.
        let mut inner = at..at + 1;
        for block in survey.page.ancestors(line.block) {
            if blocks[block].lines != inner {
                scores[block] += score;
                score *= FURTHER_OUT;
                inner = survey.lines(block);
            }
        }
    }
    let score = |block: usize| scores[block] * if survey.named[block].is_content { 1.5 } else { 1.0 };
    (0..blocks.len()).filter(|&block| scores[block] > 0.0).max_by(|&one, &other| score(one).total_cmp(&score(other)))
}

fn asks_consent(survey: &Survey<'_>, block: usize) -> bool {
    let speaks_of_it = |line: usize| {
        let text = survey.page.plain(line).to_lowercase();
        ["cookie", "consent", "privacy"].iter().any(|word| text.contains(word))
    };
    let is_notice = survey.clutter[block] == Some(Clutter::Notices);
    let is_over_page = survey.page.blocks[block].kind == BlockKind::Modal || !survey.holds_title(block);
    is_notice && is_over_page && survey.lines(block).take(8).any(speaks_of_it)
}

/// `around` is the core and the blocks that hold it.
fn clutter_lines(survey: &Survey<'_>, around: &[usize]) -> Vec<bool> {
    let mut in_clutter = vec![false; survey.page.lines.len()];
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        match survey.clutter[block] {
            Some(clutter) if !around.contains(&block) && !is_misnamed(survey, around, block, clutter) => {
                in_clutter[survey.lines(block)].fill(true);
            }
            _ => pending.extend(&survey.children[block]),
        }
    }
    in_clutter
}

/// A name is weak evidence against plain prose in the article or right beside it.
fn is_misnamed(survey: &Survey<'_>, around: &[usize], block: usize, clutter: Clutter) -> bool {
    let (size, core) = (survey.size_of(block), survey.size_of(around[0]));
    let is_within = |outer: usize| survey.lines(outer).contains(&survey.lines(block).start);
    let is_inside = is_within(around[0]);
    let is_near = around
        .iter()
        .find(|&&outer| survey.lines(outer) != survey.lines(around[0]))
        .is_some_and(|&outer| is_within(outer));
    let is_text = size.prose + size.data > size.all * 0.7 && size.fields == 0.0;
    let is_long_and_plain = is_text && size.prose > 2.0 * MIN_ARTICLE && size.links < size.all * 0.1;
    let is_made_alike = |&own: &usize| {
        survey.clutter[own] == Some(clutter)
            && survey.template(own) == survey.template(block)
            && survey.page.blocks[own].parent == survey.page.blocks[block].parent
    };
    match clutter {
        Clutter::Comments => false,
        _ if survey.page.blocks[block].kind == BlockKind::Modal
            || survey.hints[block].is_some_and(|hint| hint.is_fixed) =>
        {
            false
        }
        // The entries of a review or a reference look like teasers, but stand in the text.
        Clutter::Cards => {
            let list =
                survey.page.ancestors(block).skip(1).find(|&outer| survey.page.blocks[outer].kind != BlockKind::List);
            let rest = survey.page.blocks[block].parent.map_or(0, |parent| survey.lines(parent).end)
                ..survey.lines(around[0]).end;
            let is_text_of_core = |line: usize| {
                survey.size(line..line + 1).prose > 0.0
                    && survey.page.ancestors(survey.page.lines[line].block).take(2).any(|outer| outer == around[0])
            };
            is_inside && (list == Some(around[0]) || { rest }.any(is_text_of_core))
        }
        Clutter::Galleries => {
            size.all < SURE_ARTICLE || core.prose - if is_inside { size.prose } else { 0.0 } < SURE_ARTICLE
        }
        _ if is_text && (survey.named[block].is_content || around.iter().any(is_made_alike)) => true,
        Clutter::Sidebars => is_inside && is_text && survey.tag(block) != "footer",
        _ => is_near && is_long_and_plain || is_inside && is_text && size.prose > core.prose * 0.3,
    }
}
