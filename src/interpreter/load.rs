//! From text to a script that is ready to run, with the files that it uses.

use std::io;
use std::path::{Path, PathBuf};

use super::Runner;
use crate::diagnostic::{Cause, Diagnostic, Result, Source, SourceId, Span};
use crate::eval::Machine;
use crate::limits::{SOURCE_BYTES, USE_DEPTH};
use crate::sorted::SortedMap;
use crate::syntax::{self, ast::Expr};
use crate::tree::check::{self, Subject};
use crate::tree::{self, Action, Statement};

/// The files that will have run by the time a script does.
type Loaded = foldhash::HashSet<PathBuf>;

pub struct Script {
    pub id: SourceId,
    /// The one spelling of the path that it was read from.
    pub file: Option<PathBuf>,
    syntax: Vec<Expr>,
    pub statements: Vec<Statement>,
    /// The file for each `use` that is the first to name it, by the statement's place.
    pub(super) uses: SortedMap<Span, Script>,
}

impl Script {
    /// The scripts that it uses, and then itself.
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        let mut subjects: Vec<_> = self.uses.values().flat_map(Script::subjects).collect();
        subjects.push(Subject { syntax: &self.syntax, statements: &self.statements });
        subjects
    }

    /// Every file that was read for it.
    pub fn files(&self) -> Vec<&Path> {
        self.uses.values().flat_map(Script::files).chain(self.file.as_deref()).collect()
    }
}

impl Runner {
    pub fn read_source(&self, path: &Path) -> Result<Source> {
        let name = path.display().to_string();
        let bytes = self.machine.shared.files.read(path, SOURCE_BYTES);
        let bytes = bytes.map_err(|error| unreadable(&name, &error))?;
        decode_source(name, Some(path.to_owned()), &bytes)
    }

    /// Parses and resolves `source` and the files that it uses. Nothing runs.
    pub fn load(&mut self, source: Source) -> Result<Script, Vec<Diagnostic>> {
        self.load_after(source, &mut Loaded::default())
    }

    /// As [`Self::load`], for scripts that will run in this order.
    pub fn load_all(&mut self, sources: Vec<Source>) -> Result<Vec<Script>, Vec<Diagnostic>> {
        let mut loaded = Loaded::default();
        sources.into_iter().map(|source| self.load_after(source, &mut loaded)).collect()
    }

    fn load_after(
        &mut self,
        source: Source,
        loaded: &mut Loaded,
    ) -> Result<Script, Vec<Diagnostic>> {
        loaded.extend(source.path.as_deref().map(|path| self.identity(path)));
        let script = self.load_nested(source, loaded, 0);
        self.machine.fit_program();
        script
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.machine.shared.files.identity(path).unwrap_or_else(|_| path.to_owned())
    }

    /// Looks for traps in scripts that are about to run. Warnings are reported, and errors given.
    pub fn check_traps(&mut self, scripts: &[&Script]) -> Result<(), Vec<Diagnostic>> {
        let subjects: Vec<_> = scripts.iter().flat_map(|script| script.subjects()).collect();
        let found = check::traps(&subjects, &self.machine.shared.program, &self.machine.world);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            found.into_iter().partition(Diagnostic::is_error);
        warnings.iter().for_each(|warning| self.machine.report(warning));
        let Machine { shared, world, stored_quotes, .. } = &mut self.machine;
        let warned = warnings.iter().filter_map(|warning| warning.span);
        stored_quotes.watch(check::suspects(&subjects, &shared.program, world), warned);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn load_nested(
        &mut self,
        source: Source,
        loaded: &mut Loaded,
        depth: usize,
    ) -> Result<Script, Vec<Diagnostic>> {
        let folder = folder_of(&source).to_owned();
        let file = source.path.as_deref().map(|path| self.identity(path));
        let id = self.program_mut().sources.add(source);
        let syntax = syntax::parse(&self.sources().get(id).text, id)?;
        let statements = tree::resolve(&syntax, self.program_mut())?;
        let mut uses = SortedMap::new();
        for statement in &statements {
            let Action::UseFile(name) = &statement.action else { continue };
            let at_use = |error: Diagnostic| vec![error.at(statement.span)];
            let is_from_home = Path::new(name).starts_with("~");
            let path = if is_from_home { PathBuf::from(name) } else { folder.join(name) };
            let identity = self.identity(&path);
            if self.used_files.contains(&identity) || !loaded.insert(identity.clone()) {
                continue;
            }
            if depth == USE_DEPTH {
                return Err(at_use(Diagnostic::limit(format!(
                    "`use` is nested more than {USE_DEPTH} files deep"
                ))));
            }
            let source = self.read_source(&path).map_err(|error| {
                at_use(error.hint("the path starts from the folder of the script that names it"))
            })?;
            uses.insert(statement.span, self.load_nested(source, loaded, depth + 1)?);
        }
        Ok(Script { id, file, syntax, statements, uses })
    }
}

pub fn decode_source(name: String, path: Option<PathBuf>, bytes: &[u8]) -> Result<Source> {
    let text = syntax::decode(bytes).map_err(|error| error.note(format!("in {name}")))?;
    Ok(Source { name, path, text })
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::FileTooLarge => Cause::Limit,
        _ => Cause::Unreadable,
    };
    Diagnostic::new(cause, format!("cannot read {name}: {error}"))
}

/// Where the paths of its `use` statements start from.
pub fn folder_of(source: &Source) -> &Path {
    source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
}
