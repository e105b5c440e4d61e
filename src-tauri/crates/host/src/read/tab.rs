//! Reads a tab: checks its site against the rules, asks each frame for a snapshot, then redacts and lays out the page.

use std::cell::RefCell;
use std::rc::Rc;

use tabrein_page::{FrameTree, Page};
use tabrein_protocol::worker::{TabState, Wake};

use crate::browser::error::Outcome;
use crate::gate::tab::TabContext;
use crate::read::frames::walk_frames;
use crate::read::preflight::{Preflight, preflight, readable_state};
use crate::read::snapshot::{ReadOptions, TabSnapshot};
use crate::state::cache::CachedRead;
use crate::state::heap;

/// The usual read, which is incremental.
pub async fn read_tab(context: &TabContext<'_>) -> Outcome<TabSnapshot> {
    read_tab_with(context, ReadOptions { incremental: true, ..ReadOptions::default() }).await
}

/// The page, and the lines that the last action made it show and that have gone again.
pub async fn read_after_action(context: &TabContext<'_>) -> Outcome<(TabSnapshot, Vec<String>)> {
    let passed = RefCell::default();
    let options = ReadOptions { incremental: true, passed: Some(&passed), ..ReadOptions::default() };
    let snapshot = read_tab_with(context, options).await?;
    Ok((snapshot, passed.take()))
}

pub async fn read_tab_with(context: &TabContext<'_>, options: ReadOptions<'_>) -> Outcome<TabSnapshot> {
    read_after_preflight(context, preflight(context, options, Wake::Never).await?, options).await
}

/// `checked` has just been made with the same options.
pub async fn read_after_preflight(
    context: &TabContext<'_>,
    checked: Preflight,
    options: ReadOptions<'_>,
) -> Outcome<TabSnapshot> {
    let Preflight { state, cache, walked, .. } = checked;
    let (state, tree, silent) = walk_frames(context, state, walked, options, cache.as_deref()).await?;
    let redactor = options.redactor.unwrap_or(context.redactor());
    let lay_out = || Rc::new(Page::new(tree.redacted(redactor)).with_bare_rows(context.call.agent.compact));
    if options.redactor.is_some() || options.markup || options.mark.is_some() {
        return Ok(TabSnapshot { state, page: lay_out() });
    }
    let rules = context.call.rules.clone();
    let unchanged = cache.as_ref().filter(|cache| cache.tree == tree && Rc::ptr_eq(&cache.rules, &rules));
    let page = unchanged.map_or_else(lay_out, |cache| cache.page.clone());
    heap::drop_later(cache);
    // The guards take the cache for what the agent has been shown.
    if context.call.is_for_user {
        return Ok(TabSnapshot { state, page });
    }
    let cache = Rc::new(CachedRead { tree, page: page.clone(), rules, silent });
    context.call.agent.shown.update_view(&context.tab.handle, |view| view.cache = Some(cache));
    Ok(TabSnapshot { state, page })
}

pub async fn read_tree(context: &TabContext<'_>, options: ReadOptions<'_>) -> Outcome<(Rc<TabState>, FrameTree)> {
    let (state, tree, _) = walk_frames(context, readable_state(context).await?, None, options, None).await?;
    Ok((state, tree.redacted(options.redactor.unwrap_or(context.redactor()))))
}
