//! `gelt lsp`: the language server, a shell round [`crate::ide`] on the standard streams.
//!
//! One thread reads messages and another answers them in order. Edits are checked when no message
//! is waiting, so a burst of keys costs one check. Nothing that a client sends ends the server, but
//! `exit` and the end of its input.

mod convert;
mod diagnostics;
mod requests;
mod transport;
mod workspace;

use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use serde_json::{Value as Json, json};

use transport::{ErrorCode, Message, refusal};
use workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server<W> {
    stage: Stage,
    workspace: Workspace,
    output: W,
}

/// Serves the client on the standard streams, and says whether it ended as the protocol asks.
pub fn serve() -> io::Result<bool> {
    let incoming = transport::read_in_background()?;
    let mut server = Server {
        stage: Stage::Starting,
        workspace: Workspace::default(),
        output: io::stdout().lock(),
    };
    crate::guard::Guard::default().enter(|| server.run(&incoming))?;
    Ok(server.stage == Stage::ShutDown)
}

impl<W: Write> Server<W> {
    fn run(&mut self, incoming: &Receiver<Message>) -> io::Result<()> {
        loop {
            let waiting = incoming.try_recv().ok();
            if !matches!(&waiting, Some(Message::Notification { method, .. }) if method != told::Exit::METHOD)
            {
                self.publish()?;
            }
            match waiting.or_else(|| incoming.recv().ok()) {
                None => return Ok(()),
                Some(Message::Notification { method, .. }) if method == told::Exit::METHOD => {
                    return Ok(());
                }
                Some(Message::Notification { method, params }) => self.notice(method, params)?,
                Some(Message::Request { id, method, params }) => self.answer(id, method, params)?,
                Some(Message::Response) => {}
                Some(Message::Malformed { id, refusal }) => {
                    transport::respond(&mut self.output, id, Err(refusal))?;
                }
            }
        }
    }

    fn answer(&mut self, id: Json, method: String, params: Json) -> io::Result<()> {
        let result = match (self.stage, method.as_str()) {
            (Stage::Starting, Initialize::METHOD) => {
                self.stage = Stage::Serving;
                self.workspace = Workspace::for_client(&params);
                Ok(requests::capabilities())
            }
            (Stage::Starting, _) => {
                Err(refusal(ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            (Stage::Serving, Initialize::METHOD) | (Stage::ShutDown, _) => {
                Err(refusal(ErrorCode::InvalidRequest, "it is too late for this request"))
            }
            (Stage::Serving, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Json::Null)
            }
            (Stage::Serving, _) => requests::answer(&self.workspace, &method, params),
        };
        transport::respond(&mut self.output, id, result)
    }

    fn notice(&mut self, method: String, params: Json) -> io::Result<()> {
        if self.stage != Stage::Serving {
            return Ok(());
        }
        let workspace = &mut self.workspace;
        let understood = match method.as_str() {
            told::DidOpenTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| workspace.open(it))
            }
            told::DidChangeTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| workspace.change(it))
            }
            told::DidCloseTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| workspace.close(it))
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
                workspace.expect_changes_on_disk();
                Ok(())
            }
            _ => Ok(()),
        };
        understood.or_else(|error| {
            let message = format!("ignored a malformed {method}: {error}");
            self.tell::<told::LogMessage>(lsp_types::LogMessageParams {
                typ: lsp_types::MessageType::WARNING,
                message,
            })
        })
    }

    fn publish(&mut self) -> io::Result<()> {
        for diagnostics in self.workspace.check_stale() {
            self.tell::<told::PublishDiagnostics>(diagnostics)?;
        }
        Ok(())
    }

    fn tell<N: told::Notification>(&mut self, params: N::Params) -> io::Result<()> {
        transport::notify(&mut self.output, N::METHOD, json!(params))
    }
}
