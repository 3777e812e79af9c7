//! The answer to each request about a script.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_types::request::{self as asked, Request};
use lsp_types::*;
use serde_json::{Value as Json, json};

use super::convert::Lines;
use super::diagnostics;
use super::transport::{ErrorCode, Refusal, refusal};
use super::workspace::{Script, Workspace};
use crate::diagnostic::SourceId;
use crate::guard::Guard;
use crate::ide::{self, Analysis, Completion, Description, Heading, Live, Sort};

/// What one hover may spend on finding odds.
const HOVER_TIME: Duration = Duration::from_millis(200);
const HOVER_BYTES: usize = 32 << 20;

type Answer<R> = Result<<R as Request>::Result, Refusal>;

/// The result of `initialize`.
pub fn capabilities() -> Json {
    json!({
        "capabilities": {
            // With the whole text in each edit, one that is lost cannot spoil those after it.
            "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::FULL, "save": true},
            "completionProvider": {"triggerCharacters": ["."]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": true,
        },
        "serverInfo": {"name": "gelt", "version": env!("CARGO_PKG_VERSION")},
    })
}

pub fn answer(workspace: &Workspace, method: &str, params: Json) -> Result<Json, Refusal> {
    let handle = match method {
        asked::Completion::METHOD => with::<asked::Completion>(completion),
        asked::SignatureHelpRequest::METHOD => with::<asked::SignatureHelpRequest>(signature),
        asked::HoverRequest::METHOD => with::<asked::HoverRequest>(hover),
        asked::GotoDefinition::METHOD => with::<asked::GotoDefinition>(definition),
        asked::References::METHOD => with::<asked::References>(references),
        asked::DocumentHighlightRequest::METHOD => {
            with::<asked::DocumentHighlightRequest>(highlights)
        }
        asked::PrepareRenameRequest::METHOD => with::<asked::PrepareRenameRequest>(prepare_rename),
        asked::Rename::METHOD => with::<asked::Rename>(rename),
        asked::DocumentSymbolRequest::METHOD => with::<asked::DocumentSymbolRequest>(outline),
        asked::Formatting::METHOD => with::<asked::Formatting>(formatting),
        asked::CodeActionRequest::METHOD => with::<asked::CodeActionRequest>(fixes),
        _ => {
            return Err(refusal(ErrorCode::MethodNotFound, format!("there is no method {method}")));
        }
    };
    handle(workspace, params)
}

/// The open script that a request is about.
struct Subject<'a> {
    workspace: &'a Workspace,
    script: &'a Script,
    lines: Lines<'a>,
}

type Handler = Box<dyn Fn(&Workspace, Json) -> Result<Json, Refusal>>;

/// Gives `handle` its typed parameters. The answer about a script that is not open is null.
fn with<R: Request + 'static>(handle: fn(&Subject, R::Params) -> Answer<R>) -> Handler {
    Box::new(move |workspace, params| {
        let uri = params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse().ok());
        let params = serde_json::from_value(params)
            .map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))?;
        let Some(script) = uri.and_then(|uri| workspace.script(&uri)) else {
            return Ok(Json::Null);
        };
        Ok(json!(handle(&Subject { workspace, script, lines: Lines::of(&script.text) }, params)?))
    })
}

impl Subject<'_> {
    fn at(&self, place: &TextDocumentPositionParams) -> (Analysis, usize) {
        (self.workspace.analyse(self.script), self.lines.offset(place.position))
    }

    fn others(&self, analysis: &Analysis, offset: usize) -> Vec<Analysis> {
        if analysis.is_shared(offset) {
            self.workspace.users_of_files(self.script)
        } else {
            Vec::new()
        }
    }

    fn locations(&self, found: &[ide::Location]) -> Vec<Location> {
        let mut locations = Vec::new();
        for in_one_file in found.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
            let source = &in_one_file[0].source;
            let Some(uri) = self.workspace.uri_of(source, self.script) else { continue };
            let lines = Lines::of(&source.text);
            locations.extend(
                in_one_file.iter().map(|it| Location::new(uri.clone(), lines.range(&it.range))),
            );
        }
        locations
    }
}

fn completion(subject: &Subject, params: CompletionParams) -> Answer<asked::Completion> {
    let (analysis, offset) = subject.at(&params.text_document_position);
    let replacing = |typed: &std::ops::Range<usize>, text: &str| {
        Some(TextEdit::new(subject.lines.range(typed), text.to_owned()).into())
    };
    let items = match analysis.complete(offset, &Live::default()) {
        // The second dot of a range is no reason to offer every name.
        Completion::Names { .. } if subject.script.text[..offset].ends_with("..") => Vec::new(),
        Completion::Names { typed, candidates } => {
            let item = |(rank, ide::Candidate { name, description }): (usize, _)| CompletionItem {
                kind: Some(match description.sort {
                    Sort::Variable => CompletionItemKind::VARIABLE,
                    Sort::Definition | Sort::Function => CompletionItemKind::FUNCTION,
                    Sort::Field => CompletionItemKind::FIELD,
                    Sort::Module => CompletionItemKind::MODULE,
                    Sort::Keyword => CompletionItemKind::KEYWORD,
                }),
                documentation: documentation(&description),
                detail: Some(description.code).filter(|code| !code.is_empty()),
                sort_text: Some(format!("{rank:06}")),
                text_edit: replacing(&typed, &name),
                label: name,
                ..Default::default()
            };
            candidates.into_iter().enumerate().map(item).collect()
        }
        Completion::Text { typed, taker } if ["use", "load", "save"].contains(&taker.as_str()) => {
            let folder =
                subject.script.path.as_deref().and_then(Path::parent).unwrap_or("".as_ref());
            let paths = crate::paths::starting_with(&subject.script.text[typed.clone()], folder);
            let item = |path: String| CompletionItem {
                kind: Some(if path.ends_with('/') {
                    CompletionItemKind::FOLDER
                } else {
                    CompletionItemKind::FILE
                }),
                text_edit: replacing(&typed, &path),
                label: path,
                ..Default::default()
            };
            paths.into_iter().map(item).collect()
        }
        Completion::Text { .. } | Completion::Nothing => Vec::new(),
    };
    Ok(Some(CompletionResponse::Array(items)))
}

fn documentation(description: &Description) -> Option<Documentation> {
    (!description.about.is_empty()).then(|| Documentation::String(description.about.clone()))
}

fn signature(
    subject: &Subject,
    params: SignatureHelpParams,
) -> Answer<asked::SignatureHelpRequest> {
    let (analysis, offset) = subject.at(&params.text_document_position_params);
    Ok(analysis.signature(offset).map(|signature| {
        let label = Lines::of(&signature.description.code);
        let parameter = |range: &std::ops::Range<usize>| ParameterInformation {
            label: ParameterLabel::LabelOffsets(
                [range.start, range.end].map(|at| label.position(at).character),
            ),
            documentation: None,
        };
        // A client takes a missing number for the first parameter.
        let active_parameter = Some(signature.active.unwrap_or(signature.parameters.len()) as u32);
        let only = SignatureInformation {
            documentation: documentation(&signature.description),
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            label: signature.description.code.clone(),
            active_parameter,
        };
        SignatureHelp { signatures: vec![only], active_signature: Some(0), active_parameter }
    }))
}

fn hover(subject: &Subject, params: HoverParams) -> Answer<asked::HoverRequest> {
    let (analysis, offset) = subject.at(&params.text_document_position_params);
    let deadline = Instant::now() + HOVER_TIME;
    let budget = Guard::until(move || Instant::now() > deadline);
    budget.set_memory_limit(HOVER_BYTES);
    Ok(analysis.hover(offset, &budget).map(|hover| Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: hover.markdown,
        }),
        range: Some(subject.lines.range(&hover.range)),
    }))
}

fn definition(subject: &Subject, params: GotoDefinitionParams) -> Answer<asked::GotoDefinition> {
    let (analysis, offset) = subject.at(&params.text_document_position_params);
    let found = subject.locations(&analysis.definitions(offset));
    Ok((!found.is_empty()).then_some(GotoDefinitionResponse::Array(found)))
}

fn references(subject: &Subject, params: ReferenceParams) -> Answer<asked::References> {
    let (analysis, offset) = subject.at(&params.text_document_position);
    let found = analysis.references(offset, &subject.others(&analysis, offset)).into_iter();
    let wanted = found.filter(|it| params.context.include_declaration || !it.is_definition);
    Ok(Some(subject.locations(&wanted.map(|it| it.location).collect::<Vec<_>>())))
}

fn highlights(
    subject: &Subject,
    params: DocumentHighlightParams,
) -> Answer<asked::DocumentHighlightRequest> {
    let (analysis, offset) = subject.at(&params.text_document_position_params);
    let found = analysis.references(offset, &[]).into_iter();
    let here = found.filter(|it| it.location.source.path == subject.script.path);
    let highlights = here.map(|it| DocumentHighlight {
        range: subject.lines.range(&it.location.range),
        kind: Some(if it.is_write {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    });
    Ok(Some(highlights.collect()))
}

fn failure(error: crate::diagnostic::Diagnostic) -> Refusal {
    refusal(ErrorCode::RequestFailed, diagnostics::message(&error))
}

fn prepare_rename(
    subject: &Subject,
    params: TextDocumentPositionParams,
) -> Answer<asked::PrepareRenameRequest> {
    let (analysis, offset) = subject.at(&params);
    let name = analysis.renamable(offset).map_err(failure)?;
    Ok(Some(PrepareRenameResponse::Range(subject.lines.range(&name))))
}

fn rename(subject: &Subject, params: RenameParams) -> Answer<asked::Rename> {
    let (analysis, offset) = subject.at(&params.text_document_position);
    let places = analysis.rename(offset, &params.new_name, &subject.others(&analysis, offset));
    let places = subject.locations(&places.map_err(failure)?);
    let edits =
        places.into_iter().map(|at| (at.uri, TextEdit::new(at.range, params.new_name.clone())));
    Ok(Some(workspace_edit(edits)))
}

#[expect(clippy::mutable_key_type, reason = "the protocol's own map; a `Uri`'s hash never changes")]
fn workspace_edit(edits: impl Iterator<Item = (Uri, TextEdit)>) -> WorkspaceEdit {
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    edits.for_each(|(uri, edit)| changes.entry(uri).or_default().push(edit));
    WorkspaceEdit::new(changes)
}

fn outline(subject: &Subject, _: DocumentSymbolParams) -> Answer<asked::DocumentSymbolRequest> {
    #[expect(deprecated, reason = "the field must be named to be left out")]
    fn symbol(heading: &Heading, subject: &Subject) -> DocumentSymbol {
        DocumentSymbol {
            name: subject.script.text[heading.name.clone()].to_owned(),
            detail: Some(heading.description.code.clone()),
            kind: if heading.description.sort == Sort::Variable {
                SymbolKind::VARIABLE
            } else {
                SymbolKind::FUNCTION
            },
            range: subject.lines.range(&heading.whole),
            selection_range: subject.lines.range(&heading.name),
            children: Some(heading.inner.iter().map(|inner| symbol(inner, subject)).collect()),
            tags: None,
            deprecated: None,
        }
    }
    let outline = subject.workspace.analyse(subject.script).outline();
    Ok(Some(DocumentSymbolResponse::Nested(outline.iter().map(|it| symbol(it, subject)).collect())))
}

/// A script with a syntax error gets no edits. Its diagnostics already say why.
fn formatting(subject: &Subject, _: DocumentFormattingParams) -> Answer<asked::Formatting> {
    let text = &subject.script.text;
    Ok(ide::format(text, SourceId::default()).ok().map(|formatted| {
        let edit =
            |(range, new): (_, &str)| TextEdit::new(subject.lines.range(&range), new.to_owned());
        ide::changes(text, &formatted).into_iter().map(edit).collect()
    }))
}

fn fixes(subject: &Subject, params: CodeActionParams) -> Answer<asked::CodeActionRequest> {
    let is_wanted =
        params.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    let mut actions = Vec::new();
    for diagnostics::Finding { diagnostic, fixes } in
        subject.script.findings.iter().filter(|_| is_wanted)
    {
        // The cursor is more often somewhere on the line than on the mistake itself.
        let lines = diagnostic.range.start.line..=diagnostic.range.end.line;
        if params.range.end.line < *lines.start() || *lines.end() < params.range.start.line {
            continue;
        }
        actions.extend(fixes.iter().map(|(title, edits)| {
            CodeActionOrCommand::from(CodeAction {
                title: title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic.clone()]),
                edit: Some(workspace_edit(
                    edits.iter().map(|edit| (subject.script.uri.clone(), edit.clone())),
                )),
                is_preferred: Some(fixes.len() == 1),
                ..Default::default()
            })
        }));
    }
    Ok(Some(actions))
}
