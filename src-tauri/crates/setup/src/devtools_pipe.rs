//! Loads the extension over the browser's DevTools pipe, for browsers that ignore `--load-extension`. No port is opened,
//! and the browser quits when the pipe closes.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};
use tabrein_messages::t;

const FLAGS: [&str; 2] = ["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"];
const LOAD_LIMIT: Duration = Duration::from_secs(60);

/// Our ends.
#[derive(Debug)]
pub(crate) struct Pipe {
    commands: PipeWriter,
    answers: Option<PipeReader>,
    /// Ends when the browser has closed its end.
    reader: Option<JoinHandle<()>>,
}

/// The browser's ends, where the command does not hold them. They must stay open until it has started.
pub(crate) type FarEnds = Option<(PipeReader, PipeWriter)>;

impl Pipe {
    /// A command that starts `program` with the other ends.
    pub fn open(program: &Path) -> io::Result<(Command, Pipe, FarEnds)> {
        let ((input, commands), (answers, output)) = (io::pipe()?, io::pipe()?);
        let (mut command, far_ends) = command_with(program, input, output)?;
        command.args(FLAGS).stderr(Stdio::null());
        Ok((command, Pipe { commands, answers: Some(answers), reader: None }, far_ends))
    }

    /// Returns once the browser has quit.
    pub fn close_and_wait(self) {
        drop(self.commands);
        _ = self.reader.map(JoinHandle::join);
    }

    /// A browser that has ended is no error here: its exit status says more.
    pub fn load(&mut self, extension: &str) -> Result<(), String> {
        let command = json!({ "id": 1, "method": "Extensions.loadUnpacked", "params": { "path": extension } });
        _ = self.commands.write_all(format!("{command}\0").as_bytes());
        let (sender, answer) = mpsc::channel();
        let answers = self.answers.take().into_iter().flat_map(|answers| BufReader::new(answers).split(0));
        self.reader = Some(std::thread::spawn(move || {
            for message in
                answers.map_while(Result::ok).filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
            {
                _ = (message["id"] == 1).then(|| sender.send(message));
            }
        }));
        match answer.recv_timeout(LOAD_LIMIT) {
            Ok(answer) => answer["error"]["message"]
                .as_str()
                .map_or(Ok(()), |message| Err(message.trim_end_matches('.').to_owned())),
            Err(RecvTimeoutError::Timeout) => Err(t!("setup-no-answer")),
            Err(RecvTimeoutError::Disconnected) => Ok(()),
        }
    }
}

/// The browser expects the descriptors 3 and 4, which a shell can arrange without unsafe code.
#[cfg(unix)]
fn command_with(program: &Path, input: PipeReader, output: PipeWriter) -> io::Result<(Command, FarEnds)> {
    // The shell would start even so, and say only that it had stopped. A bare name is for it to find.
    if program.components().count() > 1 {
        program.metadata()?;
    }
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program).stdin(input).stdout(output);
    // MCP clients strip the locale, and without one the browser cannot find a folder whose name is not ASCII.
    if cfg!(target_os = "linux") && ["LANG", "LC_CTYPE"].iter().all(|name| std::env::var_os(name).is_none()) {
        command.env("LC_CTYPE", "C.UTF-8");
    }
    Ok((command, None))
}

#[cfg(windows)]
fn command_with(program: &Path, input: PipeReader, output: PipeWriter) -> io::Result<(Command, FarEnds)> {
    let handles = [tabrein_win32::hand_down(&input)?, tabrein_win32::hand_down(&output)?];
    let mut command = Command::new(program);
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0], handles[1]));
    command.stdin(Stdio::null()).stdout(Stdio::null());
    Ok((command, Some((input, output))))
}
