//! `download_file`: the browser downloads as it always does, and the finished file is then moved to the user's folder.

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tabrein_guard::sites::{Standing, Visit};
use tabrein_guard::{Location, downloaded_file};
use tabrein_messages::{message, t};
use tabrein_page::quote;
use tabrein_protocol::script::Href;
use tabrein_protocol::toolbox::{Download, Permission};
use tabrein_protocol::tools::DownloadFile;
use tabrein_protocol::trigger::Activation;
use tabrein_protocol::worker::{
    Destination, EndDownload, ExpectDownload, Failure, FollowDownload, StartDownload, TabInfo,
};
use tabrein_protocol::{Code, Raw, Reply, Target};
use tokio::time::{Instant, sleep};

use crate::act::action::Action;
use crate::act::click::{Press, click_target};
use crate::act::guards::ask_before_input;
use crate::act::held_load::ask_about_load;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::context::CallContext;
use crate::gate::permission::need_permission;
use crate::gate::tab::TabContext;
use crate::read::address::destination;
use crate::read::preflight::top_document;
use crate::read::target::Use;
use crate::reply::lists::tab_reply;
use crate::state::hash::hash_of;
use crate::tools::files::disk;
use crate::tools::files::disk::download_folder;
use crate::tools::handler::{Handler, Policy, Requests, Scope, Targets};
use crate::tools::words::Words;

const MAX_BYTES: u64 = 1 << 30;
/// How long a download is given to begin, once the page has settled after the click.
const START_LIMIT: Duration = Duration::from_secs(4);
/// The rest of the call's time is for moving and hashing.
const LAST_MOMENT: Duration = Duration::from_secs(40);
const POLL: Duration = Duration::from_millis(40);
const HARMLESS: [&str; 4] = ["safe", "accepted", "allowlistedByPolicy", "deepScannedSafe"];
const UNDECIDED: [&str; 2] = ["asyncScanning", "asyncLocalPasswordScanning"];

#[async_trait(?Send)]
impl Handler for DownloadFile {
    fn targets(&self) -> Targets<'_> {
        Targets { address: self.url.as_deref(), ..Targets::elements(&self.target, Use::Act) }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(match (&self.url, &self.target) {
            (Some(url), _) => message!("do-download", address = words.address(url)),
            (None, Some(target)) => message!("do-download-by-click", target = words.target(target)),
            (None, None) => message!("do-download-any"),
        })
    }

    fn policy(&self) -> Policy {
        Policy { requests_address: Requests::File, ..Policy::default() }
    }

    async fn precheck(&self, call: &CallContext) -> Outcome<()> {
        download_folder(&call.rules.settings.files, &call.host.home)?;
        need_permission(call, Permission::Downloads).await
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if self.target.is_some() == self.url.is_some() {
            return refuse(Code::BadRequest, "download_file takes either `target` or `url`. Pass one of them.");
        }
        let folder = download_folder(&context.settings().files, &context.call.host.home)?;
        let tab = top_document(context).await?.0.info;
        let key = hash_of(&[
            &context.call.agent.name,
            &self.target.as_ref().map(Target::to_string).unwrap_or_default(),
            self.url.as_deref().unwrap_or_default(),
        ]);
        let mut transfer = Transfer { context, tab, folder, after: After::Discard };
        let outcome = async {
            let has_begun = context.send(ExpectDownload { tab: context.tab_id(), key }).await?;
            match (&self.target, &self.url) {
                _ if has_begun => transfer.finish(None).await,
                (Some(target), _) => transfer.by_click(target).await,
                (None, url) => {
                    transfer.by_url(destination(url.as_deref().unwrap_or_default(), Some(context), false).await?).await
                }
            }
        };
        let outcome = outcome.await;
        // It must end even if the gate has closed since.
        if transfer.after != After::Resume {
            _ = context
                .call
                .follow_up(EndDownload { tab: context.tab_id(), discard: transfer.after == After::Discard })
                .await;
        }
        outcome
    }
}

struct Transfer<'a> {
    context: &'a TabContext<'a>,
    tab: TabInfo,
    folder: PathBuf,
    after: After,
}

/// What becomes of the browser's own download when the call ends.
#[derive(PartialEq)]
enum After {
    Discard,
    Keep,
    /// The same call may come back to it.
    Resume,
}

impl Transfer<'_> {
    async fn by_url(&mut self, to: Destination) -> Outcome<Reply> {
        let Destination::Url(url) = to else { return Err(Failure::Restricted.into()) };
        let location = Location::of(&url.as_str().into());
        self.context.call.log_site(&location);
        self.context.call.sites().admit(self.visit(&location, true))?;
        self.context.act(StartDownload { tab: self.context.tab_id(), url }).await?;
        self.finish(None).await
    }

    async fn by_click(&mut self, target: &Target) -> Outcome<Reply> {
        let context = self.context;
        let mut action = Action::start(context).await?;
        if !action.is_trusted() {
            // Only the debugger tells which download a click started. A plain link needs no click.
            let element = action.resolve(target, Use::Act).await?.element;
            while ask_before_input(&mut action, element, Activation::Click { point: None }, || {
                message!("do-download-from")
            })
            .await?
            {}
            let href = action.script(element.frame).send(Href { node: element.node }).await?;
            let link = Location::of(&href);
            let to = link.destination().ok().filter(|_| !link.is_within(&action.snapshot().site(element.frame)));
            return self.by_url(to.ok_or(Failure::Detached)?).await;
        }
        let clicked = async {
            click_target(&mut action, target, Use::Act, Press::PLAIN, "clicked ").await?;
            action.settle().await
        };
        match clicked.await {
            Err(dialog @ Fault::Browser(Failure::Dialog(_))) if action.has_steps() => {
                self.after = After::Resume;
                let error = dialog.explain(context.redactor());
                return refuse(
                    error.code,
                    format!(
                        "{}\nThe click was made. After that, the same call without its request_id collects the file.",
                        error.message
                    ),
                );
            }
            Err(fault) if !action.has_steps() => return action.finish(Err(fault)).await,
            _ => {}
        }
        let held = context.driver().held.clone();
        let saved = async {
            // A redirect on the way to the file. Once it is allowed, the browser follows it at the next click.
            if let Some(held) = held {
                ask_about_load(context, &held).await?;
                let cause =
                    "the user has allowed the site that the file is on only now, so it was not saved. Call again.";
                return refuse(Code::NotActionable, cause);
            }
            self.finish(Some(Instant::now() + START_LIMIT)).await
        };
        let saved = saved.await;
        // The page may have gone on while the file came.
        if action.read_again().await.is_ok() {
            _ = action.watch(0).await;
        }
        let page = action.finish(Ok(())).await?;
        match saved {
            Ok(saved) => {
                let fields = page.fields.into_iter().chain(saved.fields).collect();
                Ok(Reply { text: format!("{}\n{}", saved.text, page.text), fields, image: None })
            }
            Err(fault) => {
                let error = fault.explain(context.redactor());
                refuse(error.code, format!("{}\nDone before that:\n{}", error.message, page.text))
            }
        }
    }

    fn visit<'b>(&self, location: &'b Location, writes: bool) -> Visit<'b> {
        Visit { location, shared: self.tab.shared && location.same_origin(&Location::of(&self.tab.url)), writes }
    }

    async fn finish(&mut self, start_by: Option<Instant>) -> Outcome<Reply> {
        let context = self.context;
        loop {
            let download = context.send(FollowDownload { tab: context.tab_id() }).await?;
            download.as_ref().map(|download| self.judge(download)).transpose()?;
            let is_late = context.call.began.elapsed() > LAST_MOMENT;
            match download {
                Some(download) if download.complete && HARMLESS.contains(&download.danger.as_str()) => {
                    return self.keep(&download).await;
                }
                Some(download) if is_late => {
                    self.after = After::Resume;
                    let why = match download.path.is_empty() || download.received == download.bytes {
                        true => "the browser may be waiting for the user, or the server is slow",
                        false => "it is still running",
                    };
                    let advice = "Make the same call within a minute, without its request_id, to go on waiting; \
                                  else it is discarded.";
                    return refuse(
                        Code::Timeout,
                        format!("the download has {} bytes so far: {why}. {advice}", download.received),
                    );
                }
                None if start_by.is_some_and(|limit| is_late || Instant::now() > limit) => {
                    return refuse(
                        Code::NotActionable,
                        "the click started no download. If it opened a menu, name the entry; if the browser shows the \
                         file, pass its address as `url`.",
                    );
                }
                None if is_late => return refuse(Code::Timeout, "the site did not answer in time. Try again later."),
                _ => sleep(POLL).await,
            }
        }
    }

    fn judge(&self, download: &Download) -> Outcome<()> {
        let standing = |url: &Raw| match Location::of(url) {
            location if location.site().is_none() => Standing::Allowed,
            location => self.context.call.sites().standing(self.visit(&location, false)),
        };
        match download.urls.iter().map(standing).max().unwrap_or(Standing::Allowed) {
            Standing::Ask => {
                let why = "the file comes from another site, which the user has not been asked about. \
                           Ask them to list it under sites.read.";
                return refuse(Code::NeedsPermission, why);
            }
            standing => standing.admit(false)?,
        }
        if !download.places.is_empty() && !self.context.call.sites().may_show(&download.places, &self.tab) {
            Standing::Unlisted.admit(false)?;
        }
        let danger = download.danger.as_str();
        if !HARMLESS.contains(&danger) && !UNDECIDED.contains(&danger) {
            let why = format!("the browser warns of this file ({danger}), so it was not kept. Leave it to the user.");
            return refuse(Code::FileRefused, why);
        }
        if download.bytes > MAX_BYTES as f64 {
            return refuse(
                Code::TooLarge,
                format!("the file is over {} GiB, so it was not kept. Leave it to the user.", MAX_BYTES >> 30),
            );
        }
        match download.error.as_deref() {
            None => Ok(()),
            Some("USER_CANCELED") => {
                refuse(Code::Denied, "the download was cancelled in the browser. Ask the user what they want.")
            }
            Some(error) if error.starts_with("FILE_") => refuse(
                Code::FileRefused,
                format!("the browser would not or could not save the file ({error}). Tell the user."),
            ),
            Some(error) => refuse(
                Code::LoadFailed,
                format!("the download failed ({error}). Check the address, or try again later."),
            ),
        }
    }

    async fn keep(&mut self, download: &Download) -> Outcome<Reply> {
        let redactor = self.context.redactor();
        let (source, name, folder) =
            (downloaded_file(&download.path), redactor.file_name(&download.path), self.folder.clone());
        let save = move || {
            disk::save(&source, &folder, &name)
                .map(|saved| (source.canonicalize().is_ok_and(|source| source == saved.path), saved))
        };
        let saved = tokio::task::spawn_blocking(save).await.unwrap_or_else(|error| Err(error.into()));
        let folder = quote(&disk::shown(&self.folder));
        // An export may not be there to fetch a second time.
        self.after = After::Keep;
        let (is_in_place, saved) = saved.map_err(|error| {
            Code::FileRefused.because(format!(
                "the file could not be put into {folder} ({error}), and stays in the browser's download folder. \
                 Tell the user."
            ))
        })?;
        self.after = if is_in_place { After::Keep } else { After::Discard };
        let (path, mime) = (disk::shown(&saved.path), redactor.text(&download.mime));
        self.context.call.trace().note(t!("note-saved", path = redactor.text(&path.as_str().into())));
        let line = format!("saved {} size={} sha256={} type={}", quote(&path), saved.bytes, saved.sha256, quote(&mime));
        Ok(tab_reply(self.context, [line]).with("path", path).with("size", saved.bytes).with("sha256", saved.sha256))
    }
}
