//! `bookmarks`: finds or saves one on the bookmarks bar.

use async_trait::async_trait;
use serde_json::{Value, json};
use tabrein_guard::{Location, gate, web_url};
use tabrein_messages::{message, t};
use tabrein_page::quote;
use tabrein_protocol::toolbox::{Bookmark, Permission};
use tabrein_protocol::tools::{BookmarkAction, Bookmarks};
use tabrein_protocol::worker::{Destination, Failure, FindBookmarks, SaveBookmark};
use tabrein_protocol::{Code, Reply};

use crate::browser::error::{Outcome, refuse};
use crate::gate::context::CallContext;
use crate::gate::permission::need_permission;
use crate::reply::lists::{address, clipped};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

const MAX_TITLE_CHARS: usize = 500;
const MAX_LISTED: usize = 10;

/// The address as the browser keeps it.
fn bookmark_url(args: &Bookmarks) -> Outcome<String> {
    let Destination::Url(url) = web_url(&args.url)? else { return Err(Failure::Restricted.into()) };
    if Location::of(&url.as_str().into()).has_credentials() {
        return refuse(
            Code::BadRequest,
            "the URL holds credentials, which a bookmark would keep in plain text. Leave them out.",
        );
    }
    let title = args.title.as_deref().unwrap_or_default();
    if title.chars().count() > MAX_TITLE_CHARS {
        return refuse(Code::BadRequest, format!("`title` is longer than {MAX_TITLE_CHARS} characters. Shorten it."));
    }
    gate::admit_input(title)?;
    Ok(url)
}

#[async_trait(?Send)]
impl Handler for Bookmarks {
    fn targets(&self) -> Targets<'_> {
        Targets::address(&self.url)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let say = |action| words.say(message!(action, address = words.address(&self.url)));
        match (&self.action, &self.title) {
            (BookmarkAction::Find, _) => say("do-find-bookmark"),
            (BookmarkAction::Save, None) => say("do-bookmark"),
            (BookmarkAction::Save, Some(title)) => {
                t!("bookmark-titled", action = say("do-bookmark"), title = words.quoted(title))
            }
        }
    }

    fn policy(&self) -> Policy {
        Policy { only_reads: self.action == BookmarkAction::Find, ..Policy::default() }
    }

    async fn precheck(&self, call: &CallContext) -> Outcome<()> {
        bookmark_url(self)?;
        need_permission(call, Permission::Bookmarks).await
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let call = scope.call;
        let url = bookmark_url(self)?;
        let (location, redactor) = (Location::of(&url.as_str().into()), &call.rules.redactor);
        call.sites().admit_work(&location, false)?;
        let mut done = None;
        if self.action == BookmarkAction::Save {
            let (title, default_title) = (self.title.clone(), location.site().unwrap_or_default());
            let is_new = call.act(SaveBookmark { url: url.clone(), title, default_title }).await?;
            done = Some(if is_new { "saved" } else { "updated" });
        }
        let find = FindBookmarks { url: url.clone() };
        // What has been saved is read back even if the user has paused since.
        let found = if done.is_some() { call.follow_up(find).await? } else { call.send(find).await? };
        let url = address(&url.as_str().into(), redactor);
        let head = match (done, found.len()) {
            (Some(_), 0) => return refuse(Code::Internal, "the browser did not keep the bookmark. Tell the user."),
            (None, 0) => format!("no bookmark on the bar has the URL {url}"),
            (Some(done), 1) => format!("{done} the bookmark, which reads back as"),
            (Some(done), all) => format!("{done} the first of {all} duplicates, which read back as"),
            (None, 1) => "1 bookmark".to_owned(),
            (None, all) => format!("{all} bookmarks, which are duplicates"),
        };
        let title = |bookmark: &Bookmark| clipped(&redactor.text(&bookmark.title), MAX_TITLE_CHARS);
        let line = |bookmark: &Bookmark| {
            let place = if bookmark.in_folder { " in_folder" } else { "" };
            format!("\nbookmark {} {} {url}{place}", bookmark.id, quote(&title(bookmark)))
        };
        let listed = || found.iter().take(MAX_LISTED);
        let records: Value =
            listed().map(|bookmark| json!({ "id": bookmark.id, "title": title(bookmark), "url": url })).collect();
        Ok(Reply::text(head + &listed().map(line).collect::<String>()).with("bookmarks", records))
    }
}
