//! `upload_file`: the bytes go to the page script of one document, which hands them to an input or a drop zone.

use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::{TryStreamExt, stream};
use tabrein_page::{Element, Output, quote};
use tabrein_protocol::script::{
    CatchChooser, DescribeFileTarget, DropFiles, FilePart, GiveFiles, OfferFiles, Select, Selected, WithdrawFiles,
};
use tabrein_protocol::toolbox::{FileTarget, Given};
use tabrein_protocol::tools::UploadFile;
use tabrein_protocol::worker::{AnswerChooser, ExpectChooser, Failure};
use tabrein_protocol::{Code, Reply, Target, ToolError};
use tokio::time::Instant;

use crate::action::Action;
use crate::consent::key_of;
use crate::disk::{Upload, open_uploads};
use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::press::Press;
use crate::reading::Seen;
use crate::resolve::{Found, Use};

/// In base64 it just fits into one message to the extension.
const PART_BYTES: u64 = 720 << 10;
const PARTS_IN_FLIGHT: usize = 4;
/// The rest of the call's time is for handing the files over.
const LAST_MOMENT: Duration = Duration::from_secs(30);

pub async fn upload_file(job: &Job<'_>, args: UploadFile) -> Outcome<Reply> {
    let uploads = open_uploads(&job.settings().files, &job.caller.host.home, &args.paths)?;
    let mut action = Action::start(job).await?;
    let found = match hidden_input(job, &action.seen, &args.target).await {
        Some(found) => found,
        None => job.resolve(&mut action.seen, &args.target, Use::Act).await?,
    };
    let Element { frame, node } = found.element;
    job.admit_frame(&action.seen, frame)?;
    // A point, or a target that came late, was not found when the user was asked. They were asked about the tab's site.
    let is_unasked = found.point.is_some() || !Rc::ptr_eq(&action.before.page, &action.seen.page);
    if is_unasked && action.seen.site(frame).site() != action.seen.site(0).site() {
        return refuse(
            Code::BadRequest,
            "the target is in another site's frame. Read the page, and name it by its ref.",
        );
    }
    let document = action.seen.document(frame).clone();
    let taker = job.script(&document, DescribeFileTarget { node }).await?;
    match taker {
        FileTarget::Disabled => {
            return refuse(Code::NotActionable, "the file input is disabled. Do what the page needs to enable it.");
        }
        FileTarget::Input { multiple: false, .. } if uploads.len() > 1 => return only_one(),
        _ => {}
    }
    send(job, &document, &uploads).await?;
    let steps = async {
        let names: Vec<_> = uploads
            .iter()
            .map(|upload| {
                format!("{} ({} bytes)", quote(&job.redactor().text(&upload.info.name.as_str().into())), upload.bytes)
            })
            .collect();
        Handover { action: &mut action, target: &args.target, found, document: &document, files: names.join(", ") }
            .run(taker)
            .await
    };
    let steps = steps.await;
    _ = job.tidy(&document, WithdrawFiles {}).await;
    if taker == FileTarget::Button && action.trusted {
        _ = job.caller.host.link.send(ExpectChooser { tab: job.id(), on: false }).await;
    }
    action.finish(steps).await
}

/// Most file inputs are not drawn, and a selector may name one all the same.
pub async fn hidden_input(job: &Job<'_>, seen: &Seen, target: &Target) -> Option<Found> {
    let Target::Css(selector) = target else { return None };
    let mut matches = Vec::new();
    for frame in 0..seen.page.frames.len() {
        let select = Select { selector: selector.source.clone(), attributes: selector.attributes.clone() };
        if let Ok(Selected::Found(found)) = job.script(seen.document(frame), select).await {
            matches.extend(found.iter().map(|found| Element { frame, node: found.node }));
        }
    }
    let [element] = matches[..] else { return None };
    let taker = job.script(seen.document(element.frame), DescribeFileTarget { node: element.node }).await.ok()?;
    matches!(taker, FileTarget::Input { .. } | FileTarget::Disabled).then(|| Found::at(element))
}

fn only_one<T>() -> Outcome<T> {
    refuse(Code::BadRequest, "this input takes one file at a time, and was given none. Call again with one path.")
}

/// Only a few parts are in memory at once. If time runs out, the document keeps what it has for the next call.
async fn send(job: &Job<'_>, document: &str, uploads: &[Upload]) -> Outcome<()> {
    let files: Vec<_> = uploads.iter().map(|upload| upload.info.clone()).collect();
    let identities: Vec<_> = uploads.iter().map(|upload| (&upload.path, upload.bytes, upload.info.modified)).collect();
    let key = key_of((&job.caller.agent.name, identities));
    let held = job.script(document, OfferFiles { key, files }).await?;
    let parts_of = |file: usize| {
        (u64::from(held.get(file).copied().unwrap_or(0))..uploads[file].bytes.div_ceil(PART_BYTES))
            .map(move |index| (file, index))
    };
    let mut parts = (0..uploads.len()).flat_map(parts_of).peekable();
    let read = |(file, index): (usize, u64)| -> Outcome<_> {
        let (mut source, start) = (&uploads[file].file, index * PART_BYTES);
        let mut bytes = vec![0; PART_BYTES.min(uploads[file].bytes - start) as usize];
        source.seek(SeekFrom::Start(start)).and_then(|_| source.read_exact(&mut bytes)).map_err(|error| {
            Code::FileRefused.because(format!("a file changed or failed while it was read ({error}). Call again."))
        })?;
        Ok(job.script(document, FilePart { file: file as u32, index: index as u32, base64: STANDARD.encode(bytes) }))
    };
    // A call that waited long for the user still gets some time, or a small file would need a second approval.
    let stop_at = (job.caller.began + LAST_MOMENT).max(Instant::now() + Duration::from_secs(2));
    let in_time = std::iter::from_fn(|| parts.next_if(|_| Instant::now() < stop_at));
    stream::iter(in_time.map(read)).try_buffered(PARTS_IN_FLIGHT).try_collect::<()>().await?;
    match parts.count() as u64 {
        0 => Ok(()),
        left => refuse(
            Code::Timeout,
            format!(
                "about {} MiB have yet to reach the browser, and the page has been given nothing. Make the same call \
                 within a minute to go on from here.",
                (left * PART_BYTES).div_ceil(1 << 20)
            ),
        ),
    }
}

struct Handover<'a, 'b> {
    action: &'b mut Action<'a>,
    target: &'b Target,
    found: Found,
    document: &'b str,
    /// Their names and sizes, in words.
    files: String,
}

impl Handover<'_, '_> {
    async fn run(mut self, taker: FileTarget) -> Outcome<()> {
        let (job, node) = (self.action.job, self.found.element.node);
        // A large file takes time, in which the page may have given the element another meaning.
        self.action.seen = job.read().await?;
        let frame = self.action.seen.page.frame_of(self.document).ok_or(Failure::Gone)?;
        self.found.element.frame = frame;
        if matches!(self.target, Target::Ref(_)) {
            job.resolve(&mut self.action.seen, self.target, Use::Act).await?;
        }
        let name = self.found.name(&self.action.seen);
        let gave = name.clone().after(&format!("gave {} to ", self.files));
        if let FileTarget::Input { node, .. } = taker {
            self.begin(frame).await?;
            let given = job.script(self.document, GiveFiles { node: Some(node) }).await;
            return self.note(given, gave)?.then_some(()).ok_or(Failure::Gone.into());
        }
        if taker == FileTarget::Button {
            let given = self.through_chooser(frame).await?;
            if self.note(given, gave)? {
                return Ok(());
            }
        }
        self.begin(frame).await?;
        let dropped = job.script(self.document, DropFiles { node }).await;
        let dropped = dropped.map(|is_taken| if is_taken { Given::Done } else { Given::NotAsked });
        if self.note(dropped, name.clone().after(&format!("dropped {} on ", self.files)))? {
            return Ok(());
        }
        if taker == FileTarget::Button && !self.action.trusted {
            // Not as the failure itself, which after a click would leave the outcome open.
            return Err(Fault::from(Failure::Detached).explain(job.redactor()).into());
        }
        let advice = "Read the page, and name the file input or the button that opens the chooser.";
        refuse(Code::NotActionable, format!("{} opens no file chooser and takes no drop. {advice}", job.show(&name)))
    }

    async fn begin(&mut self, frame: usize) -> Outcome<()> {
        self.action.watch(frame).await?;
        self.action.job.caller.acted.set(true);
        Ok(())
    }

    /// The outer outcome is that of the click, and the inner one that of the handing over.
    async fn through_chooser(&mut self, frame: usize) -> Outcome<Outcome<Given>> {
        let job = self.action.job;
        let token = format!("tabrein-{:x}", RandomState::new().hash_one(0));
        job.script(self.document, CatchChooser { token: token.clone() }).await?;
        if self.action.trusted {
            job.send(ExpectChooser { tab: job.id(), on: true }).await?;
        }
        // A dialog here is no result, since the files have not been given.
        let cut_short = |fault: Fault| match fault {
            Fault::Browser(Failure::Dialog(_)) => fault.explain(job.redactor()).into(),
            fault => fault,
        };
        self.action.click(self.target, Use::Act, Press::PLAIN, "clicked ").await.map_err(cut_short)?;
        self.action.settle().await.map_err(cut_short)?;
        self.begin(frame).await.map_err(cut_short)?;
        Ok(match job.script(self.document, GiveFiles { node: None }).await {
            Ok(Given::NotAsked) if self.action.trusted => job.act(AnswerChooser { tab: job.id(), token }).await,
            given => given,
        })
    }

    /// Whether the page has the files now. Only their arrival can have opened a dialog.
    fn note(&mut self, given: Outcome<Given>, step: Output) -> Outcome<bool> {
        match given {
            Ok(Given::NotAsked) => Ok(false),
            Ok(Given::OnlyOne) => only_one(),
            Ok(Given::Done) | Err(Fault::Browser(Failure::Dialog(_))) => {
                self.action.done.push(step);
                given.map(|_| true)
            }
            Err(Fault::Browser(Failure::Unresponsive | Failure::Gone | Failure::Crashed | Failure::Other(_))) => {
                Err(ToolError::outcome_unknown("the page left or stopped answering while it took the files").into())
            }
            Err(fault) => Err(fault),
        }
    }
}
