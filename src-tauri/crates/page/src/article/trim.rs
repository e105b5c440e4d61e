//! Picks the lines to show: the title, the lead, and the body without the clutter in it and at its ends.

use tabrein_protocol::model::BlockKind;

use super::body::Body;
use super::names::{Clutter, labelled};
use super::survey::Survey;
use crate::page::{LineKind, Span};

/// A title that is further than this above the body, in letters that are not clutter, has no lead.
const MAX_LEAD: f64 = 1200.0;
const MAX_BYLINE_LINES: usize = 2;

pub fn article_lines(survey: &Survey<'_>, Body { core, root, parts, in_clutter }: &Body) -> Vec<usize> {
    let page = survey.page;
    let size = |line: usize| survey.size(line..line + 1);
    let is_heading = |line: usize| page.lines[line].kind == LineKind::Heading;
    let is_substance = |&line: &usize| {
        let is_annotation = || page.ancestors(page.lines[line].block).any(|block| survey.named[block].is_annotation);
        size(line).prose + size(line).data > 0.0 || page.lines[line].kind == LineKind::Fence || is_annotation()
    };
    let mut lines: Vec<_> = parts.iter().chain([root]).flat_map(|&block| survey.lines(block)).collect();
    lines.sort_unstable();
    lines.retain(|&line| !in_clutter[line]);
    let mut lines = without_labelled_links(survey, &lines);
    let top = lines.first().copied().unwrap_or_default();
    let first = lines.iter().copied().find(is_substance).unwrap_or(top);
    let last = lines.iter().copied().rfind(is_substance).unwrap_or(top);
    let title = survey.title.filter(|&title| title < last);
    let start = title.filter(|&title| title <= first).unwrap_or(0);
    // A list of links may be the end of the text itself, as sources or a manual's contents are.
    let fills_main = page.ancestors(*root).any(|outer| {
        page.blocks[outer].kind == BlockKind::Main
            && survey.lines(outer).all(|line| in_clutter[line] || survey.lines(*root).contains(&line))
    });
    let is_listed = |line: usize| {
        let list = page.ancestors(page.lines[line].block).find(|&block| {
            matches!(page.blocks[block].kind, BlockKind::List | BlockKind::Table) || survey.tag(block) == "dl"
        });
        list.is_some_and(|list| survey.lines(list).contains(&last) || fills_main || survey.lines(*core).contains(&line))
            || page.ancestors(page.lines[line].block).any(|block| survey.is_subsection(block))
    };
    lines
        .retain(|&line| line >= start && ((first..=last).contains(&line) || !size(line).is_links() || is_listed(line)));
    while lines.last().is_some_and(|&line| line > last && is_heading(line)) {
        lines.pop();
    }
    if let Some(title) = title {
        let lead: Vec<_> = (title + 1..top).filter(|&line| !in_clutter[line]).collect();
        if lead.iter().map(|&line| size(line).all).sum::<f64>() <= MAX_LEAD {
            let (prose, rest): (Vec<_>, Vec<_>) =
                lead.into_iter().partition(|line| is_substance(line) || is_heading(*line) && !size(*line).is_links());
            let byline =
                rest.into_iter().filter(|&line| !size(line).is_links() && size(line).all > 0.0).take(MAX_BYLINE_LINES);
            lines.extend(prose.into_iter().chain(byline));
        }
        lines.push(title);
    }
    lines.sort_unstable();
    lines.dedup();
    lines.retain(|&line| !repeats_caption(survey, line) || in_clutter.get(line + 1) != Some(&false));
    lines
}

/// Without a label such as "Related stories" and the links under it.
fn without_labelled_links(survey: &Survey<'_>, lines: &[usize]) -> Vec<usize> {
    let (mut kept, mut rest) = (Vec::new(), lines);
    while let [line, after @ ..] = rest {
        let is_label = matches!(labelled(survey.page, *line), Some(Clutter::Teasers | Clutter::Sharing));
        let is_link = |&&line: &&usize| {
            let size = survey.size(line..line + 1);
            size.is_links() || size.all == 0.0
        };
        let links = if is_label { after.iter().take_while(is_link).count() } else { 0 };
        if links == 0 {
            kept.push(*line);
        }
        rest = &after[links..];
    }
    kept
}

/// A picture whose alternative text is the caption below it.
fn repeats_caption(survey: &Survey<'_>, line: usize) -> bool {
    let is_picture = survey.page.lines[line].spans.iter().any(|span| matches!(span, Span::Image(_)));
    is_picture
        && survey.size(line..line + 1).all == 0.0
        && survey.page.plain(line + 1).contains(&survey.page.plain(line))
}

/// The lines in `<main>`. Without one, all but what is marked up or named as menus and sidebars of links.
pub fn main_lines(survey: &Survey<'_>) -> Vec<usize> {
    let page = survey.page;
    let mut lines = page.main_lines();
    if !survey.has_main() {
        let is_menu = |block: usize| {
            let (size, clutter) = (survey.size_of(block), survey.clutter[block]);
            matches!(clutter, Some(Clutter::Menus | Clutter::Sidebars | Clutter::Sharing | Clutter::Adverts))
                && size.is_links()
                && size.all * 2.0 < survey.size_of(0).all
                && !survey.holds_title(block)
        };
        lines.retain(|&line| !page.ancestors(page.lines[line].block).any(is_menu));
    }
    // An article's own <header> may have been taken for the site's.
    if let Some(Err(at)) = survey.title.map(|title| lines.binary_search(&title)) {
        lines.splice(at..at, survey.title);
    }
    lines
}
