//! From text to a script that is ready to run, with the files that it uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Runner;
use crate::diagnostic::{Cause, Diagnostic, Result, Source, Span};
use crate::limits::{SOURCE_BYTES, USE_DEPTH};
use crate::syntax::{self, ast::Expr};
use crate::tree::check::{self, Subject};
use crate::tree::{self, Action, Statement};

pub struct Script {
    syntax: Vec<Expr>,
    pub statements: Vec<Statement>,
    /// The file for each `use` that is the first to name it, by the statement's place.
    pub(super) uses: BTreeMap<Span, (PathBuf, Script)>,
}

impl Script {
    /// The scripts that it uses, and then itself.
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        let mut subjects: Vec<_> =
            self.uses.values().flat_map(|(_, used)| used.subjects()).collect();
        subjects.push(Subject { syntax: &self.syntax, statements: &self.statements });
        subjects
    }
}

impl Runner {
    pub fn read_source(&self, path: &Path) -> Result<Source> {
        let name = path.display().to_string();
        let bytes = self.machine.shared.files.read(path, SOURCE_BYTES).map_err(|error| {
            let too_large = error.kind() == std::io::ErrorKind::FileTooLarge;
            let cause = if too_large { Cause::Limit } else { Cause::Unreadable };
            Diagnostic::new(cause, format!("cannot read {name}: {error}"))
        })?;
        let text = syntax::decode(&bytes).map_err(|error| error.note(format!("in {name}")))?;
        Ok(Source { name, path: Some(path.to_owned()), text })
    }

    /// Parses and resolves `source` and the files that it uses. Nothing runs.
    pub fn load(&mut self, source: Source) -> Result<Script, Vec<Diagnostic>> {
        let own_file =
            source.path.as_ref().and_then(|path| self.machine.shared.files.identity(path).ok());
        let script = self.load_nested(source, &mut own_file.into_iter().collect(), 0);
        self.machine.fit_program();
        script
    }

    /// Looks for traps in scripts that are about to run. Warnings are reported, and errors given.
    pub fn check_traps(&mut self, scripts: &[&Script]) -> Result<(), Vec<Diagnostic>> {
        let subjects: Vec<_> = scripts.iter().flat_map(|script| script.subjects()).collect();
        let found = check::traps(&subjects, &self.machine.shared.program, &self.machine.world);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            found.into_iter().partition(Diagnostic::is_error);
        warnings.iter().for_each(|warning| self.machine.report(warning));
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn load_nested(
        &mut self,
        source: Source,
        loaded: &mut foldhash::HashSet<PathBuf>,
        depth: usize,
    ) -> Result<Script, Vec<Diagnostic>> {
        let folder =
            source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let id = self.program_mut().sources.add(source);
        let syntax = syntax::parse(&self.sources().get(id).text, id)?;
        let statements = tree::resolve(&syntax, self.program_mut())?;
        let mut uses = BTreeMap::new();
        for statement in &statements {
            let Action::UseFile(name) = &statement.action else { continue };
            let at_use = |error: Diagnostic| vec![error.at(statement.span)];
            let path = folder.join(name);
            let identity =
                self.machine.shared.files.identity(&path).unwrap_or_else(|_| path.clone());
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
            uses.insert(statement.span, (identity, self.load_nested(source, loaded, depth + 1)?));
        }
        Ok(Script { syntax, statements, uses })
    }
}
