//! Puts replies together: the `tab` line, refs, the budget and cursors.

use tabrein_guard::{Location, Redactor};
use tabrein_page::budget::Unsent;
use tabrein_page::{Output, Page, View, budget, quote};
use tabrein_protocol::worker::TabInfo;
use tabrein_protocol::{Code, Ref, Reply};

use crate::agents::{Cursor, Privacy};
use crate::fault::{Outcome, refuse};
use crate::job::Job;
use crate::reading::{Seen, top_frame};

/// About the most that an action's reply spends on the page.
const ACTION_TOKENS: usize = 1500;
const MORE_LINE_TOKENS: usize = 25;
const MAX_TITLE_CHARS: usize = 100;
const MAX_URL_CHARS: usize = 2000;

pub struct TabLine {
    pub text: String,
    pub title: String,
    pub url: String,
}

pub fn tab_line(handle: &str, info: &TabInfo, redactor: &Redactor) -> TabLine {
    let title: String = redactor.title(&info.title, &info.url).chars().take(MAX_TITLE_CHARS).collect();
    let url = redactor.url(&info.url);
    let shown: String = url.chars().take(MAX_URL_CHARS).collect();
    // An address has no spaces, so nothing in it can pass for a control.
    TabLine { text: format!("tab {handle} {} {}", quote(&title), shown.replace(' ', "%20")), title, url }
}

impl Job<'_> {
    /// Gives a line its refs, and notes that this agent has been shown them.
    pub fn show(&self, line: &Output) -> String {
        line.finish(|mention| self.name(mention))
    }

    pub fn name(&self, mention: &tabrein_page::Mention) -> Ref {
        self.tab.refs.borrow_mut().show(mention, self.caller.agent.id, &self.caller.host.ref_numbers)
    }

    /// A reply that begins with the page's `tab` line.
    pub fn headed(&self, seen: &Seen, redactor: &Redactor) -> Reply {
        let (TabLine { text, title, url }, revision) =
            (tab_line(&self.tab.handle, &seen.state.info, redactor), seen.page.revision());
        Reply::text(format!("{text} rev={revision}")).with("title", title).with("url", url).with("rev", revision)
    }

    pub fn action_budget(&self) -> usize {
        ACTION_TOKENS.min(self.settings().limits.reply_tokens)
    }

    /// Adds as many lines to a reply as fit, and a cursor for the rest.
    pub fn add_lines(&self, mut reply: Reply, seen: &Seen, lines: impl Into<Vec<Output>>, tokens: usize) -> Reply {
        let header = tab_line(&self.tab.handle, &seen.state.info, self.redactor()).text;
        self.add_unsent(&mut reply, header, seen.document(0).clone(), Unsent::new(lines.into()), tokens);
        reply
    }

    fn add_unsent(
        &self,
        reply: &mut Reply,
        header: String,
        document: std::sync::Arc<str>,
        mut lines: Unsent,
        tokens: usize,
    ) {
        let spent = budget::tokens(&reply.text);
        // A last few lines cost less than the call that would fetch them. The user's own limit is never passed.
        let stretched = (tokens + tokens / 10).min(self.settings().limits.reply_tokens);
        let room = match spent + lines.tokens() <= stretched {
            true => lines.tokens(),
            false => tokens.saturating_sub(spent + MORE_LINE_TOKENS).max(tokens / 4),
        };
        for line in lines.take(room) {
            reply.text.extend(["\n", &self.show(&line)]);
        }
        reply.fields.insert("tab".to_owned(), self.tab.handle.as_str().into());
        if lines.is_empty() {
            return;
        }
        let name = self.caller.host.agents.next_cursor_name();
        reply.text += &format!("\nmore: cursor=\"{name}\" (about {} tokens left)", lines.tokens().next_multiple_of(10));
        reply.fields.insert("cursor".to_owned(), name.as_str().into());
        let (tab, privacy) = (self.tab.handle.clone(), Privacy::of(self.settings()));
        self.caller.agent.keep_cursor(Cursor { name, tab, document, privacy, header, lines });
    }

    /// The next part of an earlier reply, as the page was then, so that nothing is lost or repeated.
    pub async fn resume(&self, name: &str) -> Outcome<Reply> {
        let Some(cursor) = self.caller.agent.cursor(name).filter(|cursor| cursor.tab == self.tab.handle) else {
            return refuse(
                Code::BadRequest,
                "that cursor is unknown for this tab, or has expired. Read the page again without one.",
            );
        };
        let state = self.inspect().await?;
        self.admit_tab(&state.info)?;
        if top_frame(&state).is_none_or(|top| *top.document != *cursor.document)
            || cursor.privacy != Privacy::of(self.settings())
        {
            return refuse(
                Code::PageChanged,
                "the page or the privacy settings have changed since that cursor. Read the page again without one.",
            );
        }
        let mut reply = Reply::text(cursor.header.clone());
        let tokens = self.settings().limits.reply_tokens;
        self.add_unsent(&mut reply, cursor.header.clone(), cursor.document.clone(), cursor.lines.clone(), tokens);
        Ok(reply)
    }

    /// The `tab` line and the start of the outline, for a page that the agent has just come to.
    pub fn arrival(&self, seen: &Seen, notes: &[String]) -> Reply {
        let site = |page: &Page| Location::of(&page.frames[0].url.as_str().into()).site();
        let lines = match self.remembered().filter(|last| self.caller.agent.compact && site(last) == site(&seen.page)) {
            Some(last) => seen.page.outline_after(&last),
            None => seen.page.read(View::Outline),
        };
        self.remember(seen);
        let mut reply = self.headed(seen, self.redactor());
        notes.iter().for_each(|note| reply.text.extend(["\n", note]));
        self.add_lines(reply, seen, lines, self.action_budget())
    }

    /// Makes this the page that `changes` compares with.
    pub fn remember(&self, seen: &Seen) {
        let page = (seen.page.clone(), Privacy::of(self.settings()));
        self.caller.agent.note_look(&self.tab.handle, |look| look.page = Some(page));
    }

    /// The page as this agent last saw it, if that was under the privacy settings of now.
    pub fn remembered(&self) -> Option<std::rc::Rc<Page>> {
        let (page, privacy) = self.caller.agent.look(&self.tab.handle).page?;
        (privacy == Privacy::of(self.settings())).then_some(page)
    }
}
