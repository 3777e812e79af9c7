//! The scripts that the editor has open, laid over those on disk.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsParams, Uri,
};
use serde_json::Value as Json;

use super::convert::{Lines, path_of, uri_of};
use super::diagnostics::{self, Finding};
use crate::diagnostic::Source;
use crate::host::Files;
use crate::ide::{self, Analysis};
use crate::interpreter::{Disk, decode_source};
use crate::limits::SOURCE_BYTES;
use crate::sorted::{CompactSort, SortedMap};

/// The most files and folders that are looked at, in search of scripts that use an open one.
const SEARCHED_ENTRIES: usize = 20_000;

/// Folders that are huge and hold no one's games. Hidden ones are skipped too.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];

#[derive(Default)]
pub struct Workspace {
    /// By URI.
    scripts: SortedMap<String, Script>,
    /// Those whose diagnostics are yet to be taken back.
    closed: Vec<Uri>,
    roots: Vec<PathBuf>,
}

pub struct Script {
    pub uri: Uri,
    pub text: Arc<str>,
    pub path: Option<PathBuf>,
    identity: Option<PathBuf>,
    version: i32,
    /// As they were last published.
    pub findings: Vec<Finding>,
    is_stale: bool,
}

impl Script {
    fn source(&self) -> Source {
        let name = self.path.as_ref().map_or(self.uri.to_string(), |it| it.display().to_string());
        Source { name, path: self.path.clone(), text: self.text.to_string() }
    }
}

impl Workspace {
    /// `params` are those of `initialize`. Only what is needed is read, so the rest may be anything.
    pub fn for_client(params: &Json) -> Self {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        let roots = uris.filter_map(|uri| path_of(&uri.as_str()?.parse().ok()?)).collect();
        Self { roots, ..Self::default() }
    }

    pub fn open(
        &mut self,
        DidOpenTextDocumentParams { text_document: opened }: DidOpenTextDocumentParams,
    ) {
        let path = path_of(&opened.uri);
        let script = Script {
            text: opened.text.into(),
            identity: path.as_deref().map(identity),
            path,
            version: opened.version,
            findings: Vec::new(),
            is_stale: true,
            uri: opened.uri,
        };
        self.scripts.insert(script.uri.to_string(), script);
        self.expect_changes_on_disk();
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(script) = self.scripts.get_mut(params.text_document.uri.as_str()) else { return };
        for change in params.content_changes {
            let range = change.range.map(|range| Lines::of(&script.text).offsets(range));
            let range = range.unwrap_or(0..script.text.len());
            script.text = [&script.text[..range.start], &change.text, &script.text[range.end..]]
                .concat()
                .into();
        }
        (script.version, script.is_stale) = (params.text_document.version, true);
        self.expect_changes_on_disk();
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.closed.extend(self.scripts.remove(params.text_document.uri.as_str()).map(|it| it.uri));
        self.expect_changes_on_disk();
    }

    /// Has every script that may use another file checked again.
    pub fn expect_changes_on_disk(&mut self) {
        self.scripts
            .values_mut()
            .for_each(|script| script.is_stale |= may_use_a_file(&script.text));
    }

    /// The diagnostics of the scripts that have changed, or whose files may have.
    pub fn check_stale(&mut self) -> Vec<PublishDiagnosticsParams> {
        let taken_back = |uri| PublishDiagnosticsParams::new(uri, Vec::new(), None);
        let mut published: Vec<_> = self.closed.drain(..).map(taken_back).collect();
        let stale = self.scripts.iter().filter(|(_, script)| script.is_stale);
        let checked = stale.map(|(key, script)| {
            let report = ide::check(script.source(), Arc::new(self.files()));
            (key.clone(), diagnostics::findings(&report, script, self))
        });
        for (key, findings) in checked.collect::<Vec<_>>() {
            let Some(script) = self.scripts.get_mut(&key) else { continue };
            let diagnostics = findings.iter().map(|finding| finding.diagnostic.clone()).collect();
            published.push(PublishDiagnosticsParams::new(
                script.uri.clone(),
                diagnostics,
                Some(script.version),
            ));
            (script.findings, script.is_stale) = (findings, false);
        }
        published
    }

    pub fn script(&self, uri: &Uri) -> Option<&Script> {
        self.scripts.get(uri.as_str())
    }

    pub fn analyse(&self, script: &Script) -> Analysis {
        Analysis::new(script.source(), &self.files())
    }

    /// What the editor calls `source`, which is `asked` itself if it has no path.
    pub fn uri_of(&self, source: &Source, asked: &Script) -> Option<Uri> {
        let Some(path) = source.path.as_deref().filter(|path| Some(*path) != asked.path.as_deref())
        else {
            return Some(asked.uri.clone());
        };
        let file = identity(path);
        let open = self.scripts.values().find(|script| script.identity.as_ref() == Some(&file));
        open.map(|script| script.uri.clone()).or_else(|| uri_of(&file))
    }

    /// The other scripts that use some file: those that are open, beside `script`, or in the workspace.
    pub fn users_of_files(&self, script: &Script) -> Vec<Analysis> {
        let folder = script.path.as_deref().and_then(Path::parent);
        let mut paths = scripts_under(folder, &self.roots);
        paths.extend(self.scripts.values().filter_map(|open| open.identity.clone()));
        paths.sort_compact();
        paths.dedup();
        let files = self.files();
        let others = paths.into_iter().filter(|path| Some(path) != script.identity.as_ref());
        let sources = others.filter_map(|path| {
            let bytes = files.read(&path, SOURCE_BYTES).ok()?;
            decode_source(path.display().to_string(), Some(path), &bytes).ok()
        });
        let users = sources.filter(|source| may_use_a_file(&source.text));
        users.map(|source| Analysis::new(source, &files)).collect()
    }

    fn files(&self) -> Overlay {
        let open =
            self.scripts.values().filter_map(|it| Some((it.identity.clone()?, it.text.clone())));
        Overlay(open.collect())
    }
}

fn may_use_a_file(text: &str) -> bool {
    let is_text_or_comment =
        |rest: &str| rest.trim_start().starts_with(['"', '“', '”', '„', '/', '.', '…']);
    text.split("use").skip(1).any(is_text_or_comment)
}

/// The scripts in `folder` itself, and then at any depth under `roots`, the nearest first.
fn scripts_under(folder: Option<&Path>, roots: &[PathBuf]) -> Vec<PathBuf> {
    let deep = roots.iter().map(|root| (root.clone(), true));
    let mut folders: VecDeque<_> =
        folder.map(|it| (it.to_owned(), false)).into_iter().chain(deep).collect();
    let (mut scripts, mut room) = (Vec::new(), SEARCHED_ENTRIES);
    while let Some((folder, is_deep)) = folders.pop_front().filter(|_| room > 0) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(room) {
            room -= 1;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                scripts.extend(name.ends_with(".dsl").then(|| identity(&entry.path())));
            } else if is_deep && !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&&*name) {
                folders.push_back((entry.path(), true));
            }
        }
    }
    scripts
}

/// One spelling for a file, also one that has never been saved.
fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

/// The open scripts' texts, and the disk for the rest. Nothing can be written.
struct Overlay(SortedMap<PathBuf, Arc<str>>);

impl Files for Overlay {
    fn read(&self, path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
        match self.0.get(&identity(path)) {
            Some(text) => Ok(text.as_bytes().to_vec()),
            // A pipe would block the server, and /dev/stdin would take its messages.
            None if !fs::metadata(path)?.is_file() => {
                Err(io::Error::other("it is not an ordinary file"))
            }
            None => Disk.read(path, most_bytes),
        }
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(identity(path))
    }
}
