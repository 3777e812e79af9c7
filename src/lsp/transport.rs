//! Reading messages. `lsp_server`'s own reader stops at the first malformed one, and allocates
//! whatever length a header claims. This one answers with an error, and finds the next header.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value as Json, json};

use crate::limits::SOURCE_BYTES;

/// Room for the longest script, with every character escaped.
const MESSAGE_BYTES: u64 = 8 * SOURCE_BYTES as u64;

const LENGTH_HEADER: &str = "content-length:";

pub type Incoming = Result<Message, Malformed>;

#[derive(Debug)]
pub struct Malformed {
    /// Null if it could not be read.
    id: Box<Json>,
    code: ErrorCode,
    problem: String,
}

impl Malformed {
    fn unreadable(problem: impl ToString) -> Self {
        Self { id: Box::default(), code: ErrorCode::ParseError, problem: problem.to_string() }
    }

    /// `lsp_server` has no response with a null id.
    pub fn answer(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.problem});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// The messages on standard input, until it ends.
pub fn read_in_background() -> io::Result<Receiver<Incoming>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().name("reader".into()).spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message).ok())
    })?;
    Ok(receiver)
}

fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input
            .by_ref()
            .take(MESSAGE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // The remains of a bad message may stand before the header.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = Some(value.trim().parse().ok().filter(|length| *length <= MESSAGE_BYTES));
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            break length;
        }
    };
    let Some(length) = length else {
        return Some(Err(Malformed::unreadable("Content-Length is not a possible length")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    // Some editors send the bytes of a file that is not UTF-8 just as they are.
    Some(parse(&String::from_utf8_lossy(&body)))
}

fn parse(body: &str) -> Incoming {
    let json: Json = serde_json::from_str(body).map_err(Malformed::unreadable)?;
    let id = json.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
    match serde_json::from_value(json) {
        // With an id that `lsp_server` cannot hold, a request would pass for a notification.
        Ok(Message::Notification(_)) if id.is_some() => None,
        message => message.ok(),
    }
    .ok_or_else(|| Malformed {
        id: id.unwrap_or_default().into(),
        code: ErrorCode::InvalidRequest,
        problem: "this is not a request, a response or a notification".to_owned(),
    })
}
