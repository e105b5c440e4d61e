//! MCP's stdio transport. rmcp's own drops a line that it cannot parse, which leaves the client waiting for ever.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabrein_client::transport::stdio::{self, Output};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, mpsc, watch};

const MAX_LINE_BYTES: u64 = 16 << 20;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

#[derive(Clone)]
pub struct Stdio {
    incoming: Arc<Mutex<mpsc::Receiver<ClientJsonRpcMessage>>>,
    output: Arc<Mutex<Output>>,
    /// Its sender is dropped at the end of the input.
    reading: watch::Receiver<()>,
}

impl Stdio {
    pub fn open() -> Self {
        let (messages, incoming) = mpsc::channel(16);
        let (reader, reading) = watch::channel(());
        let (input, output) = stdio::open();
        let stdio = Self { incoming: Arc::new(Mutex::new(incoming)), output: Arc::new(Mutex::new(output)), reading };
        let output = stdio.output.clone();
        tokio::spawn(async move {
            let _reader = reader;
            let mut input = BufReader::new(input);
            while let Ok(Some(line)) = next_line(&mut input).await {
                match parse(&line) {
                    Ok(Some(message)) => _ = messages.send(message).await,
                    Ok(None) => {}
                    Err(refusal) => _ = write(&output, refusal).await,
                }
            }
        });
        stdio
    }

    /// Returns once the client has closed its end.
    pub async fn closed(&self) {
        _ = self.reading.clone().changed().await;
    }

    pub fn has_ended(&self) -> bool {
        self.incoming.try_lock().is_ok_and(|incoming| incoming.is_closed() && incoming.is_empty())
    }
}

/// Of a line that is too long, only the start is kept.
async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await?;
    let mut last = line.last().copied();
    while last.is_some_and(|byte| byte != b'\n') {
        let mut rest = Vec::new();
        input.take(MAX_LINE_BYTES).read_until(b'\n', &mut rest).await?;
        last = rest.last().copied();
    }
    Ok((!line.is_empty()).then_some(line))
}

/// An `Err` is the JSON-RPC error to answer with.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, serde_json::Value> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Option<RequestId>,
        method: Option<String>,
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let cause = match serde_json::from_slice(line) {
        Ok(message) => return Ok(Some(message)),
        Err(_) if line.is_empty() => return Ok(None),
        Err(cause) => cause,
    };
    let id = match serde_json::from_slice(line) {
        // A notification is never answered.
        Ok(Envelope { id: None, method: Some(_) }) => return Ok(None),
        Ok(Envelope { id, .. }) => id,
        Err(_) => None,
    };
    let (code, message) = match cause.is_data() {
        true => (INVALID_REQUEST, "this is not a JSON-RPC 2.0 request of MCP. Check its method and params.".to_owned()),
        false => (PARSE_ERROR, format!("this is not JSON ({cause}). Send one message of at most 16 MiB on each line.")),
    };
    Err(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": format!("bad_request: {message}") } }))
}

async fn write(output: &Mutex<Output>, message: impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut output = output.lock().await;
    output.write_all(&line).await?;
    output.flush().await
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let output = self.output.clone();
        async move { write(&output, message).await }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.lock().await.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
