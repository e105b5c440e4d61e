//! As much of HTTP as the sample site needs: one request on each connection.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const MAX_REQUEST_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Request {
    pub method: String,
    pub target: String,
    pub cookies: String,
    pub body: String,
}

pub struct Response {
    pub status: &'static str,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Response {
    pub fn new(status: &'static str, kind: &str, body: impl Into<String>) -> Self {
        Self { status, headers: vec![("Content-Type", format!("{kind}; charset=utf-8"))], body: body.into() }
    }

    pub fn redirect(to: &str) -> Self {
        Self { status: "303 See Other", headers: vec![("Location", to.to_owned())], body: String::new() }
    }
}

pub async fn exchange(mut stream: TcpStream, answer: impl FnOnce(&Request) -> Response) -> io::Result<()> {
    let Response { status, headers, body } = answer(&read(&mut stream).await?);
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    stream.write_all((head + &body).as_bytes()).await
}

async fn read(stream: &mut TcpStream) -> io::Result<Request> {
    let mut lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).lines();
    let first = lines.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut words = first.split(' ').map(str::to_owned);
    let (method, target) = words.next().zip(words.next()).ok_or(io::ErrorKind::InvalidData)?;
    let (mut request, mut length) = (Request { method, target, ..Request::default() }, 0);
    while let Some((name, value)) = lines.next_line().await?.as_deref().and_then(|line| line.split_once(':')) {
        match name.to_ascii_lowercase().as_str() {
            "cookie" => request.cookies = value.to_owned(),
            "content-length" => length = value.trim().parse().map_err(io::Error::other)?,
            _ => {}
        }
    }
    lines.into_inner().take(length).read_to_string(&mut request.body).await?;
    Ok(request)
}

impl Request {
    /// A field of a form that was posted as `text/plain`, which needs no decoding.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.body.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
    }
}
