//! What belongs to the browser's profile: its bookmarks, its extensions and its saved logins.

use async_trait::async_trait;
use serde_json::{Value, json};
use tabrein_guard::{Location, gate, web_url};
use tabrein_page::quote;
use tabrein_protocol::script::FieldKind;
use tabrein_protocol::toolbox::{Bookmark, Installed, Permission};
use tabrein_protocol::tools::{BookmarkAction, Bookmarks, ExtensionAction, Extensions, PasswordManager};
use tabrein_protocol::worker::{
    Arrange, Arrangement, Destination, Failure, FindBookmarks, FindExtensions, HasPermission, OfferRemoval,
    SaveBookmark,
};
use tabrein_protocol::{Code, Reply};

use crate::act::action::Action;
use crate::act::click::click_element;
use crate::act::edit::field::describe_field;
use crate::browser::error::{Outcome, refuse};
use crate::gate::context::CallContext;
use crate::read::private_fields::private_fields;
use crate::read::target::Use;
use crate::reply::lists::{address, clipped, counted, tab_reply};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

const MAX_TITLE_CHARS: usize = 500;
const MAX_LISTED: usize = 10;

pub async fn need_permission(call: &CallContext, name: Permission) -> Outcome<()> {
    if call.send(HasPermission { name }).await? {
        return Ok(());
    }
    let title = match name {
        Permission::Downloads => "Downloads",
        Permission::Bookmarks => "Bookmarks",
        Permission::Management => "Other extensions",
    };
    let advice = format!("Ask the user to open the Tabrein extension's panel, and press Allow beside \"{title}\".");
    refuse(Code::NeedsPermission, format!("the browser has not given Tabrein this permission. {advice}"))
}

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
        let (url, title) =
            (words.address(&self.url), self.title.as_ref().map(|title| format!(" as {}", words.quoted(title))));
        match self.action {
            BookmarkAction::Find => format!("look for a bookmark of {url}"),
            BookmarkAction::Save => format!("put {url} on your bookmarks bar{}", title.unwrap_or_default()),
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
        let found = call.follow_up(FindBookmarks { url: url.clone() }).await?;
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

#[async_trait(?Send)]
impl Handler for Extensions {
    fn targets(&self) -> Targets<'_> {
        Targets::default()
    }

    fn describe(&self, words: &Words<'_>) -> String {
        match self.action {
            ExtensionAction::Find => format!("see whether you have the extension {}", words.quoted(&self.name)),
            ExtensionAction::Remove => format!("suggest removing the extension {}", words.quoted(&self.name)),
        }
    }

    fn policy(&self) -> Policy {
        Policy { only_reads: self.action == ExtensionAction::Find, ..Policy::default() }
    }

    async fn precheck(&self, call: &CallContext) -> Outcome<()> {
        need_permission(call, Permission::Management).await
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let call = scope.call;
        let found = call.send(FindExtensions { name: self.name.clone() }).await?;
        let name = quote(&clipped(&call.rules.redactor.text(&self.name.as_str().into()), MAX_TITLE_CHARS));
        if self.action == ExtensionAction::Find {
            let line = |Installed { id, version, enabled, managed, own }: &Installed| {
                let marks =
                    [(*enabled, " enabled"), (!enabled, " disabled"), (*managed, " managed"), (*own, " tabrein")];
                let marks: String = marks.into_iter().filter_map(|(is_so, mark)| is_so.then_some(mark)).collect();
                format!("\nextension {id} {name} version={version}{marks}")
            };
            let head = format!("{} named exactly {name}", counted(found.len(), "extension"));
            let ids: Value = found.iter().map(|extension| extension.id.as_str()).collect();
            return Ok(Reply::text(head + &found.iter().map(line).collect::<String>()).with("ids", ids));
        }
        let Some(extension) = found.into_iter().find(|extension| Some(&extension.id) == self.id.as_ref()) else {
            return refuse(
                Code::BadRequest,
                "no extension has both that `name` and that `id`. Pass the id that find gives.",
            );
        };
        if extension.own || extension.managed {
            let why = if extension.own { "that is Tabrein's own extension" } else { "a policy manages that extension" };
            return refuse(Code::Denied, format!("{why}, so it is never removed from here. Tell the user."));
        }
        call.act(OfferRemoval { id: extension.id, name: self.name.clone(), agent: call.agent.name.clone() }).await?;
        let text = format!(
            "pending: the user has to confirm removing {name}, in the Tabrein extension's panel and then in the \
             browser's own dialog. Nothing has been removed yet."
        );
        Ok(Reply::text(text).with("pending", true))
    }
}

#[async_trait(?Send)]
impl Handler for PasswordManager {
    fn targets(&self) -> Targets<'_> {
        Targets::elements([&self.target], Use::Fill)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        format!("bring a tab to the front, and offer your saved login in {}", words.target(&self.target))
    }

    /// The reply tells nothing of the page, since the click may have made the browser fill in the user's name.
    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let mut action = Action::start(context).await?;
        if !action.is_trusted() {
            return Err(Failure::Detached.into());
        }
        let mut found = action.resolve(&self.target, Use::Fill).await?;
        action.admit_frame(found.element.frame)?;
        let field = describe_field(&action, found.element).await?;
        if !matches!(field.kind, FieldKind::Line | FieldKind::Autocomplete) {
            let name = action.show_element(found.element);
            return refuse(
                Code::NotActionable,
                format!("{name} is not a sign-in field. Name the user name or password field."),
            );
        }
        if private_fields(context, &action.snapshot().state).await?.scripted {
            let why = "run_javascript has been used on this page, so no login is offered in it. \
                       Navigate to \"reload\" first.";
            return refuse(Code::ProtectedField, why);
        }
        found.element.node = field.node;
        // The browser shows its list only over the tab that the user is looking at.
        context.act(Arrange { tabs: vec![context.tab_id()], how: Arrangement::Focus }).await?;
        click_element(&mut action, &found).await?;
        _ = action.settle().await;
        let name = action.show_element(found.element);
        let note = "note: if the browser has a login for this site, it offers it now; Tabrein cannot see its list";
        Ok(tab_reply(context, [format!("brought the tab to the front and clicked {name}"), note.to_owned()]))
    }
}
