//! The frame around every action: look, act, wait for what it started, and tell what changed.

use std::rc::Rc;

use tabrein_guard::Location;
use tabrein_page::{Output, Page, changes, passed_between};
use tabrein_protocol::script::Synthesize;
use tabrein_protocol::worker::{Begin, Failure, Input, InputEvent, Settle, Settled, TabState, Wake};
use tabrein_protocol::{Code, Reply, ToolError};
use tabrein_settings::{InputMode, Timeouts};

use crate::fault::{Fault, Outcome, dialog_line};
use crate::job::Job;
use crate::reading::{Seen, Wish};
use crate::report::tab_line;

pub struct Action<'a> {
    pub job: &'a Job<'a>,
    /// The page that the reply's diff starts from.
    pub before: Seen,
    /// The page as last read.
    pub seen: Seen,
    /// Input goes through the debugger.
    pub trusted: bool,
    /// What has been done so far, a line for each step.
    pub done: Vec<Output>,
    /// The frames whose activity is being noted.
    pub watched: Vec<String>,
    settled: Settled,
}

impl<'a> Action<'a> {
    pub async fn start(job: &'a Job<'a>) -> Outcome<Self> {
        // Looking first keeps the debugger off pages that cannot be acted on.
        let wish = Wish { incremental: true, ..Wish::default() };
        let survey = job.survey(wish, Wake::Meanwhile).await?;
        let is_awake = survey.is_awake;
        let wake = async { if is_awake { Ok(true) } else { job.wake().await } };
        let (trusted, seen) = tokio::join!(wake, job.read_from(survey, wish));
        let trusted = trusted?;
        Ok(Self::on(job, seen?, trusted))
    }

    pub fn on(job: &'a Job<'a>, seen: Seen, trusted: bool) -> Self {
        Self {
            job,
            before: seen.clone(),
            seen,
            trusted,
            done: Vec::new(),
            watched: Vec::new(),
            settled: Settled::default(),
        }
    }

    /// From here on, what happens in this frame is taken for the action's doing.
    /// It comes before all that is done in a frame, so the frame's site is judged here.
    pub async fn watch(&mut self, frame: usize) -> Outcome<()> {
        self.job.admit_frame(&self.seen, frame)?;
        if !self.job.caller.acted.get() && self.watched.is_empty() {
            self.before = self.seen.clone();
        }
        let mut documents = vec![self.seen.document(0).to_string(), self.seen.document(frame).to_string()];
        documents.dedup();
        documents.retain(|document| !self.watched.contains(document));
        self.watched.extend(documents.iter().cloned());
        if documents.is_empty() {
            return Ok(());
        }
        self.job.send(Begin { tab: self.job.id(), documents }).await
    }

    /// `events` are in the top frame's coordinates if input is trusted, and in those of `frame` if not.
    pub async fn input(&mut self, frame: usize, events: Vec<InputEvent>) -> Outcome<()> {
        self.watch(frame).await?;
        let outcome = if self.trusted {
            self.job.act(Input { tab: self.job.id(), document: Some(self.seen.document(0).to_string()), events }).await
        } else {
            self.job.check()?;
            self.job.caller.acted.set(true);
            self.job.script(self.seen.document(frame), Synthesize { events }).await
        };
        judge_input(outcome)
    }

    /// Waits for what the steps so far have started.
    pub async fn settle(&mut self) -> Outcome<()> {
        self.watched.clear();
        let mut settled = self.job.send(Settle { tab: self.job.id() }).await?;
        settled.opened.splice(0..0, std::mem::take(&mut self.settled.opened));
        self.settled = settled;
        Ok(())
    }

    /// The last wait of the action.
    async fn rest(&mut self) -> Outcome<Settled> {
        if !self.watched.is_empty() {
            self.settle().await?;
        }
        Ok(std::mem::take(&mut self.settled))
    }

    pub async fn settle_and_read(&mut self) -> Outcome<()> {
        self.settle().await?;
        self.seen = self.job.read().await?;
        Ok(())
    }

    /// The reply, given how the steps went. A dialog that they opened is a result; any other failure names the steps
    /// that were done.
    pub async fn finish(mut self, steps: Outcome<()>) -> Outcome<Reply> {
        let job = self.job;
        let rested = match steps {
            Ok(()) => self.rest().await,
            Err(dialog @ Fault::Browser(Failure::Dialog(_))) if !self.done.is_empty() => Err(dialog),
            Err(Fault::Browser(Failure::Detached)) if job.caller.acted.get() => {
                return Err(
                    self.with_steps(ToolError::outcome_unknown("Chrome took the debugger away during the input"))
                );
            }
            Err(fault) => return Err(self.with_steps(fault.explain(job.redactor()))),
        };
        let mut lines: Vec<_> = self.done.iter().map(|line| job.show(line)).collect();
        if !self.trusted && job.access.writes() {
            let why = if job.settings().input == InputMode::Dom {
                "input is set to \"dom\""
            } else {
                "Chrome does not grant its debugger"
            };
            lines.push(format!("note: sent as DOM events, which a page may ignore, because {why}"));
        }
        job.remember(&self.before);
        let before = (self.before.page.clone(), Some(self.before.state.clone()));
        conclude(job, lines, Some(before), rested).await
    }

    fn with_steps(&self, error: ToolError) -> Fault {
        if self.done.is_empty() || error.code == Code::OutcomeUnknown && self.done.len() == 1 {
            return error.into();
        }
        let steps: Vec<_> = self.done.iter().map(|line| self.job.show(line)).collect();
        error
            .code
            .because(format!("{}\nDone before that, and nothing after:\n{}", error.message, steps.join("\n")))
            .into()
    }
}

/// What the worker's answer to input means for the action.
fn judge_input(outcome: Outcome<()>) -> Outcome<()> {
    match outcome {
        // The input itself made the page leave, or the tab close.
        Err(Fault::Browser(Failure::Gone | Failure::NoTab)) => Ok(()),
        Err(Fault::Browser(Failure::Unresponsive | Failure::Crashed | Failure::Other(_))) => {
            Err(ToolError::outcome_unknown("the page stopped answering while it took the input").into())
        }
        outcome => outcome,
    }
}

/// Tells what came of an action that has surely run. From here on nothing is an error, as that would invite a repeat.
pub async fn conclude(
    job: &Job<'_>,
    mut lines: Vec<String>,
    before: Option<(Rc<Page>, Option<Rc<TabState>>)>,
    rested: Outcome<Settled>,
) -> Outcome<Reply> {
    let mut opened = Vec::new();
    let mut notes = Vec::new();
    let after = async {
        let settled = rested?;
        for tab in job.caller.adopt(&settled.opened).await? {
            let popup = Job::new(job.caller, tab, job.access);
            let Ok(state) = popup.inspect().await else { continue };
            if !job.caller.may_list(&state.info) {
                lines.push("note: a tab opened on a site that the user does not allow".to_owned());
                continue;
            }
            job.caller.host.tabs.note_opener(&popup.tab, &job.caller.agent);
            lines.push(tab_line(&popup.tab.handle, &state.info, job.redactor()).text);
            opened.push(popup.tab.handle.clone());
        }
        notes = load_notes(&settled);
        let passed = std::cell::RefCell::default();
        let seen = job.read_as(Wish { incremental: true, passed: Some(&passed), ..Wish::default() }).await?;
        Ok::<_, Fault>((seen, passed.take()))
    };
    let after = after.await;
    let reply = match after {
        Ok((after, passed)) => tell_changes(job, lines, before, &after, notes, &passed),
        Err(fault) => {
            lines.extend(notes);
            lines.push(match fault {
                Fault::Browser(Failure::Dialog(dialog)) => dialog_line(&dialog, job.redactor()),
                Fault::Browser(Failure::NoTab) => "note: the tab has closed".to_owned(),
                fault => format!("note: the page could not be read afterwards ({})", fault.explain(job.redactor())),
            });
            Reply::text(lines.join("\n")).with("tab", job.tab.handle.as_str())
        }
    };
    Ok(if opened.is_empty() { reply } else { reply.with("opened", opened) })
}

fn tell_changes(
    job: &Job<'_>,
    mut lines: Vec<String>,
    before: Option<(Rc<Page>, Option<Rc<TabState>>)>,
    after: &Seen,
    notes: Vec<String>,
    passed: &[String],
) -> Reply {
    let moved = |state: &TabState| !Location::of(&state.info.url).same_page(&Location::of(&after.state.info.url));
    let stayed = before
        .filter(|(page, state)| page.frames[0].document == *after.document(0) && !state.as_deref().is_some_and(moved));
    let Some((page, state)) = stayed else {
        let arrival = job.arrival(after, &notes);
        lines.push(arrival.text);
        return Reply { text: lines.join("\n"), ..arrival };
    };
    let mut reply = job.headed(after, job.redactor());
    let line_of = |state: &TabState| tab_line(&job.tab.handle, &state.info, job.redactor()).text;
    let retitled = state.is_some_and(|state| line_of(&state) != line_of(&after.state));
    if retitled {
        lines.push(reply.text.clone());
    }
    lines.extend(notes);
    let mut changed = passed_between(&page, &after.page, passed);
    changed.extend(changes(&page, &after.page));
    if changed.is_empty() && !retitled {
        lines.push("no change".to_owned());
    }
    job.remember(after);
    reply.text = lines.join("\n");
    job.add_lines(reply, after, changed, job.action_budget())
}

pub fn load_notes(settled: &Settled) -> Vec<String> {
    let notes = [
        settled.load_error.as_ref().map(|error| format!("note: the page failed to load ({error})")),
        settled.stalled.then(|| {
            format!("note: the site did not answer within {} s, so loading was stopped", Timeouts::get().load.as_secs())
        }),
        settled.status.filter(|&status| status >= 400).map(|status| format!("note: the site answered HTTP {status}")),
        settled
            .wants_file
            .then(|| "note: the page asks for a file, which upload_file or the user can give it".to_owned()),
        settled.busy.then(|| "note: the page is still loading; wait_for can wait longer".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
