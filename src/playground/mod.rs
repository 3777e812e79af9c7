//! The engine of the page in `web/`: the interpreter and the analysis library as a WebAssembly
//! module.
//!
//! A request comes in as JSON, and events go out as JSON while it is served. `web/src/protocol.ts`
//! describes both. Places in a script are UTF-16 offsets, as JavaScript counts them.

mod console;
mod editor;
mod memory;
mod page;
mod session;
mod settings;

use std::cell::RefCell;

use serde_json::{Value as Json, json};

use crate::diagnostic::Source;
use session::Session;

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

fn serve(request: &Json) {
    let answer = match text(request, "do") {
        "run" | "prompt" => SESSION.with_borrow_mut(|session| {
            session.get_or_insert_with(|| Session::new(request)).serve(request)
        }),
        question => editor::answer(question, request),
    };
    page::send(&json!({"is": "answer", "answer": answer}));
}

fn text<'a>(request: &'a Json, key: &str) -> &'a str {
    request[key].as_str().unwrap_or_default()
}

fn source(name: &str, request: &Json) -> Source {
    Source { name: name.into(), path: None, text: text(request, "text").into() }
}
