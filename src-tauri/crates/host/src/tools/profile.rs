//! What belongs to the browser's profile: its bookmarks, its extensions and its saved logins.

use serde_json::{Value, json};
use tabrein_guard::sites::Visit;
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

use crate::action::Action;
use crate::fault::{Outcome, refuse};
use crate::job::{Caller, Job};
use crate::listing::{address, clipped, counted};
use crate::resolve::Use;

const MAX_TITLE_CHARS: usize = 500;
const MAX_LISTED: usize = 10;

pub async fn need(caller: &Caller, name: Permission) -> Outcome<()> {
    if caller.send(HasPermission { name }).await? {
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
pub fn bookmark_url(args: &Bookmarks) -> Outcome<String> {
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

pub async fn bookmarks(caller: &Caller, args: Bookmarks) -> Outcome<Reply> {
    let url = bookmark_url(&args)?;
    let (location, redactor) = (Location::of(&url.as_str().into()), &caller.rules.redactor);
    caller.site.replace(location.site());
    caller.admit(Visit { location: &location, shared: false, writes: caller.writes_on_sites() })?;
    let mut done = None;
    if args.action == BookmarkAction::Save {
        caller.acted.set(true);
        let (title, default_title) = (args.title, location.site().unwrap_or_default());
        let is_new = caller.send(SaveBookmark { url: url.clone(), title, default_title }).await?;
        done = Some(if is_new { "saved" } else { "updated" });
    }
    let found = caller.host.link.send(FindBookmarks { url: url.clone() }).await?;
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

pub async fn extensions(caller: &Caller, args: Extensions) -> Outcome<Reply> {
    let found = caller.send(FindExtensions { name: args.name.clone() }).await?;
    let name = quote(&clipped(&caller.rules.redactor.text(&args.name.as_str().into()), MAX_TITLE_CHARS));
    if args.action == ExtensionAction::Find {
        let line = |Installed { id, version, enabled, managed, own }: &Installed| {
            let marks = [(*enabled, " enabled"), (!enabled, " disabled"), (*managed, " managed"), (*own, " tabrein")];
            let marks: String = marks.into_iter().filter_map(|(is_so, mark)| is_so.then_some(mark)).collect();
            format!("\nextension {id} {name} version={version}{marks}")
        };
        let head = format!("{} named exactly {name}", counted(found.len(), "extension"));
        let ids: Value = found.iter().map(|extension| extension.id.as_str()).collect();
        return Ok(Reply::text(head + &found.iter().map(line).collect::<String>()).with("ids", ids));
    }
    let Some(extension) = found.into_iter().find(|extension| Some(&extension.id) == args.id.as_ref()) else {
        return refuse(
            Code::BadRequest,
            "no extension has both that `name` and that `id`. Pass the id that find gives.",
        );
    };
    if extension.own || extension.managed {
        let why = if extension.own { "that is Tabrein's own extension" } else { "a policy manages that extension" };
        return refuse(Code::Denied, format!("{why}, so it is never removed from here. Tell the user."));
    }
    caller.acted.set(true);
    caller.send(OfferRemoval { id: extension.id, name: args.name, agent: caller.agent.name.clone() }).await?;
    let text = format!(
        "pending: the user has to confirm removing {name}, in the Tabrein extension's panel and then in the browser's own dialog. Nothing has been removed yet."
    );
    Ok(Reply::text(text).with("pending", true))
}

/// The reply tells nothing of the page, since the click may have made the browser fill in the user's name.
pub async fn password_manager(job: &Job<'_>, args: PasswordManager) -> Outcome<Reply> {
    let mut action = Action::start(job).await?;
    if !action.trusted {
        return Err(Failure::Detached.into());
    }
    let mut found = job.resolve(&mut action.seen, &args.target, Use::Fill).await?;
    job.admit_frame(&action.seen, found.element.frame)?;
    let field = action.describe(found.element).await?;
    if !matches!(field.kind, FieldKind::Line | FieldKind::Autocomplete) {
        let name = job.show(&found.name(&action.seen));
        return refuse(
            Code::NotActionable,
            format!("{name} is not a sign-in field. Name the user name or password field."),
        );
    }
    if job.secrecy(&action.seen.state).await?.scripted {
        let why =
            "run_javascript has been used on this page, so no login is offered in it. Navigate to \"reload\" first.";
        return refuse(Code::ProtectedField, why);
    }
    found.element.node = field.node;
    // The browser shows its list only over the tab that the user is looking at.
    job.act(Arrange { tabs: vec![job.id()], how: Arrangement::Focus }).await?;
    action.click_element(&found).await?;
    _ = action.settle().await;
    let name = job.show(&found.name(&action.seen));
    let note = "note: if the browser has a login for this site, it offers it now; Tabrein cannot see its list";
    Ok(job.reply([format!("brought the tab to the front and clicked {name}"), note.to_owned()]))
}
