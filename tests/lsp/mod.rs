//! `gelt lsp`, through a client that can misbehave, and through Neovim.

mod neovim;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Client {
    folder: TempDir,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("games").tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let mut server =
            crate::binary::command(folder.path(), &["lsp", "--stdio"]).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { folder, server, replies };
        assert_eq!(client.ask("shutdown", Value::Null)["error"]["code"], -32002);
        client.ask("initialize", json!({"capabilities": {}}));
        client
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        let path = path.display().to_string().replace(r"\\?\", "").replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn write(&mut self, bytes: &str) {
        self.server.stdin.as_ref().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    fn send(&mut self, body: &str) {
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        (0..2).for_each(|_| assert!(self.replies.read_line(&mut header).unwrap() > 0, "it ended"));
        let mut body = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string(),
        );
        std::iter::repeat_with(|| self.receive()).find(|reply| reply["id"] == 7).unwrap()
    }

    /// The result of a request about a place in a file.
    fn ask_at(&mut self, method: &str, name: &str, (line, character): (u32, u32)) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "newName": "renamed",
            "options": {"tabSize": 8, "insertSpaces": false},
            "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false},
        });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }

    /// Opens a file, and gives its diagnostics.
    fn open(&mut self, name: &str, text: &str) -> Value {
        let document =
            json!({"uri": self.uri(name), "languageId": "gelt", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
        self.diagnostics(name)
    }

    fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        let published =
            std::iter::repeat_with(|| self.receive()).find(|it| it["params"]["uri"] == uri);
        published.unwrap()["params"]["diagnostics"].take()
    }

    fn leave(mut self) {
        assert_eq!(self.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn places_are_right_after_emoji_hebrew_and_crlf() {
    let mut client = Client::with(&[]);
    let found = client.open("a.dsl", "סביבון set 1\r\n[\"🎲🎲\", סביבון, סביבןו]\r\n");
    assert_eq!(found[0]["range"], range(1, 17, 23));
    assert_eq!(client.ask_at("definition", "a.dsl", (1, 9))[0]["range"], range(0, 0, 6));
    let fix = &client.ask_at("codeAction", "a.dsl", (1, 18))[0];
    assert_eq!(fix["title"], "Write `סביבון`");
    let edit = json!([{"range": range(1, 17, 23), "newText": "סביבון"}]);
    assert_eq!(fix["edit"]["changes"][client.uri("a.dsl")], edit);
    client.leave();
}

#[test]
fn a_used_file_is_read_from_the_editor_if_it_is_open() {
    let mut client =
        Client::with(&[("rules.dsl", "ante set 1"), ("other.dsl", "use \"rules.dsl\"\nante")]);
    assert_eq!(client.open("game.dsl", "\nuse \"rules.dsl\"\nante"), json!([]));
    let place = json!([{"uri": client.uri("rules.dsl"), "range": range(0, 0, 4)}]);
    assert_eq!(client.ask_at("definition", "game.dsl", (2, 0)), place);
    let changes = &client.ask_at("rename", "game.dsl", (2, 0))["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 3);
    assert_eq!(changes[client.uri("other.dsl")][0]["range"], range(1, 0, 4));

    let opened = json!({"uri": client.uri("rules.dsl"), "languageId": "gelt", "version": 1, "text": "ante set"});
    client.tell("textDocument/didOpen", json!({"textDocument": opened}));
    let error = &client.diagnostics("game.dsl")[0];
    assert_eq!(error["range"], range(1, 0, 15));
    assert!(error["message"].as_str().unwrap().starts_with("in rules.dsl: "), "{error}");
    client.tell("textDocument/didClose", json!({"textDocument": {"uri": client.uri("rules.dsl")}}));
    assert_eq!(client.diagnostics("game.dsl"), json!([]));
    client.leave();
}

#[test]
fn a_malformed_message_gets_an_error_and_ends_nothing() {
    let mut client = Client::with(&[]);
    for (body, code) in
        [("{\"id\": ", -32700), ("[]", -32600), ("{\"id\": 1.5, \"method\": \"a\"}", -32600)]
    {
        client.send(body);
        assert_eq!(client.receive()["error"]["code"], code, "{body}");
    }
    client.write("noise\r\n\r\nContent-Length: 99999999999999\r\n\r\n{}");
    assert_eq!(client.receive()["error"]["code"], -32700);
    client.tell("textDocument/didOpen", json!({"textDocument": 3}));
    assert_eq!(client.ask("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(client.ask("no/such", Value::Null)["error"]["code"], -32601);
    assert_eq!(client.ask_at("hover", "unopened.dsl", (0, 0)), Value::Null);
    client.open("a.dsl", "x set 1");
    let change = json!({"range": range(99, 9, 0), "text": "\ny"});
    let document = json!({"uri": client.uri("a.dsl"), "version": 2});
    client.tell(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": [change]}),
    );
    assert_eq!(client.diagnostics("a.dsl")[0]["range"], range(1, 0, 1));
    client.leave();
}

#[test]
fn nothing_in_a_script_is_run() {
    // A script with the command's own name is not run either.
    let mut client = Client::with(&[("lsp", "save(1, \"out.txt\")")]);
    let script = "f gets { save(1, \"out.txt\"); print(1); ask(\"?\"); d6 }\nf\n\
        g gets { local n set 0; while true { n += d6 * n + 1 }; n }\ng\nuse \".\"";
    assert!(
        client.open("a.dsl", script)[0]["message"].to_string().contains("not an ordinary file")
    );
    for line in [1, 3] {
        let hover = client.ask_at("hover", "a.dsl", (line, 0)).to_string();
        assert!(hover.contains(" gets {") && !hover.contains("mean"), "{hover}");
    }
    assert!(!client.folder.path().join("out.txt").exists());
    client.leave();
}

#[test]
fn ten_thousand_lines_are_served() {
    let mut client = Client::with(&[]);
    let mut script: String = (0..9_999).map(|n| format!("f{n}(a) gets a\n")).collect();
    script += "f7(1, ";
    assert_eq!(client.open("a.dsl", &script)[0]["range"]["start"]["line"], 9_999);
    assert_eq!(
        client.ask_at("signatureHelp", "a.dsl", (9_999, 3))["signatures"][0]["label"],
        "f7(a)"
    );
    assert_eq!(client.ask_at("documentSymbol", "a.dsl", (0, 0)).as_array().unwrap().len(), 9_999);
    client.leave();
}
