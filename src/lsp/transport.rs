//! JSON-RPC on a stream. A malformed message is answered with an error, and reading goes on from
//! the next header.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value as Json, json};

use crate::limits::SOURCE_BYTES;

/// Room for the longest script, with every character escaped.
const MESSAGE_BYTES: u64 = 8 * SOURCE_BYTES as u64;

const LENGTH_HEADER: &str = "content-length:";

pub enum Message {
    Request {
        id: Json,
        method: String,
        params: Json,
    },
    Notification {
        method: String,
        params: Json,
    },
    Response,
    /// Its id is null if that could not be read.
    Malformed {
        id: Json,
        refusal: Refusal,
    },
}

#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
}

pub struct Refusal {
    code: ErrorCode,
    message: String,
}

pub fn refusal(code: ErrorCode, message: impl Into<String>) -> Refusal {
    Refusal { code, message: message.into() }
}

pub fn respond(output: &mut impl Write, id: Json, result: Result<Json, Refusal>) -> io::Result<()> {
    let (key, value) = match result {
        Ok(result) => ("result", result),
        Err(Refusal { code, message }) => {
            ("error", json!({"code": code as i32, "message": message}))
        }
    };
    write(output, &json!({"jsonrpc": "2.0", "id": id, key: value}))
}

pub fn notify(output: &mut impl Write, method: &str, params: Json) -> io::Result<()> {
    write(output, &json!({"jsonrpc": "2.0", "method": method, "params": params}))
}

fn write(output: &mut impl Write, message: &Json) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// The messages on standard input, until it ends.
pub fn read_in_background() -> io::Result<Receiver<Message>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().name("reader".into()).spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message).ok())
    })?;
    Ok(receiver)
}

fn read(input: &mut impl BufRead) -> Option<Message> {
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
        return Some(unreadable("Content-Length is not a possible length".into()));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    // Some editors send the bytes of a file that is not UTF-8 just as they are.
    Some(parse(&String::from_utf8_lossy(&body)))
}

fn unreadable(problem: String) -> Message {
    Message::Malformed { id: Json::Null, refusal: refusal(ErrorCode::ParseError, problem) }
}

fn parse(body: &str) -> Message {
    let mut json: Json = match serde_json::from_str(body) {
        Ok(json) => json,
        Err(error) => return unreadable(error.to_string()),
    };
    let is_response = json.get("result").or(json.get("error")).is_some();
    let [id, method, params] =
        ["id", "method", "params"].map(|key| json.get_mut(key).map(Json::take).unwrap_or_default());
    let has_id = id.is_i64() || id.is_string();
    match method {
        Json::String(method) if has_id => Message::Request { id, method, params },
        Json::String(method) if id.is_null() => Message::Notification { method, params },
        Json::Null if is_response => Message::Response,
        _ => {
            let problem = "this is not a request, a response or a notification";
            let id = if has_id || id.is_number() { id } else { Json::Null };
            Message::Malformed { id, refusal: refusal(ErrorCode::InvalidRequest, problem) }
        }
    }
}
