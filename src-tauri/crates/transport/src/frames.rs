//! How messages are told apart on a socket.

use tabrein_protocol::socket::MAX_REPLY_BYTES;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Frames of JSON, each behind its length.
pub type Channel = Framed<Box<dyn Stream>, LengthDelimitedCodec>;

pub fn channel(stream: impl Stream + 'static) -> Channel {
    Framed::new(Box::new(stream), LengthDelimitedCodec::builder().max_frame_length(MAX_REPLY_BYTES).new_codec())
}
